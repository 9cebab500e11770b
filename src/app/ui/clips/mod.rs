//! The clip browser: a grid of moving thumbnails or a list, in folders, with a search, favourites and filters.

mod catalogue;
mod cells;
mod facts;
mod shelves;
mod sieve;
mod survey;
mod thumbnails;

use std::sync::{Arc, Weak};

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, Key, Layout, Modifiers, PopupCloseBehavior, RichText, TextEdit, TextureId, Ui, vec2};

use self::catalogue::Catalogue;
use self::shelves::{Shelves, Stock};
use self::sieve::Sieve;
use self::thumbnails::Thumbnails;
use super::actions::Action;
use super::pane::Pane;
use super::panel::{Edits, Request, View};
use super::player::Cue;
use super::widgets;
use super::workspace::Workspace;
use crate::app::session::desktop;
use crate::base::diagnostic::counted;
use crate::scene::{ClipId, Scene};

const FOOTER: f32 = 24.0;

#[derive(Default)]
pub(super) struct ClipBrowser {
    /// The scene that the catalogue is known to be right for.
    scene: Weak<Scene>,
    catalogue: Catalogue,
    sieve: Sieve,
    shelves: Shelves,
    /// The clips that pass the sieve and are not folded away, in their order.
    shown: Vec<ClipId>,
    wants_keyboard: bool,
}

impl ClipBrowser {
    /// Says which textures the thumbnails are drawn into, and whether a software adapter draws them.
    pub fn connect(&mut self, textures: &[TextureId], is_in_software: bool) {
        self.shelves.thumbnails = Thumbnails::new(textures.iter().copied(), is_in_software);
    }

    /// One that knows of no scene, and draws into the same textures.
    pub fn emptied(&self) -> Self {
        let mut emptied = Self::default();
        emptied.shelves.thumbnails = self.shelves.thumbnails.emptied();
        emptied
    }

    pub fn panes(&mut self) -> impl Iterator<Item = &mut Pane> {
        self.shelves.thumbnails.panes()
    }

    /// Gives the keyboard to the search field.
    pub fn start_searching(&mut self) {
        self.wants_keyboard = true;
    }

    /// Plays the next or the previous of the clips that are shown, or the first if none of them plays.
    pub fn step(&self, view: &View, edits: &mut Edits, next: bool) {
        let place = match self.shown.iter().position(|&clip| Some(clip) == view.player.chosen.clip_id()) {
            Some(place) => place.saturating_add_signed(if next { 1 } else { -1 }),
            None => 0,
        };
        let neighbour = self.shown.get(place).copied().filter(|clip| clip.index() < view.scene.clips.len());
        if neighbour.is_some() && neighbour != view.player.chosen.clip_id() {
            edits.cue(Cue::Play(neighbour));
        }
    }

    /// Stars the clip that plays, or takes its star away.
    pub fn star(&self, view: &View, edits: &mut Edits) {
        if let Some(entry) = self.catalogue.entries().find(|entry| Some(entry.clip) == view.player.chosen.clip_id()) {
            edits.ask(Request::Favourite(entry.key.clone()));
        }
    }

    pub fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        if self.scene.as_ptr() != Arc::as_ptr(view.scene) {
            self.scene = Arc::downgrade(view.scene);
            if !self.catalogue.lists(view.scene) {
                self.catalogue = Catalogue::new(view.scene);
            }
        }
        let is_large = view.workspace == Workspace::Preview;
        let asked = (self.sieve.search.clone(), self.sieve.filters_on());
        let keys = ui.horizontal(|ui| self.first_row(view, edits, is_large, ui)).inner;
        if is_large {
            self.filter_rows(view, edits, ui);
        }
        self.shelves.rewinds = asked != (self.sieve.search.clone(), self.sieve.filters_on());

