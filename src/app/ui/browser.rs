//! Asking for a file: with the system's dialog where there is one, and otherwise with a plain one of our own.

use std::path::{Path, PathBuf};

use egui::{Key, TextEdit, Ui};

use super::edits::{Edits, FileRequest};
use super::purpose::Purpose;
use super::widgets;
use crate::base::io::paths;

const PARENT: &str = "..";

/// Extensions, as the system's dialog must be given them to list `.fbx`, `.FBX` and `.Fbx` alike. Windows and macOS do
/// so by themselves; elsewhere each becomes part of a shell pattern.
fn in_any_case(extensions: &[&str]) -> Vec<String> {
    // The plain ones come first, since a dialog may add the first to a name that is being saved.
    let mut patterns: Vec<String> = extensions.iter().map(|&extension| extension.to_owned()).collect();
    if !cfg!(any(windows, target_os = "macos")) {
        let either = |letter: char| format!("[{letter}{}]", letter.to_ascii_uppercase());
        patterns.extend(extensions.iter().map(|extension| extension.chars().map(either).collect()));
    }
    patterns
}

struct Entry {
    name: String,
    is_folder: bool,
}

pub(super) struct Browser {
    pub purpose: Purpose,
    folder: PathBuf,
    entries: Vec<Entry>,
    typed: String,
    /// The existing file that the user has been told would be replaced.
    warned: Option<PathBuf>,
    is_new: bool,
}

impl Browser {
    /// Starts in `folder`. For saving, it suggests a name that begins with `stem`.
    pub fn new(purpose: Purpose, folder: &Path, stem: &str) -> Self {
        let typed = purpose.ending().map_or(String::new(), |ending| format!("{stem}{ending}"));
        let mut browser =
            Self { purpose, folder: PathBuf::new(), entries: Vec::new(), typed, warned: None, is_new: true };
        browser.enter(folder);
        browser
    }

    pub fn has_system_dialog() -> bool {
        let has_session_bus = std::env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some();
        !cfg!(test) && (cfg!(any(windows, target_os = "macos")) || has_session_bus)
    }

    /// Puts the same question through the system's dialog, and waits for the answer.
    pub fn ask_the_system(&self) -> Option<PathBuf> {
        let extensions = self.purpose.extensions();
        let dialog = rfd::FileDialog::new().set_title(self.purpose.title()).set_directory(&self.folder);
        if self.purpose.wants_folder() {
            return dialog.pick_folder();
        }
        let dialog = dialog.set_file_name(&self.typed).add_filter(extensions.join(", "), &in_any_case(&extensions));
        if self.purpose.ending().is_some() { dialog.save_file() } else { dialog.pick_file() }
    }

    /// The file that the system's dialog named, with its ending. That dialog knew only the name without, so if the
    /// file would be replaced, this one takes over and asks.
    pub fn confirm(&mut self, named: PathBuf) -> Option<PathBuf> {
        let path = self.purpose.completed(named.clone());
        if path == named || self.purpose.appends() || !path.exists() {
            return Some(path);
        }
        self.enter(paths::folder(&path));
        self.typed = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.warned = Some(self.folder.join(&self.typed));
        None
    }

    fn enter(&mut self, folder: &Path) {
        self.entries.clear();
        if folder.parent().is_some() {
            self.entries.push(Entry { name: PARENT.to_owned(), is_folder: true });
        }
        for found in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(name) = found.file_name().into_string() else { continue };
            let is_folder = found.path().is_dir();
            if !name.starts_with('.') && (is_folder || self.purpose.accepts(Path::new(&name))) {
                self.entries.push(Entry { name, is_folder });
            }
        }
        self.entries.sort_by_key(|entry| (!entry.is_folder, entry.name != PARENT, entry.name.to_lowercase()));
        self.folder = paths::settled(folder);
    }

    /// Lists the folder. Says whether a file was chosen by a double click.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let mut entered = None;
        let mut is_confirmed = false;
        egui::Frame::NONE.fill(ui.visuals().extreme_bg_color).corner_radius(5).inner_margin(4).show(ui, |ui| {
            ui.set_height(230.0);
            widgets::list(ui, &self.folder.to_string_lossy(), self.entries.len(), None, |ui, line| {
                let Entry { name, is_folder } = &self.entries[line];
                let response = widgets::item(ui, *name == self.typed, name, if *is_folder { "folder" } else { "" });
                if response.clicked() && *is_folder {
                    entered = Some(self.folder.join(name));
                } else if response.clicked() {
                    is_confirmed = response.double_clicked() && *name == self.typed;
                    self.typed.clone_from(name);
                }
            });
        });
        if let Some(folder) = entered {
            self.enter(&folder);
        }
        is_confirmed
    }

    /// Says whether the dialog is done.
    pub fn show(&mut self, edits: &mut Edits, ui: &mut Ui) -> bool {
        ui.set_width(520.0);
        ui.heading(self.purpose.title());
        ui.add(egui::Label::new(egui::RichText::new(self.folder.to_string_lossy()).weak()).truncate());
        let mut is_confirmed = self.list(ui);
        let field = TextEdit::singleline(&mut self.typed).hint_text("A name or a whole path");
        let field = widgets::named(ui.add(field.desired_width(f32::INFINITY)), "File name");
        is_confirmed |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if std::mem::take(&mut self.is_new) || is_confirmed {
            field.request_focus();
        }

        let typed = self.folder.join(self.typed.trim());
        let path = self.purpose.completed(typed.clone());
        let is_saving = self.purpose.ending().is_some();
        let would_replace = is_saving && !self.purpose.appends() && path.exists();
        let has_warned = self.warned.as_ref() == Some(&path);
        if would_replace && has_warned {
            widgets::notice(ui, ui.visuals().warn_fg_color, "That file exists. Confirm again to replace it.");
        }
        match widgets::answers(ui, [(if is_saving { "Save" } else { "Choose" }, true), ("Cancel", false)]) {
            Some(false) => return true,
            None if !is_confirmed => return false,
            _ => {}
        }
        if typed.is_dir() && self.purpose.takes_folder(&typed) {
            edits.file(FileRequest::Use { path: paths::settled(&typed), purpose: self.purpose.clone() });
            true
        } else if typed.is_dir() {
            self.enter(&typed);
            self.typed.clear();
            false
        } else if would_replace && !has_warned {
            self.warned = Some(path);
            false
        } else {
            edits.file(FileRequest::Use { path, purpose: self.purpose.clone() });
            true
        }
    }
}
