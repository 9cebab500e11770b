//! Where the panels lie in each workspace.

use egui::{CentralPanel, Frame, Margin, Panel, Rangef, Ui};

use super::Workbench;
use crate::app::ui::timeline::Annotations;
use crate::app::ui::workspace::Workspace;
use crate::app::ui::{menu, toolbar, transport, welcome, widgets};

/// The most of the window's width that a side panel can take, and that the grid of clips can.
const WIDEST_SHARE: f32 = 0.4;
const WIDEST_GRID_SHARE: f32 = 0.6;
const NARROWEST_LISTS: f32 = 200.0;
const NARROWEST_PAGE: f32 = 300.0;
const NARROWEST_VIEWPORT: f32 = 160.0;
const SHORTEST_LIST: f32 = 90.0;
/// The settings have the panels' sizes for a window up to this size. In a larger one they grow with it, up to a point.
const PLAIN_WINDOW: [f32; 2] = [1440.0, 720.0];
const MOST_GROWTH: [f32; 2] = [1.25, 2.0];
/// The left panel goes down beside the timeline only if it leaves that this wide.
const NARROWEST_TIMELINE: f32 = 660.0;
/// In a window that is this tall, the Edit workspace starts with its curves.
const TALL: f32 = 860.0;

/// The width or the height of a panel that the user can drag, and that keeps its proportion when the window changes.
#[derive(Clone, Copy)]
struct Extent {
    /// What a setting is multiplied by.
    unit: f32,
    range: Rangef,
    points: f32,
}

impl Extent {
    fn new(setting: f32, unit: f32, least: f32, most: f32) -> Self {
        let range = Rangef::new(least, most.max(least));
        Self { unit, range, points: range.clamp((setting * unit).round()) }
    }

    /// egui would keep the size that the panel last had, so that is left to it only during a drag.
    fn given_to(self, panel: Panel, ui: &Ui) -> Panel {
        let may_be_dragged = ui.ctx().dragged_id().or(ui.ctx().drag_stopped_id()).is_some();
        let range = if may_be_dragged { self.range } else { Rangef::point(self.points) };
        panel.resizable(true).default_size(self.points).size_range(range)
    }

    /// Writes the size that the panel was dragged to, if it was, into its setting.
    fn keep(self, shown: f32, setting: &mut f32) {
        if (shown - self.points).abs() >= 1.0 {
            *setting = shown / self.unit;
        }
    }
}

impl Workbench {
    pub(super) fn lay_out(&mut self, ui: &mut Ui) {
        self.settings.window = ui.max_rect().size().into();
        Panel::top("menu").frame(padded(6, 4)).show(ui, |ui| self.lend(|_, view, edits| menu::bar(view, edits, ui)));
        Panel::bottom("status").frame(padded(10, 2)).show(ui, |ui| {
            let clip = self.player.moment(&self.session.scene).clip_id();
            self.status.show(&self.session, clip, &self.look, self.jobs.progress(), ui);
        });
        let goes_down = ui.available_width() - self.left_width().points >= NARROWEST_TIMELINE;
        if goes_down {
            self.show_left_panel(ui);
        }
        self.show_time(ui);
        if !goes_down {
            self.show_left_panel(ui);
        }
        self.show_right_panel(ui);
        Panel::top("tools").frame(padded(8, 5)).show(ui, |ui| {
            self.lend(|_, view, edits| toolbar::show(view, edits, ui));
        });
        CentralPanel::no_frame().show(ui, |ui| self.show_viewport(ui));
    }

    /// Whether the curves are under the timeline. They never come and go with the selection, which would move the view.
    pub(super) fn shows_curves(&self) -> bool {
        let workspace = self.panels.pages.workspace();
        let [_, height] = self.settings.window;
        self.curves[workspace as usize].unwrap_or(workspace == Workspace::Edit && height >= TALL)
    }

