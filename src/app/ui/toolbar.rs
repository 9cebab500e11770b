//! The strip above the viewport.

use egui::{Align, Layout, Ui};

use super::actions::Action;
use super::modes::Tool;
use super::panel::{Edits, View};
use crate::picture::view::Overlay;

/// What does not fit is left out, or folded into a menu. The View menu has the camera and the overlays too.
pub(super) fn show(view: &View, edits: &mut Edits, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let width = ui.available_width();
        ui.spacing_mut().item_spacing.x = 2.0;
        if view.look.compare.is_some() {
            Action::Overlaid(false).button(view, edits, ui, "Beside");
            Action::Overlaid(true).button(view, edits, ui, "Overlaid");
            Action::StopComparing.button(view, edits, ui, "Stop");
            ui.add_space(8.0);
        }
        let has_tools = view.workspace.has_tools() || view.selection.is_some();
        if has_tools && ui.available_width() > 430.0 {
            tools(view, edits, ui);
        } else if has_tools {
            ui.menu_button("Tool", |ui| tools(view, edits, ui));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if width > 200.0 {
                ui.menu_button("Camera", |ui| camera_menu(view, edits, ui));
                ui.menu_button("Overlays", |ui| overlay_menu(view, edits, ui));
            }
            if ui.available_width() > 160.0 {
                ui.add_space(8.0);
                for action in [Overlay::Sockets, Overlay::Skeleton].map(Action::Show) {
                    action.button(view, edits, ui, action.name());
                }
            }
        });
    });
}

fn tools(view: &View, edits: &mut Edits, ui: &mut Ui) {
    for action in [Tool::Move, Tool::Rotate, Tool::Scale].map(Action::Tool) {
        action.button(view, edits, ui, action.name());
    }
    ui.add_space(8.0);
    for action in [Action::WorldAxes, Action::Snap] {
        action.button(view, edits, ui, action.name());
    }
}

pub(super) fn camera_menu(view: &View, edits: &mut Edits, ui: &mut Ui) {
    Action::FrameAll.menu_item(view, edits, ui);
    Action::FrameSelection.menu_item(view, edits, ui);
    ui.separator();
    for action in
        Action::all().filter(|action| matches!(action, Action::View(_) | Action::SplitView | Action::Orthographic))
    {
        action.menu_item(view, edits, ui);
    }
    ui.separator();
    for action in Action::all().filter(|action| matches!(action, Action::Follow(_))) {
        action.radio(view, edits, ui);
    }
}

pub(super) fn overlay_menu(view: &View, edits: &mut Edits, ui: &mut Ui) {
    for action in Action::all().filter(|action| matches!(action, Action::Show(_))) {
        action.menu_item(view, edits, ui);
    }
    ui.separator();
    for action in Action::all().filter(|action| matches!(action, Action::Shade(_))) {
        action.radio(view, edits, ui);
    }
}
