//! Actions as buttons and items of menus.

use egui::{Button, Ui};

use super::actions::Action;
use super::modes::Follow;
use super::panel::{Edits, View};
use super::widgets;
use crate::picture::view::{NamedView, Subject};

impl Action {
    pub fn is_possible(self, view: &View) -> bool {
        match self {
            Self::Open | Self::Quit | Self::Help | Self::Shade(_) | Self::Quality(_) | Self::Theme { .. } => true,
            Self::Enter(_) | Self::ListClips(_) => true,
            Self::Undo => view.session.can_undo(),
            Self::Redo => view.session.can_redo(),
            Self::Remove => matches!(view.selection, Some(Subject::Socket(_) | Subject::Prop(_))),
            Self::View(NamedView::FirstPerson) | Self::SplitView => view.scene.viewpoint().is_some(),
            Self::View(NamedView::Sights) => view.scene.props.iter().any(|prop| prop.sights.is_some()),
            Self::Follow(Follow::Selection) => view.selection.is_some(),
            _ => !view.session.is_empty(),
        }
    }

    /// Whether it is a switch that is on.
    fn is_on(self, view: &View) -> bool {
        match self {
            Self::Mirror => view.player.chosen.mirror,
            Self::ListClips(is_list) => view.settings.lists_clips == is_list,
            Self::Curves => view.shows_curves,
            Self::Overlaid(is_overlaid) => view.look.compare_beside != is_overlaid,
            Self::SideBySide => view.look.beside_mirror,
            Self::Tool(tool) => view.viewport.gizmo.tool == tool,
            Self::WorldAxes => view.viewport.gizmo.is_global,
            Self::Snap => view.viewport.gizmo.snaps,
            Self::Show(overlay) => view.look.shows(overlay),
            Self::Shade(shading) => view.look.shading == shading,
            Self::Quality(quality) => view.look.quality == quality,
            Self::Theme { light } => view.settings.light_theme == light,
            Self::SplitView => view.look.split,
            Self::View(side) if side.is_first_person() => {
                (view.look.first_person || view.look.split) && view.look.down_sights == (side == NamedView::Sights)
            }
            Self::Orthographic => view.viewport.camera.orthographic,
            Self::Follow(follow) => view.viewport.follow == follow,
            _ => false,
        }
    }

    pub fn menu_item(self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let button = Button::new(self.name()).shortcut_text(self.shortcut(ui)).selected(self.is_on(view));
        if widgets::named(ui.add_enabled(self.is_possible(view), button), self.name()).clicked() {
            edits.perform(self);
        }
    }

    /// A menu's line for one of several actions, of which one is on.
    pub fn radio(self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let mut response =
            ui.add_enabled(self.is_possible(view), egui::RadioButton::new(self.is_on(view), self.name()));
        if let Some(explanation) = self.explanation() {
            response = response.on_hover_text(explanation);
        }
        if response.clicked() {
            edits.perform(self);
        }
    }

    pub fn button(self, view: &View, edits: &mut Edits, ui: &mut Ui, text: &str) {
        let button = Button::new(text).selected(self.is_on(view));
        if ui.add_enabled(self.is_possible(view), button).on_hover_text(self.tip(ui)).clicked() {
            edits.perform(self);
        }
    }
}
