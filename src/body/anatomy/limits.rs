//! How far joints turn, in radians.

/// An elbow is never quite locked, and folds no further than this.
pub(crate) const LEAST_BEND: f32 = 12.0_f32.to_radians();
pub(crate) const MOST_BEND: f32 = 145.0_f32.to_radians();
/// How far the collar bone swings to lengthen the reach.
pub(crate) const MOST_SHRUG: f32 = 22.0_f32.to_radians();
