//! The times at which audits and exports look at a clip.

use std::collections::HashSet;

use crate::scene::SceneClip;

/// Times closer than this, in seconds, differ by rounding alone.
pub(crate) const SAME_TIME: f32 = 2e-5;
/// A clip with more frames than this is looked at in wider steps, and at its keys.
const MOST_FRAMES: usize = 20_000;

impl SceneClip {
    /// The time of each of its frames, the last included.
    pub fn frame_times(&self) -> Vec<f64> {
        let steps = (0..self.steps()).step_by(self.steps() / MOST_FRAMES + 1);
        steps.map(|step| self.time_at_step(step)).chain([self.duration]).collect()
    }

    /// The times at which the clip can do something new: its ends, its keys and its frames, in rising order.
    pub fn sample_times(&self) -> Vec<f32> {
        let end = self.duration as f32;
        let mut seen = HashSet::new();
        let mut times = vec![0.0, end];
        if let Some((keys, offset)) = self.keys() {
            let lists = keys.tracks.iter().map(|track| &track.times).filter(|times| seen.insert(times.as_ptr()));
            let shifted = lists.flat_map(|times| times.iter()).map(|&time| (f64::from(time) - offset) as f32);
            times.extend(shifted.filter(|&time| time > SAME_TIME && time < end - SAME_TIME));
        }
        times.sort_unstable_by(f32::total_cmp);
        times.dedup();
        let frames =
            (0..self.steps()).step_by(self.steps() / MOST_FRAMES + 1).map(|step| self.time_at_step(step) as f32);
        let is_new = |&time: &f32| {
            let next = times.get(times.partition_point(|&key| key < time - SAME_TIME));
            next.is_some_and(|&key| key > time + SAME_TIME)
        };
        times.extend(frames.filter(is_new).collect::<Vec<_>>());
        times.sort_unstable_by(f32::total_cmp);
        times.dedup();
        times
    }
}
