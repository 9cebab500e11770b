//! How one clip, or the heading of a folder, looks in the browser.

use std::f32::consts::TAU;
use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Galley, Pos2, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2,
};

use super::catalogue::Entry;
use super::facts::Faults;
use super::sieve::Shelf;
use crate::app::ui::panel::View;
use crate::app::ui::{theme, widgets};

/// The room under a picture, for two lines of its name.
pub(super) const CAPTION: f32 = 30.0;
pub(super) const CORNER: u8 = 6;
const STAR: f32 = 20.0;
const GOLD: Color32 = Color32::from_rgb(250, 196, 60);

/// The part of a tile that its picture takes.
pub(super) fn picture_of(tile: Rect) -> Rect {
    tile.with_max_y(tile.bottom() - CAPTION)
}

pub(super) struct Cell<'a> {
    pub view: &'a View<'a>,
    pub entry: &'a Entry,
    pub faults: Option<&'a Faults>,
    pub response: Response,
}

impl Cell<'_> {
    /// Draws all of a tile but its picture. Says whether its star was clicked.
    pub fn tile(&self, ui: &Ui) -> bool {
        let picture = picture_of(self.response.rect);
        let visuals = ui.visuals();
        let outline = match (self.is_chosen(), self.response.contains_pointer()) {
            (true, _) => Stroke::new(2.0, theme::ACCENT),
            (false, true) => Stroke::new(1.0, visuals.weak_text_color()),
            (false, false) => Stroke::NONE,
        };
        ui.painter().rect_stroke(picture, CORNER, outline, StrokeKind::Inside);
        let note = ui.painter().layout_no_wrap(self.note(), FontId::proportional(10.0), Color32::from_gray(225));
        let plate = Align2::RIGHT_BOTTOM.anchor_size(picture.right_bottom() - vec2(6.0, 4.0), note.size());
        ui.painter().rect_filled(plate.expand2(vec2(3.0, 1.0)), 3.0, Color32::from_black_alpha(150));
        ui.painter().galley(plate.min, note, Color32::WHITE);
        if self.has_faults() {
            ui.painter().circle_filled(picture.min + vec2(10.0, 10.0), 4.0, visuals.warn_fg_color);
        }
        let ink = if self.is_chosen() { visuals.strong_text_color() } else { visuals.text_color() };
        let name = text(ui, &self.entry.short, 11.5, ink, picture.width() - 2.0, 2);
        ui.painter().galley(picture.left_bottom() + vec2(2.0, 3.0), name, ink);
        self.describe();
        self.star(picture.right_top() + vec2(-STAR, STAR) * 0.6, ui)
    }

    /// Says whether its star was clicked.
    pub fn line(&self, ui: &Ui) -> bool {
        let rect = self.response.rect;
        let visuals = ui.visuals();
        if self.is_chosen() {
            ui.painter().rect_filled(rect, 4.0, visuals.selection.bg_fill);
        } else if self.response.contains_pointer() {
            ui.painter().rect_filled(rect, 4.0, visuals.widgets.inactive.bg_fill);
        }
        let faint = if self.has_faults() { visuals.warn_fg_color } else { visuals.weak_text_color() };
        let end = rect.right_center() - vec2(5.0, 0.0);
        let note = ui.painter().text(end, Align2::RIGHT_CENTER, self.note(), FontId::proportional(11.0), faint);
        let ink = if self.is_chosen() { visuals.strong_text_color() } else { visuals.text_color() };
        let beside = if self.has_star() { STAR } else { 4.0 };
        let name = text(ui, &self.entry.short, 13.0, ink, note.left() - rect.left() - beside - 5.0, 1);
        ui.painter().galley(pos2(rect.left() + 5.0, rect.center().y - name.size().y / 2.0), name, ink);
        self.describe();
        self.star(note.left_center() - vec2(STAR / 2.0, 0.0), ui)
    }

    fn is_chosen(&self) -> bool {
        self.view.player.chosen.clip_id() == Some(self.entry.clip)
    }

    fn has_faults(&self) -> bool {
        self.faults.is_some_and(|faults| !faults.0.is_empty())
    }

    fn note(&self) -> String {
        let is_twin = !self.view.player.stances.is_empty()
            && !self.is_chosen()
            && self.view.moment().clip_id() == Some(self.entry.clip);
        let duration = self.view.scene.clips[self.entry.clip].duration;
        if is_twin { "playing as twin".to_owned() } else { format!("{duration:.2} s") }
    }

    /// Gives it its whole name, for the pointer and for screen readers.
    fn describe(&self) {
        widgets::as_button(self.response.clone(), &self.entry.name).on_hover_ui(|ui| {
            ui.strong(&self.entry.name);
            let scene = self.view.scene;
            if let Some(file) = scene.clips[self.entry.clip].added_file(&scene.clips) {
                ui.weak(file.path().display().to_string());
            }
            for code in self.faults.iter().flat_map(|faults| &faults.0) {
                ui.colored_label(ui.visuals().warn_fg_color, code);
            }
        });
    }

    fn is_favourite(&self) -> bool {
        self.view.settings.favourites.contains(&self.entry.key)
    }

    /// A favourite always shows its star, and any other clip under the pointer.
    fn has_star(&self) -> bool {
        self.is_favourite() || self.response.contains_pointer()
    }

    /// Says whether it was clicked.
    fn star(&self, centre: Pos2, ui: &Ui) -> bool {
        let is_favourite = self.is_favourite();
        if !self.has_star() {
            return false;
        }
        let rect = Rect::from_center_size(centre, Vec2::splat(STAR));
        let response = ui.interact(rect, self.response.id.with("star"), Sense::CLICK);
        let colour = if is_favourite || response.hovered() { GOLD } else { ui.visuals().weak_text_color() };
        // A star is the triangles from each of its five long edges to the notch that lies opposite.
        let at = |fifths: f32, radius: f32| centre + Vec2::angled(TAU * (fifths / 5.0 - 0.25)) * radius;
        for tip in [0.0, 1.0, 2.0, 3.0, 4.0] {
            let corners = vec![at(tip, 7.0), at(tip + 2.0, 7.0), at(tip + 3.5, 2.7)];
            ui.painter().add(Shape::convex_polygon(corners, colour, Stroke::NONE));
        }
        let tip = if is_favourite { "Take it out of the favourites" } else { "Add it to the favourites" };
        widgets::as_button(response, &format!("Star of {}", self.entry.name)).on_hover_text(tip).clicked()
    }
}

