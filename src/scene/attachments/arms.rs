//! What the constraints on arms are given: a sliding off hand, and a gun that goes to the shoulder.

use glam::Vec3;

use crate::base::math::Stretch;
use crate::body::anatomy::Torso;
use crate::body::solver::Arm;
use crate::scene::Moment;

/// The arm that a socket is on, and the one that stands in for it in a mirrored pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arms {
    pub own: Arm,
    pub other: Arm,
    pub torso: Option<Torso>,
}

impl Arms {
    pub fn arm(&self, moment: Moment) -> &Arm {
        if moment.mirror { &self.other } else { &self.own }
    }
}

/// How far an off hand may leave its point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sliding {
    /// In the prop's model.
    pub stretch: Stretch,
    /// In radians.
    pub roll: f32,
    pub lets_go: bool,
    pub arms: Arms,
}

/// A stock that goes to the shoulder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shouldering {
    /// In the prop's model.
    pub stock: Vec3,
    pub arms: Arms,
}
