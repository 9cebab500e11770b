//! Two files that hold one rig, at any size and under any names. Every bone then has a twin, and not only those
//! that have roles.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::alignment::Alignment;
use crate::asset::NodeId;
use crate::base::math::{arc, laid};
use crate::body::anatomy::{Role, Side};
use crate::body::posture::Physique;

/// Twins lie as far from their parents, to within this share of a leg.
const TOLERANCE: f32 = 0.004;
/// The children of a bone that has more than this are not searched.
const MOST_CHILDREN: usize = 64;

/// For each node of the character, its twin in the source.
#[derive(Debug)]
pub(super) struct Twins(pub Vec<Option<NodeId>>);

impl Twins {
    /// `None` unless the trunks and the limbs have the same bones in the same proportions.
    pub fn find(source: &Physique, target: &Physique) -> Option<Self> {
        if Arc::ptr_eq(&source.character, &target.character) {
            return Some(Self(target.asset().node_ids().map(Some).collect()));
        }
        if (source.pelvis() == source.hips) != (target.pelvis() == target.hips) {
            return None;
        }
        let mut twins = Self(vec![None; target.places.len()]);
        let [from, to] = [source, target].map(main_chains);
        for (from, to) in from.iter().zip(&to) {
            if from.len() != to.len() {
                return None;
            }
            for place in 0..to.len() {
                twins.0[to[place]] = Some(from[place]);
                let above = place.saturating_sub(1);
                if mismatch(source, target, [from[above], from[place]], [to[above], to[place]]) > TOLERANCE {
                    return None;
                }
            }
        }
        let [from, to] = [source, target].map(|body| Side::BOTH.map(|side| body.leg(side).upper));
        if mismatch(source, target, from, to) > TOLERANCE {
            return None;
        }
        twins.pair_roots(source, target);
        for &node in &target.asset().order {
            twins.pair_children(source, target, node);
        }
        Some(twins)
    }

    /// The joints above the hips, which carry a clip's travel in many rigs.
    fn pair_roots(&mut self, source: &Physique, target: &Physique) {
        let joints_above = |body: &Physique| -> Vec<NodeId> {
            let asset = body.asset();
            asset.lineage(body.hips).skip(1).filter(|&node| asset.nodes[node].joint).collect()
        };
        for (from, to) in joints_above(source).into_iter().zip(joints_above(target)) {
            self.0[to] = Some(from);
        }
        if let Some((from, to)) = source.roots_with(target) {
            self.0[to].get_or_insert(from);
        }
    }

    fn pair_children(&mut self, source: &Physique, target: &Physique, parent: NodeId) {
        let Some(twin) = self.0[parent] else { return };
        let own = children(target, parent);
        let theirs = children(source, twin);
        if own.len().max(theirs.len()) > MOST_CHILDREN {
            return;
        }
        // Siblings that are as far from their parent are told apart by how far they are from those already paired.
        let marks = [Some(target.leg(Side::Left).upper), own.iter().copied().find(|&child| self.0[child].is_some())];
        for &child in &own {
            if self.0[child].is_some() {
                continue;
            }
            let is_free = |other: &NodeId| !own.iter().any(|&sibling| self.0[sibling] == Some(*other));
            let apart = |other: NodeId| mismatch(source, target, [twin, other], [parent, child]);
            let cost = |&other: &NodeId| {
                let paired = own.iter().chain(marks.iter().flatten()).filter_map(|&mark| Some([self.0[mark]?, mark]));
                let from_marks: f32 = paired.map(|[a, b]| mismatch(source, target, [a, other], [b, child])).sum();
                let sizes = source.asset().subtree(other).len().abs_diff(target.asset().subtree(child).len());
                let has_other_role = first_role(source, other) != first_role(target, child);
                apart(other) + TOLERANCE * f32::from(has_other_role) + 0.01 * from_marks + 1e-4 * sizes as f32
            };
            // Two versions of a rig often differ a little in their fingers.
            let has_same_role =
                |other: NodeId| first_role(source, other).is_some_and(|role| Some(role) == first_role(target, child));
            let candidates = theirs
                .iter()
                .copied()
                .filter(is_free)
                .filter(|&other| apart(other) < TOLERANCE || has_same_role(other));
            self.0[child] = candidates.min_by(|a, b| cost(a).total_cmp(&cost(b)));
        }
    }

