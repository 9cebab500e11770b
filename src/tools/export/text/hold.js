// What the `hold` functions share. It works in the character's own space, with vectors and quaternions as arrays.
function rigscopeHold(character, prop, hold, twoHanded) {
  const { PI, abs, acos, atan, atan2, cos, hypot, max, min, sign, sin, sqrt } = Math;
  const clamp = (value, low, high) => min(max(value, low), high);
  const add = (a, b, times = 1) => a.map((part, axis) => part + b[axis] * times);
  const sub = (a, b) => add(a, b, -1);
  const times = (a, factor) => a.map((part) => part * factor);
  const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
  const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  const distance = (a, b) => hypot(...sub(a, b));
  const unit = (a) => times(a, 1 / (hypot(...a) || 1));
  const lerp = (a, b, share) => add(a, sub(b, a), share);
  const across = (a, axis) => add(a, axis, -dot(a, axis));
  const between = (a, b) => atan2(hypot(...cross(a, b)), dot(a, b));
  const NONE = [0, 0, 0, 1];
  const back = ([x, y, z, w]) => [-x, -y, -z, w];
  const product = (a, b) => [...add(add(cross(a, b), b, a[3]), a, b[3]), a[3] * b[3] - dot(a.slice(0, 3), b)];
  const rotate = (turn, vector) => product(product(turn, [...vector, 0]), back(turn)).slice(0, 3);
  const about = (axis, angle) => [...times(unit(axis), sin(angle / 2)), cos(angle / 2)];
  const slerp = (from, to, share) => {
    const [x, y, z, w] = product(back(from), to);
    return product(from, about([x, y, z], 2 * share * atan(hypot(x, y, z) / w)));
  };

  // three.js and Babylon.js name a node's parts differently.
  const quaternion = (node) => node.quaternion ?? node.rotationQuaternion;
  const local = (node) => ((q) => (q ? [q.x, q.y, q.z, q.w] : NONE))(quaternion(node));
  const vector = ({ x, y, z }) => [x, y, z];
  const rotationOf = (node) => (node === character ? NONE : product(rotationOf(node.parent), local(node)));
  const placeOf = (node, point = [0, 0, 0]) => {
    if (node === character) return point;
    const scaled = vector(node.scaling ?? node.scale).map((factor, axis) => factor * point[axis]);
    return placeOf(node.parent, add(rotate(local(node), scaled), vector(node.position)));
  };
  rigscopeHold.memories ??= new WeakMap();
  const memory = rigscopeHold.memories.get(character) ?? { nodes: new Map(), changed: new Map(), hands: new Set() };
  rigscopeHold.memories.set(character, memory);
  const search = (node, name) => {
    const children = (node.children ?? node.getChildren()).filter((child) => child !== prop);
    return children.reduce((found, child) => found ?? (child.name === name ? child : search(child, name)), undefined);
  };
  const find = (name) => memory.nodes.get(name) ?? memory.nodes.set(name, search(character, name)).get(name);

  // A player leaves a bone alone while its keys do not change, so the last frame's changes are taken back first.
  if (memory.hands.has(hold.palm.bone)) {
    for (const [node, { before, after }] of memory.changed) {
      if (distance(local(node), after) < 1e-9) quaternion(node).set(...before);
    }
    memory.changed.clear();
    memory.hands.clear();
  }
  memory.hands.add(hold.palm.bone);
  const set = (node, rotation) => {
    const known = memory.changed.get(node);
    const before = known && distance(local(node), known.after) < 1e-9 ? known.before : local(node);
    quaternion(node).set(...unit(rotation));
    memory.changed.set(node, { before, after: local(node) });
  };
  const close = (fingers, share) => {
    for (const [name, rotation] of fingers) set(find(name), slerp(local(find(name)), rotation, share));
  };

  close(hold.fingers, 1);
  if (hold.wrist) set(find(hold.wrist.bone), product(local(find(hold.wrist.bone)), hold.wrist.turn));
  /*stances*/
  /*arms*/
}
