//! When the free hand is on a bow's string, and where it draws that to.

use glam::Vec3;

use super::rigid::{Rider, Rigid};
use super::sighting::Sighting;
use super::still::Still;
use crate::base::math::fade;
use crate::body::anatomy::{Patch, Side};
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;

/// In arms: a hand this near to the arrow's line draws the string, and from the second on it has let go.
const NEAR_THE_ARROW: [f32; 2] = [0.65, 0.9];
/// In arms along that line: a hand this far behind the bow draws it, and from the second on it is only at the handle.
const BEHIND_THE_BOW: [f32; 2] = [-0.5, -0.2];
/// A hand has come to its anchor once it is this many arms behind the bow, and slower than this many a second.
const ANCHORED: [f32; 2] = [0.8, 0.3];
/// In seconds: one that then goes further back for longer than this, and no faster than it drew, had only paused.
const FLICK: f32 = 0.25;
/// In arms a second: what a hand counts as having drawn at, at the least.
const SLOW_DRAW: f32 = 2.0;
/// In arms: from the first distance beyond that it is letting go, and from the second on it is free.
const LETTING_GO: [f32; 2] = [0.04, 0.2];
/// In seconds: a hand that has loosed its string is this soon on its way back or aside. One that lets it down goes forwards.
const FOLLOWING_THROUGH: f32 = 0.15;
/// In arms: how far before the neck a string is drawn to.
const SHORT_OF_THE_NECK: f32 = 0.2;
/// How many points stand for each half of a drawn string. So many more are left out at the hand, which lies at the jaw.
const STRING_PROBES: usize = 34;
const AT_THE_NOCK: usize = 6;
/// In arms: how far a string can be drawn.
const LONGEST_DRAW: f32 = 1.5;

/// The free hand's way through a clip.
pub(super) struct DrawingHand<'a> {
    timeline: Timeline<'a>,
    /// In arms, in the bow's frame.
    path: Vec<Vec3>,
}

impl<'a> DrawingHand<'a> {
    pub fn new(body: &Physique, timeline: Timeline<'a>, sightings: &[Sighting]) -> Self {
        Self { timeline, path: sightings.iter().map(|seen| seen.other_hand / body.arm_length).collect() }
    }

    /// For each frame, how far it is on the string. From a `release` on, it follows through as the clip has it.
    pub fn weights(&self, release: Option<usize>) -> Vec<f32> {
        let weight = |(frame, hand): (usize, &Vec3)| {
            let anchor = release.filter(|&release| frame > release).map_or(*hand, |release| self.path[release]);
            fade(hand.truncate().length(), NEAR_THE_ARROW[0], NEAR_THE_ARROW[1])
                * fade(hand.z, BEHIND_THE_BOW[0], BEHIND_THE_BOW[1])
                * fade(hand.distance(anchor), LETTING_GO[0], LETTING_GO[1])
        };
        self.path.iter().enumerate().map(weight).collect()
    }

    /// The last frame in which it stays at its anchor, if it comes to one.
    pub fn release(&self) -> Option<usize> {
        let step = self.timeline.step();
        let is_anchored = |pair: &[Vec3]| -pair[0].z > ANCHORED[0] && pair[0].distance(pair[1]) < ANCHORED[1] * step;
        let steps: Vec<&[Vec3]> = self.path.windows(2).collect();
        let pace = |pair: &&[Vec3]| (pair[0].z - pair[1].z) / step;
        let draws_on = |frame: usize| {
            let drawing_pace = steps[..frame].iter().map(pace).fold(SLOW_DRAW, f32::max);
            let backwards = steps[frame..].iter().take_while(|pair| pair[1].z < pair[0].z && !is_anchored(pair));
            let paces: Vec<f32> = backwards.map(pace).collect();
            paces.len() as f32 * step > FLICK && paces.iter().sum::<f32>() < drawing_pace * paces.len() as f32
        };
        let leaves =
            |&frame: &usize| is_anchored(steps[frame - 1]) && !steps.get(frame).is_some_and(|pair| is_anchored(pair));
        (1..=steps.len()).filter(leaves).find(|&frame| !draws_on(frame))
    }

    /// Whether it lets the string fly as it leaves its anchor.
    fn looses(&self) -> bool {
        self.release().is_some_and(|release| {
            let later = (release + self.timeline.radius(FOLLOWING_THROUGH) as usize).min(self.path.len() - 1);
            let step = self.path[later] - self.path[release];
            step.length() > LETTING_GO[0] && step.z < 0.0
        })
    }
}

/// Whether a clip looses an arrow, with the bow in either hand.
pub(super) fn looses(body: &Physique, timeline: Timeline, stills: &[Still]) -> bool {
    let mut sightings = Side::BOTH.into_iter().filter_map(|side| Sighting::of_fist(body, side, stills));
    sightings.any(|sightings| DrawingHand::new(body, timeline, &sightings).looses())
}

/// How far behind a bow's grip its string is at full draw. It is negative.
pub(super) fn full_draw(body: &Physique, still: &Still, bow: Rigid) -> f32 {
    let neck = Side::BOTH.map(|side| still.shoulder(body, side)).iter().sum::<Vec3>() / 2.0;
    bow.inverse().point(neck).z + SHORT_OF_THE_NECK * body.arm_length
}

/// The string from a bow's two tips, which are in its frame, to the hand that draws it.
pub(super) fn drawn_string(body: &Physique, bow: Rider, tips: [Vec3; 2], hand: Rider) -> Option<Patch> {
    let shares = (0..STRING_PROBES).map(|place| place as f32 / (STRING_PROBES + AT_THE_NOCK) as f32);
    let tips = tips.map(|tip| bow.standing.point(tip));
    Patch::of_cords(bow.bone, tips, (hand.bone, hand.standing.place), LONGEST_DRAW * body.arm_length, shares)
}
