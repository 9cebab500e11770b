//! Keeping hands together that the source has together, and arms out of a broad body.

use glam::{Quat, Vec3};

use super::source::Reading;
use super::torso::Torso;
use super::{Retargeter, Taste};
use crate::base::math::fade;
use crate::body::anatomy::Side;
use crate::body::posture::{Physique, Posture};
use crate::body::solver::reach;

/// In lengths of an arm: palms nearer than the first are together, and those beyond the second are not,
/// unless they move as one in front of the body, as on a rifle or a pole.
const CLOSE_PALMS: [f32; 2] = [0.3, 0.5];
const STEADY_PALMS: [f32; 2] = [0.9, 1.1];
/// In lengths of an arm: how far one palm strays in the other's frame if they move as one, and if they do not.
const STEADY: [f32; 2] = [0.025, 0.06];
/// In seconds: over how long that is judged, and how gradually the arms are corrected.
const STEADY_TIME: f32 = 0.25;
const EASING: f32 = 0.1;
/// The share of an arm's length that it is stretched to, to bring the hands together.
const STRAIGHTEST: f32 = 0.985;
/// In radians: the most that an upper arm is turned out of the body, and the steps in which that is tried.
const WIDEST_CLEARING: f32 = 0.35;
const CLEARING_STEPS: usize = 7;
/// The share of that turn which the forearm takes, so that the hand still goes where the clip sends it.
const FOREARM_CLEARING: f32 = 0.35;

pub(super) fn adjust(retargeter: &Retargeter, reading: &Reading, taste: Taste, postures: &mut [Posture]) {
    let body = &retargeter.target;
    for side in Side::BOTH {
        let needed: Vec<f32> = match retargeter.is_same_build {
            true => vec![0.0; postures.len()],
            false => postures.iter().map(|posture| clearing(body, &retargeter.torso, posture, side)).collect(),
        };
        let spacing = taste.arm_spacing.to_radians();
        for (posture, clearing) in postures.iter_mut().zip(reading.timeline().envelope(&needed, EASING)) {
            if clearing != 0.0 || spacing != 0.0 {
                let axis = spreading_axis(body, posture, side);
                let turns = [clearing, clearing * FOREARM_CLEARING]
                    .map(|angle| Quat::from_scaled_axis(axis * (angle + spacing)));
                spread(body, posture, side, turns);
            }
        }
    }
    if retargeter.is_same_build && taste.arm_spacing == 0.0 {
        return;
    }
    let weights = togetherness(&retargeter.source, reading);
    for ((posture, source), weight) in postures.iter_mut().zip(&reading.postures).zip(weights) {
        if weight > 0.0 {
            let gap = palm(&retargeter.source, source, Side::Left) - palm(&retargeter.source, source, Side::Right);
            join_hands(retargeter, posture, gap * body.arm_length / retargeter.source.arm_length, weight);
        }
    }
}

fn wrist(body: &Physique, posture: &Posture, side: Side) -> Vec3 {
    body.carried(posture, body.arm(side).last(), body.wrist(side))
}

/// The middle of a closed hand.
fn palm(body: &Physique, posture: &Posture, side: Side) -> Vec3 {
    let hand = &body.anatomy().hands[side as usize];
    body.carried(posture, body.arm(side).last(), body.point(hand.base + hand.along * 0.9))
}

/// The axis about which an arm turns away from the body's middle. It is shorter the further out the arm is already.
fn spreading_axis(body: &Physique, posture: &Posture, side: Side) -> Vec3 {
    let arm = body.arm(side);
    let elbow = arm.lower.map_or(wrist(body, posture, side), |lower| posture.places[lower]);
    (elbow - posture.places[arm.upper]).normalize_or_zero().cross(posture.turns[body.chest()] * Vec3::X * side.sign())
}

/// Where the elbow and the wrist are after the upper arm and the forearm are turned.
fn spread_joints(body: &Physique, posture: &Posture, side: Side, [upper, lower]: [Quat; 2]) -> [Vec3; 2] {
    let arm = body.arm(side);
    let shoulder = posture.places[arm.upper];
    let wrist = wrist(body, posture, side);
    let elbow = arm.lower.map_or(wrist, |lower| posture.places[lower]);
    let moved = shoulder + upper * (elbow - shoulder);
    [moved, moved + lower * (wrist - elbow)]
}

