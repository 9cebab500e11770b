// Writes, for each case, the world positions of the vertices as Babylon.js plays them, in glTF's axes.
// Usage: node babylon_play.mjs CASES.json OUT.json, where a case is { "file", "clip", "time" } with a clip's name.
// With "added": { "file", "clip" }, that additive clip plays on top.
import fs from 'node:fs';
import * as BABYLON from '@babylonjs/core';
import { load, newScene, worldOf } from './babylon_load.mjs';

const named = ({ animationGroups }, clip) => animationGroups.find(({ name }) => name === clip);

function vertices({ meshes: [root, ...meshes] }) {
  const points = [];
  for (const mesh of meshes.filter((mesh) => mesh.getTotalVertices() > 0)) {
    const world = BABYLON.Matrix.FromArray(worldOf(root, mesh));
    mesh.skeleton?.prepare(true);
    const positions = mesh.getPositionData(true, true);
    const place = (_, vertex) => BABYLON.Vector3.TransformCoordinates(BABYLON.Vector3.FromArray(positions, 3 * vertex), world);
    const own = Array.from({ length: mesh.getTotalVertices() }, place);
    // A prop that is put away is scaled to nothing.
    if (own.some((point) => BABYLON.Vector3.Distance(point, own[0]) > 1e-5)) own.forEach((point) => points.push(point.asArray()));
  }
  return points;
}

const [cases, out] = process.argv.slice(2);
const results = [];
for (const { file, clip, time, added } of JSON.parse(fs.readFileSync(cases))) {
  const scene = newScene();
  const character = await load(scene, file);
  const groups = [named(character, clip)];
  if (added) {
    const namesake = ({ name }) => character.transformNodes.find((node) => node.name === name);
    const difference = named(await load(scene, added.file), added.clip).clone(added.clip, namesake);
    groups.push(Object.assign(difference, { isAdditive: true }));
  }
  // Babylon.js adds clips up only while they play with a weight, in a frame of the scene. The first frame shows their start.
  for (const group of groups) {
    group.start(false, 1, time * group.targetedAnimations[0].animation.framePerSecond);
    group.weight = 1;
  }
  new BABYLON.Camera('unused', BABYLON.Vector3.Zero(), scene);
  scene.render();
  results.push(vertices(character));
}
fs.writeFileSync(out, JSON.stringify(results));
process.exit(0);
