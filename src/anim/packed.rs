//! The fast way to sample a clip.
//!
//! Constant tracks are folded into a base pose. Linear tracks are put on one shared list of times, which
//! changes no value, so one search serves them all and eight nodes are interpolated at once.

use std::collections::{BTreeMap, HashSet};
use std::panic::UnwindSafe;
use std::sync::{Arc, LazyLock, OnceLock};

use super::lanes::{Kernel, Lanes, Vector, WIDTH, vectorised};
use super::pose::{Pose, ROTATION, ROWS};
use super::sample::{apply, apply_in, first_row, locate, value_in};
use crate::asset::{Asset, Clip, Interpolation, Property, Track};

/// Above this many bytes a table is not built, and the tracks are sampled one by one.
const LARGEST_TABLE: usize = 64 << 20;
/// Enough terms of the slerp series for keys half a turn apart.
const MOST_TERMS: usize = 24;
/// A part of a quaternion that is smaller than this is an exporter's rounding.
const ROUNDING: f32 = 1e-10;

type MakeClip = Box<dyn FnOnce() -> Arc<Clip> + Send + UnwindSafe>;

/// A clip, and its table once it has been played.
#[derive(Debug)]
pub(crate) struct Sampler {
    pub clip: LazyLock<Arc<Clip>, MakeClip>,
    /// The clip, or else the one that it will be made from, which has the same name and span and moves if that does.
    pub original: Arc<Clip>,
    table: OnceLock<Table>,
}

impl Sampler {
    pub fn new(clip: Arc<Clip>) -> Self {
        let original = clip.clone();
        Self { clip: LazyLock::new(Box::new(move || clip)), original, table: OnceLock::new() }
    }

    /// A sampler whose keys are made from another clip when they are first needed.
    pub fn deferred(original: Arc<Clip>, make: impl FnOnce(&Arc<Clip>) -> Clip + Send + UnwindSafe + 'static) -> Self {
        let from = original.clone();
        Self { clip: LazyLock::new(Box::new(move || Arc::new(make(&from)))), original, table: OnceLock::new() }
    }

    /// Writes the whole pose at `time`: what the clip does not key is at rest.
    pub fn sample(&self, asset: &Asset, time: f32, pose: &mut Pose) {
        let table = self.table.get_or_init(|| Table::new(asset, &self.clip));
        vectorised(Interpolate { table, time, pose });
        for group in &table.loose {
            let place = locate(&self.clip.tracks[group[0]].times, time);
            for &track in group {
                apply_in(asset, &self.clip.tracks[track], place, pose);
            }
        }
    }
}

#[derive(Debug)]
struct Table {
    base: Pose,
    times: Vec<f32>,
    /// The blocks whose rotations move, each with the terms of the slerp series that its widest step needs.
    rotations: Vec<(usize, usize)>,
    most_terms: usize,
    /// The other rows that move, counted through all blocks.
    rows: Vec<usize>,
    /// For each time: four rows for each of `rotations`, then `rows`.
    keys: Vec<Lanes>,
    /// The tracks that are not in the table, in groups that have the same times and so share one search.
    loose: Vec<Vec<usize>>,
}

