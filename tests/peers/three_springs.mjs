// Prints where three-vrm's spring bones put some nodes, at each sixtieth of a second of a clip.
// Usage: node three_springs.mjs MODEL CLIP NODE...
import fs from 'node:fs';
import { VRMSpringBoneLoaderPlugin } from '@pixiv/three-vrm-springbone';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const RATE = 60;
const SETTLING_STEPS = 90;

const [model, clipName, ...names] = process.argv.slice(2);
const loader = new GLTFLoader().register(parser => new VRMSpringBoneLoaderPlugin(parser));
const gltf = await loader.parseAsync(new Uint8Array(fs.readFileSync(model)).buffer, '');
const clip = THREE.AnimationClip.findByName(gltf.animations, clipName);
const mixer = new THREE.AnimationMixer(gltf.scene);
mixer.clipAction(clip).setLoop(THREE.LoopOnce).play().clampWhenFinished = true;

// three-vrm measures a bone to where its child was before the bones above it turned. The specification keeps the length.
for (const joint of gltf.userData.vrmSpringBoneManager.joints) {
  const update = joint.update.bind(joint);
  joint.update = seconds => {
    joint.bone.updateMatrixWorld(true);
    update(seconds);
  };
}

function step(seconds) {
  mixer.update(seconds);
  gltf.scene.updateMatrixWorld(true);
  gltf.userData.vrmSpringBoneManager.update(1 / RATE);
  return names.map(name => gltf.scene.getObjectByName(name).getWorldPosition(new THREE.Vector3()).toArray());
}

const settled = Array.from({ length: SETTLING_STEPS }, () => step(0)).at(-1);
const played = Array.from({ length: Math.round(clip.duration * RATE) }, () => step(1 / RATE));
console.log(JSON.stringify([settled, ...played]));
