//! The Sweep page: every prop on every character, as a grid in which a click opens the pair.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::{Align2, Button, Color32, ColorImage, FontId, Rect, RichText, Sense, TextureHandle, Ui, Vec2, pos2, vec2};

use super::Page;
use crate::app::session::desktop;
use crate::app::ui::panel::{Edits, FileRequest, Leaving, Task, View};
use crate::app::ui::purpose::Purpose;
use crate::app::ui::{Start, theme, widgets};
use crate::base::diagnostic::counted;
use crate::base::io::paths;
use crate::picture::headless::Headless;
use crate::scene::ClipId;
use crate::tools::sweep::{self, Pair, Results, Verdict};

/// The least and the most side of a picture in the grid, in points.
const CELL_SIDES: [f32; 2] = [84.0, 200.0];
const NAME_WIDTH: f32 = 96.0;
const GAP: f32 = 4.0;
/// The most reasons that a pair's tooltip lists.
const FEW_REASONS: usize = 5;

/// The list that new files go to.
#[derive(Clone, Copy, Default, PartialEq)]
enum List {
    Characters,
    #[default]
    Props,
}

#[derive(Default)]
pub(in crate::app::ui) struct Sweep {
    sweep: sweep::Sweep,
    list: List,
    is_due: bool,
    running: Option<Task<Results>>,
    results: Option<Results>,
    /// By character and prop.
    thumbnails: HashMap<[usize; 2], TextureHandle>,
    shows_grid: bool,
}

impl Page for Sweep {
    fn title(&self) -> &'static str {
        "Sweep"
    }

    fn outlives_the_file(&self) -> bool {
        true
    }

    fn take_file(&mut self, path: &Path) -> bool {
        let files = self.files();
        if !files.iter().any(|listed| listed == path) {
            files.push(path.to_owned());
        }
        true
    }

    fn update(&mut self) {
        if let Some(results) = self.running.as_ref().and_then(Task::take) {
            self.results = Some(results);
            self.thumbnails.clear();
            self.shows_grid = true;
        }
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let adding = desktop::invitation("Dropped files go into the list below.", "List the files below.");
        widgets::hint(ui, format!("Fits every prop to every character, and checks their clips. {adding}"));
        self.lists(view, edits, ui);
        if let Some(text) = widgets::text(ui, "Clips", &self.sweep.clips.join(", "), "every clip, or: *Attack*, Idle") {
            self.sweep.clips = widgets::comma_separated(&text);
        }
        ui.horizontal(|ui| {
            let pairs = self.sweep.characters.len() * self.sweep.props.len();
            let button = ui.add_enabled(pairs > 0, Button::new(format!("Try {}", counted(pairs, "pair"))));
            self.is_due |= button.on_disabled_hover_text("List at least one character and one prop").clicked();
            if self.results.is_some() && widgets::toggle(ui, self.shows_grid, "Grid", "Show a picture of each pair") {
                self.shows_grid ^= true;
            }
        });
        if std::mem::take(&mut self.is_due) {
            let sweep = self.sweep.clone();
            self.running = Some(edits.start("Sweeping", move |report| {
                sweep.run(Some(&mut Headless::new()?), |done, total| {
                    report("Sweeping", done as f32 / total.max(1) as f32)
                })
            }));
        }
        self.show_results(edits, ui);
    }
}

impl Sweep {
    /// Lists these files, and runs as soon as the page is shown.
    pub fn start(&mut self, sweep: sweep::Sweep) {
        self.sweep = sweep;
        self.is_due = true;
    }

    fn files(&mut self) -> &mut Vec<PathBuf> {
        match self.list {
            List::Characters => &mut self.sweep.characters,
            List::Props => &mut self.sweep.props,
        }
    }

