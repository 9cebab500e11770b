//! Morphing and skinning on the CPU. `shaders/skinning.wgsl` does the same on the GPU.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4};

use super::Pose;
use super::compose::World;
use crate::asset::{Asset, Influences, NodeId};
use crate::base::math::Transform;

/// A palette matrix as a scale and then a rigid motion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DualQuaternion {
    pub real: Vec4,
    pub dual: Vec4,
    pub scale: Vec3,
}

impl DualQuaternion {
    pub fn new(matrix: Affine3A) -> Self {
        let Transform { translation, rotation, scale } = Transform::from_affine(matrix);
        let dual = Quat::from_vec4((translation * 0.5).extend(0.0)) * rotation;
        Self { real: rotation.into(), dual: dual.into(), scale }
    }
}

/// The world positions of the vertices of one primitive of a node's mesh.
pub(crate) fn positions(asset: &Asset, pose: &Pose, world: &World, node: NodeId, primitive: usize) -> Vec<Vec3> {
    let Some(mesh) = asset.nodes[node].mesh.map(|mesh| &asset.meshes[mesh]) else { return Vec::new() };
    let primitive = &mesh.primitives[primitive];
    let mut positions = primitive.positions.clone();
    mesh.visit_targets(&pose.weights[asset.weight_range(node)], |target, weight| {
        let Some(target) = primitive.targets.get(target) else { return };
        for (&vertex, &delta) in target.vertices.iter().zip(&target.positions) {
            positions[vertex as usize] += delta * weight;
        }
    });
    let (Some(skin), Some(influences)) = (asset.nodes[node].skin, &primitive.influences) else {
        for position in &mut positions {
            *position = world.nodes[node].transform_point3(*position);
        }
        return positions;
    };
    let palette = &world.palette[asset.palette_range(skin)];
    let needs_duals = !influences.dual_quaternion.is_empty();
    let duals: Vec<_> = palette.iter().filter(|_| needs_duals).map(|&matrix| DualQuaternion::new(matrix)).collect();
    for (vertex, position) in positions.iter_mut().enumerate() {
        let point = Vec3A::from(*position);
        let linear: Vec3A =
            influences.of(vertex).map(|(joint, weight)| palette[joint].transform_point3a(point) * weight).sum();
        *position = match influences.dual_quaternion.get(vertex) {
            Some(&share) if share > 0.0 => {
                linear.lerp(blend_duals(&duals, influences, vertex).transform_point3a(point), share)
            }
            _ => linear,
        }
        .into();
    }
    positions
}

/// The deformed vertices of every primitive of the nodes that `shown` accepts, as (node, primitive, positions).
pub(crate) fn all_positions<'a>(
    asset: &'a Asset,
    pose: &'a Pose,
    world: &'a World,
    shown: impl Fn(NodeId) -> bool + 'a,
) -> impl Iterator<Item = (NodeId, usize, Vec<Vec3>)> + 'a {
    asset.mesh_nodes().filter(move |&(node, _)| shown(node)).flat_map(move |(node, mesh)| {
        (0..mesh.primitives.len())
            .map(move |primitive| (node, primitive, positions(asset, pose, world, node, primitive)))
    })
}

fn blend_duals(duals: &[DualQuaternion], influences: &Influences, vertex: usize) -> Affine3A {
    let mut real = Vec4::ZERO;
    let mut dual = Vec4::ZERO;
    let mut scale = Vec3::ZERO;
    let mut strongest = None;
    for (joint, weight) in influences.of(vertex) {
        let joint = duals[joint];
        let signed = weight * joint.real.dot(*strongest.get_or_insert(joint.real)).signum();
        (real, dual, scale) = (real + joint.real * signed, dual + joint.dual * signed, scale + joint.scale * weight);
    }
    let rotation = Quat::from_vec4(real.normalize());
    let dual = Quat::from_vec4(dual / real.length());
    let matrix3 = Mat3A::from_quat(rotation) * Mat3A::from_diagonal(scale);
    Affine3A { matrix3, translation: ((dual * rotation.conjugate()).xyz() * 2.0).into() }
}
