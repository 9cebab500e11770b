//! The limbs that procedural clips move, measured in the figure's space.

use glam::{Quat, Vec3};

use super::{Anatomy, Limb, Spot, Survey};
use crate::anim::procedural::Leg;
use crate::asset::NodeId;
use crate::base::math::Bounds;

/// An arm that stands further out than this, in degrees, was modelled in a T or an A and is lowered.
const WIDEST_HANG: f32 = 32.0;

#[derive(Clone, Debug)]
pub(crate) struct SurveyedLeg {
    pub hip: NodeId,
    pub knee: Option<NodeId>,
    pub ankle: Option<NodeId>,
    /// A foot that hangs from elsewhere in the rig, as an IK target does, and has to be carried along.
    pub loose_foot: Option<NodeId>,
    /// The box around the foot, or around a leg of one piece.
    pub foot: Bounds,
}

#[derive(Clone, Debug)]
pub(crate) struct SurveyedArm {
    pub shoulder: NodeId,
    pub elbow: Option<NodeId>,
    pub hand: Option<NodeId>,
    /// The middle of the hand.
    pub palm: Spot,
    /// 1 on the left, and -1 on the right.
    pub side: f32,
}

impl Survey<'_> {
    /// The phase that makes legs alternate from side to side and from front to back.
    pub fn phase(&self, hip: NodeId, hips: &[NodeId]) -> f32 {
        let is_ahead = |&&other: &&NodeId| {
            self.side(other) == self.side(hip) && self.position(other).z > self.position(hip).z + 0.05 * self.height
        };
        self.side(hip).sign() * if hips.iter().filter(is_ahead).count().is_multiple_of(2) { 1.0 } else { -1.0 }
    }

    pub fn leg(&self, anatomy: &Anatomy, hip: NodeId, phase: f32) -> (SurveyedLeg, Leg) {
        let known = anatomy.legs.iter().map(|leg| &leg.limb).find(|limb| limb.upper == hip);
        let Limb { lower: knee, end, .. } = known.cloned().unwrap_or_else(|| self.leg_from(&anatomy.vertex_bones, hip));
        let ankle = end.filter(|&end| self.asset.is_within(end, hip));
        let loose_foot = end.filter(|_| ankle.is_none());
        let top = self.position(hip);
        let foot = self.reach[ankle.or(knee).unwrap_or(hip)];

        // A pivot that was left at the floor says nothing of the leg's length.
        let height = if top.y > 0.01 * self.height { top.y } else { self.reach[hip].size().y };
        let mut leg = Leg::new(top.with_y(height), phase);
        let end = ankle.map_or(top.with_y(0.0), |ankle| self.position(ankle));
        leg.joints = knee.map(|knee| [top, end].map(|joint| joint.distance(self.position(knee))));
        let thigh = if knee.is_some() { self.skin_bounds[hip] } else { self.reach[hip] };
        if !thigh.is_empty() {
            leg.thickness = 2.0 * (top.z - thigh.min.z).clamp(0.0, 0.4 * height);
        }
        (SurveyedLeg { hip, knee, ankle, loose_foot, foot }, leg)
    }

    pub fn arm(&self, anatomy: &Anatomy, shoulder: NodeId) -> SurveyedArm {
        let known = anatomy.arms.iter().find(|limb| limb.upper == shoulder);
        let limb = known.cloned().unwrap_or_else(|| self.arm_from(&anatomy.vertex_bones, shoulder));
        let hand = limb.end.filter(|&end| self.asset.is_within(end, shoulder));
        let palm = Spot::new(&self.world, hand.or(limb.lower).unwrap_or(shoulder), self.palm(shoulder, hand));
        SurveyedArm { shoulder, elbow: limb.lower, hand, palm, side: self.side(shoulder).sign() }
    }

    /// From the shoulder to the palm.
    pub fn span(&self, arm: &SurveyedArm) -> Vec3 {
        arm.palm.position(&self.world) - self.position(arm.shoulder)
    }

    /// How far a standing arm is out from the body, in degrees. 0 for one that points ahead.
    fn spread(&self, arm: &SurveyedArm) -> f32 {
        let span = self.span(arm);
        if span.z > span.truncate().length() { 0.0 } else { (span.x * arm.side).atan2(-span.y).to_degrees() }
    }

    /// How far an arm should hang out from the body: as it is, or else lowered until it just clears the trunk.
    pub fn easy_spread(&self, arm: &SurveyedArm) -> f32 {
        if self.spread(arm) <= WIDEST_HANG {
            return self.spread(arm);
        }
        let trunk = self.asset.lineage(arm.shoulder).skip(1).map(|node| self.skin_bounds[node]);
        let half_width = trunk.map(|skin_bounds| skin_bounds.size().x / 2.0).fold(0.0, f32::max);
        let outward = (half_width - self.position(arm.shoulder).x.abs()) / self.span(arm).length();
        (outward.clamp(0.0, 1.0).asin().to_degrees() + 11.0).min(WIDEST_HANG)
    }

    /// The turn at the shoulder that gives an arm a spread.
    pub fn hang(&self, arm: &SurveyedArm, spread: f32) -> Quat {
        Quat::from_rotation_z(((spread - self.spread(arm)) * arm.side).to_radians())
    }
}
