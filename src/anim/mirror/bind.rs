//! The pose in which a mesh was bound, stood up in the model's space.

use std::f32::consts::FRAC_PI_4;

use glam::{Affine3A, Quat, Vec3};

use super::Pose;
use crate::anim::compose::{World, rest_world};
use crate::asset::{Asset, NodeId};
use crate::base::math::{Bounds, Transform, angle_between, inverse};

/// The hips in a frame of an action tilt less than this, or the file is taken to have another up axis.
const STEEPEST_LEAN: f32 = 60_f32.to_radians();
/// A node's space is taken for the mesh's unless it fits this many times worse than anchoring a joint.
const ANCHOR_MARGIN: f32 = 1.5;
/// A root joint is within this share of the skeleton's height from its lowest joint.
const HIGHEST_ROOT: f32 = 0.02;
/// How many joints from the top are tried as the anchor.
const ANCHORS: usize = 3;
/// How many of the largest skins are looked at for skeletons of their own.
const MOST_SKINS: usize = 32;

/// A joint, and where it was in the mesh's space when the mesh was bound.
struct Bound {
    node: NodeId,
    bind: Affine3A,
}

/// The bind pose of the largest skin, and of each other skeleton in the file. Other nodes keep their rest transforms.
pub(crate) fn bind_pose(asset: &Asset) -> Option<Pose> {
    let mut skins: Vec<usize> = (0..asset.skins.len()).collect();
    skins.sort_by_key(|&skin| std::cmp::Reverse(asset.skins[skin].joints.len()));
    let rest = rest_world(asset);
    let mut pose = Pose::rest(asset);
    let mut is_taken = vec![false; asset.nodes.len()];
    for (place, &skin) in skins.iter().enumerate().take(MOST_SKINS) {
        let joints = &asset.skins[skin].joints;
        if joints.iter().any(|&joint| is_taken[joint]) {
            continue;
        }
        if set_bound(asset, skin, &rest, &mut pose).is_none() && place == 0 {
            return None;
        }
        for &joint in joints {
            for node in asset.lineage(joint).filter(|&above| asset.nodes[above].joint) {
                is_taken[node] = true;
            }
        }
        for &node in &asset.order {
            is_taken[node] |= asset.nodes[node].parent.is_some_and(|parent| is_taken[parent]);
        }
    }
    (!skins.is_empty()).then_some(pose)
}

/// Puts the joints of one skin where they were bound.
fn set_bound(asset: &Asset, index: usize, rest: &World, pose: &mut Pose) -> Option<()> {
    let skin = &asset.skins[index];
    let mut bound = vec![None; asset.nodes.len()];
    for (&joint, &matrix) in skin.joints.iter().zip(&skin.joint_from_mesh) {
        if asset.nodes[joint].joint {
            bound[joint] = inverse(matrix);
        }
    }
    let joints: Vec<Bound> = asset.order.iter().filter_map(|&node| Some(Bound { node, bind: bound[node]? })).collect();
    let space = mesh_space(asset, index, &joints, rest)?;

    let mut world = rest.clone();
    for &node in &asset.order {
        let above = world.above(asset, node);
        if let Some(local) = bound[node].and_then(|bind| Some(inverse(above)? * space * bind)) {
            let mut local = Transform::from_affine(local);
            // A reflection stays on the axis where the rest pose has it.
            let signs = asset.nodes[node].rest.scale.signum() * local.scale.signum();
            if signs.element_product() > 0.0 {
                local.rotation *= Quat::from_mat3(&glam::Mat3::from_diagonal(signs));
                local.scale *= signs;
            }
            pose.set(node, local);
        }
        world.nodes[node] = above * pose.get(node).to_affine();
    }
    Some(())
}

