//! Where a document names clips and numbers their frames, and the pins that keep those meaning what they meant.

use std::collections::HashSet;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Document, FrameNumber, ReferenceSetting, Sights};

/// What a clip's name and frame numbers meant when they were written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Pin {
    pub fps: Option<f64>,
    /// The file that an added clip comes from.
    pub file: Option<PathBuf>,
    /// What the clip is called in that file, if not as in the scene.
    pub clip: Option<String>,
}

/// The frame numbers of one cut, event, move, fix or note, and the clip whose frames they count.
pub(crate) struct FrameMarks<'a> {
    /// For a fix, the first of its patterns.
    pub clip: &'a str,
    pub frames: Vec<&'a mut FrameNumber>,
}

impl Document {
    /// All that is marked by frame numbers, but for the cuts of definitions files.
    pub fn frame_marks(&mut self) -> Vec<FrameMarks<'_>> {
        let mut marks = Vec::new();
        for (clip, cut) in &mut self.clips {
            marks.push(FrameMarks { clip, frames: cut.frames.iter_mut().chain(&mut cut.close_loop).collect() });
        }
        for event in &mut self.events {
            let frames = event.frames.iter_mut().flatten().chain(&mut event.frame).collect();
            marks.push(FrameMarks { clip: &event.clip, frames });
        }
        for prop in self.props.values_mut() {
            for change in &mut prop.moves {
                let frames = change.frame.iter_mut().chain(&mut change.blend).collect();
                marks.push(FrameMarks { clip: &change.clip, frames });
            }
            for play in &mut prop.plays {
                let frames = play.frames.iter_mut().flatten().chain(&mut play.frame).collect();
                marks.push(FrameMarks { clip: &play.clip, frames });
            }
            for grab in &mut prop.grabs {
                let frames = grab.frames.iter_mut().chain(&mut grab.blend).collect();
                marks.push(FrameMarks { clip: &grab.clip, frames });
            }
            if let Some(Sights { clip: Some(clip), frame, .. }) = &mut prop.sights {
                marks.push(FrameMarks { clip, frames: frame.iter_mut().collect() });
            }
        }
        for (clip, cleaning) in &mut self.clean {
            marks.push(FrameMarks { clip, frames: cleaning.close_loop.iter_mut().collect() });
        }
        for fix in &mut self.fixes {
            if let Some(clip) = fix.clips.first() {
                marks.push(FrameMarks { clip, frames: fix.keys.iter_mut().flat_map(|key| &mut key.frame).collect() });
            }
        }
        for (clip, action) in &mut self.actions {
            marks.push(FrameMarks { clip, frames: action.off_hand.iter_mut().flatten().flatten().collect() });
        }
        for note in &mut self.notes {
            if let Some(clip) = &note.clip {
                marks.push(FrameMarks { clip, frames: note.frame.iter_mut().collect() });
            }
        }
        if let Some(ReferenceSetting::Clip { clip, frame }) = &mut self.mirror.reference {
            marks.push(FrameMarks { clip, frames: frame.iter_mut().collect() });
        }
        marks.retain(|marks| !marks.frames.is_empty());
        marks
    }

    /// Every value that names a clip, or is a pattern for some.
    fn clip_uses(&mut self) -> Vec<&mut String> {
        let mut uses = Vec::new();
        uses.extend(self.splits.iter_mut().flat_map(|split| &mut split.take));
        uses.extend(self.clips.values_mut().flat_map(|cut| &mut cut.take));
        uses.extend(self.procedural.values_mut().flat_map(|table| &mut table.base));
        uses.extend(self.blends.values_mut().flat_map(|blend| [&mut blend.base, &mut blend.clip]));
        uses.extend(self.events.iter_mut().map(|event| &mut event.clip));
        uses.extend(self.fixes.iter_mut().flat_map(|fix| &mut fix.clips));
        for prop in self.props.values_mut() {
            uses.extend(prop.moves.iter_mut().map(|change| &mut change.clip));
            uses.extend(prop.plays.iter_mut().map(|play| &mut play.clip));
            uses.extend(prop.grabs.iter_mut().map(|grab| &mut grab.clip));
            if let Some(sights) = &mut prop.sights {
                uses.extend(sights.clip.iter_mut().chain(sights.clips.iter_mut().flatten()));
            }
            uses.extend(prop.clips.iter_mut().flatten());
            uses.extend(prop.off_hand.iter_mut().flat_map(|off_hand| &mut off_hand.clips).flatten());
        }
        if let Some(ReferenceSetting::Clip { clip, .. }) = &mut self.mirror.reference {
            uses.push(clip);
        }
        uses.extend(self.check.loops.iter_mut().chain(&mut self.check.airborne).flatten());
        uses.extend(self.check.exceptions.iter_mut().flat_map(|exception| &mut exception.clip));
        uses.extend(self.notes.iter_mut().flat_map(|note| &mut note.clip));
        uses.extend(self.export.only.iter_mut().flatten());
        uses
    }

    /// The names by which the document speaks of clips, pins aside.
    pub fn used_clip_names(&self) -> HashSet<String> {
        let mut names: HashSet<String> = self.root_motion.keys().chain(self.export.clips.keys()).cloned().collect();
        names.extend(self.clean.keys().cloned());
        names.extend(self.actions.keys().cloned());
        for used in self.clone().clip_uses() {
            names.extend(used.strip_prefix('!').map(str::to_owned));
            names.insert(std::mem::take(used));
        }
        names
    }

    /// Makes all that speaks of some clips follow them to their new names.
    pub fn follow_renamed_clips(&mut self, new_name: impl Fn(&str) -> Option<String>) {
        for used in self.clip_uses() {
            let negated = || Some(format!("!{}", new_name(used.strip_prefix('!')?)?));
            if let Some(new) = new_name(used).or_else(negated) {
                *used = new;
            }
        }
        rename_keys(&mut self.clean, &new_name);
        rename_keys(&mut self.root_motion, &new_name);
        rename_keys(&mut self.export.clips, &new_name);
        rename_keys(&mut self.actions, &new_name);
        rename_keys(&mut self.pinned, &new_name);
    }
}

fn rename_keys<T>(table: &mut IndexMap<String, T>, new_name: impl Fn(&str) -> Option<String>) {
    *table = table.drain(..).map(|(name, value)| (new_name(&name).unwrap_or(name), value)).collect();
}
