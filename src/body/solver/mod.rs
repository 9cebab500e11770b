//! The one solver: whatever moves a limb to meet something.
//!
//! [`bake`] corrects a whole clip once, so that it meets any number of [`Goal`]s by the least turns. One limb and one
//! target have an exact answer, which is cheap enough for every frame: [`reach`] in a posture, and in a pose
//! [`Arm`], which moves as a person would, or [`Chain`], for any two bones.

mod allowing;
mod arm;
mod bake;
mod calm;
mod chain;
mod controls;
mod dodge;
mod dodging;
mod equations;
mod freeing;
mod goal;
mod jumps;
mod limb;
mod linkage;
mod lurches;
mod rows;
mod spikes;
mod starts;
mod steps;
mod tracking;
mod turns;

pub(crate) use self::allowing::{Allowed, floors_under};
pub(crate) use self::arm::{Arm, Elbow, Slide};
pub(crate) use self::bake::{Finish, bake};
pub(crate) use self::calm::calmness;
pub(crate) use self::chain::Chain;
pub(crate) use self::controls::{Control, Controls, Handling};
pub(crate) use self::dodge::Dodge;
pub(crate) use self::dodging::{Passage, dodges, steady_dodge};
pub(crate) use self::freeing::free_arms;
pub(crate) use self::goal::{Along, Anchor, Axis, Goal, Obstacle};
pub(crate) use self::jumps::spread_jumps;
pub(crate) use self::limb::reach;
pub(crate) use self::linkage::{Linkage, Rigging};
pub(crate) use self::lurches::Swings;
pub(crate) use self::spikes::remove_spikes;
pub(crate) use self::starts::{Outcome, outcome_from, outcomes};
pub(crate) use self::tracking::Tracker;
pub(crate) use self::turns::Turns;
