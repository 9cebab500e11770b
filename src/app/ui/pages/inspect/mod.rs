//! The Inspect page: the selected bone, socket or prop, or else what the character holds.

mod bone;
mod fields;
mod grabs;
mod grip;
mod hold;
mod holdings;
mod off_hand;
mod parts;
mod pivot;
mod points;
mod prop;
mod sights;
mod socket;

use egui::Ui;

pub(in crate::app::ui) use self::pivot::pivot_menu;
use super::Page;
use crate::app::ui::panel::{Edits, View};
use crate::picture::view::Subject;
use crate::scene::fit::edits;

#[derive(Default)]
pub(in crate::app::ui) struct Inspect {
    bone: bone::BoneSheet,
    prop: prop::PropSheet,
}

impl Page for Inspect {
    fn title(&self) -> &'static str {
        "Inspect"
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        match view.selection {
            Some(Subject::Bone(bone)) => self.bone.show(view, edits, bone, ui),
            Some(Subject::Socket(socket)) => socket::show(view, edits, socket, ui),
            Some(Subject::Prop(prop)) => self.prop.show(view, edits, prop, ui),
            None if view.session.is_empty() => {}
            None => holdings::show(view, edits, ui),
        }
    }
}

/// Removes the selected prop, or the selected socket with what it holds.
pub(in crate::app::ui) fn remove_selection(view: &View, edits: &mut Edits) {
    let draft = &mut *edits.draft;
    match view.selection {
        Some(Subject::Prop(prop)) => edits::remove_prop(draft, &view.scene.props[prop].name),
        Some(Subject::Socket(socket)) => {
            let name = &view.scene.sockets[socket].name;
            draft.sockets.shift_remove(name);
            for (held, _) in view.scene.outfit.document.props.iter().filter(|(_, prop)| prop.socket == *name) {
                edits::remove_prop(draft, held);
            }
            for prop in draft.props.values_mut() {
                prop.off_hand.take_if(|off_hand| off_hand.socket == *name);
                prop.moves.retain(|change| change.socket != *name);
            }
        }
        Some(Subject::Bone(_)) | None => {}
    }
}
