//! What goes into an evaluation, and what comes out.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::clips::scratch::Scratch;
use super::{Moment, SocketId};
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::props::PropPose;

/// An off hand this near to its point, in metres, is on it.
pub(crate) const IN_REACH: f32 = 1e-3;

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
    /// Whether it serves to work out the springs, or what a hand does with a prop's parts. It then has neither.
    pub(super) is_probe: bool,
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
}
