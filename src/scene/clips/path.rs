//! A clip's travel, and what is to happen to it.

use glam::{Vec3, Vec4};

use super::clip::find;
use crate::asset::NodeId;
use crate::base::math::Transform;
use crate::scene::document::Document;
use crate::scene::problem::{Notes, Section};
use crate::scene::{SceneClip, document};
use std::sync::OnceLock;

/// A clip that starts farther than this share of the body's height from where it stands is brought back there.
pub(super) const FAR_START: f32 = 0.2;
/// A body that ends nearer than this share of its height to its start plays on the spot.
pub(super) const LEAST_TRAVEL: f32 = 0.15;

/// In the model's space.
#[derive(Debug)]
pub(super) struct Path {
    /// At even steps of time: how far the body is from its start, and in `w` how far it has turned, in radians.
    pub(super) points: Vec<Vec4>,
    /// The node under the body that the file has the travel on. Without one, the path is the hips' own.
    pub root: Option<NodeId>,
    /// Whether the rig's root bone has all the travel and turn that is asked for already.
    pub is_on_root_bone: bool,
    /// Where the root, or else the hips, start.
    pub origin: Vec3,
    /// How far the clip is moved back, if it was cut from the middle of a take that travels.
    pub setback: Vec3,
    /// The nodes above the hips, from the top down, with their local transforms at the clip's start.
    pub stem: Vec<(NodeId, Transform)>,
    /// The hips, and whatever else hangs from the stem and moves, such as the targets of the feet.
    pub branches: Vec<NodeId>,
}

impl Path {
    /// How far the body is from its start after a share of the clip, and in `w` how far it has turned.
    pub fn at(&self, share: f64) -> Vec4 {
        let steps = self.points.len() - 1;
        let place = share.clamp(0.0, 1.0) * steps as f64;
        let step = (place as usize).min(steps - 1);
        self.points[step].lerp(self.points[step + 1], (place - step as f64) as f32)
    }
}

/// What is to happen to a clip's travel, and that travel once the clip has been played.
#[derive(Debug, Default)]
pub(in crate::scene) struct RootMotion {
    pub(super) settings: document::RootMotion,
    pub(super) path: OnceLock<Option<Path>>,
}

pub(in crate::scene) fn resolve(document: &Document, clips: &[SceneClip], notes: &mut Notes) -> Vec<RootMotion> {
    let mut all: Vec<RootMotion> = clips.iter().map(|_| RootMotion::default()).collect();
    for (name, &settings) in &document.root_motion {
        if let Some(clip) = notes.keep(Section::RootMotion, &[name], find(clips, name)) {
            all[clip].settings = settings;
        }
    }
    all
}
