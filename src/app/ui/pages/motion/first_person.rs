//! The first-person camera.

use egui::Ui;

use super::limbs;
use crate::app::ui::panel::{Edits, Request, View};
use crate::app::ui::widgets;
use crate::scene::document::rounded;

const CHEST: &str = "(the chest, level)";

pub(super) fn show(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let scene = view.scene;
    widgets::section(ui, "First person");
    let viewpoint = scene.viewpoint();
    if viewpoint.is_none() && edits.draft.first_person.is_none() {
        if ui.button("Add a first-person camera").clicked() {
            edits.draft.first_person = Some(Default::default());
            edits.ask(Request::FirstPerson(true));
        }
        return;
    }
    let mut table = edits.draft.first_person.clone().unwrap_or_default();
    let before = table.clone();
    if let Some(viewpoint) = viewpoint {
        let is_looking = view.look.first_person;
        if widgets::row(ui, "", |ui| {
            widgets::toggle(ui, is_looking, "Look through it", "Show only the arm and what it holds")
        }) {
            edits.ask(Request::FirstPerson(!is_looking));
        }
        let mut fov = viewpoint.fov.into();
        let mut near = table.near.unwrap_or(viewpoint.near.into());
        if widgets::slider_in(ui, "Field of view", &mut fov, 20.0..=130.0, "°") {
            table.fov = Some(fov.round());
        }
        if widgets::number(ui, "Near plane", &mut near, widgets::METRES, 0.001..=1000.0) {
            table.near = Some(near);
        }
        for (label, setting, found) in
            [("Eye", &mut table.eye, viewpoint.eye), ("Hand", &mut table.hand, viewpoint.hand)]
        {
            let mut point = setting.unwrap_or(rounded(found, 3));
            if widgets::triple(ui, label, label, &mut point, widgets::METRES) {
                *setting = Some(point);
            }
        }
    }
    let arm = viewpoint.map_or("", |viewpoint| scene.asset().label(viewpoint.shoulder()));
    let bones = || widgets::bone_names(scene.asset());
    if let Some(arm) = widgets::choice(ui, "Seen arm", arm, bones()) {
        table.arm = Some(arm);
    }
    if let Some(bone) = widgets::optional_choice(ui, "Rides on", table.bone.as_deref(), CHEST, bones()) {
        table.bone = bone;
    }
    limbs::facing(&mut table.facing, "Looks along", ui);
    if table != before {
        edits.draft.first_person = Some(table);
    }
    if edits.draft.first_person.is_some() && widgets::row_button(ui, "Remove the camera") {
        edits.draft.first_person = None;
        edits.ask(Request::FirstPerson(false));
    }
}
