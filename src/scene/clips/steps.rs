//! The steps that a clip takes.

use glam::Vec3;

use crate::asset::NodeId;

/// A time for which a foot is down, in seconds from the clip's start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// Its place among the anatomy's legs.
    pub leg: usize,
    pub bone: NodeId,
    pub time: f64,
    pub until: f64,
    /// Whether the foot comes down at `time`, and was not down already when the clip began.
    pub is_landing: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Footfalls {
    /// In the order of their times.
    pub contacts: Vec<Contact>,
    /// In metres a second, whether the clip travels or walks on the spot.
    pub ground_speed: f32,
    /// How the floor has to move for feet that are down to stand still on it, in the model's space.
    pub(super) floor_velocity: Vec3,
}
