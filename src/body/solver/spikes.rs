//! Corrections that come for one frame and go again, as they do for a foot that brushes the floor in a fast run.

use glam::{Quat, Vec3};

use super::linkage::{Linkage, Motion};
use crate::base::math::{detour, slerp};
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// In radians: how much longer than its straight way a joint's way through one frame may become, the length from which
/// that is plain to see and may not grow at all, and a difference that is none.
const ADDED_DETOUR: f32 = 0.45;
const PLAIN_DETOUR: f32 = 0.85;
const SAME_DETOUR: f32 = 0.06;
/// In seconds. A fast clip has several keys in that time.
const ONE_FRAME: f32 = 1.0 / 27.0;

/// Where a joint goes further out and back in `postures` than in `plain`, brings it nearer to its straight way.
pub(crate) fn remove_spikes(linkage: &Linkage, timeline: Timeline, plain: &[Posture], postures: &mut [Posture]) {
    let radius = timeline.radius(ONE_FRAME).max(1);
    for (place, joint) in linkage.joints.iter().enumerate() {
        let above = joint.parent.map(|parent| &linkage.joints[parent]);
        let Some(above) = above.filter(|above| !matches!(above.motion, Motion::Shift)) else { continue };
        let local = |posture: &Posture| posture.turns[above.bone].conjugate() * posture.turns[joint.bone];
        for middle in 0..postures.len() as isize {
            let around = [timeline.frame(middle - radius), middle as usize, timeline.frame(middle + radius)];
            let own = around.map(|frame| local(&postures[frame]));
            if is_gentle(own) {
                continue;
            }
            let authored = detour(around.map(|frame| local(&plain[frame])));
            let allowed = (authored + ADDED_DETOUR).min(PLAIN_DETOUR).max(authored);
            if detour(own) < allowed + SAME_DETOUR {
                continue;
            }
            let share = 1.0 - (allowed - 2.0 * SAME_DETOUR) / detour(own);
            for step in 1 - radius..radius {
                let frame = if step == 0 { middle as usize } else { timeline.frame(middle + step) };
                let straight = slerp(own[0], own[2], (step + radius) as f32 / (2 * radius) as f32);
                let posture = &mut postures[frame];
                let wanted = posture.turns[above.bone] * slerp(local(posture), straight, share);
                let mut corrections = vec![Vec3::ZERO; linkage.joints.len()];
                corrections[place] = (wanted * posture.turns[joint.bone].conjugate()).to_scaled_axis();
                linkage.correct(posture, &corrections);
            }
        }
    }
}

/// Whether a step is too short for a detour that counts.
fn is_gentle([before, at, after]: [Quat; 3]) -> bool {
    before.dot(at).abs().max(at.dot(after).abs()) > (ADDED_DETOUR / 4.0).cos()
}
