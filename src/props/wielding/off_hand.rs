//! When the off hand holds on.

use std::ops::Range;

use glam::Vec3;

use super::purpose::{Action, Purpose};
use super::sighting::Sighting;
use super::weapon::Weapon;
use crate::base::math::{Stretch, percentile};
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;
use crate::props::shape::Armament;

/// In fists: a hand this near to the handle is on it. It has to be for this share of a clip that does not say so.
const TOGETHER: f32 = 1.5;
const MOSTLY: f32 = 0.5;
/// A clip's own shaft may have lain otherwise in its fist, so a hand may be beside this one by a share of its way along.
const SPLAY: f32 = 0.2;
/// In fists: a hand that is this far along a shaft is apart from the other.
const APART: f32 = 3.0;
/// In arms: a hand has let go once it is this much further from the handle than usual, and in a reload this far from
/// where it began.
const PARTING: f32 = 0.35;
const FETCHING: f32 = 0.12;
/// In arms: an idle hand is further than the first from the grip, and less than the second above its shoulder.
const WELL_AWAY: f32 = 0.5;
const HANGING: f32 = -0.65;
/// In arms: a clip whose hand is this near to the fore-end was made for such a gun.
const UNDER_THE_BARREL: f32 = 0.3;
/// In seconds: the shortest hold within a clip and the shortest break in one, and half the time to take hold.
const BRIEFEST: f32 = 0.2;
const TAKING_HOLD: f32 = 0.1;

/// What the scene says of an off hand in a clip.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Holding {
    Found,
    Never,
    /// In seconds.
    During(Vec<[f32; 2]>),
}

impl Holding {
    pub(super) fn frames(&self, timeline: Timeline) -> Vec<bool> {
        let ranges = if let Self::During(ranges) = self { &ranges[..] } else { &[] };
        let slack = 0.5 * timeline.step();
        let holds = |&time: &f32| ranges.iter().any(|&[from, to]| (from - slack..=to + slack).contains(&time));
        timeline.times.iter().map(holds).collect()
    }
}

/// How far the other hand is from its own place on the weapon, in each frame.
fn gaps<'a>(weapon: &Weapon, sightings: &'a [Sighting]) -> Option<impl Iterator<Item = f32> + Clone + use<'a>> {
    let stretch = weapon.own_second_hold()?.stretch;
    let handle = Stretch { low: Vec3::ZERO, high: stretch.high };
    Some(sightings.iter().map(move |seen| handle.distance(seen.other_hand).min(stretch.distance(seen.other_hand))))
}

pub(super) fn is_near_the_handle(body: &Physique, weapon: &Weapon, sightings: &[Sighting]) -> bool {
    let usual = gaps(weapon, sightings).and_then(|gaps| percentile(gaps, 0.8));
    usual.is_some_and(|gap| gap < UNDER_THE_BARREL * body.arm_length)
}

/// Whether a hand holds a pole well ahead of the other, which has it along +Z. `fist` is the width of one.
pub(crate) fn is_along_a_shaft(hand: Vec3, fist: f32) -> bool {
    hand.z > APART * fist && hand.truncate().length() < TOGETHER * fist + SPLAY * hand.z
}

/// Whether the off hand's place on a pole is well ahead of the main hand, though the clip has the two together.
pub(super) fn is_moved_up_a_pole(body: &Physique, weapon: &Weapon, sightings: &[Sighting]) -> bool {
    let usual = percentile(sightings.iter().map(|seen| seen.other_hand.length()), 0.5).unwrap_or(0.0);
    let is_ahead = weapon.second.is_some_and(|second| second.place.place.z > 0.0);
    weapon.is_pole && weapon.has_an_elbow() && is_ahead && usual < APART * fist_width(body, weapon)
}

/// Whether the other hand is well away from the weapon, and hangs or swings there.
pub(super) fn is_idle(body: &Physique, sightings: &[Sighting]) -> bool {
    let in_arms = |share: f32, measure: &dyn Fn(&Sighting) -> f32| {
        percentile(sightings.iter().map(measure), share).unwrap_or(0.0) / body.arm_length
    };
    let [nearest, usual, farthest] = [0.1, 0.5, 0.9].map(|share| in_arms(share, &|seen| seen.other_hand.length()));
    usual > WELL_AWAY && (in_arms(0.5, &|seen| seen.other_reach.y) < HANGING || farthest - nearest > PARTING)
}

