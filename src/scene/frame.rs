//! What goes into an evaluation, and what comes out.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::SocketId;
use super::clips::motion::Scratch;
use super::{ClipId, Scene};
use crate::anim::compose::World;
use crate::anim::{Pose, skinning};
use crate::asset::NodeId;
use crate::props::PropPose;

/// An off hand this near to its point, in metres, is on it.
pub(crate) const IN_REACH: f32 = 1e-3;

/// Which pose to evaluate. The default is the rest pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// The index of the clip, or `None` for the rest pose.
    pub clip: Option<usize>,
    /// Seconds from the clip's start. Past the end, the last pose holds.
    pub time: f64,
    /// Mirrors the pose, left for right. Props change hands.
    pub mirror: bool,
    /// Takes the clip's travel along the floor away.
    pub in_place: bool,
    /// Without a clip, shows the pose in which the mesh was bound instead of the rest pose.
    pub bind_pose: bool,
}

impl Moment {
    /// A time of a clip.
    pub fn of(clip: usize, time: f64) -> Self {
        Self { clip: Some(clip), time, ..Self::default() }
    }

    /// The same moment, mirrored or not.
    pub fn mirrored(self, mirror: bool) -> Self {
        Self { mirror, ..self }
    }

    /// The same clip at another time.
    pub fn at(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// [`Moment::of`], for a clip that the scene is known to have.
    pub(crate) fn during(clip: ClipId, time: f64) -> Self {
        Self::of(clip.index(), time)
    }

    pub(crate) fn clip_id(self) -> Option<ClipId> {
        self.clip.map(ClipId::new)
    }

    /// The same time of another clip, or of the rest pose.
    pub(crate) fn with_clip(self, clip: Option<ClipId>) -> Self {
        Self { clip: clip.map(ClipId::index), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedSocket {
    /// The node that the socket rides on; in a mirrored pose, the partner of its own bone.
    pub bone: NodeId,
    /// The frame in which the socket's offset counts. In a mirrored pose it is a reflection.
    pub base: Affine3A,
    pub is_reflected: bool,
    pub world: Affine3A,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedProp {
    pub world: Affine3A,
    /// The socket that it is in, or in the second half of a move the one that it goes to.
    pub socket: SocketId,
    /// The point of its model that sits in that socket.
    pub pivot: Vec3,
    /// Whether it lies as its own mirror image would.
    pub is_reflected: bool,
    pub shown: bool,
    /// `None` unless an off hand holds on.
    pub off_hand: Option<Reach>,
}

/// Where an off hand should be, and how far from there it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub target: Vec3,
    pub gap: f32,
}

/// Where everything is at one moment, in world space. Reuse one with [`Scene::evaluate_into`] to avoid allocation.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub(crate) moment: Moment,
    pub(crate) pose: Pose,
    pub(crate) world: World,
    pub(crate) sockets: Vec<PlacedSocket>,
    pub(crate) props: Vec<PlacedProp>,
    /// For each prop, where its parts lie in its model.
    pub(crate) prop_poses: Vec<Arc<PropPose>>,
    pub(super) scratch: Scratch,
}

impl Frame {
    /// Every node's world matrix.
    pub fn nodes(&self) -> &[Affine3A] {
        &self.world.nodes
    }

    /// The bone palette: for each joint of each skin in turn, the matrix from the mesh's space to the world.
    pub fn palette(&self) -> &[Affine3A] {
        &self.world.palette
    }

    /// A socket's world matrix. Panics unless the index is one from [`Scene::find_socket`].
    pub fn socket(&self, index: usize) -> Affine3A {
        self.sockets[index].world
    }

    /// The matrix from a prop's model to the world. Panics unless the index is one from [`Scene::find_prop`].
    pub fn prop(&self, index: usize) -> Affine3A {
        self.props[index].world
    }

    /// The world positions of the character's shown meshes, as (node, primitive, positions).
    pub(crate) fn positions<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = (NodeId, usize, Vec<Vec3>)> + 'a {
        skinning::all_positions(scene.asset(), &self.pose, &self.world, |node| !scene.hidden[node])
    }
}
