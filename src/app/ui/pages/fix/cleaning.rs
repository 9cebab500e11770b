//! The switches that clean a capture, and turn it to the front.

use egui::Ui;

use crate::app::ui::edits::Wanted;
use crate::app::ui::panel::Edits;
use crate::app::ui::takes::{add_cut, key_for};
use crate::app::ui::widgets;
use crate::scene::document::{Cleaning, Cut, Document, Heading, NamedHeading, RootMotion, unique_name};
use crate::scene::{ClipId, ClipOrigin, SMOOTHINGS, SPEEDS, Scene};

/// In seconds on each side.
const USUAL_SMOOTHING: f64 = 0.08;

pub(super) fn show(scene: &Scene, edits: &mut Edits, id: ClipId, ui: &mut Ui) {
    widgets::section(ui, "Clean");
    let key = key_for(scene, id, edits.draft.clean.keys());
    let before = edits.draft.clean.get(&key).copied().unwrap_or_default();
    let mut cleaning = before;
    ui.checkbox(&mut cleaning.despike, "Take spikes out").on_hover_text("Frames that jump away and straight back");
    ui.horizontal(|ui| {
        let mut smooths = cleaning.smooth > 0.0;
        if ui.checkbox(&mut smooths, "Smooth jitter").on_hover_text("Hits and sudden stops stay sharp").changed() {
            cleaning.smooth = if smooths { USUAL_SMOOTHING } else { 0.0 };
        }
        if smooths {
            widgets::field(ui, "Smoothing", &mut cleaning.smooth, widgets::SECONDS, 0.01..=*SMOOTHINGS.end(), 72.0);
        }
    });
    ui.checkbox(&mut cleaning.ground, "Set it on the floor").on_hover_text("Raises or lowers the whole clip");
    if cleaning != before && cleaning == Cleaning::default() {
        edits.draft.clean.shift_remove(&key);
    } else if cleaning != before {
        edits.draft.clean.insert(key, cleaning);
    }
    heading(scene, edits.draft, id, ui);
    cutting(scene, edits, id, ui);
}

fn heading(scene: &Scene, document: &mut Document, clip: ClipId, ui: &mut Ui) {
    let key = key_for(scene, clip, document.root_motion.keys());
    let before = document.root_motion.get(&key).copied().unwrap_or_default();
    let mut motion = before;
    let degrees = if let Some(Heading::Degrees(degrees)) = motion.heading { degrees } else { 0.0 };
    let choices = [
        (None, "As it is"),
        (Some(Heading::Named(NamedHeading::Travel)), "Travel"),
        (Some(Heading::Named(NamedHeading::Body)), "Body"),
        (Some(Heading::Degrees(degrees)), "Angle"),
    ];
    widgets::row(ui, "Heading", |ui| widgets::segmented(ui, &mut motion.heading, &choices));
    if let Some(Heading::Degrees(degrees)) = &mut motion.heading {
        widgets::number(ui, "Turned by", degrees, widgets::DEGREES, -360.0..=360.0);
    }
    if motion != before && motion == RootMotion::default() {
        document.root_motion.shift_remove(&key);
    } else if motion != before {
        document.root_motion.insert(key, motion);
    }
}

/// What only a cut can do. For a whole take, a cut is made first.
fn cutting(scene: &Scene, edits: &mut Edits, id: ClipId, ui: &mut Ui) {
    let clip = &scene.clips[id];
    let [first, last] = clip.end_frames();
    let opening = scene.stray_opening(id);
    let drops = opening > 0 && ui.button("Drop the opening pose").on_hover_text("Such as a capture's T-pose").clicked();
    let first = if drops { first + opening as f64 } else { first };
    if let Some(cut) = edits.draft.clips.get_mut(&clip.name) {
        if drops {
            cut.frames[0].0 = first;
        }
        let mut speed = cut.speed.unwrap_or(1.0);
        if widgets::number(ui, "Speed", &mut speed, widgets::FACTOR, SPEEDS) {
            cut.speed = Some(speed).filter(|&speed| speed != 1.0);
        }
        return;
    }
    if drops || ui.button("Change its speed").on_hover_text("Makes a cut of it, which has a speed").clicked() {
        let take = if let ClipOrigin::Cut { take, .. } = clip.origin { take } else { id };
        let name = unique_name(&format!("{}_cut", clip.name), |name| scene.clip_named(name).is_ok());
        add_cut(scene, edits.draft, name.clone(), Cut::new(Some(scene.clips[take].name.clone()), [first, last]));
        edits.want(Wanted::NewCut(name));
    }
}
