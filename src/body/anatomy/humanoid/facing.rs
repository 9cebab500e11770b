//! Which way a humanoid faces, and so which of its sides is the left.

use glam::Vec3;

use super::super::fingers;
use super::super::role::Digit;
use super::super::skeleton::Skeleton;
use super::joints::LimbPair;
use crate::anim::mirror::sides::{self, Side};
use crate::asset::NodeId;
use crate::base::math::Bounds;

/// What each sign is worth at most. Feet outweigh names, since some artists name the sides as the viewer sees them.
const FEET: f32 = 4.0;
const NAMES: f32 = 2.5;
const KNEES: f32 = 2.0;
const THUMBS: f32 = 0.75;
const ELBOWS: f32 = 0.75;
const HABIT: f32 = 0.5;

/// Whether the first of each pair of limbs is the left one.
pub(super) fn is_first_side_left(skeleton: &Skeleton, arms: &LimbPair, legs: &LimbPair) -> bool {
    let position = |bone: NodeId| skeleton.position(bone);
    let trunk = skeleton.middle(arms.upper()) - skeleton.middle(legs.upper());
    let across = position(legs.upper()[0]) - position(legs.upper()[1]);
    // Where the body faces if the first side is the left.
    let ahead = across.cross(trunk).normalize_or_zero();
    // From -1 to 1, where a step of `plain` counts in full.
    let vote = |step: Vec3, plain: f32| (step.dot(ahead) / plain).clamp(-1.0, 1.0);
    let bulge = |limbs: &LimbPair, place: usize| {
        let top = position(limbs.upper()[place]);
        (position(limbs.lower()[place]) - top).reject_from(position(limbs.end()[place]) - top)
    };

    let mut votes = HABIT * ahead.z * 2.0;
    for (place, own_side) in Side::BOTH.into_iter().enumerate() {
        let ankle = legs.end()[place];
        let skin = Bounds::of(skeleton.body_points(ankle));
        let foot = if skin.is_empty() { skeleton.tip(ankle) } else { skin.centre() };
        let shin = position(ankle) - position(legs.lower()[place]);
        votes += FEET * vote((foot - position(ankle)).reject_from(shin), 0.05 * legs.length);
        votes += KNEES * vote(bulge(legs, place), 0.08 * legs.length);
        votes -= ELBOWS * vote(bulge(arms, place), 0.08 * arms.length);

        let wrist = arms.end()[place];
        let fingers = fingers::find(skeleton, wrist, None);
        if let Some(thumb) = fingers.iter().find(|finger| finger.digit == Digit::Thumb) {
            votes += THUMBS * vote(skeleton.tip(thumb.joints[0]) - position(wrist), 0.1 * arms.length);
        }
        for bone in [arms.upper()[place], legs.upper()[place]] {
            let named = sides::side(&skeleton.asset.nodes[bone].name);
            votes += named.map_or(0.0, |side| if side == own_side { NAMES / 2.0 } else { -NAMES / 2.0 });
        }
    }
    votes >= 0.0
}
