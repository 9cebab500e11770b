//! Mirrors a pose of any rig, left for right.
//!
//! Each node takes its partner's movement away from a symmetric reference pose, reflected. With `B` the
//! reference matrices and `S` the reflection, `C(j) = B(partner)⁻¹ · S · B(j)` carries a node's axes to its
//! partner's, and the mirrored local transform is `C(parent)⁻¹ · L(partner) · C(j)`. Bone axes cancel out.
//! Translations are mirrored as changes from the reference, so a lopsided rig keeps its bone lengths.

mod bind;
mod judge;
mod morphs;
mod pairing;
mod plane;
mod rule;
mod search;
mod shape;
pub(crate) mod sides;
#[cfg(test)]
mod tests;

use glam::Affine3A;

pub(crate) use self::bind::bind_pose;
pub(crate) use self::plane::Plane;
use self::rule::{Rule, carry, chain, relative};
use self::search::Fit;
use self::shape::Shape;
use self::sides::{Side, Stem};
use super::Pose;
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::{Warning, WarningCode};
use crate::base::math::{Transform, inverse};

/// Which pose the rig is taken to be symmetric in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reference {
    Rest,
    Bind,
    Clip,
}

impl std::fmt::Display for Reference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Rest => "rest pose",
            Self::Bind => "bind pose",
            Self::Clip => "chosen frame",
        })
    }
}

/// The user's corrections to what is found automatically.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Corrections {
    /// A node paired with itself is on the centre line.
    pub pairs: Vec<[NodeId; 2]>,
    pub plane: Option<Plane>,
    pub reference: Option<(Reference, Pose)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub left: NodeId,
    pub right: NodeId,
    /// The distance from one node to the reflection of the other in the reference pose.
    pub error: f32,
    /// Whether the names agree that these two belong together.
    pub named: bool,
}

#[derive(Debug)]
pub(crate) struct Mirror {
    pub plane: Plane,
    pub reference: Reference,
    pub pairs: Vec<Pair>,
    /// Bones on one side only. They keep their own local transforms.
    pub unpaired: Vec<NodeId>,
    /// The size of the rig, against which errors are judged.
    pub size: f32,
    /// The pair of bones that is least symmetric.
    worst: Option<Pair>,
    partners: Vec<Option<NodeId>>,
    /// `C(j)` for each node that has a partner.
    carry: Vec<Affine3A>,
    /// Parents first.
    rules: Vec<Rule>,
    /// Morph weights that change places.
    morphs: Vec<[usize; 2]>,
}

impl Mirror {
    pub fn new(asset: &Asset, corrections: &Corrections) -> Self {
        let is_bone = asset.bones();
        let stems: Vec<_> = asset.nodes.iter().map(|node| Stem::of(&node.name)).collect();
        let study = |reference: Reference, pose: Pose| {
            let shape = Shape::new(asset, pose, &is_bone, &stems);
            let fit = match corrections.plane {
                Some(plane) => Fit::new(&shape, plane, &corrections.pairs),
                None => search::find(&shape, &corrections.pairs),
            };
            (reference, shape, fit)
        };
        let (reference, shape, fit) = match &corrections.reference {
            Some((reference, pose)) => study(*reference, pose.clone()),
            None => {
                let rest = study(Reference::Rest, Pose::rest(asset));
                let bind = bind_pose(asset).filter(|bind| !same_pose(asset, bind, &rest.1.pose));
                let bind = bind.map(|pose| study(Reference::Bind, pose));
                bind.filter(|bind| bind.2.is_clearly_better_than(&rest.2)).unwrap_or(rest)
            }
        };
        Self::build(&shape, fit, reference)
    }

