//! How usual the proportions of a body are, as logarithms of likelihood, which add up.

/// No single proportion counts for more than this against a body, however stylised.
const WORST_LIKELIHOOD: f32 = -8.0;

/// How usual a proportion is, where `spread` is the standard deviation of its logarithm.
pub(super) fn likelihood(value: f32, usual: f32, spread: f32) -> f32 {
    (-0.5 * ((value / usual).ln() / spread).powi(2)).max(WORST_LIKELIHOOD)
}
