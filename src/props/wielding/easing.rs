//! Easing a weapon out of the places where the solver has left it buried.
//!
//! The worst frame is solved by itself, from several starts. Each outcome is spread over the frames around it, and in
//! a brisk move also followed through them. What does the clip most good is kept. Then the next worst frame has its turn.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::harm::{self, BURIED};
use super::job::{Attempt, Job};
use super::passing::Passing;
use super::weapon::Wielded;
use crate::body::anatomy::Side;
use crate::body::posture::Posture;
use crate::body::solver::{Dodge, Goal, Linkage, Outcome, Passage, Rigging, Tracker, Turns, calmness, outcomes};

/// How many frames of a clip have their turn at most.
const MOST_TURNS: usize = 12;
/// How many outcomes of a frame are tried over its neighbours.
const TRIED: usize = 4;
/// In radians a second: how fast arms that are followed go back to the clip.
const RETURNING: [f32; 2] = [9.0, 4.0];
/// In seconds on each side: how a move comes and goes for one frame, briefly and gently, and for all that are buried.
const BRIEFLY: f32 = 0.04;
const GENTLY: f32 = 0.12;
const THROUGHOUT: f32 = 0.15;
/// It takes at least this long where the clip is calm.
const WHILE_CALM: f32 = 0.4;
/// In seconds on each side: frames this near to one that nothing helps have no turn of their own.
const ALIKE: f32 = 0.1;
/// The harm that a move's effort counts as in each frame, and that its change in a second does.
const EFFORT: f32 = 1e-5;
const CHANGE: f32 = 1e-5;
/// A move lasts about this many frames at the least.
const FEWEST_FRAMES: f32 = 5.0;

/// What does not change while a clip is eased.
struct Easing<'a> {
    job: &'a Job<'a>,
    all: &'a [Wielded<'a>],
    attempt: &'a Attempt,
    linkage: &'a Linkage<'a>,
    calmness: Vec<f32>,
    goals: Vec<OnceCell<Vec<Goal<'a>>>>,
}

/// The clip so far. Each list has an item for each frame.
#[derive(Clone)]
struct Draft {
    postures: Vec<Posture>,
    /// From the stances.
    turns: Vec<Turns>,
    /// Of whatever is deepest.
    depths: Vec<f32>,
}

pub(super) fn ease_out(job: &Job, all: &[Wielded], attempt: &mut Attempt) {
    let linkage = &Rigging::of(job.body).arms(&Side::BOTH);
    let calmness = calmness(job.body, job.timeline, &attempt.posed);
    let goals = vec![OnceCell::new(); calmness.len()];
    let eased = Easing { job, all, attempt, linkage, calmness, goals }.eased();
    job.revise(attempt, eased);
}

impl<'a> Easing<'a> {
    fn eased(&self) -> Vec<Posture> {
        let Self { job: &Job { timeline, .. }, attempt, .. } = *self;
        let frames = 0..attempt.solved.len();
        let mut draft = Draft {
            postures: attempt.solved.clone(),
            turns: frames.clone().map(|frame| self.turns(frame, &attempt.solved[frame])).collect(),
            depths: frames.clone().map(|frame| self.depth(frame, &attempt.solved[frame])).collect(),
        };
        let mut is_hopeless = vec![false; frames.len()];
        for _ in 0..MOST_TURNS {
            let open = frames.clone().filter(|&frame| !is_hopeless[frame] && draft.depths[frame] > BURIED);
            let Some(worst) = open.max_by(|&a, &b| draft.depths[a].total_cmp(&draft.depths[b])) else { break };
            if let Some(better) = self.better(&draft, worst) {
                draft = better;
                continue;
            }
            is_hopeless[worst] = true;
            let radius = timeline.radius(ALIKE);
            for step in -radius..=radius {
                is_hopeless[timeline.frame(worst as isize + step)] = true;
            }
        }
        draft.postures
    }

    fn turns(&self, frame: usize, posture: &Posture) -> Turns {
        Turns::between(self.linkage, &self.attempt.posed[frame], posture)
    }

    /// `None` where the arms are empty, or at a holster, and so keep to the clip.
    fn goals(&self, frame: usize) -> Option<&[Goal<'a>]> {
        let Self { job, all, attempt, .. } = *self;
        let list = || {
            let mut goals = Vec::new();
            job.add_goals(frame, &attempt.posed[frame], all, &attempt.stances[frame], &mut goals);
            goals
        };
        (self.freedom(frame) > 0.0).then(|| &self.goals[frame].get_or_init(list)[..])
    }

    /// Of a weapon in anything, or of an arm in the floor or the body.
    fn depth(&self, frame: usize, posture: &Posture) -> f32 {
        let body = self.job.body;
        let of_weapon = |(one, posed): (&Wielded, &Option<_>)| {
            let around = self.job.surroundings(frame, self.all, one, posed.as_ref());
            Passing::new(one.weapon, &one.cues[frame], around, posture).depth(Dodge::default())
        };
        let of_arms =
            self.job.allowances[frame].arms.map(|arm| arm.too_low(body, posture).max(arm.too_deep(body, posture)));
        self.all.iter().zip(&self.attempt.stances[frame]).map(of_weapon).chain(of_arms).fold(0.0, f32::max)
    }

