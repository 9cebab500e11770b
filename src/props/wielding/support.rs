//! A pistol in a clip that was made for a long gun. The hand that would be on the fore-end goes around the other.

use glam::{Quat, Vec3, vec3};

use super::cue::Cue;
use super::free_hand::FreeHand;
use super::rigid::{Rider, Rigid};
use super::sighting::Sighting;
use super::weapon::Weapon;
use crate::base::math::{fade, percentile};
use crate::body::anatomy::Side;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;

/// In arms: how far ahead of the grip a hand on a fore-end is. It is no further from the barrel's line than that.
const FORE_END: f32 = 0.25;
/// A clip was made for a long gun if the hand is there for this share of it.
const MOSTLY: f32 = 0.3;
/// In arms: a hand is still on the fore-end within the first of its usual place, and has left it by the second.
const LEAVING: [f32; 2] = [0.15, 0.45];
/// In seconds: the least time in which it comes and goes.
const TAKING_HOLD: f32 = 0.2;
/// In palms from the middle of the fist that has the gun: away from that one's side, up and ahead.
const AROUND_THE_FIST: Vec3 = vec3(0.3, -0.25, 0.1);
/// How far the supporting hand's knuckles point inwards and down.
const INWARDS: f32 = 25.0_f32.to_radians();
const DOWNWARDS: f32 = 15.0_f32.to_radians();
/// How far its fingers are curled, where a fist is 1.
const CUPPED: f32 = 0.6;

#[derive(Debug)]
pub(super) struct Support {
    pub hand: FreeHand,
    /// Of its fist, in the pistol's frame.
    pub place: Rigid,
}

impl Support {
    /// For a pistol in the hand of `side`. A toy cannot bring its hands together.
    pub fn new(body: &Physique, side: Side, pistol: Rider) -> Option<Self> {
        let hand = FreeHand::new(body, side.other(), CUPPED).filter(|_| !body.is_cramped())?;
        let fist = body.anatomy().fist(body.asset(), side)?;
        let holding = body.upright_from_model * fist.frame;
        let away = side.other().sign();
        let around = Rigid {
            place: AROUND_THE_FIST * vec3(away, 1.0, 1.0) * fist.palm * holding.x_axis.length(),
            turn: Quat::from_rotation_y(-away * INWARDS) * Quat::from_rotation_x(DOWNWARDS),
        };
        Some(Self { hand, place: pistol.standing.inverse() * Rigid::of(holding) * around })
    }
}

pub(super) fn cue(body: &Physique, weapon: &Weapon, timeline: Timeline, sightings: &[Sighting], cues: &mut [Cue]) {
    let hands = sightings.iter().map(|seen| seen.other_hand / body.arm_length);
    let at_a_fore_end = hands.clone().filter(|hand| hand.z > FORE_END.max(hand.truncate().length()));
    if weapon.support.is_none() || (at_a_fore_end.clone().count() as f32) < MOSTLY * sightings.len() as f32 {
        return;
    }
    let median = |axis: usize| percentile(at_a_fore_end.clone().map(|hand| hand[axis]), 0.5).unwrap_or(0.0);
    let usual = Vec3::from([0, 1, 2].map(median));
    let weights: Vec<f32> = hands.map(|hand| fade(hand.distance(usual), LEAVING[0], LEAVING[1])).collect();
    for (cue, weight) in cues.iter_mut().zip(timeline.unhurried(&weights, TAKING_HOLD)) {
        cue.supporting = weight;
    }
}
