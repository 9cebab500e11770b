//! Which of the graph's nodes are exported: not those that held only a hidden mesh.

use super::graph::{Graph, is_exported_mesh};
use crate::asset::NodeId;
use crate::scene::Scene;

pub(super) struct Numbering(Vec<bool>);

impl Numbering {
    pub fn new(scene: &Scene, graph: &Graph) -> Self {
        let asset = scene.asset();
        let mut is_needed = vec![false; graph.nodes.len()];
        let added = NodeId::enumerate(&graph.nodes).skip(asset.nodes.len()).filter(|(_, data)| data.visible);
        let holders = added.flat_map(|(node, data)| [Some(node), data.parent]).flatten();
        for node in holders.chain(graph.skins.iter().flat_map(|skin| &skin.joints).copied()) {
            is_needed[node] = true;
        }
        for &node in asset.order.iter().rev() {
            let data = &asset.nodes[node];
            let children = &asset.children[node];
            let is_hidden = data.mesh.is_some() && !is_exported_mesh(scene, node);
            let is_shown = data.mesh.is_some() && !is_hidden;
            // An empty node with nothing below it is a marker that the artist has put there.
            let is_marker = !is_hidden && children.is_empty();
            is_needed[node] |= data.joint || is_shown || is_marker || children.iter().any(|&child| is_needed[child]);
        }
        // A glTF scene has at least one node.
        if !is_needed.contains(&true) {
            is_needed.fill(true);
        }
        Self(is_needed)
    }

    pub fn keeps(&self, node: NodeId) -> bool {
        self.0[node]
    }
}
