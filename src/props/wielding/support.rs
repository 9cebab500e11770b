//! A second hand around the one that has a pistol. It goes there from the fore-end in a clip that was made for a long
//! gun, and comes back there on a body whose head or belly has parted the two.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use super::aiming::Views;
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
/// In arms: a wrist this near to the grip supports it, and one that is then this much further off has been parted from it.
const TOGETHER: f32 = 0.45;
const PARTED: f32 = 0.3;
/// The sine of the steepest aim that a toy can take with both hands.
const PAST_THE_CHIN: f32 = 0.5;
/// The hand is brought if it is astray for this share of a clip.
const MOSTLY: f32 = 0.3;
/// In arms: a hand is still at its usual place within the first of that, and has left it by the second.
const LEAVING: [f32; 2] = [0.15, 0.45];
/// In seconds: the least time in which it comes and goes.
const TAKING_HOLD: f32 = 0.2;
/// In palms from the middle of the fist that has the gun: away from that one's side, up and ahead.
const AROUND_THE_FIST: Vec3 = vec3(0.3, -0.25, 0.1);
/// The same for a hand that cannot open.
const BESIDE_THE_FIST: Vec3 = vec3(0.6, -0.2, 0.2);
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
    /// How far it may turn about the grip to keep its wrist straight. One that cannot open looks right either way.
    pub roll: f32,
}

impl Support {
    /// For a pistol in the hand of `side`.
    pub fn new(body: &Physique, side: Side, pistol: Rider) -> Option<Self> {
        let hand = FreeHand::new(body, side.other(), CUPPED)?;
        let fist = body.anatomy().fist(body.asset(), side)?;
        let holding = body.upright_from_model * fist.frame;
        let away = side.other().sign();
        let (offset, roll) = if fist.has_fingers { (AROUND_THE_FIST, 0.0) } else { (BESIDE_THE_FIST, FRAC_PI_2) };
        let around = Rigid {
            place: offset * vec3(away, 1.0, 1.0) * fist.palm * holding.x_axis.length(),
            turn: Quat::from_rotation_y(-away * INWARDS) * Quat::from_rotation_x(DOWNWARDS),
        };
        Some(Self { hand, roll, place: pistol.standing.inverse() * Rigid::of(holding) * around })
    }
}

pub(super) fn cue(body: &Physique, weapon: &Weapon, timeline: Timeline, views: Views, cues: &mut [Cue]) {
    let hand = |seen: &Sighting| seen.other_hand / body.arm_length;
    let is_astray = |&(meant, played): &(&Sighting, &Sighting)| {
        let [own, moved] = [meant, played].map(hand);
        let is_on_a_fore_end = own.z > FORE_END.max(own.truncate().length());
        let is_too_wide = body.is_cramped() && views.is_retargeted || moved.length() > own.length() + PARTED;
        let is_parted = own.length() < TOGETHER && is_too_wide;
        is_on_a_fore_end || is_parted
    };
    let astray = views.meant.iter().zip(views.played).filter(is_astray).map(|(meant, _)| hand(meant));
    let has_room = !body.is_cramped() || views.meant.iter().any(|seen| seen.frame.heading().y < PAST_THE_CHIN);
    if weapon.support.is_none() || !has_room || (astray.clone().count() as f32) < MOSTLY * cues.len() as f32 {
        return;
    }
    let median = |axis: usize| percentile(astray.clone().map(|hand| hand[axis]), 0.5).unwrap_or(0.0);
    let usual = Vec3::from([0, 1, 2].map(median));
    let weights: Vec<f32> =
        views.meant.iter().map(|seen| fade(hand(seen).distance(usual), LEAVING[0], LEAVING[1])).collect();
    for (cue, weight) in cues.iter_mut().zip(timeline.unhurried(&weights, TAKING_HOLD)) {
        cue.supporting = weight;
    }
}