        let shelves = self.sieve.sift(&self.catalogue, view, ui.ctx());
        let has_headings =
            self.catalogue.folders.len() > 1 || shelves.iter().any(|shelf| !shelf.folder.prefix.is_empty());
        if self.shelves.rewinds {
            self.shelves.folded.clear();
        }
        let unfolded = shelves.iter().filter(|shelf| !self.shelves.folded.contains(&shelf.folder.path));
        self.shown = unfolded.flat_map(|shelf| &shelf.entries).map(|entry| entry.clip).collect();
        let passed: usize = shelves.iter().map(|shelf| shelf.entries.len()).sum();
        let room = vec2(ui.available_width(), (ui.available_height() - FOOTER).max(0.0));
        let has_pictures = is_large && !view.settings.lists_clips;
        let stock = Stock { shelves: &shelves, faults: &self.sieve.faults, has_headings, has_pictures };
        let clears = ui.allocate_ui(room, |ui| {
            ui.set_min_size(room);
            if passed == 0 {
                return nothing_to_show(view, self.sieve.undecided, ui);
            }
            self.shelves.show(view, edits, &stock, ui);
            false
        });
        if clears.inner {
            self.sieve.clear();
        }
        ui.horizontal(|ui| self.footer(view, edits, passed, ui));
        self.obey(keys, view, edits);
    }

    /// The search field and the menus beside it. Gives the key that was pressed in the field to choose a clip.
    fn first_row(&mut self, view: &View, edits: &mut Edits, is_large: bool, ui: &mut Ui) -> Option<Key> {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            widgets::set_gaps(ui, 4.0, 7.0);
            if is_large {
                ui.menu_button("Add", |ui| {
                    Action::AddClips.menu_item(view, edits, ui);
                    Action::AddFolder.menu_item(view, edits, ui);
                });
            } else {
                self.filter_menu(ui);
            }
            self.search_field(ui)
        })
        .inner
    }

    fn search_field(&mut self, ui: &mut Ui) -> Option<Key> {
        let id = egui::Id::unique("search clips");
        let mut arrows =
            [Key::ArrowUp, Key::ArrowDown].into_iter().filter(|_| ui.memory(|memory| memory.has_focus(id)));
        let arrow = arrows.find(|&key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let hint = format!("Search clips  ({})", Action::SearchClips.shortcut(ui));
        let field = TextEdit::singleline(&mut self.sieve.search).id(id).hint_text(hint);
        let field = widgets::named(ui.add(field.desired_width(f32::INFINITY).margin(vec2(6.0, 3.0))), "Search clips");
        if std::mem::take(&mut self.wants_keyboard) {
            self.sieve.search.clear();
            field.request_focus();
        }
        let is_left_by = |key: Key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
        if is_left_by(Key::Escape) {
            self.sieve.search.clear();
        }
        arrow.or(is_left_by(Key::Enter).then_some(Key::Enter))
    }

    /// The arrows go through what was found. Enter plays the first of it, unless one of the others plays.
    fn obey(&self, key: Option<Key>, view: &View, edits: &mut Edits) {
        let plays_one = view.player.chosen.clip_id().is_some_and(|clip| self.shown.contains(&clip));
        match key {
            Some(Key::Enter) if plays_one => {}
            Some(key) => self.step(view, edits, key != Key::ArrowUp),
            None => {}
        }
    }

    fn filter_rows(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                widgets::set_gaps(ui, 2.0, 7.0);
                Action::ListClips(true).button(view, edits, ui, "List");
                Action::ListClips(false).button(view, edits, ui, "Grid");
                ui.add_space(2.0);
                let width = ui.available_width();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    self.sieve.folder_choice(&self.catalogue, width, ui);
                });
            });
        });
        ui.horizontal_wrapped(|ui| {
            widgets::set_gaps(ui, 3.0, 6.0);
            self.sieve.switches(ui);
        });
    }

    /// The filters and the folders, where there is no room to spread them out.
    fn filter_menu(&mut self, ui: &mut Ui) {
        let button = Button::new("Filter").selected(self.sieve.filters_on() > 0);
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::from_button(button).config(stays_open).ui(ui, |ui| {
            ui.set_width(240.0);
            self.sieve.switches(ui);
            ui.separator();
            egui::ScrollArea::vertical().max_height(260.0).show(ui, |ui| self.sieve.folder_lines(&self.catalogue, ui));
        });
    }

    /// The poses that are no clips, and how many clips there are.
    fn footer(&self, view: &View, edits: &mut Edits, passed: usize, ui: &mut Ui) {
        widgets::set_gaps(ui, 2.0, 5.0);
        let chosen = view.player.chosen;
        let mut pose = |name: &str, is_bind_pose: bool, cue: Cue| {
            let is_shown = chosen.clip.is_none() && chosen.bind_pose == is_bind_pose;
            if ui.add(Button::selectable(is_shown, RichText::new(name).size(12.0))).clicked() {
                edits.cue(cue);
            }
        };
        pose("Rest pose", false, Cue::Play(None));
        if !view.scene.asset().skins.is_empty() {
            pose("Bind pose", true, Cue::BindPose);
        }
        let all = view.scene.clips.len();
        let count = match self.sieve.undecided {
            0 if passed == all => counted(all, "clip"),
            0 => format!("{passed} of {all}"),
            undecided => format!("{passed} so far, {undecided} to go"),
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(count).small().weak()).truncate())
        });
    }
}

/// Says why there are no clips to show. Gives whether the user asks to see them all.
fn nothing_to_show(view: &View, undecided: usize, ui: &mut Ui) -> bool {
    ui.add_space(8.0);
    if view.scene.clips.is_empty() {
        let hint = desktop::invitation(
            "No clips yet. Drop files of clips, or a whole folder, on the window.",
            "No clips yet. Add files of clips, or a whole folder, from the File menu.",
        );
        widgets::hint(ui, hint);
        return false;
    }
    widgets::hint(
        ui,
        if undecided > 0 || view.session.is_filling() {
            "Looking through the clips…"
        } else {
            "No clip fits the search and the filters."
        },
    );
    ui.button("Show all clips").clicked()
}
