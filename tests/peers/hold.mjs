// Runs the text of `export --engine three` or `babylon` on one character that changes its weapon, and prints where its
// nodes and the prop are after `attachPROP` and `holdPROP`, in glTF's axes.
// Usage: node hold.mjs three|babylon CHARACTER.glb SNIPPET.js CASES.json
// A case is { "prop", "file", "clip", "time", "nodes" }. Without a prop, it only plays the clip.
import fs from 'node:fs';

const [engine, characterFile, snippet, cases] = process.argv.slice(2);
// The text must not change the pose any further while the animation stands still.
const FRAMES = 3;

async function three() {
  const THREE = await import('three');
  const { load } = await import('./three_load.mjs');
  const character = await load(characterFile);
  const mixer = new THREE.AnimationMixer(character.scene);
  return {
    library: ['THREE', THREE],
    root: character.scene,
    load: async (file) => (await load(file)).scene,
    remove: (prop) => prop.removeFromParent(),
    play(clip, time) {
      const action = mixer.clipAction(character.animations.find(({ name }) => name === clip));
      if (!action.isScheduled()) mixer.stopAllAction();
      action.play().time = time;
      mixer.update(0);
    },
    find: (name) => character.scene.getObjectByName(THREE.PropertyBinding.sanitizeNodeName(name)),
    world: (node) => (character.scene.updateMatrixWorld(true), node.matrixWorld.toArray()),
  };
}

async function babylon() {
  const { load, newScene, pose, worldOf } = await import('./babylon_load.mjs');
  const scene = newScene();
  const character = await load(scene, characterFile);
  const root = character.meshes[0];
  return {
    library: ['BABYLON', await import('@babylonjs/core')],
    root,
    load: async (file) => (await load(scene, file)).meshes[0],
    remove: (prop) => prop.dispose(),
    play: (clip, time) => pose(character.animationGroups.find(({ name }) => name === clip), time),
    find: (name) => root.getChildTransformNodes(false, (node) => node.name === name)[0],
    world: (node) => worldOf(root, node),
  };
}

const game = await { three, babylon }[engine]();
const text = `${fs.readFileSync(snippet, 'utf8')}\nreturn (name) => eval(name);`;
const defined = new Function(game.library[0], text)(game.library[1]);
const results = [];
for (const { prop: name, file, clip, time, nodes } of JSON.parse(fs.readFileSync(cases))) {
  const prop = name && (await game.load(file));
  if (prop) defined(`attach${name}`)(game.root, prop);
  for (let frame = 0; frame < FRAMES; frame++) {
    game.play(clip, time);
    if (prop) defined(`hold${name}`)(game.root, prop);
  }
  const placed = (node) => ({ world: game.world(node) });
  results.push({ prop: prop && placed(prop), nodes: nodes.map((name) => ({ name, ...placed(game.find(name)) })) });
  if (prop) game.remove(prop);
}
console.log(JSON.stringify(results));
process.exit(0);