    fn lists(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let characters = format!("Characters ({})", self.sweep.characters.len());
        let props = format!("Props ({})", self.sweep.props.len());
        ui.horizontal(|ui| {
            widgets::segmented(ui, &mut self.list, &[(List::Characters, &characters), (List::Props, &props)]);
            ui.add_space(6.0);
            if ui.button("Add…").clicked() {
                edits.browse(Purpose::ForPage);
            }
        });
        egui::ScrollArea::vertical().id_salt("files").max_height(130.0).auto_shrink([false, true]).show(ui, |ui| {
            self.files().retain(|file| !widgets::removable(ui, "×", paths::stem(file)));
        });
        let open = &view.session.path;
        if !view.session.is_empty()
            && !self.sweep.characters.contains(open)
            && ui.button(format!("List {} as a character", paths::stem(open))).clicked()
        {
            self.sweep.characters.push(open.clone());
        }
    }

    fn show_results(&mut self, edits: &mut Edits, ui: &mut Ui) {
        let Some(results) = &self.results else { return };
        let mut clicked = None;
        widgets::section(ui, "Worst first");
        widgets::hint(ui, results.totals());
        let pairs = results.worst_first();
        if let Some(Err(error)) = pairs.first().map(|pair| &pair.trial) {
            widgets::notice(ui, ui.visuals().error_fg_color, error.to_string().replace('`', ""));
        }
        ui.scope(|ui| {
            widgets::list(ui, "pairs", pairs.len(), None, |ui, place| {
                let pair = pairs[place];
                let title = RichText::new(results.title(pair)).color(colour(pair, ui));
                if widgets::item(ui, false, title, &pair.label()).on_hover_ui(|ui| tip(results, pair, ui)).clicked() {
                    clicked = Some(pair);
                }
            });
        });
        let room = ui.ctx().content_rect().size() - vec2(80.0, 150.0);
        egui::Window::new(results.totals())
            .id(egui::Id::unique("sweep grid"))
            .open(&mut self.shows_grid)
            .collapsible(false)
            .auto_sized()
            .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
            .show(ui.ctx(), |ui| {
                let area = egui::ScrollArea::both().max_width(room.x).max_height(room.y);
                area.show(ui, |ui| clicked = grid(results, &mut self.thumbnails, room, ui).or(clicked));
            });
        if let Some(pair) = clicked {
            self.shows_grid = false;
            edits.file(FileRequest::Leave(Leaving::Start(Box::new(opening(results, pair)))));
        }
    }
}

/// Opens a pair, paused at its worst moment.
fn opening(results: &Results, pair: &Pair) -> Start {
    let sweep = &results.sweep;
    let mut start =
        Start { file: sweep.characters[pair.character].clone(), scene: sweep.scene.clone(), ..Start::default() };
    start.scene.attach.push(sweep.props[pair.prop].clone());
    if let Ok(trial) = &pair.trial {
        start.scene.equip.push(trial.fit.name.clone());
        let moment = trial.worst_moment();
        start.moment.clip_index = moment.clip_id().map(ClipId::index);
        start.moment.time = Some(moment.time);
        start.moment.mirror = moment.mirror;
        start.moment.in_place = moment.in_place;
        start.look.bone = Some(trial.fit.name.clone());
    }
    start
}

fn colour(pair: &Pair, ui: &Ui) -> Color32 {
    match pair.verdict() {
        Verdict::Broken | Verdict::Error => ui.visuals().error_fg_color,
        Verdict::Unsure | Verdict::Warning => ui.visuals().warn_fg_color,
        Verdict::Fine => theme::good(ui),
    }
}

fn tip(results: &Results, pair: &Pair, ui: &mut Ui) {
    ui.strong(results.title(pair));
    for reason in pair.reasons().into_iter().take(FEW_REASONS) {
        widgets::hint(ui, reason.replace('`', ""));
    }
}

