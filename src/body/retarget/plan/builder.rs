//! Makes a plan from two bodies: pairs their bones, and finds the leader of each.

use glam::Vec3;

use super::step::{Drive, Partner, Slide, Step};
use crate::anim::rebind::Rebind;
use crate::asset::NodeId;
use crate::body::anatomy::{Digit, Limb, Role, Side};
use crate::body::leaders::leaders_first;
use crate::body::posture::Physique;
use crate::body::retarget::alignment::Alignment;
use crate::body::retarget::pairing::Pairing;
use crate::body::retarget::twins::Twins;

/// In lengths of a leg: a joint this near to a wrist is a second wrist.
const AT_WRIST: f32 = 0.02;
/// How much of a limb's twist a helper at the shoulder or the hip takes back.
const COUNTER_TWIST: f32 = 0.8;

/// A step for each node of the character, leaders first.
pub(super) fn steps(pairing: &Pairing) -> Vec<Step> {
    let Pairing { source, target, ref alignments, .. } = *pairing;
    let asset = target.asset();
    let step =
        |node: NodeId| Step { node, leader: asset.nodes[node].parent, drive: Drive::Carried, slide: Slide::Never };
    let mut builder = Builder { source, target, alignments, steps: asset.node_ids().map(step).collect() };
    match &pairing.twins {
        Some(twins) => builder.copy_twins(twins),
        None if source.has_legs() && target.has_legs() => builder.copy_roles(),
        None => builder.copy_arms(),
    }
    builder.attach_loose_bones();
    if source.has_legs() && target.has_legs() {
        builder.ride_namesakes(&pairing.rebind);
    }
    for side in Side::BOTH {
        builder.ride_prop_bone(side);
    }
    let leaders: Vec<Option<NodeId>> = builder.steps.iter().map(|step| step.leader).collect();
    leaders_first(&leaders).into_iter().map(|node| builder.steps[node]).collect()
}

struct Builder<'a> {
    source: &'a Physique,
    target: &'a Physique,
    alignments: &'a [Alignment; 2],
    /// By node.
    steps: Vec<Step>,
}

