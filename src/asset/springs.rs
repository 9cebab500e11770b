//! Bones that swing by themselves, in the terms of VRM's spring bones.

use std::sync::Arc;

use glam::Vec3;

use super::NodeId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Springs {
    /// No node has two.
    pub joints: Vec<SpringJoint>,
    pub colliders: Vec<Collider>,
}

/// A bone whose tail lags behind it.
#[derive(Clone, Debug)]
pub(crate) struct SpringJoint {
    pub node: NodeId,
    /// In the bone's own space, and never at its origin.
    pub tail: Vec3,
    /// How fast the tail is pulled back to where the pose has it, in metres a second.
    pub stiffness: f32,
    /// The share of its speed that the tail loses in a sixtieth of a second.
    pub drag: f32,
    /// How fast the tail is pulled along this direction of the world, in metres a second.
    pub gravity: Vec3,
    /// A pull like that, but along a direction of the bone's own space. VRM has none.
    pub support: Vec3,
    /// Of the ball at the tail that meets the colliders.
    pub radius: f32,
    /// A node whose own motion makes nothing swing.
    pub centre: Option<NodeId>,
    /// Places in [`Springs::colliders`].
    pub colliders: Arc<[usize]>,
}

/// A shape that a node carries, and that tails bump into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Collider {
    pub node: NodeId,
    pub shape: ColliderShape,
}

/// Points and directions are in the space of the collider's node.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ColliderShape {
    /// A ball, if its two ends are one point.
    Capsule {
        ends: [Vec3; 2],
        radius: f32,
        keeps_inside: bool,
    },
    Plane {
        point: Vec3,
        normal: Vec3,
    },
}
