//! A prop: where it sits, and how it is held.

use std::sync::{Arc, Weak};

use egui::Ui;

use super::fields::clip_patterns;
use super::{grip, hold, off_hand, parts, points, sights, socket};
use crate::app::ui::actions::Action;
use crate::app::ui::pages::renaming::rename_prop;
use crate::app::ui::panel::{Edits, View, Wanted};
use crate::app::ui::purpose::Purpose;
use crate::app::ui::{exports, widgets};
use crate::scene::document::{Axis, Triple};
use crate::scene::fit::{Described, edits};
use crate::scene::{PropId, Scene};

/// Keeps how the selected prop is held, which is too slow to work out in every frame.
#[derive(Default)]
pub(super) struct PropSheet {
    scene: Weak<Scene>,
    prop: Option<PropId>,
    /// `None` for a prop without triangles.
    described: Option<Described>,
}

impl PropSheet {
    pub fn show(&mut self, view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
        let scene = view.scene;
        if self.scene.as_ptr() != Arc::as_ptr(scene) || self.prop != Some(id) {
            *self = Self { scene: Arc::downgrade(scene), prop: Some(id), described: edits::described(scene, id).ok() };
        }
        let name = &scene.props[id].name;
        widgets::title(ui, name, "Prop");
        if !edits.draft.props.contains_key(name) {
            return;
        }
        if !scene.written(id).is_equipped() {
            widgets::row(ui, "Put away", |ui| {
                if ui.button("Equip it").on_hover_text("Show it, and put away what is in its place").clicked() {
                    edits::equip(scene, edits.draft, name);
                }
            });
        }
        if let Some(described) = self.described.as_ref().filter(|_| scene.written(id).scabbard_of.is_none()) {
            hold::show(view, edits, id, described, ui);
            hold::prop_file(view, edits, id, ui);
        }
        sights::show(view, edits, id, self.described.as_ref(), ui);
        parts::show(view, edits, id, ui);
        offset(view, edits, id, ui);
        if scene.props[id].carrier.is_none() {
            socket::offset(view, edits, scene.props[id].socket, ui);
        }
        grip::show(view, edits, id, self.described.as_ref(), ui);
        off_hand::show(view, edits, id, ui);
        points::show(view, edits, id, self.described.as_ref(), ui);
        more(view, edits, id, ui);
    }
}

/// Shows what is fitted or written, and writes only what the user changes.
fn offset(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    let written = view.scene.written(id);
    let prop = &mut edits.draft.props[&view.scene.props[id].name];
    widgets::section(ui, "In its socket");
    let mut triple = |label, name, shown: Option<Triple>, key: &mut Option<Triple>, unit| {
        let mut value = shown.unwrap_or_default();
        if widgets::triple(ui, label, name, &mut value, unit) {
            *key = Some(value);
        }
    };
    triple("Pivot", "Pivot", written.pivot, &mut prop.pivot, widgets::METRES);
    triple("Rotation", "Prop rotation", written.rotation, &mut prop.rotation, widgets::DEGREES);
    let mut scale = written.scale.unwrap_or(1.0);
    let unit = widgets::factor_near(scale);
    if widgets::row(ui, "Scale", |ui| widgets::field(ui, "Prop scale", &mut scale, unit, 1e-8..=1e8, 72.0).changed()) {
        prop.scale = Some(scale);
    }
}

fn more(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    let name = &view.scene.props[id].name;
    let written = view.scene.written(id);
    widgets::section(ui, "More");
    let renamed = widgets::text(ui, "Name", name, "");
    let prop = &mut edits.draft.props[name];
    clip_patterns(ui, "Shown in", &mut prop.clips);
    let mut is_wielded = written.is_wielded();
    let tip = "Aim it, carry it, and keep it out of the body and the floor. Otherwise it only goes with the hand";
    if widgets::row(ui, "", |ui| ui.checkbox(&mut is_wielded, "Wield it").on_hover_text(tip).changed()) {
        prop.wield = Some(is_wielded);
    }
    let shown = written.mirror_normal.is_none().then(|| written.mirror_axis.unwrap_or_default());
    let mut axis = shown;
    widgets::row(ui, "Mirror axis", |ui| {
        widgets::segmented(ui, &mut axis, &[(Some(Axis::X), "X"), (Some(Axis::Y), "Y"), (Some(Axis::Z), "Z")]);
        if shown.is_none() {
            widgets::hint(ui, "askew");
        }
    });
    if axis != shown {
        prop.mirror_axis = axis;
        prop.mirror_normal = None;
    }
    ui.horizontal(|ui| {
        ui.menu_button("Copy for…", |ui| exports::engines(edits, ui, Some(id)));
        if ui.button("Swap the model…").clicked() {
            edits.browse(Purpose::Swap(name.clone()));
        }
        Action::Remove.button(view, edits, ui, "Remove");
    });
    if let Some(new) = renamed
        && rename_prop(edits.draft, name, &new)
    {
        edits.want(Wanted::Prop(new));
    }
}
