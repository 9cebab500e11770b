//! Procedural animation for block-style games, which compute bone rotations from an entity's state.
//!
//! Everything here is a pure function of its inputs: nothing keeps state or reads a clock, so frames can be
//! computed in any order and on any thread.
//!
//! | Function | Gives | Its settings |
//! |---|---|---|
//! | [`leg_swing`] | The angle of a walking leg | [`Gait`] |
//! | [`swing_lift`] | The height of a striking arm | [`Swing`] |
//! | [`animate_body`] | The pose of a figure or a creature | [`Figure`] |
//! | [`animate_hand`] | The place of the first-person arm and its item | [`Hand`] |
//!
//! Each function uses the default settings. The settings have a method of the same name, with the same arguments.
//! Structs may gain fields, so start from a default or a constructor and set what you need:
//!
//! ```
//! use rigscope::procedural::{BodyState, Figure};
//!
//! let mut pig = Figure::quadruped(0.35, 0.6, 0.2);
//! pig.gait.full_swing_speed = 1.0;
//!
//! let mut state = BodyState::walking(12.7, 0.8);
//! state.look_yaw = 30.0;
//! let pose = pig.animate_body(&state, 15.9);
//!
//! assert_eq!(pose.legs.len(), 4);
//! assert_eq!(pose.head.y, 30.0);
//! ```
//!
//! Lengths are metres, times seconds and angles degrees. A rotation `[x, y, z]` turns about X, then Y, then Z, on
//! fixed axes; [`quaternion`] converts one.

mod body;
mod curve;
mod figure;
mod gait;
mod hand;
mod legs;
mod paddle;
mod pose;
mod rowing;
mod swing;
mod timer;

use glam::{Quat, Vec3};

pub use self::body::animate_body;
pub use self::figure::{Arm, Figure, Leg};
pub(crate) use self::gait::LEG_LENGTHS_PER_STRIDE;
pub use self::gait::{Gait, leg_swing, stride_length};
pub use self::hand::{Hand, HandPose, HandState, animate_hand};
pub use self::paddle::Paddle;
pub use self::pose::{ArmPose, BodyPose, BodyState, LegPose, PaddlePose};
pub use self::swing::{Swing, swing_lift};
pub use self::timer::{Action, Timer};

/// The quaternion for a rotation in degrees from a [`BodyPose`] or a [`HandPose`].
///
/// ```
/// use rigscope::glam::Vec3;
///
/// // A negative angle about X swings a hanging limb forward.
/// let turn = rigscope::procedural::quaternion(Vec3::new(-90.0, 0.0, 0.0));
/// assert!((turn * Vec3::NEG_Y).abs_diff_eq(Vec3::Z, 1e-6));
/// ```
pub fn quaternion(degrees: Vec3) -> Quat {
    crate::base::math::rotation_from_degrees(degrees)
}
