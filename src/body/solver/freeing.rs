//! Taking an arm out of a place where it is caught.
//!
//! Small steps cannot free a hand that lies between the chin and the chest, since each pushes it into the other. An arm
//! that is held straight out to the side is free on any body, so the arm is taken as far that way as it needs.

use glam::Vec3;

use super::linkage::Linkage;
use crate::base::math::arc;
use crate::body::anatomy::Side;
use crate::body::contacts::is_buried;
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// The shares of the way that are tried.
const SHARES: [f32; 7] = [0.06, 0.12, 0.2, 0.3, 0.45, 0.65, 0.9];
/// In seconds on each side, for the whole way: how gradually the arm goes there. A shorter way takes less.
const WHOLE_WAY: f32 = 0.9;
const BRIEFEST: f32 = 0.17;

/// Frees the arms wherever they are buried, and says in how many frames they were.
pub(crate) fn free_arms(linkage: &Linkage, timeline: Timeline, postures: &mut [Posture]) -> usize {
    let body = linkage.body;
    let mut caught = 0;
    for side in Side::BOTH {
        let needed = |posture: &Posture| {
            if !is_buried(body, posture, side) {
                return 0.0;
            }
            let frees = |&share: &f32| {
                let mut trial = posture.clone();
                open(linkage, &mut trial, side, share);
                !is_buried(body, &trial, side)
            };
            SHARES.into_iter().find(frees).unwrap_or(0.0)
        };
        let shares: Vec<f32> = postures.iter().map(needed).collect();
        caught += shares.iter().filter(|&&share| share > 0.0).count();
        let seconds = BRIEFEST.max(WHOLE_WAY * shares.iter().copied().fold(0.0, f32::max));
        for (posture, share) in postures.iter_mut().zip(timeline.envelope(&shares, seconds)) {
            if share > 0.0 {
                open(linkage, posture, side, share);
            }
        }
    }
    caught
}

/// Turns an arm a share of the way to lying straight out to the side.
fn open(linkage: &Linkage, posture: &mut Posture, side: Side, share: f32) {
    let body = linkage.body;
    let arm = body.arm(side);
    let wrist = body.posed_wrist(posture, side);
    let elbow = arm.lower.map_or(wrist, |lower| posture.places[lower]);
    let upper = elbow - posture.places[arm.upper];
    let outwards = posture.turns[body.chest()] * Vec3::X * side.sign();
    let correction = |bone| match bone {
        _ if bone == arm.upper => arc(upper, outwards).to_scaled_axis() * share,
        _ if Some(bone) == arm.lower => arc(wrist - elbow, upper).to_scaled_axis() * share,
        _ => Vec3::ZERO,
    };
    let corrections: Vec<Vec3> = linkage.joints.iter().map(|joint| correction(joint.bone)).collect();
    let mut displacements = Vec::new();
    linkage.displace(posture, &corrections, &mut displacements);
    linkage.apply(&displacements, posture);
}