    fn build(shape: &Shape, Fit { plane, partners, .. }: Fit, reference: Reference) -> Self {
        let asset = shape.asset;
        let carry: Vec<Affine3A> =
            NodeId::all(&partners).map(|node| carry(shape, plane, node, partners[node])).collect();
        let rule = |&node: &NodeId| Rule::new(shape, plane, &partners, &carry, node, partners[node]?);
        let rules = asset.order.iter().filter_map(rule).collect();
        let pair = |&a: &NodeId| {
            let b = partners[a].filter(|&b| a < b && !asset.nodes[a].helper)?;
            let [side_a, side_b] = [a, b].map(|node| shape.stems[node].as_ref());
            let named = side_a.zip(side_b).is_some_and(|(x, y)| x.pairs_with(y));
            let further = plane.distance(shape.reach[a]) > plane.distance(shape.reach[b]);
            let a_is_left = side_a.filter(|_| named).map_or(further, |stem| stem.side == Side::Left);
            let (left, right) = if a_is_left { (a, b) } else { (b, a) };
            Some(Pair { left, right, error: plane.reflect(shape.positions[a]).distance(shape.positions[b]), named })
        };
        let pairs: Vec<Pair> = asset.order.iter().filter_map(pair).collect();
        // A mesh's or a camera's origin may be anywhere without harm.
        let bones = pairs.iter().filter(|pair| shape.skeleton.binary_search(&pair.left).is_ok());
        let worst = bones.max_by(|a, b| a.error.total_cmp(&b.error)).copied();
        let lonely = |&node: &NodeId| partners[node].is_none() && shape.is_bone[node] && !asset.nodes[node].helper;
        Self {
            pairs,
            worst,
            unpaired: asset.order.iter().copied().filter(lonely).collect(),
            morphs: morphs::pair(shape, plane, &partners),
            size: shape.size,
            plane,
            reference,
            partners,
            carry,
            rules,
        }
    }

    /// A node's partner: itself on the centre line, and `None` if it is on one side only.
    pub fn partner(&self, node: NodeId) -> Option<NodeId> {
        self.partners[node]
    }

    /// Says so if the rig is lopsided enough for the mirror to be visibly off.
    pub fn warning(&self, asset: &Asset) -> Option<Warning> {
        let worst = self.worst.filter(|pair| pair.error > 0.02 * self.size)?;
        let left = asset.label(worst.left);
        let right = asset.label(worst.right);
        let millimetres = worst.error * 1000.0;
        let message = format!(
            "`{left}` is {millimetres:.0} mm from the reflection of `{right}` in the {}; \
             `reference` under `[mirror]` can name a more symmetric pose",
            self.reference
        );
        Some(Warning::new(WarningCode::InexactMirror, message))
    }

    /// Writes the mirror image of `pose` to `out`.
    pub fn apply(&self, asset: &Asset, pose: &Pose, out: &mut Pose) {
        out.copy_from(pose);
        for rule in &self.rules {
            let mirrored = rule.apply(relative(asset, pose, rule.source, rule.anchors[1]));
            let local = match asset.nodes[rule.node].parent {
                Some(parent) if Some(parent) != rule.anchors[0] => {
                    let between = inverse(relative(asset, out, parent, rule.anchors[0]).to_affine());
                    between.map_or(mirrored, |between| Transform::from_affine(between * mirrored.to_affine()))
                }
                _ => mirrored,
            };
            out.set(rule.node, local);
        }
        for &[a, b] in &self.morphs {
            out.weights.swap(a, b);
        }
    }

    /// The mirror image of a local transform of `node`, as a local transform of its partner.
    pub fn mirror_local(&self, node: NodeId, local: Transform) -> Option<Transform> {
        self.rules.iter().find(|rule| rule.source == node).map(|rule| rule.apply(local))
    }

    /// Where the reflection of `node` is found in a mirrored pose: a node, and a matrix in that node's space.
    /// A node with no partner is reached from its nearest ancestor that has one.
    pub fn image(&self, asset: &Asset, pose: &Pose, node: NodeId) -> Option<(NodeId, Affine3A)> {
        let (anchor, partner) = asset.lineage(node).find_map(|node| Some((node, self.partners[node]?)))?;
        Some((partner, self.carry[anchor] * chain(asset, pose, node, Some(anchor))))
    }
}

fn same_pose(asset: &Asset, a: &Pose, b: &Pose) -> bool {
    asset.node_ids().all(|node| {
        let a = a.get(node).to_affine();
        let b = b.get(node).to_affine();
        a.abs_diff_eq(b, 1e-4 * a.translation.length().max(1.0))
    })
}
