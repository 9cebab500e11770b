//! The stage of an evaluation that closes the fingers on what they hold.

use glam::Quat;

use super::{Frame, Moment, Scene};
use crate::anim::Pose;

impl Scene {
    /// A main hand's grip wins over an off hand's.
    #[inline]
    pub(super) fn apply_grips(&self, frame: &mut Frame) {
        let moment = frame.moment;
        self.on_the_wrists(&mut frame.pose, |pose| {
            for (_, off_hand, weight) in self.off_hands(moment) {
                off_hand.grip.apply(pose, weight);
            }
            self.close_on_props(moment, pose);
        });
    }

    pub(super) fn close_main_hands(&self, frame: &mut Frame) {
        let moment = frame.moment;
        self.on_the_wrists(&mut frame.pose, |pose| self.close_on_props(moment, pose));
    }

    #[inline]
    fn close_on_props(&self, moment: Moment, pose: &mut Pose) {
        for prop in self.props.iter().filter(|prop| prop.is_held(moment)) {
            let (settled, under_way) = prop.moves.at(moment);
            for mount in [settled].into_iter().chain(under_way.map(|(mount, _)| mount)) {
                // A grip that two mounts share stays closed while the prop goes from one to the other.
                mount.grip.apply(pose, prop.moves.share(moment, |other| other.has_grip_of(mount)));
            }
        }
        for prop in self.props.iter().filter(|prop| prop.is_held(moment)) {
            if let Some((wrist, bend)) = prop.wrist_bend {
                let share = prop.moves.share(moment, |mount| mount.socket == prop.socket);
                let bend = if share < 1.0 { Quat::IDENTITY.slerp(bend, share) } else { bend };
                pose.set_rotation(wrist, pose.rotation(wrist) * bend);
            }
        }
    }

    /// Changes a pose as if the fingers that hang beside a wrist hung from it.
    #[inline]
    fn on_the_wrists(&self, pose: &mut Pose, change: impl FnOnce(&mut Pose)) {
        if !self.props.is_empty() {
            self.turn_beside_wrists(pose, Quat::conjugate);
            change(pose);
            self.turn_beside_wrists(pose, std::convert::identity);
        }
    }

    /// `turn_for` gives their turn about a wrist from that wrist's own turn away from standing.
    fn turn_beside_wrists(&self, pose: &mut Pose, turn_for: fn(Quat) -> Quat) {
        let nodes = &self.asset().nodes;
        let anatomy = self.anatomy();
        for (hand, wrist) in anatomy.hands.iter().filter_map(|hand| Some((hand, hand.wrist?))) {
            for &branch in hand.beside_wrist.iter().filter(|&&branch| nodes[branch].parent == nodes[wrist].parent) {
                let pivot = pose.get(wrist).translation;
                let turn = turn_for(pose.rotation(wrist) * anatomy.standing.rotation(wrist).conjugate());
                let mut local = pose.get(branch);
                local.translation = pivot + turn * (local.translation - pivot);
                local.rotation = turn * local.rotation;
                pose.set(branch, local);
            }
        }
    }
}
