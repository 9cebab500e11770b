//! The searchable list of clips.

use egui::{RichText, Ui};

use super::panel::{Edits, View};
use super::player::Cue;
use super::widgets;
use crate::scene::{ClipId, ClipOrigin};

#[derive(Clone, Copy, PartialEq)]
enum Line {
    RestPose,
    BindPose,
    Clip(ClipId),
}

#[derive(Default)]
pub(super) struct ClipList {
    search: String,
    /// The clips that the search leaves.
    shown: Vec<ClipId>,
    /// The clip that was last scrolled into view.
    revealed: Option<ClipId>,
}

impl ClipList {
    /// Plays the next or the previous clip of the list.
    pub fn step(&self, view: &View, edits: &mut Edits, next: bool) {
        let current = view.player.chosen.clip_id();
        let neighbour = if next {
            self.shown.iter().find(|&&clip| Some(clip) > current)
        } else {
            self.shown.iter().rfind(|&&clip| Some(clip) < current)
        };
        if let Some(&clip) = neighbour {
            edits.cue(Cue::Play(Some(clip)));
        }
    }

    pub fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let scene = view.scene;
        let matches = widgets::search(ui, &mut self.search, "Search clips");
        self.shown = scene.clip_ids().filter(|&clip| matches(&scene.clips[clip].name)).collect();
        let mut lines = Vec::new();
        if self.search.is_empty() {
            lines.push(Line::RestPose);
            if !scene.asset().skins.is_empty() {
                lines.push(Line::BindPose);
            }
        }
        lines.extend(self.shown.iter().copied().map(Line::Clip));
        if lines.is_empty() {
            widgets::hint(ui, "No clip has such a name.");
        }

        let chosen = view.player.chosen;
        let newly_chosen = chosen.clip_id().filter(|&clip| self.revealed != Some(clip));
        self.revealed = chosen.clip_id();
        let reveal = newly_chosen.and_then(|clip| lines.iter().position(|&line| line == Line::Clip(clip)));
        let selected = match chosen.clip_id() {
            Some(clip) => Line::Clip(clip),
            None if chosen.bind_pose => Line::BindPose,
            None => Line::RestPose,
        };
        widgets::list(ui, "clips", lines.len(), reveal, |ui, place| {
            let line = lines[place];
            if widgets::item(ui, line == selected, line.name(view), &line.note(view)).clicked() {
                edits.cue(line.cue());
            }
        });
    }
}

impl Line {
    fn name(self, view: &View) -> RichText {
        match self {
            Self::RestPose => RichText::new("Rest pose").weak(),
            Self::BindPose => RichText::new("Bind pose").weak(),
            Self::Clip(clip) => RichText::new(&view.scene.clips[clip].name),
        }
    }

    fn note(self, view: &View) -> String {
        let Self::Clip(id) = self else { return String::new() };
        let clip = &view.scene.clips[id];
        let is_twin = view.moment().clip_id() == Some(id) && view.player.chosen.clip_id() != Some(id);
        let kind = match clip.origin {
            _ if is_twin => "playing as twin",
            ClipOrigin::Model => "",
            ClipOrigin::Added { .. } => "added",
            ClipOrigin::Cut { .. } => "cut",
            ClipOrigin::Procedural => "procedural",
            ClipOrigin::Blend => "blend",
        };
        format!("{kind}  {:.2} s", clip.duration)
    }

    fn cue(self) -> Cue {
        match self {
            Self::RestPose => Cue::Play(None),
            Self::BindPose => Cue::BindPose,
            Self::Clip(clip) => Cue::Play(Some(clip)),
        }
    }
}
