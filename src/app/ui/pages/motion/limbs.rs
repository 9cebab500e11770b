//! Which bones a body clip moves. What was found is shown, and goes into the scene once it is changed.

use egui::Ui;

use crate::app::ui::panel::Edits;
use crate::app::ui::widgets;
use crate::asset::NodeId;
use crate::scene::Scene;
use crate::scene::clips::generator::BodyClip;
use crate::scene::document::procedural_keys::{Facing, Kind, Leg, Procedural};

const NONE: &str = "(none)";
const FACINGS: [(Option<Facing>, &str); 5] = [
    (None, "Auto"),
    (Some(Facing::PlusZ), "+Z"),
    (Some(Facing::MinusZ), "−Z"),
    (Some(Facing::PlusX), "+X"),
    (Some(Facing::MinusX), "−X"),
];

/// For a clip that cannot be played: lets the user name its limbs, or remove it.
pub(super) fn repair(scene: &Scene, edits: &mut Edits, name: &str, ui: &mut Ui) {
    let Some(table) = edits.draft.procedural.get_mut(name) else { return };
    widgets::section(ui, name);
    if table.kind != Kind::Hand {
        ui.push_id(name, |ui| show(scene, None, table, ui));
    }
    if ui.button(format!("Remove {name}, which cannot be played")).clicked() {
        edits.draft.procedural.shift_remove(name);
    }
}

pub(super) fn show(scene: &Scene, clip: Option<&BodyClip>, table: &mut Procedural, ui: &mut Ui) {
    let label = |bone: NodeId| scene.asset().label(bone).to_owned();
    let found_legs = clip.into_iter().flat_map(|clip| clip.hips().zip(&clip.figure.legs));
    let found_legs: Vec<Leg> =
        found_legs.map(|(hip, leg)| Leg { bone: label(hip), phase: Some(leg.phase.into()) }).collect();
    let legs = table.legs.clone().filter(|_| clip.is_none()).unwrap_or(found_legs);
    let mut edited = legs.clone();
    let mut place = 0;
    edited.retain_mut(|leg| {
        place += 1;
        widgets::row(ui, &format!("Leg {place}"), |ui| {
            let leads = leg.phase.is_none_or(|phase| phase >= 0.0);
            let button = widgets::named(ui.button(if leads { "+1" } else { "−1" }), &format!("Phase of {}", leg.bone));
            if button.on_hover_text("The phase: +1 steps forward first. Click to reverse it").clicked() {
                leg.phase = Some(if leads { -1.0 } else { 1.0 });
            }
            !removable(ui, &leg.bone)
        })
    });
    let free = widgets::bone_names(scene.asset()).filter(|bone| legs.iter().all(|leg| leg.bone != *bone));
    edited.extend(widgets::choice(ui, "Add a leg", "", free).map(|bone| Leg { bone, phase: None }));
    if edited != legs {
        table.legs = Some(edited);
    }

    let arms =
        table.arms.clone().unwrap_or_else(|| clip.into_iter().flat_map(BodyClip::shoulders).map(label).collect());
    let mut edited = arms.clone();
    edited.retain(|arm| !ui.push_id(arm, |ui| widgets::row(ui, "Arm", |ui| removable(ui, arm))).inner);
    let free = widgets::bone_names(scene.asset()).filter(|bone| !arms.iter().any(|arm| arm == bone));
    edited.extend(widgets::choice(ui, "Add an arm", "", free));
    if edited != arms {
        table.arms = Some(edited);
    }

    let found = clip.map(BodyClip::head_and_tail).unwrap_or_default();
    for ((name, setting), found) in [("Head", &mut table.head), ("Tail", &mut table.tail)].into_iter().zip(found) {
        let current = found.map(|bone| scene.asset().label(bone));
        if let Some(bone) = widgets::optional_choice(ui, name, current, NONE, widgets::bone_names(scene.asset())) {
            // An empty name says that there is none, where no name would have one found.
            *setting = Some(bone.unwrap_or_default());
        }
    }
    facing(&mut table.facing, "Faces", ui);
}

pub(super) fn facing(facing: &mut Option<Facing>, label: &str, ui: &mut Ui) {
    widgets::row(ui, label, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        widgets::segmented(ui, facing, &FACINGS);
    });
}

/// A bone's name after a button. Says whether that was clicked.
fn removable(ui: &mut Ui, bone: &str) -> bool {
    let button = widgets::named(ui.button("×"), &format!("Leave {bone} out")).on_hover_text("Leave this limb alone");
    ui.add(egui::Label::new(bone).truncate());
    button.clicked()
}
