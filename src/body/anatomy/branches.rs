//! The parts of a creature that lie on one side of it.

use super::Side;
use super::survey::Survey;
use crate::asset::NodeId;

/// In parts of the height: what is nearer than this to the centre line lies on it.
pub(super) const CENTRE_LINE: f32 = 0.01;

/// Where the skin at and below a bone lies.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spread {
    Nowhere,
    OneSide(Side),
    Centre,
}

impl Spread {
    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nowhere, only) | (only, Self::Nowhere) => only,
            _ if self == other => self,
            _ => Self::Centre,
        }
    }
}

impl Survey<'_> {
    /// The top bones of all branches that lie wholly on one side of the body.
    pub(super) fn branches(&self) -> Vec<NodeId> {
        let asset = self.asset;
        let mut spreads = vec![Spread::Nowhere; asset.nodes.len()];
        for node in self.bones().rev() {
            let skin = self.skin_bounds[node];
            let x = if skin.is_empty() { self.position(node).x } else { skin.centre().x };
            let own = match x.abs() > CENTRE_LINE * self.height {
                true => Spread::OneSide(if x < 0.0 { Side::Right } else { Side::Left }),
                false if skin.is_empty() => Spread::Nowhere,
                false => Spread::Centre,
            };
            spreads[node] = spreads[node].with(own);
            if let Some(parent) = asset.nodes[node].parent {
                spreads[parent] = spreads[parent].with(spreads[node]);
            }
        }
        let is_top = |&node: &NodeId| {
            matches!(spreads[node], Spread::OneSide(_))
                && asset.nodes[node].parent.is_none_or(|parent| spreads[parent] == Spread::Centre)
        };
        self.bones().filter(is_top).filter(|&top| self.shows(top)).collect()
    }
}
