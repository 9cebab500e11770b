//! The corrections of one frame, in a form that can be taken to another.

use glam::Vec3;

use super::linkage::{Joint, Linkage};
use crate::base::math::short_way;
use crate::body::posture::Posture;

/// The turn of each joint of a linkage in one frame, on the joint's own axes.
#[derive(Clone)]
pub(crate) struct Turns(Vec<Vec3>);

impl Turns {
    /// Of corrections on the axes of a posture.
    pub(super) fn of(linkage: &Linkage, posture: &Posture, corrections: &[Vec3]) -> Self {
        let own = |(joint, &correction): (&Joint, &Vec3)| joint.own_axes(posture).conjugate() * correction;
        Self(linkage.joints.iter().zip(corrections).map(own).collect())
    }

    /// Those that make one posture of another.
    pub fn between(linkage: &Linkage, before: &Posture, after: &Posture) -> Self {
        let change = |joint: &Joint| after.turns[joint.bone] * before.turns[joint.bone].conjugate();
        let own = |joint: &Joint| {
            let above = joint.parent.map(|parent| change(&linkage.joints[parent])).unwrap_or_default();
            joint.own_axes(before).conjugate() * short_way(above.conjugate() * change(joint))
        };
        Self(linkage.joints.iter().map(own).collect())
    }

    /// What they cost, where turning a shoulder by a radian costs 1.
    pub fn effort(&self, linkage: &Linkage) -> f32 {
        linkage.joints.iter().zip(&self.0).map(|(joint, turn)| joint.stiffness * turn.length_squared()).sum()
    }

    pub fn distance_squared(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(own, other)| own.distance_squared(*other)).sum()
    }

    /// Makes a share of them in a posture.
    pub fn make(&self, linkage: &Linkage, share: f32, posture: &mut Posture) {
        let corrections: Vec<Vec3> = self.corrections(linkage, posture).into_iter().map(|turn| turn * share).collect();
        linkage.correct(posture, &corrections);
    }

    /// Changed by no more than `most` radians.
    pub(super) fn towards(&self, other: &Self, most: f32) -> Self {
        let share = (most / self.distance_squared(other).sqrt()).min(1.0);
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own.lerp(*other, share)).collect())
    }

    pub(super) fn corrections(&self, linkage: &Linkage, posture: &Posture) -> Vec<Vec3> {
        linkage.joints.iter().zip(&self.0).map(|(joint, &turn)| joint.own_axes(posture) * turn).collect()
    }
}
