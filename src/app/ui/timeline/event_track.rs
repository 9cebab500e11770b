//! The track under the ruler, on which a clip's events and its props' moves are added, dragged and renamed.

use egui::{
    Align2, Color32, CursorIcon, FontId, Key, Painter, Rangef, Rect, Response, Sense, Shape, Stroke, TextEdit, Ui,
    UiBuilder, pos2, vec2,
};

use super::scale::Scale;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::widgets;
use crate::scene::document::{self, Document, FrameNumber};
use crate::scene::{ClipId, PropId, Scene};

const HEIGHT: f32 = 22.0;
/// How near to a mark the pointer has to be, in points.
const REACH: f32 = 6.0;
const INSTANT: Color32 = Color32::from_rgb(240, 196, 84);
const RANGE: Color32 = Color32::from_rgb(232, 96, 84);
const MOVE: Color32 = Color32::from_rgb(64, 200, 180);

/// Where the document has a mark.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Entry {
    Event(usize),
    Move(PropId, usize),
}

struct Mark {
    label: String,
    time: f64,
    until: Option<f64>,
    colour: Color32,
    /// `None` for what a model's file says, which cannot be changed.
    entry: Option<Entry>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Whole,
    Start,
    End,
}

enum Drag {
    /// `frames` are those that the entry had when it was grabbed.
    Mark { entry: Entry, part: Part, frames: [f64; 2] },
    /// A new range, and its place among the events once the pointer has left its first frame.
    NewRange(Option<usize>),
}

struct Renaming {
    event: usize,
    text: String,
    has_had_focus: bool,
}

#[derive(Default)]
pub(super) struct EventTrack {
    /// With the frame at which it began.
    drag: Option<(Drag, f64)>,
    renaming: Option<Renaming>,
    /// What the open menu is about: an entry, or else a frame.
    menu: (Option<Entry>, f64),
}

