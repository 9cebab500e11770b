//! When the hands hold one thing, or each other.

use glam::Vec3;

use super::contact::{Contact, Touched, runs_below};
use crate::base::math::fade;
use crate::body::anatomy::{Bearer, Part, Side};
use crate::body::posture::{Physique, Posture};
use crate::body::timeline::Timeline;

/// In lengths of an arm: palms nearer than the first are together, and those beyond the second are not,
/// unless they move as one in front of the body, as on a rifle or a pole.
const CLOSE_PALMS: [f32; 2] = [0.3, 0.5];
const STEADY_PALMS: [f32; 2] = [0.9, 1.1];
/// In lengths of an arm: how far one palm strays in the other's frame if they move as one, and if they do not.
const STEADY: [f32; 2] = [0.025, 0.06];
/// In lengths of an arm: hands are in front of the body from the second distance on, and not before the first.
const AHEAD: [f32; 2] = [0.35, 0.5];
/// In seconds: over how long steadiness is judged, and how gradually hands come together.
const STEADY_TIME: f32 = 0.25;
const EASING: f32 = 0.1;
/// In statures: hands that are nearer than the first touch, until they are farther than the second.
const TOUCHING: [f32; 2] = [0.015, 0.025];
/// In statures: hands of guessed flesh touch up to the first gap, and from the second on are as far apart as they seem.
const GUESSED_TOUCHING: [f32; 2] = [0.028, 0.045];

/// For each frame, from 0 where the hands are free to 1 where they hold one thing or each other.
pub(crate) fn togetherness(body: &Physique, postures: &[Posture], timeline: Timeline) -> Vec<f32> {
    let right_hand = body.arm(Side::Right).last();
    let gap = |posture: &Posture| {
        let gap = body.palm(posture, Side::Left) - body.palm(posture, Side::Right);
        posture.turns[right_hand].conjugate() * gap / body.arm_length
    };
    let gaps: Vec<Vec3> = postures.iter().map(gap).collect();
    let usual = timeline.smoothed(&gaps, STEADY_TIME);
    let strays: Vec<f32> = gaps.iter().zip(usual).map(|(gap, usual)| gap.distance(usual)).collect();
    let strays = timeline.smoothed(&strays, STEADY_TIME);

    let mut weights = Vec::new();
    for ((posture, gap), stray) in postures.iter().zip(gaps).zip(strays) {
        // Hands that hang at the sides are steady too, but have the body between them.
        let between = body.palm(posture, Side::Left).midpoint(body.palm(posture, Side::Right));
        let ahead =
            (posture.turns[body.chest()].conjugate() * (between - posture.places[body.chest()])).z / body.arm_length;
        let holds = fade(gap.length(), STEADY_PALMS[0], STEADY_PALMS[1])
            * fade(stray, STEADY[0], STEADY[1])
            * (1.0 - fade(ahead, AHEAD[0], AHEAD[1]));
        weights.push(fade(gap.length(), CLOSE_PALMS[0], CLOSE_PALMS[1]).max(holds));
    }
    let eased = timeline.smoothed(&weights, EASING);
    weights.into_iter().zip(eased).map(|(weight, eased)| weight.max(eased)).collect()
}

/// How far apart the palms are when the hands just touch, if the left one lies in a direction from the right.
pub(crate) fn touching_span(body: &Physique, posture: &Posture, direction: Vec3) -> f32 {
    /// In hands' sizes: the skin that counts is no farther than this from the line through the palms.
    const BESIDE: f32 = 0.6;
    let reach = |side: Side| {
        let Some(hand) = body.solids().patch(Bearer::Hand(side)) else { return 0.0 };
        let palm = body.palm(posture, side);
        let towards_other = direction * -side.sign();
        let reach = |point: Vec3| {
            let beside = (point - palm).reject_from_normalized(direction).length();
            (point - palm).dot(towards_other) - (beside - BESIDE * hand.radius).max(0.0)
        };
        // A guessed hand has points only at its corners, which may all lie beside that line.
        let guessed = body.solids().of(Part::Hand(side)).next().filter(|_| body.solids().are_guessed);
        let thinnest = guessed.map_or(0.0, |solid| solid.half_size.min_element());
        body.skin(posture, hand).map(reach).fold(thinnest, f32::max)
    };
    reach(Side::Left) + reach(Side::Right)
}

/// How far apart the skin of the hands is.
pub(crate) fn gap(body: &Physique, posture: &Posture) -> f32 {
    let between = body.palm(posture, Side::Left) - body.palm(posture, Side::Right);
    between.length() - touching_span(body, posture, between.normalize_or(Vec3::X))
}

/// That for each frame. It is infinite unless they are together.
pub(crate) fn gaps(body: &Physique, postures: &[Posture], togetherness: &[f32]) -> Vec<f32> {
    let solids = body.solids();
    let meant = |gap: f32| match solids.are_guessed && gap > 0.0 {
        true => gap * (1.0 - fade(gap / solids.stature, GUESSED_TOUCHING[0], GUESSED_TOUCHING[1])),
        false => gap,
    };
    let gap =
        |(posture, &weight): (&Posture, &f32)| if weight > 0.0 { meant(gap(body, posture)) } else { f32::INFINITY };
    postures.iter().zip(togetherness).map(gap).collect()
}

/// The claps and clasps among those gaps.
pub(crate) fn clasps(body: &Physique, gaps: &[f32]) -> Vec<Contact> {
    let [near, far] = TOUCHING.map(|share| share * body.solids().stature);
    let contact = |frames: std::ops::Range<usize>| Contact {
        bearer: Bearer::Hand(Side::Left),
        on: Touched::Body(Part::Hand(Side::Right)),
        gaps: gaps[frames.clone()].iter().map(|gap| (gap - near).max(0.0)).collect(),
        frames,
    };
    runs_below(gaps, near, far).into_iter().map(contact).collect()
}
