//! The Clip page: the clip that plays, what is a matter of taste in retargeting it, and the files that clips come from.

use egui::Ui;

use super::{Page, clip_files};
use crate::app::ui::actions::Action;
use crate::app::ui::body_diagram::{BodyDiagram, Rig};
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::widgets;
use crate::app::ui::workspace::Workspace;
use crate::body::retarget::Method;
use crate::picture::view::Overlay;
use crate::scene::document::{RetargetRule, Retargeting};
use crate::scene::{ARM_SPACINGS, AddedFile, ClipId, ClipOrigin, PLANTINGS, STRIDES, Scene, Section};

const RULES: [(RetargetRule, &str); 3] =
    [(RetargetRule::Auto, "Automatic"), (RetargetRule::Always, "Always"), (RetargetRule::Never, "Never")];

#[derive(Default)]
pub(in crate::app::ui) struct ClipPage {
    diagram: BodyDiagram,
}

impl Page for ClipPage {
    fn title(&self) -> &'static str {
        "Clip"
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let scene = view.scene;
        let playing = view.clip().and_then(|clip| clip.added_file(&scene.clips));
        if view.session.is_empty() {
            return;
        }
        match view.moment().clip_id() {
            Some(clip) => facts(scene, clip, ui),
            None if scene.clips.is_empty() => {}
            None => widgets::hint(ui, "Click a clip to play it."),
        }
        for problem in scene.problems.iter().filter(|problem| problem.section == Section::Retargeting) {
            widgets::notice(ui, ui.visuals().error_fg_color, problem.error.message());
        }
        if let Some(file) = playing {
            self.file(view, edits, file, ui);
        }
        clip_files::show(view, edits, ui);
        if !scene.document.animations.is_empty() {
            widgets::row(ui, "Retarget", |ui| widgets::segmented(ui, &mut edits.draft.retarget, &RULES));
        }
        ui.checkbox(&mut edits.draft.as_authored, "As authored").on_hover_text(
            "Leave out all that rigscope adds to a clip: contacts, aiming, grips, off hands, fixes and springs",
        );
    }
}

fn facts(scene: &Scene, id: ClipId, ui: &mut Ui) {
    let clip = &scene.clips[id];
    ui.add(egui::Label::new(egui::RichText::new(&clip.name).heading().strong()).wrap());
    let [first, last] = clip.end_frames();
    widgets::fact(ui, "Length", format!("{:.2} s, frames {first} to {last}", clip.duration));
    let file_name = |file: &std::path::Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let origin = match &clip.origin {
        ClipOrigin::Model => file_name(&scene.model().path),
        ClipOrigin::Added { file, .. } => file_name(file.path()),
        ClipOrigin::Cut { take, .. } => format!("a cut of {}", scene.clips[*take].name),
        ClipOrigin::Procedural => "a procedural motion".to_owned(),
        ClipOrigin::Blend => "a blend".to_owned(),
    };
    widgets::fact(ui, "From", origin);
    let speed = scene.footfalls(id).ground_speed;
    if scene.travels(id) {
        widgets::fact(ui, "Travels", format!("{:.2} m", scene.travel(id, false).length()));
    } else if speed > 0.0 {
        widgets::fact(ui, "Goes at", format!("{speed:.2} m/s, on the spot"));
    }
}

impl ClipPage {
    fn file(&mut self, view: &View, edits: &mut Edits, file: &AddedFile, ui: &mut Ui) {
        widgets::section(ui, "Its file on this character");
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
            ui.horizontal_wrapped(|ui| {
                Action::Show(Overlay::Source).button(view, edits, ui, "Show the source");
                if ui.button("Contacts").on_hover_text("Goes to Edit, where they are bars under the timeline").clicked()
                {
                    edits.perform(Action::Enter(Workspace::Edit));
                }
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
        assert!(desk.shows("Its clips are retargeted; the character lacks"));

        desk.click("The body in this file");
        desk.click("Head");
        desk.click("None");
        let tables = desk.bench().scene().document.retargeting.clone();
        assert_eq!(tables[0].body["head"], "");
        assert!(desk.shows("the file lacks head"));

        desk.click("Never");
        assert!(desk.shows("played by bone name") && desk.shows("made for another body"));
    }
}
