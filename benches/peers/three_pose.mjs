// Prints the nanoseconds that three.js takes from a clip to the bone palette.
// Usage: node three_pose.mjs MODEL.glb CLIP_INDEX
import fs from 'node:fs';
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const [model, clip] = process.argv.slice(2);
// Node cannot decode pictures, and posing needs no materials.
const plain = () => ({ name: 'plain', loadMaterial: async () => new THREE.MeshBasicMaterial() });
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(plain);
const gltf = await loader.parseAsync(new Uint8Array(fs.readFileSync(model)).buffer, '');
const mixer = new THREE.AnimationMixer(gltf.scene);
mixer.clipAction(gltf.animations[clip]).play();
const skeletons = [...new Set(gltf.scene.getObjectsByProperty('isSkinnedMesh', true).map(mesh => mesh.skeleton))];

const POSES = 1000;
const rounds = Array.from({ length: 41 }, () => {
  const start = process.hrtime.bigint();
  for (let pose = 0; pose < POSES; pose++) {
    mixer.update(1 / 60);
    gltf.scene.updateMatrixWorld();
    for (const skeleton of skeletons) skeleton.update();
  }
  return Number(process.hrtime.bigint() - start) / POSES;
});
console.log(rounds.sort((a, b) => a - b)[rounds.length >> 1]);
