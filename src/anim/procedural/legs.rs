//! What the legs do, and where that leaves the body.

use glam::Vec3;

use super::curve::{unit, wave};
use super::gait::stride_cycle;
use super::{BodyPose, BodyState, Figure, Leg, LegPose};

/// How far a crouch raises a thigh, in degrees.
const CROUCH: f32 = 42.0;
/// An animal without knees spreads its legs instead, by this share of that angle.
const SPLAY: f32 = 0.7;
/// How far sitting turns a biped's legs apart, in degrees.
const SITTING_SPREAD: f32 = 7.0;
/// The sine of the steepest slope of a sitting animal's back.
const STEEPEST_BACK: f32 = 0.7;

impl Leg {
    /// How far the shin leans back to keep the ankle under the hip, when the thigh is raised by an angle.
    fn shin_angle(&self, thigh_angle: f32) -> f32 {
        let lean = |[thigh, shin]: [f32; 2]| unit(thigh * thigh_angle.to_radians().sin() / shin).asin().to_degrees();
        self.joints.map_or(0.0, lean)
    }

    /// How far the hip sinks when the leg is raised towards sitting.
    fn sitting_drop(&self, sitting: f32) -> f32 {
        let (sin, cos) = (90.0 * sitting).to_radians().sin_cos();
        self.hip.y * (1.0 - cos) - self.thickness / 2.0 * sin
    }
}

impl Figure {
    /// The swing of a leg of phase 1, which sitting down stops.
    pub(super) fn stride(&self, state: &BodyState) -> f32 {
        self.gait.leg_swing(state.walked, state.speed, self.leg_length) * (1.0 - unit(state.sitting))
    }

    /// How far the hips of a sitting figure are below where they stand.
    pub(super) fn sitting_drop(&self, sitting: f32) -> f32 {
        let drop = self.legs.iter().map(|leg| leg.sitting_drop(sitting)).reduce(f32::min).unwrap_or(0.0);
        self.wheelbase().map_or(drop, |length| drop.min(STEEPEST_BACK * length))
    }

    /// A pose with the legs and the whole body filled in. `legs` only lends its memory.
    pub(super) fn stand(&self, state: &BodyState, mut legs: Vec<LegPose>) -> BodyPose {
        let sitting = unit(state.sitting);
        let wheelbase = self.wheelbase();
        let hips = self.hips();
        let crouch = CROUCH * unit(state.crouching) * (1.0 - sitting);
        let swing = self.stride(state);
        let effort = self.gait.effort(state.speed) * (1.0 - sitting);
        let passing = wave(stride_cycle(state.walked, self.leg_length)).1;
        // An animal lowers only its hind end, so its back slopes and its front legs stay upright.
        let seat = self.sitting_drop(sitting);
        let slope = wheelbase.map_or(0.0, |length| (seat / length).clamp(-1.0, 1.0).asin().to_degrees());

        let mut sinking = None;
        let mut pose_leg = |leg: &Leg| {
            let forward = swing * leg.phase;
            let side = leg.hip.x.signum();
            let seated = if wheelbase.is_some() && leg.hip.z > hips.z { 0.0 } else { sitting };
            let spread = if wheelbase.is_some() { 0.0 } else { SITTING_SPREAD * side * seated };
            let mut pose =
                LegPose { upper: Vec3::new(slope - forward - 90.0 * seated, spread, 0.0), ..LegPose::default() };
            let versine = |degrees: f32| 1.0 - degrees.to_radians().cos();
            let mut drop = self.bob * leg.joints.map_or(leg.hip.y, |[thigh, shin]| thigh + shin) * versine(forward);
            if let Some([thigh, shin]) = leg.joints {
                let raised = (crouch + self.knee_bend * effort * unit(leg.phase * passing).powi(2)).min(85.0);
                let leaning = leg.shin_angle(raised);
                pose.upper.x -= raised;
                pose.lower.x = raised + leaning;
                pose.foot.x = self.bob * forward - leaning;
                let folded = thigh * versine(crouch) + shin * versine(leg.shin_angle(crouch));
                drop += folded * forward.to_radians().cos();
            } else if wheelbase.is_some() {
                let splay = SPLAY * crouch;
                pose.upper.z = splay * side;
                drop += leg.hip.y * versine(splay);
            }
            sinking = Some(sinking.map_or(drop, |other: f32| other.min(drop)));
            pose
        };
        legs.clear();
        legs.extend(self.legs.iter().map(&mut pose_leg));
        let seat = if wheelbase.is_some() { seat / 2.0 } else { seat };
        BodyPose {
            body: Vec3::new(-slope, 0.0, self.sway * effort * passing),
            offset: Vec3::NEG_Y * (seat + sinking.unwrap_or(0.0)),
            legs,
            ..BodyPose::default()
        }
    }
}
