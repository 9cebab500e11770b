// Retargets a file's clips with three.js's SkeletonUtils.retargetClip, and measures one walk of that and of rigscope's.
// Usage: node three_retarget.mjs JOB.json, which benches/retarget.py writes.
import fs from 'node:fs';
import * as THREE from 'three';
import { FPS, SEGMENTS, SIDES, load, median, place, retargeted } from './three_rig.mjs';

const job = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));

function lowestVertex(rig) {
  const point = new THREE.Vector3();
  let lowest = Infinity;
  for (const mesh of rig.meshes) {
    mesh.skeleton.update();
    for (let vertex = 0; vertex < mesh.geometry.attributes.position.count; vertex++) {
      lowest = Math.min(lowest, mesh.getVertexPosition(vertex, point).applyMatrix4(mesh.matrixWorld).y);
    }
  }
  return lowest;
}

/** The direction that a hand's palm faces, from its knuckles. */
function palm(rig, side) {
  const [wrist, index, other] = ['Hand', 'IndexProximal', 'RingProximal'].map(part => rig.bones[side + part]);
  return index && other && place(index).sub(place(wrist)).cross(place(other).sub(place(wrist)));
}

function play(rig, root, clip, frames) {
  const mixer = new THREE.AnimationMixer(root);
  mixer.clipAction(clip).play();
  return Array.from({ length: frames }, (_, frame) => {
    mixer.setTime(frame / FPS);
    rig.gltf.scene.updateMatrixWorld(true);
    return {
      segments: SEGMENTS.map(([from, to]) => place(rig.bones[to]).sub(place(rig.bones[from]))),
      palms: SIDES.map(side => palm(rig, side)),
      ankles: SIDES.map(side => place(rig.bones[side + 'Foot']).divideScalar(rig.leg)),
      sole: lowestVertex(rig) / rig.height,
    };
  });
}

function errors(rig, own, source) {
  const angles = key => own.flatMap((frame, at) =>
    frame[key].flatMap((step, which) => (step && source[at][key][which] ? [step.angleTo(source[at][key][which])] : [])));
  let drift = 0;
  for (const side of [0, 1]) {
    const lowest = Math.min(...source.map(frame => frame.ankles[side].y));
    let landing = null;
    for (const [at, frame] of source.entries()) {
      landing = frame.ankles[side].y < lowest + 0.01 ? (landing ?? at) : null;
      const moved = frames => frames[at].ankles[side].clone().sub(frames[landing].ankles[side]).setY(0).length();
      if (landing !== null) drift = Math.max(drift, moved(own) - moved(source));
    }
  }
  const stretches = own.flatMap(frame => frame.segments.map((step, which) => Math.abs(step.length() / rig.lengths[which] - 1)));
  return {
    limbs: THREE.MathUtils.radToDeg(median(angles('segments'))),
    palms: THREE.MathUtils.radToDeg(median(angles('palms'))),
    lengths: 100 * Math.max(...stretches),
    soles: 100 * Math.max(...own.map(frame => Math.abs(frame.sole))),
    drift: 100 * drift,
  };
}

const [source, target, ours, played, fresh] = await Promise.all([job.source, job.target, job.ours, job.source, job.target].map(load));
const walkOf = rig => rig.gltf.animations.find(clip => clip.name === job.walk);

const start = process.cpuUsage();
const baked = retargeted(source, target, source.gltf.animations);
const used = process.cpuUsage(start);

const frames = Math.floor(walkOf(source).duration * FPS);
const wanted = play(played, played.gltf.scene, walkOf(played), frames);
const theirs = baked[source.gltf.animations.indexOf(walkOf(source))];
console.log(JSON.stringify({
  bake_ms: (used.user + used.system) / 1000,
  rigscope: errors(ours, play(ours, ours.gltf.scene, walkOf(ours), frames), wanted),
  three: errors(fresh, play(fresh, fresh.meshes[0], theirs, frames), wanted),
}));
