//! The few keys of one bone that take an arm clear of its troubles in every frame.
//!
//! Each bad stretch gets the least change that clears most of it. Wherever a frame is still bad, a key is added there.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::Vec3;

use super::candidates::Handle;
use super::obstacles::{Skin, Trouble, lever};
use crate::asset::NodeId;
use crate::base::math::angle_between;
use crate::scene::Frame;
use crate::scene::fixes::{Adjustment, Change};
use crate::tools::audit::BRIEFEST_CLIPPING;
use crate::tools::repair::case::Case;

/// A frame is bad if it has a trouble by this share of what `check` lets pass.
const NEARLY: f32 = 0.92;
/// In seconds: a fix eases in and out over the first, but holds to an end of the clip that is nearer than the second.
const EASING: f64 = 0.2;
const NEAR_END: f64 = 0.07;
/// How many frames of a stretch a change is tried at, and how many changes that clear its middle are compared.
const SAMPLES: usize = 5;
const RIVALS: usize = 8;
/// What each of those frames that a change leaves bad adds to its cost.
const MISS_COST: f32 = 0.08;
/// How many keys may be added to each stretch, and how many more for each second of it.
const ADDED_KEYS: usize = 6;
const ADDED_KEYS_A_SECOND: f64 = 5.0;
/// In radians: a wrist is not bent beyond this, unless the clip has it so.
const FARTHEST_WRIST: f32 = 1.6;
/// In lengths of the arm: a hand that misses its moved place by more than this cannot reach it.
const OUT_OF_REACH: f32 = 0.002;
/// The skins of no more frames are kept than have this many points.
const MOST_KEPT_POINTS: usize = 8_000_000;

/// What is moved, and how thoroughly.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub bone: NodeId,
    pub shoulder: NodeId,
    pub handle: Handle,
    pub arm_length: f32,
    /// A key leaves at most this share of what `check` lets pass.
    pub strictness: f32,
    /// Whether the hand may only be moved, since what it holds is aimed.
    pub keeps_aim: bool,
}

pub(super) struct Search<'a> {
    case: &'a Case<'a>,
    plan: Plan,
    targets: &'a [Trouble],
    /// For each step, the troubles that it must not have: the targets, and all that it is free of as it is.
    forbidden: Vec<OnceCell<Vec<Trouble>>>,
    /// For each step, the targets that pass too quickly to be seen.
    excused: Vec<Vec<Trouble>>,
    skins: Vec<OnceCell<Skin>>,
    frame: RefCell<Frame>,
}

impl<'a> Search<'a> {
    pub fn new(case: &'a Case<'a>, plan: Plan, targets: &'a [Trouble]) -> Self {
        let steps = case.times.len();
        Self {
            case,
            plan,
            targets,
            forbidden: vec![OnceCell::new(); steps],
            excused: vec![Vec::new(); steps],
            skins: std::iter::repeat_with(OnceCell::new).take(steps).collect(),
            frame: RefCell::default(),
        }
    }

    /// `None` if some frame cannot be cleared.
    pub fn keys(mut self) -> Option<Vec<(usize, Change)>> {
        let case = self.case;
        let is_bad = self.bad_steps();
        let stretches = stretches(case, is_bad.clone());
        let mut keys = BTreeMap::new();
        let mut budget = 0;
        for stretch in stretches.iter().rev() {
            let bad: Vec<usize> = stretch.clone().filter(|&step| is_bad[step]).collect();
            let change = if bad.is_empty() { Change::NONE } else { self.best(&bad, Change::NONE)? };
            let easing = case.steps_in(EASING);
            for step in [stretch.start().saturating_sub(easing), (stretch.end() + easing).min(case.last())] {
                keys.entry(step).or_insert(Change::NONE);
            }
            for step in [*stretch.start(), *stretch.end()] {
                self.set(&mut keys, step, change, !bad.is_empty());
            }
            let seconds = case.times[*stretch.end()] - case.times[*stretch.start()];
            budget += ADDED_KEYS + (ADDED_KEYS_A_SECOND * seconds) as usize;
            self.spare_memory();
        }
        // For each step, the last change that was tried at it, and whether that left it bad.
        let mut known: Vec<(Change, bool)> = is_bad.into_iter().map(|is_bad| (Change::NONE, is_bad)).collect();
        for _ in 0..=budget {
            let list: Vec<(usize, Change)> = keys.iter().map(|(&step, &change)| (step, change)).collect();
            let curve = case.curve(&list);
            let mut run = Vec::new();
            for (step, known) in known.iter_mut().enumerate() {
                let change = curve.at(case.frame_number(step));
                if known.0 != change {
                    *known = (change, !self.is_clear(step, change, NEARLY));
                    self.spare_memory();
                }
                match known.1 {
                    true => run.push(step),
                    false if run.is_empty() => {}
                    false => break,
                }
            }
            let Some(&middle) = run.get(run.len() / 2) else { return Some(list) };
            let change = self.best(&run, known[middle].0)?;
            self.set(&mut keys, middle, change, true);
        }
        None
    }

    /// A loop's first and last keys are one.
    fn set(&self, keys: &mut BTreeMap<usize, Change>, step: usize, change: Change, overrules: bool) {
        let ends = [0, self.case.last()];
        let steps = if self.case.timeline().is_loop && ends.contains(&step) { ends } else { [step; 2] };
        for step in steps {
            let key = keys.entry(step).or_insert(change);
            if overrules {
                *key = change;
            }
        }
    }

    fn spare_memory(&mut self) {
        let most = MOST_KEPT_POINTS / self.case.body.bones.len().max(1);
        if self.skins.len() > most && self.skins.iter().filter(|skin| skin.get().is_some()).count() > most {
            self.skins.fill_with(OnceCell::new);
        }
    }

