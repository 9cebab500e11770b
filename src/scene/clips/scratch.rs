//! Working memory for sampling, kept so that a steady frame allocates nothing.

use super::generator::BodyScratch;
use crate::anim::Pose;
use crate::anim::compose::World;

/// What it holds means nothing.
#[derive(Clone, Debug, Default)]
pub(in crate::scene) struct Scratch {
    pub poses: Vec<Pose>,
    pub world: World,
    pub body: BodyScratch,
}
