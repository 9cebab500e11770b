// Measures retargeted clips on the skin as three.js draws it. Nothing here knows of rigscope's solids.
// Usage: node three_contacts.mjs JOB.json, which benches/contacts.py writes.
import fs from 'node:fs';
import * as THREE from 'three';
import { FPS, SIDES, load, place, retargeted, turn } from './three_rig.mjs';

const job = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
/** In parts of the height: skin that is nearer than this touches, and skin that is deeper than this is buried. */
const TOUCHING = 0.005;
const BURIED = 0.01;
/** A knee or an elbow reaches this share of the upper limb's length from its joint, and the seat as far down the thighs. */
const NEAR_JOINT = 0.3;
const MOST_FRAMES = 24;
const MOST_ARM_VERTICES = 120;
const HANGING = /hair|cape|cloak|skirt|tail/i;
const PARTS = [
  [/^(left|right)(Hand|Thumb|Index|Middle|Ring|Little)/, '$1Hand'],
  [/^(left|right)(Foot|Toes)/, '$1Foot'],
  [/^(head|jaw|.*Eye)/, 'head'],
  [/^(hips|spine|chest|upperChest|neck|.*Shoulder)/, 'trunk'],
  [/^(.*)/, '$1'],
];
const LIMBS = SIDES.flatMap(side => ['UpperArm', 'LowerArm', 'UpperLeg', 'LowerLeg'].map(part => side + part));
const RESTING = ['head', 'trunkOrSeat', ...SIDES.flatMap(side => ['Hand', 'Elbow', 'Knee'].map(part => side + part))];
const TOUCHED = ['head', 'trunk', 'leftUpperLeg', 'rightUpperLeg', 'leftHand'];
const isOfBody = part => /head|trunk|Leg/.test(part);

/** Adds each vertex with the part that its strongest bone belongs to, and the triangles of head, trunk and legs. */
function surveyed(rig) {
  const roles = new Map(Object.entries(rig.bones).map(([role, bone]) => [bone, role]));
  const partOf = node => {
    if (!node || /slot/i.test(node.name)) return null;
    if (HANGING.test(node.name)) return 'hanging';
    const role = roles.get(node);
    if (!role) return partOf(node.parent);
    const [pattern, name] = PARTS.find(([pattern]) => pattern.test(role));
    return role.match(pattern)[0].replace(pattern, name);
  };
  const vertices = [];
  const triangles = [];
  for (const mesh of rig.gltf.scene.getObjectsByProperty('isMesh', true)) {
    const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
    const first = vertices.length;
    for (let index = 0; index < position.count; index++) {
      const strongest = () => [0, 1, 2, 3].reduce((a, b) => (skinWeight.getComponent(index, b) > skinWeight.getComponent(index, a) ? b : a));
      const bone = mesh.isSkinnedMesh ? mesh.skeleton.bones[skinIndex.getComponent(index, strongest())] : mesh;
      vertices.push({ mesh, index, part: HANGING.test(mesh.name) ? 'hanging' : partOf(bone) });
    }
    const corners = mesh.geometry.index?.array ?? Array.from({ length: position.count }, (_, index) => index);
    for (let at = 0; at < corners.length; at += 3) triangles.push([0, 1, 2].map(corner => first + corners[at + corner]));
  }
  const ofPart = part => vertices.flatMap((vertex, index) => (vertex.part === part ? [index] : []));
  const parts = Object.fromEntries([...new Set(vertices.map(vertex => vertex.part))].map(part => [part, ofPart(part)]));
  const at = vertex => vertices[vertex].mesh.getVertexPosition(vertices[vertex].index, new THREE.Vector3()).applyMatrix4(vertices[vertex].mesh.matrixWorld);
  for (const side of SIDES) {
    for (const [joint, upper, lower] of [['Elbow', 'UpperArm', 'LowerArm'], ['Knee', 'UpperLeg', 'LowerLeg']]) {
      if (!rig.bones[side + lower]) continue;
      const [top, middle] = [upper, lower].map(role => place(rig.bones[side + role]));
      const around = [upper, lower].flatMap(role => parts[side + role] ?? []);
      const reach = Math.min(...around.map(vertex => at(vertex).distanceTo(middle))) + NEAR_JOINT * top.distanceTo(middle);
      parts[side + joint] = around.filter(vertex => at(vertex).distanceTo(middle) < reach);
    }
  }
  // Some characters have their buttocks on the hips' bone, and others on the thighs'.
  const buttock = side => {
    const thigh = parts[side + 'UpperLeg'] ?? [];
    const hip = place(rig.bones[side + 'UpperLeg']).y;
    const knee = rig.bones[side + 'LowerLeg'] ? place(rig.bones[side + 'LowerLeg']).y : 0;
    return thigh.filter(vertex => at(vertex).y > hip - NEAR_JOINT * (hip - knee));
  };
  parts.trunkOrSeat = [...(parts.trunk ?? []), ...SIDES.flatMap(buttock)];
  const arms = SIDES.flatMap(side => [parts[side + 'Hand'], parts[side + 'LowerArm']]).flatMap(indices => indices ?? []);
  const within = test => triangles.filter(corners => corners.every(corner => test(vertices[corner].part)));
  const surfaces = Object.fromEntries(TOUCHED.map(part => [part, within(other => other === part)]));
  return { ...rig, vertices, parts, arms: thinned(arms, MOST_ARM_VERTICES), body: within(isOfBody), surfaces };
}