    /// Makes the character's alignment such that each bone carries its children exactly to where their twins go.
    pub fn align(&self, source: &Physique, target: &Physique, of_source: &Alignment, usual: Alignment) -> Alignment {
        let asset = target.asset();
        let mut turns = usual.0.clone();
        let limbs = Side::BOTH.map(|side| [target.arm(side), target.leg(side)]);
        let has_own_measure = |node: NodeId| {
            limbs.iter().flatten().any(|limb| [Some(limb.upper), limb.lower, limb.end].contains(&Some(node)))
        };
        // A skeleton that was stood up has its head and its limbs as they were measured, whatever hangs from them.
        let was_posed = [source, target].iter().any(|body| body.anatomy().is_straightened);
        // For each bone, the turn from how it stands to how its twin does.
        let mut offsets = vec![Quat::IDENTITY; turns.len()];
        for &node in &asset.order {
            let above = asset.nodes[node].parent.map_or(Quat::IDENTITY, |parent| offsets[parent]);
            offsets[node] = above;
            let Some(twin) = self.0[node] else { continue };
            let mut steps = Vec::new();
            for child in children(target, node) {
                // What hangs from a bone but follows another, as a loose foot does, says nothing of this one.
                let is_loose =
                    limbs.iter().flatten().any(|limb| limb.end == Some(child) && !asset.is_within(child, limb.upper));
                if let Some(other) =
                    self.0[child].filter(|_| !is_loose && asset.is_within(node, target.hips) || has_own_measure(node))
                {
                    let step = Step {
                        own: target.places[child] - target.places[node],
                        twin: source.places[other] - source.places[twin],
                    };
                    steps.extend((step.own.length() > TOLERANCE * target.leg_length).then_some(step));
                }
            }
            let measured = of_source.0[twin].conjugate() * usual.0[node];
            let is_measured = was_posed && (has_own_measure(node) || target.anatomy().trunk.head == Some(node));
            if is_measured {
                steps.sort_by(|a, b| b.own.length().total_cmp(&a.own.length()));
                steps.truncate(1);
            }
            let above = if is_measured { measured } else { above };
            offsets[node] = fitted(&steps, above, has_own_measure(node).then_some(measured));
            turns[node] = of_source.0[twin] * offsets[node];
        }
        Alignment(turns)
    }
}

/// From a bone to one of its children, and the same for their twins.
struct Step {
    own: Vec3,
    twin: Vec3,
}

/// The turn that takes each own step to its twin's. Where they lie in one line, the roll about it is that of
/// `measured`, or else of `above`.
fn fitted(steps: &[Step], above: Quat, measured: Option<Quat>) -> Quat {
    let is_kept = |turn: Quat| steps.iter().all(|step| (turn * step.own).angle_between(step.twin) < 2e-3);
    let Some(longest) = steps.iter().max_by(|a, b| a.own.length().total_cmp(&b.own.length())) else { return above };
    let spread = |step: &&Step| step.own.reject_from(longest.own).length() / longest.own.length();
    let widest = steps.iter().max_by(|a, b| spread(a).total_cmp(&spread(b))).filter(|step| spread(step) > 0.1);
    let Some(widest) = widest else {
        let guess = measured.unwrap_or(above);
        return if is_kept(guess) { guess } else { arc(guess * longest.own, longest.twin) * guess };
    };
    laid(longest.own, widest.own, longest.twin, widest.twin)
}

/// The trunk and the four limbs, each from its root outwards.
fn main_chains(body: &Physique) -> Vec<Vec<NodeId>> {
    let mut chains = vec![body.anatomy().trunk.bones(), vec![body.hips, body.pelvis()]];
    for side in Side::BOTH {
        for limb in [body.arm(side), body.leg(side)] {
            chains.push([limb.girdle, Some(limb.upper), limb.lower, limb.end].into_iter().flatten().collect());
        }
    }
    chains
}

/// The nodes below a bone that could be bones, past an importer's helpers.
fn children(body: &Physique, parent: NodeId) -> Vec<NodeId> {
    let asset = body.asset();
    let mut found = Vec::new();
    let mut pending = vec![parent];
    while let Some(above) = pending.pop() {
        for &child in &asset.children[above] {
            match &asset.nodes[child] {
                node if node.helper => pending.push(child),
                node if node.skin.is_none() => found.push(child),
                _ => {}
            }
        }
    }
    found
}

/// The role of the first bone at or below a node that has one. Only the kind of a finger counts.
fn first_role(body: &Physique, top: NodeId) -> Option<Role> {
    let roles = body.anatomy().roles.as_ref()?;
    body.asset().subtree(top).iter().find_map(|&bone| roles.of_bone(bone)).map(|role| match role {
        Role::Finger { side, digit, .. } => Role::Finger { side, digit, joint: 0 },
        other => other,
    })
}

/// How much two distances differ, in lengths of a leg.
fn mismatch(source: &Physique, target: &Physique, [a, b]: [NodeId; 2], [c, d]: [NodeId; 2]) -> f32 {
    let in_source = source.places[a].distance(source.places[b]) / source.leg_length;
    (in_source - target.places[c].distance(target.places[d]) / target.leg_length).abs()
}
