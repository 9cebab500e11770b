// Writes, for each case, the world positions of the vertices as three.js plays them.
// Usage: node three_play.mjs CASES.json OUT.json, where a case is { "file", "clip", "time" }.
import fs from 'node:fs';
import * as THREE from 'three';
import { load, posed } from './three_load.mjs';

function vertices(scene) {
  const points = [];
  // A prop that is put away is scaled to nothing.
  for (const mesh of scene.getObjectsByProperty('isMesh', true).filter((mesh) => mesh.matrixWorld.getMaxScaleOnAxis() > 0)) {
    for (let vertex = 0; vertex < mesh.geometry.attributes.position.count; vertex++) {
      points.push(mesh.getVertexPosition(vertex, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld).toArray());
    }
  }
  return points;
}

const [cases, out] = process.argv.slice(2);
const results = [];
let loaded = {};
for (const { file, clip, time } of JSON.parse(fs.readFileSync(cases))) {
  if (loaded.file !== file) loaded = { file, gltf: await load(file) };
  results.push(posed(loaded.gltf, clip, time, () => vertices(loaded.gltf.scene)));
}
fs.writeFileSync(out, JSON.stringify(results));
