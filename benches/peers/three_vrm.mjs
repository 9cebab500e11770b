// Compares rigscope with three-vrm in headless Chromium, on Mesa: MToon from three sides, and springs in some clips.
// Usage: node three_vrm.mjs OUT_FOLDER MODEL.vrm|balls [CLIPS_FILE CLIP...]
// `balls` is a generated VRM 1.0 with one ball for each part of MToon. Each picture in OUT_FOLDER has rigscope,
// three-vrm and four times their difference, side by side. RIGSCOPE names the program if it is not on the PATH.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { withPage } from './browser.mjs';
import { balls } from './toon_balls.mjs';

const SIDE = 512;
const FOV = 30;
const VIEWS = { front: [-0.5, 0.26, 0.83], side: [0.9, 0.1, 0.4], back: [0.3, 0.3, -0.9] };

const [out, source, clipsFile, ...clips] = process.argv.slice(2);
const file = name => path.resolve(out, name);
const rigscope = (...words) => execFileSync(process.env.RIGSCOPE ?? 'rigscope', words.map(String), { maxBuffer: 1e9, stdio: 'pipe' });
const name = path.parse(source).name;
const model = file('model.vrm');
fs.mkdirSync(out, { recursive: true });
fs.writeFileSync(model, source === 'balls' ? balls() : fs.readFileSync(source));

await withPage({ out: path.resolve(out) }, async page => {
  const { centre, radius, facing } = await page.evaluate(load);
  for (const [view, [x, y, z]] of Object.entries(VIEWS)) {
    const eye = [x * facing, y, z * facing].map((part, axis) => centre[axis] + part * 3.2 * radius);
    const camera = [`--eye=${eye}`, `--target=${centre}`, '--fov', FOV, '--size', `${SIDE}x${SIDE}`];
    rigscope('shot', model, ...camera, '--background', 'transparent', '--quality', 'low', '-o', file(`${view}.png`));
    const { png, mean, far } = await page.evaluate(draw, { view, eye, centre, side: SIDE, fov: FOV });
    fs.writeFileSync(file(`${name}-${view}.png`), png, 'base64');
    console.log(`${name}, ${view}: ${mean.toFixed(2)} of 255 apart on average, and ${far.toFixed(2)}% of pixels over 16`);
  }
  for (const clip of clips) {
    const exporting = ['export', model, '--animations', clipsFile, '--clip', clip, '--no-meshes'];
    rigscope(...exporting, '-o', file('baked.glb'));
    rigscope(...exporting, '--no-springs', '-o', file('bare.glb'));
    const { joints, swing, mean, worst } = await page.evaluate(swingThrough);
    const [a, b, c] = [swing, mean, worst].map(metres => `${(metres * 1000).toFixed(3)} mm`);
    console.log(`${name}, ${clip}: ${joints} tails swing up to ${a}, and are ${b} apart on average and ${c} at most`);
  }
});

// The rest runs in the browser.
async function load() {
  const THREE = await import('three');
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const { MToonMaterialLoaderPlugin, VRMLoaderPlugin } = await import('@pixiv/three-vrm');
  const loader = new GLTFLoader().register(parser =>
    parser.json.extensions ? new VRMLoaderPlugin(parser, { autoUpdateHumanBones: false }) : new MToonMaterialLoaderPlugin(parser));
  const gltf = await loader.loadAsync('/out/model.vrm');
  for (const material of gltf.userData.vrmMToonMaterials ?? []) material.update(0);
  const renderer = new THREE.WebGLRenderer({ alpha: true, preserveDrawingBuffer: true });
  Object.assign(globalThis, { THREE, GLTFLoader, gltf, renderer });
  const { center, radius } = new THREE.Box3().setFromObject(gltf.scene, true).getBoundingSphere(new THREE.Sphere());
  return { centre: center.toArray(), radius, facing: gltf.parser.json.extensions?.VRM ? -1 : 1 };
}