/// Gives the pair that was clicked.
fn grid<'a>(
    results: &'a Results,
    thumbnails: &mut HashMap<[usize; 2], TextureHandle>,
    room: Vec2,
    ui: &mut Ui,
) -> Option<&'a Pair> {
    let grid = results.grid();
    let across = (room.x - NAME_WIDTH) / grid.props.len() as f32;
    let down = (room.y - widgets::ROW_HEIGHT) / grid.characters.len() as f32;
    let side = (across.min(down) - GAP - 1.0).floor().clamp(CELL_SIDES[0], CELL_SIDES[1]);
    let name = |ui: &mut Ui, size: Vec2, text: String| ui.add_sized(size, egui::Label::new(text).truncate());
    let mut clicked = None;
    ui.spacing_mut().item_spacing = Vec2::splat(GAP);
    ui.horizontal(|ui| {
        ui.add_space(NAME_WIDTH + GAP);
        for &prop in &grid.props {
            name(ui, vec2(side, widgets::ROW_HEIGHT), results.prop_name(prop));
        }
    });
    for &character in &grid.characters {
        ui.horizontal(|ui| {
            name(ui, vec2(NAME_WIDTH, side), results.character_name(character));
            for &prop in &grid.props {
                let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click());
                let Some(pair) = results.pair(character, prop).filter(|_| ui.is_rect_visible(rect)) else { continue };
                paint_cell(pair, thumbnails, rect, response.hovered(), ui);
                let response = widgets::named(response, &format!("Picture of {}", results.title(pair)));
                if response.on_hover_ui(|ui| tip(results, pair, ui)).clicked() {
                    clicked = Some(pair);
                }
            }
        });
    }
    clicked
}

fn paint_cell(pair: &Pair, thumbnails: &mut HashMap<[usize; 2], TextureHandle>, rect: Rect, is_hovered: bool, ui: &Ui) {
    let painter = ui.painter();
    painter.rect_filled(rect, 0.0, ui.visuals().extreme_bg_color);
    if let Some(pictures) = pair.trial.as_ref().ok().and_then(|trial| trial.pictures.as_ref()) {
        let texture = thumbnails.entry([pair.character, pair.prop]).or_insert_with(|| {
            // egui has no mipmaps, so the picture is made as small as it is shown.
            let side = (rect.width() * ui.pixels_per_point()).round() as u32;
            let small = image::imageops::thumbnail(&pictures.whole, side, side);
            let pixels = ColorImage::from_rgba_unmultiplied([side as usize; 2], &small);
            ui.ctx().load_texture("pair", pixels, egui::TextureOptions::LINEAR)
        });
        painter.image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
    let label = painter.layout_no_wrap(pair.label(), FontId::proportional(11.0), colour(pair, ui));
    let plate = Align2::LEFT_BOTTOM.anchor_size(rect.left_bottom() + vec2(6.0, -4.0), label.size());
    painter.rect_filled(plate.expand2(vec2(3.0, 1.0)), 3.0, ui.visuals().window_fill);
    painter.galley(plate.min, label, Color32::WHITE);
    if is_hovered {
        painter.rect_stroke(rect, 0.0, egui::Stroke::new(2.0, theme::ACCENT), egui::StrokeKind::Inside);
    }
}

#[cfg(test)]
mod tests {
    use crate::app::ui::tests::Desk;

    #[test]
    fn dropped_props_are_swept_and_a_click_opens_the_pair() {
        let mut desk = Desk::open("demo:hero.glb");
        desk.turn_to("Weapons", "Sweep");
        desk.click("List hero as a character");
        for prop in ["demo:sword.glb", "demo:gone.glb"] {
            desk.bench().receive(prop.into());
        }
        desk.settle();
        desk.type_into("Clips", "idle");
        desk.click("Try 2 pairs");
        assert!(desk.shows("2 pairs: 1 broken") && desk.bench().scene().props.is_empty());

        desk.click("Picture of hero with sword");
        assert_eq!(desk.bench().scene().props[0].name, "sword");
        assert!(desk.bench().title().contains("idle") && desk.shows("hero with gone"), "the results stay");
    }
}
