//! Every node's local transform and morph weights.

use glam::{Quat, Vec3};

use super::lanes::{Lanes, WIDTH};
use crate::asset::{Asset, NodeId};
use crate::base::math::Transform;

/// The rows of a block: three of translation, four of rotation and three of scale.
pub(super) const ROWS: usize = 10;
pub(super) const TRANSLATION: usize = 0;
pub(super) const ROTATION: usize = 3;
pub(super) const SCALE: usize = 7;

/// Local transforms in blocks of eight nodes, one node to a lane, so that a block is sampled at once.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub(super) blocks: Vec<[Lanes; ROWS]>,
    /// See [`Asset::weight_range`].
    pub weights: Vec<f32>,
}

impl Pose {
    pub fn rest(asset: &Asset) -> Self {
        let identity = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0].map(Lanes::splat);
        let weights = asset.nodes.iter().flat_map(|node| &node.morph_weights).copied().collect();
        let mut pose = Self { blocks: vec![identity; asset.nodes.len().div_ceil(WIDTH)], weights };
        for (index, node) in NodeId::enumerate(&asset.nodes) {
            pose.set(index, node.rest);
        }
        pose
    }

    /// Becomes a copy of `other`, reusing its own memory.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        self.blocks.clone_from(&other.blocks);
        self.weights.clone_from(&other.weights);
    }

    pub fn get(&self, node: NodeId) -> Transform {
        let translation = Vec3::from(self.read(node, TRANSLATION));
        Transform { translation, rotation: self.rotation(node), scale: Vec3::from(self.read(node, SCALE)) }
    }

    pub fn set(&mut self, node: NodeId, transform: Transform) {
        self.write(node, TRANSLATION, &transform.translation.to_array());
        self.set_rotation(node, transform.rotation);
        self.write(node, SCALE, &transform.scale.to_array());
    }

    pub fn rotation(&self, node: NodeId) -> Quat {
        Quat::from_array(self.read(node, ROTATION))
    }

    pub fn set_rotation(&mut self, node: NodeId, rotation: Quat) {
        self.write(node, ROTATION, &rotation.to_array());
    }

    fn read<const N: usize>(&self, node: NodeId, first_row: usize) -> [f32; N] {
        let block = &self.blocks[node.index() / WIDTH];
        std::array::from_fn(|row| block[first_row + row].0[node.index() % WIDTH])
    }

    pub(super) fn write(&mut self, node: NodeId, first_row: usize, values: &[f32]) {
        for (row, &value) in self.blocks[node.index() / WIDTH][first_row..].iter_mut().zip(values) {
            row.0[node.index() % WIDTH] = value;
        }
    }
}
