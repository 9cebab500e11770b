//! A prop's grip: curling the fingers of the hand that holds it.

use egui::Ui;

use crate::app::ui::panel::{Edits, Request, View};
use crate::app::ui::prop_picking::correct;
use crate::app::ui::widgets;
use crate::body::anatomy::FingerChain;
use crate::scene::document::{Grip, rotation, unique_name};
use crate::scene::fit::Described;
use crate::scene::fit::edits::{self, Correction, angles};
use crate::scene::{PropId, Scene};

const NONE: &str = "(the animation's own)";
const CURL: std::ops::RangeInclusive<f64> = -0.2..=1.1;

pub(super) fn show(view: &View, edits: &mut Edits, id: PropId, described: Option<&Described>, ui: &mut Ui) {
    let scene = view.scene;
    let name = &scene.props[id].name;
    let written = scene.written(id);
    let fitter = scene.fitter();
    let side = fitter.side_of(&scene.outfit.document, &written.socket);
    let fingers = side.map_or(Vec::new(), |side| fitter.fingers(side));
    if fingers.is_empty() && scene.document.grips.is_empty() {
        return;
    }
    widgets::section(ui, "Grip");
    let current = written.grip.as_deref().filter(|name| !name.is_empty());
    let names = scene.document.grips.keys().map(String::as_str);
    if let Some(chosen) = widgets::optional_choice(ui, "Fingers", current, NONE, names) {
        let prop = &mut edits.draft.props[name];
        prop.grip = chosen.or(prop.source.is_some().then(String::new));
    }
    let before = as_held(scene, id);
    let mut grip = before.clone();
    if !fingers.is_empty() {
        curl(ui, "Curl", scene, &fingers, &mut grip);
        let tip = "Curl each finger until it touches the prop";
        if widgets::row(ui, "", |ui| ui.button("Close on prop").on_hover_text(tip).clicked()) {
            match edits::close_fingers(scene, id) {
                Ok(closed) => grip.bones.extend(closed.bones),
                Err(error) => edits.ask(Request::Fail(error)),
            }
        }
        let scale = written.scale.unwrap_or(1.0) as f32;
        if let Some((side, Described { shape, .. })) = side.zip(described)
            && let Some(factor) = fitter.sizing(side).shrinking(shape, scale)
        {
            widgets::notice(ui, ui.visuals().warn_fg_color, "The handle is too thick for this hand to close on.");
            if widgets::row_button(ui, "Scale it to fit") {
                correct(scene, edits, id, Correction::Length(factor * scale * shape.length));
            }
        }
        ui.collapsing("Each finger", |ui| {
            for finger in &fingers {
                curl(ui, finger.name(), scene, std::slice::from_ref(finger), &mut grip);
            }
        });
    }
    if !grip.bones.is_empty() {
        ui.collapsing("Each bone", |ui| {
            let mut bend = written.wrist_bend.unwrap_or(0.0);
            if widgets::number(ui, "Wrist bend", &mut bend, widgets::DEGREES, -90.0..=90.0) {
                edits.draft.props[name].wrist_bend = Some(bend);
            }
            for (bone, angles) in &mut grip.bones {
                widgets::triple(ui, bone, bone, angles, widgets::DEGREES);
            }
        });
    }
    if grip != before {
        let draft = &mut *edits.draft;
        let own = draft.props[name].grip.clone().filter(|name| !name.is_empty());
        let grip_name = own.unwrap_or_else(|| unique_name(name, |name| draft.grips.contains_key(name)));
        draft.props[name].grip = Some(grip_name.clone());
        draft.grips.insert(grip_name, grip);
    }
}

/// A prop's grip as the hand that holds it has it, even if it was authored on the other hand.
fn as_held(scene: &Scene, id: PropId) -> Grip {
    let asset = scene.asset();
    let written = scene.written(id).grip.as_ref().and_then(|name| scene.outfit.document.grips.get(name));
    let mut grip = Grip::default();
    for &(bone, local) in scene.props[id].grip.iter() {
        let label = asset.label(bone);
        let as_written = written.and_then(|grip| grip.bones.get(label).copied());
        let turn = asset.nodes[bone].rest.rotation.conjugate() * local.rotation;
        grip.bones.insert(label.to_owned(), as_written.unwrap_or_else(|| angles(turn)));
    }
    grip
}

fn curl(ui: &mut Ui, label: &str, scene: &Scene, fingers: &[FingerChain], grip: &mut Grip) {
    let asset = scene.asset();
    let curl_of = |finger: &FingerChain| finger.curl(|bone| grip.bones.get(asset.label(bone)).copied().map(rotation));
    let mut amount = f64::from(fingers.iter().map(curl_of).sum::<f32>()) / fingers.len() as f64;
    if widgets::slider(ui, label, &mut amount, CURL) {
        for turn in fingers.iter().flat_map(|finger| finger.curled(amount as f32)) {
            grip.bones.insert(asset.label(turn.bone).to_owned(), angles(turn.rotation));
        }
    }
}
