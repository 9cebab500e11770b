//! A change to one bone, and the axes on which it counts.

use glam::Mat3A;

use super::curve::Change;
use crate::asset::NodeId;
use crate::base::math::handedness;

/// A change to a bone of the unmirrored pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Adjustment {
    pub bone: NodeId,
    pub change: Change,
    pub is_of_whole_body: bool,
}

/// How an evaluation departs from the scene's fixes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fixing<'a> {
    /// Applied after them, to see what further fixes would do.
    pub trials: &'a [Adjustment],
    pub leaves_out_pins: bool,
}

/// The bones whose fixes are applied together. An arm that a constraint places gets its own after that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::scene) enum Phase {
    Body,
    /// The arm that holds a gun to the shoulder.
    ShoulderedArm,
    OffArm,
}

/// The character's own axes in the world. They are a reflection in a mirrored pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axes(pub(super) Mat3A);

impl Axes {
    pub fn to_world(self, change: Change) -> Change {
        Change { shift: self.0 * change.shift, turn: self.0 * change.turn * handedness(self.0), hold: change.hold }
    }

    pub fn to_own(self, change: Change) -> Change {
        Self(self.0.transpose()).to_world(change)
    }
}
