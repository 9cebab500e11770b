//! Which clips the browser shows: the search, the folder, the favourites and the filters.

use std::path::{Path, PathBuf};

use egui::{Button, ComboBox, Ui};

use super::catalogue::{Catalogue, Entry, Folder};
use super::facts::{Doings, Faults};
use super::survey::Survey;
use crate::app::ui::panel::View;
use crate::app::ui::widgets;
use crate::scene::ClipId;

/// A shorter word is looked for in the names of clips alone, and not in those of folders.
const SHORTEST_FOLDER_WORD: usize = 3;
const ALL_FOLDERS: &str = "All folders";

/// A folder with those of its clips that are shown.
pub(super) struct Shelf<'a> {
    pub folder: &'a Folder,
    pub entries: Vec<&'a Entry>,
}

#[derive(Default)]
pub(super) struct Sieve {
    pub search: String,
    folder: Option<PathBuf>,
    favourites: bool,
    loops: bool,
    travels: bool,
    aims: bool,
    has_findings: bool,
    doings: Survey<Doings>,
    pub faults: Survey<Faults>,
    /// How many clips have yet to be looked at for the filters that are on.
    pub undecided: usize,
}

impl Sieve {
    /// How many of the filters are on, counting the folder.
    pub fn filters_on(&self) -> usize {
        let filters = [self.folder.is_some(), self.favourites, self.loops, self.travels, self.aims, self.has_findings];
        filters.into_iter().filter(|&is_on| is_on).count()
    }

    /// Lets every clip through again.
    pub fn clear(&mut self) {
        *self = Self {
            doings: std::mem::take(&mut self.doings),
            faults: std::mem::take(&mut self.faults),
            ..Self::default()
        };
    }

    /// The clips that pass. One that has yet to be looked at is left out until it has been.
    pub fn sift<'a>(&mut self, catalogue: &'a Catalogue, view: &View, context: &egui::Context) -> Vec<Shelf<'a>> {
        let mut shelves = self.by_name(catalogue, view);
        let clips = |shelves: &[Shelf]| -> Vec<ClipId> {
            shelves.iter().flat_map(|shelf| &shelf.entries).map(|entry| entry.clip).collect()
        };
        self.undecided = 0;
        if self.loops || self.travels || self.aims {
            self.undecided += self.doings.pursue(view.scene, &clips(&shelves), context);
            let passes =
                |does: &Doings| does.loops >= self.loops && does.travels >= self.travels && does.aims >= self.aims;
            for shelf in &mut shelves {
                shelf.entries.retain(|entry| self.doings.get(&entry.name).is_some_and(passes));
            }
        }
        if self.has_findings {
            self.undecided += self.faults.pursue(view.scene, &clips(&shelves), context);
            for shelf in &mut shelves {
                shelf.entries.retain(|entry| self.faults.get(&entry.name).is_some_and(|faults| !faults.0.is_empty()));
            }
        }
        shelves.retain(|shelf| !shelf.entries.is_empty());
        shelves
    }

    fn by_name<'a>(&self, catalogue: &'a Catalogue, view: &View) -> Vec<Shelf<'a>> {
        let search = self.search.to_lowercase();
        let is_chosen = |folder: &&Folder| self.folder.as_ref().is_none_or(|chosen| folder.path.starts_with(chosen));
        let shelf = |folder: &'a Folder| {
            let is_of_folder = |word: &str| {
                let starts = |part: &std::ffi::OsStr| part.to_string_lossy().to_lowercase().starts_with(word);
                word.len() >= SHORTEST_FOLDER_WORD && folder.path.iter().any(starts)
            };
            let words: Vec<&str> = search.split_whitespace().filter(|word| !is_of_folder(word)).collect();
            let passes = |entry: &&Entry| {
                words.iter().all(|word| entry.lower_case.contains(word))
                    && (!self.favourites || view.settings.favourites.contains(&entry.key))
            };
            Shelf { folder, entries: folder.entries.iter().filter(passes).collect() }
        };
        catalogue.folders.iter().filter(is_chosen).map(shelf).collect()
    }

    /// A switch for each filter.
    pub fn switches(&mut self, ui: &mut Ui) {
        for (is_on, name, tip) in [
            (&mut self.favourites, "Favourites", "Only the clips that you have starred"),
            (&mut self.loops, "Loops", "Only cycles, such as walks and idles"),
            (&mut self.travels, "Travels", "Only clips that take the body somewhere else"),
            (&mut self.aims, "Aims", "Only clips that aim or fire a gun or a bow"),
            (&mut self.has_findings, "Has findings", "Only clips in which Check finds an error or a warning"),
        ] {
            let button = Button::new(egui::RichText::new(name).size(12.0)).selected(*is_on).corner_radius(10);
            *is_on ^= ui.add(button).on_hover_text(tip).clicked();
        }
    }

    /// A drop-down tree of the folders.
    pub fn folder_choice(&mut self, catalogue: &Catalogue, width: f32, ui: &mut Ui) {
        let last_part = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let current = self.folder.as_deref().map_or(ALL_FOLDERS.to_owned(), last_part);
        let list = ComboBox::from_id_salt("folder of clips").width(width).truncate().selected_text(current);
        let shown = ui.allocate_ui(egui::vec2(width, widgets::ROW_HEIGHT), |ui| {
            list.show_ui(ui, |ui| {
                ui.set_width(260.0);
                self.folder_lines(catalogue, ui);
            })
        });
        widgets::named(shown.inner.response, "Folder");
    }

    /// A line for each folder, which chooses it.
    pub fn folder_lines(&mut self, catalogue: &Catalogue, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        if widgets::item(ui, self.folder.is_none(), ALL_FOLDERS, "").clicked() {
            self.folder = None;
        }
        for (path, count) in catalogue.tree() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let text = format!("{}{name}", "    ".repeat(path.iter().count() - 1));
            let line = widgets::item(ui, self.folder.as_deref() == Some(path), text, &count.to_string());
            if widgets::named(line, &format!("Folder {name}")).clicked() {
                self.folder = Some(path.to_owned());
            }
        }
    }
}
