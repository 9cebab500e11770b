//! Closing a loop: easing a clip's last frames so that its end meets its start, in position and in velocity.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec3};

use super::Pose;
use super::compose::model_world;
use crate::asset::{Asset, NodeId};
use crate::base::math::{Transform, inverse, smoothstep};

/// The poses of a clip's first two frames and its last two.
pub(crate) struct Ends {
    pub first: Pose,
    pub second: Pose,
    pub last_but_one: Pose,
    pub last: Pose,
}

/// What has to be added to a value in a clip's last frame, and in the frame before.
#[derive(Clone, Copy, Debug)]
struct Gap<T> {
    at_end: T,
    before: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Gap<T> {
    /// The gap that makes the last step of a value the same as its first, and ends it at `first` plus `travel`.
    fn between([first, second, last_but_one, last]: [T; 4], travel: T) -> Self {
        let end = first + travel;
        Self { at_end: end - last, before: end - (second - first) - last_but_one }
    }

    fn mixed(self, shares: Gap<f32>) -> T {
        self.at_end * shares.at_end + self.before * shares.before
    }
}

#[derive(Debug)]
struct NodeGap {
    translation: Gap<Vec3>,
    /// As axes scaled by their angles, in the parent's frame.
    rotation: Gap<Vec3>,
    scale: Gap<Vec3>,
}

/// All that lies between a clip's end and its start.
#[derive(Debug)]
pub(crate) struct Seam {
    nodes: Vec<NodeGap>,
    weights: Vec<Gap<f32>>,
}

impl Seam {
    /// `travel` is how far the body is to end from where it starts, in the model's space.
    pub fn new(asset: &Asset, ends: &Ends, travel: Vec3) -> Self {
        let poses = [&ends.first, &ends.second, &ends.last_but_one, &ends.last];
        let travels = local_travels(asset, ends, travel);
        let node = |node: NodeId| {
            let locals = poses.map(|pose| pose.get(node));
            NodeGap {
                translation: Gap::between(locals.map(|local| local.translation), travels[node]),
                rotation: rotation_gap(locals.map(|local| local.rotation)),
                scale: Gap::between(locals.map(|local| local.scale), Vec3::ZERO),
            }
        };
        let weight = |place: usize| Gap::between(poses.map(|pose| pose.weights[place]), 0.0);
        Self {
            nodes: asset.node_ids().map(node).collect(),
            weights: (0..ends.first.weights.len()).map(weight).collect(),
        }
    }

    /// Eases a pose that lies `left` frames before the end of a clip whose last `frames` frames close the seam.
    pub fn close(&self, pose: &mut Pose, left: f32, frames: f32) {
        let shares = shares(left, frames);
        for (node, gap) in NodeId::enumerate(&self.nodes) {
            let local = pose.get(node);
            let closed = Transform {
                translation: local.translation + gap.translation.mixed(shares),
                rotation: Quat::from_scaled_axis(gap.rotation.mixed(shares)) * local.rotation,
                scale: local.scale + gap.scale.mixed(shares),
            };
            pose.set(node, closed);
        }
        for (weight, gap) in pose.weights.iter_mut().zip(&self.weights) {
            *weight += gap.mixed(shares);
        }
    }
}

/// How much of each of a gap's two values is added. The last frame is a straight line between them, as the first
/// frame is between its keys, and a cubic leads from nothing into that line.
fn shares(left: f32, frames: f32) -> Gap<f32> {
    let lead_in = frames - 1.0;
    if lead_in <= 0.0 {
        return Gap { at_end: 1.0 - left / frames, before: 0.0 };
    }
    if left <= 1.0 {
        return Gap { at_end: 1.0 - left, before: left };
    }
    let share = (frames - left) / lead_in;
    let rise = smoothstep(share);
    let slope = share * share * (share - 1.0) * lead_in;
    Gap { at_end: slope, before: rise - slope }
}

fn rotation_gap([first, second, last_but_one, last]: [Quat; 4]) -> Gap<Vec3> {
    let near = |rotation: Quat, other: Quat| if rotation.dot(other) < 0.0 { -rotation } else { rotation };
    let at_end = near(first * last.conjugate(), Quat::IDENTITY);
    let before = near(first * second.conjugate() * first * last_but_one.conjugate(), at_end);
    Gap { at_end: at_end.normalize().to_scaled_axis(), before: before.normalize().to_scaled_axis() }
}

/// For each node, the part of its translation's change that is travel. That is all of `travel` for the topmost nodes
/// that go along with the body: the root bone or the hips, and any foot targets beside them.
fn local_travels(asset: &Asset, ends: &Ends, travel: Vec3) -> Vec<Vec3> {
    let start = model_world(asset, &ends.first);
    let end = model_world(asset, &ends.last);
    let mut travels = vec![Vec3::ZERO; asset.nodes.len()];
    let mut is_carried = vec![false; asset.nodes.len()];
    for &node in &asset.order {
        let moved = end.position(node) - start.position(node);
        if asset.nodes[node].parent.is_some_and(|parent| is_carried[parent]) {
            is_carried[node] = true;
        } else if moved.dot(travel) > travel.length_squared() / 2.0 {
            is_carried[node] = true;
            travels[node] = inverse(start.above(asset, node)).unwrap_or_default().transform_vector3(travel);
        }
    }
    travels
}
