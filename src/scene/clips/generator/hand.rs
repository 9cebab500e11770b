//! Clips of the kind `hand`.

use glam::{Quat, Vec3};

use super::reader::{LONGEST_CLIP, Reader};
use super::rig::carry;
use super::viewpoint::{Viewpoint, figure_from_camera};
use crate::anim::ik::Posing;
use crate::anim::procedural::{Hand, HandPose, HandState, Timer, quaternion};
use crate::base::diagnostic::Error;
use crate::body::anatomy::{Anatomy, Survey, SurveyedArm};
use crate::scene::document::procedural_keys::Knob;

#[derive(Debug)]
pub(crate) struct HandClip {
    hand: Hand,
    timers: Vec<Timer>,
    pub(super) duration: f64,
    pub(super) speed: f64,
    arm: SurveyedArm,
    /// The turn that brings the arm into view.
    hold: Quat,
}

impl HandClip {
    pub(super) fn new(viewpoint: Viewpoint, anatomy: &Anatomy, survey: &Survey, reader: &mut Reader) -> Option<Self> {
        let mut hand = Hand { arm_length: viewpoint.arm_length, ..Hand::default() };
        let hip = anatomy.legs.first().map(|leg| survey.position(leg.limb.upper).y);
        hand.leg_length = hip.filter(|&height| height > 0.0).unwrap_or(hand.leg_length);
        let (speed, stride) = reader.pace(0.0, &mut hand.leg_length, &mut hand.gait)?;
        reader.numbers([(Knob::Bob, &mut hand.bob)])?;
        reader.swing(&mut hand.swing)?;
        reader.numbers([
            (Knob::MineTime, &mut hand.mine_time),
            (Knob::ClickTime, &mut hand.click_time),
            (Knob::SwitchTime, &mut hand.switch_time),
            (Knob::LandTime, &mut hand.land_time),
            (Knob::PlaceTime, &mut hand.place_time),
            (Knob::BiteTime, &mut hand.bite_time),
        ])?;

        let mut timers = Vec::new();
        for (place, source) in reader.source.timers.iter().enumerate() {
            let timer = Timer { action: source.action, start: source.start, hold: source.hold };
            let fits = timer.start >= 0.0 && timer.hold >= 0.0 && hand.end_of(&timer) <= LONGEST_CLIP;
            let error = || {
                Error::new("a timer lies outside the clip")
                    .with_hint(format!("keep `start` and `hold` from 0 to {LONGEST_CLIP} seconds"))
            };
            timers.push(reader.keep(&["timers", &place.to_string()], fits.then_some(timer).ok_or_else(error))?);
        }

        // The clip loops: it outlasts its timers, and holds whole strides and whole breaths.
        let breath = f64::from(hand.breath_time);
        let last = timers.iter().map(|timer| hand.end_of(timer)).reduce(f64::max);
        let least = reader.number_or(Knob::Duration, last.or(stride).unwrap_or(breath))?.max(last.unwrap_or(0.0));
        let duration = stride.map_or(least, |stride| (least / stride - 1e-6).ceil().max(1.0) * stride);
        let breaths = (duration / breath).round();
        hand.breath_time = if breaths > 0.0 { (duration / breaths) as f32 } else { 0.0 };
        let hold = if reader.source.base.is_some() { Quat::IDENTITY } else { viewpoint.hold };
        Some(Self { hand, timers, duration, speed, arm: viewpoint.arm, hold })
    }

    /// What the library gives at a time of the clip.
    pub fn pose(&self, time: f64) -> HandPose {
        let state = HandState::walking((self.speed * time) as f32, self.speed as f32);
        let pose = self.hand.animate_hand(&state, time, &self.timers);
        if self.arm.side > 0.0 { pose.mirrored() } else { pose }
    }

    pub(super) fn apply(&self, posing: &mut Posing, time: f64) {
        let pose = self.pose(time);
        let frame = figure_from_camera();
        let turn = frame * quaternion(pose.rotation) * frame.conjugate() * self.hold;
        carry(posing, self.arm.shoulder, turn, posing.world.position(self.arm.shoulder), frame * pose.arm);
        // The item rides on the hand, so the hand is what gives.
        if let Some(hand) = self.arm.hand {
            carry(posing, hand, Quat::IDENTITY, Vec3::ZERO, frame * (pose.item - pose.arm));
        }
    }
}
