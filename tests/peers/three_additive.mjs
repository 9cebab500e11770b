// Adds a clip to a base in three.js twice: as an export has it, and as three.js makes it additive itself. Prints the
// world matrices of all nodes for each.
// Usage: node three_additive.mjs PLAIN.glb ADDITIVE.glb BASE CLIP REFERENCE SECONDS
import * as THREE from 'three';
import { load } from './three_load.mjs';

const [plainFile, additiveFile, base, clip, reference, time] = process.argv.slice(2);
const named = (gltf, name) => gltf.animations.find((animation) => animation.name === name);

async function played(difference) {
  const gltf = await load(plainFile);
  const mixer = new THREE.AnimationMixer(gltf.scene);
  mixer.clipAction(named(gltf, base)).play();
  mixer.clipAction(difference(gltf), undefined, THREE.AdditiveAnimationBlendMode).play();
  mixer.update(Number(time));
  gltf.scene.updateMatrixWorld(true);
  return gltf.scene.getObjectsByProperty('isBone', true).map((bone) => ({ name: bone.name, world: bone.matrixWorld.toArray() }));
}

const exported = await load(additiveFile);
console.log(JSON.stringify([
  await played(() => named(exported, `${clip}_additive`)),
  await played((gltf) => THREE.AnimationUtils.makeClipAdditive(named(gltf, clip).clone(), 0, named(gltf, reference))),
]));
