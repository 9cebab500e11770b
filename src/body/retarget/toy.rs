//! Toning a toy figure's gait down for a body with longer legs.
//!
//! A figure whose legs are a sixth of its height bobs and lifts its feet by amounts that suit its height, and holds its
//! arms around a belly. The same angles on an adult are a lunge.

use glam::Vec3;

use crate::base::math::fade;
use crate::body::anatomy::Side;
use crate::body::posture::{Physique, Posture};

/// The share of a toy's bob, lift and spread that an adult leaves out.
const EXAGGERATION: f32 = 0.75;
/// In lengths of a leg: the longest step of a walk.
const LONGEST_STEP: f32 = 0.78;
/// In lengths of a leg: a crouch that is deeper than the first begins to be meant, and from the second on it is kept.
const MEANT_CROUCH: [f32; 2] = [0.22, 0.6];
/// In radians: how far from the body an adult's upper arm hangs, and the spreads between which an arm is held out on purpose.
const HANGING_ARM: f32 = 0.12;
const RAISED_ARM: [f32; 2] = [1.1, 1.45];

#[derive(Clone, Copy, Debug)]
pub(super) struct Moderation {
    /// The share of the exaggeration to leave out. Zero between bodies of like proportions.
    pub share: f32,
}

impl Moderation {
    pub fn new(source: &Physique, target: &Physique) -> Self {
        let has_knees = target.leg(Side::Left).lower.is_some();
        let difference = (source.solids().toy_share - target.solids().toy_share).max(0.0);
        Self { share: if has_knees { EXAGGERATION * difference } else { 0.0 } }
    }

    /// A factor on the steps of a walk.
    pub fn stride(self, source: &Physique, postures: &[Posture]) -> f32 {
        let step = |posture: &Posture| {
            let [left, right] =
                Side::BOTH.map(|side| source.posed_ankle(posture, side) - posture.places[source.leg(side).upper]);
            (left - right).with_y(0.0).length() / source.leg_length
        };
        let excess = 1.0 - LONGEST_STEP / postures.iter().map(step).fold(LONGEST_STEP, f32::max);
        1.0 - excess * self.share / EXAGGERATION
    }

    /// How far to raise hips that stand on a foot whose ankle is at the height `ankle`.
    pub fn rise(self, body: &Physique, posture: &Posture, ankle: f32, is_walk: bool) -> f32 {
        let crouch = (1.0 - (body.hip_centre(posture).y - ankle) / body.leg_length).max(0.0);
        let unmeant = if is_walk { 1.0 } else { fade(crouch, MEANT_CROUCH[0], MEANT_CROUCH[1]) };
        self.share * crouch * unmeant * body.leg_length
    }

    /// The turn, in radians and so below zero, that brings a walker's arm in.
    pub fn arm_spacing(self, body: &Physique, postures: &[Posture], side: Side) -> f32 {
        let arm = body.arm(side);
        let spread = |posture: &Posture| {
            let elbow = arm.lower.map_or(body.posed_wrist(posture, side), |elbow| posture.places[elbow]);
            let outwards = posture.turns[body.chest()] * Vec3::X * side.sign();
            (elbow - posture.places[arm.upper]).normalize_or_zero().dot(outwards).clamp(-1.0, 1.0).asin()
        };
        let least = postures.iter().map(spread).fold(f32::INFINITY, f32::min);
        // An arm that is far out is turned by less than it is asked.
        -(least - HANGING_ARM).max(0.0) / least.cos().max(0.5) * fade(least, RAISED_ARM[0], RAISED_ARM[1]) * self.share
            / EXAGGERATION
    }
}
