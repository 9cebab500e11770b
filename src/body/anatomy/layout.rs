//! The bones of a body, as a finder gives them, before they are measured.

use glam::Vec3;

use super::limb::Limb;
use super::role::Roles;
use super::trunk::Trunk;

pub(super) struct Layout {
    pub up: Vec3,
    pub facing: Vec3,
    pub roles: Option<Roles>,
    pub trunk: Trunk,
    pub legs: Vec<Limb>,
    pub arms: Vec<Limb>,
}
