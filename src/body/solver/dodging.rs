//! Finding the side on which an arm, with what it holds, passes the body.
//!
//! Small steps only go downhill, and a plate that a leg goes through is pushed from all sides alike. So whole moves of
//! the arm are tried in every frame, and the cheapest way through the clip is chosen.

use super::dodge::Dodge;
use crate::body::timeline::Timeline;

/// The cost of a depth of one height, where a turn by one radian costs 1, and that of a radian's change in a second.
const DEPTH: f32 = 200.0;
const CHANGE: f32 = 0.06;
/// In heights: small steps can do the rest from this depth.
const SHALLOW: f32 = 0.004;
/// In seconds on each side: how long a move has to hold, and how gradually one gives way to the next.
const LASTING: f32 = 0.05;
const SMOOTHING: f32 = 0.06;
/// How many moves of a clip are searched for, where no plain one will do.
const MOST_SEARCHES: usize = 8;
/// How many frames at most stand for a whole clip.
const FOR_A_WHOLE_CLIP: usize = 16;
/// How many mixed moves a search starts with, how many of those it improves, and by which steps in radians.
const MIXED: usize = 160;
const IMPROVED: usize = 2;
const STEPS: [f32; 5] = [0.3, 0.3, 0.15, 0.15, 0.07];

/// An arm in one frame.
pub(crate) trait Passage {
    /// In heights: how deep it, or what it holds, is in anything after a move.
    fn depth(&self, dodge: Dodge) -> f32;

    /// What the move itself costs.
    fn effort(&self, dodge: Dodge) -> f32;
}

fn excess(frame: &impl Passage, dodge: Dodge) -> f32 {
    (frame.depth(dodge) - SHALLOW).max(0.0)
}

/// A move, and for each frame how deep it leaves the arm and what it costs.
struct Trial {
    dodge: Dodge,
    excesses: Vec<f32>,
    costs: Vec<f32>,
}

/// For each frame, the move that takes an arm clear.
pub(crate) fn dodges(timeline: Timeline, frames: &[impl Passage]) -> Vec<Dodge> {
    let is_buried: Vec<bool> = frames.iter().map(|frame| excess(frame, Dodge::default()) > 0.0).collect();
    let is_near = timeline.widened(&is_buried, 3.0 * SMOOTHING);
    let trial = |dodge: Dodge| {
        let in_frame = |(frame, &is_near)| if is_near { excess(frame, dodge) } else { 0.0 };
        let excesses: Vec<f32> = frames.iter().zip(&is_near).map(in_frame).collect();
        let lasting = timeline.smoothed(&excesses, LASTING);
        let costs = frames.iter().zip(lasting).map(|(frame, excess)| frame.effort(dodge) + DEPTH * excess).collect();
        Trial { dodge, excesses, costs }
    };
    let mut trials: Vec<Trial> = Dodge::plain().into_iter().map(trial).collect();
    let mut way = cheapest_way(timeline, &trials);

    let radius = timeline.radius(LASTING).max(1);
    let mut is_searched = vec![false; frames.len()];
    for _ in 0..MOST_SEARCHES {
        let left = |frame: usize| trials[way[frame]].excesses[frame];
        let open = (0..frames.len()).filter(|&frame| !is_searched[frame] && left(frame) > SHALLOW);
        let Some(worst) = open.max_by(|&a, &b| left(a).total_cmp(&left(b))) else { break };
        let beside = |step: isize| if step == 0 { worst } else { timeline.frame(worst as isize + step) };
        for step in -radius..=radius {
            is_searched[beside(step)] = true;
        }
        let found = best_move(&[-radius, 0, radius].map(|step| &frames[beside(step)]), trials[way[worst]].dodge);
        trials.push(trial(found));
        way = cheapest_way(timeline, &trials);
    }
    timeline.smoothed(&way.into_iter().map(|place| trials[place].dodge).collect::<Vec<_>>(), SMOOTHING)
}

/// The one move that suits all frames best.
pub(crate) fn steady_dodge(frames: &[impl Passage]) -> Dodge {
    let some: Vec<_> = frames.iter().step_by(frames.len() / FOR_A_WHOLE_CLIP + 1).collect();
    best_move(&some, Dodge::default())
}

/// The move that suits some frames best, of any mix of turns.
fn best_move(frames: &[&impl Passage], present: Dodge) -> Dodge {
    let cost =
        |dodge: Dodge| -> f32 { frames.iter().map(|frame| frame.effort(dodge) + DEPTH * excess(*frame, dodge)).sum() };
    let costed = |dodge: Dodge| (cost(dodge), dodge);
    let by_cost = |a: &(f32, Dodge), b: &(f32, Dodge)| a.0.total_cmp(&b.0);
    let improved = |mut best: (f32, Dodge)| {
        for step in STEPS {
            best = best.1.neighbours(step).map(costed).chain([best]).min_by(by_cost).unwrap_or(best);
        }
        best
    };
    let mut starts: Vec<(f32, Dodge)> = Dodge::mixed(MIXED).map(costed).collect();
    starts.sort_by(by_cost);
    starts.truncate(IMPROVED);
    starts.push(costed(present));
    starts.into_iter().map(improved).min_by(by_cost).map_or(present, |(_, dodge)| dodge)
}

/// The place of a trial for each frame. A loop is gone through with a run-up and a run-out, so that its ends agree.
fn cheapest_way(timeline: Timeline, trials: &[Trial]) -> Vec<usize> {
    let frames = timeline.times.len();
    let margin = if timeline.is_loop { timeline.radius(1.0) } else { 0 };
    let change = CHANGE / timeline.step().max(1e-3);
    let changes_to =
        |own: &Trial| trials.iter().map(|other| change * own.dodge.distance_squared(other.dodge)).collect();
    let changes: Vec<Vec<f32>> = trials.iter().map(changes_to).collect();
    let mut totals = vec![0.0; trials.len()];
    let mut origins: Vec<Vec<usize>> = Vec::new();
    for number in -margin..frames as isize + margin {
        let best_before =
            |changes: &Vec<f32>| cheapest(totals.iter().zip(changes).map(|(total, change)| total + change));
        let (places, sums): (Vec<usize>, Vec<f32>) = changes.iter().map(best_before).unzip();
        totals = sums.iter().zip(trials).map(|(sum, trial)| sum + trial.costs[timeline.frame(number)]).collect();
        origins.push(places);
    }
    let (mut place, _) = cheapest(totals.into_iter());
    let mut way = vec![0; origins.len()];
    for (chosen, before) in way.iter_mut().zip(&origins).rev() {
        *chosen = place;
        place = before[place];
    }
    way[margin as usize..margin as usize + frames].to_vec()
}

/// The least of some costs, after its place.
fn cheapest(costs: impl Iterator<Item = f32>) -> (usize, f32) {
    costs.enumerate().reduce(|least, other| if other.1 < least.1 { other } else { least }).unwrap_or_default()
}
