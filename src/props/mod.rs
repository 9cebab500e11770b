//! What a prop is, by its shape, and how a body holds it.

pub(crate) mod holding;
pub(crate) mod shape;
