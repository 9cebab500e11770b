//! The meshes that `hide` leaves out.

use super::document::Document;
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::{WarningCode, Warnings};
use crate::base::io::text;

/// Whether a `hide` pattern leaves out a node's mesh.
pub(crate) fn hides(asset: &Asset, pattern: &str, node: NodeId) -> bool {
    asset.mesh_names(node).iter().any(|name| text::matches(pattern, name))
        || !pattern.contains('*') && asset.label(node) == pattern
}

pub(super) fn hidden(document: &Document, asset: &Asset, warnings: &mut Warnings) -> Vec<bool> {
    let mut hidden = vec![false; asset.nodes.len()];
    for pattern in &document.hide {
        let matching: Vec<NodeId> =
            asset.mesh_nodes().map(|(node, _)| node).filter(|&node| hides(asset, pattern, node)).collect();
        if matching.is_empty() {
            warnings.add(WarningCode::UnmatchedPattern, format!("hide `{pattern}` matches no mesh"));
        }
        for node in matching {
            hidden[node] = true;
        }
    }
    hidden
}

/// The mesh nodes that any of some patterns leaves out.
pub(super) fn hidden_meshes(asset: &Asset, patterns: &[String]) -> Vec<NodeId> {
    let is_hidden = |&node: &NodeId| patterns.iter().any(|pattern| hides(asset, pattern, node));
    asset.mesh_nodes().map(|(node, _)| node).filter(is_hidden).collect()
}
