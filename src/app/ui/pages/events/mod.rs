//! The Events page: what happens when in the clip that is playing.

mod moves;

use egui::Ui;

use super::Page;
use crate::app::ui::actions::Action;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::timeline::add_event;
use crate::app::ui::widgets;
use crate::picture::view::Overlay;
use crate::scene::document::{self, Document};
use crate::scene::{ClipId, Scene, Section};

/// How long a new range lasts.
const NEW_RANGE_SECONDS: f64 = 0.2;

pub(super) struct Events;

impl Page for Events {
    fn title(&self) -> &'static str {
        "Events"
    }

    fn uses_selection(&self) -> bool {
        true
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let scene = view.scene;
        unusable(scene, edits.draft, ui);
        let Some(clip) = view.moment().clip_id() else {
            return widgets::hint(ui, "Play a clip to mark its footsteps and hits, or to draw a prop in it.");
        };
        widgets::title(ui, &scene.clips[clip].name, "Clip");
        widgets::section(ui, "Events");
        list(view, edits, clip, ui);
        ui.horizontal_wrapped(|ui| tools(view, edits, clip, ui));
        if !scene.props.is_empty() && scene.events(view.moment()).iter().any(|event| event.until.is_some()) {
            Action::Show(Overlay::Sweep).button(view, edits, ui, "Show the prop's sweep in each range");
        }
        moves::show(view, edits, clip, ui);
    }
}

/// Events that lie outside their clip, or whose clip is gone.
fn unusable(scene: &Scene, document: &mut Document, ui: &mut Ui) {
    for problem in scene.problems.iter().filter(|problem| problem.section == Section::Events) {
        widgets::notice(ui, ui.visuals().error_fg_color, problem.error.message());
        let place = problem.entry().and_then(|place| place.parse().ok()).filter(|&place| place < document.events.len());
        if let Some(place) = place
            && ui.button("Remove that event").clicked()
        {
            document.events.remove(place);
        }
    }
}

fn list(view: &View, edits: &mut Edits, id: ClipId, ui: &mut Ui) {
    let clip = &view.scene.clips[id];
    let mut removed = None;
    for (line, event) in view.scene.events(view.moment()).into_iter().enumerate() {
        let entry = event.entry.and_then(|place| edits.draft.events.get_mut(place));
        match entry {
            Some(entry) if view.scene.clip_named(&entry.clip) == Ok(id) => {
                let outcome =
                    ui.push_id(event.entry, |ui| ui.horizontal(|ui| editor(entry, clip.end_frames(), ui)).inner);
                match outcome.inner {
                    Some(Edited::Frame(frame)) => edits.cue(Cue::Seek(clip.time_of(frame))),
                    Some(Edited::Removed) => removed = event.entry,
                    None => {}
                }
            }
            _ => {
                let origin = entry.map_or("its file", |entry| &entry.clip);
                let note = format!("frame {:.0}, from {origin}", clip.frame_at(event.time));
                if ui.push_id(("inherited", line), |ui| widgets::item(ui, false, &event.name, &note)).inner.clicked() {
                    edits.cue(Cue::Seek(event.time));
                }
            }
        }
    }
    if let Some(place) = removed {
        edits.draft.events.remove(place);
    }
}

enum Edited {
    Frame(f64),
    Removed,
}

/// One line: the name, the frames, and a button that removes the event.
fn editor(event: &mut document::Event, [start, end]: [f64; 2], ui: &mut Ui) -> Option<Edited> {
    const FRAME_WIDTH: f32 = 44.0;
    let gap = 4.0;
    widgets::set_gaps(ui, gap, 4.0);
    let name_width = ui.available_width() - 2.0 * FRAME_WIDTH - 34.0 - 3.0 * gap;
    let name = event.name.clone();
    if let Some(new) =
        widgets::text_field(ui, &format!("Name of {name}"), &name, "", name_width).filter(|new| !new.is_empty())
    {
        event.name = new;
    }
    let mut first = event.frame.or(event.frames.map(|[first, _]| first))?.0;
    let mut last = event.frames.map(|[_, last]| last.0);
    let mut edited = None;
    if widgets::field(
        ui,
        &format!("Frame of {name}"),
        &mut first,
        widgets::WHOLE,
        start..=last.unwrap_or(end),
        FRAME_WIDTH,
    )
    .changed()
    {
        edited = Some(Edited::Frame(first));
    }
    match &mut last {
        Some(last) => {
            if widgets::field(ui, &format!("Last frame of {name}"), last, widgets::WHOLE, first..=end, FRAME_WIDTH)
                .changed()
            {
                edited = Some(Edited::Frame(*last));
            }
        }
        None => ui.add_space(FRAME_WIDTH + gap),
    }
    event.set_frames(first, last);
    if widgets::named(ui.small_button("×"), &format!("Remove {name}")).clicked() {
        edited = Some(Edited::Removed);
    }
    edited
}

fn tools(view: &View, edits: &mut Edits, id: ClipId, ui: &mut Ui) {
    let scene = view.scene;
    let clip = &scene.clips[id];
    let frame = clip.nearest_frame(view.moment().time);
    if ui.button("Add an event").on_hover_text("An instant at the playhead").clicked() {
        add_event(scene, edits.draft, id, "event", frame);
    }
    if ui.button("Add a range").on_hover_text("From the playhead, or between the timeline's yellow handles").clicked() {
        let from_playhead = [view.moment().time, view.moment().time + NEW_RANGE_SECONDS];
        let [first, last] = view.player.range.unwrap_or(from_playhead).map(|time| clip.nearest_frame(time));
        let place = add_event(scene, edits.draft, id, "hit", first);
        edits.draft.events[place].set_frames(first, Some(last));
    }
    let landings = scene.footfalls(id).contacts.iter().filter(|contact| contact.is_landing);
    let button = ui.add_enabled(landings.clone().next().is_some(), egui::Button::new("Footsteps from contacts"));
    let button = button.on_hover_text("An event wherever a foot lands, in place of the clip's own footsteps");
    if button.on_disabled_hover_text("No foot lands in this clip").clicked() {
        let names: Vec<String> = (0..scene.anatomy().legs.len()).map(|leg| scene.footstep_name(leg)).collect();
        edits.draft.events.retain(|event| !(names.contains(&event.name) && scene.clip_named(&event.clip) == Ok(id)));
        for contact in landings {
            add_event(scene, edits.draft, id, &names[contact.leg], clip.nearest_frame(contact.time));
        }
    }
}
