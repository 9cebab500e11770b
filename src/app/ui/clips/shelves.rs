//! The scrolling part of the browser: the headings of folders, and their clips as tiles or as lines.
//! Only what is in view is laid out.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::{Rect, Response, ScrollArea, Sense, Ui, Vec2, pos2, vec2};

use super::catalogue::Entry;
use super::cells::{self, Cell};
use super::facts::Faults;
use super::sieve::Shelf;
use super::survey::Survey;
use super::thumbnails::{Spot, Thumbnails};
use crate::app::ui::panel::{Edits, Request, View};
use crate::app::ui::player::Cue;
use crate::app::ui::widgets;
use crate::app::ui::workspace::Workspace;
use crate::scene::ClipId;

const HEADING: f32 = 24.0;
const GAP: f32 = 6.0;
/// A tile is at least this wide, and wider by this share of the panel.
const NARROWEST_TILE: f32 = 62.0;
const TILE_SHARE: f32 = 0.09;
/// The room for the scroll bar.
const GUTTER: f32 = 4.0;

/// How clips are laid out.
#[derive(Clone, Copy)]
struct Grid {
    columns: usize,
    cell: Vec2,
    gap: f32,
}

impl Grid {
    fn new(width: f32, has_pictures: bool) -> Self {
        if !has_pictures {
            return Self { columns: 1, cell: vec2(width, widgets::ROW_HEIGHT), gap: 0.0 };
        }
        let columns = ((width + GAP) / (NARROWEST_TILE + TILE_SHARE * width + GAP)).floor().max(1.0);
        let side = ((width + GAP) / columns - GAP).floor();
        Self { columns: columns as usize, cell: vec2(side, side + cells::CAPTION), gap: GAP }
    }

    fn row_height(self) -> f32 {
        self.cell.y + self.gap
    }

    /// Where a folder's clip lies, if the first lies at `corner`.
    fn rect(self, corner: egui::Pos2, place: usize) -> Rect {
        let steps = vec2((place % self.columns) as f32, (place / self.columns) as f32);
        Rect::from_min_size(corner + steps * (self.cell + Vec2::splat(self.gap)), self.cell)
    }
}

#[derive(Default)]
pub(super) struct Shelves {
    pub thumbnails: Thumbnails,
    pub folded: BTreeSet<PathBuf>,
    /// The clip that was last scrolled into view, with the workspace and whether there were pictures.
    revealed: Option<(ClipId, Workspace, bool)>,
    /// Whether the next frame starts from the top.
    pub rewinds: bool,
}

/// What the shelves are to show.
pub(super) struct Stock<'a> {
    pub shelves: &'a [Shelf<'a>],
    pub faults: &'a Survey<Faults>,
    pub has_headings: bool,
    pub has_pictures: bool,
}

impl Shelves {
    pub fn show(&mut self, view: &View, edits: &mut Edits, stock: &Stock, ui: &mut Ui) {
        let mut area = ScrollArea::vertical().id_salt("clips").auto_shrink(false).animated(false);
        if std::mem::take(&mut self.rewinds) {
            area = area.vertical_scroll_offset(0.0);
        }
        area.show(ui, |ui| {
            let in_view = self.lay_out(view, stock, ui);
            let sense = |(entry, rect): (_, Rect)| (entry, ui.interact(rect, id_of(entry, ui), Sense::CLICK));
            let sensed: Vec<(&Entry, Response)> = in_view.into_iter().map(sense).collect();
            if stock.has_pictures {
                let spot = |(entry, response): &(&Entry, Response)| Spot {
                    clip: entry.clip,
                    rect: cells::picture_of(response.rect),
                    is_hovered: response.contains_pointer(),
                };
                let spots: Vec<Spot> = sensed.iter().map(spot).collect();
                for spot in &spots {
                    ui.painter().rect_filled(spot.rect, cells::CORNER, ui.visuals().faint_bg_color);
                }
                self.thumbnails.show(view, &spots, cells::CORNER, ui);
            }
            for (entry, response) in sensed {
                let cell = Cell { view, entry, faults: stock.faults.get(&entry.name), response };
                let is_starred = if stock.has_pictures { cell.tile(ui) } else { cell.line(ui) };
                if is_starred {
                    edits.ask(Request::Favourite(entry.key.clone()));
                } else if cell.response.clicked() {
                    edits.cue(Cue::Play(Some(entry.clip)));
                }
            }
        });
    }

    /// Shows the headings, scrolls to a clip that was just chosen, and gives the clips in view with their places.
    fn lay_out<'a>(&mut self, view: &View, stock: &Stock<'a>, ui: &mut Ui) -> Vec<(&'a Entry, Rect)> {
        let width = ui.available_width() - GUTTER;
        let grid = Grid::new(width, stock.has_pictures);
        let chosen = view.player.chosen.clip_id().map(|clip| (clip, view.workspace, stock.has_pictures));
        let reveal = chosen.filter(|_| self.revealed != chosen).map(|(clip, ..)| clip);
        self.revealed = chosen;
        let visible = ui.clip_rect().y_range();
        let origin = ui.cursor().min;
        let mut top = origin.y;
        let mut in_view = Vec::new();
        for shelf in stock.shelves {
            let path = &shelf.folder.path;
            let revealed = reveal.and_then(|clip| shelf.entries.iter().position(|entry| entry.clip == clip));
            if revealed.is_some() {
                self.folded.remove(path);
            }
            if stock.has_headings {
                let rect = Rect::from_min_size(pos2(origin.x, top), vec2(width, HEADING));
                if ui.is_rect_visible(rect) && cells::heading(shelf, self.folded.contains(path), rect, ui) {
                    widgets::flip(&mut self.folded, path.clone());
                }
                top += HEADING;
                if self.folded.contains(path) {
                    continue;
                }
            }
            let corner = pos2(origin.x, top);
            if let Some(place) = revealed {
                // A step to a neighbour scrolls as little as it can. After a jump, what follows the clip is in view.
                let rect = grid.rect(corner, place).expand2(vec2(0.0, HEADING));
                ui.scroll_to_rect(rect, (!visible.intersects(rect.y_range())).then_some(egui::Align::TOP));
            }
            let first = ((visible.min - top) / grid.row_height()).floor().max(0.0) as usize * grid.columns;
            let end = ((visible.max - top) / grid.row_height()).ceil().max(0.0) as usize * grid.columns;
            let places = first..end.min(shelf.entries.len());
            in_view.extend(places.map(|place| (shelf.entries[place], grid.rect(corner, place))));
            top += shelf.entries.len().div_ceil(grid.columns) as f32 * grid.row_height();
        }
        ui.allocate_space(vec2(width, top - origin.y));
        in_view
    }
}

fn id_of(entry: &Entry, ui: &Ui) -> egui::Id {
    ui.scope_id().with(entry.clip.index())
}
