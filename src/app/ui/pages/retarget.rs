//! The Retarget page: how the clips of other files are played, and what is a matter of taste in that.

use std::sync::Arc;

use egui::Ui;

use super::Page;
use crate::app::ui::actions::Action;
use crate::app::ui::body_diagram::{BodyDiagram, Rig};
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::widgets;
use crate::base::io::paths;
use crate::body::retarget::Method;
use crate::picture::view::Overlay;
use crate::scene::document::{RetargetRule, Retargeting};
use crate::scene::{ARM_SPACINGS, AddedFile, ClipId, PLANTINGS, STRIDES, Section};

const RULES: [(RetargetRule, &str); 3] =
    [(RetargetRule::Auto, "Automatic"), (RetargetRule::Always, "Always"), (RetargetRule::Never, "Never")];

#[derive(Default)]
pub(in crate::app::ui) struct Retarget {
    diagram: BodyDiagram,
}

impl Page for Retarget {
    fn title(&self) -> &'static str {
        "Retarget"
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let scene = view.scene;
        let playing = view.clip().and_then(|clip| clip.added_file(&scene.clips));
        widgets::section(ui, "Files of clips");
        let mut listed: Option<&Arc<AddedFile>> = None;
        for (id, clip) in ClipId::enumerate(&scene.clips) {
            let Some(file) =
                clip.origin.added_file().filter(|&file| listed.is_none_or(|other| !Arc::ptr_eq(file, other)))
            else {
                continue;
            };
            listed = Some(file);
            let note = if file.method() == Method::Retargeted { "retargeted" } else { "by name" };
            let is_playing = playing.is_some_and(|other| Arc::ptr_eq(file, other));
            if widgets::item(ui, is_playing, paths::stem(file.path()), note).clicked() {
                edits.cue(Cue::Play(Some(id)));
            }
        }
        if listed.is_none() {
            widgets::hint(
                ui,
                "Add a glTF, FBX, BVH or VRMA file. Any humanoid's clips play on any other, with no set-up.",
            );
        }
        Action::AddClips.button(view, edits, ui, "Add clips…");
        if listed.is_some() {
            widgets::row(ui, "Retarget", |ui| widgets::segmented(ui, &mut edits.draft.retarget, &RULES));
        }
        ui.checkbox(&mut edits.draft.as_authored, "As authored")
            .on_hover_text("Leave out all that rigscope adds to a clip: contacts, grips and off hands");
        for problem in scene.problems.iter().filter(|problem| problem.section == Section::Retargeting) {
            widgets::notice(ui, ui.visuals().error_fg_color, problem.error.message());
        }
        match playing {
            Some(file) => self.file(view, edits, file, ui),
            None if listed.is_some() => widgets::hint(ui, "Play a clip of one of these files to adjust it."),
            None => {}
        }
    }
}

impl Retarget {
    fn file(&mut self, view: &View, edits: &mut Edits, file: &AddedFile, ui: &mut Ui) {
        widgets::section(ui, &paths::stem(file.path()));
        widgets::hint(ui, format!("Its clips are {}.", file.summary()));
        for warning in &file.warnings {
            widgets::notice(ui, ui.visuals().warn_fg_color, format!("This file: {}", warning.message));
        }
        let before = match edits.draft.retargeting_place(Some(file.path())) {
            Some(place) => edits.draft.retargeting[place].clone(),
            None => Retargeting { file: Some(file.path().clone()), ..Retargeting::default() },
        };
        let mut table = before.clone();
        if file.method() == Method::Retargeted {
            let sliders = [
                ("Arm spacing", &mut table.arm_spacing, file.settings.tuning.arm_spacing, ARM_SPACINGS, "°"),
                ("Stride", &mut table.stride, file.settings.tuning.stride, STRIDES, "×"),
                ("Planting", &mut table.planting, file.settings.tuning.planting, PLANTINGS, ""),
            ];
            for (label, key, in_effect, range, unit) in sliders {
                let mut value = key.unwrap_or(in_effect.into());
                if widgets::slider_in(ui, label, &mut value, range, unit) {
                    *key = Some(value);
                }
            }
            ui.horizontal(|ui| {
                Action::Show(Overlay::Source).button(view, edits, ui, "Show the source");
                let is_adjusted =
                    table.arm_spacing.or(table.stride).or(table.planting).is_some() || !table.release.is_empty();
                if ui.add_enabled(is_adjusted, egui::Button::new("Reset")).clicked() {
                    table = Retargeting { file: table.file.take(), body: table.body.clone(), ..Retargeting::default() };
                }
            });
        }
        egui::CollapsingHeader::new("The body in this file").default_open(!table.body.is_empty()).show(ui, |ui| {
            let body = Rig { asset: file.source.asset(), anatomy: file.source.anatomy() };
            self.diagram.show(body, &mut table.body, None, ui, |_| {});
        });
        if table != before {
            edits.draft.set_retargeting(table);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::app::ui::tests::Desk;

    #[test]
    fn a_dropped_file_plays_and_the_page_says_how_and_corrects_its_body() {
        let mut desk = Desk::open("demo:figure.glb");
        desk.bench().receive("demo:take.glb".into());
        desk.settle();
        desk.click("Add its clips");
        desk.settle();
        desk.click("Retarget");
        assert!(desk.shows("Its clips are retargeted; the character has no"));

        desk.click("The body in this file");
        desk.click("Head");
        desk.click("None");
        let tables = desk.bench().scene().document.retargeting.clone();
        assert_eq!(tables[0].body["head"], "");
        assert!(desk.shows("the file has no head"));

        desk.click("Never");
        assert!(desk.shows("played by bone name") && desk.shows("made for another body"));
    }
}
