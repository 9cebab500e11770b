//! Procedural animation.
