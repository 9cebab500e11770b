//! Real rigs, as they are and in disguise.

use std::path::Path;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};

use super::{TOLERANCE, distance, mirrored};
use crate::anim::compose::model_world;
use crate::anim::mirror::{Corrections, Mirror, Plane, bind_pose};
use crate::anim::{Pose, Sampler};
use crate::asset::{Asset, Node, NodeId, Parts};
use crate::base::math::Transform;
use crate::testing::random_rotation;

/// Each rig with the x of its plane, whether it is symmetric in its bind pose only, and its pairs of bones.
const RIGS: [(&str, f32, bool, usize); 11] = [
    ("kaykit/characters/Knight.glb", 0.0, false, 18),
    ("mesh2motion/bird-animations.glb", 0.0, false, 20),
    ("mesh2motion/snake-animations.glb", 0.0, false, 0),
    ("khronos/Fox/glTF-Binary/Fox.glb", 0.0, false, 7),
    ("khronos/CesiumMan/glTF-Binary/CesiumMan.glb", 0.005, false, 7),
    ("gdquest/mannequiny-0.3.0.glb", 0.0, true, 20),
    ("kenney/blocky/character-a.glb", 0.0, false, 2),
    ("gameplay3d/scene.fbx", 0.0, true, 13),
    ("quaternius/robot/Robot.fbx", 0.0, true, 25),
    ("quaternius/ual/AnimationLibrary_Godot_Standard.gltf", 0.0, false, 23),
    ("mesh2motion/human-addon-animations.glb", 0.0, false, 29),
];

/// The same rig with numbers for names and other axes for its bones, turned as a whole.
struct Disguise {
    axes: Vec<Quat>,
    turn: Quat,
}

impl Disguise {
    fn new(asset: &Asset, poses: &[Pose], turn: Quat, random: &mut Rng) -> Self {
        // An uneven scale would become a shear under other axes.
        let is_even = |scale: Vec3| scale.max_element() - scale.min_element() < 1e-4 * scale.max_element();
        let has_joints = asset.nodes.iter().any(|node| node.joint);
        let axes = |node: NodeId| {
            let is_bone = asset.nodes[node].joint || !has_joints;
            let can_turn = is_bone && poses.iter().all(|pose| is_even(pose.get(node).scale));
            if can_turn { random_rotation(random) } else { Quat::IDENTITY }
        };
        Self { axes: asset.node_ids().map(axes).collect(), turn }
    }

    fn local(&self, asset: &Asset, node: NodeId, local: Transform) -> Transform {
        let before = asset.nodes[node].parent.map_or(self.turn, |parent| self.axes[parent].conjugate());
        let rotation = before * local.rotation * self.axes[node];
        Transform { translation: before * local.translation, rotation, scale: local.scale }
    }

    fn pose(&self, asset: &Asset, pose: &Pose) -> Pose {
        let mut disguised = pose.clone();
        for node in asset.node_ids() {
            disguised.set(node, self.local(asset, node, pose.get(node)));
        }
        disguised
    }

    fn asset(&self, asset: &Asset) -> Asset {
        let mut parts = Parts { skins: asset.skins.clone(), clips: asset.clips.clone(), ..Parts::default() };
        for (index, node) in NodeId::enumerate(&asset.nodes) {
            let mesh = node.mesh.map(|mesh| {
                let mut mesh = asset.meshes[mesh].clone();
                let positions = mesh.primitives.iter_mut().flat_map(|primitive| &mut primitive.positions);
                for p in positions.filter(|_| node.skin.is_none()) {
                    *p = self.axes[index].conjugate() * *p;
                }
                parts.meshes.push(mesh);
                parts.meshes.len() - 1
            });
            let name = index.to_string();
            let rest = self.local(asset, index, node.rest);
            parts.nodes.push(Node { name, rest, mesh, ..node.clone() });
        }
        for skin in &mut parts.skins {
            for (&joint, matrix) in skin.joints.iter().zip(&mut skin.joint_from_mesh) {
                *matrix = Affine3A::from_quat(self.axes[joint].conjugate()) * *matrix;
            }
        }
        Asset::new(parts).unwrap()
    }
}

