// Runs the text of `export --engine babylon` in Babylon's NullEngine, and prints the prop's world matrix at a time of a
// clip, in glTF's axes. It does so in a left-handed scene, which is Babylon's default, and in a right-handed one.
// Usage: node babylon_attach.mjs CHARACTER.glb PROP.glb SNIPPET.js FUNCTION CLIP_INDEX SECONDS
import fs from 'node:fs';
import * as BABYLON from '@babylonjs/core';
import { load, newScene, pose, worldOf } from './babylon_load.mjs';

const [characterFile, propFile, snippet, name, clip, time] = process.argv.slice(2);

async function attached(rightHanded) {
  const scene = newScene();
  scene.useRightHandedSystem = rightHanded;
  const character = await load(scene, characterFile);
  const prop = await load(scene, propFile);
  new Function('BABYLON', `${fs.readFileSync(snippet, 'utf8')}\nreturn ${name};`)(BABYLON)(character.meshes[0], prop.meshes[0]);
  pose(character.animationGroups[Number(clip)], Number(time));
  return { world: worldOf(character.meshes[0], prop.meshes[0]) };
}

console.log(JSON.stringify([await attached(false), await attached(true)]));
process.exit(0);
