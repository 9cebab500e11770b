//! Following one frame's way out through the frames around it.
//!
//! Each frame is solved from its neighbour, and so stays on the same side of everything. It is led back towards the
//! corrections that the clip had, for as long as that takes.

use super::goal::Goal;
use super::linkage::Linkage;
use super::steps::Stepper;
use super::turns::Turns;
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// How many steps a frame gets.
const STEPS: usize = 6;
/// In seconds on each side: how long it may stay away.
const LONGEST: f32 = 3.0;
/// In seconds: how long it takes to get up to its speed.
const STARTING: f32 = 0.05;
/// In radians a second: it changes no faster than this, whatever its goals ask for.
const FASTEST: f32 = 24.0;

/// A clip that has been corrected already.
pub(crate) struct Tracker<'a> {
    pub linkage: &'a Linkage<'a>,
    pub timeline: Timeline<'a>,
    /// Its frames before that, and what was done to each.
    pub plain: &'a [Posture],
    pub turns: &'a [Turns],
}

impl<'a> Tracker<'a> {
    /// The frames that change if one has this posture, each with its own. They go back to the clip's at `speed`, in
    /// radians a second. `goals` gives those of a frame, or `None` for one that has to stay as it is. The track
    /// does not end in a frame unless that `is_clear` as the clip has it.
    pub fn follow(
        &self,
        start: usize,
        posture: &Posture,
        speed: f32,
        goals: impl Fn(usize) -> Option<&'a [Goal<'a>]>,
        is_clear: impl Fn(usize) -> bool,
    ) -> Vec<(usize, Posture)> {
        let Self { linkage, timeline, plain, .. } = *self;
        let mut stepper = Stepper::new(linkage);
        let mut track = vec![(start, posture.clone())];
        // The two ends of a loop's track meet on its far side at the latest.
        let farthest = if timeline.is_loop { (plain.len() as isize - 1) / 2 } else { plain.len() as isize };
        for direction in [-1, 1] {
            let mut turns = Turns::between(linkage, &plain[start], posture);
            for step in 1..=farthest.min(timeline.radius(LONGEST)) {
                let frame = timeline.frame(start as isize + direction * step);
                let is_new = track.iter().all(|&(other, _)| other != frame);
                let Some(goals) = goals(frame).filter(|_| is_new) else { break };
                let pace = (step as f32 * timeline.step() / STARTING).min(1.0);
                let stride = pace * speed * timeline.step();
                if turns.distance_squared(&self.turns[frame]) < stride.powi(2) && is_clear(frame) {
                    break;
                }
                let wanted = turns.towards(&self.turns[frame], stride).corrections(linkage, &plain[frame]);
                let mut corrections = wanted.clone();
                stepper.solve(&plain[frame], goals, &wanted, &mut corrections, STEPS);
                let solved = Turns::of(linkage, &plain[frame], &corrections);
                turns = turns.towards(&solved, FASTEST * timeline.step());
                let mut posture = plain[frame].clone();
                turns.make(linkage, 1.0, &mut posture);
                track.push((frame, posture));
            }
        }
        track
    }
}
