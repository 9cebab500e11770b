//! Writing out what a document leaves to be fitted: the props that it `use`s, and the ready-made sockets that it names.
//!
//! `fit`, `--attach` and the window all come through here, which is why they agree.

mod cache;
mod described;
pub(crate) mod edits;
mod fitter;
mod grips;
mod habits;
mod handedness;
mod keys;
mod numbers;
mod outfit;
mod overhand;
mod recorded;
mod scabbard;
mod sockets;

pub(crate) use self::cache::FitCache;
pub(crate) use self::described::{Described, usual_points};
pub(crate) use self::fitter::Fitter;
pub(crate) use self::numbers::{METRES, angles, in_model, significant};
pub(crate) use self::outfit::Outfit;
pub(crate) use self::recorded::Mismatch;
pub(crate) use self::sockets::{Place, READY_MADE};
