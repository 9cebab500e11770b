//! Corrections that come for one frame and go again, as they do for a foot that brushes the floor in a fast run.

use glam::{Quat, Vec3};

use super::linkage::{Linkage, Motion};
use crate::base::math::{angle_between, slerp};
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// In radians: how much longer than its straight way a joint's way through one frame may become.
const LONGEST_DETOUR: f32 = 0.45;

/// Where a joint goes out and back in `postures` but not in `plain`, gives it the mean of its neighbours' corrections.
pub(crate) fn remove_spikes(linkage: &Linkage, timeline: Timeline, plain: &[Posture], postures: &mut [Posture]) {
    let mut displacements = Vec::new();
    for (place, joint) in linkage.joints.iter().enumerate() {
        let above = joint.parent.map(|parent| &linkage.joints[parent]);
        let Some(above) = above.filter(|above| !matches!(above.motion, Motion::Shift)) else { continue };
        let local = |posture: &Posture| posture.turns[above.bone].conjugate() * posture.turns[joint.bone];
        for frame in 0..postures.len() {
            let around = [-1, 0, 1].map(|step| timeline.frame(frame as isize + step));
            let own = around.map(|frame| local(&postures[frame]));
            if is_gentle(own) {
                continue;
            }
            let authored = around.map(|frame| local(&plain[frame]));
            if detour(own) - detour(authored) < LONGEST_DETOUR {
                continue;
            }
            let [before, after] = [0, 2].map(|which| authored[which].conjugate() * own[which]);
            let posture = &mut postures[frame];
            let wanted = posture.turns[above.bone] * authored[1] * slerp(before, after, 0.5);
            let mut corrections = vec![Vec3::ZERO; linkage.joints.len()];
            corrections[place] = (wanted * posture.turns[joint.bone].conjugate()).to_scaled_axis();
            linkage.displace(posture, &corrections, &mut displacements);
            linkage.apply(&displacements, posture);
        }
    }
}

/// Whether a step is too short for a detour that counts.
fn is_gentle([before, at, after]: [Quat; 3]) -> bool {
    before.dot(at).abs().max(at.dot(after).abs()) > (LONGEST_DETOUR / 4.0).cos()
}

fn detour([before, at, after]: [Quat; 3]) -> f32 {
    angle_between(before, at) + angle_between(at, after) - angle_between(before, after)
}