    /// How many times as large as in a plain window the panels are, across and down.
    fn growth(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.settings.window[axis] / PLAIN_WINDOW[axis]).clamp(1.0, MOST_GROWTH[axis]))
    }

    fn right_width(&self) -> Extent {
        let [window, _] = self.settings.window;
        Extent::new(self.settings.right_panel, self.growth()[0], NARROWEST_PAGE, window * WIDEST_SHARE)
    }

    fn left_width(&self) -> Extent {
        let [window, _] = self.settings.window;
        let room = window - self.right_width().points - NARROWEST_VIEWPORT;
        if self.panels.pages.workspace() == Workspace::Preview {
            Extent::new(self.settings.grid_share, window, NARROWEST_LISTS, room.min(window * WIDEST_GRID_SHARE))
        } else {
            Extent::new(self.settings.left_panel, self.growth()[0], NARROWEST_LISTS, room.min(window * WIDEST_SHARE))
        }
    }

    fn show_left_panel(&mut self, ui: &mut Ui) {
        let width = self.left_width();
        let is_grid = self.panels.pages.workspace() == Workspace::Preview;
        let panel = width.given_to(Panel::left(if is_grid { "grid" } else { "lists" }).frame(Frame::NONE), ui);
        let shown = panel.show(ui, |ui| widgets::confined(ui, |ui| self.show_lists(ui)));
        let setting = if is_grid { &mut self.settings.grid_share } else { &mut self.settings.left_panel };
        width.keep(shown.response.rect.width(), setting);
    }

    fn show_lists(&mut self, ui: &mut Ui) {
        if self.panels.pages.workspace().outlines().is_empty() {
            CentralPanel::no_frame().frame(padded(8, 6)).show(ui, |ui| self.show_clips(ui));
            return;
        }
        let tallest = ui.available_height() - SHORTEST_LIST;
        let height = Extent::new(self.settings.clip_list, self.growth()[1], SHORTEST_LIST, tallest);
        let top = height.given_to(Panel::top("clips").frame(padded(8, 6)), ui).show(ui, |ui| self.show_clips(ui));
        height.keep(top.response.rect.height(), &mut self.settings.clip_list);
        CentralPanel::no_frame().frame(padded(8, 6)).show(ui, |ui| {
            self.lend(|panels, view, edits| panels.outliner.show(view, edits, ui));
        });
    }

    fn show_clips(&mut self, ui: &mut Ui) {
        widgets::confined(ui, |ui| self.lend(|panels, view, edits| panels.clips.show(view, edits, ui)));
    }

    fn show_time(&mut self, ui: &mut Ui) {
        if self.shows_curves() {
            let [_, window] = self.settings.window;
            let height = Extent::new(self.settings.curves_share, window, SHORTEST_LIST, window / 2.0);
            let shown = height.given_to(Panel::bottom("curves").frame(padded(10, 6)), ui).show(ui, |ui| {
                widgets::confined(ui, |ui| {
                    self.lend(|panels, view, edits| panels.timeline.show_curves(view, edits, ui))
                })
            });
            height.keep(shown.response.rect.height(), &mut self.settings.curves_share);
        }
        Panel::bottom("time").frame(padded(10, 6)).show(ui, |ui| {
            self.lend(|_, view, edits| transport::bar(view, edits, ui));
            self.lend(|panels, view, edits| {
                let marks_of = |clip| panels.pages.iter().flat_map(|page| page.marks(view, clip, ui)).collect();
                let marks = view.moment().clip_id().map(marks_of).unwrap_or_default();
                let annotations = Annotations { marks, has_range: panels.pages.open().uses_range() };
                panels.timeline.show(view, edits, &annotations, ui);
            });
        });
    }

    fn show_right_panel(&mut self, ui: &mut Ui) {
        let width = self.right_width();
        // The welcome goes with the first edit, as its work is then done.
        self.welcomes &= !self.session.is_modified();
        let welcomes =
            self.welcomes && self.panels.pages.workspace() == Workspace::Preview && self.look.subject.is_none();
        let shown = width.given_to(Panel::right("pages").frame(padded(10, 6)), ui).show(ui, |ui| {
            widgets::confined(ui, |ui| match welcomes {
                true => self.welcomes &= !self.lend(|_, view, edits| welcome::show(view, edits, ui)),
                false => self.lend(|panels, view, edits| panels.pages.show(view, edits, ui)),
            })
        });
        width.keep(shown.response.rect.width(), &mut self.settings.right_panel);
    }
}

fn padded(x: i8, y: i8) -> Frame {
    Frame::NONE.inner_margin(Margin::symmetric(x, y))
}
