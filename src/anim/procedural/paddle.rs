//! Paddles: how one is mounted, and how it lies.

use glam::Vec3;

use super::curve::{cycle, wave};
use super::pose::{PaddlePose, SIDES};
use super::quaternion;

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
