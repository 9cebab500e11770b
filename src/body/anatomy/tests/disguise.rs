//! A rig with everything taken away or changed that should make no difference to its body.

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};

use crate::anim::Pose;
use crate::anim::compose::model_world;
use crate::anim::ik::Posing;
use crate::asset::{Asset, Node, NodeId, Parts};
use crate::base::math::Transform;
use crate::body::anatomy::Anatomy;
use crate::testing::{random_rotation, random_vector};

/// Every disguise has no names, no clips, no materials and random bone axes, and is turned and scaled. Nodes keep their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Disguise {
    Plain,
    APose,
    Lopsided,
    NoMesh,
}

impl Disguise {
    pub const ALL: [Self; 4] = [Self::Plain, Self::APose, Self::Lopsided, Self::NoMesh];

    /// The disguised rig, and the matrix from the original's space to its own.
    pub fn of(self, asset: &Asset, random: &mut Rng) -> (Asset, Affine3A) {
        let pose = self.rest_pose(asset, random);
        let has_joints = asset.nodes.iter().any(|node| node.joint);
        let can_turn = |node: NodeId| {
            let scale = pose.get(node).scale;
            let data = &asset.nodes[node];
            data.mesh.is_none()
                && (data.joint || !has_joints)
                && scale.abs_diff_eq(Vec3::splat(scale.x), 1e-3 * scale.x)
        };
        let axes: Vec<Quat> = asset
            .node_ids()
            .map(|node| if can_turn(node) { random_rotation(random) } else { Quat::IDENTITY })
            .collect();
        let root = Transform {
            translation: Vec3::ZERO,
            rotation: Quat::from_rotation_y(random.f32() * std::f32::consts::TAU),
            scale: Vec3::splat([0.01, 0.7, 3.0, 100.0][random.usize(..4)]),
        };

        let mut nodes = asset.nodes.clone();
        for node in asset.node_ids() {
            let above = nodes[node].parent.map_or(Quat::IDENTITY, |parent| axes[parent].conjugate());
            let local = pose.get(node);
            nodes[node].name = format!("joint{}", random.u16(..));
            nodes[node].rest = Transform {
                translation: above * local.translation,
                rotation: above * local.rotation * axes[node],
                ..local
            };
            nodes[node].parent.get_or_insert(NodeId::new(asset.nodes.len()));
            if self == Self::NoMesh {
                nodes[node].mesh = None;
                nodes[node].skin = None;
            }
        }
        nodes.push(Node::new("joint", None, root));
        let mut skins = if self == Self::NoMesh { Vec::new() } else { asset.skins.clone() };
        for skin in &mut skins {
            for (&joint, matrix) in skin.joints.iter().zip(&mut skin.joint_from_mesh) {
                *matrix = Affine3A::from_quat(axes[joint].conjugate()) * *matrix;
            }
        }
        let mut meshes = asset.meshes.clone();
        for primitive in meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            primitive.material = None;
        }
        let parts = Parts { nodes, skins, meshes, ..Parts::default() };
        (Asset::new(parts).unwrap(), root.to_affine())
    }

    fn rest_pose(self, asset: &Asset, random: &mut Rng) -> Pose {
        let mut pose = Pose::rest(asset);
        let mut world = model_world(asset, &pose);
        let mut posing = Posing { asset, pose: &mut pose, world: &mut world };
        let anatomy = Anatomy::new(asset, &[]);
        for arm in &anatomy.arms {
            let reach = posing.world.position(arm.last()) - posing.world.position(arm.upper);
            if self == Self::APose && reach.normalize_or_zero().dot(anatomy.up) > -0.3 {
                posing.turn(arm.upper, Quat::from_axis_angle(anatomy.facing, -0.8 * arm.side.sign()));
            }
        }
        let legs = anatomy.legs.iter().map(|leg| &leg.limb);
        // A foot that hangs from elsewhere would be left behind.
        let limbs = anatomy.arms.iter().chain(legs).filter(|limb| asset.is_within(limb.last(), limb.upper));
        for limb in limbs.filter(|_| self == Self::Lopsided) {
            for bone in [Some(limb.upper), limb.lower].into_iter().flatten() {
                posing.turn(bone, Quat::from_scaled_axis(random_vector(random) * 0.3));
            }
        }
        pose
    }
}