function thinned(items, most) {
  const step = Math.ceil(items.length / most);
  return items.filter((_, place) => place % step === 0);
}

function skin(rig) {
  rig.gltf.scene.updateMatrixWorld(true);
  const point = ({ mesh, index }) => mesh.getVertexPosition(index, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld);
  return rig.vertices.map(vertex => vertex.part && point(vertex).divideScalar(rig.height));
}

/** The generalised winding number, which is near 1 inside even an open mesh. */
function winding(points, triangles, { x, y, z }) {
  let sum = 0;
  for (const [i, j, k] of triangles) {
    const ax = points[i].x - x, ay = points[i].y - y, az = points[i].z - z;
    const bx = points[j].x - x, by = points[j].y - y, bz = points[j].z - z;
    const cx = points[k].x - x, cy = points[k].y - y, cz = points[k].z - z;
    const a = Math.sqrt(ax * ax + ay * ay + az * az), b = Math.sqrt(bx * bx + by * by + bz * bz), c = Math.sqrt(cx * cx + cy * cy + cz * cz);
    const volume = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx);
    const across = a * b * c + (ax * bx + ay * by + az * bz) * c + (bx * cx + by * cy + bz * cz) * a + (cx * ax + cy * ay + cz * az) * b;
    sum += Math.abs(volume) < 0.1 * across ? volume / across : Math.atan2(volume, across);
  }
  return sum / (2 * Math.PI);
}

/** How near some vertices come to some triangles, or `reach` if no nearer. */
function gap(points, vertices, triangles, reach) {
  const box = new THREE.Box3().setFromPoints(vertices.map(vertex => points[vertex])).expandByScalar(reach);
  const triangle = new THREE.Triangle();
  const around = new THREE.Box3();
  const nearest = new THREE.Vector3();
  for (const corners of triangles) {
    triangle.setFromPointsAndIndices(points, ...corners);
    if (!around.setFromPoints([triangle.a, triangle.b, triangle.c]).intersectsBox(box)) continue;
    for (const point of vertices.map(vertex => points[vertex]).filter(point => around.distanceToPoint(point) < reach)) {
      reach = Math.min(reach, triangle.closestPointToPoint(point, nearest).distanceTo(point) || reach);
    }
  }
  return reach;
}

function buried(rig, points) {
  const boxes = Object.keys(rig.parts).filter(isOfBody).map(part => new THREE.Box3().setFromPoints(rig.parts[part].map(vertex => points[vertex])));
  const isInside = point => boxes.some(box => box.containsPoint(point)) && winding(points, rig.body, point) > 0.5;
  return rig.arms.filter(vertex => isInside(points[vertex]) && gap(points, [vertex], rig.body, BURIED) >= BURIED);
}

function player(rig, root, clip) {
  // Stopping puts back the bones that the last clip moved, which this one may have no keys for.
  rig.mixer?.stopAllAction();
  const mixer = (rig.mixer = new THREE.AnimationMixer(root));
  const action = mixer.clipAction(clip).setLoop(THREE.LoopOnce);
  action.clampWhenFinished = true;
  return time => {
    action.reset().play();
    mixer.update(time);
    rig.gltf.scene.updateMatrixWorld(true);
  };
}

const lowest = (points, vertices) => (vertices ?? []).reduce((least, vertex) => Math.min(least, points[vertex].y), Infinity);
const handGap = (rig, points, [hand, part], reach) =>
  (rig.parts[hand] && rig.surfaces[part].length ? gap(points, thinned(rig.parts[hand], 200), rig.surfaces[part], reach) : NaN);

