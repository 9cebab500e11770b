//! Keeping what is marked by frame numbers on the same motion when the frame rate changes.

use crate::scene::document::{Cut, Document, FrameNumber, ReferenceSetting};
use crate::scene::{ClipId, ClipOrigin, Scene};

impl Scene {
    /// Whether anything is marked by frame numbers, and so moves to another motion with the frame rate.
    pub(crate) fn has_frame_marks(&self) -> bool {
        let document = &self.document;
        let has_moves = document.props.values().flat_map(|prop| &prop.moves).any(|change| change.frame.is_some());
        !document.clips.is_empty() || !document.splits.is_empty() || !document.events.is_empty() || has_moves
    }

    /// This scene's document at the frame rate of `other`, with its cuts, events and moves renumbered to stay on the
    /// same motion. A definitions file is not ours to change, so its cuts are written into the document instead.
    pub(crate) fn renumbered_for(&self, other: &Self) -> Document {
        let mut document = Document { fps: other.document.fps, splits: Vec::new(), ..self.document.clone() };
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
        let new_rate = |clip: ClipId| match self.clips[clip].origin {
            ClipOrigin::Model | ClipOrigin::Added { .. } => other.clips[clip].fps,
            ClipOrigin::Cut { take, .. } => other.clips[take].fps,
            ClipOrigin::Procedural | ClipOrigin::Blend => other.frame_rate.fps,
        };
        let renumber = |clip: &str, frames: &mut dyn Iterator<Item = &mut FrameNumber>| {
            let Ok(clip) = self.clip_named(clip) else { return };
            for frame in frames {
                frame.0 = (frame.0 * new_rate(clip) / self.clips[clip].fps * 1e4).round() / 1e4;
            }
        };
        for (name, cut) in &mut document.clips {
            renumber(name, &mut cut.frames.iter_mut().chain(&mut cut.close_loop));
        }
        for event in &mut document.events {
            renumber(&event.clip, &mut event.frames.iter_mut().flatten().chain(&mut event.frame));
        }
        for change in document.props.values_mut().flat_map(|prop| &mut prop.moves) {
            renumber(&change.clip, &mut change.frame.iter_mut().chain(&mut change.blend));
        }
        if let Some(ReferenceSetting::Clip { clip, frame }) = &mut document.mirror.reference {
            renumber(clip, &mut frame.iter_mut());
        }
        document
    }
}
