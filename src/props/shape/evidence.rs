//! Weighing what speaks for and against one way to hold a prop.

use std::sync::OnceLock;

use super::{Kind, PropShape};

/// −1 at `against`, 1 at `in_favour`, linear between them and constant beyond.
pub(super) fn vote(value: f32, against: f32, in_favour: f32) -> f32 {
    let share = (value - against) / (in_favour - against);
    if share.is_nan() { -1.0 } else { share.clamp(0.0, 1.0) * 2.0 - 1.0 }
}

/// As [`vote`], for a ratio: halfway is the geometric mean.
pub(super) fn vote_on_ratio(ratio: f32, against: f32, in_favour: f32) -> f32 {
    vote(ratio.max(1e-9).ln(), against.ln(), in_favour.ln())
}

/// A score that is 1 for a textbook example, about 0 for a poor one, and far below for the impossible.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    votes: f32,
    weights: f32,
    objections: f32,
}

impl Evidence {
    /// A trait that such props usually have.
    pub fn usually(&mut self, weight: f32, vote: f32) {
        self.votes += weight * vote;
        self.weights += weight;
    }

    /// A trait that such props must have. It earns nothing, and its lack costs up to a whole point.
    pub fn always(&mut self, vote: f32) {
        self.objections += (1.0 - vote) / 2.0;
    }

    /// A trait that hardly any other kind has. Its lack costs nothing.
    pub fn tellingly(&mut self, worth: f32, vote: f32) {
        self.objections -= worth * (1.0 + vote) / 2.0;
    }

    /// Whether it is past saving, so that a costly search can be spared.
    pub fn is_hopeless(&self) -> bool {
        self.objections > 0.9
    }

    pub fn score(&self) -> f32 {
        self.votes / self.weights.max(1e-6) - self.objections
    }
}

/// 0 if there are no values.
pub(super) fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// 0 if there are no values.
pub(super) fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}

/// The largest of some sizes, or 0.
pub(super) fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, f32::max)
}

/// One way to hold a prop.
#[derive(Debug)]
pub(super) struct Reading {
    pub shape: PropShape,
    pub score: f32,
    /// The shape with its directions made exact, once it is offered.
    pub exact: OnceLock<PropShape>,
}

impl Reading {
    pub fn new(shape: PropShape, evidence: &Evidence) -> Self {
        Self { shape, score: evidence.score(), exact: OnceLock::new() }
    }

    /// Whether it reads the prop as this kind. One reader serves both kinds of gun.
    pub fn suits(&self, kind: Option<Kind>) -> bool {
        kind.is_none_or(|kind| kind == self.shape.kind || (kind.is_gun() && self.shape.kind.is_gun()))
    }
}
