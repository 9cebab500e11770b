//! The nodes under a body, on which a clip's travel may be keyed.

use super::Anatomy;
use crate::asset::{Asset, NodeId};

/// In parts of the height: a node above the hips that is nearer than this to the floor stands on it.
const HIGHEST_ROOT: f32 = 0.08;

impl Anatomy {
    /// The nodes above the hips that stand for the body's place on the floor, from the hips' end. They
    /// need not be joints: a file without a skin has none.
    pub fn roots<'a>(&'a self, asset: &'a Asset) -> impl Iterator<Item = NodeId> + 'a {
        let above_hips = self.trunk.hips.into_iter().flat_map(|hips| asset.lineage(hips).skip(1));
        above_hips
            .filter(|&node| (self.world.position(node).dot(self.up) - self.floor).abs() < HIGHEST_ROOT * self.height)
    }

    /// The topmost of the roots that is a joint. Engines take a clip's travel from it.
    pub fn root_joint(&self, asset: &Asset) -> Option<NodeId> {
        self.roots(asset).filter(|&node| asset.nodes[node].joint).last()
    }
}
