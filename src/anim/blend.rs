//! Mixing poses, in local space.

use glam::{Quat, Vec3};

use super::Pose;
use crate::asset::{Asset, NodeId};
use crate::base::math::{Transform, slerp};

/// Moves the given nodes of `pose` towards `other`.
pub(crate) fn mix(asset: &Asset, pose: &mut Pose, other: &Pose, nodes: &[NodeId], amount: f32) {
    for &node in nodes {
        pose.set(node, pose.get(node).lerp(other.get(node), amount));
        for weight in asset.weight_range(node) {
            pose.weights[weight] += (other.weights[weight] - pose.weights[weight]) * amount;
        }
    }
}

/// Turns a node of `other` so that, under the bones above it as `pose` has them, it faces as it did under its own.
pub(crate) fn hang_from(asset: &Asset, pose: &Pose, other: &mut Pose, node: NodeId) {
    let above = |pose: &Pose| asset.lineage(node).skip(1).fold(Quat::IDENTITY, |turn, bone| pose.rotation(bone) * turn);
    other.set_rotation(node, (above(pose).conjugate() * above(other) * other.rotation(node)).normalize());
}

/// Adds to the given nodes of `pose` what `other` does relative to `neutral`.
pub(crate) fn add(asset: &Asset, pose: &mut Pose, other: &Pose, neutral: &Pose, nodes: &[NodeId], amount: f32) {
    for &node in nodes {
        let base = pose.get(node);
        let layer = other.get(node);
        let zero = neutral.get(node);
        let growth = Vec3::select(zero.scale.cmpeq(Vec3::ZERO), Vec3::ONE, layer.scale / zero.scale);
        let sum = Transform {
            translation: base.translation + (layer.translation - zero.translation) * amount,
            rotation: base.rotation * slerp(Quat::IDENTITY, zero.rotation.conjugate() * layer.rotation, amount),
            scale: base.scale * Vec3::ONE.lerp(growth, amount),
        };
        pose.set(node, sum);
        for weight in asset.weight_range(node) {
            pose.weights[weight] += (other.weights[weight] - neutral.weights[weight]) * amount;
        }
    }
}
