//! The buttons that fire a hand's timers, and the list of those fired.

use egui::Ui;

use crate::anim::procedural::Action;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::widgets;
use crate::scene::SceneClip;
use crate::scene::document::procedural_keys::{Procedural, Timer};

/// Each action with its name, and the seconds that its button holds it for.
const ACTIONS: [(Action, &str, f64); 6] = [
    (Action::Mine, "Mine", 1.0),
    (Action::Click, "Click", 0.0),
    (Action::Switch, "Switch", 0.0),
    (Action::Land, "Land", 0.0),
    (Action::Place, "Place", 0.0),
    (Action::Eat, "Eat", 1.0),
];

pub(super) fn show(view: &View, edits: &mut Edits, clip: &SceneClip, table: &mut Procedural, ui: &mut Ui) {
    widgets::section(ui, "Timers");
    ui.horizontal_wrapped(|ui| {
        widgets::set_gaps(ui, 3.0, 6.0);
        for (action, name, hold) in ACTIONS {
            let button = widgets::named(ui.button(name), &format!("Fire {name}"));
            if button.on_hover_text("Add this timer at the playhead, and play").clicked() {
                let hundredths = |seconds: f64| (seconds * 100.0).floor() / 100.0;
                // With timers a clip ends with the last, so it is told to keep the length that it has.
                if table.timers.is_empty() {
                    table.duration.get_or_insert(hundredths(clip.duration).clamp(0.01, 600.0));
                }
                table.timers.push(Timer {
                    action,
                    start: hundredths(view.player.chosen.time.min(clip.duration)),
                    hold,
                });
                edits.cue(Cue::Resume);
            }
        }
    });
    let mut place = 0;
    table.timers.retain_mut(|timer| {
        place += 1;
        let Some(&(_, name, hold)) = ACTIONS.iter().find(|(action, ..)| *action == timer.action) else { return true };
        let line = |ui: &mut Ui| {
            ui.weak("at");
            widgets::field(ui, &format!("Timer {place} start"), &mut timer.start, widgets::SECONDS, 0.0..=600.0, 56.0);
            if hold > 0.0 {
                ui.weak("for");
                widgets::field(
                    ui,
                    &format!("Timer {place} hold"),
                    &mut timer.hold,
                    widgets::SECONDS,
                    0.0..=600.0,
                    56.0,
                );
            }
            !widgets::named(ui.small_button("×"), &format!("Remove timer {place}")).clicked()
        };
        ui.push_id(place, |ui| widgets::row(ui, name, line)).inner
    });
}
