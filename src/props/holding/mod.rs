//! How a body holds a prop: the size that suits it, the place in the fist, the fingers and the second hand.
//!
//! These are pure functions of a prop's shape and of what the anatomy has measured. Unless an item says otherwise, its
//! points and sizes are in the character's model, in the anatomy's standing pose.

mod carry;
mod grasp;
mod held;
mod seat;
mod second_hand;
mod size;

pub(crate) use self::grasp::{Style, close_fingers};
pub(crate) use self::held::Held;
pub(crate) use self::seat::{Seat, ShieldHold};
pub(crate) use self::second_hand::SecondGrip;
pub(crate) use self::size::{Size, Sizing};
