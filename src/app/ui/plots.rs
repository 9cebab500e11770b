//! What the plots of curves share.

use egui_plot::{GridInput, GridMark, Plot};

/// The most grid lines that fit across a plot.
const MOST_STEPS: f64 = 6.0;

/// A plot that always shows all of its curves, so that a click on it can move the playhead.
pub(super) fn fixed(id: &str, height: f32) -> Plot<'static> {
    Plot::new(id).height(height).allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false)
}

/// A few round values. The plot's own are powers of ten, which leave a small plot with no number but 0.
pub(super) fn round_marks(input: GridInput) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let least = (high - low) / MOST_STEPS;
    let decade = 10_f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * decade);
    let step_size = steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    let first = (low / step_size).ceil();
    let values = (0..=MOST_STEPS as u8).map(|step| (first + f64::from(step)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}
