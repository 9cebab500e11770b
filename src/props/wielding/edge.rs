//! Rolling a blade so that its edge leads a swing.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3};

use super::cue::Cue;
use super::rigid::wrapped;
use super::sighting::Sighting;
use super::weapon::Weapon;
use crate::base::math::fade;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;

/// A blade cuts with the part that is this share of the way to its point.
const CUTTING_PART: f32 = 0.75;
/// In heights a second: a slower blade is not swung. As shares of a clip's fastest: where a swing begins and is full.
const SLOWEST_SWING: f32 = 1.5;
const SWING: [f32; 2] = [0.3, 0.55];
/// In seconds on each side: over how long the way of a cut is judged, and the hand gets ready for it.
const STEADYING: f32 = 0.035;
const READYING: f32 = 0.1;
/// A wrist and a forearm can add this much.
const MOST_ROLL: f32 = 75.0_f32.to_radians();

pub(super) fn lead(body: &Physique, weapon: &Weapon, timeline: Timeline, sightings: &[Sighting], cues: &mut [Cue]) {
    if sightings.len() < 3 {
        return;
    }
    // Each is as long as the speed across the blade, and has twice its angle from the edge, so both edges are alike.
    let cut = |frame: usize| {
        let at = |step: isize| {
            let seen = &sightings[timeline.frame(frame as isize + step)];
            seen.frame.point(weapon.tip * CUTTING_PART)
        };
        let velocity: Vec3 = (at(1) - at(-1)) / (2.0 * timeline.step() * body.height());
        let across = (sightings[frame].frame.turn.conjugate() * velocity).truncate();
        Vec2::from_angle(2.0 * Vec2::Y.perp_dot(across).atan2(across.y)) * across.length()
    };
    let cuts = timeline.smoothed(&(0..sightings.len()).map(cut).collect::<Vec<_>>(), STEADYING);
    let fastest = cuts.iter().map(|cut| cut.length()).fold(0.0, f32::max);
    let strength = |cut: &Vec2| 1.0 - fade(cut.length() / fastest.max(SLOWEST_SWING / SWING[0]), SWING[0], SWING[1]);
    let strengths: Vec<f32> = cuts.iter().map(strength).collect();

    let mut rolls = vec![0.0; cuts.len()];
    let frames: Vec<usize> = (0..cuts.len()).collect();
    for swing in frames.split(|&frame| strengths[frame] == 0.0).filter(|swing| !swing.is_empty()) {
        // The same edge leads all through one swing: that which is nearer to leading already.
        let mut doubled = cuts[swing[0]].to_angle();
        for &frame in swing {
            doubled += wrapped(cuts[frame].to_angle() - doubled);
            rolls[frame] = doubled / 2.0;
        }
        let total = |of: &dyn Fn(usize) -> f32| swing.iter().map(|&frame| of(frame) * strengths[frame]).sum::<f32>();
        let mean = total(&|frame| rolls[frame]) / total(&|_| 1.0);
        let half_turns = ((mean + FRAC_PI_2) / PI).floor();
        for &frame in swing {
            rolls[frame] = (rolls[frame] - half_turns * PI).clamp(-MOST_ROLL, MOST_ROLL);
        }
    }
    // Before and after a swing the hand has the roll of its nearest part.
    let weighted: Vec<Vec2> = rolls.iter().zip(&strengths).map(|(roll, &own)| Vec2::new(roll * own, own)).collect();
    let near = timeline.smoothed(&weighted, STEADYING);
    let wide = timeline.smoothed(&weighted, 2.0 * READYING);
    for (frame, ready) in timeline.envelope(&strengths, READYING).into_iter().enumerate() {
        let sum = near[frame] + 0.05 * wide[frame];
        cues[frame].roll = if sum.y > 0.0 { ready * sum.x / sum.y } else { 0.0 };
    }
}
