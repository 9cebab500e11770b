//! Telling the fingers of a hand apart.

use glam::Vec3;

use super::limb::Limb;
use super::names;
use super::role::Digit;
use super::skeleton::{Skeleton, best_by};
use crate::asset::NodeId;

/// A hand with more bones than this is something else. Those that move no vertex may be four times as many.
const MOST_BONES: usize = 96;
/// A chain beside the hand is a finger too if it starts within this share of the forearm's length from the wrist.
const BESIDE_WRIST: f32 = 0.3;
/// Chains start from one point if they are within this share of their reach from it.
const SAME_ROOT: f32 = 0.01;
/// The angle away from the other fingers that counts as much for a thumb as lacking half of the palm's length.
const THUMB_SPLAY: f32 = 0.5;
/// The second half of a phalanx starts within this share of its length from its middle.
const HALFWAY: f32 = 0.05;

#[derive(Clone, Debug)]
pub(crate) struct Finger {
    pub digit: Digit,
    /// One to three joints, from the knuckle outwards; a thumb's from its base. No bone inside the palm is among them.
    pub joints: Vec<NodeId>,
}

/// The fingers at a wrist: the thumb, if there is one, and then from the index finger on.
pub(super) fn find(skeleton: &Skeleton, wrist: NodeId, arm: Option<&Limb>) -> Vec<Finger> {
    let mut chains = chains(skeleton, wrist, arm.and_then(|arm| arm.lower));
    drop_common_roots(skeleton, wrist, &mut chains);
    let named_digit = |chain: &[NodeId]| chain.iter().rev().find_map(|&bone| names::digit(skeleton.asset, bone));
    if let [only] = &chains[..]
        && only.iter().filter(|&&bone| !skeleton.is_end_marker(bone) && !skeleton.is_attachment(bone)).count() < 3
        && !only.iter().any(|&bone| names::is_finger(skeleton.asset, bone))
    {
        // One short chain is the rest of the hand.
        return Vec::new();
    }
    let by_name = chains.iter().position(|chain| named_digit(chain) == Some(Digit::Thumb));
    let are_all_named = chains.iter().all(|chain| named_digit(chain).is_some());
    let by_shape = || thumb_by_shape(skeleton, wrist, &chains).filter(|_| !are_all_named);
    let thumb = by_name.or_else(by_shape).map(|place| chains.remove(place));

    for chain in &mut chains {
        drop_palm_bones(skeleton, wrist, chain);
    }
    chains.sort_by_key(|chain| std::cmp::Reverse(chain.len()));
    chains.truncate(Digit::ALL.len() - 1);
    sort_from_thumb(skeleton, &mut chains, thumb.as_deref());
    let mut digits: Vec<Digit> = chains.iter().filter_map(|chain| named_digit(chain)).collect();
    let is_repeated = |place: usize| digits[..place].contains(&digits[place]) || digits[place] == Digit::Thumb;
    if digits.len() < chains.len() || (0..digits.len()).any(is_repeated) {
        digits = Digit::ALL[1..].to_vec();
    }

    let finger = |(digit, mut joints): (Digit, Vec<NodeId>)| {
        joints.retain(|&bone| !skeleton.is_end_marker(bone) || skeleton.is_skinned[bone]);
        drop_second_halves(skeleton, &mut joints);
        joints.truncate(Digit::JOINTS);
        (!joints.is_empty()).then_some(Finger { digit, joints })
    };
    let others = digits.into_iter().zip(chains);
    let mut fingers: Vec<Finger> =
        thumb.map(|thumb| (Digit::Thumb, thumb)).into_iter().chain(others).filter_map(finger).collect();
    fingers.sort_by_key(|finger| finger.digit);
    fingers
}

