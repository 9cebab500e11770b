//! Taking an arm out of a place where it is caught.
//!
//! Small steps cannot free a hand that lies between the chin and the chest, since each pushes it into the other. So the
//! whole arm is swung in the way that frees it soonest. One that is held straight out to the side is free on any body.

use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::calm::calmness;
use super::linkage::Linkage;
use crate::base::math::arc;
use crate::body::anatomy::Side;
use crate::body::contacts::is_buried;
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// The shares of a way that are tried. A whole way is about a quarter turn.
const SHARES: [f32; 8] = [0.03, 0.06, 0.12, 0.2, 0.3, 0.45, 0.65, 0.9];
/// In seconds on each side, for the whole way: how gradually the arm goes there. A shorter way takes less.
const WHOLE_WAY: f32 = 0.9;
const BRIEFEST: f32 = 0.17;
/// It takes at least this long where the clip is calm.
const WHILE_CALM: f32 = 0.6;
/// In heights: how much deeper into the floor a way may take the arm.
const SINKING: f32 = 0.003;
/// The same if no other way frees it. The body is then lifted by as much, so one who lies on an arm stays on it.
const MOST_SINKING: f32 = 0.05;

#[derive(Clone, Copy)]
enum Way {
    /// To lying straight out to the side.
    Open,
    /// The whole arm turns at the shoulder, so that the hand goes in a direction on the axes of the chest. X is outwards.
    Swing(Vec3),
}

const WAYS: [Way; 4] = [Way::Open, Way::Swing(Vec3::X), Way::Swing(Vec3::Z), Way::Swing(Vec3::Y)];
/// How many of those each round may choose from. Freeing an arm in one frame can take it into the body in the next,
/// and only opening it is sure to end that.
const ROUNDS: [usize; 4] = [WAYS.len(), WAYS.len(), 1, 1];

struct CaughtArm<'a> {
    linkage: &'a Linkage<'a>,
    timeline: Timeline<'a>,
    /// The floor's height in each frame.
    levels: &'a [f32],
    calmness: &'a [f32],
    side: Side,
}

/// Frees the arms wherever they are buried in the `suspect` frames, and says for each frame whether it was changed.
/// `levels` has the floor's height in each frame.
pub(crate) fn free_arms(
    linkage: &Linkage,
    timeline: Timeline,
    levels: &[f32],
    suspect: &[bool],
    postures: &mut [Posture],
) -> Vec<bool> {
    let mut is_changed = vec![false; postures.len()];
    let calmness = calmness(linkage.body, timeline, postures);
    for side in Side::BOTH {
        let arm = CaughtArm { linkage, timeline, levels, calmness: &calmness, side };
        let mut frames: Vec<usize> = (0..postures.len()).filter(|&frame| suspect[frame]).collect();
        for ways in ROUNDS {
            frames.retain(|&frame| is_buried(linkage.body, &postures[frame], side));
            frames = arm.free(&frames, &WAYS[..ways], postures);
            for &frame in &frames {
                is_changed[frame] = true;
            }
        }
    }
    is_changed
}

impl CaughtArm<'_> {
    /// Gives the frames that it has changed, which include those in which the arm goes there and comes back.
    fn free(&self, caught: &[usize], ways: &[Way], postures: &mut [Posture]) -> Vec<usize> {
        let mut shares = vec![vec![0.0; postures.len()]; ways.len()];
        for run in caught.chunk_by(|&frame, &next| (next - frame) as isize <= self.timeline.radius(BRIEFEST).max(1)) {
            let samples = BTreeSet::from([0, run.len() / 2, run.len() - 1].map(|place| run[place]));
            let shortest = self.shortest_way(ways, &samples, postures);
            for &frame in run {
                let needed = |way: usize| Some((way, self.needed(frame, &postures[frame], ways[way])?));
                if let Some((way, share)) = needed(shortest).or_else(|| (0..ways.len()).find_map(needed)) {
                    shares[way][frame] = share;
                }
            }
        }
        let mut changed = BTreeSet::new();
        for (&way, shares) in ways.iter().zip(shares) {
            let Some(farthest) = shares.iter().copied().filter(|&share| share > 0.0).reduce(f32::max) else { continue };
            let calm = caught.iter().map(|&frame| self.calmness[frame]).fold(1.0, f32::min);
            let eased = self.timeline.envelope(&shares, BRIEFEST.max(WHOLE_WAY * farthest).max(WHILE_CALM * calm));
            for (frame, share) in eased.into_iter().enumerate().filter(|&(_, share)| share > 0.0) {
                self.go(&mut postures[frame], way, share);
                changed.insert(frame);
            }
        }
        changed.into_iter().collect()
    }

    /// The place of the way that first frees the arm in all of some frames, and does not take it into the floor.
    fn shortest_way(&self, ways: &[Way], frames: &BTreeSet<usize>, postures: &[Posture]) -> usize {
        let frees_all = |way: Way, share: f32| {
            frames
                .iter()
                .all(|&frame| self.sinking(frame, &postures[frame], way, share).is_some_and(|depth| depth < SINKING))
        };
        SHARES.into_iter().find_map(|share| ways.iter().position(|&way| frees_all(way, share))).unwrap_or(0)
    }

    /// How low the forearm and the hand are, if that is under a level.
    fn lowest(&self, posture: &Posture, level: f32) -> f32 {
        let body = self.linkage.body;
        body.solids().reaching_parts(self.side).map(|patch| body.lowest(posture, patch, level)).fold(level, f32::min)
    }

    fn needed(&self, frame: usize, posture: &Posture, way: Way) -> Option<f32> {
        let sinking = |share: f32| Some((share, self.sinking(frame, posture, way, share)?));
        let (share, depth) = SHARES.into_iter().find_map(sinking)?;
        (depth < MOST_SINKING).then_some(share)
    }

    /// In heights: how much deeper into the floor a share of a way takes the arm. `None` unless that frees it.
    fn sinking(&self, frame: usize, posture: &Posture, way: Way, share: f32) -> Option<f32> {
        let body = self.linkage.body;
        let mut trial = posture.clone();
        self.go(&mut trial, way, share);
        let lowest = |posture: &Posture| self.lowest(posture, self.levels[frame]);
        (!is_buried(body, &trial, self.side)).then(|| (lowest(posture) - lowest(&trial)) / body.height())
    }

    fn go(&self, posture: &mut Posture, way: Way, share: f32) {
        let Self { linkage, side, .. } = *self;
        let body = linkage.body;
        let arm = body.arm(side);
        let shoulder = posture.places[arm.upper];
        let wrist = body.posed_wrist(posture, side);
        let elbow = arm.lower.map_or(wrist, |lower| posture.places[lower]);
        let on_chest = |direction: Vec3| posture.turns[body.chest()] * direction.with_x(direction.x * side.sign());
        let [at_shoulder, at_elbow] = match way {
            Way::Open => {
                let upper = elbow - shoulder;
                [arc(upper, on_chest(Vec3::X)), arc(wrist - elbow, upper)].map(|turn| turn.to_scaled_axis())
            }
            Way::Swing(towards) => {
                [(wrist - shoulder).normalize_or_zero().cross(on_chest(towards)) * FRAC_PI_2, Vec3::ZERO]
            }
        };
        let correction = |bone| match bone {
            _ if bone == arm.upper => at_shoulder * share,
            _ if Some(bone) == arm.lower => at_elbow * share,
            _ => Vec3::ZERO,
        };
        let corrections: Vec<Vec3> = linkage.joints.iter().map(|joint| correction(joint.bone)).collect();
        linkage.correct(posture, &corrections);
    }
}
