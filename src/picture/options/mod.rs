//! What a user can say besides a scene file. Each option is declared once, as a field: that makes it a flag, a key of
//! a suite, and something that the window can start with and write to a suite.
//!
//! A field's documentation is its flag's help. Its default must mean that nothing was said.

mod moment;
mod picture;
mod scene;
mod shard;

pub(crate) use self::moment::MomentOptions;
pub(crate) use self::picture::{LookOptions, Point, ShotOptions, Size};
pub(crate) use self::scene::SceneOptions;
pub(crate) use self::shard::Shard;
pub(crate) use crate::scene::document::one_or_many;
