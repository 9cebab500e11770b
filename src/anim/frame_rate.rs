//! Fitting a frame rate to key times.

use std::collections::HashSet;

use crate::asset::Clip;

/// Lowest first: keys on the frames of one rate are also on the frames of its multiples.
const COMMON_RATES: [f64; 16] = [
    10.0,
    12.0,
    15.0,
    20.0,
    24.0,
    24_000.0 / 1001.0,
    25.0,
    30.0,
    30_000.0 / 1001.0,
    48.0,
    50.0,
    60.0,
    60_000.0 / 1001.0,
    90.0,
    100.0,
    120.0,
];
/// Rates below this are believed only when most keys are one frame apart.
const LOWEST_USUAL: f64 = 23.0;
const MOST_KEYS: usize = 200_000;

/// The distinct key times of some clips, on their file's timeline.
pub(crate) struct KeyTimes {
    times: Vec<f64>,
    /// The gaps between neighbouring keys of a track.
    gaps: Vec<f64>,
}

impl KeyTimes {
    pub fn of<'a>(clips: impl Iterator<Item = &'a Clip>) -> Self {
        let (mut times, mut gaps, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for clip in clips {
            for track in clip.tracks.iter().filter(|track| seen.insert(track.times.as_ptr())) {
                if times.len() < MOST_KEYS {
                    times.extend(track.times.iter().map(|&time| clip.start + f64::from(time)));
                    gaps.extend(track.times.windows(2).map(|pair| f64::from(pair[1] - pair[0])));
                }
            }
        }
        times.sort_unstable_by(f64::total_cmp);
        times.dedup_by(|a, b| (*a - *b).abs() < 2e-3);
        Self { times, gaps }
    }

    /// Whether nearly all keys fall on frames of this rate.
    fn fit(&self, rate: f64) -> bool {
        let on_frame = |time: &&f64| (*time * rate - (*time * rate).round()).abs() < 0.03 + time.abs() * rate * 2e-7;
        self.times.iter().filter(on_frame).count() * 10 >= self.times.len() * 9
    }

    /// Whether a good part of the keys are exactly one frame of this rate apart, as in a baked clip.
    fn step_at(&self, rate: f64) -> bool {
        let steps = self.gaps.iter().filter(|&&gap| (gap * rate - 1.0).abs() < 0.02).count();
        steps >= 3 && steps * 4 >= self.gaps.len()
    }

    /// The rate that the keys were baked at, if they do not fall on the frames of the declared one.
    pub fn rate_other_than(&self, declared: f64) -> Option<f64> {
        let baked_at = |&rate: &f64| (rate / declared - 1.0).abs() > 0.02 && self.step_at(rate);
        COMMON_RATES.into_iter().find(baked_at).filter(|_| !self.fit(declared))
    }

    /// The rate that the keys were made at, if they tell. Keys on whole seconds alone do not.
    pub fn rate(&self) -> Option<f64> {
        let fitting = || COMMON_RATES.into_iter().filter(|&rate| self.fit(rate));
        fitting().find(|&rate| self.step_at(rate)).or_else(|| {
            let lowest = fitting().find(|&rate| rate > LOWEST_USUAL)?;
            let is_multiple = |rate: f64| (rate / lowest - (rate / lowest).round()).abs() < 2e-3;
            fitting().filter(|&rate| rate > LOWEST_USUAL).all(is_multiple).then_some(lowest)
        })
    }
}
