//! A place on a bone.

use glam::{Affine3A, Vec3};

use crate::asset::NodeId;

/// A socket's own X axis is reversed to make its mirror image a rotation again.
pub(crate) const SOCKET_FLIP: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

#[derive(Clone, Debug)]
pub(crate) struct Socket {
    pub name: String,
    pub bone: NodeId,
    pub bone_from_socket: Affine3A,
    pub inherit_scale: bool,
}