impl Builder<'_> {
    fn partner(&self, node: NodeId, bone: NodeId) -> Partner {
        Partner { bone, offset: self.alignments[0].0[bone].conjugate() * self.alignments[1].0[node] }
    }

    fn copy(&mut self, node: Option<NodeId>, bone: Option<NodeId>) {
        if let (Some(node), Some(bone)) = (node, bone) {
            self.steps[node].drive = Drive::Copies(self.partner(node, bone));
        }
    }

    fn copy_twins(&mut self, twins: &Twins) {
        let target = self.target;
        // One of the two may have more fingers, or more joints in them.
        for side in Side::BOTH {
            self.fingers(side);
        }
        for (node, &twin) in NodeId::enumerate(&twins.0).filter(|(_, twin)| twin.is_some()) {
            self.copy(Some(node), twin);
            // The lengths of the body's own bones are kept. A root or a bone for a prop is there to be moved.
            let has_role =
                |&below: &NodeId| target.anatomy().roles.as_ref().is_some_and(|roles| roles.of_bone(below).is_some());
            let is_of_body =
                target.asset().subtree(node).iter().any(has_role) && !target.asset().is_within(target.hips, node);
            self.steps[node].slide = if is_of_body { Slide::WhenStretched } else { Slide::Always };
        }
    }

    fn copy_roles(&mut self) {
        let source = self.source;
        let target = self.target;
        let from = [&[source.pelvis()], &source.anatomy().trunk.spine[..]].concat();
        let to = [&[target.hips], &target.anatomy().trunk.spine[..]].concat();
        self.spread(&from, &to, 0);
        let [from, to] = [source, target].map(|body| {
            let trunk = &body.anatomy().trunk;
            [&[body.chest()], &trunk.neck[..], trunk.head.as_slice()].concat()
        });
        self.spread(&from, &to, 1);
        for role in [Role::Jaw, Role::Eye(Side::Left), Role::Eye(Side::Right)] {
            self.copy(target.bone(role), source.bone(role));
        }
        if let Some((bone, node)) = source.roots_with(target) {
            self.copy(Some(node), Some(bone));
            self.steps[node].slide = Slide::Always;
        }
        for side in Side::BOTH {
            self.limb(side, true);
            self.limb(side, false);
            self.copy(target.bone(Role::Toes(side)), source.bone(Role::Toes(side)));
            self.fingers(side);
        }
    }

    /// The collar bones go with a trunk that stays as it stands.
    fn copy_arms(&mut self) {
        for side in Side::BOTH {
            self.limb(side, true);
            self.fingers(side);
            if let Some(girdle) = self.target.arm(side).girdle {
                self.steps[girdle].drive = Drive::Carried;
            }
        }
        for &(weapon, side) in self.target.anatomy().arms_alone.iter().flat_map(|arms| &arms.weapons) {
            self.steps[weapon].leader = Some(self.target.anatomy().hands[side as usize].bone);
        }
    }

    /// Gives each bone of a chain, from `first` on, the turn at the same share of the source's chain.
    fn spread(&mut self, from: &[NodeId], to: &[NodeId], first: usize) {
        let known = shares(self.source, from);
        for (&node, share) in to.iter().zip(shares(self.target, to)).skip(first) {
            let above = known.partition_point(|&other| other < share).min(from.len() - 1);
            let below = above.saturating_sub(1);
            let span = known[above] - known[below];
            let share = if span > 0.0 { ((share - known[below]) / span).clamp(0.0, 1.0) } else { 1.0 };
            self.steps[node].drive = match share < 1.0 {
                true => Drive::Between {
                    below: self.partner(node, from[below]),
                    above: self.partner(node, from[above]),
                    share,
                },
                false => Drive::Copies(self.partner(node, from[above])),
            };
        }
    }

    fn limb(&mut self, side: Side, is_arm: bool) {
        let target = self.target;
        let [from, to] = [self.source, target].map(|body| if is_arm { body.arm(side) } else { body.leg(side) });
        self.copy(to.girdle, from.girdle);
        self.copy(Some(to.upper), Some(from.upper));
        self.copy(to.lower, from.lower.or(Some(from.upper)));
        self.copy(to.end, from.end);
        // Some rigs have a bone for the wrist and another for the palm.
        let [from_palm, to_palm] = [self.source, target].map(|body| body.anatomy().hands[side as usize].bone);
        if is_arm && from.end.is_some() && to.end.is_some() {
            self.copy(Some(to_palm), Some(from_palm));
        }
        let end = if is_arm { target.wrist_in_line(side) } else { target.ankle(side) };
        if to.lower.is_none() {
            let partner = self.partner(to.upper, from.upper);
            self.steps[to.upper].drive =
                Drive::Points { partner, direction: end - target.places[to.upper], side, is_arm };
        }
        self.twists(to, end, if is_arm { to.girdle.unwrap_or(target.chest()) } else { target.hips });
    }

    fn twists(&mut self, limb: &Limb, end: Vec3, trunk: NodeId) {
        let places = &self.target.places;
        let Some(lower) = limb.lower else { return };
        let mut taken: Vec<(NodeId, f32)> = Vec::new();
        for twist in &limb.twists {
            let is_upper = twist.segment == limb.upper;
            let (near, far, share) = match limb.end {
                _ if is_upper && twist.is_in_chain => continue,
                _ if is_upper => (trunk, limb.upper, -COUNTER_TWIST * (1.0 - twist.share)),
                Some(end) => (lower, end, twist.share),
                None => continue,
            };
            let axis = (if is_upper { places[lower] } else { end } - places[twist.segment]).normalize_or(Vec3::X);
            // A helper below another already has that one's roll.
            let parent = self.target.asset().nodes[twist.bone].parent;
            let inherited = taken.iter().find(|&&(bone, _)| Some(bone) == parent).map_or(0.0, |&(_, share)| share);
            self.steps[twist.bone].drive = Drive::Twists { near, far, axis, share: share - inherited };
            taken.push((twist.bone, share));
        }
    }

    /// A finger that the source lacks moves as its nearest one does.
    fn fingers(&mut self, side: Side) {
        let [from, to] = [self.source, self.target].map(|body| &body.anatomy().hands[side as usize]);
        for finger in &to.fingers {
            let is_thumb = finger.digit == Digit::Thumb;
            let alike = from.fingers.iter().filter(|other| (other.digit == Digit::Thumb) == is_thumb);
            // A mitten closes with the middle finger, since an index finger often points.
            let wanted = if to.fingers.len() <= 2 && !is_thumb { Digit::Middle } else { finger.digit };
            let Some(other) = alike.min_by_key(|other| (other.digit as usize).abs_diff(wanted as usize)) else {
                continue;
            };
            for (place, &joint) in finger.joints.iter().enumerate() {
                // Thumbs agree from their tips, since the joint inside the palm is the one that rigs leave out.
                let place = match is_thumb && other.joints.len() > 1 {
                    true => (place + other.joints.len()).checked_sub(finger.joints.len()),
                    false => Some(place),
                };
                self.copy(Some(joint), place.and_then(|place| other.joints.get(place)).copied());
            }
        }
    }

    /// Gives a leader to each bone that hangs from another bone than the one that it goes with in a body.
    fn attach_loose_bones(&mut self) {
        let target = self.target;
        for side in Side::BOTH {
            let arm = target.arm(side);
            let trunk = if target.has_legs() { target.chest() } else { arm.girdle.unwrap_or(arm.upper) };
            self.attach_chain(trunk, [arm.girdle, Some(arm.upper), arm.lower, arm.end]);
            if let Some(leg) = target.anatomy().legs.get(side as usize).map(|leg| &leg.limb) {
                self.attach_chain(target.hips, [None, Some(leg.upper), leg.lower, leg.end]);
            }
            let hand = &target.anatomy().hands[side as usize];
            for finger in &hand.fingers {
                self.attach_finger(finger.joints[0], side);
            }
        }
        if let Some(head) = target.anatomy().trunk.head {
            self.attach(head, target.chest());
        }
        for follower in
            target.anatomy().followers.iter().filter(|follower| !target.anatomy().is_beside_wrist(follower.bone))
        {
            let step = self.steps[follower.bone];
            let is_free = step.leader == target.asset().nodes[follower.bone].parent
                && (follower.is_weighted || matches!(step.drive, Drive::Carried));
            if is_free && !self.leads(follower.bone, follower.leader) {
                self.steps[follower.bone].leader = Some(follower.leader);
            }
        }
    }

    /// Lets a bone that only goes with its leader move on that as the source's `bone` does on `anchor`.
    fn ride(&mut self, node: NodeId, bone: NodeId, anchor: NodeId) {
        if let Step { leader: Some(leader), drive: Drive::Carried, .. } = self.steps[node] {
            self.steps[node].drive = Drive::Rides { bone, anchor: self.partner(leader, anchor) };
        }
    }

    /// A tail, a cape or a face plays the keys of its namesake, where what carries it has one too.
    fn ride_namesakes(&mut self, rebind: &Rebind) {
        let [source, target] = [self.source, self.target];
        let mut namesakes = vec![None; self.steps.len()];
        for bone in source.asset().node_ids() {
            if let Some(node) = rebind.partner(bone) {
                namesakes[node] = Some(bone);
            }
        }
        let [is_of_source_body, is_of_target_body] = [source, target].map(leads_to_role);
        let is_keyed = keyed_bones(source);
        for node in target.asset().node_ids().filter(|&node| !is_of_target_body[node]) {
            let anchor = self.steps[node].leader.filter(|&leader| self.leads(target.hips, leader));
            let bone = namesakes[node].filter(|&bone| is_keyed[bone] && !is_of_source_body[bone]);
            if let (Some(bone), Some(anchor)) = (bone, anchor.and_then(|leader| namesakes[leader])) {
                self.ride(node, bone, anchor);
            }
        }
    }

    /// A bone for a weapon turns and slides in the hand as the source's does.
    fn ride_prop_bone(&mut self, side: Side) {
        let [from, to] = [self.source, self.target].map(|body| body.anatomy().prop_bone(body.asset(), side));
        if let (Some(bone), Some(node)) = (from, to) {
            self.ride(node, bone, self.source.anatomy().hands[side as usize].bone);
        }
    }

    fn attach_chain(&mut self, trunk: NodeId, bones: [Option<NodeId>; 4]) {
        let mut leader = trunk;
        for bone in bones.into_iter().flatten() {
            self.attach(bone, leader);
            leader = bone;
        }
    }

    fn attach(&mut self, bone: NodeId, leader: NodeId) {
        let asset = self.target.asset();
        let trunk = &self.target.anatomy().trunk;
        // Thighs on the spine and collar bones on the neck must not swing with those.
        let is_of_trunk = |node: &NodeId| trunk.spine.contains(node) || trunk.neck.contains(node);
        let is_on_other = Some(bone) != trunk.head
            && asset.nodes[bone].parent.is_some_and(|parent| {
                parent != leader && is_of_trunk(&parent) && asset.nodes[parent].parent == Some(leader)
            });
        let is_elsewhere = !asset.is_within(bone, leader)
            && !asset.lineage(bone).skip(1).any(|above| leader == self.target.chest() && is_of_trunk(&above));
        if (is_elsewhere || is_on_other) && !self.leads(bone, leader) {
            self.steps[bone].leader = Some(leader);
        }
    }

    /// A finger that hangs from the forearm turns with the hand, and keeps its length.
    fn attach_finger(&mut self, knuckle: NodeId, side: Side) {
        let target = self.target;
        let hand = target.arm(side).last();
        let Some(top) =
            target.asset().lineage(knuckle).take_while(|&bone| !target.asset().is_within(hand, bone)).last()
        else {
            return;
        };
        if target.asset().is_within(top, hand) {
            return;
        }
        if target.places[top].distance(target.places[hand]) < AT_WRIST * target.leg_length {
            self.attach(top, hand);
        } else if let Drive::Carried = self.steps[top].drive {
            self.steps[top].drive = self.steps[hand].drive;
        }
    }

    /// Whether `bone` is `other` or carries it, by the leaders so far.
    fn leads(&self, bone: NodeId, other: NodeId) -> bool {
        std::iter::successors(Some(other), |&node| self.steps[node].leader).any(|node| node == bone)
    }
}

