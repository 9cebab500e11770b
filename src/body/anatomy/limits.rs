//! How far joints turn, in radians.

/// An elbow is never quite locked, and folds no further than this.
pub(crate) const LEAST_BEND: f32 = 12.0_f32.to_radians();
pub(crate) const MOST_BEND: f32 = 145.0_f32.to_radians();
/// How far the collar bone swings to lengthen the reach.
pub(crate) const MOST_SHRUG: f32 = 22.0_f32.to_radians();

/// The most that a correction turns each joint away from where the clip has it.
pub(crate) const HIPS: f32 = 28.0_f32.to_radians();
pub(crate) const SPINE: f32 = 14.0_f32.to_radians();
pub(crate) const NECK: f32 = 28.0_f32.to_radians();
pub(crate) const SHOULDER: f32 = 85.0_f32.to_radians();
pub(crate) const WRIST: f32 = 100.0_f32.to_radians();
pub(crate) const THIGH: f32 = 55.0_f32.to_radians();
pub(crate) const ANKLE: f32 = 45.0_f32.to_radians();
pub(crate) const STRAND: f32 = 150.0_f32.to_radians();
