//! A second hand on a weapon that has no place for one. It goes around the hand that has a pistol, or under the one
//! that has a short hilt, in a clip that was made with both hands on a weapon.

use glam::{Quat, Vec3, vec3};

use super::aiming::Views;
use super::free_hand::FreeHand;
use super::off_hand;
use super::purpose::Purpose;
use super::rigid::{Rider, Rigid};
use super::sighting::Sighting;
use super::weapon::{SecondHold, Weapon};
use crate::base::math::{Stretch, percentile};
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
/// In arms: a hand that is this far from its usual place has left it.
const LEAVING_A_GUN: f32 = 0.25;
const LEAVING_A_HILT: f32 = 0.75;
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

/// The hold and the hand for a weapon in the hand of `side`. A toy swings better with one arm.
pub(super) fn hold(body: &Physique, side: Side, weapon: Rider, armament: Armament) -> Option<(SecondHold, FreeHand)> {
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
    let place = weapon.standing.inverse() * Rigid::of(holding) * from_fist;
    let hand = FreeHand::new(body, side.other(), CUPPED)?;
    let stretch = Stretch::around(place.place, Vec3::ZERO);
    Some((SecondHold { arm: hand.arm, palm: hand.fist, place, stretch, roll: grip.roll.to_radians() }, hand))
}

/// The frames in which a clip has the second hand at a weapon of its own, where this one has no place for it.
pub(super) fn found(
    body: &Physique,
    weapon: &Weapon,
    timeline: Timeline,
    views: Views,
    purpose: &Purpose,
) -> Vec<bool> {
    let frames = views.played.len();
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
    if !has_room || (astray.clone().count() as f32) < least * frames as f32 {
        return vec![false; frames];
    }
    let median = |axis: usize| percentile(astray.clone().map(|hand| hand[axis]), 0.5).unwrap_or(0.0);
    let usual = Vec3::from([0, 1, 2].map(median));
    let farthest = if weapon.shoots() { LEAVING_A_GUN } else { LEAVING_A_HILT };
    off_hand::settled(timeline, views.meant.iter().map(|seen| hand(seen).distance(usual) < farthest).collect())
}
