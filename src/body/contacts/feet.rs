//! When feet are on the floor, and how fast the floor goes by under a walk on the spot.

use std::ops::Range;

use glam::Vec3;

use crate::body::anatomy::SolePoints;

/// In lengths of a leg: a foot comes down below the first height, and is off again above the second.
const LANDING_HEIGHT: f32 = 0.035;
const LIFTING_HEIGHT: f32 = 0.06;
/// In legs a second: a foot is still if it is slower than this, and than this share of the body's own speed.
const STILL_SPEED: f32 = 0.35;
const STILL_SHARE: f32 = 0.35;
/// How many times as fast a foot that is down must go to count as off.
const LIFTING_SPEED: f32 = 1.8;
/// In lengths of a leg: a foot whose highest point is this far up is well on its toes.
const TILTED_FOOT: f32 = 0.15;
/// In seconds: a foot that is off for less than this stays down, and one that is down for less only brushes the floor.
const BRIEFEST_GAP: f32 = 0.07;
const BRIEFEST_CONTACT: f32 = 0.025;
/// Captures float, tilt and drift, so the floor is taken to be where the feet are lowest within this many seconds.
const FLOOR_SECONDS: f64 = 0.8;
/// In lengths of a leg: the most that this floor lies above the model's own, and that one foot's lies above the other's.
const HIGHEST_FLOOR: f32 = 0.2;
const UNEVEN_FLOOR: f32 = 0.04;
/// In seconds.
const LONGEST_SKID: f64 = 0.25;
/// In lengths of a leg: a foot that goes farther has taken a step, however low.
const FARTHEST_SKID: f32 = 0.4;

/// The frames of a clip, as far as its feet go.
pub(crate) struct Steps<'a> {
    /// Rising.
    pub times: &'a [f32],
    /// For each foot, its sole in each frame.
    pub soles: &'a [Vec<SolePoints>],
    /// Where the body is in each frame.
    pub hips: &'a [Vec3],
    pub leg_length: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Stances {
    /// For each foot, the runs of frames in which it is down.
    pub runs: Vec<Vec<Range<usize>>>,
    /// How the floor moves under the feet: zero under a clip that travels, and backwards under a walk on the spot.
    pub floor_velocity: Vec3,
}

pub(crate) fn lowest(sole: &SolePoints) -> f32 {
    sole.iter().map(|point| point.y).fold(f32::INFINITY, f32::min)
}

/// Whether a sole is low enough to be on the floor, however it moves.
pub(crate) fn is_down(sole: &SolePoints, leg_length: f32) -> bool {
    lowest(sole) < LANDING_HEIGHT * leg_length
}

impl Steps<'_> {
    pub fn contacts(&self) -> Stances {
        let floor_velocity = self.floor_velocity();
        Stances { runs: self.soles.iter().map(|sole| self.runs(sole, floor_velocity)).collect(), floor_velocity }
    }

    /// The level velocity of a point from a frame to the next.
    fn velocity(&self, frame: usize, point: impl Fn(usize) -> Vec3) -> Vec3 {
        let seconds = self.times[frame + 1] - self.times[frame];
        (point(frame + 1) - point(frame)).with_y(0.0) / seconds.max(1e-6)
    }

    /// The median velocity of whichever point is lowest, over the frames in which that is on the floor. A frame counts
    /// for more the flatter its foot is, since the tip of a swinging foot may brush the floor too.
    fn floor_velocity(&self) -> Vec3 {
        let mut velocities = Vec::new();
        for frame in 0..self.times.len().saturating_sub(1) {
            let points = self.soles.iter().flat_map(|sole| (0..3).map(move |point| (sole, point)));
            let height =
                |&(sole, point): &(&Vec<SolePoints>, usize)| sole[frame][point].y.max(sole[frame + 1][point].y);
            let lowest = points.min_by(|a, b| height(a).total_cmp(&height(b)));
            if let Some((sole, point)) = lowest.filter(|point| height(point) < LANDING_HEIGHT * self.leg_length) {
                let highest = sole[frame..frame + 2].iter().flatten().map(|point| point.y).fold(0.0, f32::max);
                let weight = (-highest / (TILTED_FOOT * self.leg_length)).exp();
                velocities.push((self.velocity(frame, |frame| sole[frame][point]), weight));
            }
        }
        let median = |axis: usize| {
            let mut sorted: Vec<(Vec3, f32)> = velocities.clone();
            sorted.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
            let mut left = sorted.iter().map(|(_, weight)| weight).sum::<f32>() / 2.0;
            for (velocity, weight) in sorted {
                left -= weight;
                if left < 0.0 {
                    return velocity[axis];
                }
            }
            0.0
        };
        let velocity = Vec3::new(median(0), 0.0, median(2));
        if velocity.length() > STILL_SPEED * self.leg_length { velocity } else { Vec3::ZERO }
    }

    fn runs(&self, sole: &[SolePoints], floor_velocity: Vec3) -> Vec<Range<usize>> {
        let frames = self.times.len();
        let mut runs: Vec<Range<usize>> = Vec::new();
        let mut is_down = false;
        for frame in 0..frames {
            let highest = self.leg_length * if is_down { LIFTING_HEIGHT } else { LANDING_HEIGHT };
            // A foot has landed if it is still on either side of the frame.
            let is_still = |step: usize, point: usize| {
                let body = self.velocity(step, |frame| self.hips[frame]) - floor_velocity;
                let foot = self.velocity(step, |frame| sole[frame][point]) - floor_velocity;
                // A swing goes the body's way. A foot that slips the other way is pushing, and so is down.
                let is_pushing = body.length() > STILL_SPEED * self.leg_length && foot.dot(body) < 0.0;
                let leeway = if is_down || is_pushing { LIFTING_SPEED } else { 1.0 };
                foot.length() < leeway * (STILL_SPEED * self.leg_length + STILL_SHARE * body.length())
            };
            let steps = frame.saturating_sub(1)..(frame + 1).min(frames - 1);
            let touches = |point: usize| {
                sole[frame][point].y < highest && (steps.is_empty() || steps.clone().any(|step| is_still(step, point)))
            };
            is_down = (0..3).any(touches);
            match runs.last_mut() {
                _ if !is_down => {}
                Some(run) if run.end == frame || self.times[frame] - self.times[run.end] < BRIEFEST_GAP => {
                    run.end = frame + 1
                }
                _ => runs.push(frame..frame + 1),
            }
        }
        let is_at_an_end = |run: &Range<usize>| run.start == 0 || run.end == frames;
        runs.retain(|run| is_at_an_end(run) || self.times[run.end - 1] - self.times[run.start] > BRIEFEST_CONTACT);
        runs
    }
}

