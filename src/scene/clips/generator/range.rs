//! A range of motion: each joint of a humanoid in turn goes as far as a game will take it, and back.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::reader::Reader;
use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::math::{arc, short_way};
use crate::body::anatomy::{Anatomy, Role, Side, Survey};
use crate::body::solver::{Controls, Handling};
use crate::scene::document::procedural_keys::Knob;

/// Where the left upper arm points in turn: up, down, ahead and behind.
const ARM_DIRECTIONS: [Vec3; 4] =
    [Vec3::new(0.45, 1.0, 0.1), Vec3::new(0.4, -1.0, 0.0), Vec3::new(0.15, 0.0, 1.0), Vec3::new(0.7, -0.4, -0.7)];
/// In lengths of a leg: how far the hips go down and back in a squat.
const SQUAT: Vec3 = Vec3::new(0.0, -0.45, -0.15);

/// One bone at the far end of an exercise, in the figure's space.
#[derive(Clone, Copy, Debug)]
struct Extreme {
    bone: NodeId,
    shift: Vec3,
    /// An axis of the standing body, scaled by its angle.
    turn: Vec3,
}

#[derive(Debug)]
pub(crate) struct RangeClip {
    pub(super) duration: f64,
    controls: Controls,
    /// Each lists its outermost bones first, so that all turn about the standing body's axes.
    exercises: Vec<Vec<Extreme>>,
}

/// The exercises of one body.
struct Trainer<'a> {
    anatomy: &'a Anatomy,
    survey: &'a Survey<'a>,
}

impl Trainer<'_> {
    fn turn(&self, role: Role, axis: Vec3, degrees: f32) -> Option<Extreme> {
        Some(Extreme { bone: self.anatomy.bone(role)?, shift: Vec3::ZERO, turn: axis * degrees.to_radians() })
    }

    /// A turn that is shared among the bones of a chain, which is listed from its base.
    fn spread(&self, chain: &[NodeId], axis: Vec3, degrees: f32) -> Vec<Extreme> {
        let turn = axis * degrees.to_radians() / chain.len() as f32;
        chain.iter().rev().map(|&bone| Extreme { bone, shift: Vec3::ZERO, turn }).collect()
    }

    fn along_arm(&self, side: Side) -> Vec3 {
        let place = |role: Role| self.anatomy.bone(role).map(|bone| self.survey.world.position(bone));
        let ends = place(Role::UpperArm(side)).zip(place(Role::LowerArm(side)).or(place(Role::Hand(side))));
        ends.and_then(|(shoulder, elbow)| (elbow - shoulder).try_normalize()).unwrap_or(Vec3::NEG_Y)
    }

    fn arms(&self) -> Vec<Vec<Extreme>> {
        let both = |of_side: &dyn Fn(Side) -> Option<Extreme>| Side::BOTH.into_iter().filter_map(of_side).collect();
        let pointing = |left: Vec3| {
            both(&|side| {
                let turn = short_way(arc(self.along_arm(side), left * Vec3::new(side.sign(), 1.0, 1.0)));
                self.turn(Role::UpperArm(side), turn.normalize_or_zero(), turn.length().to_degrees())
            })
        };
        let hinge = |side: Side| self.along_arm(side).cross(Vec3::Z).normalize_or_zero();
        let mut exercises: Vec<Vec<Extreme>> = ARM_DIRECTIONS.into_iter().map(pointing).collect();
        exercises.push(both(&|side| self.turn(Role::LowerArm(side), hinge(side), 125.0)));
        exercises.push(both(&|side| self.turn(Role::Hand(side), self.along_arm(side), -80.0 * side.sign())));
        exercises.push(both(&|side| self.turn(Role::Hand(side), Vec3::Z, -60.0 * side.sign())));
        exercises
    }

    fn legs(&self) -> Vec<Vec<Extreme>> {
        let mut exercises = Vec::new();
        for side in Side::BOTH {
            let [hip, knee, ankle] = [Role::UpperLeg, Role::LowerLeg, Role::Foot].map(|role| role(side));
            let ahead =
                [self.turn(ankle, Vec3::X, 35.0), self.turn(knee, Vec3::X, 110.0), self.turn(hip, Vec3::X, -95.0)];
            exercises.push(ahead.into_iter().flatten().collect());
            exercises.push(self.turn(hip, Vec3::Z, 50.0 * side.sign()).into_iter().collect());
            exercises
                .push([self.turn(knee, Vec3::X, 60.0), self.turn(hip, Vec3::X, 30.0)].into_iter().flatten().collect());
        }
        if let Some((bone, leg)) = self.anatomy.trunk.hips.zip(self.anatomy.legs.first())
            && leg.limb.lower.and(leg.limb.end).is_some()
        {
            let shift = SQUAT * leg.length * self.survey.world.root.matrix3.x_axis.length();
            exercises.push(vec![Extreme { bone, shift, turn: Vec3::ZERO }]);
        }
        exercises
    }

    fn trunk(&self) -> Vec<Vec<Extreme>> {
        let trunk = &self.anatomy.trunk;
        let neck: Vec<NodeId> = trunk.neck.iter().copied().chain(trunk.head).collect();
        let of_spine = [(Vec3::X, 60.0), (Vec3::X, -25.0), (Vec3::Z, 30.0), (Vec3::Y, 55.0)];
        let of_neck = [(Vec3::Y, 65.0), (Vec3::X, 40.0), (Vec3::X, -40.0)];
        let of_spine = of_spine.map(|(axis, degrees)| self.spread(&trunk.spine, axis, degrees));
        of_spine.into_iter().chain(of_neck.map(|(axis, degrees)| self.spread(&neck, axis, degrees))).collect()
    }
}

impl RangeClip {
    pub(super) fn new(anatomy: &Anatomy, survey: &Survey, reader: &mut Reader) -> Option<Self> {
        if anatomy.roles.is_none() {
            let hint = "if this is one, name its bones under [body]";
            return reader.refuse("kind", "only a humanoid has a range of motion", hint);
        }
        let trainer = Trainer { anatomy, survey };
        let mut exercises = [trainer.arms(), trainer.legs(), trainer.trunk()].concat();
        exercises.retain(|exercise| !exercise.is_empty());
        let duration = reader.number_or(Knob::Duration, exercises.len() as f64)?;
        Some(Self { duration, controls: Controls::new(survey.asset, anatomy), exercises })
    }

    /// Which exercise is done at a time, and how far it has gone, from 0 to 1.
    pub fn progress(&self, time: f64) -> (usize, f32) {
        let place = time / self.duration * self.exercises.len() as f64;
        (place as usize, (place.fract() as f32 * PI).sin().powi(2))
    }

    pub(super) fn apply(&self, posing: &mut Posing, time: f64) {
        let (exercise, share) = self.progress(time);
        let posing = Posing { asset: posing.asset, pose: posing.pose, world: posing.world };
        let mut handling = Handling { controls: &self.controls, posing, before: &mut Vec::new() };
        for extreme in self.exercises.get(exercise).into_iter().flatten() {
            handling.adjust(extreme.bone, extreme.shift * share, Quat::from_scaled_axis(extreme.turn * share));
        }
    }
}
