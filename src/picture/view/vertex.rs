//! One vertex of a character.

use glam::Vec3;

use crate::anim::skinning;
use crate::asset::NodeId;
use crate::scene::{Frame, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VertexId {
    pub node: NodeId,
    pub primitive: usize,
    pub vertex: usize,
}

impl VertexId {
    pub fn position(self, scene: &Scene, frame: &Frame) -> Option<Vec3> {
        self.influences(scene)?;
        Some(skinning::positions(scene.asset(), &frame.pose, &frame.world, self.node, self.primitive)[self.vertex])
    }

    /// The nodes that move this vertex, with their weights. `None` if the model has no such vertex.
    pub fn influences(self, scene: &Scene) -> Option<Vec<(NodeId, f32)>> {
        let asset = scene.asset();
        let node = scene.asset().nodes.get(self.node.index())?;
        let primitive = asset.meshes[node.mesh?]
            .primitives
            .get(self.primitive)
            .filter(|primitive| self.vertex < primitive.positions.len())?;
        Some(match node.skin.zip(primitive.influences.as_ref()) {
            Some((skin, influences)) => {
                influences.of(self.vertex).map(|(joint, weight)| (asset.skins[skin].joints[joint], weight)).collect()
            }
            None => vec![(self.node, 1.0)],
        })
    }
}
