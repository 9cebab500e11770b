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
/// The left panel goes down beside the timeline only if it leaves that this wide.
const NARROWEST_TIMELINE: f32 = 660.0;
/// In a window that is this tall, the Edit workspace starts with its curves.
const TALL: f32 = 800.0;

impl Workbench {
    pub(super) fn lay_out(&mut self, ui: &mut Ui) {
        let window = ui.max_rect().size();
        let is_resized = self.settings.window != <[f32; 2]>::from(window);
        self.settings.window = window.into();
        Panel::top("menu").frame(padded(6, 4)).show(ui, |ui| self.lend(|_, view, edits| menu::bar(view, edits, ui)));
        Panel::bottom("status").frame(padded(10, 2)).show(ui, |ui| {
            let clip = self.player.moment(&self.session.scene).clip_id();
            self.status.show(&self.session, clip, &self.look, self.jobs.progress(), ui);
        });
        // This depends on the window alone, so that nothing jumps while a panel is dragged wider.
        let is_wide = window.x * (1.0 - WIDEST_SHARE / 1.2) >= NARROWEST_TIMELINE;
        if is_wide {
            self.show_left_panel(is_resized, ui);
        }
        self.show_time(ui);
        if !is_wide {
            self.show_left_panel(is_resized, ui);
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

    fn show_left_panel(&mut self, is_resized: bool, ui: &mut Ui) {
        let [window, _] = self.settings.window;
        if self.panels.pages.workspace() != Workspace::Preview {
            let panel = Panel::left("lists").frame(Frame::NONE).default_size(self.settings.left_panel);
            let shown = panel
                .size_range(NARROWEST_LISTS..=(window * WIDEST_SHARE).max(NARROWEST_LISTS))
                .show(ui, |ui| widgets::confined(ui, |ui| self.show_lists(ui)));
            self.settings.left_panel = shown.response.rect.width();
            return;
        }
        // The grid keeps its share of a window that is resized.
        let widths = Rangef::new(NARROWEST_LISTS, (window * WIDEST_GRID_SHARE).max(NARROWEST_LISTS));
        let width = widths.clamp((self.settings.grid_share * window).round());
        let panel = Panel::left("grid").frame(padded(8, 6)).default_size(width);
        let shown =
            panel.size_range(if is_resized { Rangef::point(width) } else { widths }).show(ui, |ui| self.show_clips(ui));
        if (shown.response.rect.width() - width).abs() > 1.0 {
            self.settings.grid_share = shown.response.rect.width() / window;
        }
    }

    fn show_lists(&mut self, ui: &mut Ui) {
        if self.panels.pages.workspace().outlines().is_empty() {
            CentralPanel::no_frame().frame(padded(8, 6)).show(ui, |ui| self.show_clips(ui));
            return;
        }
        let tallest = (ui.available_height() - 110.0).max(90.0);
        let top = Panel::top("clips")
            .frame(padded(8, 6))
            .resizable(true)
            .default_size(self.settings.clip_list)
            .size_range(90.0..=tallest)
            .show(ui, |ui| self.show_clips(ui));
        self.settings.clip_list = top.response.rect.height();
        CentralPanel::no_frame().frame(padded(8, 6)).show(ui, |ui| {
            self.lend(|panels, view, edits| panels.outliner.show(view, edits, ui));
        });
    }

    fn show_clips(&mut self, ui: &mut Ui) {
        widgets::confined(ui, |ui| self.lend(|panels, view, edits| panels.clips.show(view, edits, ui)));
    }

    fn show_time(&mut self, ui: &mut Ui) {
        if self.shows_curves() {
            let height = ui.available_height();
            Panel::bottom("curves")
                .frame(padded(10, 6))
                .resizable(true)
                .default_size(0.26 * height)
                .size_range(90.0..=(0.55 * height).max(90.0))
                .show(ui, |ui| {
                    widgets::confined(ui, |ui| {
                        self.lend(|panels, view, edits| panels.timeline.show_curves(view, edits, ui))
                    })
                });
        }
        Panel::bottom("time").frame(padded(10, 6)).show(ui, |ui| {
            self.lend(|_, view, edits| transport::bar(view, edits, ui));
            self.lend(|panels, view, edits| {
                let marks = view.moment().clip_id().into_iter();
                let marks = marks.flat_map(|clip| panels.pages.iter().map(move |page| (page, clip)));
                let annotations = Annotations {
                    marks: marks.flat_map(|(page, clip)| page.marks(view, clip, ui)).collect(),
                    has_range: panels.pages.open().uses_range(),
                };
                panels.timeline.show(view, edits, &annotations, ui);
            });
        });
    }

    fn show_right_panel(&mut self, ui: &mut Ui) {
        let [window, _] = self.settings.window;
        // The welcome goes with the first edit, as its work is then done.
        self.welcomes &= !self.session.is_modified();
        let welcomes =
            self.welcomes && self.panels.pages.workspace() == Workspace::Preview && self.look.subject.is_none();
        let shown = Panel::right("pages")
            .frame(padded(10, 6))
            .default_size(self.settings.right_panel)
            .size_range(NARROWEST_PAGE..=(window * WIDEST_SHARE).max(NARROWEST_PAGE))
            .show(ui, |ui| {
                widgets::confined(ui, |ui| match welcomes {
                    true => self.welcomes &= !self.lend(|_, view, edits| welcome::show(view, edits, ui)),
                    false => self.lend(|panels, view, edits| panels.pages.show(view, edits, ui)),
                })
            });
        self.settings.right_panel = shown.response.rect.width();
    }
}

fn padded(x: i8, y: i8) -> Frame {
    Frame::NONE.inner_margin(Margin::symmetric(x, y))
}