/// Where the space that a skin's inverse bind matrices count from lies in the model.
///
/// It may be turned, moved or scaled against the model's. It is nearly always the model's own or that of a node above
/// the skin or the mesh, so each is tried, and the one that brings the bind pose nearest to the rest pose is taken.
/// Failing that, one of the first joints is taken to be where it was bound.
fn mesh_space(asset: &Asset, skin: usize, joints: &[Bound], rest: &World) -> Option<Affine3A> {
    let misfit = |space: &Affine3A| -> f32 {
        let apart = |joint: &Bound| (*space * joint.bind).translation.distance(rest.nodes[joint.node].translation);
        joints.iter().map(apart).sum()
    };
    let by_misfit = |a: &Affine3A, b: &Affine3A| misfit(a).total_cmp(&misfit(b));
    let holder = asset.node_ids().find(|&node| asset.nodes[node].skin == Some(skin));
    let above = asset.lineage(joints.first()?.node).skip(1).chain(holder).map(|node| rest.nodes[node]);
    let of_a_node = [Affine3A::IDENTITY].into_iter().chain(above).min_by(by_misfit)?;
    let anchors = joints.iter().take(ANCHORS).filter_map(|joint| Some(rest.nodes[joint.node] * inverse(joint.bind)?));
    let anchored = anchors.min_by(by_misfit)?;
    if misfit(&of_a_node) <= ANCHOR_MARGIN * misfit(&anchored) {
        return Some(of_a_node);
    }
    let under_root = moved_with_root(joints, of_a_node, rest);
    Some(if is_saved_in_a_pose(joints, under_root, rest) { under_root } else { anchored })
}

/// A root joint lies on the floor, and takes the space along wherever it has been moved without being turned.
fn moved_with_root(joints: &[Bound], space: Affine3A, rest: &World) -> Affine3A {
    let bounds = Bounds::of(joints.iter().map(|joint| (space * joint.bind).translation.into()));
    let bound = space * joints[0].bind;
    let at_rest = rest.nodes[joints[0].node];
    let is_root = bound.translation.y < bounds.min.y + HIGHEST_ROOT * bounds.size().y;
    if is_root && at_rest.matrix3.abs_diff_eq(bound.matrix3, 1e-3 * bound.matrix3.x_axis.length()) {
        Affine3A::from_translation((at_rest.translation - bound.translation).into()) * space
    } else {
        space
    }
}

/// Whether the first joint that is not where it was bound looks like the hips in a frame of an action.
///
/// A rig that was placed in its file instead stays level, or is rescaled, or is turned by right angles. If a root joint
/// has stayed where it was bound, a level turn or a step is a pose too, and so is any turn of hips that were bound above it.
fn is_saved_in_a_pose(joints: &[Bound], space: Affine3A, rest: &World) -> bool {
    let size = Bounds::of(joints.iter().map(|joint| rest.position(joint.node))).diagonal();
    for (still_joints, joint) in joints.iter().enumerate() {
        let Some(unbind) = inverse(space * joint.bind) else { return false };
        let Transform { rotation, scale, .. } = Transform::from_affine(rest.nodes[joint.node] * unbind);
        if !scale.abs_diff_eq(Vec3::ONE, 0.1) {
            return false;
        }
        let step = rest.position(joint.node).distance((space * joint.bind).translation.into());
        let is_turned = angle_between(rotation, Quat::IDENTITY) > 1e-3;
        if !is_turned && step <= 1e-3 * size {
            continue;
        }
        if still_joints > 0 {
            let by_right_angles = Vec3::AXES.iter().all(|&axis| (rotation * axis).abs().max_element() > 1.0 - 1e-6);
            let from_root = Vec3::from((space * joint.bind).translation - (space * joints[0].bind).translation);
            let was_bound_standing = from_root.angle_between(Vec3::Y) < FRAC_PI_4;
            return was_bound_standing || !(is_turned && by_right_angles);
        }
        let up = rotation * Vec3::Y;
        return up.distance(Vec3::Y) > 1e-3 && up.angle_between(Vec3::Y) < STEEPEST_LEAN && step < 0.5 * size;
    }
    false
}
