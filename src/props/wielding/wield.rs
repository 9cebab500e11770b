//! Correcting a whole clip for the weapons in its hands.

use glam::Vec3;

use super::job::{Attempt, Job};
use super::still::Still;
use super::weapon::Wielded;
use super::{easing, lifting};
use crate::body::anatomy::Solid;
use crate::body::posture::Physique;
use crate::body::solver::{self, Dodge};
use crate::body::timeline::Timeline;

/// Corrects the frames of a clip. `gear` is what the body wears and carries. Where an off hand has to let go, its cues say so afterwards.
pub(crate) fn wield(
    body: &Physique,
    timeline: Timeline,
    stills: &mut [Still],
    wielded: &mut [Wielded],
    targets: &[Vec3],
    gear: &[&Solid],
) {
    let Some(job) = Job::new(body, timeline, stills, wielded, targets, gear) else { return };
    let mut dodges = vec![vec![Dodge::default(); stills.len()]; wielded.len()];
    let mut attempt = job.attempt(stills, wielded, &dodges);
    // One weapon at a time, so that the second sees where the first has gone.
    for (place, one) in wielded.iter().enumerate() {
        if job.dodges_at_each_step(&attempt, one) {
            let mut others = dodges.clone();
            others[place].fill(solver::steady_dodge(&job.passings(&attempt.posed, wielded, one)));
            let another = job.attempt(stills, wielded, &others);
            if job.is_steadier(&another, &attempt, wielded) {
                attempt = another;
                dodges = others;
            }
        }
        if job.is_buried(&attempt, wielded, one) {
            let mut others = dodges.clone();
            let further = solver::dodges(timeline, &job.passings(&attempt.posed, wielded, one));
            others[place] = dodges[place].iter().zip(further).map(|(&made, further)| made + further).collect();
            let another = job.attempt(stills, wielded, &others);
            if job.harm(&another, wielded) < job.harm(&attempt, wielded) {
                attempt = another;
                dodges = others;
            }
        }
    }
    let mut has_let_go = false;
    for one in wielded.iter_mut().filter(|one| one.may_let_go) {
        has_let_go |= job.let_go_out_of_reach(&attempt.stills, one);
    }
    if has_let_go {
        attempt = job.attempt(stills, wielded, &dodges);
    }
    // The solver may have taken a weapon back in. One that needs no second hand and no aim can be moved once more.
    for one in wielded.iter().filter(|one| one.cues.iter().all(|cue| cue.off_hand == 0.0 && cue.raised == 0.0)) {
        if job.is_buried(&attempt, wielded, one) {
            let another = job.dodged(&attempt, wielded, one);
            if job.harm(&another, wielded) < job.harm(&attempt, wielded) {
                attempt = another;
            }
        }
    }
    easing::ease_out(&job, wielded, &mut attempt);
    lifting::lift_off_floor(&job, wielded, &mut attempt);
    stills.swap_with_slice(&mut attempt.stills);
}

impl Job<'_> {
    /// An attempt with a weapon's arm moved clear afterwards.
    fn dodged(&self, attempt: &Attempt, all: &[Wielded], one: &Wielded) -> Attempt {
        let mut dodged = attempt.clone();
        let dodges = solver::dodges(self.timeline, &self.passings(&attempt.solved, all, one));
        for (frame, dodge) in dodges.into_iter().enumerate() {
            if dodge != Dodge::default() && one.cues[frame].moves_the_arm() {
                dodged.stills[frame].dodge(self.body, one.weapon.side, dodge);
                dodged.solved[frame] = self.body.posture(&dodged.stills[frame].world);
            }
        }
        dodged
    }
}
