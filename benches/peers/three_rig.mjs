// A humanoid's GLB in three.js, and three.js's own retargeting of it.
import fs from 'node:fs';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { retargetClip } from 'three/addons/utils/SkeletonUtils.js';

export const FPS = 30;
export const SIDES = ['left', 'right'];
export const SEGMENTS = SIDES.flatMap(side =>
  [['UpperArm', 'LowerArm'], ['LowerArm', 'Hand'], ['UpperLeg', 'LowerLeg'], ['LowerLeg', 'Foot']]
    .map(ends => ends.map(part => side + part)));

export const place = object => object.getWorldPosition(new THREE.Vector3());
export const turn = object => object.getWorldQuaternion(new THREE.Quaternion());
export const median = values => values.sort((a, b) => a - b)[values.length >> 1];

/** A GLB with the nodes that have humanoid roles. Node cannot decode pictures, and posing needs no materials. */
export async function load({ file, body }) {
  const plain = () => ({ name: 'plain', loadMaterial: async () => new THREE.MeshBasicMaterial() });
  const gltf = await new GLTFLoader().register(plain).parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, '');
  const bones = {};
  for (const [role, node] of Object.entries(body.bones)) bones[role] = await gltf.parser.getDependency('node', node);
  gltf.scene.updateMatrixWorld(true);
  const length = ([from, to]) => (bones[from] && bones[to] ? place(bones[from]).distanceTo(place(bones[to])) : NaN);
  const leg = length(['leftUpperLeg', 'leftLowerLeg']) + length(['leftLowerLeg', 'leftFoot']);
  const meshes = gltf.scene.getObjectsByProperty('isSkinnedMesh', true);
  return { gltf, bones, meshes, leg, height: body.height, lengths: SEGMENTS.map(length) };
}

/** `retargetClip` starts from the bind pose, which may have other axes. That would lay the bones above the hips on their side. */
function keepAboveHips({ bones, meshes: [{ skeleton }] }) {
  const above = [];
  bones.hips.traverseAncestors(node => above.push([node, node.matrix.clone()]));
  skeleton.pose = () => {
    THREE.Skeleton.prototype.pose.call(skeleton);
    for (const [node, matrix] of above) {
      matrix.decompose(node.position, node.quaternion, node.scale);
    }
    bones.hips.updateWorldMatrix(true, false);
  };
}

/** three.js is given all that it can use: the bone map, the turn between each pair's axes, and the scale of the legs. */
export function retargeted(source, target, clips) {
  const options = { names: {}, localOffsets: {}, hip: source.bones.hips.name, fps: FPS };
  options.scale = place(target.bones.hips).y / place(source.bones.hips).y;
  for (const [role, bone] of Object.entries(target.bones).filter(([role]) => source.bones[role])) {
    options.names[bone.name] = source.bones[role].name;
    options.localOffsets[bone.name] = new THREE.Matrix4().makeRotationFromQuaternion(turn(source.bones[role]).invert().multiply(turn(bone)));
  }
  keepAboveHips(target);
  source.gltf.scene.skeleton = new THREE.Skeleton(Object.values(source.bones));
  return clips.map(clip => retargetClip(target.meshes[0], source.gltf.scene, clip, options));
}
