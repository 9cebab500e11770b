
  // The nearer the pose is to one that the viewer corrects, the more it gets of that correction.
  const { bones, radius, plain, poses } = hold.stances ?? { bones: [], poses: [], plain: 1 };
  const animated = bones.map((name) => local(find(name)));
  const nth = (numbers, bone) => unit(numbers.slice(4 * bone, 4 * bone + 4));
  const weights = poses.map(({ from }) => {
    const gap = sqrt(animated.reduce((sum, own, bone) => sum + max(0, 1 - dot(own, nth(from, bone)) ** 2), 0));
    return (max(0, 1 - gap / radius) / (gap + 1e-3)) ** 4;
  });
  const total = weights.reduce((sum, weight) => sum + weight, plain);
  for (const [bone, name] of bones.entries()) {
    const turn = poses.reduce((sum, { turns }, pose) => add(sum, nth(turns, bone), weights[pose]), times(NONE, plain));
    set(find(name), product(animated[bone], unit(turn)));
  }
  const uncorrected = plain / total;
  const heldByStance = dot(weights, poses.map((pose) => pose.offHand)) / total;
