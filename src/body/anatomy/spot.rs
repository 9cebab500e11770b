//! Points that ride on bones.

use glam::Vec3;

use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::inverse;

/// A point that rides on a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub node: NodeId,
    pub local: Vec3,
}

impl Spot {
    pub fn new(world: &World, node: NodeId, point: Vec3) -> Self {
        let node_from_world = inverse(world.nodes[node]);
        Self { node, local: node_from_world.map_or(Vec3::ZERO, |matrix| matrix.transform_point3(point)) }
    }

    pub fn position(self, world: &World) -> Vec3 {
        world.nodes[self.node].transform_point3(self.local)
    }
}
