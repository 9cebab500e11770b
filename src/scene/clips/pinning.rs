//! Recording which take a name means, and at what rate, when an edit first depends on it.

use std::collections::HashSet;

use super::pins::namesake;
use crate::scene::document::{Document, Pin};
use crate::scene::{ClipId, ClipOrigin, Scene, SceneClip};

impl Scene {
    /// This scene's document, with a pin for each name and frame number that `before` did not have. It means the same.
    pub(crate) fn pinned_since(&self, before: &Document) -> Document {
        let mut document = self.document.clone();
        let names = document.used_clip_names();
        let old_names = before.used_clip_names();
        document.pinned.retain(|name, _| names.contains(name) || !old_names.contains(name));
        if document.fps != before.fps && document.fps.is_some() {
            for pin in document.pinned.values_mut() {
                pin.fps = None;
            }
        }
        let numbered = self.newly_numbered(before);
        let is_newly_named = |clip: &SceneClip| names.contains(&clip.name) && !old_names.contains(&clip.name);
        for (id, clip) in ClipId::enumerate(&self.clips) {
            let is_numbered = numbered.contains(&id);
            if !is_numbered && !is_newly_named(clip) {
                continue;
            }
            let pin = Pin {
                fps: Some(clip.fps).filter(|_| is_numbered && document.fps.is_none()),
                file: clip.origin.added_file().map(|file| file.path().clone()),
                clip: clip.name_in_file().filter(|&own| own != clip.name).map(str::to_owned),
            };
            if pin != Pin::default() || is_numbered && namesake(&clip.name, &self.clips).is_some() {
                let kept = document.pinned.entry(clip.name.clone()).or_default();
                *kept = Pin { fps: pin.fps.or(kept.fps), ..pin };
            }
        }
        document
    }

    /// The clips in whose frames something is counted that `before` did not count so. A cut counts in its take's.
    fn newly_numbered(&self, before: &Document) -> HashSet<ClipId> {
        let has_same_rate = before.fps == self.document.fps;
        let old_marks = if has_same_rate { marks_of(before) } else { HashSet::new() };
        let marks = marks_of(&self.document);
        let mut clips: Vec<ClipId> =
            marks.difference(&old_marks).flat_map(|(name, _)| self.clips_called(name)).collect();
        for (id, clip) in ClipId::enumerate(&self.clips) {
            if let ClipOrigin::Cut { definitions: Some(file), .. } = &clip.origin
                && !(has_same_rate && before.splits.iter().any(|split| split.definitions == *file))
            {
                clips.push(id);
            }
        }
        let counted_in = |clip: ClipId| match self.clips[clip].origin {
            ClipOrigin::Cut { take, .. } => take,
            _ => clip,
        };
        clips.into_iter().map(counted_in).collect()
    }
}

/// Each clip's name with the bits of some frame numbers in it.
fn marks_of(document: &Document) -> HashSet<(String, Vec<u64>)> {
    let mut copy = document.clone();
    let marks = copy.frame_marks().into_iter();
    marks.map(|marks| (marks.clip.to_owned(), marks.frames.iter().map(|frame| frame.0.to_bits()).collect())).collect()
}