impl EventTrack {
    /// Takes the track's room when there is no clip, so that the viewport keeps its size.
    pub fn show_empty(ui: &mut Ui) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        ui.painter().rect_filled(rect, 5.0, ui.visuals().extreme_bg_color);
    }

    pub fn show(&mut self, view: &View, edits: &mut Edits, clip: ClipId, scale: &Scale, ui: &mut Ui) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
        let response = widgets::named(response, "Event track");
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 5.0, ui.visuals().extreme_bg_color);
        let marks = marks(view, clip);
        if marks.is_empty() {
            let text = "Double-click to mark an event, or drag to mark a range";
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(11.0),
                ui.visuals().weak_text_color(),
            );
        }
        for (place, mark) in marks.iter().enumerate() {
            let next = marks[place + 1..].iter().map(|next| scale.x(next.time)).next();
            draw(&painter, ui, mark, scale, rect, next.unwrap_or(rect.right()));
        }
        painter.vline(scale.x(view.moment().time), rect.y_range(), Stroke::new(1.0, crate::app::ui::theme::ACCENT));
        self.interact(view, edits, clip, &marks, scale, &response);
        response.context_menu(|ui| self.menu(view.scene, edits, clip, ui));
        self.rename(edits, &marks, scale, rect, ui);
    }

    fn interact(
        &mut self,
        view: &View,
        edits: &mut Edits,
        id: ClipId,
        marks: &[Mark],
        scale: &Scale,
        response: &Response,
    ) {
        let scene = view.scene;
        let clip = &scene.clips[id];
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
        let frame_at = |x: f32| clip.nearest_frame(scale.time(x));
        let frame = frame_at(pointer.x);
        let under = mark_at(marks, scale, pointer.x);
        let entry = under.and_then(|(mark, _)| mark.entry);
        if let Some((mark, part)) = under.filter(|_| self.drag.is_none()) {
            let icon = if part == Part::Whole { CursorIcon::Grab } else { CursorIcon::ResizeHorizontal };
            let origin = if mark.entry.is_some() { "" } else { ", from the clip's file" };
            response.ctx.set_cursor_icon(if mark.entry.is_some() { icon } else { CursorIcon::Default });
            response.clone().on_hover_text_at_pointer(format!(
                "{}: frame {:.0}{origin}",
                mark.label,
                clip.frame_at(mark.time)
            ));
        }
        if response.secondary_clicked() {
            self.menu = (entry, frame);
        } else if response.double_clicked() {
            match (under, entry) {
                (None, _) => self.add(scene, edits, id, frame),
                (_, Some(Entry::Event(event))) => self.start_renaming(edits.draft, event),
                _ => {}
            }
        } else if response.clicked() {
            edits.cue(Cue::Seek(under.map_or(clip.time_of(frame), |(mark, _)| mark.time)));
        }

        if response.drag_started_by(egui::PointerButton::Primary) {
            let pressed = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer).x;
            let drag = match mark_at(marks, scale, pressed) {
                None => Some(Drag::NewRange(None)),
                Some((mark, part)) => mark
                    .entry
                    .and_then(|entry| Some(Drag::Mark { entry, part, frames: frames_of(scene, edits.draft, entry)? })),
            };
            self.drag = drag.map(|drag| (drag, frame_at(pressed)));
        }
        match &mut self.drag {
            Some((Drag::Mark { entry, part, frames }, grabbed)) => {
                shift(scene, edits.draft, *entry, *part, *frames, frame - *grabbed);
            }
            Some((Drag::NewRange(place), grabbed)) if place.is_some() || frame != *grabbed => {
                let place = *place.get_or_insert_with(|| add_event(scene, edits.draft, id, "range", frame));
                if let Some(event) = edits.draft.events.get_mut(place) {
                    event.set_frames(frame.min(*grabbed), Some(frame.max(*grabbed)));
                }
            }
            _ => {}
        }
        if self.drag.is_some() {
            edits.cue(Cue::Seek(clip.time_of(frame)));
        }
        if !response.dragged()
            && let Some((Drag::NewRange(Some(event)), _)) = self.drag.take()
        {
            self.start_renaming(edits.draft, event);
        }
    }

    fn add(&mut self, scene: &Scene, edits: &mut Edits, clip: ClipId, frame: f64) {
        let event = add_event(scene, edits.draft, clip, "event", frame);
        self.start_renaming(edits.draft, event);
    }

    fn menu(&mut self, scene: &Scene, edits: &mut Edits, clip: ClipId, ui: &mut Ui) {
        match self.menu {
            (None, frame) => {
                if ui.button(format!("Add an event at frame {frame}")).clicked() {
                    self.add(scene, edits, clip, frame);
                }
            }
            (Some(Entry::Event(event)), _) => {
                if ui.button("Rename").clicked() {
                    self.start_renaming(edits.draft, event);
                }
                if ui.button("Remove").clicked() && event < edits.draft.events.len() {
                    edits.draft.events.remove(event);
                }
            }
            (Some(Entry::Move(prop, place)), _) => {
                let prop = scene.props.get(prop.index()).and_then(|prop| edits.draft.props.get_mut(&prop.name));
                if ui.button("Remove").clicked()
                    && let Some(prop) = prop.filter(|prop| place < prop.moves.len())
                {
                    prop.moves.remove(place);
                }
            }
        }
    }

    fn start_renaming(&mut self, document: &Document, event: usize) {
        let renaming = |entry: &document::Event| Renaming { event, text: entry.name.clone(), has_had_focus: false };
        self.renaming = document.events.get(event).map(renaming);
    }

    /// A field over the event that is being renamed.
    fn rename(&mut self, edits: &mut Edits, marks: &[Mark], scale: &Scale, track: Rect, ui: &mut Ui) {
        const WIDTH: f32 = 130.0;
        let Some(renaming) = &mut self.renaming else { return };
        // A new event has its mark from the next frame on.
        let Some(mark) = marks.iter().find(|mark| mark.entry == Some(Entry::Event(renaming.event))) else {
            self.renaming.take_if(|renaming| renaming.has_had_focus || renaming.event >= edits.draft.events.len());
            return;
        };
        let left = (scale.x(mark.time) + REACH).min(track.right() - WIDTH).max(track.left());
        let mut over =
            ui.new_child(UiBuilder::new().max_rect(Rect::from_x_y_ranges(left..=left + WIDTH, track.y_range())));
        let mut field = TextEdit::singleline(&mut renaming.text).desired_width(WIDTH).show(&mut over);
        let response = widgets::named((*field.response).clone(), "Name of the event");
        if !renaming.has_had_focus {
            renaming.has_had_focus = true;
            response.request_focus();
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
            field.state.store(ui.ctx(), response.id);
        } else if !response.has_focus() {
            let name = renaming.text.trim();
            if let Some(event) = edits.draft.events.get_mut(renaming.event)
                && !name.is_empty()
                && !ui.input(|input| input.key_pressed(Key::Escape))
            {
                name.clone_into(&mut event.name);
            }
            self.renaming = None;
        }
    }
}

/// Adds an instant, and gives its place among the document's events.
pub(in crate::app::ui) fn add_event(
    scene: &Scene,
    document: &mut Document,
    clip: ClipId,
    name: &str,
    frame: f64,
) -> usize {
    let clip = scene.clips[clip].name.clone();
    document.events.push(document::Event {
        clip,
        name: name.to_owned(),
        frame: Some(FrameNumber(frame)),
        frames: None,
    });
    document.events.len() - 1
}

