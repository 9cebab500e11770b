// Loads GLBs in Babylon's NullEngine.
import fs from 'node:fs';
import * as BABYLON from '@babylonjs/core';
import '@babylonjs/loaders/glTF/2.0/index.js';

BABYLON.Logger.LogLevels = BABYLON.Logger.ErrorLogLevel;

export function newScene() {
  return new BABYLON.Scene(new BABYLON.NullEngine());
}

// Unless `startsFirstClip`, which is Babylon's default, nothing plays.
export function load(scene, file, startsFirstClip = false) {
  const gltf = { animationStartMode: Number(startsFirstClip), skipMaterials: true };
  return BABYLON.ImportMeshAsync(new Uint8Array(fs.readFileSync(file)), scene, { pluginExtension: '.glb', pluginOptions: { gltf } });
}

// Shows a time of a clip.
export function pose(group, time) {
  group.start(false).goToFrame(time * group.targetedAnimations[0].animation.framePerSecond);
  group.stop();
}

// A node's world matrix in glTF's axes. `root` is the `__root__` of the character.
export function worldOf(root, node) {
  const toGltf = root.computeWorldMatrix(true).clone().invert();
  for (const below of root.getChildTransformNodes()) below.computeWorldMatrix(true);
  return [...node.computeWorldMatrix(true).multiply(toGltf).asArray()];
}
