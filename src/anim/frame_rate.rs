//! The rate that frame numbers mean, and fitting one to key times.

use std::collections::HashSet;
use std::fmt;

use crate::asset::{Asset, Clip};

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
/// Any whole rate in this range is believed if the keys are baked at it.
const UNUSUAL_RATES: std::ops::RangeInclusive<f64> = 6.0..=240.0;
/// Animators key by hand at rates up to this. Faster clips are captures and resamplings, and say nothing of the others.
const HIGHEST_USUAL: f64 = 30.0;
const ASSUMED: FrameRate = FrameRate { fps: 30.0, source: RateSource::Assumed };
const MOST_KEYS: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RateSource {
    Chosen,
    Declared,
    Fitted,
    Assumed,
}

/// The rate that frame numbers mean, and where it comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FrameRate {
    pub fps: f64,
    pub source: RateSource,
}

/// What a file says about its frame rate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FileRate {
    pub rate: FrameRate,
    /// The rate of its keys, where that disagrees with what it declares.
    pub keyed_at: Option<f64>,
}

impl FrameRate {
    fn fitted(fps: Option<f64>) -> Self {
        fps.map_or(ASSUMED, |fps| Self { fps, source: RateSource::Fitted })
    }

    /// This rate or, if it is only assumed, that of the clips around it.
    pub fn or(self, around: Self) -> Self {
        let is_telling = around.source != RateSource::Fitted || around.fps <= HIGHEST_USUAL;
        if self.source == RateSource::Assumed && is_telling { around } else { self }
    }
}

impl FileRate {
    /// The rate of a file, and that of each of its clips.
    pub fn of(asset: &Asset) -> (Self, Vec<FrameRate>) {
        let clips = || asset.clips.iter().map(|clip| &**clip);
        if let Some(fps) = asset.declared_fps {
            let rate = FrameRate { fps, source: RateSource::Declared };
            return (
                Self { rate, keyed_at: KeyTimes::of(clips()).rate_other_than(fps) },
                vec![rate; asset.clips.len()],
            );
        }
        let keys: Vec<KeyTimes> = clips().map(|clip| KeyTimes::of([clip].into_iter())).collect();
        let own: Vec<Option<f64>> = keys.iter().map(KeyTimes::rate).collect();
        let usual_clips = clips().zip(&own).filter(|(_, fps)| fps.is_none_or(|fps| fps <= HIGHEST_USUAL));
        let usual = KeyTimes::of(usual_clips.map(|(clip, _)| clip)).rate().filter(|&fps| fps <= HIGHEST_USUAL);
        // Only a clip whose keys are too few to tell, or are on twos, has to go by the others.
        let of_clip = |(keys, &own): (&KeyTimes, &Option<f64>)| match own {
            Some(fps) if fps > LOWEST_USUAL || !usual.is_some_and(|usual| keys.fit(usual)) => FrameRate::fitted(own),
            _ => FrameRate::fitted(usual),
        };
        let rate = FrameRate::fitted(usual.or_else(|| KeyTimes::of(clips()).rate()));
        (Self { rate, keyed_at: None }, keys.iter().zip(&own).map(of_clip).collect())
    }
}

impl fmt::Display for RateSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chosen => "set by you",
            Self::Declared => "declared by the file",
            Self::Fitted => "fitted to the keys",
            Self::Assumed => "assumed",
        })
    }
}

impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} fps, {}", (self.fps * 1000.0).round() / 1000.0, self.source)
    }
}

/// Sketchfab adds keys at this rate to those of the animator, counting from each track's first.
const RESAMPLING_RATE: f64 = 30.0;
/// This many keys off that grid show the animator's rate, even where not every frame has a key.
const FEWEST_OWN_KEYS: usize = 8;

