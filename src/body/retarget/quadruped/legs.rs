//! Bending a leg of one, two or three segments to where its ankle belongs.

use glam::{Quat, Vec3};

use super::build::{Build, End};
use crate::asset::NodeId;
use crate::base::math::arc;
use crate::body::anatomy::Limb;
use crate::body::posture::Posture;
use crate::body::solver::reach;

/// The sine of the bend from which a standing joint shows which way it folds.
const PLAIN_BEND: f32 = 0.12;
/// How much of the swing of the source's lowest segment goes into that of a leg of three.
const HOCK_SHARE: f32 = 0.75;

/// One of the character's legs.
#[derive(Debug)]
pub(super) struct Bender {
    leg: usize,
    /// Its first segment and all that this carries, leaders first.
    nodes: Vec<NodeId>,
    /// The directions in which the standing leg's second and third joints go as it folds.
    bulges: [Vec3; 2],
}

impl Bender {
    /// `frames` are some of the character's own clips.
    pub fn new(target: &Build, leg: usize, frames: &[Posture]) -> Self {
        let body = &target.body;
        let bones = &target.legs[leg].bones;
        let standing = Posture { turns: vec![Quat::IDENTITY; body.places.len()], places: body.places.clone() };
        let bulge = |joint: usize| {
            let Some(&[upper, lower]) = bones.segments.get(joint - 1..=joint) else { return Vec3::ZERO };
            let end = bones.segments.get(joint + 1).map_or(target.legs[leg].ankle, |&next| body.places[next]);
            let shown = |posture: &Posture| {
                let along = (body.places[lower] - body.places[upper]).normalize_or_zero();
                let onward = posture.turns[upper].conjugate() * posture.turns[lower] * (end - body.places[lower]);
                -onward.normalize_or_zero().reject_from_normalized(along)
            };
            let in_clips = frames.iter().map(shown).sum::<Vec3>() / frames.len().max(1) as f32;
            // An elbow and a hock point back, and a knee ahead. So does the carpus of a leg that has no elbow.
            let is_first_ahead = (End::of_leg(leg) == End::Front) == (bones.segments.len() == 2);
            let usual = if is_first_ahead == (joint == 1) { Vec3::Z } else { Vec3::NEG_Z };
            let plain = [in_clips, shown(&standing)].into_iter().find(|bulge| bulge.length() > PLAIN_BEND);
            plain.map_or(usual, Vec3::normalize)
        };
        Self { leg, nodes: target.led_by(bones.top()), bulges: [1, 2].map(bulge) }
    }

    /// Swings a leg that is built unlike the source's towards its ankle, and folds its lowest segment as the source's.
    pub fn swing(&self, source: &Build, of_source: &Posture, target: &Build, ankle: Vec3, posture: &mut Posture) {
        let leg = &target.legs[self.leg];
        let top = leg.bones.top();
        let mount = posture.turns[leg.mount];
        let standing = leg.ankle - target.body.places[top];
        let swing = arc(mount * standing, ankle - posture.places[top]) * mount;
        let before = posture.turns.clone();
        for &segment in &leg.bones.segments {
            posture.turns[segment] = swing;
        }
        let lowest = &source.legs[self.leg].bones;
        if let [_, _, third] = leg.bones.segments[..]
            && lowest.segments.len() > 1
        {
            let direction = leg.ankle - target.body.places[third];
            let as_source = arc(swing * direction, of_source.turns[lowest.last_segment()] * direction) * swing;
            posture.turns[third] = swing.slerp(as_source, HOCK_SHARE);
        }
        self.carry(target, &before, posture);
    }

    /// Brings the ankle as near to a place as the leg reaches. The foot keeps its turn.
    pub fn reach(&self, target: &Build, ankle: Vec3, posture: &mut Posture) {
        let bones = &target.legs[self.leg].bones;
        let top = bones.top();
        let limb = |lower: Option<NodeId>| Limb::new(bones.side, top, lower, None);
        let before = posture.turns.clone();
        let bulge = posture.turns[top] * self.bulges[0];
        let [_, knee, hock] = bones.segments[..] else {
            reach(posture, &limb(bones.segments.get(1).copied()), target.ankle(posture, self.leg), ankle, bulge);
            return self.carry(target, &before, posture);
        };
        let pastern = target.ankle(posture, self.leg) - posture.places[hock];
        reach(posture, &limb(Some(knee)), posture.places[hock], ankle - pastern, bulge);
        self.carry(target, &before, posture);

        // Where the upper two fall short, the third turns too.
        let end = target.ankle(posture, self.leg);
        let before = posture.turns.clone();
        let shown = (posture.places[hock] - posture.places[top]).reject_from(end - posture.places[top]);
        reach(posture, &limb(Some(hock)), end, ankle, shown.normalize_or(posture.turns[knee] * self.bulges[1]));
        posture.turns[knee] = posture.turns[top] * before[top].conjugate() * before[knee];
        self.carry(target, &before, posture);
    }

    /// Brings along all that the segments carry, after those have turned away from `before`.
    fn carry(&self, target: &Build, before: &[Quat], posture: &mut Posture) {
        let bones = &target.legs[self.leg].bones;
        for &node in &self.nodes[1..] {
            if let Some(leader) = target.leaders[node].filter(|_| !bones.joints().any(|joint| joint == node)) {
                posture.turns[node] = posture.turns[leader] * before[leader].conjugate() * before[node];
            }
            target.attach(posture, node);
        }
    }
}
