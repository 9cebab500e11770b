// Plays each animation of a GLB twice in Babylon.js, and prints when its events fire, as JSON. The first plays by itself.
// Usage: node babylon_events.mjs FILE SNIPPET, where SNIPPET is what `export --engine babylon` printed.
import fs from 'node:fs';
import * as BABYLON from '@babylonjs/core';
import { load, newScene } from './babylon_load.mjs';

const STEP = 0.016;
const scene = newScene();
scene.useConstantAnimationDeltaTime = true;
const { animationGroups } = await load(scene, process.argv[2], true);
const addEvents = new Function('BABYLON', `${fs.readFileSync(process.argv[3], 'utf8')}\nreturn addEvents;`)(BABYLON);
let time;
let fired;
addEvents(animationGroups, (name) => fired.push({ name, time }));
const clips = {};
for (const [index, group] of animationGroups.entries()) {
  if (index > 0) group.start(false);
  fired = [];
  for (time = 0; time + 2 * STEP < 2 * group.getLength(); time += STEP) scene.animate();
  group.stop();
  scene.animate();
  clips[group.name] = { fired };
}
console.log(JSON.stringify(clips));
process.exit(0);
