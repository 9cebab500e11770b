//! The one solver: whatever moves a limb to meet something.

mod arm;
mod limb;

pub(crate) use self::arm::{Arm, Slide};
pub(crate) use self::limb::reach;
