//! The Check page's notes, each pinned to a frame and a place.

use egui::{Key, TextEdit, Ui};
use glam::Vec3;

use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::widgets;
use crate::picture::view::{Highlight, Subject};
use crate::scene::document::check::Note;
use crate::scene::document::{FrameNumber, rounded};
use crate::tools::audit;

/// Places are kept to a millimetre.
const DECIMALS: i32 = 3;

#[derive(Default)]
pub(super) struct Notes {
    typed: String,
    /// A place in the scene's list.
    pub selected: Option<usize>,
}

impl Notes {
    /// Says whether a note was chosen.
    pub fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) -> bool {
        let before = self.selected;
        widgets::section(ui, "Notes");
        let field = TextEdit::singleline(&mut self.typed).hint_text("Click a place, write a note, press Enter");
        let field = widgets::named(ui.add(field.desired_width(f32::INFINITY)), "New note");
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !self.typed.trim().is_empty() {
            let note = note_here(view, std::mem::take(&mut self.typed).trim());
            edits.cue(Cue::Show(audit::of_note(view.scene, &note).moment));
            self.selected = Some(edits.draft.notes.len());
            edits.draft.notes.push(note);
        }
        if field.has_focus() {
            let place =
                view.selection.map_or("the body; click a place in the view to pin it there".to_owned(), |subject| {
                    subject.name(view.scene).to_owned()
                });
            widgets::hint(ui, format!("It is pinned to this frame, at {place}."));
        }
        for (index, note) in edits.draft.notes.clone().iter().enumerate() {
            let finding = audit::of_note(view.scene, note);
            let when = match (&note.clip, note.frame) {
                (Some(clip), Some(frame)) => format!("{clip} {}", frame.0),
                (clip, _) => clip.clone().unwrap_or_default(),
            };
            if widgets::item(ui, self.selected == Some(index), &note.text, &when).on_hover_text(&note.text).clicked() {
                self.selected = Some(index);
                edits.cue(Cue::Show(finding.moment));
            }
            if self.selected == Some(index) {
                self.edit(index, edits, ui);
            }
        }
        self.selected.is_some() && self.selected != before
    }

    fn edit(&mut self, index: usize, edits: &mut Edits, ui: &mut Ui) {
        let notes = &mut edits.draft.notes;
        if let Some(text) = widgets::text(ui, "Text", &notes[index].text, "").filter(|text| !text.is_empty()) {
            notes[index].text = text;
        }
        if widgets::row_button(ui, "Remove note") {
            notes.remove(index);
            self.selected = None;
        }
    }

    /// The chosen note, while its moment is shown.
    pub fn highlight(&self, view: &View) -> Option<Highlight> {
        let finding = audit::of_note(view.scene, view.scene.document.notes.get(self.selected?)?);
        finding.highlight().filter(|_| view.moment() == finding.moment)
    }
}

/// A note on the nearest whole frame, at the vertex that was clicked, or else at what is selected.
fn note_here(view: &View, text: &str) -> Note {
    let moment = view.moment();
    let clip = view.clip();
    let mut note = Note {
        text: text.to_owned(),
        clip: clip.map(|clip| clip.name.clone()),
        frame: clip.map(|clip| FrameNumber(clip.frame_at(moment.time).round())),
        place: None,
        mirror: moment.mirror,
        in_place: moment.in_place,
    };
    let scene = view.scene;
    let frame = scene.evaluate(audit::of_note(scene, &note).moment);
    let of_subject = |subject: Subject| match subject {
        Subject::Prop(prop) => {
            frame.props[prop].world.transform_point3(scene.props[prop].geometry.parts().own.bounds().centre())
        }
        _ => Vec3::from(subject.world(&frame).translation),
    };
    let vertex = view.viewport.vertex.and_then(|vertex| vertex.position(scene, &frame));
    note.place = vertex.or(view.selection.map(of_subject)).map(|place| rounded(place, DECIMALS));
    note
}
