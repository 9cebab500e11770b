//! All that an export holds, in no format yet: nodes, skins, meshes and animations, in metres with +Y up.

use glam::{Affine3A, Quat, Vec3};
use serde_json::Value;

use super::keys::is_curved;
use crate::anim::sample::value_at;
use crate::asset::{Asset, Mesh, Node, NodeId, Primitive, Property, Provenance, Skin, Track};
use crate::base::diagnostic::Result;
use crate::base::limits;
use crate::base::math::Transform;

/// A node that shows a model's mesh.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub node: NodeId,
    pub asset: &'a Asset,
    pub mesh: usize,
    /// If it has a skin, the place in it of the joint that the primitives without weights follow.
    pub rigid_joint: Option<u16>,
}

impl<'a> Part<'a> {
    pub fn source(&self) -> &'a Mesh {
        &self.asset.meshes[self.mesh]
    }

    /// The name of each morph target. A shape between others has its weight in its name.
    pub fn target_names(&self) -> Vec<String> {
        let mut names = vec![String::new(); self.source().target_count()];
        for channel in &self.source().channels {
            for (place, &(full_weight, target)) in channel.shapes.iter().rev().enumerate() {
                let between = format!("{} {:.0}%", channel.name, full_weight * 100.0);
                names[target] = if place == 0 { channel.name.clone() } else { between };
            }
        }
        names
    }

    /// The places in the skin of a vertex's joints, with their weights. Empty if it has no skin.
    pub fn influences(&self, primitive: &'a Primitive, vertex: usize) -> impl Iterator<Item = (usize, f32)> + use<'a> {
        let own = primitive.influences.as_ref().filter(|_| self.rigid_joint.is_some());
        let rigid = self.rigid_joint.filter(|_| own.is_none()).map(|joint| (usize::from(joint), 1.0));
        own.into_iter().flat_map(move |influences| influences.of(vertex)).chain(rigid)
    }
}

#[derive(Clone)]
pub(super) struct Animation {
    pub name: String,
    pub duration: f64,
    pub fps: f64,
    pub tracks: Vec<Track>,
    /// Its events, and whatever else the game is told of it.
    pub extras: Value,
    /// Whether its values are added to a pose, so that no change is 0.
    pub is_difference: bool,
}

impl Animation {
    /// Refuses a rate at which a key on each frame would be more than a file may hold.
    pub fn check_room_for_keys(&self, fps: f64) -> Result<()> {
        /// A number, with its time.
        const BYTES_A_NUMBER: usize = 12;
        let frames = (self.duration * fps) as usize;
        let numbers: usize =
            self.tracks.iter().filter(|track| !track.is_constant()).map(|track| track.property.width()).sum();
        let bytes = frames.saturating_mul(numbers * BYTES_A_NUMBER);
        limits::KEYS
            .check(frames)
            .and_then(|()| limits::FILE_BYTES.check(bytes))
            .map_err(|error| error.about(format!("clip `{}`", self.name)))
    }

    /// The time of each frame at some rate, and then the end if that is no frame.
    pub fn frames(&self, fps: f64) -> impl Iterator<Item = f64> + use<> {
        /// The share of a frame by which rounded times miss it.
        const ROUNDING: f64 = 0.02;
        let duration = self.duration;
        let steps = (duration * fps - ROUNDING).ceil().max(0.0) as usize;
        (0..steps).map(move |step| step as f64 / fps).chain([duration])
    }
}

#[derive(Clone)]
pub(super) struct Assembly<'a> {
    /// Their skins index `skins`, and they have one morph weight for each target. A child may come before its parent.
    pub nodes: Vec<Node>,
    /// How many of the nodes, from the first, are the character's own.
    pub character_nodes: usize,
    pub skins: Vec<Skin>,
    pub parts: Vec<Part<'a>>,
    pub animations: Vec<Animation>,
    pub provenance: Provenance,
    /// The diagonal of the character's box.
    pub size: f32,
    /// The frame rate that the file states.
    pub fps: f64,
    /// Whether that is known, and is the rate of every animation.
    pub is_one_rate: bool,
    /// For each node, how many radians its rotation may stray. Empty unless keys were dropped.
    pub slack: Vec<f32>,
}

