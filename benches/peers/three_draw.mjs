// Draws a job with three.js in headless Chromium, on Mesa. compare.py writes the job.
// Usage: node three_draw.mjs shots|crowd JOB.json
// `shots` writes a picture of every clip; `crowd` writes one, and prints the median milliseconds of a frame.
import fs from 'node:fs';
import path from 'node:path';
import { withPage } from './browser.mjs';

const [work, jobFile] = process.argv.slice(2);
const job = JSON.parse(fs.readFileSync(jobFile, 'utf8'));
const folders = { model: path.dirname(job.model) };
if (job.prop) folders.prop = path.dirname(job.prop);

await withPage(folders, async page => {
  const url = root => job[root] && `/${root}/${encodeURIComponent(path.basename(job[root]))}`;
  const { pictures, frameMs } = await page.evaluate(draw, { ...job, work, model: url('model'), prop: url('prop') });
  pictures.forEach((png, index) => fs.writeFileSync(path.join(job.out, `three-${work}-${index}.png`), png, 'base64'));
  if (frameMs) console.log(frameMs);
});

// Runs in the browser.
async function draw(job) {
  const THREE = await import('three');
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const load = url => url && new GLTFLoader().loadAsync(url);
  const isCrowd = job.work === 'crowd';
  const [gltf, prop] = await Promise.all([load(job.model), !isCrowd && load(job.prop)]);
  const node = name => gltf.scene.getObjectByName(THREE.PropertyBinding.sanitizeNodeName(name));
  for (const name of job.hidden) node(name).visible = false;
  if (prop) node(job.bone).add(prop.scene);

  const view = isCrowd ? job.crowd_view : job.view;
  const renderer = new THREE.WebGLRenderer({ antialias: !isCrowd });
  renderer.setSize(...view.size);
  renderer.setClearColor(0x333333);
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(-1, 2, 3);
  const scene = new THREE.Scene().add(sun, new THREE.HemisphereLight(0xffffff, 0x444444, 1));
  const camera = new THREE.PerspectiveCamera(view.fov, view.size[0] / view.size[1], job.spacing / 10, job.spacing * 100);
  camera.position.set(...view.eye);
  camera.lookAt(...view.target);
  const picture = () => renderer.domElement.toDataURL().split(',')[1];

  if (!isCrowd) {
    const mixer = new THREE.AnimationMixer(gltf.scene);
    scene.add(gltf.scene);
    const pictures = gltf.animations.map(clip => {
      mixer.stopAllAction().clipAction(clip).setLoop(THREE.LoopOnce).play().clampWhenFinished = true;
      mixer.update(job.time);
      renderer.render(scene, camera);
      return picture();
    });
    return { pictures };
  }

  const { clone } = await import('three/addons/utils/SkeletonUtils.js');
  const columns = Math.ceil(Math.sqrt(job.instances));
  const mixers = Array.from({ length: job.instances }, (_, index) => {
    const copy = clone(gltf.scene);
    copy.position.set(index % columns, 0, -Math.floor(index / columns)).multiplyScalar(job.spacing);
    scene.add(copy);
    const mixer = new THREE.AnimationMixer(copy);
    mixer.clipAction(gltf.animations[job.clip]).play();
    return mixer.update(index * 0.037);
  });
  const gl = renderer.getContext();
  const frames = Array.from({ length: 20 }, () => {
    const start = performance.now();
    for (const mixer of mixers) mixer.update(1 / 60);
    renderer.render(scene, camera);
    // Reading a pixel makes the frame finish.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return performance.now() - start;
  }).slice(5);
  return { pictures: [picture()], frameMs: frames.sort((a, b) => a - b)[frames.length >> 1] };
}
