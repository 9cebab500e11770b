//! One limb of a posture brought to one target, by the two-bone solution.

use glam::{Quat, Vec3};

use crate::anim::ik::solve_about_hinge;
use crate::base::math::arc;
use crate::body::anatomy::Limb;
use crate::body::posture::Posture;

/// The sine of the bend up to which a limb's own hinge counts for more than the way in which it happens to be bent.
const DOUBTFUL_BEND: f32 = 0.3;

/// The axis about which a limb with these three joints bends further. `bulge` is the direction in which the middle
/// joint of the straight limb goes.
///
/// A nearly straight limb of a capture is bent a little, in any direction, and that must not decide which way it folds.
pub(super) fn hinge([top, joint, end]: [Vec3; 3], bulge: Vec3) -> Vec3 {
    let upper = (joint - top).normalize_or_zero();
    let lower = (end - joint).normalize_or_zero();
    let own = bulge.cross(upper).normalize_or(upper.any_orthonormal_vector());
    let shown = upper.cross(lower);
    let doubt = (DOUBTFUL_BEND - shown.length()).max(0.0);
    (own * (shown.dot(own).abs() + doubt) + shown.reject_from_normalized(own)).normalize_or(own)
}

/// Bends a limb so that its end, which is now at `end`, comes as near to `target` as it can. The end keeps its turn.
/// `bulge` is the direction in which the joint of a straight limb goes. Only the limb's own three bones are moved.
pub(crate) fn reach(posture: &mut Posture, limb: &Limb, end: Vec3, target: Vec3, bulge: Vec3) {
    let top = posture.places[limb.upper];
    let Some(lower) = limb.lower else {
        posture.turns[limb.upper] = arc(end - top, target - top) * posture.turns[limb.upper];
        return;
    };
    let joints = [top, posture.places[lower], end];
    let solution = solve_about_hinge(joints, target, hinge(joints, bulge));
    swing(posture, limb, [solution.shoulder, solution.shoulder * solution.elbow]);
}

/// Turns the upper and the lower bone of a limb, each by its turn in the upright space. The end keeps its own.
pub(crate) fn swing(posture: &mut Posture, limb: &Limb, [of_upper, of_lower]: [Quat; 2]) {
    let Some(lower) = limb.lower else { return };
    let top = posture.places[limb.upper];
    let joint = posture.places[lower];
    posture.turns[limb.upper] = of_upper * posture.turns[limb.upper];
    posture.turns[lower] = of_lower * posture.turns[lower];
    posture.places[lower] = top + of_upper * (joint - top);
    if let Some(bone) = limb.end {
        posture.places[bone] = posture.places[lower] + of_lower * (posture.places[bone] - joint);
    }
}
