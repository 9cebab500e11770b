//! Fitting the ranker's curves on generated props. `scripts/fit-ranker` runs it.
//!
//! The candidates of each prop are found once and put in a table. Then the curves are moved, by Adam's gradient descent,
//! to make the right candidates probable.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use fastrand::Rng;
use rayon::prelude::*;

use super::arsenal::{SORTS, Sort};
use super::workshop::Workshop;
use super::{Label, nameless, restyle, scramble};
use crate::props::shape::features::{CurveName, Features};
use crate::props::shape::ranker::{Curve, Ranker};
use crate::props::shape::search::candidates;
use crate::props::shape::solid::Solid;
use crate::props::shape::{Division, HAND_WIDTH, Hold, PropShape};

/// The props that each share of the examples has. Their seeds are not those of any test.
const PROPS_PER_SHARE: u64 = 60;
const FIRST_SEED: u64 = 1_000_000;
/// Knots lie at these quantiles of a feature's values, among which the right candidates count as much as the wrong.
const QUANTILES: [f32; 7] = [0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99];

const ROUNDS: usize = 40;
const BATCH: usize = 48;
const STEP: f32 = 0.04;

// Real props differ from generated ones, so the ranker must not lean on one feature or on a sharp threshold.

/// How far a value is shaken, in intervals between knots, and how often it is replaced by any other.
const JITTER: f32 = 0.8;
const MISREAD: f32 = 0.05;
/// The cost of each curve's slopes, and of its bends.
const FLATNESS: f32 = 2e-4;
const SMOOTHNESS: f32 = 6e-4;
/// How many times as much those of a sort cost, so that what holds for all guns is learnt from all of them.
const OF_A_SORT: f32 = 5.0;
/// How often a prop is shown without its right candidates, so that a low score comes to mean that none is right.
const WITHHELD: f32 = 0.08;

/// A candidate, and how right it is, from 0 to 1.
pub struct Example {
    pub features: Features,
    pub merit: f32,
}

/// 0 for a wrong reading, and up to 1 as it comes nearer to the label.
fn merit(label: &Label, shape: &PropShape) -> f32 {
    let is_same_kind = shape.kind == label.kind || (shape.kind.is_gun() && label.kind.is_gun());
    if !is_same_kind || label.fault_of(shape).is_some() || (label.has_handle && shape.doubt.is_some()) {
        return 0.0;
    }
    let mut misses = vec![label.handle.distance(shape.grip) / (0.4 * label.palm)];
    if label.has_handle && label.handle.length() > 0.0 {
        misses.push(shape.thumb.cross(label.handle.direction()).length() / 0.3);
        misses.push((HAND_WIDTH * shape.length / shape.life_size / label.palm).ln() / 0.7);
    }
    if matches!(label.kind.hold(), Hold::Hilt | Hold::Gun) {
        misses.push(shape.handle.high.distance(label.handle.high) / (0.6 * label.palm));
        misses.push(shape.handle.low.distance(label.handle.low) / label.palm);
    }
    if let Some(front) = label.front.filter(|_| label.kind.is_gun()) {
        misses.push(shape.front.cross(front.normalize()).length() / 0.08);
    }
    let miss = if label.has_handle { misses.iter().map(|miss| miss * miss).sum() } else { 0.0_f32 };
    (-miss).exp().max(0.02)
}

pub fn examples(sort: &Sort, seed: u64) -> Vec<Example> {
    let mut shop = Workshop::new(seed);
    let label = (sort.make)(&mut shop);
    let label = restyle(&mut shop, label);
    let label = scramble(&mut shop, label);
    let faces = nameless(&shop.triangles);
    let solid = Solid::new(&faces.triangles_at(&Division::of(&faces).own)).unwrap();
    let example = |shape: &PropShape, features| Example { merit: merit(&label, shape), features };
    candidates(&solid).into_iter().map(|candidate| example(&candidate.shape, candidate.features)).collect()
}

