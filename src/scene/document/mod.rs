//! The scene file: what the user has said about a character, by names and paths. It knows nothing of models.

mod actions;
pub(crate) mod check;
pub(crate) mod definitions;
mod file;
mod finishing;
mod fixes;
mod lists;
mod loadout;
mod merge;
mod pins;
pub(crate) mod procedural_keys;
mod prop_file;
mod prop_keys;
mod prop_parts;
mod retargeting;
mod schema;
mod springs;
pub(crate) mod toml;

pub(crate) use actions::ClipAction;
pub(crate) use file::SceneFile;
pub(crate) use finishing::*;
pub(crate) use fixes::{Cleaning, Fix, FixKey};
pub(crate) use lists::one_or_many;
pub(crate) use pins::Pin;
pub(crate) use prop_file::{Description, PropFile, RecordedShape};
pub use prop_keys::WhichHand;
pub(crate) use prop_keys::{Axis, OffHand, Point, Prop};
pub(crate) use prop_parts::{Grab, Play, Sights};
pub use retargeting::RetargetRule;
pub(crate) use retargeting::{Release, Retargeting};
pub(crate) use schema::*;
pub(crate) use springs::Spring;

/// `wanted`, or else the first of `wanted_2`, `wanted_3`, … that is not taken.
pub(crate) fn unique_name(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !taken(name)).unwrap_or_default()
}
