//! Where the fix holds that a drag of a bone writes.

use super::widgets;
use crate::scene::fixes::Scope;
use crate::scene::{ClipId, Scene};
use crate::tools::audit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    AroundFrame,
    WholeClip,
    ManyClips,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Keying {
    pub extent: Extent,
    /// In seconds on each side of the frame.
    pub falloff: f64,
    /// For many clips, with commas between them.
    pub patterns: String,
}

impl Default for Keying {
    fn default() -> Self {
        Self { extent: Extent::AroundFrame, falloff: 0.2, patterns: "*".to_owned() }
    }
}

impl Keying {
    pub fn scope(&self, scene: &Scene, clip: ClipId) -> Scope {
        match self.extent {
            Extent::AroundFrame => Scope::Around { seconds: self.falloff, is_loop: audit::loops(scene, clip) },
            Extent::WholeClip => Scope::Clips(vec![scene.clips[clip].name.clone()]),
            Extent::ManyClips => Scope::Clips(widgets::comma_separated(&self.patterns)),
        }
    }
}
