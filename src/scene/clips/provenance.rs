//! The clip of another file that one of the scene's plays, whole or in part.

use super::added_file::AddedFile;
use super::clip::SceneClip;
use crate::scene::{ClipId, ClipOrigin, Scene};

#[derive(Clone, Copy)]
pub(in crate::scene) struct Provenance<'a> {
    pub file: &'a AddedFile,
    /// The clip's among those of the file.
    pub place: usize,
    clip: &'a SceneClip,
    /// The clip itself, or what it is cut from.
    take: &'a SceneClip,
}

impl<'a> Provenance<'a> {
    /// `None` for a clip that is neither added nor cut from one that is.
    #[inline]
    pub fn of(clips: &'a [SceneClip], clip: ClipId) -> Option<Self> {
        let clip = &clips[clip];
        let take = if let ClipOrigin::Cut { take, .. } = clip.origin { &clips[take] } else { clip };
        let ClipOrigin::Added { file, place } = &take.origin else { return None };
        Some(Self { file, place: *place, clip, take })
    }

    /// The time in the file's clip for one in the scene's.
    pub fn time(&self, time: f64) -> f32 {
        self.take.time_of(self.clip.frame_at(time.clamp(0.0, self.clip.duration))) as f32
    }
}

impl Scene {
    #[inline]
    pub(in crate::scene) fn provenance(&self, clip: ClipId) -> Option<Provenance<'_>> {
        Provenance::of(&self.clips, clip)
    }
}
