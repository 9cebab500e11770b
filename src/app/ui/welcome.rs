//! The card that greets someone who has opened no file: what to try, the demos, and recent files.

use egui::{Align, Area, Frame, Id, Layout, Rect, RichText, Ui, vec2};

use super::actions::Action;
use super::panel::{Edits, View};
use super::{menu, widgets};
use crate::app::session::desktop;

const WIDTH: f32 = 232.0;
const MARGIN: f32 = 12.0;
/// The card leaves out the older ones, which the File menu has.
const FEW_RECENT: usize = 4;

struct Step {
    what: &'static str,
    outcome: &'static str,
    action: Action,
    button: &'static str,
}

const STEPS: [Step; 3] = [
    Step { what: "character", outcome: "glTF, VRM or FBX", action: Action::Open, button: "Open…" },
    Step { what: "clip", outcome: "It plays on the character", action: Action::AddClips, button: "Add…" },
    Step { what: "weapon", outcome: "It goes into the hand", action: Action::Attach, button: "Attach…" },
];

/// Shows the card in a corner of the viewport. Says whether it was closed.
pub(super) fn show(view: &View, edits: &mut Edits, viewport: Rect, ui: &Ui) -> bool {
    let area = Area::new(Id::unique("welcome")).fixed_pos(viewport.min + vec2(MARGIN, MARGIN));
    let card = Frame::window(ui.style()).inner_margin(MARGIN);
    let mut is_closed = false;
    area.show(ui.ctx(), |ui| {
        card.show(ui, |ui| {
            ui.set_width(WIDTH - 2.0 * MARGIN);
            ui.horizontal(|ui| {
                ui.heading("Try your own files");
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    is_closed = widgets::named(ui.small_button("×"), "Close the welcome").clicked();
                });
            });
            let room = viewport.height() - 7.0 * MARGIN;
            let scrolled = egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room);
            scrolled.show(ui, |ui| contents(view, edits, ui));
        })
    });
    is_closed
}

fn contents(view: &View, edits: &mut Edits, ui: &mut Ui) {
    for step in STEPS {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.label(RichText::new(format!("{} a {}", desktop::invitation("Drop", "Choose"), step.what)).strong());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| step.action.button(view, edits, ui, step.button));
        });
        ui.add_space(-6.0);
        widgets::hint(ui, step.outcome);
    }
    widgets::section(ui, "Demos");
    ui.horizontal_wrapped(|ui| {
        widgets::set_gaps(ui, 3.0, 6.0);
        menu::demos(edits, ui);
    });
    let recent = &view.settings.recent;
    if !recent.is_empty() {
        widgets::section(ui, "Recent");
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        menu::recent_files(&recent[..recent.len().min(FEW_RECENT)], edits, ui);
    }
}