/// Makes the heights of the soles count from the floor that is under them.
pub(crate) fn level(soles: &mut [Vec<SolePoints>], times: &[f64], standing_floor: f32, leg_length: f32) {
    let lows_of = |sole: &Vec<SolePoints>| -> Vec<f32> {
        let heights: Vec<f32> = sole.iter().map(lowest).collect();
        let low = |&time: &f64| {
            let from = times.partition_point(|&other| other < time - FLOOR_SECONDS);
            let to = times.partition_point(|&other| other <= time + FLOOR_SECONDS);
            // A foot that dips through the floor does not take it down.
            heights[from..to].iter().copied().fold(f32::INFINITY, f32::min).max(standing_floor)
        };
        times.iter().map(low).collect()
    };
    let lows: Vec<Vec<f32>> = soles.iter().map(lows_of).collect();
    for frame in 0..times.len() {
        let shared = lows.iter().map(|lows| lows[frame]).fold(f32::INFINITY, f32::min);
        let is_in_the_air = shared - standing_floor > HIGHEST_FLOOR * leg_length;
        for (sole, lows) in soles.iter_mut().zip(&lows) {
            let floor =
                if is_in_the_air { standing_floor } else { lows[frame].min(shared + UNEVEN_FLOOR * leg_length) };
            for point in &mut sole[frame] {
                point.y -= floor;
            }
        }
    }
}

/// A foot that skids for a moment without leaving the floor has made one step, and not two.
pub(crate) fn without_skids(
    runs: &[Range<usize>],
    times: &[f64],
    sole: &[SolePoints],
    leg_length: f32,
    floor_velocity: Vec3,
) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for run in runs {
        let is_skid = |from: usize| {
            let carried = floor_velocity * (times[run.start] - times[from - 1]) as f32;
            let over_floor = (sole[run.start][1] - sole[from - 1][1] - carried).with_y(0.0);
            times[run.start] - times[from] < LONGEST_SKID
                && over_floor.length() < FARTHEST_SKID * leg_length
                && sole[from..run.start].iter().all(|sole| lowest(sole) < UNEVEN_FLOOR * leg_length)
        };
        match joined.last_mut() {
            Some(last) if is_skid(last.end) => last.end = run.end,
            _ => joined.push(run.clone()),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two seconds of a walk at 1.2 m/s, whose one foot is down for the first 0.6 s of each second.
    fn walk(is_on_the_spot: bool) -> Stances {
        let times: Vec<f32> = (0..=60).map(|frame| frame as f32 / 30.0).collect();
        let scroll = |time: f32| if is_on_the_spot { Vec3::Z * 1.2 * time } else { Vec3::ZERO };
        let sole = |&time: &f32| {
            let swing = ((time.fract() - 0.6) / 0.4).max(0.0);
            let foot = Vec3::new(0.0, 0.1 * (swing * std::f32::consts::PI).sin(), 1.2 * (time.floor() + swing));
            [foot - scroll(time); 3]
        };
        let hips: Vec<Vec3> = times.iter().map(|&time| Vec3::new(0.0, 0.9, 1.2 * time) - scroll(time)).collect();
        Steps { times: &times, soles: &[times.iter().map(sole).collect()], hips: &hips, leg_length: 0.9 }.contacts()
    }

    #[test]
    fn a_walk_has_the_same_contacts_whether_it_travels_or_not() {
        for (is_on_the_spot, floor) in [(false, Vec3::ZERO), (true, Vec3::NEG_Z * 1.2)] {
            let contacts = walk(is_on_the_spot);
            assert_eq!(contacts.runs[0][..2], [0..19, 30..49]);
            assert!(contacts.floor_velocity.abs_diff_eq(floor, 1e-3), "{}", contacts.floor_velocity);
        }
    }
}
