//! Laying a cape, a tail or long hair on the floor, where it would go under it.

use crate::body::dangling::Strand;
use crate::body::posture::Posture;
use crate::body::solver::{Axis, Finish, Goal, Obstacle, Rigging, bake};
use crate::body::timeline::Timeline;

/// The weights of the goals.
const STAYS_ABOVE: f32 = 5000.0;
const STAYS_FLAT: f32 = 3.0;
/// In heights: how deep it may press into the floor.
const LEEWAY: f32 = 0.003;

/// `levels` has the floor's height in each frame.
pub(super) fn lay_on_floor(
    rigging: &Rigging,
    strand: &Strand,
    timeline: Timeline,
    levels: &[f32],
    postures: &mut [Posture],
) {
    let body = rigging.body;
    let leeway = LEEWAY * body.height();
    let is_under = |(posture, &level): (&Posture, &f32)| {
        strand.patches.iter().any(|patch| body.lowest(posture, patch, level) < level - leeway)
    };
    let Some(&top) = strand.bones.first().filter(|_| postures.iter().zip(levels).any(is_under)) else { return };
    let linkage = rigging.strand(&strand.bones);
    // Springs keep it out of the floor themselves, and could not follow a jerk.
    let has_springs = body.asset().springs.joints.iter().any(|joint| strand.bones.contains(&joint.node));
    let finish = if has_springs { Finish::Exact } else { Finish::Limp };
    bake(&linkage, timeline, postures, finish, |frame, posture, goals| {
        let obstacle = Obstacle::Floor { height: levels[frame] };
        goals.extend(strand.patches.iter().map(|patch| Goal::StayOut { patch, obstacle, leeway, weight: STAYS_ABOVE }));
        // Cloth slides along the floor, and does not turn on edge.
        let across = posture.turns[top] * strand.across;
        let [axis, with] = [Axis::on(top, across), Axis::fixed(across)];
        goals.push(Goal::Align { axis, with, within: 0.0, weight: STAYS_FLAT });
    });
}
