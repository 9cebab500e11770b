//! The stage that makes a body use its weapons. [`crate::props::wielding`] works out how; here it is given the scene's
//! clips and props, and its result is baked once for each clip, so that a frame only has a few rotations to add.

mod asking;
pub(super) mod corrections;
mod cueing;
mod drawing;
mod finishing;
mod footage;
mod gear;
mod in_hand;
mod judging;
mod original;
mod solving;
mod state;

pub(crate) use self::judging::Miss;
pub(super) use self::state::Wielding;
