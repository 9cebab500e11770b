//! When a hand has a bow's string, from where that hand goes.

use glam::Vec3;

use super::shape::Armament;
use super::wielding::{Action, Named, Purpose};
use crate::base::words::Words;

const RELEASING: [&str; 5] = ["release", "loose", "shoot", "shot", "fire"];

/// In lengths of the string: how far behind its rest it counts as drawn, and how far behind a hand can take it.
const DRAWN: f32 = 0.1;
const REACH: f32 = 0.3;
/// The same: how far beside the arrow's line the hand may be at the string. The room widens behind it.
const ASIDE: f32 = 0.33;
const WIDENING: f32 = 0.2;
/// The same for a hand that has the string drawn when its clip begins.
const AT_FULL_DRAW: f32 = 0.22;
/// The same: a hand that draws takes the string once it is no more than this further aside than it ever is.
const TAKING: f32 = 0.1;
/// The same: how near a hand that has let go must come to take the string again.
const RETAKING: f32 = 0.12;
/// In lengths of the string a second: a hand is steady below the first, and has let go above the second.
const STEADY: f32 = 0.25;
const FLICK: f32 = 0.6;
/// In seconds: how long before a clip's own archer a corrected hand may take the string.
const NEARING: f64 = 0.2;

/// What a clip does with a bow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Archery {
    Draws,
    Shoots,
}

impl Archery {
    /// By a clip's name, unless the scene states its action. With a bow in the hand, a bare `Draw` or `Release` is the bow's.
    pub fn in_clip(name: &str, stated: Option<Action>) -> Option<Self> {
        let purpose = Named::of(name).purpose;
        let has_bow = purpose.made_for.contains(&Armament::Bow);
        match stated.unwrap_or(purpose.action) {
            _ if stated.is_none() && !has_bow && !purpose.made_for.is_empty() => None,
            Action::Fire => Some(Self::Shoots),
            Action::Draw | Action::Aim => Some(Self::Draws),
            _ if stated.is_some() => None,
            Action::Strike => Some(Self::Shoots),
            // A spell is shot too, but not from a string.
            Action::Other if purpose.is_named && !has_bow => None,
            _ if Self::is_release(name) => Some(Self::Shoots),
            _ => (has_bow && !purpose.is_named || Words::of(name).has_stem(&["draw"])).then_some(Self::Draws),
        }
    }

    /// By what a clip was seen to do.
    pub fn of(purpose: &Purpose) -> Option<Self> {
        let archery = if purpose.action == Action::Fire { Self::Shoots } else { Self::Draws };
        (purpose.action.aims() && purpose.made_for.contains(&Armament::Bow)).then_some(archery)
    }

    /// Whether an event or a clip of this name lets an arrow go.
    pub fn is_release(name: &str) -> bool {
        Words::of(name).has_stem(&RELEASING)
    }
}

/// The drawing hand at one time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HandSample {
    pub time: f64,
    /// From where the arrow is nocked at rest, in lengths of the string. +Z is the way that it is drawn.
    pub place: Vec3,
}

impl HandSample {
    /// How far it is from the arrow's line.
    fn aside(&self) -> f32 {
        self.place.truncate().length()
    }

    fn is_in_line(&self) -> bool {
        self.place.z > -REACH && self.aside() < ASIDE + WIDENING * self.place.z.max(0.0)
    }

    fn speed_to(&self, next: &Self) -> f32 {
        self.place.distance(next.place) / (next.time - self.time) as f32
    }
}

/// When the hand of a clip's own archer has the string, in seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Draw {
    pub span: [f64; 2],
    pub is_loosed: bool,
}

impl Draw {
    /// A corrected hand's path from shortly before then. Until that, it is only behind the string by chance.
    pub fn since_it_nears<'a>(&self, path: &'a [HandSample]) -> &'a [HandSample] {
        &path[path.partition_point(|hand| hand.time < self.span[0] - NEARING)..]
    }

    /// Its times for a hand that cannot reach the string, and has it from when it is behind that.
    pub fn out_of_reach(&self, path: &[HandSample]) -> Option<[f64; 2]> {
        let [first, last] = self.span;
        let is_behind = |hand: &&HandSample| hand.place.z > DRAWN && hand.aside() < AT_FULL_DRAW;
        let taken = path.iter().filter(|hand| (first..last).contains(&hand.time)).find(is_behind)?;
        Some([taken.time, last])
    }
}

/// The times from which and until which the hand has the string. `releases` are those at which it is known to let go.
pub(crate) fn draws(path: &[HandSample], archery: Archery, releases: &[f64]) -> Vec<[f64; 2]> {
    let mut spans = Vec::new();
    let mut from = 0;
    let may_take = |place: usize, from: usize| from == 0 || path[place].place.length() < RETAKING;
    while let Some(first) = (from..path.len()).find(|&place| may_take(place, from) && takes_hold(path, place)) {
        let run = &path[first..first + path[first..].iter().take_while(|hand| hand.is_in_line()).count()];
        let end = run[run.len() - 1].time;
        let marked = releases.iter().copied().find(|time| (run[0].time..=end).contains(time));
        let last = marked.unwrap_or_else(|| run[lets_go(run, archery)].time);
        spans.push([first_with_the_string(run, last), last]);
        from = path.partition_point(|hand| hand.time <= last).max(first + 1);
    }
    spans
}

