//! Reading and writing the user's files.

pub(crate) mod demo;
mod guard;
mod names;
pub(crate) mod paths;
mod reading;
pub(crate) mod text;
mod write;

pub(crate) use self::guard::{FileKind, Guard};
pub(crate) use self::reading::read;
