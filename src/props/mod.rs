//! What a prop is, by its shape, and how a body holds it.

mod clip_names;
pub(crate) mod drawing;
mod geometry;
pub(crate) mod holding;
mod landmarks;
mod moving_part;
mod parts;
mod pose;
mod riding;
mod rigging;
pub(crate) mod shape;
pub(crate) mod sheathing;
pub(crate) mod wielding;

pub(crate) use self::clip_names::{ClipNames, Likeness, is_a_rigged_weapon};
pub(crate) use self::geometry::PropGeometry;
pub(crate) use self::landmarks::{Change, Landmarks};
pub(crate) use self::moving_part::MovingPart;
pub(crate) use self::parts::{Part, Parts};
pub(crate) use self::pose::PropPose;
pub(crate) use self::riding::bone_under;