impl Table {
    fn new(asset: &Asset, clip: &Clip) -> Self {
        let mut base = Pose::rest(asset);
        let mut packed = Vec::new();
        let mut loose = Vec::new();
        let mut seen = HashSet::new();
        // Of two tracks for one property, the later counts.
        for (index, track) in clip.tracks.iter().enumerate().rev().filter(|(_, t)| seen.insert((t.node, t.property))) {
            let smooth = track.interpolation == Interpolation::Linear && track.times.is_sorted_by(|a, b| a < b);
            match first_row(track.property) {
                _ if track.is_constant() => apply(asset, track, 0.0, &mut base),
                Some(row) if smooth => packed.push((index, track, row)),
                _ => loose.push(index),
            }
        }
        let mut times = shared_times(packed.iter().map(|&(_, track, _)| track));
        // Rotations sort first, so that their four rows stay together at the front.
        let place =
            |track: &Track, row: usize| (track.property != Property::Rotation, track.node.index() / WIDTH * ROWS + row);
        let spans =
            packed.iter().flat_map(|&(_, track, row)| (row..row + track.property.width()).map(move |row| (track, row)));
        let mut columns: BTreeMap<(bool, usize), usize> = spans.map(|(track, row)| (place(track, row), 0)).collect();
        if times.len() * columns.len() * size_of::<Lanes>() > LARGEST_TABLE {
            loose.extend(packed.drain(..).map(|(index, ..)| index));
            (times, columns) = Default::default();
        }
        for (column, slot) in columns.values_mut().enumerate() {
            *slot = column;
        }

        let still: Vec<Lanes> = columns.keys().map(|&(_, row)| base.blocks.as_flattened()[row]).collect();
        let mut keys = still.repeat(times.len());
        let mut closest: BTreeMap<usize, f32> = BTreeMap::new();
        for &(_, track, row) in &packed {
            let column = columns[&place(track, row)];
            let lane = track.node.index() % WIDTH;
            let width = track.property.width();
            let mut previous = glam::Vec4::ZERO;
            let mut least_cosine = 1.0_f32;
            for (key, &time) in times.iter().enumerate() {
                let mut value = glam::Vec4::ZERO;
                let has_every_key = track.times.len() == times.len();
                let place = if has_every_key { (key, key, 0.0) } else { locate(&track.times, time) };
                value_in(track, place, &mut value.as_mut()[..width]);
                if row == ROTATION && key > 0 {
                    value *= value.dot(previous).signum();
                    least_cosine = least_cosine.min(value.dot(previous));
                }
                for part in 0..width {
                    keys[key * still.len() + column + part].0[lane] = value[part];
                }
                previous = value;
            }
            if row == ROTATION {
                let least = closest.entry(track.node.index() / WIDTH).or_insert(1.0);
                *least = least.min(least_cosine);
            }
        }
        let rotations: Vec<_> = closest.into_iter().map(|(block, cosine)| (block, terms_needed(cosine))).collect();
        let of_base = base.blocks.iter_mut().map(|block| &mut block[ROTATION..][..4]);
        let of_keys = keys.chunks_mut(still.len().max(1)).map(|key| &mut key[..rotations.len() * 4]);
        for rows in of_base.chain(of_keys) {
            drop_rounding(rows);
        }
        let most_terms = rotations.iter().map(|&(_, terms)| terms).max().unwrap_or(0);
        let rows = columns.into_keys().filter(|&(is_vector, _)| is_vector).map(|(_, row)| row).collect();
        let same_times = |&a: &usize, &b: &usize| have_same_times(&clip.tracks[a], &clip.tracks[b]);
        let loose = loose.chunk_by(same_times).map(<[usize]>::to_vec).collect();
        Self { base, times, rotations, most_terms, rows, keys, loose }
    }
}

/// Products of such parts are subnormal numbers, with which processors are slow. Posing KayKit's knight took a quarter
/// longer with them (`rigscope bench` on an AMD EPYC).
fn drop_rounding(rows: &mut [Lanes]) {
    for part in rows.iter_mut().flat_map(|row| &mut row.0).filter(|part| part.abs() < ROUNDING) {
        *part = 0.0;
    }
}

struct Interpolate<'a> {
    table: &'a Table,
    time: f32,
    pose: &'a mut Pose,
}

