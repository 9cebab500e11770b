//! Paddles, and the arms that follow them.

use glam::{Quat, Vec3};

use super::body::SIDES;
use super::curve::{cycle, unit, wave};
use super::{Arm, BodyPose, BodyState, Figure, quaternion};
use crate::anim::ik::solve_two_bone;
use crate::base::math::{degrees_from_rotation, slerp};

/// How far the torso rocks to either side of its mean, in degrees.
const ROCKING: f32 = 17.0;
/// How far the elbows are held out from under the hands, in degrees.
const ELBOW_FLARE: f32 = 18.0;

/// The right paddle of a [`Figure`]: a shaft that turns about an oarlock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Paddle {
    /// The pivot, in the figure's space. It stays put when the body moves. Its x is negative.
    pub oarlock: Vec3,
    /// The length of shaft from the oarlock to the grip.
    pub inboard: f32,
    /// How far the shaft swings fore and aft of straight out, in degrees. Default 32.
    pub sweep: f32,
    /// How far the shaft slopes down to the blade on average, in degrees. Default 20.
    pub tilt: f32,
    /// How much lower the blade is in the pull, and higher in the return, in degrees. Default 11.
    pub dip: f32,
}

/// Where a paddle is, in the figure's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PaddlePose {
    /// Where the hand holds it.
    pub grip: Vec3,
    /// The unit vector along the shaft, from the grip through the oarlock to the blade.
    pub shaft: Vec3,
}

impl Paddle {
    /// A paddle with the default angles.
    pub fn new(oarlock: Vec3, inboard: f32) -> Self {
        Self { oarlock, inboard, sweep: 32.0, tilt: 20.0, dip: 11.0 }
    }

    /// The left paddle and the right after a number of strokes. The first half of a stroke is the pull.
    ///
    /// ```
    /// use rigscope::glam::Vec3;
    /// use rigscope::procedural::Paddle;
    ///
    /// let paddle = Paddle::new(Vec3::new(-0.5, 0.4, 0.3), 0.3);
    /// let [_, right] = paddle.at(0.7);
    /// assert!((right.grip + right.shaft * 0.3).abs_diff_eq(paddle.oarlock, 1e-6));
    /// ```
    pub fn at(&self, stroke: f32) -> [PaddlePose; 2] {
        let (pulling, reaching) = wave(cycle(stroke.into(), 1.0));
        let shaft = quaternion(Vec3::new(0.0, -self.sweep * reaching, 0.0))
            * quaternion(Vec3::Z * (self.tilt + self.dip * pulling))
            * Vec3::NEG_X;
        let grip = self.oarlock - shaft * self.inboard;
        SIDES.map(|side| Vec3::new(-side, 1.0, 1.0)).map(|flip| PaddlePose { grip: grip * flip, shaft: shaft * flip })
    }
}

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
