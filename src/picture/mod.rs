//! From frames to pixels, with or without a window.

pub(crate) mod headless;
pub(crate) mod options;
pub(crate) mod render;
pub(crate) mod view;
