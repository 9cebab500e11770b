//! A hand that has no prop of its own, and works the weapon in the other.

use glam::Quat;

use super::rigid::Rider;
use super::still::Still;
use crate::asset::NodeId;
use crate::base::math::{angle_between, fade};
use crate::body::anatomy::{FingerChain, Side};
use crate::body::posture::Physique;
use crate::body::solver::Arm;

/// Fingers whose joints are bent by less than the first on average are open, and from the second on curled.
const OPEN_FINGERS: [f32; 2] = [8.0_f32.to_radians(), 20.0_f32.to_radians()];

#[derive(Debug)]
pub(super) struct FreeHand {
    pub arm: Arm,
    pub fist: Rider,
    /// The local rotations of its fingers at their work.
    curled: Vec<(NodeId, Quat)>,
}

impl FreeHand {
    /// A `curl` of 1 is a fist. `None` for an arm without an elbow or a wrist.
    pub fn new(body: &Physique, side: Side, curl: f32) -> Option<Self> {
        let asset = body.asset();
        let hand = body.anatomy().hand(side)?;
        let fingers = FingerChain::all(asset, body.anatomy(), hand);
        let turns = fingers.iter().flat_map(|finger| finger.curled(curl));
        Some(Self {
            arm: Arm::new(asset, body.arm(side))?,
            fist: Rider::fist(body, side)?.on_the_hand(body, side)?,
            curled: turns.map(|turn| (turn.bone, asset.nodes[turn.bone].rest.rotation * turn.rotation)).collect(),
        })
    }

    /// From 1 where the clip has the fingers straight to 0 where it has them curled already.
    pub fn openness(&self, body: &Physique, still: &Still) -> f32 {
        let standing = &body.anatomy().standing;
        let bend = |&(bone, _): &(NodeId, Quat)| angle_between(still.pose.rotation(bone), standing.rotation(bone));
        let mean = self.curled.iter().map(bend).sum::<f32>() / self.curled.len().max(1) as f32;
        fade(mean, OPEN_FINGERS[0], OPEN_FINGERS[1])
    }

    pub fn curl(&self, body: &Physique, still: &mut Still, weight: f32) {
        if weight > 0.0 {
            still.change(body, |posing| posing.ease(&self.curled, 1.0 - weight));
        }
    }
}
