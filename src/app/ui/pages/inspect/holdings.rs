//! What is shown when nothing is selected: the props, and how to add one.

use egui::Ui;

use crate::app::session::desktop;
use crate::app::ui::actions::Action;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::widgets;
use crate::picture::view::Subject;
use crate::scene::PropId;

pub(super) fn show(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let scene = view.scene;
    widgets::section(ui, "Holds");
    for (id, prop) in PropId::enumerate(&scene.props) {
        if widgets::item(ui, false, format!("Adjust {}", prop.name), &scene.sockets[prop.socket].name).clicked() {
            edits.select(Subject::Prop(id));
        }
    }
    if scene.props.is_empty() {
        let hint = desktop::invitation(
            "Drop a weapon's model on the window. It is sized, turned and put in the hand by its shape.",
            "Choose a weapon's model. It is sized, turned and put in the hand by its shape.",
        );
        widgets::hint(ui, hint);
    }
    if widgets::primary(ui, "Put a prop in a hand…").clicked() {
        edits.perform(Action::Attach);
    }
}