/// The candidates of each generated prop.
pub fn table() -> Vec<Vec<Example>> {
    let mut props = Vec::new();
    for sort in SORTS {
        let first = FIRST_SEED + props.len() as u64;
        props.extend((first..first + sort.shares * PROPS_PER_SHARE).map(|seed| (sort, seed)));
    }
    props.into_par_iter().map(|(sort, seed)| examples(sort, seed)).collect()
}

type Name = CurveName<'static>;

/// A level curve for each feature.
fn curves(table: &[Vec<Example>]) -> BTreeMap<Name, Curve> {
    let mut values: BTreeMap<Name, [Vec<f32>; 2]> = BTreeMap::new();
    for example in table.iter().flatten() {
        for (name, value) in example.features.terms() {
            values.entry(name).or_default()[usize::from(example.merit > 0.0)].push(value);
        }
    }
    let curve = |groups: [Vec<f32>; 2]| {
        let mut mixed = Vec::new();
        for mut group in groups.into_iter().filter(|group| !group.is_empty()) {
            group.sort_unstable_by(f32::total_cmp);
            mixed.extend((0..=200).map(|step| group[step * (group.len() - 1) / 200]));
        }
        mixed.sort_by(f32::total_cmp);
        let at = |share: f32| (mixed[(share * (mixed.len() - 1) as f32) as usize] * 1e3).round() / 1e3;
        let mut knots: Vec<f32> = QUANTILES.map(at).into();
        // Knots that are nearly one would let rounding errors count.
        let least = 0.03 * (knots[knots.len() - 1] - knots[0]);
        knots.dedup_by(|next, last| *next - *last <= least);
        Curve { weights: vec![0.0; knots.len()], knots }
    };
    values.into_iter().map(|(name, groups)| (name, curve(groups))).collect()
}

/// One feature of one candidate: where its curve's weights begin, its last knot, and where its value lies.
#[derive(Clone, Copy)]
struct Term {
    first: u16,
    last_knot: u16,
    place: f32,
}

impl Term {
    /// The first of the two weights that it mixes, and the share of the second.
    fn shaken(self, random: &mut Rng) -> (usize, f32) {
        let [chance, amount] = [random.f32(), random.f32()];
        let last = f32::from(self.last_knot);
        let place = match self.last_knot {
            _ if chance < MISREAD => amount * last,
            // A flag is not a matter of degree.
            0 | 1 => self.place,
            _ => (self.place + JITTER * (amount + chance - 1.0)).clamp(0.0, last),
        };
        (usize::from(self.first) + place as usize, place - (place as usize) as f32)
    }
}

struct Row {
    terms: Vec<Term>,
    merit: f32,
}

/// Adds the slope of one prop's loss, which is minus the logarithm of the merit that the ranker can expect.
fn add_slope(rows: &[Row], weights: &[f32], slope: &mut [f32], random: &mut Rng) {
    let is_withheld = random.f32() < WITHHELD;
    let rows: Vec<&Row> = rows.iter().filter(|row| !is_withheld || row.merit == 0.0).collect();
    let shaken: Vec<Vec<(usize, f32)>> =
        rows.iter().map(|row| row.terms.iter().map(|term| term.shaken(random)).collect()).collect();
    let score = |terms: &Vec<(usize, f32)>| {
        terms.iter().map(|&(at, share)| weights[at] + share * (weights[at + 1] - weights[at])).sum::<f32>()
    };
    let odds: Vec<f64> = shaken.iter().map(|terms| f64::from(score(terms)).exp()).collect();
    let all = 1.0 + odds.iter().sum::<f64>();
    let right: f64 = rows.iter().zip(&odds).map(|(row, odds)| f64::from(row.merit) * odds).sum();
    for ((row, terms), odds) in rows.iter().zip(&shaken).zip(odds) {
        let wanted = if right > 0.0 { f64::from(row.merit) * odds / right } else { 0.0 };
        let excess = (odds / all - wanted) as f32;
        for &(at, share) in terms.iter().filter(|_| excess.abs() > 1e-4) {
            slope[at] += excess * (1.0 - share);
            slope[at + 1] += excess * share;
        }
    }
}

