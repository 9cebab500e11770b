//! The Motion page: procedural clips.

mod curves;
mod first_person;
mod limbs;
#[cfg(test)]
mod tests;
mod timers;

use egui::Ui;

use super::Page;
use super::renaming::rename_clip;
use crate::app::ui::panel::{Edits, Request, View, Wanted};
use crate::app::ui::player::Cue;
use crate::app::ui::widgets;
use crate::scene::clips::generator::{Driver, Generator};
use crate::scene::document::procedural_keys::{Beats, Kind, Knob, Procedural};
use crate::scene::document::{rounded, unique_name};
use crate::scene::{ClipId, Scene, Section};

const KINDS: [(Kind, &str, &str); 6] = [
    (Kind::Walk, "Walk", "One stride cycle, on the spot"),
    (Kind::Idle, "Idle", "One breath"),
    (Kind::Swing, "Swing", "A strike with the right arm"),
    (Kind::Row, "Row", "One stroke with two paddles"),
    (Kind::Hand, "Hand", "The first-person arm"),
    (Kind::Range, "Range", "Each joint in turn through its range of motion, to try the skin"),
];
const NO_BASE: &str = "(nothing)";
/// The sliders' spans suit a character up to this tall, in metres.
const TALLEST: f32 = 4.0;

#[derive(Default)]
pub(super) struct Motion {
    hand_plot: curves::HandPlot,
}

impl Page for Motion {
    fn title(&self) -> &'static str {
        "Motion"
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        if view.session.is_empty() {
            return;
        }
        let scene = view.scene;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.weak("New ");
            for (kind, text, tip) in KINDS {
                if widgets::named(ui.button(text), &format!("New {kind}")).on_hover_text(tip).clicked() {
                    create(scene, edits, kind);
                }
            }
        });
        problems(scene, ui);
        for name in scene.document.procedural.keys().filter(|name| generator(scene, name).is_none()) {
            limbs::repair(scene, edits, name, ui);
        }
        match view.player.chosen.clip_id().filter(|&clip| scene.clips[clip].generator().is_some()) {
            Some(clip) => self.editor(view, edits, clip, ui),
            None => {
                widgets::hint(ui, "A procedural clip is computed from a few numbers. Add one, or play one to tune it.")
            }
        }
        first_person::show(view, edits, ui);
    }
}

fn problems(scene: &Scene, ui: &mut Ui) {
    for problem in &scene.problems {
        if matches!(problem.section, Section::Procedural | Section::FirstPerson) {
            widgets::notice(ui, ui.visuals().error_fg_color, problem.error.message());
            if let Some(hint) = problem.error.hint() {
                widgets::hint(ui, hint);
            }
        }
    }
}

fn generator<'a>(scene: &'a Scene, name: &str) -> Option<&'a Generator> {
    scene.clips[scene.clip_named(name).ok()?].generator()
}

fn create(scene: &Scene, edits: &mut Edits, kind: Kind) {
    let is_taken = |name: &str| scene.clip_named(name).is_ok() || edits.draft.procedural.contains_key(name);
    let name = unique_name(&kind.to_string(), is_taken);
    let mut table = Procedural::new(kind);
    if kind == Kind::Walk && size(scene) > 1.0 {
        // A model made in other units would barely move at a human's pace.
        table.speed = Some(1.2 * size(scene));
        table.full_swing_speed = Some(2.0 * size(scene));
    }
    let legs = &scene.anatomy().legs;
    if kind == Kind::Walk && !legs.is_empty() && legs.iter().all(|leg| leg.limb.lower.is_some()) {
        table.plant = true;
        table.beats = (legs.len() == 4).then_some(Beats::Four);
    }
    if kind == Kind::Hand {
        edits.draft.first_person.get_or_insert_default();
        edits.ask(Request::FirstPerson(true));
    }
    edits.draft.procedural.insert(name.clone(), table);
    edits.want(Wanted::Clip(name));
    edits.cue(Cue::Resume);
}

/// How many times larger than usual the character is, as a whole number.
fn size(scene: &Scene) -> f64 {
    let height = scene.model().bounds().transformed(scene.placement).size().y;
    if height > TALLEST { f64::from(height / 2.0).round() } else { 1.0 }
}

