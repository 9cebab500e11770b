//! Easing a weapon out of the places where the solver has left it buried.
//!
//! The worst frame is solved by itself, from several starts. Each outcome is tried over some frames around it, and the
//! one that does the clip most good is kept. Then the next worst frame has its turn.

use super::harm::{self, BURIED};
use super::job::{Attempt, Job};
use super::passing::Passing;
use super::weapon::Wielded;
use crate::body::anatomy::Side;
use crate::body::posture::Posture;
use crate::body::solver::{Dodge, Linkage, Outcome, Passage, Rigging, calmness, outcomes};

/// How many frames of a clip have their turn at most.
const MOST_TURNS: usize = 12;
/// How many outcomes of a frame are tried over its neighbours.
const TRIED: usize = 4;
/// In seconds on each side: how a move comes and goes for one frame, briefly and gently, and for all that are buried.
const BRIEFLY: f32 = 0.04;
const GENTLY: f32 = 0.12;
const THROUGHOUT: f32 = 0.15;
/// It takes at least this long where the clip is calm.
const WHILE_CALM: f32 = 0.4;
/// In seconds on each side: frames this near to one that nothing helps have no turn of their own.
const ALIKE: f32 = 0.1;
/// The harm that a move's effort counts as in each frame, and that its change in a second does.
const EFFORT: f32 = 3e-5;
const CHANGE: f32 = 5e-5;
/// A move lasts about this many frames at the least.
const FEWEST_FRAMES: f32 = 5.0;

struct Easing<'a> {
    job: &'a Job<'a>,
    all: &'a [Wielded<'a>],
    attempt: &'a Attempt,
    linkage: Linkage<'a>,
    postures: Vec<Posture>,
    /// For each frame, that of whatever is deepest.
    depths: Vec<f32>,
    calmness: Vec<f32>,
}

pub(super) fn ease_out(job: &Job, all: &[Wielded], attempt: &mut Attempt) {
    let linkage = Rigging::of(job.body).arms(&Side::BOTH);
    let calmness = calmness(job.body, job.timeline, &attempt.posed);
    let postures = attempt.solved.clone();
    let mut easing = Easing { job, all, attempt, linkage, postures, depths: Vec::new(), calmness };
    let frames = easing.postures.len();
    easing.depths = (0..frames).map(|frame| easing.depth(frame, &easing.postures[frame])).collect();
    let mut is_hopeless = vec![false; frames];
    for _ in 0..MOST_TURNS {
        let open = (0..frames).filter(|&frame| !is_hopeless[frame] && easing.depths[frame] > BURIED);
        let Some(worst) = open.max_by(|&a, &b| easing.depths[a].total_cmp(&easing.depths[b])) else { break };
        if !easing.take_turn(worst) {
            is_hopeless[worst] = true;
            let radius = job.timeline.radius(ALIKE);
            for step in -radius..=radius {
                is_hopeless[job.timeline.frame(worst as isize + step)] = true;
            }
        }
    }
    let eased = easing.postures;
    for ((still, before), after) in attempt.stills.iter_mut().zip(&attempt.solved).zip(&eased) {
        if before.turns != after.turns {
            job.take_over(still, before, after);
        }
    }
    attempt.solved = eased;
}