/// The animator's own keys, if a track is those and a resampling. Together they fit only a multiple of both rates.
fn without_resampling(keys: &[f32]) -> Option<Vec<f32>> {
    let start = f64::from(*keys.first()?);
    let end = f64::from(*keys.last()?);
    let is_on = |time: f64, rate: f64| (time * rate - (time * rate).round()).abs() < 0.01 + time.abs() * rate * 2e-7;
    let own: Vec<f64> =
        keys.iter().map(|&key| f64::from(key)).filter(|key| !is_on(key - start, RESAMPLING_RATE)).collect();
    let is_resampled = (keys.len() - own.len()) as f64 >= 0.9 * (end - start) * RESAMPLING_RATE;
    if own.is_empty() || !is_resampled {
        return None;
    }
    let rate = COMMON_RATES.into_iter().find(|&rate| own.iter().chain([&start, &end]).all(|&key| is_on(key, rate)))?;
    let on_frames: Vec<f32> = keys.iter().copied().filter(|&key| is_on(key.into(), rate)).collect();
    let is_baked = on_frames.len() as f64 > (end - start) * rate;
    (is_baked || own.len() >= FEWEST_OWN_KEYS).then_some(on_frames)
}

/// The distinct key times of some clips, on their file's timeline.
pub(crate) struct KeyTimes {
    times: Vec<f64>,
    /// The gaps between neighbouring keys of a track, in rising order.
    gaps: Vec<f64>,
}

