// Writes, for each case, the world positions of the vertices as three.js plays them.
// Usage: node three_play.mjs CASES.json OUT.json, where a case is { "file", "clip", "time" }.
// A clip is an index or a name, and one that is missing gives the rest pose.
import fs from 'node:fs';
import * as THREE from 'three';
import { load, posed } from './three_load.mjs';

function vertices(scene) {
  const points = [];
  for (const mesh of scene.getObjectsByProperty('isMesh', true)) {
    const place = (_, vertex) => mesh.getVertexPosition(vertex, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld);
    const own = Array.from({ length: mesh.geometry.attributes.position.count }, place);
    // A prop that is put away is scaled to nothing.
    if (own.some((point) => point.distanceTo(own[0]) > 1e-5)) own.forEach((point) => points.push(point.toArray()));
  }
  return points;
}

const [cases, out] = process.argv.slice(2);
const results = [];
let loaded = {};
for (const { file, clip, time } of JSON.parse(fs.readFileSync(cases))) {
  if (loaded.file !== file) loaded = { file, gltf: await load(file) };
  const index = typeof clip === 'string' ? loaded.gltf.animations.findIndex(({ name }) => name === clip) : clip;
  results.push(posed(loaded.gltf, index === -1 ? null : index, time, () => vertices(loaded.gltf.scene)));
}
fs.writeFileSync(out, JSON.stringify(results));
