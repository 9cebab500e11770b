//! When the free hand is on a bow's string.

use glam::Vec3;

use super::cue::Cue;
use super::sighting::Sighting;
use crate::base::math::fade;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;

/// In arms: a hand this near to the arrow's line draws the string, and from the second on it has let go.
const NEAR_THE_ARROW: [f32; 2] = [0.65, 0.9];
/// In arms along that line: a hand this far behind the bow draws it, and from the second on it is only at the handle.
const BEHIND_THE_BOW: [f32; 2] = [-0.5, -0.2];
/// A hand has come to its anchor once it is this many arms behind the bow, and slower than this many a second.
const ANCHORED: [f32; 2] = [0.8, 0.3];
/// In arms: from the first distance beyond that it is letting go, and from the second on it is free.
const LETTING_GO: [f32; 2] = [0.04, 0.2];

/// How far a hand is on a bow's string. It is given in arms, in the bow's frame.
pub(super) fn drawing(hand: Vec3) -> f32 {
    fade(hand.truncate().length(), NEAR_THE_ARROW[0], NEAR_THE_ARROW[1])
        * fade(hand.z, BEHIND_THE_BOW[0], BEHIND_THE_BOW[1])
}

/// In a shot, the hand that leaves its anchor follows through as the clip has it.
pub(super) fn loose(body: &Physique, timeline: Timeline, sightings: &[Sighting], cues: &mut [Cue]) {
    let hands: Vec<Vec3> = sightings.iter().map(|seen| seen.other_hand / body.arm_length).collect();
    let is_anchored =
        |pair: &[Vec3]| -pair[0].z > ANCHORED[0] && pair[0].distance(pair[1]) < ANCHORED[1] * timeline.step();
    let Some(anchor) = hands.windows(2).position(is_anchored) else { return };
    for (cue, hand) in cues.iter_mut().zip(&hands).skip(anchor) {
        cue.drawing *= fade(hand.distance(hands[anchor]), LETTING_GO[0], LETTING_GO[1]);
    }
}
