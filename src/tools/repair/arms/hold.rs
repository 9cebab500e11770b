//! Which parts of the body a held prop has to stay out of.

use glam::Vec3;

use crate::asset::NodeId;
use crate::scene::{Frame, PropId, Scene};
use crate::tools::audit::{Part, PointCloud};

/// In parts of the character's size: a hand this near to the grip holds the prop too, and what is this near is its hilt.
const HOLDING_REACH: f32 = 0.2;
const HILT_REACH: f32 = 0.15;
const HILT_LENIENCE: f32 = 3.0;

pub(super) struct Hold<'a> {
    avoided: Vec<&'a Part>,
    grip: Option<Vec3>,
    forearm: Option<NodeId>,
    size: f32,
}

impl<'a> Hold<'a> {
    pub fn new(scene: &Scene, body: &'a PointCloud, frame: &Frame, prop: PropId) -> Self {
        let asset = scene.asset();
        let socket = frame.sockets[frame.props[prop].socket];
        let grip = Vec3::from(socket.world.translation);
        let places = [Some(grip), frame.props[prop].off_hand.map(|reach| reach.target)];
        let is_near = |&bone: &NodeId| {
            places.iter().flatten().any(|&place| frame.world.position(bone).distance(place) < HOLDING_REACH * body.size)
        };
        let main = scene.anatomy().hand_of(asset, socket.bone);
        let wrists = scene.anatomy().hands.iter().filter_map(|hand| hand.wrist);
        let mut holding: Vec<NodeId> = wrists.filter(|&wrist| asset.subtree(wrist).iter().any(is_near)).collect();
        holding.extend(main.map(|hand| hand.wrist.unwrap_or(hand.bone)));
        let is_avoided = |part: &&Part| !holding.iter().any(|&hand| asset.is_within(part.bone, hand));
        Self {
            avoided: body.parts.iter().filter(is_avoided).collect(),
            grip: main.map(|_| grip),
            forearm: main.and_then(|hand| asset.nodes[hand.wrist?].parent),
            size: body.size,
        }
    }

    pub fn avoided(&self) -> &[&'a Part] {
        &self.avoided
    }

    /// How many times the threshold a prop may sink into a part at some place.
    pub fn lenience(&self, part: &Part, place: Vec3) -> f32 {
        let is_at_hilt = self.grip.is_some_and(|grip| place.distance(grip) < HILT_REACH * self.size);
        if is_at_hilt || self.forearm == Some(part.bone) { HILT_LENIENCE } else { 1.0 }
    }
}