/// The chains of bones that could be fingers, each from the last fork above it to its tip.
pub(super) fn chains(skeleton: &Skeleton, wrist: NodeId, elbow: Option<NodeId>) -> Vec<Vec<NodeId>> {
    let asset = skeleton.asset;
    let bones = asset.subtree(wrist);
    let showing = bones.iter().filter(|&&bone| skeleton.carries_mesh[bone] || !skeleton.has_mesh);
    if showing.count() > MOST_BONES || bones.len() > 4 * MOST_BONES {
        return Vec::new();
    }
    let branches = |bone: NodeId| -> Vec<NodeId> {
        // A rig with its controls has several chains in each finger, of which one moves the skin.
        let has_skin_below = bone != wrist && skeleton.children[bone].iter().any(|&child| skeleton.is_skinned[child]);
        let is_control = |child: NodeId| has_skin_below && !skeleton.is_skinned[bone] && !skeleton.carries_mesh[child];
        let children = skeleton.children[bone].iter().copied();
        let children = children.filter(|&child| !names::is_auxiliary(asset, child) && !is_control(child));
        let (long, short): (Vec<NodeId>, Vec<NodeId>) =
            children.partition(|&child| !skeleton.children[child].is_empty());
        // A lone bone beside a chain corrects a knuckle's skin, or holds a prop.
        if bone == wrist || long.is_empty() { [long, short].concat() } else { long }
    };
    let mut pending = branches(wrist);
    if let Some(elbow) = elbow {
        // A rig without a bone for the hand has its fingers on the forearm.
        let is_beside = |&bone: &NodeId| {
            !asset.is_within(wrist, bone)
                && !skeleton.children[bone].is_empty()
                && !names::is_auxiliary(asset, bone)
                && skeleton.distance(bone, wrist) < BESIDE_WRIST * skeleton.distance(elbow, wrist)
        };
        pending.extend(skeleton.children[elbow].iter().copied().filter(is_beside));
    }
    let mut chains = Vec::new();
    while let Some(first) = pending.pop() {
        let mut chain = vec![first];
        let mut next = branches(first);
        while let [only] = next[..] {
            chain.push(only);
            next = branches(only);
        }
        if next.iter().any(|&bone| !skeleton.children[bone].is_empty() || skeleton.is_skinned[bone]) {
            pending.extend(next);
        } else if could_be_finger(skeleton, &chain) {
            chains.push(chain);
        }
    }
    chains.reverse();
    // Beside fingers of three joints, a single bone is a helper.
    if chains.iter().filter(|chain| chain.len() >= Digit::JOINTS).count() >= 3 {
        chains.retain(|chain| chain.len() > 1);
    }
    chains
}

/// Takes away the bones that lead from one point of the palm to each finger, as they do where all bones are connected.
fn drop_common_roots(skeleton: &Skeleton, wrist: NodeId, chains: &mut [Vec<NodeId>]) {
    let [first, _, ..] = &*chains else { return };
    let root = first[0];
    let starts_there = |chain: &Vec<NodeId>| {
        let reach = skeleton.distance(wrist, chain[chain.len() - 1]);
        chain.len() > 2 && skeleton.distance(chain[0], root) < SAME_ROOT * reach
    };
    if chains.iter().all(starts_there) {
        for chain in chains {
            chain.remove(0);
        }
    }
}

fn could_be_finger(skeleton: &Skeleton, chain: &[NodeId]) -> bool {
    let is_named = chain.iter().any(|&bone| names::is_finger(skeleton.asset, bone));
    let shows = chain.iter().any(|&bone| !skeleton.points[bone].is_empty() && !skeleton.is_attachment(bone));
    let is_skinned = skeleton.is_skinned[chain[0]];
    is_named || is_skinned || chain.len() > 1 && (shows || !skeleton.has_mesh || chain.len() > 2)
}

/// The lengths from the wrist to a chain's first bone, and from each of its bones to the next.
fn steps(skeleton: &Skeleton, wrist: NodeId, chain: &[NodeId]) -> Vec<f32> {
    let starts = std::iter::once(&wrist).chain(chain);
    starts.zip(chain).map(|(&from, &to)| skeleton.distance(from, to)).collect()
}

