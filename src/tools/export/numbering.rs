//! The places of the graph's nodes in the GLB, which leaves out those that held only a hidden mesh.

use gltf::json::{self, Index};

use super::graph::Graph;
use crate::asset::NodeId;
use crate::scene::Scene;

pub(super) struct Numbering(Vec<Option<Index<json::Node>>>);

impl Numbering {
    pub fn new(scene: &Scene, graph: &Graph) -> Self {
        let asset = scene.asset();
        let mut is_needed = vec![false; graph.nodes.len()];
        let added = NodeId::enumerate(&graph.nodes).skip(asset.nodes.len());
        let holders = added.flat_map(|(node, data)| [Some(node), data.parent]).flatten();
        for node in holders.chain(graph.skins.iter().flat_map(|skin| &skin.joints).copied()) {
            is_needed[node] = true;
        }
        for &node in asset.order.iter().rev() {
            let data = &asset.nodes[node];
            let children = &asset.children[node];
            let is_hidden = data.mesh.is_some() && (scene.hidden[node] || !data.visible);
            let is_shown = data.mesh.is_some() && !is_hidden;
            // An empty node with nothing below it is a marker that the artist has put there.
            let is_marker = !is_hidden && children.is_empty();
            is_needed[node] |= data.joint || is_shown || is_marker || children.iter().any(|&child| is_needed[child]);
        }
        // A glTF scene has at least one node.
        if !is_needed.contains(&true) {
            is_needed.fill(true);
        }
        let mut places = (0..).map(Index::new);
        Self(is_needed.into_iter().map(|is_needed| if is_needed { places.next() } else { None }).collect())
    }

    /// `None` for a node that is left out.
    pub fn of(&self, node: NodeId) -> Option<Index<json::Node>> {
        self.0[node]
    }
}