/// For each node, whether it or a bone below it has a role.
fn leads_to_role(body: &Physique) -> Vec<bool> {
    let mut leads = vec![false; body.places.len()];
    for (_, bone) in body.anatomy().roles.iter().flat_map(|roles| roles.iter()) {
        for above in body.asset().lineage(bone) {
            leads[above] = true;
        }
    }
    leads
}

/// For each node, whether any of the body's clips has a track for it.
fn keyed_bones(body: &Physique) -> Vec<bool> {
    let mut is_keyed = vec![false; body.places.len()];
    for track in body.asset().clips.iter().flat_map(|clip| &clip.tracks) {
        is_keyed[track.node] = true;
    }
    is_keyed
}

/// How far along a chain the middle of each bone lies: 0 for the first, and 1 for the last.
fn shares(body: &Physique, chain: &[NodeId]) -> Vec<f32> {
    let [_, _, ..] = chain else { return vec![0.5] };
    let mut lengths: Vec<f32> =
        chain.windows(2).map(|pair| body.places[pair[0]].distance(body.places[pair[1]])).collect();
    lengths.push(lengths.iter().sum::<f32>() / lengths.len() as f32);
    let mut middles = vec![0.0];
    for pair in lengths.windows(2) {
        middles.push(middles[middles.len() - 1] + (pair[0] + pair[1]) / 2.0);
    }
    let whole = middles[middles.len() - 1].max(f32::MIN_POSITIVE);
    middles.into_iter().map(|middle| middle / whole).collect()
}
