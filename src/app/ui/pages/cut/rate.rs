//! The frame rate, and the offer to keep cuts and events on their motion when it changes.

use std::sync::Arc;

use egui::Ui;

use crate::app::ui::panel::Edits;
use crate::app::ui::widgets;
use crate::base::diagnostic::WarningCode;
use crate::scene::document::Document;
use crate::scene::{ClipId, Scene};

#[derive(Default)]
pub(super) struct RateEditor {
    /// The scene before its rate was changed, until the user has said what becomes of its frame numbers.
    before: Option<Arc<Scene>>,
}

impl RateEditor {
    pub fn show(&mut self, scene: &Arc<Scene>, take: ClipId, edits: &mut Edits, ui: &mut Ui) {
        widgets::row(ui, "Frame rate", |ui| {
            let mut fps = scene.clips[take].fps;
            if widgets::field(ui, "Frame rate", &mut fps, widgets::WHOLE, 1.0..=1000.0, 48.0).changed() {
                edits.draft.fps = Some(fps);
            }
            if edits.draft.fps.is_none() {
                ui.weak(source_of_rate(scene, take));
            } else if ui.button("Use the file's").clicked() {
                edits.draft.fps = None;
            }
        });
        if edits.draft.fps != scene.document.fps && scene.has_frame_marks() {
            self.before.get_or_insert_with(|| scene.clone());
        }
        for warning in scene.warnings.iter().filter(|warning| warning.code == WarningCode::FrameRateMismatch) {
            widgets::notice(ui, ui.visuals().warn_fg_color, &warning.message);
        }
    }

    pub fn offer(&mut self, scene: &Scene, edits: &mut Edits, ui: &mut Ui) {
        // Whatever is edited after the change is meant in the new frames.
        self.before.take_if(|before| {
            let is_reloaded = !Arc::ptr_eq(before.model(), scene.model());
            let pinned = scene.document.pinned.clone();
            is_reloaded || Document { fps: scene.document.fps, pinned, ..before.document.clone() } != scene.document
        });
        let differs = |before: &&Arc<Scene>| before.clips.iter().zip(&scene.clips).any(|(old, new)| old.fps != new.fps);
        let Some(before) = self.before.as_ref().filter(differs).cloned() else { return };
        ui.group(|ui| {
            let text = "At this rate the frame numbers of cuts, events and moves mean another part of the motion.";
            widgets::notice(ui, ui.visuals().warn_fg_color, text);
            if !before.document.splits.is_empty() {
                widgets::hint(ui, "Renumbered cuts go into the scene. Their definitions file stays as it is.");
            }
            ui.horizontal_wrapped(|ui| {
                if ui.button("Keep them on the same motion").clicked() {
                    *edits.draft = before.renumbered_for(scene);
                    self.before = None;
                }
                if ui.button("Keep their numbers").clicked() {
                    self.before = None;
                }
            });
        });
    }
}

fn source_of_rate(scene: &Scene, take: ClipId) -> String {
    let clip = &scene.clips[take];
    if scene.document.pinned.get(&clip.name).is_some_and(|pin| pin.fps.is_some()) {
        "pinned by the scene".to_owned()
    } else if clip.fps == scene.frame_rate.fps {
        scene.frame_rate.source.to_string()
    } else {
        "this clip's own".to_owned()
    }
}
