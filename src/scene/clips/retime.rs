//! Keeping what is marked by frame numbers on the same motion when the frame rate changes.

use crate::scene::document::{Cut, Document};
use crate::scene::{ClipId, ClipOrigin, Scene};

impl Scene {
    /// Whether anything is marked by frame numbers, and so moves to another motion with the frame rate.
    pub(crate) fn has_frame_marks(&self) -> bool {
        !self.document.splits.is_empty() || !self.document.clone().frame_marks().is_empty()
    }

    /// This scene's document at the frame rate of `other`, with all its frame numbers changed to stay on the
    /// same motion. A definitions file is not ours to change, so its cuts are written into the document instead.
    pub(crate) fn renumbered_for(&self, other: &Self) -> Document {
        let mut document = Document { fps: other.document.fps, splits: Vec::new(), ..self.document.clone() };
        document.pinned.clone_from(&other.document.pinned);
        let mut place = 0;
        for clip in &self.clips {
            if let ClipOrigin::Cut { take, definitions: Some(_) } = clip.origin {
                let frames = [clip.frame_at(0.0), clip.frame_at(clip.duration)];
                let cut = Cut::new(Some(self.clips[take].name.clone()), frames);
                document.clips.insert_before(place, clip.name.clone(), cut);
                place += 1;
            }
        }
        // A cut may lie outside its take in the other scene, but every take is there, and in the same place.
        let rates = |clip: ClipId| match self.clips[clip].origin {
            ClipOrigin::Model | ClipOrigin::Added { .. } => [self.clips[clip].fps, other.clips[clip].fps],
            ClipOrigin::Cut { take, .. } => [self.clips[take].fps, other.clips[take].fps],
            ClipOrigin::Procedural | ClipOrigin::Blend => [self.clips[clip].fps, other.frame_rate.fps],
        };
        for marks in document.frame_marks() {
            let Some([old, new]) = self.clips_called(marks.clip).first().copied().map(rates) else { continue };
            for frame in marks.frames {
                frame.0 = (frame.0 * new / old * 1e4).round() / 1e4;
            }
        }
        document
    }
}
