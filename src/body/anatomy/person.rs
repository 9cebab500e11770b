//! The measures of an ordinary person.

use super::hand::Hand;
use super::limb::Limb;
use super::role::Digit;

/// The height of the person for whom life sizes are given, in metres.
pub(super) const PERSON_HEIGHT: f32 = 1.8;
/// From that person's wrist to the knuckles.
pub(super) const PERSON_PALM: f32 = 0.095;
/// From that person's shoulder over the elbow to the wrist.
const PERSON_ARM: f32 = 0.56;
/// The height of the eyes, as a share of the body's.
pub(super) const EYE_LEVEL: f32 = 0.93;

/// The height of a person who has these hands. Where no knuckles show their size, one with an arm of this length.
pub(super) fn height_for_arms(hands: &[Hand], arm: &Limb, arm_length: f32) -> f32 {
    let has_knuckles = |hand: &&Hand| hand.fingers.iter().any(|finger| finger.digit != Digit::Thumb);
    let by_palm = hands.iter().filter(has_knuckles).map(|hand| hand.along.length() / PERSON_PALM).reduce(f32::max);
    let by_arm = arm_length / PERSON_ARM * if arm.lower.is_some() { 1.0 } else { 2.0 };
    PERSON_HEIGHT * by_palm.unwrap_or(by_arm)
}
