//! Spreading out the jumps that posing each frame by itself leaves in a limb.
//!
//! A joint that is turned about half way round from the clip's can get there by either side, and may change sides
//! between two frames.

use glam::Vec3;

use super::linkage::{Joint, Linkage};
use crate::base::math::{angle_between, fade, short_way};
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// In radians a second: a joint jumps if it turns this much faster than twice the fastest of its limb in the clip.
const ADDED_SPEED: f32 = 9.0;
/// In radians a second: about how fast it turns instead.
const SPREAD_SPEED: f32 = 6.0;
/// How often a clip is gone through at most.
const MOST_ROUNDS: usize = 3;

/// Where a joint jumps in `postures` and not in `plain`, lets it turn over some frames.
pub(crate) fn spread_jumps(linkage: &Linkage, timeline: Timeline, plain: &[Posture], postures: &mut [Posture]) {
    let local = |joint: &Joint, posture: &Posture| {
        let above = joint.parent.map_or(linkage.body.chest(), |parent| linkage.joints[parent].bone);
        posture.turns[above].conjugate() * posture.turns[joint.bone]
    };
    let step = |joint: &Joint, postures: &[Posture], frame: usize| {
        angle_between(local(joint, &postures[frame - 1]), local(joint, &postures[frame]))
    };
    for (place, joint) in linkage.joints.iter().enumerate() {
        let limb = || linkage.joints.iter().filter(|other| other.chain & joint.chain != 0);
        let allowed = |frame: usize| {
            2.0 * limb().map(|other| step(other, plain, frame)).fold(0.0, f32::max) + ADDED_SPEED * timeline.step()
        };
        for frame in (0..MOST_ROUNDS).flat_map(|_| 1..plain.len()) {
            let size = step(joint, postures, frame);
            if size < ADDED_SPEED * timeline.step() || size < allowed(frame) {
                continue;
            }
            let jump = short_way(local(joint, &postures[frame - 1]).conjugate() * local(joint, &postures[frame]));
            let radius = timeline.radius(0.5 * size / SPREAD_SPEED).max(1);
            for offset in -radius..radius {
                let number = frame as isize + offset;
                let made = 1.0 - fade(offset as f32 + 0.5, -radius as f32 - 0.5, radius as f32 + 0.5);
                let share = if offset < 0 { made } else { made - 1.0 };
                if let Some(posture) = usize::try_from(number).ok().and_then(|number| postures.get_mut(number)) {
                    let mut corrections = vec![Vec3::ZERO; linkage.joints.len()];
                    corrections[place] = posture.turns[joint.bone] * jump * share;
                    linkage.correct(posture, &corrections);
                }
            }
        }
    }
}
