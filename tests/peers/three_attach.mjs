// Runs the text of `export --engine three` and prints the prop's world matrix at a time of a clip.
// Usage: node three_attach.mjs CHARACTER.glb PROP.glb SNIPPET.js FUNCTION CLIP_INDEX SECONDS
import fs from 'node:fs';
import { load, posed } from './three_load.mjs';

const [characterFile, propFile, snippet, name, clip, time] = process.argv.slice(2);
const [character, prop] = [await load(characterFile), await load(propFile)];
new Function(`${fs.readFileSync(snippet, 'utf8')}\nreturn ${name};`)()(character.scene, prop.scene);
const world = posed(character, Number(clip), Number(time), () => prop.scene.matrixWorld.toArray());
console.log(JSON.stringify({ world }));
