//! The ranker: for each feature of each reader, a curve that says what a value adds to a candidate's score.
//!
//! Scores are logarithms of odds, so those of different readers compare. A score of 0 is as likely as that no candidate
//! is right. `scripts/fit-ranker` fits the curves on generated props, and writes them to `ranker.tsv`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::features::{CurveName, Features};

static FITTED: LazyLock<Ranker<'static>> = LazyLock::new(|| Ranker::parse(include_str!("ranker.tsv")));

/// Straight between its knots, and level beyond them.
#[derive(Clone, Debug, Default)]
pub(super) struct Curve {
    /// The values of the feature, in rising order, and what each adds.
    pub knots: Vec<f32>,
    pub weights: Vec<f32>,
}

impl Curve {
    /// Where a value lies among the knots, counted from 0.
    pub fn place(&self, value: f32) -> f32 {
        let next = self.knots.partition_point(|&knot| knot <= value);
        match next.checked_sub(1) {
            None => 0.0,
            Some(last) if next == self.knots.len() => last as f32,
            Some(last) => last as f32 + (value - self.knots[last]) / (self.knots[next] - self.knots[last]),
        }
    }

    fn at(&self, value: f32) -> f32 {
        let place = self.place(value);
        let weight = |knot: usize| self.weights.get(knot).copied().unwrap_or(0.0);
        weight(place as usize) * (1.0 - place.fract()) + weight(place as usize + 1) * place.fract()
    }
}

pub(super) struct Ranker<'a> {
    pub curves: HashMap<CurveName<'a>, Curve>,
}

impl<'a> Ranker<'a> {
    pub fn fitted() -> &'static Ranker<'static> {
        &FITTED
    }

    /// Each line has a reader, a feature, the knots and the weights, between tabs.
    pub fn parse(text: &'a str) -> Self {
        let numbers = |list: &str| list.split(' ').filter_map(|number| number.parse().ok()).collect();
        let curve = |line: &'a str| match line.split('\t').collect::<Vec<_>>()[..] {
            [reader, feature, knots, weights] => {
                Some(((reader, feature), Curve { knots: numbers(knots), weights: numbers(weights) }))
            }
            _ => None,
        };
        Self { curves: text.lines().filter(|line| !line.starts_with('#')).filter_map(curve).collect() }
    }

    pub fn score(&self, features: &Features) -> f32 {
        features.terms().filter_map(|(name, value)| Some(self.curves.get(&name)?.at(value))).sum()
    }
}
