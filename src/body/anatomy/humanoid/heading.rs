//! Which way a rig was made to face, where it was saved in a pose that faces elsewhere.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Quat, Vec3};

use super::super::frames;
use super::super::role::{Role, Roles};
use super::super::skeleton::Skeleton;
use super::axes::{Bearing, nearest_axis};
use crate::anim::Pose;
use crate::anim::compose::{World, model_world};
use crate::asset::NodeId;
use crate::base::math::{Transform, inverse};

/// In radians: how far from +Z or -Z a pose may face on a rig that faces there, if the head's bearing is known and
/// if it is not. A guard or a strafe turns the trunk far to the side, and keeps the head to the front.
const WIDEST_STANCE: f32 = 0.95;
const WIDEST_BLIND_STANCE: f32 = 1.2;
/// The head counts this many times as much as the hips or the chest.
const HEAD_WEIGHT: f32 = 2.0;
/// In radians: hips, chest and head that are this near to each other face one way. If that is further than
/// `OFF_AXIS` from every axis, the rig was built so.
const SQUARE: f32 = 0.12;
const OFF_AXIS: f32 = 0.35;
/// In radians: a rig is a quarter turn from its bind pose only if it is within this of that. More is a stance.
const QUARTER_TURN_SPREAD: f32 = 0.3;
/// How many clips say which way a rig moves.
const CLIPS_SEEN: usize = 16;

/// The front of a rig that stands upright along +Y in a frame of some action.
pub(super) fn of_posed(skeleton: &Skeleton, bearing: &Bearing, hips: NodeId) -> Vec3 {
    let front = |left: Vec3| left.cross(Vec3::Y).normalize_or_zero();
    let head = bearing.head_left().map(front);
    let trunk = [bearing.hips_left, bearing.chest_left].map(front);
    let mean = (trunk[0] + trunk[1] + HEAD_WEIGHT * head.unwrap_or_default()).normalize_or(Vec3::Z);

    let holder = holder_turn(skeleton, hips);
    let own = holder.conjugate() * mean;
    let is_square = head.is_some() && trunk.iter().chain(&head).all(|part| part.angle_between(mean) < SQUARE);
    let lengthwise = Vec3::Z * own.z.signum();
    let widest = if head.is_some() { WIDEST_STANCE } else { WIDEST_BLIND_STANCE };
    match is_square {
        true if own.angle_between(nearest_axis(own)) > OFF_AXIS => mean,
        false if own.angle_between(lengthwise) < widest => holder * lengthwise,
        _ => holder * nearest_axis(own),
    }
}

/// The turn about +Y of the plain node at the top of a rig, unless that only exchanges axes or is a part of the clip.
fn holder_turn(skeleton: &Skeleton, hips: NodeId) -> Quat {
    let asset = skeleton.asset;
    let is_keyed = |node: NodeId| asset.clips.iter().flat_map(|clip| &clip.tracks).any(|track| track.node == node);
    let holder = asset.lineage(hips).skip(1).last().filter(|&node| !asset.nodes[node].joint && !is_keyed(node));
    let left = holder.map_or(Vec3::X, |node| Vec3::from(skeleton.world.nodes[node].matrix3.x_axis).normalize_or_zero());
    let is_turned = left.y.abs() < 1e-3 && !left.abs_diff_eq(nearest_axis(left), 1e-3);
    if is_turned { Quat::from_rotation_y((-left.z).atan2(left.x)) } else { Quat::IDENTITY }
}

/// The bind pose, turned to face as the rig rests and moves. `None` if it does already.
pub(super) fn bind_pose_turned(bind: &Skeleton, rest: &Skeleton, roles: &Roles) -> Option<Pose> {
    let asset = bind.asset;
    let hips = roles.get(Role::Hips)?;
    let starts = frames::keyed_clips(asset).take(CLIPS_SEEN).flat_map(|clip| frames::poses(asset, clip, 1));
    let mut worlds: Vec<World> = starts.map(|pose| model_world(asset, &pose)).collect();
    worlds.push(rest.world.clone());

    let mut sum = Vec3::ZERO;
    for world in &worlds {
        for (bone, weight) in [(hips, 1.0), (roles.get(Role::Head).unwrap_or(hips), HEAD_WEIGHT)] {
            sum += level_turn(&bind.world, world, bone) * Vec3::Z * weight;
        }
    }
    let angle = sum.x.atan2(sum.z);
    let turn = Quat::from_rotation_y(match angle.abs() {
        size if (size - FRAC_PI_2).abs() < QUARTER_TURN_SPREAD => FRAC_PI_2.copysign(angle),
        size if size > PI - WIDEST_STANCE => PI,
        _ => return None,
    });

    // The roots that stay as they were bound in the rig's own clips stay so here.
    let stays = |node: NodeId| {
        let is_root = node != hips && asset.is_within(hips, node);
        is_root && (level_turn(&bind.world, &rest.world, node) * Vec3::Z).z > 0.5
    };
    let about = bind.position(hips).with_y(0.0);
    let turned = Affine3A::from_translation(about) * Affine3A::from_quat(turn) * Affine3A::from_translation(-about);
    let mut pose = bind.pose.clone();
    let mut is_turned = vec![false; asset.nodes.len()];
    for &node in &asset.order {
        let is_carried = asset.nodes[node].parent.is_some_and(|parent| is_turned[parent]);
        is_turned[node] = is_carried || asset.nodes[node].joint && !stays(node);
        if is_turned[node] && !is_carried {
            let local = inverse(bind.world.above(asset, node))? * turned * bind.world.nodes[node];
            pose.set(node, Transform::from_affine(local));
        }
    }
    Some(pose)
}

/// The part about +Y of a bone's turn from one pose to another.
fn level_turn(from: &World, to: &World, bone: NodeId) -> Quat {
    let turn = frames::turn_between(from, to, bone);
    Quat::from_rotation_y(2.0 * turn.y.atan2(turn.w))
}
