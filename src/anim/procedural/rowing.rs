//! Paddles, and the arms that follow them.

use glam::{Quat, Vec3};

use super::curve::{cycle, unit, wave};
use super::paddle::Paddle;
use super::pose::SIDES;
use super::{Arm, BodyPose, BodyState, Figure, quaternion};
use crate::anim::ik::solve_two_bone;
use crate::base::math::{degrees_from_rotation, slerp};

/// How far the torso rocks to either side of its mean, in degrees.
const ROCKING: f32 = 17.0;
/// How far the elbows are held out from under the hands, in degrees.
const ELBOW_FLARE: f32 = 18.0;

impl Arm {
    /// The turns at the shoulder and at the elbow that take the hand towards a point, given from the shoulder.
    fn reach(&self, target: Vec3, side: f32) -> [Quat; 2] {
        let limb = [0.0, self.elbow.unwrap_or(0.0), self.length].map(|length| Vec3::NEG_Y * length);
        let solution = solve_two_bone(limb, target, Vec3::NEG_Z);
        let flare = if self.elbow.is_some() { (ELBOW_FLARE * side).to_radians() } else { 0.0 };
        [Quat::from_scaled_axis(target.normalize_or_zero() * flare) * solution.shoulder, solution.elbow]
    }
}

impl Figure {
    /// A paddle whose grip stays within the arm's reach, for a figure that sits this far down.
    /// `None` for a figure without arms.
    pub fn fitted_paddle(&self, sitting: f32) -> Option<Paddle> {
        let Arm { shoulder, length, .. } = self.arm?;
        let grip = shoulder + Vec3::new(0.0, -0.3, 0.68) * length - Vec3::Y * self.sitting_drop(unit(sitting));
        Some(Paddle::new(grip + Vec3::new(-0.47, -0.18, 0.0) * length, 0.5 * length))
    }

    pub(super) fn row(&self, state: &BodyState, pose: &mut BodyPose) {
        let rowing = unit(state.rowing);
        let paddle = self.paddle.or_else(|| self.fitted_paddle(state.sitting)).filter(|_| rowing > 0.0);
        let Some((arm, paddle)) = self.arm.zip(paddle) else { return };
        let paddles = paddle.at(state.stroke);
        let hips = self.hips();
        // The back leads the arms a little. A long back rocks less, or it would carry the shoulders past the grips.
        let rocking = ROCKING * unit(arm.length / (arm.shoulder.y - hips.y).abs());
        pose.torso.x += rowing * rocking * wave(cycle(state.stroke.into(), 1.0) + 0.04).1;
        let torso_from_figure = (quaternion(pose.body) * quaternion(pose.torso)).conjugate();
        for ((posed, paddle), side) in pose.arms.iter_mut().zip(paddles).zip(SIDES) {
            let shoulder = arm.shoulder * Vec3::new(-side, 1.0, 1.0);
            let [upper, lower] =
                arm.reach(torso_from_figure * (paddle.grip - pose.offset - hips) + hips - shoulder, side);
            posed.upper = degrees_from_rotation(slerp(quaternion(posed.upper), upper, rowing));
            posed.lower = degrees_from_rotation(slerp(quaternion(posed.lower), lower, rowing));
        }
        pose.paddles = Some(paddles);
    }
}
