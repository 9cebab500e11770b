//! Laying a cape, a tail or long hair on the floor, where it would go under it.

use glam::Vec3;

use crate::body::dangling::Strand;
use crate::body::posture::Posture;
use crate::body::solver::{Axis, Finish, Goal, Obstacle, Rigging, bake};
use crate::body::timeline::Timeline;

/// The weights of the goals.
const STAYS_ABOVE: f32 = 5000.0;
const FOLDS: f32 = 1.0;
/// In seconds on each side: how early it begins to fold.
const FOLDING: f32 = 0.2;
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
    let under: Vec<f32> = postures.iter().zip(levels).map(is_under).map(f32::from).collect();
    let Some(&top) = strand.bones.first().filter(|_| under.contains(&1.0)) else { return };
    let nearness = timeline.envelope(&under, FOLDING);
    let linkage = rigging.strand(&strand.bones);
    bake(&linkage, timeline, postures, Finish::Limp, |frame, posture, goals| {
        let obstacle = Obstacle::Floor { height: levels[frame] };
        goals.extend(strand.patches.iter().map(|patch| Goal::StayOut { patch, obstacle, leeway, weight: STAYS_ABOVE }));
        // Under one who lies it folds towards the feet, and not over the head.
        let down = posture.turns[top] * Vec3::NEG_Y;
        let weight = FOLDS * nearness[frame] * down.with_y(0.0).length_squared();
        let axis = Axis::on(top, posture.turns[top] * strand.direction);
        goals.push(Goal::Align { axis, with: Axis::fixed(down), within: 0.0, weight });
    });
}