/** The parts of a source that lie on the floor, and the pairs that touch. Hanging hands only brush the thighs. */
function contacts(source) {
  if (!source.vertices.length) return { resting: [], touching: [] };
  const points = skin(source);
  const pairs = SIDES.flatMap(side => TOUCHED.map(part => [side + 'Hand', part])).filter(([hand, part]) => hand !== part);
  return {
    resting: RESTING.filter(part => lowest(points, source.parts[part]) < TOUCHING),
    touching: pairs.filter(pair => handGap(source, points, pair, TOUCHING) < TOUCHING),
  };
}

function measure(rig, show, times, wanted) {
  const result = { floor: 0, buried: 0, misses: [] };
  for (const [frame, time] of times.entries()) {
    show(time);
    const points = skin(rig);
    for (const part of Object.keys(rig.parts).filter(part => part !== 'null')) {
      const depth = -100 * lowest(points, rig.parts[part]);
      if (depth > result.floor) Object.assign(result, { floor: depth, floor_at: `${part} ${time.toFixed(2)}` });
    }
    const inside = buried(rig, points).filter(vertex => !rig.buriedAtRest.includes(vertex));
    const share = (100 * inside.length) / (rig.arms.length || 1);
    const where = () => `${[...new Set(inside.map(vertex => rig.vertices[vertex].part))]} ${time.toFixed(2)}`;
    if (share > result.buried) Object.assign(result, { buried: share, buried_at: where() });
    const { resting, touching } = wanted[frame];
    // A contact counts once it has lasted from one measured frame to the next.
    const before = wanted[Math.max(frame - 1, 0)];
    for (const part of resting.filter(part => before.resting.includes(part) && rig.parts[part])) {
      result.misses.push([100 * Math.abs(lowest(points, rig.parts[part])), `${part} floor ${time.toFixed(2)}`]);
    }
    for (const pair of touching.filter(pair => before.touching.some(other => `${other}` === `${pair}`))) {
      result.misses.push([100 * handGap(rig, points, pair, 0.2), `${pair} ${time.toFixed(2)}`]);
    }
  }
  return { ...result, misses: result.misses.filter(([miss]) => !Number.isNaN(miss)) };
}

/** For each frame, how each limb's bone is turned in the world. */
function limbTurns(rig, show, duration) {
  return Array.from({ length: Math.floor(duration * FPS) + 1 }, (_, frame) => {
    show(frame / FPS);
    return LIMBS.map(role => rig.bones[role] && turn(rig.bones[role]));
  });
}

/** In degrees: the mean turn away from the uncorrected clip, and the most by which a frame's step is longer than in that. */
function added(own, plain) {
  const degrees = (a, b) => (a && b ? THREE.MathUtils.radToDeg(a.angleTo(b)) : 0);
  const turns = own.flatMap((bones, frame) => bones.map((bone, which) => degrees(bone, plain[frame][which])));
  const result = { turn: turns.reduce((a, b) => a + b) / turns.length, jump: 0 };
  for (let frame = 1; frame < own.length; frame++) {
    for (const [which, role] of LIMBS.entries()) {
      const [step, usual] = [own, plain].map(frames => degrees(frames[frame - 1][which], frames[frame][which]));
      if (step - usual > result.jump) Object.assign(result, { jump: step - usual, jump_at: `${role} ${(frame / FPS).toFixed(2)}` });
    }
  }
  return result;
}

async function rigOf(file) {
  const rig = surveyed(await load(file));
  return { ...rig, buriedAtRest: rig.vertices.length ? buried(rig, skin(rig)) : [] };
}

const [source, ours, plain] = await Promise.all([job.source, job.ours, job.plain].map(rigOf));
const rows = [];
for (const [name, addedAs] of job.clips) {
  const clipOf = rig => rig.gltf.animations.find(clip => clip.name === (rig === ours || rig === plain ? addedAs : name));
  const { duration } = clipOf(ours);
  const frames = Math.min(MOST_FRAMES, Math.floor(duration * FPS));
  const times = Array.from({ length: frames + 1 }, (_, frame) => (duration * frame) / (frames || 1));
  const [showSource, showOurs, showPlain] = [source, ours, plain].map(rig => player(rig, rig.gltf.scene, clipOf(rig)));
  const wanted = times.map(time => (showSource(time), contacts(source)));
  const turns = added(limbTurns(ours, showOurs, duration), limbTurns(plain, showPlain, duration));
  const row = { clip: name, rigscope: { ...measure(ours, showOurs, times, wanted), ...turns } };
  if (job.target) {
    const [from, to, fresh] = await Promise.all([load(job.source), load(job.target), rigOf(job.target)]);
    row.three = measure(fresh, player(fresh, fresh.meshes[0], retargeted(from, to, [clipOf(from)])[0]), times, wanted);
  }
  rows.push(row);
}
console.log(JSON.stringify(rows));
