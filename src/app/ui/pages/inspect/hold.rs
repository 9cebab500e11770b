//! How a prop is understood, and the corrections that take one click.

use egui::{Button, Ui};

use super::fields::pick_button;
use crate::app::ui::modes::PropPick;
use crate::app::ui::panel::{Edits, FileRequest, View};
use crate::app::ui::prop_picking::correct;
use crate::app::ui::purpose::Purpose;
use crate::app::ui::widgets;
use crate::base::io::paths;
use crate::props::shape::Armament;
use crate::props::shape::Kind;
use crate::scene::document::PropFile;
use crate::scene::fit::edits::{self, Correction};
use crate::scene::fit::{Described, Place, READY_MADE};
use crate::scene::{PropId, Scene};

pub(super) fn show(view: &View, edits: &mut Edits, id: PropId, described: &Described, ui: &mut Ui) {
    let scene = view.scene;
    let shape = &described.shape;
    let mut correction = place(scene, id, ui);
    if let Some(kind) = widgets::choice_of(ui, "Kind", shape.kind.name(), Kind::ALL.map(|kind| (kind, kind.name()))) {
        correction = Some(Correction::Kind(kind));
    }
    let mut length = f64::from(shape.length) * scene.written(id).scale.unwrap_or(1.0).abs();
    widgets::row(ui, "Length", |ui| {
        if widgets::field(ui, "Prop length", &mut length, widgets::LENGTH, 0.01..=1000.0, 72.0).changed() {
            correction = Some(Correction::Length(length as f32));
        }
        if ui
            .button("Fit again")
            .on_hover_text("Forget all adjustments, and fit it as if it had just been added")
            .clicked()
        {
            correction = Some(Correction::Refit);
        }
    });
    let has_others = described.geometry.readings().is_ok_and(|readings| readings.alternatives().len() > 1);
    let is_in_hand = scene.fitter().side_of(&scene.outfit.document, &scene.written(id).socket).is_some();
    ui.add_enabled_ui(is_in_hand, |ui| {
        widgets::row(ui, "Turn", |ui| {
            for (text, tip, is_possible, action) in [
                ("Flip", "Hold it by the other end", true, Correction::Flip),
                ("Roll 90°", "Turn it about its length", true, Correction::Roll),
                (
                    "Next guess",
                    "Try the next way to hold it that its shape suggests",
                    has_others,
                    Correction::NextReading,
                ),
            ] {
                if ui.add_enabled(is_possible, Button::new(text)).on_hover_text(tip).clicked() {
                    correction = Some(action);
                }
            }
        });
    });
    ui.horizontal_wrapped(|ui| {
        pick_button(view, edits, PropPick::Pivot, "Pick the grip point", ui);
        let is_gun = shape.kind.is_gun();
        let text = match shape.kind.traits().armament {
            _ if is_gun => "Pick grip, muzzle",
            Some(Armament::Melee) => "Pick pommel, tip",
            _ => "Pick its two ends",
        };
        pick_button(view, edits, PropPick::Ends { is_gun, first: None }, text, ui);
    });
    // It comes and goes with a click on the buttons, so it stands below them.
    if let Some(doubt) = edits::doubt(scene, id, described) {
        widgets::notice(ui, ui.visuals().warn_fg_color, format!("Unsure: {doubt}. Please have a look."));
        if widgets::row_button(ui, "It is held rightly") {
            edits.draft.props[&scene.props[id].name].sure = Some(true);
        }
    }
    if let Some(correction) = correction {
        correct(scene, edits, id, correction);
    }
}

/// Offers the scene's sockets, the ready-made ones, and the points of other props.
fn place(scene: &Scene, id: PropId, ui: &mut Ui) -> Option<Correction> {
    let mut choices: Vec<(Correction, String)> = Vec::new();
    for (name, place) in READY_MADE.into_iter().filter(|(name, _)| scene.socket_named(name).is_err()) {
        let correction =
            if let Place::Hand(side) = place { Correction::Hand(side) } else { Correction::Socket(name.into()) };
        choices.extend(scene.fitter().ready_made(place).map(|_| (correction, name.to_owned())));
    }
    let sockets = scene.sockets.iter().map(|socket| socket.name.clone());
    let others = PropId::enumerate(&scene.props).filter(|&(other, prop)| other != id && prop.carrier.is_none());
    let points = others.flat_map(|(_, prop)| prop.points.iter().map(|point| format!("{}.{}", prop.name, point.name)));
    choices.splice(0..0, sockets.map(|name| (Correction::Socket(name.clone()), name)));
    choices.extend(points.map(|name| (Correction::Socket(name.clone()), name)));
    let choices = choices.iter().map(|(correction, name)| (correction.clone(), name.as_str()));
    widgets::choice_of(ui, "Socket", &scene.written(id).socket, choices)
}

/// Offers to save the hold where every character will find it.
pub(super) fn prop_file(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    let name = &view.scene.props[id].name;
    let entry = &view.scene.document.props[name];
    let Some(path) = entry.source.clone().filter(|path| PropFile::is_prop_file(path)) else {
        let tip = "Keep its handle, direction, size and points in a file that any character can use";
        if widgets::row(ui, "Prop file", |ui| ui.button("Save as a prop file…").on_hover_text(tip).clicked()) {
            edits.browse(Purpose::SaveProp(name.clone()));
        }
        return;
    };
    let file = format!("{}.prop.toml", paths::stem(&path));
    let is_overruled = entry.pivot.or(entry.rotation).is_some()
        || entry.scale.is_some()
        || entry.kind.is_some()
        || entry.sure.is_some()
        || entry.two_handed.is_some()
        || !entry.points.is_empty();
    let fitted = view.scene.outfit.fitted.get(name);
    let is_unsettled = fitted.is_some_and(|described| described.shape.doubt.is_some() || described.mismatch.is_some());
    if !is_overruled && !is_unsettled {
        return widgets::fact(ui, "Prop file", file);
    }
    let tip = format!("Write this hold to {file}. Every scene that uses it then has it");
    if widgets::row(ui, "Prop file", |ui| ui.button("Save for every character").on_hover_text(tip).clicked()) {
        edits.file(FileRequest::Use { path, purpose: Purpose::SaveProp(name.clone()) });
    }
}