fn spread(body: &Physique, posture: &mut Posture, side: Side, turns: [Quat; 2]) {
    let arm = body.arm(side);
    let places = spread_joints(body, posture, side, turns);
    posture.turns[arm.upper] = turns[0] * posture.turns[arm.upper];
    for (bone, place) in [arm.lower, arm.end].into_iter().zip(places) {
        if let Some(bone) = bone {
            posture.turns[bone] = turns[1] * posture.turns[bone];
            posture.places[bone] = place;
        }
    }
}

/// The least turn that brings an arm out of the body, or else the widest if that helps.
fn clearing(body: &Physique, torso: &Torso, posture: &Posture, side: Side) -> f32 {
    let axis = spreading_axis(body, posture, side);
    let depth = |angle: f32| {
        let turns = [angle, angle * FOREARM_CLEARING].map(|angle| Quat::from_scaled_axis(axis * angle));
        let [elbow, wrist] = spread_joints(body, posture, side, turns);
        [elbow, elbow.midpoint(wrist), wrist]
            .map(|point| torso.depth(body, posture, point))
            .into_iter()
            .fold(0.0, f32::max)
    };
    let at_first = depth(0.0);
    let mut before = at_first;
    let step = WIDEST_CLEARING / CLEARING_STEPS as f32;
    for count in 0..CLEARING_STEPS {
        if before <= 0.0 {
            return step * count as f32;
        }
        before = depth(step * (count + 1) as f32);
    }
    if before < at_first { WIDEST_CLEARING } else { 0.0 }
}

/// For each frame, from 0 where the source's hands are free to 1 where they hold one thing or each other.
fn togetherness(body: &Physique, reading: &Reading) -> Vec<f32> {
    let timeline = reading.timeline();
    let right_hand = body.arm(Side::Right).last();
    let gap = |posture: &Posture| {
        let gap = palm(body, posture, Side::Left) - palm(body, posture, Side::Right);
        posture.turns[right_hand].conjugate() * gap / body.arm_length
    };
    let gaps: Vec<Vec3> = reading.postures.iter().map(gap).collect();
    let usual = timeline.smoothed(&gaps, STEADY_TIME);
    let strays: Vec<f32> = gaps.iter().zip(usual).map(|(gap, usual)| gap.distance(usual)).collect();
    let strays = timeline.smoothed(&strays, STEADY_TIME);

    let mut weights = Vec::new();
    for ((posture, gap), stray) in reading.postures.iter().zip(gaps).zip(strays) {
        // Hands that hang at the sides are steady too, but have the body between them.
        let between = palm(body, posture, Side::Left).midpoint(palm(body, posture, Side::Right));
        let ahead =
            (posture.turns[body.chest()].conjugate() * (between - posture.places[body.chest()])).z / body.arm_length;
        let holds = fade(gap.length(), STEADY_PALMS[0], STEADY_PALMS[1])
            * fade(stray, STEADY[0], STEADY[1])
            * fade(-ahead, -0.5, -0.35);
        weights.push(fade(gap.length(), CLOSE_PALMS[0], CLOSE_PALMS[1]).max(holds));
    }
    let eased = timeline.smoothed(&weights, EASING);
    weights.into_iter().zip(eased).map(|(weight, eased)| weight.max(eased)).collect()
}

/// Moves both wrists so that the left palm is `gap` from the right, and both arms can reach.
fn join_hands(retargeter: &Retargeter, posture: &mut Posture, gap: Vec3, weight: f32) {
    const ROUNDS: usize = 8;
    let body = &retargeter.target;
    let wrists = Side::BOTH.map(|side| wrist(body, posture, side));
    let miss = gap - (palm(body, posture, Side::Left) - palm(body, posture, Side::Right));
    let mut targets = [wrists[0] + miss / 2.0, wrists[1] - miss / 2.0];
    for _ in 0..ROUNDS {
        for side in Side::BOTH {
            let shoulder = posture.places[body.arm(side).upper];
            let longest = shoulder.distance(wrists[side as usize]).max(STRAIGHTEST * body.arm_length);
            let stretch = targets[side as usize] - shoulder;
            let excess = stretch - stretch.clamp_length_max(longest);
            targets = targets.map(|target| target - excess);
        }
    }
    for side in Side::BOTH {
        let arm = body.arm(side);
        let wrist = wrists[side as usize];
        let elbow = posture.turns[arm.upper] * retargeter.elbow_directions[side as usize];
        reach(posture, arm, wrist, wrist.lerp(targets[side as usize], weight), elbow);
    }
}
