//! Saved corrections of a clip: keys that move, turn or pin a bone.

mod adjustment;
mod curve;
mod editing;
mod fix;
mod footprints;
mod lists;
mod naming;
mod playing;
mod two_hands;

pub(super) use self::adjustment::Phase;
pub(crate) use self::adjustment::{Adjustment, Axes, Fixing};
pub(crate) use self::curve::{Change, Curve};
pub(crate) use self::editing::Scope;
pub(super) use self::lists::Fixes;
pub(crate) use self::naming::{bone_key, find_bone};
