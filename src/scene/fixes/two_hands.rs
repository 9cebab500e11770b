//! Keeping an off hand on a prop whose main hand is fixed.

use glam::{Affine3A, Quat, Vec3};

use super::adjustment::Phase;
use crate::asset::{Asset, NodeId};
use crate::base::math::{inverse, nearest_rotation};
use crate::body::solver::{Control, Handling};
use crate::scene::{Moment, Scene};

/// Both hands on one prop, by the bones of the unmirrored pose.
#[derive(Clone, Copy)]
pub(super) struct TwoHands {
    /// The bone that the prop hangs from.
    holder: NodeId,
    /// The top of that bone's arm, if it brings the prop to the shoulder.
    shouldered_arm: Option<NodeId>,
    off_arm: NodeId,
    /// How firmly the off hand holds on.
    weight: f32,
}

impl Scene {
    pub(super) fn two_hands(&self, moment: Moment) -> Option<TwoHands> {
        let (prop, off_hand, weight) = self.off_hands(moment).next()?;
        Some(TwoHands {
            holder: self.sockets[prop.moves.at(moment).0.socket].bone,
            shouldered_arm: prop.shouldering.map(|shouldering| shouldering.arms.own.shoulder),
            off_arm: off_hand.chain[0],
            weight,
        })
    }
}

impl TwoHands {
    pub fn phase_of(self, asset: &Asset, bone: NodeId) -> Phase {
        match self.shouldered_arm {
            _ if asset.is_within(bone, self.off_arm) => Phase::OffArm,
            Some(arm) if asset.is_within(bone, arm) => Phase::ShoulderedArm,
            _ => Phase::Body,
        }
    }

    /// The holder and the off hand's wrist in a moment's pose. `None` if the off arm cannot bend.
    pub fn wrists(self, scene: &Scene, moment: Moment) -> Option<[NodeId; 2]> {
        let arm = scene.anatomy().arms.iter().find(|arm| arm.upper == self.off_arm)?;
        let wrist = arm.end.filter(|&wrist| scene.control(wrist) == Control::End)?;
        Some([self.holder, wrist].map(|bone| scene.as_mirrored(bone, moment)))
    }

    /// Takes the off hand along with whatever has happened to the holder since the two were as `before`.
    pub fn keep_together(self, handling: &mut Handling, wrists: [NodeId; 2], before: [Affine3A; 2]) {
        let now = wrists.map(|wrist| handling.posing.world.nodes[wrist]);
        let Some(undo) = inverse(before[0]).filter(|_| now != before) else { return };
        let wanted = now[0] * undo * before[1];
        let [from, to] = [now[1], wanted].map(|matrix| nearest_rotation(matrix.matrix3).unwrap_or_default());
        let shift = Vec3::from(wanted.translation - now[1].translation) * self.weight;
        handling.adjust(wrists[1], shift, Quat::IDENTITY.slerp(to * from.conjugate(), self.weight));
    }
}