/// The rest pose and three moments of each clip.
fn poses(asset: &Asset) -> Vec<Pose> {
    let mut poses = vec![Pose::rest(asset)];
    for clip in &asset.clips {
        let sampler = Sampler::new(clip.clone());
        for share in [0.2, 0.55, 0.9] {
            let mut pose = Pose::default();
            sampler.sample(asset, (clip.duration * share) as f32, &mut pose);
            poses.push(pose);
        }
    }
    poses
}

/// The farthest that a bone of `image` is from the reflection of its partner in `pose`.
fn reflection_error(asset: &Asset, plane: Plane, partners: &[[NodeId; 2]], pose: &Pose, image: &Pose) -> f32 {
    let before = model_world(asset, pose);
    let after = model_world(asset, image);
    partners.iter().map(|&[a, b]| plane.reflect(before.position(a)).distance(after.position(b))).fold(0.0, f32::max)
}

#[test]
#[ignore = "needs ../shared"]
fn real_rigs_mirror_as_they_are_and_in_disguise() {
    let mut failures = Vec::new();
    for (file, x, by_bind, pairs) in RIGS {
        let asset =
            crate::asset::import::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(file));
        let asset = asset.unwrap();
        let mirror = Mirror::new(&asset, &Corrections::default());
        let poses = poses(&asset);
        let has_joints = asset.nodes.iter().any(|node| node.joint);
        let bones = asset.node_ids().filter(|&node| asset.nodes[node].joint || !has_joints);
        let partners: Vec<[NodeId; 2]> = bones.map(|node| [node, mirror.partner(node).unwrap()]).collect();
        assert_eq!(partners.iter().filter(|[a, b]| a < b).count(), pairs, "{file}");

        let plane = Plane { normal: Vec3::X, offset: x };
        let reference = if by_bind { bind_pose(&asset).unwrap() } else { Pose::rest(&asset) };
        // Bones keep their lengths, so the differences between the two sides add up along a chain.
        let world = model_world(&asset, &reference);
        let step = |node: NodeId| {
            let parent = asset.nodes[node].parent.filter(|&parent| partners.iter().any(|pair| pair[0] == parent));
            world.position(node) - parent.map_or(Vec3::X * x, |parent| world.position(parent))
        };
        let own = |node: NodeId| {
            let pair = partners.iter().find(|pair| pair[0] == node);
            pair.map_or(0.0, |&[a, b]| step(a).reflect(Vec3::X).distance(step(b)))
        };
        let asymmetry = partners.iter().map(|&[node, _]| asset.lineage(node).map(own).sum()).fold(0.0, f32::max);

        let mut check = |how: &str, asset: &Asset, plane: Plane, poses: &[Pose]| {
            let mirror = Mirror::new(asset, &Corrections::default());
            let mut worst = 0.0_f32;
            let mut twice = 0.0_f32;
            for pose in poses {
                let image = mirrored(&mirror, asset, pose);
                worst = worst.max(reflection_error(asset, plane, &partners, pose, &image) / mirror.size);
                twice = twice.max(distance(asset, pose, &mirrored(&mirror, asset, &image), mirror.size));
            }
            let asymmetry = asymmetry / mirror.size;
            let line = format!("{file}, {how}: {worst:.1e} (own asymmetry {asymmetry:.1e}), twice {twice:.1e}");
            println!("{line}");
            failures.extend((worst > TOLERANCE + asymmetry || twice > TOLERANCE).then_some(line));
        };
        check("as it is", &asset, plane, &poses);
        for (seed, degrees) in [(1, 0.0), (2, 90.0), (3, 90.0), (4, 215.0_f32)] {
            let turn = Quat::from_rotation_y(degrees.to_radians());
            let disguise = Disguise::new(&asset, &poses, turn, &mut Rng::with_seed(seed));
            let poses: Vec<Pose> = poses.iter().map(|pose| disguise.pose(&asset, pose)).collect();
            let plane = Plane { normal: turn * plane.normal, ..plane };
            check(&format!("disguised and turned {degrees}°"), &disguise.asset(&asset), plane, &poses);
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
