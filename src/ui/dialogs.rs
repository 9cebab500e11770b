//! Questions and messages that wait for an answer.

use std::path::PathBuf;

use egui::{Align, Button, Grid, Id, Layout, Modal, RichText, Ui};

use super::actions::ACTIONS;
use super::browser::{Browser, Purpose};
use super::exports::Export;
use super::files::Leaving;
use super::{Workbench, theme, widgets};
use crate::diagnostic::Error;
use crate::document::Document;
use crate::session::recovery;

const MOUSE: [(&str, &str); 9] = [
    ("Orbit", "Drag"),
    ("Pan", "Right-drag"),
    ("Zoom, also the timeline", "Wheel"),
    ("Select", "Click"),
    ("Deselect, or cancel a drag", "Esc"),
    ("Nudge over the viewport", "Arrows, PgUp, PgDn"),
    ("Nudge ten times as far", "Shift"),
    ("Snap while dragging", "Ctrl"),
    ("Loop a range", "Shift-drag the timeline"),
];

pub(super) enum Dialog {
    Failure(Error),
    Unsaved(Leaving),
    /// The scene file has changed since it was read. Saving goes on with this.
    Conflict(Option<Leaving>),
    /// Edits that were never saved.
    Recover(Box<Document>),
    /// A character with clips that fit the open one.
    Dropped(PathBuf),
    /// An export whose numbered pictures exist already.
    Replace(Export, PathBuf),
    Browse(Browser),
    Help,
}

/// A row of buttons, the first being the usual answer. Gives the one that was pressed.
pub(super) fn buttons(ui: &mut Ui, names: &[&str]) -> Option<usize> {
    ui.add_space(10.0);
    let row = |ui: &mut Ui| {
        let button = |place: usize, name: &str| {
            if place == 0 {
                Button::new(RichText::new(name).color(egui::Color32::WHITE)).fill(theme::ACCENT)
            } else {
                Button::new(name)
            }
        };
        names
            .iter()
            .enumerate()
            .filter(|&(place, name)| ui.add(button(place, name).min_size(egui::vec2(72.0, 24.0))).clicked())
            .last()
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner.map(|(place, _)| place)
}

fn ask(ui: &mut Ui, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    ui.set_width(440.0);
    ui.heading(title);
    ui.add_space(4.0);
    ui.label(text);
    buttons(ui, answers).or(ui.input(|input| input.key_pressed(egui::Key::Enter)).then_some(0))
}

pub(super) fn show(bench: &mut Workbench, ui: &Ui) {
    let Some(mut dialog) = bench.dialog.take() else { return };
    let modal =
        Modal::new(Id::unique("dialog").with(std::mem::discriminant(&dialog))).frame(egui::Frame::window(ui.style()));
    let response = modal.show(ui.ctx(), |ui| contents(&mut dialog, bench, ui));
    // Recovered edits are too easily lost by a stray click.
    let is_dismissed = response.should_close() && !matches!(dialog, Dialog::Recover(_));
    if response.inner || is_dismissed {
        ui.ctx().request_repaint();
    } else {
        bench.dialog.get_or_insert(dialog);
    }
}

/// Says whether the dialog has been answered.
fn contents(dialog: &mut Dialog, bench: &mut Workbench, ui: &mut Ui) -> bool {
    let path = bench.session.path.clone();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match dialog {
        Dialog::Browse(browser) => browser.show(bench, ui),
        Dialog::Help => help(ui),
        Dialog::Failure(error) => {
            ask(ui, "That did not work", &error.to_string().replace("\n  hint: ", "\n\nWhat to try: "), &["OK"])
                .is_some()
        }
        Dialog::Unsaved(leaving) => {
            let text = match bench.session.own_file() {
                Some(_) => format!("The changes to {name} have not been saved."),
                None => format!("Your changes go into a new scene file. {name} itself stays as it is."),
            };
            let answer = ask(ui, "Save your changes?", &text, &["Save", "Don't save", "Cancel"]);
            match answer {
                Some(0) => bench.save(Some(leaving.clone())),
                Some(1) => {
                    recovery::discard(&bench.home, &path);
                    bench.go(leaving.clone());
                }
                _ => {}
            }
            answer.is_some()
        }
        Dialog::Conflict(after) => {
            let text = format!(
                "Someone else has changed {name} since you opened it. If you load theirs, Undo brings your edits back."
            );
            let answer =
                ask(ui, "The file has changed", &text, &["Save a copy…", "Overwrite", "Load theirs", "Cancel"]);
            match answer {
                Some(0) => bench.browse(Purpose::SaveScene(after.clone())),
                Some(1) => bench.save_as(&path, after.clone()),
                Some(2) => bench.take_theirs(),
                _ => {}
            }
            answer.is_some()
        }
        Dialog::Recover(document) => {
            let answer = ask(
                ui,
                "Restore unsaved edits?",
                &format!("rigscope stopped before your last edits to {name} were saved."),
                &["Restore", "Discard"],
            );
            match answer {
                Some(0) => bench.draft.clone_from(document),
                Some(_) => recovery::discard(&bench.home, &path),
                None => {}
            }
            answer.is_some()
        }
        Dialog::Replace(export, file) => {
            let text = format!("There are pictures called {} already.", file.display());
            let answer = ask(ui, "Replace the pictures?", &text, &["Replace", "Cancel"]);
            if answer == Some(0) {
                export.write(bench, file.clone());
            }
            answer.is_some()
        }
        Dialog::Dropped(file) => {
            let text = format!(
                "{} is a character whose clips also fit the open one.",
                file.file_name().unwrap_or_default().to_string_lossy()
            );
            let answer =
                ask(ui, "What should be done with it?", &text, &["Add its clips", "Open it", "Compare", "Cancel"]);
            match answer {
                Some(0) => bench.add_clips(file.clone()),
                Some(1) => bench.leave(Leaving::Open(file.clone())),
                Some(2) => bench.compare_with(file.clone()),
                _ => {}
            }
            answer.is_some()
        }
    }
}

fn help(ui: &mut Ui) -> bool {
    ui.set_width(800_f32.min(ui.ctx().content_rect().width() - 60.0));
    ui.heading("Keys and mouse");
    let keys = ACTIONS
        .iter()
        .filter(|(.., shortcuts)| !shortcuts.is_empty())
        .map(|(action, name, _)| (name.trim_end_matches('…'), action.shortcut(ui)));
    let lines: Vec<(&str, String)> = MOUSE.map(|(name, how)| (name, how.to_owned())).into_iter().chain(keys).collect();
    let rows = lines.len().div_ceil(3);
    egui::ScrollArea::both().show(ui, |ui| {
        Grid::new("help").spacing([10.0, 0.0]).show(ui, |ui| {
            for row in 0..rows {
                for (name, how) in lines.iter().skip(row).step_by(rows) {
                    ui.weak(*name);
                    ui.strong(format!("{how}      "));
                }
                ui.end_row();
            }
        });
    });
    widgets::hint(
        ui,
        "Drop a character to open it, a prop to put it in a hand, or a file of clips or definitions to add them.",
    );
    buttons(ui, &["Close"]).is_some()
}
