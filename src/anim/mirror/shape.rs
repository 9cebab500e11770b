//! What the search for symmetry knows about a rig in one reference pose.

use glam::{Affine3A, Vec3};

use super::sides::Stem;
use crate::anim::Pose;
use crate::anim::compose::model_world;
use crate::asset::Asset;
use crate::math::Bounds;

/// The most vertices of a primitive that are looked at to find where each bone's flesh is.
const FLESH_SAMPLES: usize = 20_000;

pub(super) struct Shape<'a> {
    pub asset: &'a Asset,
    pub pose: Pose,
    /// Model-space matrices, with any zero scale replaced by one.
    pub matrices: Vec<Affine3A>,
    pub is_bone: &'a [bool],
    pub stems: &'a [Option<Stem>],
    pub positions: Vec<Vec3>,
    /// The mean position of the end bones below each node, which tells apart bones that share a position.
    pub reach: Vec<Vec3>,
    /// The centre of the vertices that each node moves.
    pub flesh: Vec<Option<Vec3>>,
    /// The number of bones in each node's subtree.
    pub counts: Vec<usize>,
    /// The diagonal of the box around the bones and their flesh.
    pub size: f32,
}

impl<'a> Shape<'a> {
    pub fn new(asset: &'a Asset, mut pose: Pose, is_bone: &'a [bool], stems: &'a [Option<Stem>]) -> Self {
        let nodes = 0..asset.nodes.len();
        for node in nodes.clone() {
            let mut local = pose.get(node);
            local.scale = Vec3::select(local.scale.abs().cmplt(Vec3::splat(1e-9)), Vec3::ONE, local.scale);
            pose.set(node, local);
        }
        let world = model_world(asset, &pose);
        let positions: Vec<Vec3> = nodes.clone().map(|node| world.position(node)).collect();

        let mut counts: Vec<usize> = is_bone.iter().map(|&bone| usize::from(bone)).collect();
        let mut ends = vec![(Vec3::ZERO, 0.0); nodes.len()];
        for &node in asset.order.iter().rev() {
            if ends[node].1 == 0.0 {
                ends[node] = (positions[node], 1.0);
            }
            if let Some(parent) = asset.nodes[node].parent.filter(|_| counts[node] > 0) {
                counts[parent] += counts[node];
                ends[parent] = (ends[parent].0 + ends[node].0, ends[parent].1 + ends[node].1);
            }
        }

        let mut mass = vec![(Vec3::ZERO, 0.0); nodes.len()];
        for (node, mesh) in asset.mesh_nodes() {
            for primitive in &mesh.primitives {
                let step = primitive.positions.len().div_ceil(FLESH_SAMPLES).max(1);
                for (vertex, &position) in primitive.positions.iter().enumerate().step_by(step) {
                    let mut add = |node: usize, matrix: &Affine3A, weight: f32| {
                        mass[node] = (mass[node].0 + matrix.transform_point3(position) * weight, mass[node].1 + weight);
                    };
                    match (asset.nodes[node].skin, &primitive.influences) {
                        (Some(skin), Some(influences)) => influences.of(vertex).for_each(|(joint, weight)| {
                            add(
                                asset.skins[skin].joints[joint],
                                &world.palette[asset.palette_range(skin)][joint],
                                weight,
                            );
                        }),
                        _ => add(node, &world.nodes[node], 1.0),
                    }
                }
            }
        }
        let flesh: Vec<_> = mass.into_iter().map(|(sum, weight)| (weight > 0.0).then(|| sum / weight)).collect();

        let has_joints = asset.nodes.iter().any(|node| node.joint);
        let body =
            nodes.filter(
                |&node| if has_joints { asset.nodes[node].joint } else { flesh[node].is_some() || counts[node] == 1 },
            );
        let size = Bounds::of(body.flat_map(|node| [Some(positions[node]), flesh[node]]).flatten()).diagonal();
        let reach = ends.into_iter().map(|(sum, count)| sum / count).collect();
        let size = if size.is_normal() { size } else { 1.0 };
        Self { asset, pose, matrices: world.nodes, is_bone, stems, positions, reach, flesh, counts, size }
    }

    /// The children of a node, or the roots.
    pub fn below(&self, node: Option<usize>) -> Vec<usize> {
        match node {
            Some(node) => self.asset.children[node].clone(),
            None => (0..self.positions.len()).filter(|&node| self.asset.nodes[node].parent.is_none()).collect(),
        }
    }

    /// The step from a node's parent to the node.
    pub fn offset(&self, node: usize) -> Vec3 {
        self.asset.nodes[node].parent.map_or(Vec3::ZERO, |parent| self.positions[node] - self.positions[parent])
    }
}