/// When the hand of a run has come to the string, if it lets go at `last`. From further aside, as beside a lowered bow,
/// it would pull that through the belly.
fn first_with_the_string(run: &[HandSample], last: f64) -> f64 {
    let nearest = run.iter().filter(|hand| hand.time <= last).map(HandSample::aside).fold(f32::INFINITY, f32::min);
    let is_at_full_draw = |hand: &HandSample| hand.place.z > REACH && hand.aside() < AT_FULL_DRAW;
    run.iter().find(|hand| hand.aside() <= nearest + TAKING || is_at_full_draw(hand)).unwrap_or(&run[0]).time
}

/// Whether the hand starts the clip at full draw, or turns back here to draw.
fn takes_hold(path: &[HandSample], place: usize) -> bool {
    let depth = path[place].place.z;
    let mut ahead = path[place + 1..].iter().take_while(|later| later.is_in_line() && later.place.z >= depth);
    let draws_on = depth < REACH && ahead.any(|later| later.place.z > depth.max(0.0) + DRAWN);
    let is_at_full_draw = place == 0 && depth > DRAWN && path[place].aside() < AT_FULL_DRAW;
    path[place].is_in_line() && (draws_on || is_at_full_draw)
}

/// The place, in a run of samples behind the string, of the last at which the hand has it.
fn lets_go(run: &[HandSample], archery: Archery) -> usize {
    let deepest = run.iter().map(|hand| hand.place.z).fold(0.0, f32::max);
    let is_drawn = |hand: &HandSample| hand.place.z > DRAWN.max(0.5 * deepest);
    let mut has_anchored = is_drawn(&run[0]);
    for (place, pair) in run.windows(2).enumerate() {
        let speed = pair[0].speed_to(&pair[1]);
        let lunges = pair[1].place.z < pair[0].place.z && is_drawn(&pair[0]);
        if speed > FLICK && archery == Archery::Shoots && (has_anchored || lunges) {
            return place;
        }
        has_anchored |= speed < STEADY && is_drawn(&pair[0]);
    }
    match archery {
        Archery::Shoots => run.iter().position(|hand| hand.place.z == deepest).unwrap_or(0),
        Archery::Draws => run.len() - 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spell_that_is_shot_draws_no_string() {
        assert_eq!(Archery::in_clip("Spell_Simple_Shoot", None), None);
        assert_eq!(Archery::in_clip("Release", None), Some(Archery::Shoots));
    }

    #[test]
    fn a_hand_that_comes_from_the_side_takes_the_string_when_it_is_there() {
        let places = [(0.3, 0.1), (0.2, 0.1), (0.05, 0.15), (0.0, 0.3), (0.0, 0.5)];
        let sample = |(step, (aside, back))| HandSample { time: f64::from(step), place: Vec3::new(aside, 0.0, back) };
        let path: Vec<HandSample> = (0..).zip(places).map(sample).collect();
        assert_eq!(draws(&path, Archery::Draws, &[]), [[2.0, 4.0]]);
    }

    #[test]
    fn a_hand_that_never_reaches_the_string_has_it_while_the_clips_own_does() {
        let sample = |(step, aside)| HandSample { time: f64::from(step), place: Vec3::new(aside, 0.0, 0.35) };
        let path: Vec<HandSample> = (0..).zip([0.5, 0.3, 0.1, 0.1, 0.1]).map(sample).collect();
        assert!(draws(&path, Archery::Shoots, &[]).is_empty());
        assert_eq!(Draw { span: [1.0, 3.0], is_loosed: true }.out_of_reach(&path), Some([2.0, 3.0]));
    }

    #[test]
    fn an_idle_hand_that_starts_behind_the_string_by_chance_does_not_have_it() {
        let places = [(0.1, 0.6), (0.5, 0.3), (0.0, 0.0), (0.0, 0.3), (0.0, 0.5)];
        let sample = |(step, (aside, back))| HandSample { time: f64::from(step), place: Vec3::new(aside, 0.0, back) };
        let path: Vec<HandSample> = (0..).zip(places).map(sample).collect();
        let meant = Draw { span: [2.0, 4.0], is_loosed: false };
        assert_eq!(draws(meant.since_it_nears(&path), Archery::Draws, &[]), [[2.0, 4.0]]);
    }

    #[test]
    fn a_hand_that_starts_behind_the_string_has_it_only_if_it_is_on_the_arrows_line() {
        let held_at = |aside: f32| {
            let path = [0.0, 0.5, 1.0].map(|time| HandSample { time, place: Vec3::new(aside, 0.0, 0.4) });
            draws(&path, Archery::Draws, &[])
        };
        assert_eq!(held_at(0.1), [[0.0, 1.0]]);
        assert!(held_at(0.35).is_empty());
    }
}
