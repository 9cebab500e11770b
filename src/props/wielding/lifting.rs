//! Lifting a weapon by what is left of it in the floor, in each frame by itself.
//!
//! The solver leaves some in a fast swing, since it spreads a sudden correction over several frames, and under one who
//! lies on the weapon. The floor then comes before the body, which hides what it lies on.

use super::clearance;
use super::job::{Attempt, Job};
use super::weapon::Wielded;
use crate::body::anatomy::Side;
use crate::body::posture::Posture;
use crate::body::solver::{Linkage, Rigging, outcome_from};

/// In heights: how deep a weapon may stay in the floor, and how deep if it cannot be lifted without harm to the rest.
const LEEWAY: f32 = 0.003;
const AT_THE_MOST: f32 = 0.01;
/// The weight of the floor.
const ABOVE_THE_BODY: f32 = 30_000.0;

pub(super) fn lift_off_floor(job: &Job, all: &[Wielded], attempt: &mut Attempt) {
    let linkage = Rigging::of(job.body).arms(&Side::BOTH);
    let postures = (0..attempt.solved.len()).map(|frame| lifted(job, &linkage, all, attempt, frame)).collect();
    job.revise(attempt, postures);
}

/// It is first tried with all that the frame asks for, and then with the floor alone.
fn lifted(job: &Job, linkage: &Linkage, all: &[Wielded], attempt: &Attempt, frame: usize) -> Posture {
    let body = job.body;
    let floor = job.allowances[frame].floor;
    let movable = || all.iter().filter(|one| one.cues[frame].is_in_hand && !one.cues[frame].is_steady);
    let depth = |posture: &Posture| {
        let patches = movable().flat_map(|one| &one.weapon.patches);
        patches.map(|patch| floor - body.lowest(posture, patch, floor)).fold(0.0, f32::max)
    };
    let mut posture = attempt.solved[frame].clone();
    for (leeway, minds_the_rest) in [(LEEWAY, true), (AT_THE_MOST, false)] {
        if depth(&posture) <= leeway * body.height() {
            break;
        }
        let mut goals = Vec::new();
        for one in movable() {
            clearance::keep_off_floor(one.weapon, floor, ABOVE_THE_BODY, &mut goals);
        }
        if minds_the_rest {
            job.add_goals(frame, &posture, all, &attempt.stances[frame], &mut goals);
        }
        let outcome = outcome_from(linkage, &posture, &goals, &posture).posture;
        if depth(&outcome) < depth(&posture) {
            posture = outcome;
        }
    }
    posture
}