/// A thumb points away from the others, and has no long step across the palm as they have.
fn thumb_by_shape(skeleton: &Skeleton, wrist: NodeId, chains: &[Vec<NodeId>]) -> Option<usize> {
    if chains.len() < 2 {
        return None;
    }
    let origin = skeleton.position(wrist);
    let longest_step = |chain: &Vec<NodeId>| steps(skeleton, wrist, chain).into_iter().fold(0.0, f32::max);
    let palm = chains.iter().map(longest_step).fold(f32::MIN_POSITIVE, f32::max);
    // Fingers may be curled, so the direction is taken near the knuckles.
    let heading = |chain: &Vec<NodeId>| {
        let offsets = chain.iter().map(|&bone| skeleton.position(bone) - origin);
        offsets.clone().find(|offset| offset.length() > 0.5 * palm).or(offsets.clone().next_back()).unwrap_or_default()
    };
    let forearm =
        skeleton.lineage(wrist).map(|above| origin - skeleton.position(above)).find(|step| step.length() > palm);
    let common = match forearm {
        Some(forearm) if chains.len() == 2 => forearm,
        _ => chains.iter().map(heading).sum(),
    };
    let likeness = |&place: &usize| {
        let splay = heading(&chains[place]).normalize_or_zero().dot(common.normalize_or_zero()).clamp(-1.0, 1.0).acos();
        splay / THUMB_SPLAY - 2.0 * longest_step(&chains[place]) / palm
    };
    best_by(0..chains.len(), likeness)
}

/// Takes away the metacarpal, which starts near the wrist and ends at the knuckle.
fn drop_palm_bones(skeleton: &Skeleton, wrist: NodeId, chain: &mut Vec<NodeId>) {
    while chain.len() > 1 && !skeleton.is_end_marker(chain[1]) {
        let steps = steps(skeleton, wrist, chain);
        let has_one_to_spare = chain.iter().filter(|&&bone| !skeleton.is_end_marker(bone)).count() > Digit::JOINTS;
        if steps[0] >= steps[1] * if has_one_to_spare { 1.0 } else { 0.5 } {
            return;
        }
        chain.remove(0);
    }
}

/// Takes away a bone that starts in the middle of a phalanx, which is then split in two as a limb is for its twist.
fn drop_second_halves(skeleton: &Skeleton, joints: &mut Vec<NodeId>) {
    let is_halfway = |three: &[NodeId]| {
        let [before, own, after] = [0, 1, 2].map(|place| skeleton.position(three[place]));
        own.distance(before.midpoint(after)) < HALFWAY * before.distance(after)
            && names::differ_in_number(skeleton.asset, three[0], three[1])
            && !names::differ_in_number(skeleton.asset, three[1], three[2])
            && !skeleton.is_end_marker(three[2])
    };
    while let Some(place) = joints.windows(3).position(is_halfway).filter(|_| joints.len() > Digit::JOINTS) {
        joints.remove(place + 1);
    }
}

/// Orders fingers along the line of their knuckles, from the end that is nearer to the thumb.
fn sort_from_thumb(skeleton: &Skeleton, chains: &mut [Vec<NodeId>], thumb: Option<&[NodeId]>) {
    let knuckles: Vec<Vec3> = chains.iter().map(|chain| skeleton.position(chain[0])).collect();
    let spans = knuckles.iter().flat_map(|&from| knuckles.iter().map(move |&to| to - from));
    let (Some(span), Some(thumb)) = (best_by(spans, |span| span.length()), thumb) else { return };
    let centre = knuckles.iter().sum::<Vec3>() / knuckles.len() as f32;
    // The tip of a thumb may lie across the palm.
    let to_thumb = skeleton.position(thumb[thumb.len().min(2) - 1]) - centre;
    let away = span * -span.dot(to_thumb).signum();
    chains.sort_by(|a, b| skeleton.position(a[0]).dot(away).total_cmp(&skeleton.position(b[0]).dot(away)));
}
