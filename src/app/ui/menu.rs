//! The menu bar.

use std::path::PathBuf;

use egui::{MenuBar, Ui};

use super::actions::Action;
use super::panel::{Edits, FileRequest, Leaving, View};
use super::purpose::Purpose;
use super::{exports, toolbar};
use crate::base::io::demo;
use crate::picture::view::Quality;

pub(super) fn bar(view: &View, edits: &mut Edits, ui: &mut Ui) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.menu_button("File", |ui| file_menu(view, edits, ui));
        ui.menu_button("Edit", |ui| {
            for action in [Action::Undo, Action::Redo, Action::Remove] {
                action.menu_item(view, edits, ui);
            }
        });
        ui.menu_button("View", |ui| view_menu(view, edits, ui));
        ui.add_enabled_ui(!view.session.is_empty(), |ui| ui.menu_button("Export", |ui| exports::menu(view, edits, ui)));
        ui.menu_button("Help", |ui| {
            Action::Help.menu_item(view, edits, ui);
            ui.separator();
            ui.weak(concat!("rigscope ", env!("CARGO_PKG_VERSION")));
        });
    });
}

fn file_menu(view: &View, edits: &mut Edits, ui: &mut Ui) {
    Action::Open.menu_item(view, edits, ui);
    ui.add_enabled_ui(!view.settings.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| recent_files(&view.settings.recent, edits, ui))
    });
    ui.menu_button("Open a demo", |ui| demos(edits, ui));
    Action::Reload.menu_item(view, edits, ui);
    ui.separator();
    Action::Attach.menu_item(view, edits, ui);
    Action::AddClips.menu_item(view, edits, ui);
    Action::Wear.menu_item(view, edits, ui);
    if view.look.compare.is_some() {
        Action::StopComparing.menu_item(view, edits, ui);
    } else if ui.button("Compare with another export…").on_hover_text("Lays it over this one as a ghost").clicked() {
        edits.browse(Purpose::Compare);
    }
    ui.separator();
    Action::Save.menu_item(view, edits, ui);
    Action::SaveAs.menu_item(view, edits, ui);
    ui.separator();
    Action::Quit.menu_item(view, edits, ui);
}

pub(super) fn recent_files(files: &[PathBuf], edits: &mut Edits, ui: &mut Ui) {
    for path in files {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ui.button(name).on_hover_text(path.to_string_lossy()).clicked() {
            edits.file(FileRequest::Leave(Leaving::Open(path.clone())));
        }
    }
}

pub(super) fn demos(edits: &mut Edits, ui: &mut Ui) {
    for name in demo::scenes() {
        if ui.button(name).clicked() {
            edits.file(FileRequest::Leave(Leaving::Open(demo::path(name))));
        }
    }
}

fn view_menu(view: &View, edits: &mut Edits, ui: &mut Ui) {
    ui.menu_button("Camera", |ui| toolbar::camera_menu(view, edits, ui));
    ui.menu_button("Overlays", |ui| toolbar::overlay_menu(view, edits, ui));
    ui.separator();
    for quality in [Quality::High, Quality::Low] {
        Action::Quality(quality).radio(view, edits, ui);
    }
    ui.separator();
    for light in [false, true] {
        Action::Theme { light }.radio(view, edits, ui);
    }
}