fn fist_width(body: &Physique, weapon: &Weapon) -> f32 {
    body.anatomy().fist(body.asset(), weapon.side.other()).map_or(0.0, |fist| fist.width)
}

/// The frames in which the clip has both hands on the weapon. `original` is as in [`super::Brief`].
pub(super) fn found(
    body: &Physique,
    weapon: &Weapon,
    timeline: Timeline,
    (sightings, original): (&[Sighting], Option<&[Sighting]>),
    purpose: &Purpose,
) -> Vec<bool> {
    let never = vec![false; sightings.len()];
    let Some(gaps) = gaps(weapon, sightings) else { return never };
    let holds: Vec<bool> = if purpose.action == Action::Reload && weapon.shoots() {
        // The hand is at home at both ends of a reload.
        let homes = [sightings[0], sightings[sightings.len() - 1]].map(|seen| seen.other_hand);
        let is_at = |seen: &Sighting, home| seen.other_hand.distance(home) < FETCHING * body.arm_length;
        sightings.iter().map(|seen| homes.iter().any(|&home| is_at(seen, home))).collect()
    } else {
        let fist = fist_width(body, weapon);
        let is_near = |(gap, seen): &(f32, &Sighting)| {
            *gap < TOGETHER * fist || weapon.is_pole && purpose.is_melee() && is_along_a_shaft(seen.other_hand, fist)
        };
        let near = gaps.clone().zip(sightings).filter(is_near).count() as f32 / sightings.len() as f32;
        let is_armed = !purpose.is_named || purpose.may_hold(weapon.armament);
        if !is_armed || !purpose.is_two_handed.unwrap_or(near >= MOSTLY) {
            return never;
        }
        // This body may have had to take the arm around its head, which is no letting go.
        let gaps: Vec<f32> = match original.filter(|_| weapon.is(Armament::Melee) && !weapon.is_pole) {
            Some(original) => original.iter().map(|seen| seen.other_hand.length()).collect(),
            None => gaps.collect(),
        };
        let usual = percentile(gaps.iter().copied(), 0.5).unwrap_or(0.0);
        let farthest = (usual + PARTING * body.arm_length).max(TOGETHER * fist);
        gaps.into_iter().map(|gap| gap < farthest).collect()
    };
    settled(timeline, holds)
}

/// The frames in which a long gun has both hands on it, if it is to have them throughout. In a shot that works a bolt or
/// fetches the next one, the hand that was on the gun leaves it and comes back.
pub(super) fn throughout(
    body: &Physique,
    weapon: &Weapon,
    timeline: Timeline,
    sightings: &[Sighting],
    action: Action,
) -> Vec<bool> {
    let mut holds = vec![true; sightings.len()];
    let Some(gaps) = gaps(weapon, sightings).filter(|_| action == Action::Fire) else { return holds };
    let gaps: Vec<f32> = gaps.map(|gap| gap / body.arm_length).collect();
    let is_near: Vec<bool> = gaps.iter().map(|&gap| gap < UNDER_THE_BARREL).collect();
    for run in inner_runs(&is_near) {
        if gaps[run.clone()].iter().any(|&gap| gap > UNDER_THE_BARREL + PARTING) {
            holds[run].fill(false);
        }
    }
    settled(timeline, holds)
}

/// The same without breaks and holds that are too brief to be meant.
pub(super) fn settled(timeline: Timeline, mut holds: Vec<bool>) -> Vec<bool> {
    for unwanted in [false, true] {
        for run in inner_runs(&holds) {
            if holds[run.start] == unwanted && run.len() as f32 * timeline.step() < BRIEFEST {
                holds[run].fill(!unwanted);
            }
        }
    }
    holds
}

/// The runs of frames that are alike, but for the first and the last.
fn inner_runs(marks: &[bool]) -> Vec<Range<usize>> {
    let starts: Vec<usize> = (1..marks.len()).filter(|&frame| marks[frame] != marks[frame - 1]).collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// For each frame, how far the hand is on its way to the weapon: 1 while it holds on.
pub(super) fn eased(timeline: Timeline, holds: &[bool]) -> Vec<f32> {
    let weights: Vec<f32> = holds.iter().map(|&holds| f32::from(holds)).collect();
    let eased = timeline.envelope(&weights, TAKING_HOLD).into_iter().zip(holds);
    eased.map(|(weight, &holds)| if holds { 1.0 } else { weight.min(0.99) }).collect()
}
