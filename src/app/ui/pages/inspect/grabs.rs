//! The parts of a prop that the other hand takes in the clip that plays.

use egui::Ui;

use super::fields::frame_range;
use crate::app::ui::panel::{Edits, Request, View};
use crate::app::ui::widgets;
use crate::base::diagnostic::Result;
use crate::props::MovingPart;
use crate::scene::document::{FrameNumber, Grab};
use crate::scene::{ClipId, PropId, Scene};

pub(super) fn show(view: &View, edits: &mut Edits, id: PropId, clip_id: ClipId, ui: &mut Ui) {
    let scene = view.scene;
    let prop = &scene.props[id];
    let clip = &scene.clips[clip_id];
    let is_bow = scene.written(id).is_bow();
    let usual = if is_bow { "(the string)" } else { "(the magazine)" };
    let parts = || widgets::bone_names(&prop.geometry.model.asset);
    let entry = &mut edits.draft.props[&prop.name];
    if is_bow {
        let mut draws = entry.draws != Some(false);
        if ui.checkbox(&mut draws, "The string follows the drawing hand").changed() {
            entry.draws = (!draws).then_some(false);
        }
    }
    let mut removed = None;
    for (place, grab) in
        entry.grabs.iter_mut().enumerate().filter(|(_, grab)| scene.clip_named(&grab.clip) == Ok(clip_id))
    {
        ui.push_id(place, |ui| {
            if let Some(part) = widgets::optional_choice(ui, "Other hand", grab.part.as_deref(), usual, parts()) {
                grab.part = part;
            }
            let mut frames = grab.frames.map(|frame| frame.0);
            if frame_range(ui, "Has it in", clip, &mut frames) {
                grab.frames = frames.map(FrameNumber);
            }
            if widgets::row_button(ui, "Leave it in place") {
                removed = Some(place);
            }
        });
    }
    if let Some(place) = removed {
        entry.grabs.remove(place);
    }
    if let Some(part) = widgets::optional_choice(ui, "Hand takes", Some("Choose a part…"), usual, parts()) {
        match proposed(scene, id, clip_id, part) {
            Ok(grab) => entry.grabs.push(grab),
            Err(error) => edits.ask(Request::Fail(error)),
        }
    }
}

/// A grab of a part, or of the usual one, over the frames in which the hand seems to have it.
fn proposed(scene: &Scene, id: PropId, clip: ClipId, part: Option<String>) -> Result<Grab> {
    let prop = &scene.props[id];
    let is_bow = scene.written(id).is_bow();
    let moving = match &part {
        Some(name) => MovingPart::named(&prop.geometry.model, name, is_bow)?,
        None => prop.geometry.moving_part(is_bow)?.1,
    };
    let drawn = prop.grabs.all.iter().filter(|grab| is_bow && grab.clip == clip);
    let span = drawn.flat_map(|grab| scene.grabbed_spans(id, grab)).next();
    let frames = match span.map(|span| span.map(|time| scene.clips[clip].frame_at(time).round())) {
        Some(frames) if frames[0] < frames[1] => frames,
        _ => scene.likely_grab(id, clip, moving)?,
    };
    Ok(Grab { clip: scene.clips[clip].name.clone(), frames: frames.map(FrameNumber), part, blend: None })
}