async function draw({ view, eye, centre, side, fov }) {
  const camera = new THREE.PerspectiveCamera(fov, 1, 0.1, 100);
  camera.position.set(...eye);
  camera.lookAt(...centre);
  // The studio, as it lights a toon.
  const key = new THREE.DirectionalLight(0xffffff, 0.8 * Math.PI);
  key.position.set(-0.52, 0.62, 0.6).applyAxisAngle(THREE.Object3D.DEFAULT_UP, Math.atan2(eye[0] - centre[0], eye[2] - centre[2]));
  renderer.setSize(side, side);
  const scene = new THREE.Scene().add(gltf.scene, key, new THREE.AmbientLight(0xffffff, 0.2 * Math.PI));
  const meshes = gltf.scene.getObjectsByProperty('isMesh', true);

  const canvas = Object.assign(document.createElement('canvas'), { width: 3 * side, height: side });
  const pen = canvas.getContext('2d', { willReadFrequently: true });
  // Other materials are lit in another way, so their pixels are found first, and not counted.
  const own = meshes.map(mesh => mesh.material);
  for (const mesh of meshes) {
    const isToon = [mesh.material].flat()[0].isMToonMaterial;
    mesh.material = new THREE.MeshBasicMaterial({ color: isToon ? 'black' : 'white' });
  }
  renderer.render(scene, camera);
  pen.drawImage(renderer.domElement, 2 * side, 0);
  const others = pen.getImageData(2 * side, 0, side, side).data;
  for (const [place, mesh] of meshes.entries()) mesh.material = own[place];
  renderer.render(scene, camera);
  pen.drawImage(await createImageBitmap(await (await fetch(`/out/${view}.png`)).blob()), 0, 0);
  pen.drawImage(renderer.domElement, side, 0);
  const halves = () => [0, side].map(x => pen.getImageData(x, 0, side, side).data);
  const covers = halves();
  Object.assign(pen, { globalCompositeOperation: 'destination-over', fillStyle: '#555' }).fillRect(0, 0, 3 * side, side);
  const [ours, theirs] = halves();
  const difference = pen.createImageData(side, side);
  const gaps = [];
  for (let at = 0; at < ours.length; at += 4) {
    const apart = [0, 1, 2].map(channel => Math.abs(ours[at + channel] - theirs[at + channel]));
    difference.data.set([...apart.map(gap => 4 * gap), 255], at);
    if (others[at] === 0 && covers.some(cover => cover[at + 3] > 0)) gaps.push(Math.max(...apart));
  }
  pen.putImageData(difference, 2 * side, 0);
  const mean = gaps.reduce((sum, gap) => sum + gap) / gaps.length;
  return { png: canvas.toDataURL().split(',')[1], mean, far: (100 * gaps.filter(gap => gap > 16).length) / gaps.length };
}

// three-vrm swings the model through the clip as it is exported without springs, and is compared with the baked one.
async function swingThrough() {
  const [baked, bare] = await Promise.all(['baked', 'bare'].map(name => new GLTFLoader().loadAsync(`/out/${name}.glb`)));
  const springs = gltf.userData.vrmSpringBoneManager;
  const joints = [...springs.joints];
  const play = (scene, clip) =>
    Object.assign(new THREE.AnimationMixer(scene).clipAction(clip), { loop: THREE.LoopOnce, clampWhenFinished: true }).play();
  const clip = bare.animations[0];
  const actions = [play(gltf.scene, clip), play(baked.scene, baked.animations[0]), play(bare.scene, clip)];
  const tails = scene => joints.map(joint => scene.getObjectByName(joint.bone.name).localToWorld(joint.initialLocalChildPosition.clone()));
  const turns = () => joints.map(joint => baked.scene.getObjectByName(joint.bone.name).quaternion.clone().normalize());
  const goTo = time => {
    for (const action of actions) {
      action.reset().getMixer().setTime(time).getRoot().updateMatrixWorld(true);
    }
  };
  const steps = Math.round(clip.duration * 60);
  goTo(clip.duration);
  const last = turns();
  goTo(0);
  // As rigscope does, it settles first, and plays a loop several times.
  const isLoop = turns().every((turn, joint) => turn.angleTo(last[joint]) < 1e-4);
  springs.reset();
  for (let step = 0; step < 90; step++) springs.update(1 / 60);
  let [gaps, swings] = [[], []];
  for (let round = 0; round <= (isLoop ? Math.ceil(180 / steps) : 0); round++) {
    [gaps, swings] = [[], []];
    for (let step = 1; step <= steps; step++) {
      goTo((clip.duration * step) / steps);
      springs.update(clip.duration / steps);
      const [theirs, ours, stiff] = [gltf, baked, bare].map(({ scene }) => tails(scene));
      gaps.push(...ours.map((tail, joint) => tail.distanceTo(theirs[joint])));
      swings.push(...ours.map((tail, joint) => tail.distanceTo(stiff[joint])));
    }
  }
  for (const action of actions) action.stop();
  const most = values => values.reduce((a, b) => Math.max(a, b));
  return { joints: joints.length, swing: most(swings), mean: gaps.reduce((a, b) => a + b) / gaps.length, worst: most(gaps) };
}
