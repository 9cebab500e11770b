//! Procedural clips, bound to a rig.

use glam::{Affine3A, Vec3};

use super::resolve::Notes;
use super::{Frame, Model, Moment, Scene, SceneClip};
use crate::document::Document;

/// The first-person camera, and what it does not see.
pub(crate) struct FirstPersonView {
    /// The camera looks along its own -Z, with +Y up.
    pub world_from_eye: Affine3A,
    /// Vertical, in degrees.
    pub fov: f32,
    pub near: f32,
    /// For each node, whether this view leaves its mesh out.
    pub hidden: Vec<bool>,
}

/// The first-person camera, bound to a rig.
#[derive(Debug)]
pub(super) struct Viewpoint;

pub(super) fn viewpoint(_: &Document, _: &Model, _: &mut Notes) -> Option<Viewpoint> {
    None
}

pub(super) fn add_clips(_: &Document, _: &Model, _fps: f64, _: &mut Vec<SceneClip>, _: &mut Notes) {}

impl Scene {
    /// How far the floor has slid under a character that walks on the spot. `elapsed` does not wrap with the clip.
    pub(crate) fn floor_scroll(&self, _: Moment, _elapsed: f64) -> Vec3 {
        Vec3::ZERO
    }

    /// The first-person view of a frame, if the scene has one.
    pub(crate) fn first_person_view(&self, _: &Frame) -> Option<FirstPersonView> {
        None
    }
}
