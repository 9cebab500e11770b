//! The files and folders that a scene takes clips from, however many they are.

use std::path::PathBuf;

use egui::{CollapsingHeader, Ui};

use crate::app::ui::actions::Action;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::widgets;
use crate::scene::document::Document;

/// More entries than this are folded away, and so many lines of them show when they are unfolded.
const FEW: usize = 3;
const LINES: f32 = 7.5;

pub(super) fn show(view: &View, edits: &mut Edits, ui: &mut Ui) {
    widgets::section(ui, "Files of clips");
    let entries = &view.scene.document.animations;
    let mut removed: &[PathBuf] = &[];
    let mut line = |ui: &mut Ui, place: usize| {
        let name = entries[place].file_name().unwrap_or_default().to_string_lossy();
        if widgets::removable(ui, "Remove", &*name) {
            removed = &entries[place..=place];
        }
    };
    if entries.len() <= FEW {
        for place in 0..entries.len() {
            line(ui, place);
        }
    } else {
        let header = CollapsingHeader::new(format!("{} files and folders", entries.len())).id_salt("files of clips");
        let removes_all = header.show_unindented(ui, |ui| {
            let size = egui::vec2(ui.available_width(), LINES.min(entries.len() as f32) * widgets::ROW_HEIGHT);
            ui.allocate_ui(size, |ui| widgets::list(ui, "files of clips", entries.len(), None, &mut line));
            ui.button("Remove them all").clicked()
        });
        if removes_all.body_returned == Some(true) {
            removed = entries;
        }
    }
    if !removed.is_empty() {
        remove(edits.draft, removed);
    }
    if entries.is_empty() {
        widgets::hint(ui, "Add glTF, FBX, BVH or VRMA files. Any humanoid's clips play on any other, with no set-up.");
    }
    ui.horizontal(|ui| {
        Action::AddClips.button(view, edits, ui, "Add clips…");
        Action::AddFolder.button(view, edits, ui, "Add a folder…");
    });
}

/// Takes entries out, with what the document says of the files that only they stand for.
fn remove(document: &mut Document, removed: &[PathBuf]) {
    document.animations.retain(|entry| !removed.contains(entry));
    let is_among = |entries: &[PathBuf], file: &PathBuf| entries.iter().any(|entry| file.starts_with(entry));
    let is_gone = |file: &PathBuf| is_among(removed, file) && !is_among(&document.animations, file);
    document.retargeting.retain(|table| !table.file.as_ref().is_some_and(is_gone));
    document.pinned.retain(|_, pin| !pin.file.as_ref().is_some_and(is_gone));
}
