// Loads and poses a GLB in three.js under Node.
import fs from 'node:fs';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

globalThis.self = globalThis;

// Node cannot decode images, and poses do not need them.
const withoutTextures = () => ({ name: 'without textures', loadTexture: async () => new THREE.Texture() });

export function load(file) {
  return new GLTFLoader().register(withoutTextures).parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, '');
}

// Calls `look` while the model holds a time of a clip, or its rest pose if `clip` is null.
export function posed(gltf, clip, time, look) {
  const mixer = new THREE.AnimationMixer(gltf.scene);
  if (clip !== null) {
    const action = mixer.clipAction(gltf.animations[clip]).setLoop(THREE.LoopOnce);
    action.clampWhenFinished = true;
    action.play();
    mixer.update(time);
  }
  gltf.scene.updateMatrixWorld(true);
  const result = look();
  mixer.stopAllAction();
  return result;
}
