//! Turning a BVH file's rows of numbers into poses, in the file's own unit and axes.

use glam::{Affine3A, Quat, Vec3};

use super::syntax::{Bvh, Joint, Quantity};
use crate::base::math::Transform;

/// Positions that are this much nearer to zero than to their joints' offsets cannot be meant to replace them.
const NEAR_ZERO: f32 = 0.1;

pub(super) struct Motion<'a> {
    pub bvh: &'a Bvh,
    /// Position channels replace a joint's offset. A few exporters write the change from it instead.
    positions_are_changes: bool,
}

impl<'a> Motion<'a> {
    pub fn new(bvh: &'a Bvh) -> Self {
        let replacing = Self { bvh, positions_are_changes: false };
        if bvh.frames == 0 {
            return replacing;
        }
        let mut from_zero = 0.0;
        let mut from_offset = 0.0;
        for joint in bvh.joints.iter().filter(|joint| joint.parent.is_some() && joint.has(Quantity::Position)) {
            let position = replacing.local(joint, 0).translation;
            from_zero += position.length();
            from_offset += position.distance(joint.offset);
        }
        Self { bvh, positions_are_changes: from_zero < NEAR_ZERO * from_offset }
    }

    pub fn local(&self, joint: &Joint, frame: usize) -> Transform {
        let row = self.bvh.row(frame);
        let base = if self.positions_are_changes && joint.parent.is_some() { joint.offset } else { Vec3::ZERO };
        let mut local = Transform { translation: joint.offset, ..Transform::IDENTITY };
        for channel in &joint.channels {
            let value = row[channel.column];
            match channel.quantity {
                Quantity::Position => local.translation[channel.axis] = base[channel.axis] + value,
                Quantity::Rotation => {
                    local.rotation *= Quat::from_axis_angle(Vec3::AXES[channel.axis], value.to_radians());
                }
                Quantity::Scale => local.scale[channel.axis] = value,
            }
        }
        local
    }

    /// Where each joint is in a frame.
    pub fn positions(&self, frame: usize) -> Vec<Vec3> {
        self.compose(|joint| self.local(joint, frame).to_affine())
    }

    /// Where each joint is when nothing is turned.
    pub fn zero_pose(&self) -> Vec<Vec3> {
        self.compose(|joint| Affine3A::from_translation(joint.offset))
    }

    fn compose(&self, local: impl Fn(&Joint) -> Affine3A) -> Vec<Vec3> {
        let mut world: Vec<Affine3A> = Vec::with_capacity(self.bvh.joints.len());
        for joint in &self.bvh.joints {
            let above = joint.parent.map_or(Affine3A::IDENTITY, |parent| world[parent]);
            world.push(above * local(joint));
        }
        world.iter().map(|matrix| matrix.translation.into()).collect()
    }
}

impl Joint {
    pub fn has(&self, quantity: Quantity) -> bool {
        self.channels.iter().any(|channel| channel.quantity == quantity)
    }
}