impl Assembly<'_> {
    pub fn node_ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        NodeId::all(&self.nodes)
    }

    pub fn children(&self) -> Vec<Vec<NodeId>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (id, node) in NodeId::enumerate(&self.nodes) {
            if let Some(parent) = node.parent {
                children[parent].push(id);
            }
        }
        children
    }

    /// Every node, depth first.
    pub fn order(&self) -> Vec<NodeId> {
        let children = self.children();
        let mut pending: Vec<NodeId> = self.node_ids().rev().filter(|&id| self.nodes[id].parent.is_none()).collect();
        let mut order = Vec::with_capacity(self.nodes.len());
        while let Some(node) = pending.pop() {
            order.push(node);
            pending.extend(children[node].iter().rev());
        }
        order
    }

    /// A node, its parent, and so on up to a top node.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// World matrices from local transforms. `order` has parents first.
    fn compose(&self, order: &[NodeId], local: impl Fn(NodeId) -> Transform) -> Vec<Affine3A> {
        let mut world = vec![Affine3A::IDENTITY; self.nodes.len()];
        for &node in order {
            world[node] = self.nodes[node].parent.map_or(Affine3A::IDENTITY, |up| world[up]) * local(node).to_affine();
        }
        world
    }

    /// The world matrices at a time of some tracks.
    pub fn world_at(&self, order: &[NodeId], tracks: &[Track], time: f32) -> Vec<Affine3A> {
        let mut locals: Vec<Transform> = self.nodes.iter().map(|node| node.rest).collect();
        for track in tracks.iter().filter(|track| !matches!(track.property, Property::Weights { .. })) {
            let value = &mut [0.0; 4][..track.property.width()];
            value_at(track, time, value);
            let local = &mut locals[track.node];
            match track.property {
                Property::Translation => local.translation = Vec3::from_slice(value),
                Property::Rotation => local.rotation = Quat::from_slice(value).normalize(),
                _ => local.scale = Vec3::from_slice(value),
            }
        }
        self.compose(order, |node| locals[node])
    }

    pub fn rest_world(&self) -> Vec<Affine3A> {
        self.compose(&self.order(), |node| self.nodes[node].rest)
    }

    /// Marks whatever lies above a marked node.
    pub fn mark_ancestors(&self, marks: &mut [bool]) {
        for node in self.order().into_iter().rev() {
            if let Some(parent) = self.nodes[node].parent {
                marks[parent] |= marks[node];
            }
        }
    }

    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.animations.iter().flat_map(|animation| &animation.tracks)
    }

    /// What a node has without a track.
    pub fn rest_value(&self, node: NodeId, property: Property) -> Vec<f32> {
        let Node { rest, morph_weights, .. } = &self.nodes[node];
        match property {
            Property::Translation => rest.translation.to_array().to_vec(),
            Property::Rotation => rest.rotation.to_array().to_vec(),
            Property::Scale => rest.scale.to_array().to_vec(),
            Property::Weights { .. } => morph_weights.clone(),
        }
    }

    /// Whether a track says nothing that its node does not say at rest.
    pub fn is_idle(&self, track: &Track) -> bool {
        const ROUNDING: f32 = 1e-6;
        let rest = self.rest_value(track.node, track.property);
        let slack = ROUNDING * rest.iter().fold(0.0_f32, |largest, part| largest.max(part.abs()));
        let is_near =
            |key: usize, sign: f32| track.value(key).iter().zip(&rest).all(|(a, b)| (sign * a - b).abs() <= slack);
        let is_at_rest = |key| is_near(key, 1.0) || track.property == Property::Rotation && is_near(key, -1.0);
        !is_curved(track) && (0..track.times.len()).all(is_at_rest)
    }

    /// For each node, whether some animation changes its transform.
    pub fn moving(&self) -> Vec<bool> {
        let mut moving = vec![false; self.nodes.len()];
        for track in self.tracks().filter(|track| !matches!(track.property, Property::Weights { .. })) {
            moving[track.node] = moving[track.node] || !self.is_idle(track);
        }
        moving
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId::new(self.nodes.len() - 1)
    }

    /// Drops the other nodes with their tracks, their meshes and their places in skins. A kept node's parent is kept,
    /// and so is each joint of a kept mesh.
    pub fn keep_only(&mut self, is_kept: &[bool]) {
        let mut places = (0..).map(NodeId::new);
        let places: Vec<Option<NodeId>> =
            is_kept.iter().map(|&is_kept| if is_kept { places.next() } else { None }).collect();
        let renumber = |node: &mut NodeId| places[*node].inspect(|&place| *node = place).is_some();
        self.character_nodes = places[..self.character_nodes].iter().flatten().count();
        let mut kept = is_kept.iter();
        self.nodes.retain(|_| kept.next() == Some(&true));
        let mut kept = is_kept.iter();
        self.slack.retain(|_| kept.next() == Some(&true));
        for node in &mut self.nodes {
            node.parent = node.parent.and_then(|parent| places[parent]);
        }
        for skin in &mut self.skins {
            let bound = skin.joints.iter().zip(&skin.joint_from_mesh);
            (skin.joints, skin.joint_from_mesh) =
                bound.filter_map(|(&joint, &bind)| Some((places[joint]?, bind))).unzip();
        }
        self.parts.retain_mut(|part| renumber(&mut part.node));
        for animation in &mut self.animations {
            animation.tracks.retain_mut(|track| renumber(&mut track.node));
        }
    }
}

/// The frame rate of some animations, if they all have one.
pub(super) fn shared_rate(animations: &[Animation]) -> Option<f64> {
    animations.first().map(|first| first.fps).filter(|&fps| animations.iter().all(|other| other.fps == fps))
}