/// The slope of what one curve's steepness and bends cost.
fn add_restraint(weights: &[f32], strictness: f32, slope: &mut [f32]) {
    for (at, pair) in weights.windows(2).enumerate() {
        slope[at] -= strictness * FLATNESS * (pair[1] - pair[0]);
        slope[at + 1] += strictness * FLATNESS * (pair[1] - pair[0]);
    }
    for (at, three) in weights.windows(3).enumerate() {
        let bend = three[0] - 2.0 * three[1] + three[2];
        for (offset, factor) in [1.0, -2.0, 1.0].into_iter().enumerate() {
            slope[at + offset] += strictness * SMOOTHNESS * factor * bend;
        }
    }
}

/// The text of `ranker.tsv`.
pub fn fit(table: &[Vec<Example>]) -> String {
    let curves = curves(table);
    let mut ranges = BTreeMap::new();
    let mut count = 0;
    for (name, curve) in &curves {
        ranges.insert(name, count..count + curve.knots.len());
        count += curve.knots.len();
    }
    let row = |example: &Example| {
        let term = |(name, value): (Name, f32)| {
            let range = &ranges[&name];
            Term { first: range.start as u16, last_knot: range.len() as u16 - 1, place: curves[&name].place(value) }
        };
        Row { terms: example.features.terms().map(term).collect(), merit: example.merit }
    };
    let mut props: Vec<Vec<Row>> = table.iter().map(|examples| examples.iter().map(row).collect()).collect();

    let sorts: BTreeSet<&str> = table.iter().flatten().filter_map(|example| example.features.sort).collect();
    let mut random = Rng::with_seed(FIRST_SEED);
    // The last knot of the last curve has a neighbour, with no share.
    let [mut weights, mut momentum, mut spread] = [(); 3].map(|()| vec![0.0_f32; count + 1]);
    for round in 0..ROUNDS {
        let step = STEP * (1.0 - round as f32 / ROUNDS as f32);
        random.shuffle(&mut props);
        for batch in props.chunks_exact(BATCH) {
            let mut slope = vec![0.0; count + 1];
            for rows in batch {
                add_slope(rows, &weights, &mut slope, &mut random);
            }
            slope = slope.into_iter().map(|sum| sum / BATCH as f32).collect();
            for ((owner, _), range) in &ranges {
                let strictness = if sorts.contains(owner) { OF_A_SORT } else { 1.0 };
                add_restraint(&weights[range.clone()], strictness, &mut slope[range.clone()]);
            }
            for at in 0..count {
                momentum[at] += 0.1 * (slope[at] - momentum[at]);
                spread[at] += 0.01 * (slope[at] * slope[at] - spread[at]);
                weights[at] -= step * momentum[at] / (spread[at].sqrt() + 1e-4);
            }
        }
    }

    let mut text =
        "# Written by scripts/fit-ranker: a reader, a feature, values of it, and what each adds to the score.\n"
            .to_owned();
    let list = |numbers: &[f32]| numbers.iter().map(|number| format!("{number:.3}")).collect::<Vec<_>>().join(" ");
    for (name @ (reader, feature), curve) in &curves {
        writeln!(text, "{reader}\t{feature}\t{}\t{}", list(&curve.knots), list(&weights[ranges[name].clone()]))
            .unwrap();
    }
    text
}

/// With `RIGSCOPE_FIT_RANKER` set, this writes the curves again first.
#[test]
fn the_ranker_has_a_curve_for_each_feature_and_for_no_other() {
    let mut text = include_str!("../ranker.tsv").to_owned();
    if std::env::var_os("RIGSCOPE_FIT_RANKER").is_some() {
        text = fit(&table());
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/props/shape/ranker.tsv"), &text).unwrap();
    }
    let ranker = Ranker::parse(&text);
    let few: Vec<Vec<Example>> = SORTS.iter().map(|sort| examples(sort, 0)).collect();
    let mut fitted: Vec<(&str, &str)> = ranker.curves.keys().copied().collect();
    fitted.sort_unstable();
    assert_eq!(fitted, curves(&few).into_keys().collect::<Vec<_>>(), "run scripts/fit-ranker");
    assert!(ranker.curves.values().all(|curve| !curve.knots.is_empty() && curve.knots.len() == curve.weights.len()));
}
