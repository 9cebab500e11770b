//! The pivots of the props, one click away in every workspace.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{PopupCloseBehavior, Ui};

use crate::app::ui::modes::{Picking, PropPick};
use crate::app::ui::panel::{Edits, Request, View};
use crate::app::ui::widgets;
use crate::picture::view::Subject;
use crate::scene::PropId;

/// A button that opens the pivot of each prop that is equipped. Without one there is no button.
pub(in crate::app::ui) fn pivot_menu(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let scene = view.scene;
    let equipped: Vec<PropId> = scene.prop_ids().filter(|&prop| scene.written(prop).is_equipped()).collect();
    if equipped.is_empty() {
        return;
    }
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (button, _) = MenuButton::new("Pivot").config(stays_open).ui(ui, |ui| {
        ui.set_style(ui.ctx().global_style());
        ui.set_width(290.0);
        for prop in equipped {
            ui.push_id(prop.index(), |ui| pivot_of(view, edits, prop, ui));
        }
    });
    button.on_hover_text("The point of each prop that sits in the hand");
}

fn pivot_of(view: &View, edits: &mut Edits, prop: PropId, ui: &mut Ui) {
    let name = &view.scene.props[prop].name;
    let Some(entry) = edits.draft.props.get_mut(name) else { return };
    let mut pivot = view.scene.written(prop).pivot.unwrap_or_default();
    if widgets::triple(ui, name, &format!("Pivot of {name}"), &mut pivot, widgets::METRES) {
        entry.pivot = Some(pivot);
    }
    widgets::row(ui, "", |ui| {
        if ui.button("Pick it").on_hover_text("Click the place on the prop where the hand should hold it").clicked() {
            edits.select(Subject::Prop(prop));
            edits.ask(Request::Pick(Some(Picking::OnProp(PropPick::Pivot))));
            ui.close();
        }
        if ui.button("All its settings").clicked() {
            edits.ask(Request::Inspect(Some(Subject::Prop(prop))));
            ui.close();
        }
    });
}
