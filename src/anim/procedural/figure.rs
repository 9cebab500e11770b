//! The shape and the manner of a body.

use glam::Vec3;

use super::{Gait, Paddle, Swing};

/// The settings of [`animate_body`](super::animate_body): a body's measures, and how it moves.
///
/// A figure faces +Z with its left at +X. It stands on y = 0, and its limbs hang straight down.
/// The default is a biped 1.8 m tall, with legs and arms of one piece.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// Any number of legs. With more than two, some behind others, the figure sits and crouches as an animal does.
    pub legs: Vec<Leg>,
    /// The right arm; the left is its mirror image. A figure without arms strikes with its head.
    pub arm: Option<Arm>,
    /// The leg length that sets the stride.
    pub leg_length: f32,
    /// How the legs swing.
    pub gait: Gait,
    /// The arms' swing in a walk, as a share of the legs'. Default 1.
    pub arm_swing: f32,
    /// How far a thigh rises to lift its foot on the way forward, at full swing, in degrees. Default 0.
    pub knee_bend: f32,
    /// From 0 to 1: how much the body sinks and the ankles turn, to keep swung feet flat on the floor. Default 0.
    pub bob: f32,
    /// How far the body rolls from side to side at full swing, in degrees. Default 0.
    pub sway: f32,
    /// The timing of a strike.
    pub swing: Swing,
    /// The angle between the top and the bottom of a strike, in degrees. Default 100.
    pub swing_angle: f32,
    /// The seconds that one breath takes. All idle motion repeats with it, and 0 turns it off. Default 4.
    pub breath_time: f32,
    /// The right paddle; the left is its mirror image. `None` means [`Figure::fitted_paddle`].
    pub paddle: Option<Paddle>,
}

/// One leg of a [`Figure`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// The pivot.
    pub hip: Vec3,
    /// 1 steps forward first, and -1 back.
    pub phase: f32,
    /// The lengths from hip to knee and from knee to ankle. `None` for a leg of one piece.
    pub joints: Option<[f32; 2]>,
    /// From front to back. It sets how high a sitting figure's hips are.
    pub thickness: f32,
}

impl Leg {
    /// A leg of one piece that reaches from `hip` to the floor.
    pub fn new(hip: Vec3, phase: f32) -> Self {
        Self { hip, phase, joints: None, thickness: 0.3 * hip.y }
    }
}

/// The right arm of a [`Figure`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arm {
    /// The pivot. Its x is negative.
    pub shoulder: Vec3,
    /// From the shoulder to the middle of the hand.
    pub length: f32,
    /// From the shoulder to the elbow. `None` for an arm of one piece.
    pub elbow: Option<f32>,
}

impl Arm {
    /// An arm of one piece.
    pub fn new(shoulder: Vec3, length: f32) -> Self {
        Self { shoulder, length, elbow: None }
    }
}

impl Default for Figure {
    fn default() -> Self {
        let legs = [1.0, -1.0].map(|side| Leg::new(Vec3::new(0.12 * side, 0.7, 0.0), side));
        Self::new(legs.into(), Some(Arm::new(Vec3::new(-0.34, 1.3, 0.0), 0.6)))
    }
}

impl Figure {
    /// A figure with these limbs and the default manner. Its leg length is the mean height of its hips.
    ///
    /// ```
    /// use rigscope::glam::Vec3;
    /// use rigscope::procedural::{Figure, Leg};
    ///
    /// let legs = vec![Leg::new(Vec3::new(0.05, 0.2, 0.0), 1.0), Leg::new(Vec3::new(-0.05, 0.2, 0.0), -1.0)];
    /// let chicken = Figure::new(legs, None);
    /// assert_eq!(chicken.leg_length, 0.2);
    /// ```
    pub fn new(legs: Vec<Leg>, arm: Option<Arm>) -> Self {
        Self {
            leg_length: middle(&legs).y,
            gait: Gait::default(),
            arm_swing: 1.0,
            knee_bend: 0.0,
            bob: 0.0,
            sway: 0.0,
            swing: Swing::default(),
            swing_angle: 100.0,
            breath_time: 4.0,
            paddle: None,
            legs,
            arm,
        }
    }

    /// A trotting creature whose front hips are `spacing` ahead of its hind hips, and whose feet never meet.
    /// Its legs are front left, front right, hind left and hind right.
    pub fn quadruped(leg_length: f32, spacing: f32, leg_thickness: f32) -> Self {
        let leg = |(side, end): (f32, f32)| Leg {
            thickness: leg_thickness,
            ..Leg::new(Vec3::new(side * leg_thickness, leg_length, end * spacing / 2.0), side * end)
        };
        let mut figure = Self::new([(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(leg).into(), None);
        figure.gait.foot_gap = Some(spacing - leg_thickness);
        figure
    }

    /// The point between the hips: the pivot of the whole body and of the torso.
    pub fn hips(&self) -> Vec3 {
        middle(&self.legs)
    }

    /// How far the front legs are ahead of the hind legs, if there are such.
    pub(super) fn wheelbase(&self) -> Option<f32> {
        let places = || self.legs.iter().map(|leg| leg.hip.z);
        let length = places().fold(f32::MIN, f32::max) - places().fold(f32::MAX, f32::min);
        (self.legs.len() > 2 && length > 0.0).then_some(length)
    }
}

fn middle(legs: &[Leg]) -> Vec3 {
    legs.iter().map(|leg| leg.hip).sum::<Vec3>() / legs.len().max(1) as f32
}
