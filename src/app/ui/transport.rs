//! The play controls, the pivots, the mirror switch and the stances.

use egui::{Align, Layout, RichText, Ui, vec2};

use super::actions::Action;
use super::panel::{Edits, View};
use super::player::{Cue, End};
use super::{pages, stances, widgets};
use crate::picture::view::scene_size;

/// A clip travels if it moves the character by this share of its size.
const LEAST_TRAVEL: f32 = 0.02;

/// A narrower bar leaves out the seconds.
const ROOMY: f32 = 780.0;
/// The room that the text of a clip's speed needs.
const SPEED_TEXT: f32 = 125.0;

type Icon = &'static [&'static [[f32; 2]]];

const FIRST: Icon =
    &[&[[-1.0, -0.9], [-0.65, -0.9], [-0.65, 0.9], [-1.0, 0.9]], &[[0.9, -0.9], [0.9, 0.9], [-0.6, 0.0]]];
const PREVIOUS: Icon = &[&[[0.5, -0.75], [0.5, 0.75], [-0.7, 0.0]]];
const PLAY: Icon = &[&[[-0.8, -1.15], [1.1, 0.0], [-0.8, 1.15]]];
const PAUSE: Icon = &[
    &[[-0.85, -1.0], [-0.25, -1.0], [-0.25, 1.0], [-0.85, 1.0]],
    &[[0.25, -1.0], [0.85, -1.0], [0.85, 1.0], [0.25, 1.0]],
];
const NEXT: Icon = &[&[[-0.5, -0.75], [0.7, 0.0], [-0.5, 0.75]]];
const LAST: Icon = &[&[[0.65, -0.9], [1.0, -0.9], [1.0, 0.9], [0.65, 0.9]], &[[-0.9, -0.9], [0.6, 0.0], [-0.9, 0.9]]];

pub(super) fn bar(view: &View, edits: &mut Edits, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let is_roomy = ui.available_width() > ROOMY;
        ui.add_enabled_ui(view.clip().is_some(), |ui| controls(view, edits, ui));
        if let Some(clip) = view.clip() {
            let time = view.player.chosen.time.min(clip.duration);
            let frame = (clip.frame_at(time) + 0.01).floor();
            let seconds = if is_roomy { format!(" {time:.2} / {:.2} s", clip.duration) } else { String::new() };
            ui.label(RichText::new(format!("frame {frame:<4.0}{seconds}")).monospace());
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if stances::are_in_use(view) {
                stances::switches(view, edits, ui);
                ui.add_space(6.0);
            }
            Action::Mirror.button(view, edits, ui, "Mirror");
            pages::pivot_menu(view, edits, ui);
            ui.add_space(6.0);
            root_motion(view, edits, ui);
        });
    });
}

fn controls(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let player = view.player;
    ui.spacing_mut().item_spacing.x = 2.0;
    let is_playing = player.is_playing && player.chosen.clip.is_some();
    for (action, icon, width) in [
        (Action::Jump(End::First), FIRST, 26.0),
        (Action::Step { forwards: false }, PREVIOUS, 26.0),
        (Action::Play, if is_playing { PAUSE } else { PLAY }, 44.0),
        (Action::Step { forwards: true }, NEXT, 26.0),
        (Action::Jump(End::Last), LAST, 26.0),
    ] {
        if widgets::icon(ui, action.name(), icon, vec2(width, 22.0)).on_hover_text(action.tip(ui)).clicked() {
            edits.perform(action);
        }
    }
    ui.add_space(8.0);
    if widgets::toggle(ui, player.loops, "Loop", "Play again from the start. Shift-drag the timeline to loop a part.") {
        edits.cue(Cue::Loop(!player.loops));
    }
    let mut speed = player.speed;
    let field = egui::DragValue::new(&mut speed).speed(0.01).range(0.01..=8.0).fixed_decimals(2).suffix("×");
    if widgets::named(ui.add(field), "Speed").on_hover_text("Playback speed: drag, or click to type").changed() {
        edits.cue(Cue::Speed(speed));
    }
    Action::Curves.button(view, edits, ui, "Curves");
    if player.range.is_some() && ui.button("Clear range").clicked() {
        edits.cue(Cue::Range(None));
    }
}

/// Shown only for a clip that travels, or that walks on the spot.
fn root_motion(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let scene = view.scene;
    let moment = view.moment();
    let Some(clip) = moment.clip_id().filter(|&clip| scene.clips[clip].duration > 0.0) else { return };
    let distance = scene.travel(clip, false).length();
    if distance > LEAST_TRAVEL * scene_size(scene) || moment.in_place {
        if widgets::toggle(ui, moment.in_place, "In place", "Take the clip's travel along the floor away") {
            edits.cue(Cue::InPlace(!moment.in_place));
        }
        ui.add_space(6.0);
        if ui.available_width() > SPEED_TEXT {
            ui.weak(format!("travels {:.2} m/s", f64::from(distance) / scene.clips[clip].duration));
        }
    } else if ui.available_width() > SPEED_TEXT && scene.footfalls(clip).ground_speed > 0.0 {
        ui.weak(format!("{:.2} m/s on the spot", scene.footfalls(clip).ground_speed));
    }
}
