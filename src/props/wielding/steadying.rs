//! Holding a weapon out of the way all through a walk, where the solver would have it dodge at each step.

use super::job::{Attempt, Job};
use super::weapon::Wielded;
use crate::body::anatomy::Side;
use crate::body::solver::{Rigging, Turns};

/// In radians a second: corrections that change more slowly than this on the whole do not show as dodging.
const RESTLESS: f32 = 0.4;
/// Another hold is worth it if they change by no more than this share of what they did.
const WORTH_IT: f32 = 0.7;

impl Job<'_> {
    pub fn dodges_at_each_step(&self, attempt: &Attempt, one: &Wielded) -> bool {
        one.cues.iter().all(|cue| cue.is_repeated && cue.is_in_hand && cue.raised == 0.0)
            && self.unrest(attempt) > RESTLESS
    }

    pub fn is_steadier(&self, another: &Attempt, attempt: &Attempt, all: &[Wielded]) -> bool {
        self.unrest(another) < WORTH_IT * self.unrest(attempt) && self.harm(another, all) <= self.harm(attempt, all)
    }

    /// In radians a second: the root mean square of how fast the solver's corrections change.
    fn unrest(&self, attempt: &Attempt) -> f32 {
        let linkage = &Rigging::of(self.body).arms(&Side::BOTH);
        let between = |(posed, solved)| Turns::between(linkage, posed, solved);
        let corrections: Vec<Turns> = attempt.posed.iter().zip(&attempt.solved).map(between).collect();
        let changes = corrections.windows(2).map(|pair| pair[0].distance_squared(&pair[1]));
        (changes.sum::<f32>() / corrections.len() as f32).sqrt() / self.timeline.step()
    }
}
