//! Using a weapon: what a clip does, and how the body has to move for the weapon to do it.
//!
//! A clip's [`Purpose`] and its poses give a [`Cue`] for each frame. [`wield`] puts the trunk and the arms into the
//! stance that the cues ask for, and leaves the rest to the solver: the off hand, and staying out of body and floor.
//! Everything is in the body's upright space.

mod aiming;
mod archery;
mod carrying;
mod cheek;
mod clearance;
mod cue;
mod cues;
mod easing;
mod edge;
mod free_hand;
mod front;
mod gait;
mod goals;
mod harm;
mod hindrances;
mod job;
mod lifting;
mod motions;
mod names;
mod off_hand;
mod passing;
mod posing;
mod probes;
mod purpose;
mod rigid;
mod room;
mod sighting;
mod stance;
mod steadying;
mod still;
mod support;
mod thrust;
mod trunk;
mod weapon;
mod wield;

pub(crate) use self::cue::Cue;
pub(crate) use self::cues::{Brief, cues, overrule};
pub(crate) use self::motions::{purpose_by_motion, shots};
pub(crate) use self::names::Named;
pub(crate) use self::off_hand::{Holding, is_along_a_shaft};
pub(crate) use self::purpose::{Action, Purpose};
pub(crate) use self::rigid::{Rider, Rigid, bearing_of, facing, yaw_of};
pub(crate) use self::sighting::Original;
pub(crate) use self::still::Still;
pub(crate) use self::weapon::{Outline, SecondHold, Weapon, Wielded};
pub(crate) use self::wield::wield;
