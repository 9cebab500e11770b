//! The named points of a prop.

use egui::Ui;

use super::fields::pick_button;
use crate::app::ui::modes::PropPick;
use crate::app::ui::panel::{Edits, Request, View};
use crate::app::ui::widgets;
use crate::scene::PropId;
use crate::scene::fit::edits::{self, Part};
use crate::scene::fit::{Described, usual_points};

pub(super) fn show(view: &View, edits: &mut Edits, id: PropId, described: Option<&Described>, ui: &mut Ui) {
    let prop = &view.scene.props[id].name;
    let written = view.scene.written(id);
    widgets::section(ui, "Points");
    for (place, (name, shown)) in written.points.iter().enumerate() {
        let is_open = view.viewport.gizmo.part == Part::Point(place);
        if widgets::item(ui, is_open, name, if shown.trail { "trail" } else { "" }).clicked() {
            edits.ask(Request::Grab(if is_open { Part::Whole } else { Part::Point(place) }));
        }
        if !is_open {
            continue;
        }
        let mut point = shown.clone();
        // A point that a prop file gives is overruled here, but only renamed or removed there.
        let is_own = view.scene.outfit.fitted.get(prop).is_none_or(|fitted| !fitted.points.contains_key(name));
        let renamed = ui.add_enabled_ui(is_own, |ui| widgets::text(ui, "Point name", name, "")).inner;
        widgets::triple(ui, "Place", "Point place", &mut point.translation, widgets::METRES);
        widgets::triple(ui, "Rotation", "Point rotation", &mut point.rotation, widgets::DEGREES);
        let asset = &view.scene.props[id].model.asset;
        if view.scene.moves_parts_of(id) || point.bone.is_some() {
            let current = point.bone.as_deref().filter(|bone| !bone.is_empty());
            if let Some(bone) =
                widgets::optional_choice(ui, "Rides on", current, "(the prop)", widgets::bone_names(asset))
            {
                point.bone = bone;
            }
        }
        let removes = widgets::row(ui, "", |ui| {
            ui.checkbox(&mut point.trail, "Trail").on_hover_text("The trails overlay follows this point");
            ui.add_enabled(is_own, egui::Button::new("Remove the point")).clicked()
        });
        if point != *shown {
            edits.draft.props[prop].points.insert(name.clone(), point);
        }
        if removes {
            edits.draft.props[prop].points.shift_remove(name);
            edits.ask(Request::Grab(Part::Whole));
        } else if let Some(new) = renamed.filter(|new| !new.is_empty() && !written.points.contains_key(new)) {
            edits::rename_point(edits.draft, prop, name, &new);
        }
    }
    let mut usual = described.map(|described| usual_points(&described.shape)).unwrap_or_default();
    usual.retain(|name, _| !written.points.contains_key(name));
    ui.horizontal(|ui| {
        pick_button(view, edits, PropPick::NewPoint, "Add a point", ui);
        if !usual.is_empty() && ui.button("Add the usual ones").clicked() {
            edits.draft.props[prop].points.extend(usual);
        }
    });
}
