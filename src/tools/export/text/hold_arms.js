
  const off = hold.offHand;
  if (!off || !twoHanded) return;
  const turn = (node, rotation) => {
    const own = rotationOf(node);
    set(node, product(local(node), product(back(own), product(rotation, own))));
  };
  const socket = ({ bone, place, turn }) => ({
    place: () => placeOf(find(bone), place),
    turn: () => product(rotationOf(find(bone)), turn),
  });
  const eased = (nodes, move) => {
    const before = nodes.map(local);
    const share = move();
    for (const [index, node] of nodes.entries()) set(node, slerp(before[index], local(node), share));
  };
  const bend = (shoulder, elbow, end, target, pole) => {
    const [top, middle] = [placeOf(shoulder), placeOf(elbow)];
    const [upper, lower] = [sub(middle, top), sub(end(), middle)];
    const [a, b] = [hypot(...upper), hypot(...lower)];
    const hinge = hypot(...cross(upper, lower)) > 1e-4 * a * b ? cross(upper, lower) : cross(pole, upper);
    const cosine = (distance(target, top) ** 2 - a * a - b * b) / (2 * a * b || 1);
    turn(elbow, about(hinge, acos(clamp(cosine, -1, 1)) - between(upper, lower)));
    const [from, to] = [sub(end(), top), sub(target, top)];
    turn(shoulder, about(cross(from, to), between(from, to)));
  };
  // Bends two joints, and turns the hand if there is a rotation, until the palm lies on the target.
  const put = ([shoulder, elbow, hand], palm, target, rotation) => {
    if (!rotation || hand === elbow) return bend(shoulder, elbow, palm.place, target, [0, -0.5, -1]);
    const aim = () => turn(hand, product(rotation, back(palm.turn())));
    aim();
    bend(shoulder, elbow, () => placeOf(hand), add(target, sub(placeOf(hand), palm.place())), [0, -0.5, -1]);
    aim();
  };
  const trunk = () => {
    if (!hold.torso) return null;
    const [low, high, flank] = hold.torso.spots.map(({ bone, place }) => placeOf(find(bone), place));
    const up = unit(sub(high, low));
    const left = unit(across(sub(flank, high), up));
    const [width, depth] = times(hold.torso.radii, distance(flank, high) / hold.torso.radii[0]);
    const facing = cross(left, up);
    const buried = (centre, radius) => {
      const offset = add(sub(centre, low), up, -clamp(dot(sub(centre, low), up), 0, distance(low, high)));
      const sides = [[left, width], [facing, depth], [up, 0.4 * depth]];
      return max(0, 1 - hypot(...sides.map(([axis, half]) => dot(offset, axis) / (half + radius))));
    };
    return { high, up, left, facing, depth, buried };
  };
  const swingWithin = (lever, target, reach, most) => {
    const cosine = (dot(lever, lever) + dot(target, target) - reach * reach) / (2 * hypot(...lever) * hypot(...target));
    const angle = between(lever, target) - acos(clamp(cosine, -1, 1));
    return angle > 0 ? about(cross(lever, target), min(angle, most)) : NONE;
  };
  // Brings a palm to `point`, or to a place between `ends`, within the joints' ranges and around the body.
  const takeHold = (arm, palm, { point, rotation, ends, roll }) => {
    const { leastBend, mostBend, mostShrug } = hold.limits;
    const [girdle, shoulder, elbow, wrist] = arm.bones.map((name) => name && find(name));
    const torso = trunk();
    const joints = [shoulder, elbow, wrist].map((node) => placeOf(node));
    const toWrist = rotate(back(palm.turn()), sub(joints[2], palm.place()));
    const [upper, lower] = [distance(joints[0], joints[1]), distance(joints[1], joints[2])];
    const [nearest, farthest] = [mostBend, leastBend].map((angle) => sqrt(upper ** 2 + lower ** 2 + 2 * upper * lower * cos(angle)));
    const pole = torso ? add(sub(times(torso.left, 0.55 * arm.side), torso.up), torso.facing, -0.15) : [0, -1, -0.3];

    const likelyElbow = add(lerp(joints[0], point, 0.5), unit(pole), 0.2 * farthest);
    const handle = distance(...ends) > 0 ? unit(sub(ends[1], ends[0])) : rotate(rotation, [0, 1, 0]);
    const sine = dot(cross(unit(rotate(rotation, times(toWrist, -1))), unit(sub(point, likelyElbow))), handle);
    rotation = product(about(handle, clamp(1.4 * sine, -roll, roll)), rotation);
    const wristAt = (place) => add(place, rotate(rotation, toWrist));
    const cost = (place) => {
      const span = distance(wristAt(place), joints[0]);
      return 20 * max(span - farthest, nearest - span, 0) + distance(place, point);
    };
    const [low, high] = ends.map((far) => {
      let near = point;
      for (let round = 0; round < 24; round++) {
        const thirds = [lerp(near, far, 1 / 3), lerp(near, far, 2 / 3)];
        if (cost(thirds[0]) <= cost(thirds[1])) far = thirds[1];
        else near = thirds[0];
      }
      return near;
    });
    const place = cost(low) <= cost(high) ? low : high;
    if (girdle) turn(girdle, swingWithin(sub(joints[0], placeOf(girdle)), sub(wristAt(place), placeOf(girdle)), farthest, mostShrug));
    const top = placeOf(shoulder);
    rotation = product(swingWithin(rotate(rotation, toWrist), sub(top, place), farthest, roll), rotation);
    const target = add(top, unit(sub(wristAt(place), top)), clamp(distance(wristAt(place), top), nearest, farthest));
    bend(shoulder, elbow, () => placeOf(wrist), target, pole);

    // The elbow sinks to where it would hang, and is then lifted out of the body.
    const [middle, end] = [placeOf(elbow), placeOf(wrist)];
    const axis = unit(sub(end, top));
    const out = across(sub(middle, top), axis);
    let angle = min(1, distance(target, joints[2]) / (0.6 * farthest)) * atan2(dot(cross(out, pole), axis), dot(out, pole));
    if (torso) {
      const depth = (angle) => {
        const swung = add(top, rotate(about(axis, angle), sub(middle, top)));
        return max(...[swung, lerp(swung, end, 0.5)].map((centre) => torso.buried(centre, 0.07 * farthest)));
      };
      const outwards = across(add(times(torso.left, arm.side), torso.facing, 0.6), axis);
      const step = (PI / 45) * sign(dot(axis, cross(pole, outwards)));
      for (let round = 0; round < 22; round++) {
        angle += step * clamp(min(depth(angle) / 0.04, (depth(angle) - depth(angle + step)) / 0.004), 0, 1);
      }
    }
    turn(shoulder, about(axis, angle));
    const forearm = unit(sub(placeOf(wrist), placeOf(elbow)));
    const remaining = product(rotation, back(palm.turn()));
    const twist = 2 * atan(dot(forearm, remaining) / remaining[3]) || 0;
    turn(elbow, about(forearm, 0.5 * twist * min(1, (PI - abs(twist)) / (PI / 3))));
    turn(wrist, product(rotation, back(palm.turn())));
  };
  const bonesOf = (arm) => arm.bones.filter((name) => name).map(find);

  const weight = off.weight * (off.isInStances ? uncorrected : 1);
  const palm = socket(off.palm);
  const onProp = (point) => placeOf(prop, point);
  close(off.fingers, off.isInStances ? weight + heldByStance : weight);
  if (hold.shoulder && hold.torso) {
    const { arm, stock } = hold.shoulder;
    const [torso, hand] = [trunk(), socket(hold.palm)];
    const pocket = add(lerp(placeOf(find(arm.bones[1])), torso.high, 0.22), torso.facing, 0.55 * torso.depth);
    const point = add(hand.place(), sub(pocket, onProp(stock)));
    eased(bonesOf(arm), () => (takeHold(arm, hand, { point, rotation: hand.turn(), ends: [point, point], roll: 0 }), weight));
  }
  const point = onProp(off.point);
  const rotation = off.turn && product(rotationOf(prop), off.turn);
  if (!off.slide) {
    const chain = off.chain.map(find);
    return eased([...new Set(chain)], () => (put(chain, palm, point, rotation), weight));
  }
  const { arm, roll, letsGo } = off.slide;
  const ends = off.slide.ends.map(onProp);
  const nearestOnSlide = () => {
    const [low, high] = ends.map((end) => {
      const along = unit(sub(end, point));
      return add(point, along, clamp(dot(sub(palm.place(), point), along), 0, distance(end, point)));
    });
    return distance(low, palm.place()) <= distance(high, palm.place()) ? low : high;
  };
  const [, shoulder, elbow, wrist] = arm.bones.map((name) => name && find(name));
  eased(bonesOf(arm), () => {
    takeHold(arm, palm, { point, rotation: rotation ?? palm.turn(), ends, roll });
    const gap = distance(nearestOnSlide(), palm.place()) - 1e-3;
    const gone = letsGo ? clamp(gap / (0.8 * distance(placeOf(shoulder), placeOf(elbow))), 0, 1) : 0;
    return weight * (1 - gone * gone * (3 - 2 * gone));
  });
  if (off.isInStances) put([shoulder, elbow, wrist], palm, lerp(palm.place(), nearestOnSlide(), heldByStance), palm.turn());
