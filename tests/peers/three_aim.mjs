// Prints where some nodes are before the camera, once the exported text has aimed the arms in their first clip.
// Usage: node three_aim.mjs MODEL.glb TEXT.js FUNCTION NODE...
import fs from 'node:fs';
import * as THREE from 'three';
import { load, posed } from './three_load.mjs';

const [file, text, name, ...nodes] = process.argv.slice(2);
const gltf = await load(file);
new Function(`${fs.readFileSync(text)}\nreturn ${name};`)()(gltf.scene, 1);
const place = (node) => gltf.scene.getObjectByName(node).getWorldPosition(new THREE.Vector3()).toArray();
console.log(JSON.stringify(posed(gltf, 0, 0, () => nodes.map(place))));
