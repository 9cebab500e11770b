//! The page that greets someone who has opened no file: what to try, the demos, and recent files.

use egui::{Align, Layout, RichText, Ui};

use super::actions::Action;
use super::panel::{Edits, View};
use super::{menu, widgets};
use crate::app::session::desktop;

/// The page leaves out the older ones, which the File menu has.
const FEW_RECENT: usize = 4;

struct Step {
    what: &'static str,
    outcome: &'static str,
    action: Action,
    button: &'static str,
}

const STEPS: [Step; 4] = [
    Step { what: "character", outcome: "glTF, VRM or FBX", action: Action::Open, button: "Open…" },
    Step { what: "clip", outcome: "It plays on the character", action: Action::AddClips, button: "Add…" },
    Step {
        what: "folder of clips",
        outcome: "Each gets a moving thumbnail",
        action: Action::AddFolder,
        button: "Browse…",
    },
    Step { what: "weapon", outcome: "It goes into the hand", action: Action::Attach, button: "Attach…" },
];

/// Says whether it was closed.
pub(super) fn show(view: &View, edits: &mut Edits, ui: &mut Ui) -> bool {
    let close = |ui: &mut Ui| widgets::named(ui.small_button("×"), "Close the welcome").clicked();
    let heading = |ui: &mut Ui| {
        ui.heading("Try your own files");
        ui.with_layout(Layout::right_to_left(Align::Center), close).inner
    };
    let is_closed = ui.horizontal(heading).inner;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| contents(view, edits, ui));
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
