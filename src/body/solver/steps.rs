//! The corrections of one frame, by damped Gauss–Newton steps.

use glam::{Mat3A, Quat, Vec3, Vec3A};

use super::equations::{Equations, outer_product};
use super::goal::Goal;
use super::limb;
use super::linkage::{Displacement, Joint, Linkage, Motion};
use super::rows::{Corrected, Row, Rows};
use crate::body::anatomy::limits;
use crate::body::posture::Posture;

/// In radians: the longest step, beyond which the slopes no longer hold, and one that is not worth another.
const LONGEST_STEP: f32 = 0.22;
const SETTLED: f32 = 0.06;
/// A goal that costs less than this is met.
const MET: f32 = 1e-5;
/// How often a step is worked out again, with the bounds that it would have broken.
const MOST_RETRIES: usize = 3;
/// How many times as stiff a hinge is about its other axes.
const OFF_HINGE: f32 = 20.0;
/// The cost of a radian beyond a joint's limit.
const BEYOND_LIMIT: f32 = 150.0;

/// The solver with its working memory.
pub(super) struct Stepper<'a> {
    linkage: &'a Linkage<'a>,
    rows: Rows<'a>,
    equations: Equations,
    spare: Equations,
    displacements: Vec<Displacement>,
    step: Vec<Vec3A>,
}

impl<'a> Stepper<'a> {
    pub fn new(linkage: &'a Linkage<'a>) -> Self {
        Self {
            linkage,
            rows: Rows::default(),
            equations: Equations::default(),
            spare: Equations::default(),
            displacements: Vec::new(),
            step: Vec::new(),
        }
    }

    /// Changes `corrections` to those that meet the goals, as near to `wanted` as they can be.
    pub fn solve(
        &mut self,
        posture: &Posture,
        goals: &[Goal<'a>],
        wanted: &[Vec3],
        corrections: &mut [Vec3],
        most_steps: usize,
    ) {
        self.rows.start_frame();
        for _ in 0..most_steps {
            self.linkage.displace(posture, corrections, &mut self.displacements);
            self.rows.measure(Corrected { linkage: self.linkage, posture, displacements: &self.displacements }, goals);
            let is_met = |row: &Row| row.is_bound && row.error > 0.0 || row.weight * row.error * row.error < MET;
            if corrections == wanted && self.rows.all.iter().all(is_met) {
                return;
            }
            self.equations.reset(corrections.len());
            for (place, joint) in self.linkage.joints.iter().enumerate() {
                self.add_joint(posture, place, joint, corrections[place], wanted[place]);
            }
            self.find_step();

            let longest = self.step.iter().map(|step| step.length()).fold(0.0, f32::max);
            if !self.step.iter().all(|step| step.is_finite()) {
                return;
            }
            let share = (LONGEST_STEP / longest).min(1.0);
            for ((joint, correction), &step) in self.linkage.joints.iter().zip(corrections.iter_mut()).zip(&self.step) {
                let step = self.turn_above(joint).conjugate() * Vec3::from(step) * share;
                *correction = match joint.motion {
                    Motion::Shift => *correction + step,
                    _ => (Quat::from_scaled_axis(step) * Quat::from_scaled_axis(*correction)).to_scaled_axis(),
                };
            }
            if longest < SETTLED {
                return;
            }
        }
    }

    fn turn_above(&self, joint: &Joint) -> Quat {
        joint.parent.map_or(Quat::IDENTITY, |parent| self.displacements[parent].turn)
    }

    /// Adds the cost of leaving the wanted correction, and of passing the joint's limits.
    fn add_joint(&mut self, posture: &Posture, place: usize, joint: &Joint, correction: Vec3, wanted: Vec3) {
        let above = self.turn_above(joint);
        let mut stiffness = Mat3A::IDENTITY * joint.stiffness;
        let mut beyond = correction - correction.clamp_length_max(joint.limit);
        if let Motion::Hinge { top, end, bulge } = joint.motion {
            let joints =
                [posture.places[top], posture.places[joint.bone], self.linkage.body.carried(posture, joint.bone, end)];
            let axis = limb::hinge(joints, posture.turns[top] * bulge);
            let turned = Vec3A::from(above * axis);
            stiffness = stiffness * OFF_HINGE - outer_product(turned, turned) * joint.stiffness * (OFF_HINGE - 1.0);

            let [upper, lower] = [joints[1] - joints[0], joints[2] - joints[1]];
            let bend = upper.cross(lower).dot(axis).atan2(upper.dot(lower));
            // A clip may bend a joint beyond its range, or backwards, and is then only kept from going further.
            let range = match bend < -limits::LEAST_BEND {
                true => (-limits::MOST_BEND).min(bend)..=0.0,
                false => bend.min(0.0)..=limits::MOST_BEND.max(bend),
            };
            let corrected = bend + correction.dot(axis);
            beyond = axis * (corrected - corrected.max(*range.start()).min(*range.end()));
        }
        self.equations.add_spring(place, stiffness, (above * (correction - wanted)).into());
        if let Some(direction) = beyond.try_normalize() {
            self.equations.add_row(&[(place, (above * direction).into())], beyond.length(), BEYOND_LIMIT);
        }
    }

    /// A bound takes part if it is broken, or would be by the step without it.
    fn find_step(&mut self) {
        let rows = &self.rows;
        let mut waiting = Vec::new();
        for row in &rows.all {
            match row.is_bound && row.error > 0.0 {
                true => waiting.push(row),
                false => self.equations.add_row(rows.slopes(row), row.error, row.weight),
            }
        }
        for retry in 0..=MOST_RETRIES {
            self.equations.solve(&mut self.spare, &mut self.step);
            let change =
                |row: &Row| rows.slopes(row).iter().map(|&(joint, slope)| slope.dot(self.step[joint])).sum::<f32>();
            let before = waiting.len();
            for row in waiting.extract_if(.., |row| retry < MOST_RETRIES && row.error + change(row) < 0.0) {
                self.equations.add_row(rows.slopes(row), row.error, row.weight);
            }
            if waiting.len() == before {
                return;
            }
        }
    }
}