impl Easing<'_> {
    /// Of a weapon in anything, or of an arm in the floor.
    fn depth(&self, frame: usize, posture: &Posture) -> f32 {
        let of_weapon = |(one, posed): (&Wielded, &Option<_>)| {
            let around = self.job.surroundings(frame, self.all, one, posed.as_ref());
            Passing::new(one.weapon, &one.cues[frame], around, posture).depth(Dodge::default())
        };
        let of_arms = self.job.allowances[frame].arms.map(|arm| arm.too_low(self.job.body, posture));
        self.all.iter().zip(&self.attempt.stances[frame]).map(of_weapon).chain(of_arms).fold(0.0, f32::max)
    }

    /// Of that depth, of arms in the body, and of an off hand that has left its weapon.
    fn harm(&self, frame: usize, posture: &Posture) -> f32 {
        let body = self.job.body;
        let mut harm = harm::of_depth(self.depth(frame, posture));
        for arm in self.job.allowances[frame].arms {
            harm += harm::of_depth(arm.too_deep(body, posture));
        }
        for Wielded { weapon, cues, .. } in self.all {
            let Some(second) = weapon.second.filter(|_| cues[frame].off_hand == 1.0) else { continue };
            let [held, palm] = [weapon.frame, second.palm].map(|rider| rider.in_posture(body, posture));
            harm += harm::of_depth(second.gap(held, palm) / body.height());
        }
        harm
    }

    /// Whether it has changed anything.
    fn take_turn(&mut self, frame: usize) -> bool {
        let outcomes = self.promising_outcomes(frame);
        if outcomes.is_empty() {
            return false;
        }
        let mut best = None;
        let mut most_gain = 0.0;
        for shares in self.spreads(frame) {
            let before = self.harm_where_shared(&shares, &self.postures);
            for outcome in &outcomes {
                let mut trial = self.postures.clone();
                outcome.spread(&self.linkage, &shares, &mut trial);
                let gain = before - self.harm_where_shared(&shares, &trial) - self.cost(outcome, &shares);
                if gain > most_gain {
                    most_gain = gain;
                    best = Some((shares.clone(), trial));
                }
            }
        }
        let Some((shares, postures)) = best else { return false };
        self.postures = postures;
        for frame in (0..shares.len()).filter(|&frame| shares[frame] > 0.0) {
            self.depths[frame] = self.depth(frame, &self.postures[frame]);
        }
        true
    }

    fn promising_outcomes(&self, frame: usize) -> Vec<Outcome> {
        let posture = &self.postures[frame];
        let mut goals = Vec::new();
        self.job.add_goals(frame, posture, self.all, &self.attempt.stances[frame], &mut goals);
        let sides: Vec<Side> = self.all.iter().map(|one| one.weapon.side).collect();
        let judged =
            |outcome: Outcome| (self.harm(frame, &outcome.posture) + FEWEST_FRAMES * EFFORT * outcome.effort, outcome);
        let mut all: Vec<(f32, Outcome)> =
            outcomes(&self.linkage, posture, &sides, &goals, Vec::new()).map(judged).collect();
        let before = self.harm(frame, posture);
        all.retain(|(harm, _)| *harm < before);
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all.into_iter().take(TRIED).map(|(_, outcome)| outcome).collect()
    }

    /// The ways to spread a frame's move, each as the share of it that every frame makes.
    fn spreads(&self, frame: usize) -> [Vec<f32>; 3] {
        let timeline = self.job.timeline;
        let frames = self.postures.len();
        let mut alone = vec![0.0; frames];
        alone[timeline.frame(frame as isize)] = 1.0;
        let mut buried = alone.clone();
        for direction in [-1, 1] {
            let onwards = (1..frames as isize).map(|step| timeline.frame(frame as isize + direction * step));
            for other in onwards.take_while(|&other| self.depths[other] > BURIED) {
                buried[other] = 1.0;
            }
        }
        let least = timeline.step().max(WHILE_CALM * self.calmness[frame]);
        [(&alone, BRIEFLY), (&alone, GENTLY), (&buried, THROUGHOUT)].map(|(marks, seconds)| {
            let shares = timeline.envelope(marks, seconds.max(least)).into_iter().enumerate();
            shares.map(|(frame, share)| share * self.freedom(frame)).collect()
        })
    }

    /// Arms that are empty, or at a holster, keep to the clip.
    fn freedom(&self, frame: usize) -> f32 {
        let cues = self.all.iter().map(|one| &one.cues[frame]);
        cues.filter(|cue| cue.moves_the_arm()).map(|cue| 1.0 - cue.handover).fold(0.0, f32::max)
    }

    /// In the frames that have a share, and in the steps to and from them.
    fn harm_where_shared(&self, shares: &[f32], postures: &[Posture]) -> f32 {
        let mut harm = 0.0;
        for frame in 0..shares.len() {
            if shares[frame] > 0.0 {
                harm += self.harm(frame, &postures[frame]);
            }
            if frame > 0 && shares[frame - 1] + shares[frame] > 0.0 {
                harm += self.job.jerk([&postures[frame - 1], &postures[frame]], self.all);
            }
        }
        harm
    }

    /// What a move counts as, for its size and for its suddenness.
    fn cost(&self, outcome: &Outcome, shares: &[f32]) -> f32 {
        let size: f32 = shares.iter().map(|share| share.powi(2)).sum();
        let changes: f32 = shares.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
        outcome.effort * (EFFORT * size + CHANGE * changes / self.job.timeline.step().max(1e-3))
    }
}