impl KeyTimes {
    pub fn of<'a>(clips: impl Iterator<Item = &'a Clip>) -> Self {
        let mut times = Vec::new();
        let mut gaps = Vec::new();
        let mut seen = HashSet::new();
        for clip in clips {
            for track in clip.tracks.iter().filter(|track| seen.insert(track.times.as_ptr())) {
                if times.len() < MOST_KEYS {
                    let keys = &track.times[..track.times.len().min(MOST_KEYS)];
                    let keys = without_resampling(keys).unwrap_or_else(|| keys.to_vec());
                    times.extend(keys.iter().map(|&time| clip.start + f64::from(time)));
                    gaps.extend(keys.windows(2).map(|pair| f64::from(pair[1] - pair[0])));
                }
            }
        }
        times.sort_unstable_by(f64::total_cmp);
        times.dedup_by(|a, b| (*a - *b).abs() < 2e-3);
        gaps.sort_unstable_by(f64::total_cmp);
        Self { times, gaps }
    }

    /// How far each key is from the nearest frame of this rate, in frames.
    fn misses(&self, rate: f64) -> impl Iterator<Item = f64> {
        // Late times are stored less exactly.
        self.times
            .iter()
            .map(move |time| ((time * rate - (time * rate).round()).abs() - time.abs() * rate * 2e-7).max(0.0))
    }

    /// Whether nearly all keys fall on frames of this rate.
    fn fit(&self, rate: f64) -> bool {
        self.misses(rate).filter(|&miss| miss < 0.03).count() * 10 >= self.times.len() * 9
    }

    /// The rate at which a good part of the keys are one frame apart, as in a baked clip.
    fn baked_rate(&self) -> Option<f64> {
        let steps = |rate: f64| {
            let up_to = |frames: f64| self.gaps.partition_point(|gap| gap * rate < frames);
            up_to(1.02) - up_to(0.98)
        };
        let unusual = self.gaps.get(self.gaps.len() / 2).map(|gap| gap.recip().round());
        let unusual = unusual.filter(|rate| UNUSUAL_RATES.contains(rate) && self.fit(*rate));
        let rates = || COMMON_RATES.into_iter().chain(unusual);
        let most = rates().map(steps).max().filter(|&most| most >= 3 && most * 4 >= self.gaps.len())?;
        // 30 and 29.97 have the same steps, and differ in how the keys drift. Rounded times leave a tie.
        let drift = |rate: f64| self.misses(rate).sum::<f64>();
        let is_closer = |rate: f64, best: f64| self.fit(rate) && drift(rate) < 0.5 * drift(best);
        let likely = rates().filter(|&rate| steps(rate) * 10 >= most * 9);
        let best = likely.reduce(|best, rate| if is_closer(rate, best) { rate } else { best })?;
        // A few hand-set keys may be evenly spaced by chance.
        (self.fit(best) || most >= 20 && most * 2 >= self.gaps.len()).then_some(best)
    }

    /// The rate that the keys were baked at, if they do not fall on the frames of the declared one.
    pub fn rate_other_than(&self, declared: f64) -> Option<f64> {
        // Keys between the frames are no disagreement.
        let is_multiple = |ratio: f64| ratio > 0.9 && (ratio / ratio.round() - 1.0).abs() <= 0.02;
        self.baked_rate().filter(|rate| !is_multiple(rate / declared) && !self.fit(declared))
    }

    /// The rate that the keys were made at, if they tell. Keys on whole seconds alone do not.
    pub fn rate(&self) -> Option<f64> {
        self.baked_rate().or_else(|| {
            let fitting = || COMMON_RATES.into_iter().filter(|&rate| rate > LOWEST_USUAL && self.fit(rate));
            let lowest = fitting().next()?;
            let is_multiple = |rate: f64| (rate / lowest - (rate / lowest).round()).abs() < 2e-3;
            fitting().all(is_multiple).then_some(lowest)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asset::{Interpolation, Property, Track};

    fn keys(times: impl IntoIterator<Item = f64>) -> KeyTimes {
        let times = times.into_iter().map(|time| time as f32).collect();
        let property = Property::Scale;
        let interpolation = Interpolation::Linear;
        let tracks =
            vec![Track { node: crate::asset::NodeId::new(0), property, interpolation, times, values: [].into() }];
        KeyTimes::of([&Clip { name: String::new(), start: 0.0, duration: 0.0, tracks }].into_iter())
    }

    fn baked(rate: f64, frames: u32) -> impl Iterator<Item = f64> {
        (0..=frames).map(move |frame| f64::from(frame) / rate)
    }

    #[test]
    fn baked_keys_give_their_rate() {
        for rate in COMMON_RATES.into_iter().chain([8.0, 18.0, 40.0, 72.0, 240.0]) {
            for frames in [12, 100, 20_000] {
                assert_eq!(keys(baked(rate, frames)).rate(), Some(rate), "{frames} frames");
            }
        }
        let rounded = baked(30.0, 20).map(|time| (time * 1e4).round() / 1e4);
        assert_eq!(keys(rounded).rate(), Some(30.0));
        assert_eq!(keys(baked(30.0, 60).map(|time| time + 0.01)).rate(), Some(30.0));
    }

    #[test]
    fn a_resampling_at_30_does_not_hide_the_animators_rate() {
        for rate in [12.0, 20.0, 24.0, 25.0, 48.0, 50.0] {
            for first in [0.0, 1.0 / rate] {
                let own = baked(rate, 3 * rate as u32).map(|time| first + time);
                let mut merged: Vec<f64> = own.chain(baked(30.0, 90).map(|time| first + time)).collect();
                merged.sort_by(f64::total_cmp);
                merged.dedup_by(|a, b| (*a - *b).abs() < 1e-6);
                assert_eq!(keys(merged).rate(), Some(rate));
            }
        }
    }

    #[test]
    fn sparse_keys_give_a_rate_only_if_one_alone_fits() {
        assert_eq!(keys([0.0, 7.0, 12.0, 29.0].map(|frame| frame / 24.0)).rate(), Some(24.0));
        assert_eq!(keys([0.0, 7.0, 12.0, 29.0].map(|frame| frame / 25.0)).rate(), Some(25.0));
        assert_eq!(keys([0.0, 1.0]).rate(), None);
        assert_eq!(keys([0.0, 0.5, 1.0, 1.5, 2.0]).rate(), None);
        assert_eq!(keys([]).rate(), None);
    }

    #[test]
    fn a_declared_rate_is_doubted_only_if_the_keys_miss_its_frames() {
        assert_eq!(keys(baked(30.0, 60)).rate_other_than(24.0), Some(30.0));
        assert_eq!(keys(baked(96.0, 60)).rate_other_than(24.0), None);
        assert_eq!(keys(baked(12.0, 60)).rate_other_than(24.0), None);
        assert_eq!(keys(baked(30_000.0 / 1001.0, 600)).rate_other_than(30.0), None);
    }
}