    /// Of such a depth, of arms in the body, and of an off hand that has left its weapon.
    fn harm(&self, frame: usize, posture: &Posture, depth: f32) -> f32 {
        let body = self.job.body;
        let mut harm = harm::of_depth(depth);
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

    /// The best of the drafts that take one frame clear, if it is better than this one.
    fn better(&self, draft: &Draft, frame: usize) -> Option<Draft> {
        let Self { linkage, job: &Job { timeline, .. }, attempt, .. } = *self;
        let tracker = Tracker { linkage, timeline, plain: &attempt.posed, turns: &draft.turns };
        let mut best = None;
        let mut most_gain = 0.0;
        let is_clear = |frame: usize| draft.depths[frame] <= BURIED;
        let spreads = self.spreads(draft, frame);
        for outcome in self.promising_outcomes(draft, frame) {
            let followed =
                |speed: f32| tracker.follow(frame, &outcome.posture, speed, |frame| self.goals(frame), is_clear);
            let spread = |shares: &Vec<f32>| {
                let mut postures = draft.postures.clone();
                outcome.spread(linkage, shares, &mut postures);
                postures.into_iter().enumerate().filter(|&(frame, _)| shares[frame] > 0.0).collect()
            };
            let is_brisk = self.calmness[frame] < 1.0;
            let tracks = RETURNING.into_iter().filter(|_| is_brisk).map(followed);
            for track in spreads.iter().map(spread).chain(tracks) {
                let frames = track.iter().map(|&(frame, _)| frame).collect();
                let trial = self.with_track(draft, track);
                let gain = self.cost(draft, &frames) - self.cost(&trial, &frames);
                if gain > most_gain {
                    most_gain = gain;
                    best = Some(trial);
                }
            }
        }
        best
    }

    /// The ways to spread a frame's move, each as the share of it that every frame makes.
    fn spreads(&self, draft: &Draft, frame: usize) -> [Vec<f32>; 3] {
        let timeline = self.job.timeline;
        let frames = draft.postures.len();
        let mut alone = vec![0.0; frames];
        alone[timeline.frame(frame as isize)] = 1.0;
        let mut buried = alone.clone();
        for direction in [-1, 1] {
            let onwards = (1..frames as isize).map(|step| timeline.frame(frame as isize + direction * step));
            for other in onwards.take_while(|&other| draft.depths[other] > BURIED) {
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

    fn with_track(&self, draft: &Draft, track: Vec<(usize, Posture)>) -> Draft {
        let mut draft = draft.clone();
        for (frame, posture) in track {
            draft.turns[frame] = self.turns(frame, &posture);
            draft.depths[frame] = self.depth(frame, &posture);
            draft.postures[frame] = posture;
        }
        if self.job.timeline.is_loop {
            let last = draft.postures.len() - 1;
            draft.postures[last].clone_from(&self.attempt.posed[last]);
            draft.turns[0].make(self.linkage, 1.0, &mut draft.postures[last]);
            draft.turns[last] = draft.turns[0].clone();
            draft.depths[last] = draft.depths[0];
        }
        draft
    }

    fn promising_outcomes(&self, draft: &Draft, frame: usize) -> Vec<Outcome> {
        let Self { job, all, attempt, linkage, .. } = *self;
        let posture = &draft.postures[frame];
        let mut goals = Vec::new();
        job.add_goals(frame, posture, all, &attempt.stances[frame], &mut goals);
        let sides: Vec<Side> = all.iter().map(|one| one.weapon.side).collect();
        let judged = |outcome: Outcome| {
            let harm = self.harm(frame, &outcome.posture, self.depth(frame, &outcome.posture));
            (harm + FEWEST_FRAMES * EFFORT * outcome.effort, outcome)
        };
        let mut all: Vec<(f32, Outcome)> = outcomes(linkage, posture, &sides, &goals, Vec::new()).map(judged).collect();
        let before = self.harm(frame, posture, draft.depths[frame]);
        all.retain(|(harm, _)| *harm < before);
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all.into_iter().take(TRIED).map(|(_, outcome)| outcome).collect()
    }

    /// What some frames of a draft count as, with the steps to and from them.
    fn cost(&self, draft: &Draft, frames: &BTreeSet<usize>) -> f32 {
        let Draft { postures, turns, depths } = draft;
        let mut cost = 0.0;
        for &frame in frames {
            cost += self.harm(frame, &postures[frame], depths[frame]) + EFFORT * turns[frame].effort(self.linkage);
        }
        let arrivals = frames.iter().flat_map(|&frame| [frame, frame + 1]);
        let arrivals: BTreeSet<usize> = arrivals.filter(|&frame| (1..postures.len()).contains(&frame)).collect();
        for frame in arrivals {
            cost += self.job.jerk([&postures[frame - 1], &postures[frame]]);
            cost += CHANGE * turns[frame - 1].distance_squared(&turns[frame]) / self.job.timeline.step().max(1e-3);
        }
        cost
    }
}
