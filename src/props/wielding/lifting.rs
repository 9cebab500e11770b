//! Lifting a weapon by what is left of it in the floor, in each frame by itself.
//!
//! The solver leaves some in a fast swing, since it spreads a sudden correction over several frames, and under one who
//! lies on the weapon. The floor then comes before the body, which hides what it lies on.

use super::job::{Attempt, Job};
use super::weapon::Wielded;
use super::{clearance, goals};
use crate::body::anatomy::Side;
use crate::body::posture::Posture;
use crate::body::solver::{Linkage, Rigging, outcome_from};

/// In heights: how deep a weapon may stay in the floor.
const LEEWAY: f32 = 0.003;

pub(super) fn lift_off_floor(job: &Job, all: &[Wielded], attempt: &mut Attempt) {
    let linkage = Rigging::of(job.body).arms(&Side::BOTH);
    let postures = (0..attempt.solved.len()).map(|frame| lifted(job, &linkage, all, attempt, frame)).collect();
    job.revise(attempt, postures);
}

fn lifted(job: &Job, linkage: &Linkage, all: &[Wielded], attempt: &Attempt, frame: usize) -> Posture {
    let body = job.body;
    let posture = &attempt.solved[frame];
    let floor = job.allowances[frame].floor - LEEWAY * body.height();
    let mut goals = Vec::new();
    for (Wielded { weapon, cues, .. }, posed) in all.iter().zip(&attempt.stances[frame]) {
        let cue = &cues[frame];
        let is_sunk = || weapon.patches.iter().any(|patch| body.lowest(posture, patch, floor) < floor);
        if let Some(posed) = posed.filter(|_| cue.is_in_hand && !cue.is_steady && is_sunk()) {
            clearance::keep_off_floor(weapon, floor, clearance::STAYS_OUT, &mut goals);
            goals::keep_other_hand(body, weapon, cue, &posed, posture, &mut goals);
        }
    }
    if goals.is_empty() { posture.clone() } else { outcome_from(linkage, posture, &goals, posture).posture }
}
