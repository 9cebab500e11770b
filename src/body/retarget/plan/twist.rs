//! How far one bone is rolled against another, through a whole clip.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use crate::base::math::{fade, percentile};

/// In radians: no wrist turns further than this. A roll that goes on is a spin, and is let go of by the full turn.
const WIDEST_ROLL: f32 = 1.25 * PI;
/// The cosines of half the swing between which a roll fades out. A limb that is swung right round has none to measure.
const WIDEST_SWING: [f32; 2] = [0.05, 0.25];

/// The roll about `axis` in each of a clip's turns. It goes on past half a turn, and does not jump back.
pub(super) fn rolls(turns: &[Quat], axis: Vec3) -> Vec<f32> {
    let mut angles: Vec<f32> = Vec::with_capacity(turns.len());
    for turn in turns {
        let angle = 2.0 * turn.xyz().dot(axis).atan2(turn.w);
        angles.push(angle - whole_turns(angle - angles.last().copied().unwrap_or(0.0)));
    }
    // The clip may start beyond the half turn.
    let excess = whole_turns(percentile(angles.iter().copied(), 0.5).unwrap_or(0.0));
    let roll = |(turn, angle): (&Quat, f32)| {
        let angle = (angle - excess) % TAU;
        let is_measured = 1.0 - fade(turn.xyz().dot(axis).hypot(turn.w), WIDEST_SWING[0], WIDEST_SWING[1]);
        angle * fade(angle.abs(), WIDEST_ROLL, TAU) * is_measured
    };
    turns.iter().zip(angles).map(roll).collect()
}

fn whole_turns(angle: f32) -> f32 {
    (angle / TAU).round() * TAU
}
