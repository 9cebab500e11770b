//! Where a clip is calm. The eye follows small moves there, so a correction has to be slow.

use crate::base::math::fade;
use crate::body::anatomy::Solid;
use crate::body::posture::{Physique, Posture};
use crate::body::timeline::Timeline;

/// In radians a second: a body is calm while no part of it turns faster than the first, and brisk from the second.
const CALM: [f32; 2] = [0.7, 1.6];
/// In seconds on each side: how long before and after a brisk move it is not calm either.
const AROUND: f32 = 0.125;

/// For each frame, from 0 where some part of the body moves briskly to 1 where all nearly rest.
pub(crate) fn calmness(body: &Physique, timeline: Timeline, postures: &[Posture]) -> Vec<f32> {
    let speed = |frame: usize| {
        let [from, to] = [&postures[frame.saturating_sub(1)], &postures[frame]];
        let likeness = |solid: &Solid| from.turns[solid.patch.bone].dot(to.turns[solid.patch.bone]).abs();
        2.0 * body.solids().all.iter().map(likeness).fold(1.0, f32::min).acos() / timeline.step().max(f32::EPSILON)
    };
    let speeds: Vec<f32> = (0..postures.len()).map(speed).collect();
    timeline.envelope(&speeds, AROUND).into_iter().map(|speed| fade(speed, CALM[0], CALM[1])).collect()
}
