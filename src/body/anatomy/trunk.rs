//! The bones on a body's centre line.

use glam::Vec3;

use super::hand::Hand;
use super::names;
use super::skeleton::Skeleton;
use crate::asset::NodeId;

/// In a bare skeleton that ends at the head's joint, the skull adds this share of the way from the hips to there.
const SKULL: f32 = 0.28;

#[derive(Clone, Debug, Default)]
pub(crate) struct Trunk {
    /// The bone that carries the body.
    pub hips: Option<NodeId>,
    /// Every bone from above the hips to the chest, whether it has a role or not.
    pub spine: Vec<NodeId>,
    /// Every bone from above the chest to below the head.
    pub neck: Vec<NodeId>,
    pub head: Option<NodeId>,
    pub tail: Option<Tail>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tail {
    /// Its first bone.
    pub bone: NodeId,
    /// Whether the rig calls it a tail, and it was not only found by its shape.
    pub is_named: bool,
}

pub(super) fn named_tail(skeleton: &Skeleton) -> Option<Tail> {
    let asset = skeleton.asset;
    let is_on_head = |bone: NodeId| [names::HEAD, names::HAIR].iter().any(|parts| names::is_called(asset, bone, parts));
    let is_tail = |&bone: &NodeId| {
        let shows = skeleton.carries_mesh[bone] || !skeleton.has_mesh;
        names::is_called(asset, bone, names::TAIL) && shows && !skeleton.lineage(bone).any(is_on_head)
    };
    skeleton.bones.iter().copied().find(is_tail).map(|bone| Tail { bone, is_named: true })
}

impl Trunk {
    /// The hips, the spine, the neck and the head, from the bottom up.
    pub fn bones(&self) -> Vec<NodeId> {
        [self.hips.as_slice(), &self.spine, &self.neck, self.head.as_slice()].concat()
    }

    /// How far along `up` the top of the body is.
    pub(super) fn top(&self, skeleton: &Skeleton, hands: &[Hand], up: Vec3) -> f32 {
        let asset = skeleton.asset;
        let root = self.hips.and_then(|hips| skeleton.lineage(hips).take_while(|&bone| asset.nodes[bone].joint).last());
        let tops = [root.or(self.hips), self.head];
        let is_of_body = |bone: &NodeId| {
            let is_held = hands.iter().any(|hand| hand.wrist.is_some() && hand.includes(asset, *bone));
            !is_held && (self.hips.is_none() || tops.iter().flatten().any(|&top| asset.is_within(*bone, top)))
        };
        let bones = skeleton.bones.iter().copied().filter(is_of_body);
        let skin = bones.clone().flat_map(|bone| &skeleton.points[bone]).map(|point| point.dot(up)).reduce(f32::max);
        let joints = bones.map(|bone| skeleton.position(bone).dot(up)).reduce(f32::max);
        let skull = self
            .hips
            .zip(self.head)
            .map(|(hips, head)| skeleton.position(head).dot(up) + SKULL * skeleton.distance(hips, head));
        skin.or(joints.into_iter().chain(skull).reduce(f32::max)).unwrap_or(0.0)
    }
}
