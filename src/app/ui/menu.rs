//! The menu bar, with the row of workspaces.

use std::path::PathBuf;

use egui::{Align2, Color32, FontId, MenuBar, Rect, Sense, Ui, pos2, vec2};

use super::actions::Action;
use super::panel::{Edits, FileRequest, Leaving, View};
use super::purpose::Purpose;
use super::workspace::Workspace;
use super::{exports, lights, theme, toolbar, widgets};
use crate::base::io::demo;
use crate::picture::view::Quality;

const WORKSPACE_SIZE: egui::Vec2 = vec2(76.0, 24.0);

pub(super) fn bar(view: &View, edits: &mut Edits, ui: &mut Ui) {
    ui.spacing_mut().interact_size.y = WORKSPACE_SIZE.y;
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
        workspaces(view, edits, ui);
    });
}

/// In the middle of the window or, if that is narrow, in the room that the menus leave.
fn workspaces(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let middle = ui.max_rect().center().x;
    let (room, _) = ui.allocate_exact_size(vec2(ui.available_width(), WORKSPACE_SIZE.y), Sense::hover());
    let count = Workspace::ALL.len() as f32;
    let size = vec2(WORKSPACE_SIZE.x.min(room.width() / count).floor(), WORKSPACE_SIZE.y);
    let corner = pos2((middle - size.x * count / 2.0).max(room.left()).round(), room.top());
    ui.painter().rect_filled(
        Rect::from_min_size(corner, vec2(size.x * count, size.y)),
        7.0,
        ui.visuals().extreme_bg_color,
    );
    for (place, workspace) in Workspace::ALL.into_iter().enumerate() {
        let action = Action::Enter(workspace);
        let rect = Rect::from_min_size(corner + vec2(size.x * place as f32, 0.0), size);
        let response = ui.interact(rect, ui.scope_id().with(action.name()), Sense::click());
        let (fill, ink) = match (view.workspace == workspace, response.hovered() || response.has_focus()) {
            (true, _) => (theme::ACCENT, Color32::WHITE),
            (false, true) => (ui.visuals().widgets.inactive.bg_fill, ui.visuals().strong_text_color()),
            (false, false) => (Color32::TRANSPARENT, ui.visuals().text_color()),
        };
        ui.painter().rect_filled(rect.shrink(1.0), 6.0, fill);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, action.name(), FontId::proportional(13.0), ink);
        let tip = format!("{}  ({})", workspace.job(), action.shortcut(ui));
        if widgets::as_button(response, &format!("{} workspace", action.name())).on_hover_text(tip).clicked() {
            edits.perform(action);
        }
    }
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
    Action::AddFolder.menu_item(view, edits, ui);
    Action::Wear.menu_item(view, edits, ui);
    if view.look.compare.is_some() {
        Action::StopComparing.menu_item(view, edits, ui);
    } else if ui.button("Compare with another export…").on_hover_text("Plays it beside this one").clicked() {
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
    ui.menu_button("Light", |ui| lights::menu(view, edits, ui));
    Action::Curves.menu_item(view, edits, ui);
    ui.separator();
    for quality in [Quality::High, Quality::Medium, Quality::Low] {
        Action::Quality(quality).radio(view, edits, ui);
    }
    ui.separator();
    for light in [false, true] {
        Action::Theme { light }.radio(view, edits, ui);
    }
}
