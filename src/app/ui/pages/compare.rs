//! The Compare page: choosing another version to play beside the scene.

use egui::{Button, Ui};

use super::Page;
use crate::app::ui::actions::Action;
use crate::app::ui::panel::{Edits, Request, View};
use crate::app::ui::purpose::Purpose;
use crate::app::ui::widgets;
use crate::scene::document::Document;

pub(super) struct Compare;

impl Page for Compare {
    fn title(&self) -> &'static str {
        "Compare"
    }

    fn uses_selection(&self) -> bool {
        true
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        if view.session.is_empty() {
            return;
        }
        widgets::hint(ui, "Two versions play side by side, with one camera and one timeline.");
        widgets::section(ui, "Compare with");
        if choice(ui, "Another export…", "A model or a scene with clips of the same names", true) {
            edits.browse(Purpose::Compare);
        }
        let document = &view.scene.document;
        if choice(ui, "Before the fixes", "Without the scene's fixes and cleaning", has_fixes(document)) {
            edits.ask(before_the_fixes(document));
        }
        if choice(ui, "Before my edits", "As the scene was opened or last saved", view.session.is_modified()) {
            let saved = view.session.saved_document().clone();
            edits.ask(Request::CompareWith { title: "Before my edits", document: saved.into() });
        }
        if choice(ui, "As authored", "Without contacts, aiming, grips, off hands and fixes", !document.as_authored) {
            let authored = Document { as_authored: true, ..document.clone() };
            edits.ask(Request::CompareWith { title: "As authored", document: authored.into() });
        }
        if view.look.compare.is_some() {
            widgets::section(ui, "Show");
            ui.horizontal(|ui| {
                for action in [Action::Overlaid(false), Action::Overlaid(true), Action::StopComparing] {
                    action.button(view, edits, ui, action.name());
                }
            });
        }
    }
}

/// A wide button over a line that explains it. Says whether it was clicked.
fn choice(ui: &mut Ui, text: &str, explanation: &str, is_possible: bool) -> bool {
    let button = ui.add_enabled(is_possible, Button::new(text).min_size(egui::vec2(ui.available_width(), 26.0)));
    widgets::hint(ui, explanation);
    ui.add_space(4.0);
    button.clicked()
}

pub(super) fn has_fixes(document: &Document) -> bool {
    !document.fixes.is_empty() || !document.clean.is_empty()
}

pub(super) fn before_the_fixes(document: &Document) -> Request {
    let unfixed = Document { fixes: Vec::new(), clean: Default::default(), ..document.clone() };
    Request::CompareWith { title: "Before the fixes", document: unfixed.into() }
}
