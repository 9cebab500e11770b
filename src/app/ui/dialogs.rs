//! Questions and messages that wait for an answer.

use std::path::PathBuf;

use egui::{Grid, Id, Modal, Ui};

use super::actions::ACTIONS;
use super::browser::Browser;
use super::export_kind::Export;
use super::panel::{Edits, FileRequest, Leaving, View};
use super::purpose::Purpose;
use super::widgets;
use crate::app::session::desktop;
use crate::base::diagnostic::Error;

const MOUSE: [(&str, &str); 10] = [
    ("Orbit", "Drag"),
    ("Pan", "Right-drag"),
    ("Zoom, also the timeline", "Wheel"),
    ("Select", "Click"),
    ("Select more bones", if cfg!(target_os = "macos") { "Cmd+Click" } else { "Ctrl+Click" }),
    ("Deselect, or cancel a drag", "Esc"),
    ("Nudge a socket or prop", "Alt+Arrows, PgUp, PgDn"),
    ("Nudge ten times as far", "Shift"),
    ("Snap while dragging", desktop::COMMAND_KEY),
    ("Loop a range", "Shift-drag the timeline"),
];

pub(super) enum Dialog {
    Failure(Error),
    Unsaved(Leaving),
    /// The scene file has changed since it was read. Saving goes on with this.
    Conflict(Option<Leaving>),
    /// Edits that were never saved.
    Recover,
    /// A character with clips that fit the open one.
    Dropped(PathBuf),
    /// An export whose numbered pictures exist already.
    Replace {
        export: Export,
        path: PathBuf,
    },
    Browse(Browser),
    Help,
}

/// A text with the buttons that answer it. Each makes a request or, like Cancel, none.
struct Question {
    title: &'static str,
    text: String,
    answers: Vec<(&'static str, Option<FileRequest>)>,
}

const CANCEL: (&str, Option<FileRequest>) = ("Cancel", None);

impl Question {
    /// Says whether it was answered. Enter gives the first answer.
    fn show(mut self, edits: &mut Edits, ui: &mut Ui) -> bool {
        ui.set_width(440.0);
        ui.heading(self.title);
        ui.add_space(4.0);
        ui.label(self.text);
        let clicked = widgets::answers(ui, self.answers.iter().map(|(name, _)| *name).zip(0..));
        let entered = ui.input(|input| input.key_pressed(egui::Key::Enter)).then_some(0);
        let Some(place) = clicked.or(entered) else { return false };
        if let (_, Some(request)) = self.answers.swap_remove(place) {
            edits.file(request);
        }
        true
    }
}

impl Dialog {
    /// Says whether it was answered or dismissed.
    pub fn show(&mut self, view: &View, edits: &mut Edits, ui: &Ui) -> bool {
        let id = Id::unique("dialog").with(std::mem::discriminant(self));
        let modal = Modal::new(id).frame(egui::Frame::window(ui.style()));
        let response = modal.show(ui.ctx(), |ui| self.contents(view, edits, ui));
        // Recovered edits are too easily lost by a stray click.
        let is_dismissed = response.should_close() && !matches!(self, Self::Recover);
        response.inner || is_dismissed
    }

    fn contents(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) -> bool {
        let open = &view.session.path;
        let name = open.file_name().unwrap_or_default().to_string_lossy();
        let using = |path: &PathBuf, purpose| Some(FileRequest::Use { path: path.clone(), purpose });
        let question = match self {
            Self::Browse(browser) => return browser.show(edits, ui),
            Self::Help => return help(ui),
            Self::Failure(error) => Question {
                title: "That did not work",
                text: error.to_string().replace("\n  hint: ", "\n\nWhat to try: "),
                answers: vec![("OK", None)],
            },
            Self::Unsaved(leaving) => Question {
                title: "Save your changes?",
                text: match view.session.own_file() {
                    Some(_) => format!("The changes to {name} have not been saved."),
                    None => format!("Your changes go into a new scene file. {name} itself stays as it is."),
                },
                answers: vec![
                    ("Save", Some(FileRequest::Save { then: Some(leaving.clone()) })),
                    ("Don't save", Some(FileRequest::LeaveUnsaved(leaving.clone()))),
                    CANCEL,
                ],
            },
            Self::Conflict(then) => Question {
                title: "The file has changed",
                text: format!(
                    "Someone else has changed {name} since you began your edits. If you load theirs, Undo brings your edits back."
                ),
                answers: vec![
                    ("Save a copy…", Some(FileRequest::Browse(Purpose::SaveScene(then.clone())))),
                    ("Overwrite", using(open, Purpose::SaveScene(then.clone()))),
                    ("Load theirs", Some(FileRequest::TakeTheirs)),
                    CANCEL,
                ],
            },
            Self::Recover => Question {
                title: "Restore unsaved edits?",
                text: match view.session.recovered_clashes().as_slice() {
                    [] => format!("rigscope stopped before your last edits to {name} were saved."),
                    clashes => format!(
                        "rigscope stopped before your last edits to {name} were saved. This may also have been \
                         changed since: {}. Restore shows your version, and Undo the other.",
                        clashes.join(", ")
                    ),
                },
                answers: vec![
                    ("Restore", Some(FileRequest::Restore)),
                    ("Discard", Some(FileRequest::DiscardRecovered)),
                ],
            },
            Self::Replace { export, path } => Question {
                title: "Replace the pictures?",
                text: format!("There are pictures called {} already.", path.display()),
                answers: vec![("Replace", Some(FileRequest::Export { export: *export, path: path.clone() })), CANCEL],
            },
            Self::Dropped(file) => Question {
                title: "What should be done with it?",
                text: format!(
                    "{} is a character whose clips also fit the open one.",
                    file.file_name().unwrap_or_default().to_string_lossy()
                ),
                answers: vec![
                    ("Add its clips", using(file, Purpose::AddClips)),
                    ("Open it", using(file, Purpose::Open)),
                    ("Compare", using(file, Purpose::Compare)),
                    CANCEL,
                ],
            },
        };
        question.show(edits, ui)
    }
}

fn help(ui: &mut Ui) -> bool {
    ui.set_width(800_f32.min(ui.ctx().content_rect().width() - 60.0));
    ui.heading("Keys and mouse");
    let mut lines = Vec::from(MOUSE.map(|(name, how)| (name, how.to_owned())));
    for entry in ACTIONS.iter().filter(|entry| !entry.shortcuts.is_empty()) {
        lines.push((entry.action.name().trim_end_matches('…'), entry.action.shortcut(ui)));
    }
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
    if desktop::takes_drops() {
        widgets::hint(
            ui,
            "Drop a character to open it, a prop to put it in a hand, or clips, a folder of them or definitions to add them.",
        );
    }
    widgets::answers(ui, [("Close", ())]).is_some()
}