impl Kernel for Interpolate<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { table, time, pose } = self;
        pose.copy_from(&table.base);
        if table.times.is_empty() {
            return;
        }
        let (key, next, amount) = locate(&table.times, time);
        let split = table.rotations.len() * 4;
        let stride = table.rotations.len() * 4 + table.rows.len();
        let keys: &[V] = bytemuck::cast_slice(&table.keys);
        let from = &keys[key * stride..][..stride];
        let to = &keys[next * stride..][..stride];

        // sin(tθ) / sin θ = t (1 + b₁ (1 + b₂ (…))), where bᵢ = (t² − i²) / (i (2i + 1)) · (cos θ − 1).
        let mut factors = [[0.0; 2]; MOST_TERMS];
        for (factor, &(square, scale)) in factors.iter_mut().zip(&SERIES).take(table.most_terms) {
            *factor = [((1.0 - amount) * (1.0 - amount) - square) * scale, (amount * amount - square) * scale];
        }
        let one = V::splat(1.0);
        let t = V::splat(amount);
        let rest = V::splat(1.0 - amount);
        let quaternions = from.as_chunks::<4>().0.iter().zip(to.as_chunks::<4>().0);
        for (&(block, terms), (a, b)) in table.rotations.iter().zip(quaternions) {
            let below_one = (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]) - one;
            let mut leaving = one;
            let mut arriving = one;
            for factor in factors[..terms].iter().rev() {
                leaving = one + V::splat(factor[0]) * below_one * leaving;
                arriving = one + V::splat(factor[1]) * below_one * arriving;
            }
            let leaving = leaving * rest;
            let arriving = arriving * t;
            let out = &mut pose.blocks[block];
            for part in 0..4 {
                out[ROTATION + part] = (a[part] * leaving + b[part] * arriving).store();
            }
        }
        let out = pose.blocks.as_flattened_mut();
        for (&row, (&a, &b)) in table.rows.iter().zip(from[split..].iter().zip(&to[split..])) {
            out[row] = (a + (b - a) * t).store();
        }
    }
}

/// i² and 1 / (i (2i + 1)) for each term of the slerp series.
const SERIES: [(f32, f32); MOST_TERMS] = {
    let mut series = [(0.0, 0.0); MOST_TERMS];
    let mut term = 0;
    while term < MOST_TERMS {
        let i = term as f32 + 1.0;
        series[term] = (i * i, 1.0 / (i * (2.0 * i + 1.0)));
        term += 1;
    }
    series
};

/// Each term is less than (1 − cos θ) / 2 times the one before; stop where the next is below rounding error.
fn terms_needed(cosine: f32) -> usize {
    let ratio = (1.0 - cosine) / 2.0;
    (1..MOST_TERMS).find(|&terms| ratio.powi(terms as i32 + 1) < 2e-7).unwrap_or(MOST_TERMS)
}

fn have_same_times(a: &Track, b: &Track) -> bool {
    Arc::ptr_eq(&a.times, &b.times) || a.times == b.times
}

fn shared_times<'a>(tracks: impl Iterator<Item = &'a Track>) -> Vec<f32> {
    let mut seen = HashSet::new();
    let mut distinct: Vec<&Track> = tracks.filter(|track| seen.insert(track.times.as_ptr())).collect();
    distinct.dedup_by(|a, b| have_same_times(a, b));
    let mut times: Vec<f32> = distinct.iter().flat_map(|track| track.times.iter().copied()).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::compose::{World, rest_world};
    use crate::testing;

    #[test]
    fn the_table_agrees_with_plain_sampling_on_random_clips() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let asset = testing::random_tree(&mut random);
            let sampler = Sampler::new(Arc::new(testing::random_clip(&asset, &mut random)));
            let mut fast = Pose::default();
            for _ in 0..20 {
                let time = random.f32() * 2.4 - 0.2;
                let mut plain = Pose::rest(&asset);
                for track in &sampler.clip.tracks {
                    apply(&asset, track, time, &mut plain);
                }
                sampler.sample(&asset, time, &mut fast);
                let mut world = World::default();
                world.compose(&asset, &fast, glam::Affine3A::IDENTITY);
                let mut expected = rest_world(&asset).nodes;
                for &node in &asset.order {
                    let a = fast.get(node).to_affine();
                    let b = plain.get(node).to_affine();
                    assert!(a.abs_diff_eq(b, 2e-5), "seed {seed}, node {node}, {time} s: {a} is not {b}");
                    expected[node] = asset.nodes[node].parent.map_or(a, |parent| expected[parent] * a);
                    assert!(world.nodes[node].abs_diff_eq(expected[node], 1e-4), "seed {seed}, node {node}");
                }
            }
        }
    }
}
