//! What the search for symmetry knows about a rig in one reference pose.

use glam::{Affine3A, Vec3};

use super::plane::Plane;
use super::sides::Stem;
use crate::anim::Pose;
use crate::anim::compose::{World, model_world};
use crate::asset::{Asset, NodeId};
use crate::base::math::Bounds;

/// The most vertices of a primitive that are looked at to find where each bone's skin is.
const SKIN_SAMPLES: usize = 20_000;

pub(super) struct Shape<'a> {
    pub asset: &'a Asset,
    pub pose: Pose,
    /// Model-space matrices, with any zero scale replaced by one.
    pub matrices: Vec<Affine3A>,
    pub is_bone: &'a [bool],
    /// The joints, or every bone of a model without joints. Plain nodes above a skeleton may stand anywhere.
    pub skeleton: Vec<NodeId>,
    pub stems: &'a [Option<Stem>],
    pub positions: Vec<Vec3>,
    /// A mean of the bones below each node, in which the nearer ones count for more. It tells apart bones that
    /// share a position, and is hardly moved by something that only one hand has.
    pub reach: Vec<Vec3>,
    /// The centre of the vertices that each node moves.
    pub skin_centres: Vec<Option<Vec3>>,
    /// The number of bones in each node's subtree.
    pub counts: Vec<usize>,
    /// The root of each node's tree.
    pub roots: Vec<NodeId>,
    /// The nodes without a parent.
    tops: Vec<NodeId>,
    /// The diagonal of the box around the bones and their skin.
    pub size: f32,
}

impl<'a> Shape<'a> {
    pub fn new(asset: &'a Asset, mut pose: Pose, is_bone: &'a [bool], stems: &'a [Option<Stem>]) -> Self {
        let nodes = asset.node_ids();
        for node in nodes.clone() {
            let mut local = pose.get(node);
            local.scale = Vec3::select(local.scale.abs().cmplt(Vec3::splat(1e-9)), Vec3::ONE, local.scale);
            pose.set(node, local);
        }
        let world = model_world(asset, &pose);
        let positions: Vec<Vec3> = nodes.clone().map(|node| world.position(node)).collect();
        let (counts, reach) = counts_and_reach(asset, is_bone, &positions);
        let skin_centres = skin_centres(asset, &world);
        let mut roots: Vec<NodeId> = nodes.clone().collect();
        for &node in &asset.order {
            roots[node] = asset.nodes[node].parent.map_or(node, |parent| roots[parent]);
        }
        let tops = nodes.clone().filter(|&node| roots[node] == node).collect();

        let has_joints = asset.nodes.iter().any(|node| node.joint);
        let in_skeleton = |&node: &NodeId| if has_joints { asset.nodes[node].joint } else { is_bone[node] };
        let skeleton: Vec<NodeId> = nodes.clone().filter(in_skeleton).collect();
        let in_body = |&node: &NodeId| {
            if has_joints { in_skeleton(&node) } else { skin_centres[node].is_some() || counts[node] == 1 }
        };
        let body = nodes.filter(in_body).flat_map(|node| [Some(positions[node]), skin_centres[node]]).flatten();
        let size = Some(Bounds::of(body).diagonal()).filter(|size| size.is_normal()).unwrap_or(1.0);
        let matrices = world.nodes;
        Self {
            asset,
            pose,
            matrices,
            is_bone,
            skeleton,
            stems,
            positions,
            reach,
            skin_centres,
            counts,
            roots,
            tops,
            size,
        }
    }

    /// The children of a node, or the roots.
    pub fn below(&self, node: Option<NodeId>) -> &[NodeId] {
        node.map_or(&self.tops, |node| &self.asset.children[node])
    }

    /// The step from a node's parent to the node.
    pub fn offset(&self, node: NodeId) -> Vec3 {
        self.asset.nodes[node].parent.map_or(Vec3::ZERO, |parent| self.positions[node] - self.positions[parent])
    }

    /// How far one node's point is from the reflection of another's, in model sizes.
    pub fn mismatch(&self, plane: Plane, points: &[Vec3], a: NodeId, b: NodeId) -> f32 {
        plane.reflect(points[a]).distance(points[b]) / self.size
    }

    /// The same for their skin; zero unless both have some.
    pub fn skin_mismatch(&self, plane: Plane, a: NodeId, b: NodeId) -> f32 {
        self.skin_centres[a].zip(self.skin_centres[b]).map_or(0.0, |(a, b)| plane.reflect(a).distance(b) / self.size)
    }
}

fn counts_and_reach(asset: &Asset, is_bone: &[bool], positions: &[Vec3]) -> (Vec<usize>, Vec<Vec3>) {
    let mut counts = vec![0; positions.len()];
    let mut reach = positions.to_vec();
    for &node in asset.order.iter().rev() {
        let children = &asset.children[node];
        let carried: usize = children.iter().map(|&child| counts[child]).sum();
        if carried > 0 {
            let pull = |&child: &NodeId| positions[child].lerp(reach[child], 0.6) * counts[child] as f32;
            reach[node] = children.iter().map(pull).sum::<Vec3>() / carried as f32;
        }
        counts[node] = carried + usize::from(is_bone[node]);
    }
    (counts, reach)
}

fn skin_centres(asset: &Asset, world: &World) -> Vec<Option<Vec3>> {
    let mut masses = vec![(Vec3::ZERO, 0.0); asset.nodes.len()];
    for (node, mesh) in asset.mesh_nodes() {
        for primitive in &mesh.primitives {
            let step = primitive.positions.len().div_ceil(SKIN_SAMPLES).max(1);
            for (vertex, &position) in primitive.positions.iter().enumerate().step_by(step) {
                let mut add = |node: NodeId, matrix: &Affine3A, weight: f32| {
                    masses[node].0 += matrix.transform_point3(position) * weight;
                    masses[node].1 += weight;
                };
                let Some((skin, influences)) = asset.nodes[node].skin.zip(primitive.influences.as_ref()) else {
                    add(node, &world.nodes[node], 1.0);
                    continue;
                };
                let joints = &asset.skins[skin].joints;
                let palette = &world.palette[asset.palette_range(skin)];
                for (joint, weight) in influences.of(vertex) {
                    add(joints[joint], &palette[joint], weight);
                }
            }
        }
    }
    masses.into_iter().map(|(sum, weight)| (weight > 0.0).then(|| sum / weight)).collect()
}
