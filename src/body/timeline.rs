//! Smoothing a value over the frames of a clip.

use std::ops::{Add, Mul};

use glam::Vec3;

use crate::base::math::fade;

/// In lengths of a leg: a clip whose last pose is this near to its first is a loop.
const LOOP_GAP: f32 = 0.03;
/// In seconds: many loops end a frame short of their start, and some two.
const MOST_SHORT: f32 = 2.0 / 24.0;

/// Whether a point of a body ends a clip where it began, or a step or two short of that. `place` has it in each frame, less
/// the body's travel.
pub(crate) fn comes_back(times: &[f32], leg_length: f32, place: impl Fn(usize) -> Vec3) -> bool {
    if times.len() < 3 {
        return false;
    }
    let last = times.len() - 1;
    let speed = |from: usize, to: usize| place(from).distance(place(to)) / (times[to] - times[from]).max(f32::EPSILON);
    let step = speed(0, 1).max(speed(last - 1, last)) * MOST_SHORT;
    place(0).distance(place(last)) < LOOP_GAP * leg_length + step
}

/// The frames of a clip. A loop's last frame is its first again, so its corrections must meet there.
#[derive(Clone, Copy)]
pub(crate) struct Timeline<'a> {
    pub times: &'a [f32],
    pub is_loop: bool,
}

impl Timeline<'_> {
    /// The usual time from a frame to the next.
    pub fn step(self) -> f32 {
        self.times[self.times.len() - 1] / (self.times.len() - 1).max(1) as f32
    }

    /// How many frames on each side lie within some seconds.
    pub fn radius(self, seconds: f32) -> isize {
        ((seconds / self.step()).round() as isize).min(self.times.len() as isize)
    }

    /// The frame at a number that may lie beyond either end.
    pub fn frame(self, number: isize) -> usize {
        let last = self.times.len() as isize - 1;
        (if self.is_loop { number.rem_euclid(last) } else { number.clamp(0, last) }) as usize
    }

    /// A weighted mean over some seconds on each side.
    pub fn smoothed<T>(self, values: &[T], seconds: f32) -> Vec<T>
    where
        T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>,
    {
        let radius = self.radius(seconds);
        let whole = ((radius + 1) * (radius + 1)) as f32;
        let mean = |frame: isize| {
            let weighted = |step: isize| values[self.frame(frame + step)] * ((radius + 1 - step.abs()) as f32 / whole);
            (-radius..=radius).map(weighted).fold(T::default(), T::add)
        };
        (0..values.len() as isize).map(mean).collect()
    }

    /// In each run of frames that have a value, the mean of those. In a loop a run may go on across the seam.
    pub fn means_of_runs(self, values: &[Option<Vec3>]) -> Vec<Option<Vec3>> {
        let runs: Vec<&[Option<Vec3>]> = values.chunk_by(|a, b| a.is_some() == b.is_some()).collect();
        let ends = [0, runs.len().saturating_sub(1)];
        let mut means = Vec::with_capacity(values.len());
        for (place, run) in runs.iter().enumerate() {
            let is_at_seam = self.is_loop && ends.contains(&place);
            let whole = if is_at_seam { [runs[ends[0]], runs[ends[1]]] } else { [*run, &[]] };
            let known = whole.into_iter().flatten().flatten();
            let mean = known.clone().sum::<Vec3>() / known.count().max(1) as f32;
            means.extend(run.iter().map(|value| value.and(Some(mean))));
        }
        means
    }

    /// For each frame, whether it is within some seconds of a marked one.
    pub fn widened(self, marks: &[bool], seconds: f32) -> Vec<bool> {
        let radius = self.radius(seconds);
        let is_near = |frame: isize| (-radius..=radius).any(|step| marks[self.frame(frame + step)]);
        (0..marks.len() as isize).map(is_near).collect()
    }

    /// Weights from 0 to 1 that are raised so far that they take some seconds to come and to go.
    pub fn unhurried(self, weights: &[f32], seconds: f32) -> Vec<f32> {
        let radius = self.radius(seconds).max(1);
        let from =
            |frame: isize, step: isize| weights[self.frame(frame + step)] * fade(step.abs() as f32, 0.0, radius as f32);
        let highest = |frame: isize| (-radius..=radius).map(|step| from(frame, step)).fold(0.0, f32::max);
        (0..weights.len() as isize).map(highest).collect()
    }

    /// A smooth curve that is nowhere below the values.
    pub fn envelope(self, values: &[f32], seconds: f32) -> Vec<f32> {
        let radius = self.radius(seconds);
        let highest =
            |frame: isize| (-radius..=radius).map(|step| values[self.frame(frame + step)]).fold(f32::MIN, f32::max);
        self.smoothed(&(0..values.len() as isize).map(highest).collect::<Vec<f32>>(), seconds)
    }

    /// For each frame, the shift that makes up for a foot's slipping while it is down, and eases back while it is up.
    /// `slip` is what has to be made up for from a frame to the next.
    pub fn steadied(self, is_down: &[bool], slip: impl Fn(usize) -> Vec3, farthest: f32) -> Vec<Vec3> {
        // A loop is laid out three times, so that a contact across its seam is whole in the middle one.
        let frames = is_down.len();
        let margin = if self.is_loop { frames - 1 } else { 0 };
        let frame = |place: usize| self.frame(place as isize - margin as isize);
        let places: Vec<usize> = (0..frames + 2 * margin).collect();
        let mut shifts = vec![Vec3::ZERO; places.len()];
        let mut previous: Option<usize> = None;
        for run in places.split(|&place| !is_down[frame(place)]).filter(|run| !run.is_empty()) {
            for &place in &run[1..] {
                shifts[place] = shifts[place - 1] + slip(frame(place - 1));
            }
            let mean = run.iter().map(|&place| shifts[place]).sum::<Vec3>() / run.len() as f32;
            for &place in run {
                shifts[place] = (shifts[place] - mean).clamp_length_max(farthest);
            }
            let landing = run[0];
            let lifting = previous.unwrap_or(0);
            let from = shifts[previous.unwrap_or(landing)];
            for place in lifting..landing {
                shifts[place] = shifts[landing].lerp(from, fade(place as f32, lifting as f32, landing as f32));
            }
            previous = run.last().copied();
        }
        if let Some(last) = previous {
            let held = shifts[last];
            shifts[last..].fill(held);
        }

        shifts[margin..margin + frames].to_vec()
    }

    /// Makes a loop's values end as they start.
    pub fn close(self, values: &mut [Vec3]) {
        let last = values.len() - 1;
        let gap = values[last] - values[0];
        for (frame, value) in values.iter_mut().enumerate().filter(|_| self.is_loop) {
            *value -= gap * (frame as f32 / last as f32 - 0.5);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_may_end_two_frames_short_of_its_start_but_not_five() {
        let comes_round = |missing: usize| {
            let times: Vec<f32> = (0..=30 - missing).map(|frame| frame as f32 / 30.0).collect();
            comes_back(&times, 1.0, |frame| {
                0.4 * glam::Vec2::from_angle(times[frame] * std::f32::consts::TAU).extend(0.0)
            })
        };
        assert_eq!([0, 2, 5].map(comes_round), [true, true, false]);
    }
}
