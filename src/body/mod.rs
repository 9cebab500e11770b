//! The one model of a body, and what moves it.

pub(crate) mod anatomy;
pub(crate) mod character;
pub(crate) mod contacts;
pub(crate) mod dangling;
pub(crate) mod garments;
mod landmarks;
mod leaders;
pub(crate) mod posture;
pub(crate) mod retarget;
pub(crate) mod solver;
pub(crate) mod timeline;
