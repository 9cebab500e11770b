//! Understanding a prop from its triangles: what it is, and where and which way round a hand holds it.
//!
//! `division` tells the prop from what else is in its file. Each kind has a reader, which proposes ways to hold the prop
//! and measures named features of each. The `ranker` turns those into probabilities, and the likeliest reading wins.

mod blade;
mod bow;
mod division;

mod faces;
mod features;
mod gun;
mod hafted;
mod hints;
mod kind;
mod profile;
mod ranker;
mod ranking;
mod reading;
mod relief;
mod search;
mod shield;
mod solid;
#[cfg(test)]
mod tests;
mod vessel;

pub(crate) use self::division::{Division, Portion, magazine, string};
pub(crate) use self::faces::{Faces, Purpose, Tag, area};
pub(crate) use self::hints::Hints;
pub use self::kind::Kind;
pub(crate) use self::kind::{Armament, Carried, Feature, Hold, SecondHand, Stowed};
pub(crate) use self::ranking::Readings;
pub(crate) use self::reading::{Doubt, Edges, HAND_WIDTH, PropShape, SightKind, hangs_from_its_grip};
