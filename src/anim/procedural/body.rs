//! From an entity's state to the pose of its body.

use glam::Vec3;

use super::curve::{cycle, unit, wave};
use super::pose::SIDES;
use super::{BodyPose, BodyState, Figure};

impl Figure {
    /// [`animate_body`] for this figure.
    ///
    /// ```
    /// use rigscope::procedural::{BodyState, Figure};
    ///
    /// let mut state = BodyState::default();
    /// state.sitting = 1.0;
    /// let pose = Figure::quadruped(0.4, 0.6, 0.15).animate_body(&state, 0.0);
    /// // A sitting animal's back slopes up towards its head.
    /// assert!(pose.body.x < -20.0 && pose.offset.y < 0.0);
    /// ```
    pub fn animate_body(&self, state: &BodyState, time: f64) -> BodyPose {
        let mut pose = BodyPose::default();
        self.animate_body_into(state, time, &mut pose);
        pose
    }

    /// As [`Figure::animate_body`], reusing a pose's memory. What the pose held before makes no difference.
    pub(crate) fn animate_body_into(&self, state: &BodyState, time: f64, pose: &mut BodyPose) {
        *pose = self.stand(state, std::mem::take(&mut pose.legs));
        self.swing_arms(state, pose);
        self.settle(state, pose);
        self.breathe(time, pose);
        self.strike(state.swing, pose);
        self.row(state, pose);
        // The head keeps its aim whatever the body under it does.
        let carried = pose.body + pose.torso;
        pose.head += Vec3::new(-state.look_pitch, state.look_yaw, 0.0) - carried.with_z(0.0);
        if self.arm.is_none_or(|arm| arm.elbow.is_none()) {
            for arm in &mut pose.arms {
                arm.lower = Vec3::ZERO;
            }
        }
    }

    fn swing_arms(&self, state: &BodyState, pose: &mut BodyPose) {
        let swing = self.stride(state);
        let widest = self.gait.widest_swing(state.speed, self.leg_length) * (1.0 - unit(state.sitting));
        for (arm, side) in pose.arms.iter_mut().zip(SIDES) {
            let own_leg = self.legs.iter().find(|leg| leg.hip.x * side > 0.0);
            let forward = -swing * own_leg.map_or(side, |leg| leg.phase);
            arm.upper.x = -forward * self.arm_swing;
            arm.lower.x = -(0.6 * widest + 0.4 * forward) * self.arm_swing;
        }
        pose.tail.y = 0.5 * swing;
    }

    /// What the upper body does in a crouch or a seat.
    fn settle(&self, state: &BodyState, pose: &mut BodyPose) {
        let crouching = unit(state.crouching);
        let sitting = unit(state.sitting);
        if self.wheelbase().is_some() {
            pose.head.x += 10.0 * crouching;
            // The tail lies along the floor instead of going through it.
            pose.tail.x -= 1.2 * pose.body.x;
            return;
        }
        pose.torso.x += 28.0 * crouching;
        for arm in &mut pose.arms {
            arm.upper.x -= 20.0 * crouching + 25.0 * sitting;
            arm.lower.x -= 30.0 * crouching.max(sitting);
        }
    }

    fn breathe(&self, time: f64, pose: &mut BodyPose) {
        let phase = cycle(time, self.breath_time);
        let (drift, cos) = wave(phase);
        let inhaled = (1.0 - cos) / 2.0;
        if self.wheelbase().is_some() {
            pose.head.x -= 3.0 * inhaled;
        } else {
            pose.torso.x -= 1.5 * inhaled;
        }
        for (arm, side) in pose.arms.iter_mut().zip(SIDES) {
            arm.upper += Vec3::new(2.0 * drift, 0.0, 4.0 * inhaled) * side;
        }
        pose.tail.y += 14.0 * wave(2.0 * phase).0;
    }

    fn strike(&self, progress: f32, pose: &mut BodyPose) {
        let lift = self.swing.swing_lift(progress);
        let engaged = self.swing.engagement(progress);
        let raised = self.swing_angle / 2.0 * lift;
        if self.arm.is_none() {
            pose.head.x -= raised / 2.0;
            return;
        }
        let [left, right] = &mut pose.arms;
        // The strike takes the arm over from the walk, and swings it about the level of the shoulder.
        right.upper = right.upper * (1.0 - engaged) + Vec3::new(-92.0 * engaged - raised, -8.0 * lift, 0.0);
        right.lower = right.lower * (1.0 - engaged) + Vec3::NEG_X * (22.0 * engaged + 18.0 * lift);
        left.upper.x -= 14.0 * lift;
        pose.torso += Vec3::new(3.0 * engaged - 6.0 * lift, -12.0 * lift, 0.0);
    }
}

/// The pose of the default [`Figure`]. `time` is a free-running clock, for idle motion.
///
/// Arms swing against the legs. When rowing, each arm reaches from its shoulder to its paddle's grip: an arm of one
/// piece points at it, and one with an elbow bends to put its hand there.
///
/// ```
/// use rigscope::procedural::{BodyState, animate_body};
///
/// let pose = animate_body(&BodyState::walking(0.3, 2.0), 0.0);
/// let (left_leg, left_arm) = (pose.legs[0].upper, pose.arms[0].upper);
/// // Negative about X is forward.
/// assert!(left_leg.x < -30.0 && left_arm.x > 30.0);
/// ```
pub fn animate_body(state: &BodyState, time: f64) -> BodyPose {
    Figure::default().animate_body(state, time)
}
