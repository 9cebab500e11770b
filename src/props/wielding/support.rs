//! A second hand on a weapon that has no place for one. It goes around the hand that has a pistol, or under the one
//! that has a short hilt, in a clip that was made with both hands on a weapon.

use glam::{Quat, Vec3, vec3};

use super::aiming::Views;
use super::cue::Cue;
use super::free_hand::FreeHand;
use super::purpose::Purpose;
use super::rigid::{Rider, Rigid};
use super::sighting::Sighting;
use super::weapon::Weapon;
use crate::base::math::{fade, percentile};
use crate::body::anatomy::Side;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;
use crate::props::shape::Armament;

/// In arms: how far ahead of the grip a hand on a fore-end is. It is no further from the barrel's line than that.
const FORE_END: f32 = 0.25;
/// In arms: a wrist this near to the grip supports it, and one that is then this much further off has been parted from it.
const TOGETHER: f32 = 0.45;
const PARTED: f32 = 0.3;
/// The sine of the steepest aim that a toy can take with both hands.
const PAST_THE_CHIN: f32 = 0.5;
/// The hand is brought if it is astray for this share of a clip, which may also raise a gun or reload it.
const FOR_A_GUN: f32 = 0.3;
const FOR_A_HILT: f32 = 0.7;
/// In arms: a hand is still at its usual place within the first of that, and has left it by the second.
const LEAVING_A_GUN: [f32; 2] = [0.15, 0.45];
const LEAVING_A_HILT: [f32; 2] = [0.6, 0.9];
/// In seconds: the least time in which it comes and goes.
const TAKING_HOLD: f32 = 0.2;
/// How far its fingers are curled, where a fist is 1.
const CUPPED: f32 = 0.6;

/// Where the supporting fist is from the other.
struct Grip {
    /// In palms: away from the other's side, towards its thumb and towards its knuckles.
    offset: Vec3,
    /// In degrees: how far its knuckles point inwards and down, and how far it may turn about the handle besides.
    inwards: f32,
    downwards: f32,
    roll: f32,
}

const AROUND_THE_FIST: Grip = Grip { offset: vec3(0.3, -0.25, 0.1), inwards: 25.0, downwards: 15.0, roll: 0.0 };
/// A hand that cannot open looks right however it is turned.
const BESIDE_THE_FIST: Grip = Grip { offset: vec3(0.6, -0.2, 0.2), roll: 90.0, ..AROUND_THE_FIST };
const ON_THE_POMMEL: Grip = Grip { offset: vec3(0.0, -0.8, 0.0), inwards: 0.0, downwards: 0.0, roll: 75.0 };

#[derive(Debug)]
pub(super) struct Support {
    pub hand: FreeHand,
    /// Of its fist, in the weapon's frame.
    pub place: Rigid,
    /// In radians: how far it may turn about the handle to keep its wrist straight.
    pub roll: f32,
}

impl Support {
    /// For a weapon in the hand of `side`. A toy swings better with one arm.
    pub fn new(body: &Physique, side: Side, weapon: Rider, armament: Armament) -> Option<Self> {
        let fist = body.anatomy().fist(body.asset(), side)?;
        let grip = match armament {
            Armament::Gun if fist.has_fingers => AROUND_THE_FIST,
            Armament::Gun => BESIDE_THE_FIST,
            Armament::Melee if !body.is_cramped() => ON_THE_POMMEL,
            _ => return None,
        };
        let holding = body.upright_from_model * fist.frame;
        let away = side.other().sign();
        let from_fist = Rigid {
            place: grip.offset * vec3(away, 1.0, 1.0) * fist.palm * holding.x_axis.length(),
            turn: Quat::from_rotation_y(-away * grip.inwards.to_radians())
                * Quat::from_rotation_x(grip.downwards.to_radians()),
        };
        Some(Self {
            hand: FreeHand::new(body, side.other(), CUPPED)?,
            place: weapon.standing.inverse() * Rigid::of(holding) * from_fist,
            roll: grip.roll.to_radians(),
        })
    }
}

pub(super) fn cue(
    body: &Physique,
    weapon: &Weapon,
    timeline: Timeline,
    views: Views,
    purpose: &Purpose,
    cues: &mut [Cue],
) {
    let hand = |seen: &Sighting| seen.other_hand / body.arm_length;
    let is_said_to_hold = purpose.is_two_handed == Some(true);
    let is_astray = |&(meant, played): &(&Sighting, &Sighting)| {
        let [own, moved] = [meant, played].map(hand);
        let is_on_a_fore_end = own.z > FORE_END.max(own.truncate().length());
        let is_too_wide = body.is_cramped() && views.is_retargeted || moved.length() > own.length() + PARTED;
        let is_parted = own.length() < TOGETHER && is_too_wide;
        if weapon.shoots() { is_on_a_fore_end || is_parted } else { is_said_to_hold || own.length() < TOGETHER }
    };
    let astray = views.meant.iter().zip(views.played).filter(is_astray).map(|(meant, _)| hand(meant));
    let least = if weapon.shoots() { FOR_A_GUN } else { FOR_A_HILT };
    let has_room = !body.is_cramped() || views.meant.iter().any(|seen| seen.frame.heading().y < PAST_THE_CHIN);
    if weapon.support.is_none() || !has_room || (astray.clone().count() as f32) < least * cues.len() as f32 {
        return;
    }
    let median = |axis: usize| percentile(astray.clone().map(|hand| hand[axis]), 0.5).unwrap_or(0.0);
    let usual = Vec3::from([0, 1, 2].map(median));
    let [near, far] = if weapon.shoots() { LEAVING_A_GUN } else { LEAVING_A_HILT };
    let weights: Vec<f32> = views.meant.iter().map(|seen| fade(hand(seen).distance(usual), near, far)).collect();
    for (cue, weight) in cues.iter_mut().zip(timeline.unhurried(&weights, TAKING_HOLD)) {
        cue.supporting = weight;
    }
}
