//! The few curves that all motions are made of.

use std::f64::consts::TAU;

use crate::base::math::smoothstep;

/// `value` kept between 0 and 1. What is not a number becomes 0.
pub(super) fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// Goes from 0 at `from` to 1 at `to`, and is level at both.
pub(super) fn ease(value: f32, from: f32, to: f32) -> f32 {
    smoothstep(unit((value - from) / (to - from)))
}

/// Goes from 0 up to 1 at `peak`, and back to 0 when `progress` is 1.
pub(super) fn pulse(progress: f32, peak: f32) -> f32 {
    ease(progress, 0.0, peak) - ease(progress, peak, 1.0)
}

/// How far into its current repeat something is, from 0 to 1. A period of 0 stays at the start.
pub(super) fn cycle(value: f64, period: f32) -> f64 {
    let repeats = value / f64::from(period);
    if repeats.is_finite() { repeats - repeats.floor() } else { 0.0 }
}

/// The sine and the cosine of a number of whole turns.
pub(super) fn wave(turns: f64) -> (f32, f32) {
    let (sin, cos) = (turns * TAU).sin_cos();
    (sin as f32, cos as f32)
}
