//! A cape, a tail or a lock of hair, as the solver needs it.

use glam::Vec3;

use super::shape::{chains, skin};
use crate::asset::NodeId;
use crate::body::anatomy::Patch;
use crate::body::character::Character;

#[derive(Debug)]
pub(crate) struct Strand {
    /// Those that may turn, parents first.
    pub bones: Vec<NodeId>,
    /// The outline of the skin of each bone that has some.
    pub patches: Vec<Patch>,
    /// The level direction at right angles to it, on the standing body.
    pub across: Vec3,
}

/// All that hangs from a body.
pub(crate) fn strands(character: &Character) -> Vec<Strand> {
    let asset = character.asset();
    let anatomy = character.anatomy();
    let patch = |&node: &NodeId| {
        let upright_from_node = anatomy.upright_from_model() * anatomy.world.nodes[node];
        let points = skin(character, node).into_iter().map(|point| upright_from_node.transform_point3(point));
        Some(Patch::rigid(node, points.filter(|point: &Vec3| point.is_finite()))?.outline(anatomy.height))
    };
    let strand = |top: NodeId| {
        let nodes = asset.subtree(top);
        let patches: Vec<Patch> = nodes.iter().filter_map(patch).collect();
        let has_skin = |&node: &NodeId| patches.iter().any(|patch| asset.is_within(patch.bone, node));
        let start = anatomy.upright_from_model().transform_point3(anatomy.world.position(top));
        let direction = patches.iter().map(|patch| patch.centre - start).sum::<Vec3>();
        let across = direction.cross(Vec3::Y).normalize_or(Vec3::X);
        Strand { bones: nodes.iter().copied().filter(has_skin).collect(), patches, across }
    };
    chains(character).into_iter().map(strand).collect()
}