/// A folder's name, the prefix that its clips have lost, and their number. Says whether it was clicked.
pub(super) fn heading(shelf: &Shelf, is_folded: bool, rect: Rect, ui: &Ui) -> bool {
    let folder = shelf.folder;
    let response = ui.interact(rect, ui.scope_id().with(&folder.path), Sense::CLICK);
    let painter = ui.painter();
    let faint = ui.visuals().weak_text_color();
    let ink = if response.hovered() { ui.visuals().strong_text_color() } else { ui.visuals().text_color() };
    let arrow = if is_folded { widgets::FOLDED } else { widgets::UNFOLDED };
    let corners = arrow.iter().map(|&corner| rect.left_center() + vec2(6.0, 0.0) + Vec2::from(corner) * 3.5);
    painter.add(Shape::convex_polygon(corners.collect(), faint, Stroke::NONE));
    let small = FontId::proportional(11.0);
    let count =
        painter.text(rect.right_center() - vec2(5.0, 0.0), Align2::RIGHT_CENTER, shelf.entries.len(), small, faint);

    let parts: Vec<_> = folder.path.iter().map(|part| part.to_string_lossy()).collect();
    let mut left = rect.left() + 16.0;
    let prefix = if folder.prefix.is_empty() { String::new() } else { format!("{}…", folder.prefix) };
    for (words, colour) in [(parts[parts.len().saturating_sub(2)..].join(" / "), ink), (prefix, faint)] {
        let room = count.left() - left - 6.0;
        if room > STAR {
            let galley = text(ui, &words, 12.0, colour, room, 1);
            let size = galley.size();
            painter.galley(pos2(left, rect.center().y - size.y / 2.0), galley, colour);
            left += size.x + 8.0;
        }
    }
    widgets::as_button(response, &format!("Fold {}", parts.join("/"))).on_hover_text(parts.join(" / ")).clicked()
}

/// Text of at most some lines. One that is too long loses its middle, since names differ most at their ends.
fn text(ui: &Ui, words: &str, size: f32, colour: Color32, width: f32, lines: usize) -> Arc<Galley> {
    let lay_out = |words: String| {
        let mut job = LayoutJob::simple_singleline(words, FontId::proportional(size), colour);
        job.wrap = TextWrapping { max_width: width, max_rows: lines, break_anywhere: lines == 1, ..Default::default() };
        ui.painter().layout_job(job)
    };
    let whole = lay_out(words.to_owned());
    if !whole.elided {
        return whole;
    }
    let letters: Vec<char> = words.chars().collect();
    let keeping = |kept: usize| {
        let head = kept * 2 / 5;
        lay_out(letters[..head].iter().chain(&['…']).chain(&letters[letters.len() - (kept - head)..]).collect())
    };
    let counts: Vec<usize> = (0..letters.len()).collect();
    keeping(counts.partition_point(|&kept| !keeping(kept).elided).saturating_sub(1))
}
