//! The switches of the stances, and what they do to the playing clip.

use egui::Ui;
use indexmap::IndexSet;

use super::panel::{Edits, View};
use super::player::{Cue, Player};
use super::widgets;
use crate::scene::document::StanceRule;
use crate::scene::{Flip, Scene};

const BUILT_IN: [&str; 2] = ["switch", "goofy"];

/// Whether the scene says anything of stances, or one has been on.
pub(super) fn are_in_use(view: &View) -> bool {
    let settings = &view.scene.document.mirror;
    view.player.has_used_stances || !settings.stances.is_empty() || settings.stance != StanceRule::Auto
}

/// One switch for each stance, in a layout that runs from the right.
pub(super) fn switches(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let mut names: IndexSet<String> = BUILT_IN.map(str::to_owned).into();
    names.extend(edits.draft.mirror.stances.iter().chain(&view.player.stances).map(|name| name.to_lowercase()));
    for name in names.into_iter().rev() {
        let is_on = view.player.stances.contains(&name);
        if widgets::toggle(ui, is_on, &capitalised(&name), "A stance: it flips sides once, so two of them cancel") {
            edits.cue(Cue::ToggleStance(name));
        }
    }
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// What the stances that are on do to the chosen clip.
pub(super) fn summary(player: &Player, scene: &Scene) -> Option<String> {
    if player.stances.is_empty() {
        return None;
    }
    if player.stances.len().is_multiple_of(2) {
        return Some("The stances cancel: playing the clip as it is".to_owned());
    }
    Some(match scene.flip(player.chosen.clip_id()) {
        Flip::Twin(twin) => format!("Flipped: playing the authored twin {}", scene.clips[twin].name),
        Flip::MirroredPose => "Flipped: playing the mirrored pose".to_owned(),
        Flip::Unchanged => "This clip has no twin, so it plays as it is".to_owned(),
    })
}
