//! What every other folder stands on: errors, typed ids, geometry, words, bounds on input, and files.

pub(crate) mod alignment;
pub(crate) mod diagnostic;
pub(crate) mod id;
pub(crate) mod io;
pub(crate) mod limits;
pub(crate) mod math;
pub(crate) mod redact;
pub(crate) mod spatial;
pub(crate) mod words;
