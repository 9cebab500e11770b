//! Things that are worn: skinned meshes from other files, put on a character's own skeleton.
//!
//! `partners` finds a garment's bones in the wearer, `binding` brings the two skeletons together, with `draping`
//! where joints do not say how, and `dressing` makes
//! one model of both. `layers` and `cover` say what lies under what, `poking` where that fails in a
//! pose, and `hiding` what is never seen.

mod binding;
mod cover;
mod draping;
mod dressing;
mod hiding;
mod layers;
mod partners;
mod poking;

pub(crate) use self::cover::Cover;
pub(crate) use self::dressing::Dressed;
pub(crate) use self::hiding::Drifts;
pub(crate) use self::partners::looks_like_a_garment;
pub(crate) use self::poking::{Poke, PokeFinder};
