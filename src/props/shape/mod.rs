//! Understanding a prop from its triangles: what it is, and where and which way round a hand holds it.
//!
//! Each kind has a reader, which proposes ways to hold the prop and scores them by rules about proportions. The best
//! reading wins. It is sure if it is good in itself, and well ahead of every reading that holds the prop otherwise.

mod blade;
mod bow;
mod division;
mod evidence;
mod faces;
mod gun;
mod hafted;
mod hints;
mod kind;
mod profile;
mod ranking;
mod reading;
mod relief;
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
pub(crate) use self::reading::{Doubt, Edges, HAND_WIDTH, PropShape, SightKind};