impl Motion {
    fn editor(&mut self, view: &View, edits: &mut Edits, id: ClipId, ui: &mut Ui) {
        let scene = view.scene;
        let clip = &scene.clips[id];
        let name = &clip.name;
        let Some(generator) = clip.generator() else { return };
        let Some(mut table) = edits.draft.procedural.get(name).cloned() else { return };
        widgets::section(ui, name);
        curves::show(view, edits, clip, &generator.driver, &mut self.hand_plot, ui);
        if table.kind == Kind::Hand {
            timers::show(view, edits, clip, &mut table, ui);
        }
        widgets::section(ui, "Inputs");
        progress(view, edits, &generator.driver, table.kind, ui);
        sliders(generator, size(scene), &mut table, ui);
        if let Driver::Body(body) = &generator.driver {
            if table.kind == Kind::Walk {
                planting(&body.figure, &mut table, ui);
            }
            if let Some(paddle) = body.figure.paddle {
                let mut oarlock = table.oarlock.unwrap_or(rounded(paddle.oarlock, 3));
                if widgets::triple(ui, "Oarlock", "Oarlock", &mut oarlock, widgets::METRES) {
                    table.oarlock = Some(oarlock);
                }
            }
            widgets::section(ui, "Limbs");
            limbs::show(scene, Some(body), &mut table, ui);
        }

        widgets::section(ui, "Clip");
        let earlier = scene.clips[..id.index()].iter().map(|clip| clip.name.as_str());
        if let Some(base) = widgets::optional_choice(ui, "Layer over", table.base.as_deref(), NO_BASE, earlier) {
            table.base = base;
        }
        let new_name = widgets::text(ui, "Name", name, "").filter(|new| scene.clip_named(new).is_err());
        let is_removed = widgets::row(ui, "", |ui| {
            if ui.button("Reset the inputs").clicked() {
                for &knob in Knob::ALL {
                    table.set(knob, None);
                }
                table.oarlock = None;
            }
            widgets::named(ui.button("Remove"), "Remove the clip").clicked()
        });
        edits.draft.procedural[name] = table;
        if is_removed {
            edits.draft.procedural.shift_remove(name);
            edits.draft.remove_finishing(name);
        } else if let Some(new) = new_name
            && rename_clip(edits.draft, name, &new)
        {
            edits.want(Wanted::Clip(new));
        }
    }
}

/// The input that grows as the clip plays. Its slider moves the playhead.
fn progress(view: &View, edits: &mut Edits, driver: &Driver, kind: Kind, ui: &mut Ui) {
    let Some(duration) = view.clip().map(|clip| clip.duration) else { return };
    let (label, whole, unit) = match (driver, kind) {
        (Driver::Body(body), Kind::Walk) => ("Walked", body.progress(duration), "m"),
        (_, Kind::Swing) => ("Progress", 1.0, ""),
        (_, Kind::Row) => ("Stroke", 1.0, ""),
        _ => ("Clock", duration, "s"),
    };
    let mut value = whole * (view.player.chosen.time / duration).min(1.0);
    if whole > 0.0 && widgets::slider_in(ui, label, &mut value, 0.0..=whole, unit) {
        edits.cue(Cue::Seek(duration * value / whole));
    }
}

/// The switches of a walk whose legs have knees.
fn planting(figure: &crate::anim::procedural::Figure, table: &mut Procedural, ui: &mut Ui) {
    if figure.legs.iter().any(|leg| leg.joints.is_none()) {
        return;
    }
    widgets::row(ui, "Feet", |ui| {
        let tip = "A foot on the ground moves exactly with the floor, and rolls from heel to toe";
        if ui.checkbox(&mut table.plant, "Planted").on_hover_text(tip).changed() && !table.plant {
            table.beats = None;
            table.twist = None;
            table.lift = None;
        }
        let mut has_four_beats = table.beats == Some(Beats::Four);
        if table.plant && figure.legs.len() == 4 && ui.checkbox(&mut has_four_beats, "In four beats").changed() {
            table.beats = has_four_beats.then_some(Beats::Four);
        }
    });
}

fn sliders(generator: &Generator, size: f64, table: &mut Procedural, ui: &mut Ui) {
    let value_of = |knob: Knob| generator.values.iter().find(|(other, _)| *other == knob).map(|&(_, value)| value);
    let has_limb_for = |knob: &&Knob| match (&generator.driver, knob) {
        (Driver::Body(body), Knob::ArmSwing | Knob::ArmSpread) => body.figure.arm.is_some(),
        (_, Knob::KneeBend | Knob::Bob) if table.plant => false,
        (Driver::Body(body), Knob::KneeBend) => body.figure.legs.iter().any(|leg| leg.joints.is_some()),
        _ => true,
    };
    for &knob in Knob::ALL.iter().filter(has_limb_for).collect::<Vec<_>>() {
        let Some(mut value) = value_of(knob) else { continue };
        let info = knob.info();
        let reach = if ["m", "m/s"].contains(&info.unit) { size } else { 1.0 };
        let slider = ui.scope(|ui| {
            widgets::slider_in(ui, info.label, &mut value, *info.usual.start()..=info.usual.end() * reach, info.unit)
        });

        slider.response.on_hover_text(format!("{}\nIn the scene file: {}", info.meaning, info.key));
        if slider.inner {
            // The arm has to rise before it strikes.
            let value = match knob {
                Knob::SwingTop => value.min(value_of(Knob::SwingBottom).unwrap_or(1.0) - 0.01),
                Knob::SwingBottom => value.max(value_of(Knob::SwingTop).unwrap_or(0.0) + 0.01),
                _ => value,
            };
            table.set(knob, Some((value * 100.0).round() / 100.0));
        }
    }
}
