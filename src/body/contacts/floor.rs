//! When hands, elbows, knees, the seat, the back and the head rest on the floor.

use glam::Vec3;

use super::contact::{Contact, Touched, lasts, runs_below};
use crate::base::math::{Bounds, percentile};
use crate::body::anatomy::{Bearer, Patch};
use crate::body::posture::{Physique, Posture};
use crate::body::timeline::Timeline;

/// In statures: skin that is lower than this is on the floor. Guessed flesh may be further out.
const NEAR: f32 = 0.022;
const NEAR_GUESSED: f32 = 0.036;
/// A contact goes on through frames in which it is up to this many times as high.
const LIFTING: f32 = 1.5;
/// In statures: a part that rises by less than this within a contact only rolls on its skin.
const ROLLING: f32 = 0.012;
/// In statures: a body that stays no higher than this above the floor lies on it, and is thicker than it seems
/// or floats by mistake.
const HIGHEST_LIE: f32 = 0.04;
const HIGHEST_GUESSED_LIE: f32 = 0.12;
/// How many times as far out, at most, the guess at a toy figure's flesh may be.
const TOY_DOUBT: f32 = 2.3;
/// In statures: a part that moves less than this along the floor takes no step, and so is not lifted either.
const SHORTEST_STEP: f32 = 0.08;
/// In seconds: for how long on each side it has to stay there, and how long a limb has to stay down.
const LYING_TIME: f32 = 0.25;
const BRIEFEST: f32 = 0.06;
/// The sine of the steepest shin whose knee can be on the floor.
const STEEPEST_SHIN: f32 = 0.65;

/// `floor` is the floor's height, and `soles` that of the lower foot above it in each frame.
pub(crate) fn on_floor(
    body: &Physique,
    postures: &[Posture],
    timeline: Timeline,
    floor: f32,
    soles: &[f32],
) -> Vec<Contact> {
    let solids = body.solids();
    let near = solids.stature * if solids.are_guessed { NEAR_GUESSED } else { NEAR };
    let doubt = if solids.are_guessed { 1.0 + (TOY_DOUBT - 1.0) * solids.toy_share } else { 1.0 };
    let far = LIFTING * near * doubt;
    let highest_lie = solids.stature * if solids.are_guessed { HIGHEST_GUESSED_LIE * doubt } else { HIGHEST_LIE };
    let out_of_the_question = floor + highest_lie + far;
    let heights_of = |(bearer, patch): &(Bearer, Patch)| -> Vec<f32> {
        let height = |posture: &Posture| match can_rest(body, posture, *bearer) {
            true => body.lowest(posture, patch, out_of_the_question) - floor,
            false => f32::INFINITY,
        };
        postures.iter().map(height).collect()
    };
    let mut heights: Vec<Vec<f32>> = solids.bearers.iter().map(heights_of).collect();

    let depth = |frame: usize| -heights.iter().map(|heights| heights[frame]).fold(soles[frame], f32::min);
    let depths: Vec<f32> = (0..postures.len()).map(depth).collect();
    for (frame, depth) in timeline.envelope(&depths, LYING_TIME).into_iter().enumerate() {
        for heights in &mut heights {
            heights[frame] -= (-depth).clamp(0.0, highest_lie);
        }
    }

    let mut contacts = Vec::new();
    for (&(bearer, ref patch), heights) in solids.bearers.iter().zip(&heights) {
        // In a roll the trunk bears the body for a frame or two. A limb that is down so briefly only brushes by.
        let briefest = if matches!(bearer, Bearer::Seat | Bearer::Back | Bearer::Head) { 0.0 } else { BRIEFEST };
        for frames in runs_below(heights, near, far).into_iter().filter(|run| lasts(timeline.times, run, briefest)) {
            let own = &heights[frames.clone()];
            let resting = percentile(own.iter().copied(), 0.25).unwrap_or(0.0).max(0.0) + ROLLING * solids.stature;
            let path = postures[frames.clone()]
                .iter()
                .map(|posture| body.carried(posture, patch.bone, patch.centre).with_y(0.0));
            let steps = Bounds::of(path).diagonal() > SHORTEST_STEP * solids.stature;
            let gaps = own.iter().map(|height| if steps { (height - resting).max(0.0) } else { 0.0 }).collect();
            contacts.push(Contact { bearer, on: Touched::Floor, frames, gaps });
        }
    }
    contacts
}

/// The knees of a short-legged figure are near the floor even when it stands.
fn can_rest(body: &Physique, posture: &Posture, bearer: Bearer) -> bool {
    let Bearer::Knee(side) = bearer else { return true };
    let Some(knee) = body.leg(side).lower else { return false };
    let shin = posture.turns[knee] * (body.places[knee] - body.ankle(side)).normalize_or(Vec3::Y);
    shin.y < STEEPEST_SHIN
}