    fn as_it_is(&self, step: usize) -> Frame {
        let mut frame = Frame::default();
        self.case.pose(step, &[], &mut frame);
        frame
    }

    fn shows(&self, trouble: Trouble, step: usize, frame: &Frame, share: f32) -> bool {
        let skin = || self.skins[step].get_or_init(|| Skin::new(self.case, &self.as_it_is(step)));
        trouble.shows(self.case, frame, skin, share)
    }

    /// For each step, whether it has one of the targets for long enough to be seen.
    fn bad_steps(&mut self) -> Vec<bool> {
        let case = self.case;
        let mut is_bad = vec![false; case.times.len()];
        let mut frame = Frame::default();
        for &target in self.targets {
            let mut steps = Vec::new();
            for step in 0..case.times.len() {
                case.pose(step, &[], &mut frame);
                steps.extend(self.shows(target, step, &frame, NEARLY).then_some(step));
                self.spare_memory();
            }
            for run in steps.chunk_by(|a, b| a + 1 == *b) {
                let [first, last] = [run[0], run[run.len() - 1]];
                let is_brief = case.times[last] - case.times[first] < BRIEFEST_CLIPPING && last < case.last();
                for &step in run {
                    match target {
                        Trouble::Arm(_) if is_brief => self.excused[step].push(target),
                        _ => is_bad[step] = true,
                    }
                }
            }
        }
        is_bad
    }

    /// Whether a change leaves a step with no more of the targets than `share`, and brings no other trouble.
    fn is_clear(&self, step: usize, change: Change, share: f32) -> bool {
        let forbidden = self.forbidden[step].get_or_init(|| {
            let frame = self.as_it_is(step);
            let is_new = |other: &Trouble| !self.targets.contains(other) && !self.shows(*other, step, &frame, 1.0);
            let targets = self.targets.iter().copied().filter(|target| !self.excused[step].contains(target));
            targets.chain(Trouble::all(self.case).into_iter().filter(is_new)).collect()
        });
        let frame = &mut *self.frame.borrow_mut();
        self.case.pose(step, &[Adjustment { bone: self.plan.bone, change, is_of_whole_body: false }], frame);
        let share_of = |trouble: Trouble| if self.targets.contains(&trouble) { share } else { 1.0 };
        !forbidden.iter().any(|&trouble| self.shows(trouble, step, frame, share_of(trouble)))
    }

    /// Whether the hand of the last trial has reached its place, with a wrist that could be a person's.
    fn is_possible(&self, before: &Frame, step: usize, change: Change) -> bool {
        let Plan { bone, handle, arm_length, .. } = self.plan;
        let frame = self.frame.borrow();
        let wanted = before.world.position(bone) + self.case.axes(step).to_world(change).shift;
        let standing = self.case.scene.anatomy().standing.rotation(bone);
        let bend = |frame: &Frame| angle_between(standing, frame.pose.rotation(bone));
        handle == Handle::Shoulder
            || frame.world.position(bone).distance(wanted) < OUT_OF_REACH * arm_length
                && bend(&frame) < FARTHEST_WRIST.max(bend(before) + 0.2)
    }

    /// The change near `present` that clears the middle of some bad steps, and is the best for the rest of them.
    fn best(&self, bad: &[usize], present: Change) -> Option<Change> {
        let Plan { bone, shoulder, handle, arm_length, strictness, keeps_aim } = self.plan;
        let middle = bad[bad.len() / 2];
        let mut samples: Vec<usize> = (0..SAMPLES).map(|place| bad[place * (bad.len() - 1) / (SAMPLES - 1)]).collect();
        samples.dedup();
        samples.retain(|&step| step != middle);
        let before = self.as_it_is(middle);
        let own = |way: Vec3| self.case.axes(middle).to_own(Change::moving(way)).shift;
        let lever = own(lever(self.case, &before, self.targets[0], bone));
        let reach = own(before.world.position(bone) - before.world.position(shoulder)) + present.shift;
        let candidates = handle.candidates(arm_length, lever, reach);
        let mut best: Option<(f32, Change)> = None;
        let mut rivals = 0;
        for further in candidates.into_iter().filter(|further| !keeps_aim || further.turn == Vec3::ZERO) {
            let cost = handle.cost(further, arm_length);
            if rivals == RIVALS || best.is_some_and(|(least, _)| least <= cost) {
                break;
            }
            let change = present.then(further);
            if !self.is_clear(middle, change, strictness) || !self.is_possible(&before, middle, change) {
                continue;
            }
            rivals += 1;
            let misses = samples.iter().filter(|&&step| !self.is_clear(step, change, NEARLY)).count();
            let cost = cost + MISS_COST * misses as f32;
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, change));
            }
        }
        best.map(|(_, change)| change)
    }
}

/// The stretches that hold all bad steps, and have room to ease between them.
fn stretches(case: &Case, mut is_bad: Vec<bool>) -> Vec<RangeInclusive<usize>> {
    let last = case.last();
    let is_loop = case.timeline().is_loop;
    let near = case.steps_in(if is_loop { EASING } else { NEAR_END }).min(last);
    let [at_start, at_end] = [&is_bad[..=near], &is_bad[last - near..]].map(|steps| steps.contains(&true));
    is_bad[0] = at_start || is_loop && at_end;
    is_bad[last] = at_end || is_loop && at_start;
    let steps: Vec<usize> = (0..=last).filter(|&step| is_bad[step]).collect();
    let runs = steps.chunk_by(|a, b| b - a <= 2 * case.steps_in(EASING));
    runs.map(|run| run[0]..=run[run.len() - 1]).collect()
}