/// In the order of their times.
fn marks(view: &View, clip: ClipId) -> Vec<Mark> {
    let scene = view.scene;
    let mut marks = Vec::new();
    for event in scene.events(view.moment()) {
        let colour = if event.until.is_some() { RANGE } else { INSTANT };
        let entry = event.entry.map(Entry::Event);
        marks.push(Mark { label: event.name, time: event.time, until: event.until, colour, entry });
    }
    for (id, prop) in PropId::enumerate(&scene.props) {
        for change in prop.moves.of(Some(clip)).iter().filter(|change| change.time >= 0.0) {
            marks.push(Mark {
                label: format!("{} to {}", prop.name, scene.sockets[prop.moves.mount(change).socket].name),
                time: change.time,
                until: (change.blend > 0.0).then_some(change.time + change.blend),
                colour: MOVE,
                entry: change.entry.map(|place| Entry::Move(id, place)),
            });
        }
    }
    marks.sort_by(|a, b| a.time.total_cmp(&b.time));
    marks
}

/// The mark under the pointer. An instant or the end of a range wins over the body of a range.
fn mark_at<'a>(marks: &'a [Mark], scale: &Scale, x: f32) -> Option<(&'a Mark, Part)> {
    let mut handles = Vec::new();
    for mark in marks {
        match mark.until {
            None => handles.push((mark, Part::Whole, mark.time)),
            Some(until) => handles.extend([(mark, Part::End, until), (mark, Part::Start, mark.time)]),
        }
    }
    let distance = |time: f64| (scale.x(time) - x).abs();
    let nearest = handles.into_iter().min_by(|a, b| distance(a.2).total_cmp(&distance(b.2)));
    let on_handle = nearest.filter(|&(_, _, time)| distance(time) < REACH).map(|(mark, part, _)| (mark, part));
    let covers = |mark: &&Mark| mark.until.is_some_and(|until| (scale.x(mark.time)..scale.x(until)).contains(&x));
    on_handle.or_else(|| marks.iter().rfind(covers).map(|mark| (mark, Part::Whole)))
}

/// An entry's first and last frame, as the document has them.
fn frames_of(scene: &Scene, document: &Document, entry: Entry) -> Option<[f64; 2]> {
    match entry {
        Entry::Event(place) => {
            let event = document.events.get(place)?;
            Some(event.frames.or(event.frame.map(|frame| [frame; 2]))?.map(|frame| frame.0))
        }
        Entry::Move(prop, place) => {
            let change = document.props.get(&scene.props[prop].name)?.moves.get(place)?;
            let first = change.frame?.0;
            Some([first, first + change.blend.map_or(0.0, |blend| blend.0)])
        }
    }
}

/// Moves a part of an entry by some frames, within the clip that has it, which may be the take of the one in view.
fn shift(
    scene: &Scene,
    document: &mut Document,
    entry: Entry,
    part: Part,
    [first, last]: [f64; 2],
    by: f64,
) -> Option<()> {
    let shifted = |clip: &str| {
        let [start, end] = scene.clips[scene.clip_named(clip).ok()?].end_frames();
        Some(match part {
            Part::Whole => [first, last].map(|frame| frame + by.min(end - last).max(start - first)),
            Part::Start => [(first + by).min(last).min(end).max(start), last],
            Part::End => [first, (last + by).min(end).max(first)],
        })
    };
    match entry {
        Entry::Event(place) => {
            let event = document.events.get_mut(place)?;
            let [first, last] = shifted(&event.clip)?;
            event.set_frames(first, event.frames.map(|_| last));
        }
        Entry::Move(prop, place) => {
            let change = document.props.get_mut(&scene.props.get(prop.index())?.name)?.moves.get_mut(place)?;
            let [first, last] = shifted(&change.clip)?;
            change.frame = Some(FrameNumber(first));
            change.blend = (last > first).then_some(FrameNumber(last - first));
        }
    }
    Some(())
}

/// Its label may run up to `room`.
fn draw(painter: &Painter, ui: &Ui, mark: &Mark, scale: &Scale, track: Rect, room: f32) {
    let colour = if mark.entry.is_some() { mark.colour } else { mark.colour.gamma_multiply(0.55) };
    let start = pos2(scale.x(mark.time), track.center().y);
    match mark.until {
        Some(until) => {
            let span = Rangef::new(start.x, scale.x(until).max(start.x + 2.0));
            let band = Rect::from_x_y_ranges(span, track.y_range().shrink(3.0));
            painter.rect_filled(band, 3.0, colour.gamma_multiply(0.45));
            for x in [span.min, span.max] {
                painter.vline(x, band.y_range(), Stroke::new(2.0, colour));
            }
        }
        None => {
            let corners =
                [vec2(0.0, -6.0), vec2(5.0, 0.0), vec2(0.0, 6.0), vec2(-5.0, 0.0)].map(|corner| start + corner);
            painter.add(Shape::convex_polygon(corners.to_vec(), colour, Stroke::NONE));
        }
    }
    let text_room = Rect::from_x_y_ranges(start.x..=room - REACH, track.y_range());
    let ink = ui.visuals().strong_text_color();
    let at = start + vec2(8.0, 0.0);
    painter.with_clip_rect(text_room).text(at, Align2::LEFT_CENTER, &mark.label, FontId::proportional(11.0), ink);
}
