//! Whether a clip thrusts. The point then goes neither far nor fast, as it does in a cut, but straight.

use glam::Vec3;

use super::rigid::Rider;
use super::still::Still;
use crate::body::anatomy::Side;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;

/// In a thrust the hand goes this many arms ahead of where it was, from the hips, within so many seconds.
const ADVANCE: f32 = 0.7;
const WITHIN: f32 = 0.35;
/// Meanwhile a blade in it lies within the first of the way that it goes, and turns by less than the second. An arm
/// that only swings turns it further.
const ALONG_ITS_WAY: f32 = 35.0_f32.to_radians();
const TURNING: f32 = 30.0_f32.to_radians();

/// A blade in the right hand.
#[derive(Clone, Copy)]
struct Blade {
    grip: Vec3,
    way: Vec3,
}

pub(super) fn thrusts(body: &Physique, timeline: Timeline, stills: &[Still]) -> bool {
    let Some(fist) = Rider::fist(body, Side::Right).filter(|_| body.arm(Side::Right).lower.is_some()) else {
        return false;
    };
    let blade = |still: &Still| {
        let hand = fist.in_world(body, &still.world);
        Blade { grip: (hand.place - still.world.position(body.hips)) / body.arm_length, way: hand.turn * Vec3::Y }
    };
    let blades: Vec<Blade> = stills.iter().map(blade).collect();
    let is_thrust = |from: &Blade, to: &Blade| {
        let step = to.grip - from.grip;
        step.z > ADVANCE && to.way.angle_between(step) < ALONG_ITS_WAY && from.way.angle_between(to.way) < TURNING
    };
    let frames = timeline.radius(WITHIN) as usize;
    (0..blades.len()).any(|start| blades[start..].iter().take(frames + 1).any(|end| is_thrust(&blades[start], end)))
}
