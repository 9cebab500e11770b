//! The ruler in the animator's frame numbers, with keys, cuts, findings, the range that plays and the playhead.

mod action_track;
mod contact_track;
mod curves;
mod event_track;
mod fix_keys;
mod scale;

use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, PointerButton, Rangef, Rect, Response, Sense, Shape, Stroke, Ui,
    pos2, vec2,
};

use self::curves::Curves;
use self::event_track::EventTrack;
pub(super) use self::event_track::add_event;
use self::scale::Scale;
use super::panel::{Edits, View};
use super::player::Cue;
use super::workspace::Workspace;
use super::{takes, theme, widgets};
use crate::app::session::desktop;
use crate::scene::{ClipId, Scene, SceneClip};

const HEIGHT: f32 = 58.0;
/// The room for the feet's contacts, and their colours on the left and on the right.
const CONTACTS: f32 = 8.0;
const FOOT_COLOURS: [Color32; 2] = [Color32::from_rgb(84, 160, 250), Color32::from_rgb(245, 150, 70)];
const RULER: f32 = 20.0;
const MARGIN: f32 = 14.0;
/// The fewest frames that zooming leaves in view.
const FEWEST_FRAMES: f64 = 8.0;
const HANDLE_REACH: f32 = 6.0;
const CUT_COLOURS: [[u8; 3]; 5] = [[70, 160, 150], [150, 110, 200], [200, 140, 70], [90, 150, 80], [200, 100, 130]];

#[derive(Clone, Copy)]
enum Drag {
    Playhead,
    /// One end of the range, while the other stays at this time.
    Range(f64),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub time: f64,
    pub colour: Color32,
}

/// What the pages want on the timeline.
pub(super) struct Annotations {
    pub marks: Vec<Mark>,
    /// Whether the handles of the range are there before one is set.
    pub has_range: bool,
}

#[derive(Default)]
pub(super) struct Timeline {
    /// The part of the clip that is in view, as shares of its length; by default all.
    zoom: Option<[f64; 2]>,
    clip: Option<ClipId>,
    drag: Option<Drag>,
    events: EventTrack,
    actions: action_track::ActionTrack,
    curves: Curves,
}

/// The playhead and the range, as the pointer has just left them.
#[derive(Clone, Copy)]
struct Handles {
    time: f64,
    range: Option<[f64; 2]>,
}

impl Timeline {
    pub fn show(&mut self, view: &View, edits: &mut Edits, annotations: &Annotations, ui: &mut Ui) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
        let response = widgets::named(response, "Timeline");
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 5.0, ui.visuals().extreme_bg_color);
        let has_actions = view.workspace == Workspace::Weapons && action_track::is_needed(view.scene);
        let has_contacts = view.workspace == Workspace::Edit && contact_track::is_needed(view.scene);
        let Some(id) = view.moment().clip_id() else {
            let text = if view.scene.clips.is_empty() {
                desktop::invitation(
                    "No clips. Drop a file with clips on the window.",
                    "No clips. Add some from the File menu.",
                )
            } else if view.player.awaited(view.scene).is_some() {
                "Retargeting…"
            } else {
                "Choose a clip to play it."
            };
            let ink = ui.visuals().weak_text_color();
            painter.text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(12.0), ink);
            EventTrack::show_empty(ui);
            if has_actions {
                self.actions.show(view, edits, None, ui);
            }
            if has_contacts {
                contact_track::background(ui);
            }
            return;
        };
        let clip = &view.scene.clips[id];
        if self.clip != Some(id) {
            self.clip = Some(id);
            self.zoom = None;
            self.events = EventTrack::default();
        }
        self.zoom(clip, &response, ui);
        let scale = self.scale(clip, rect);
        let whole = annotations.has_range.then_some([0.0, clip.duration]);
        let mut handles = Handles { time: view.player.chosen.time, range: view.player.range.or(whole) };
        self.interact(&mut handles, edits, clip, &scale, &response);

        let lane = Rangef::new(rect.top() + RULER + 2.0, rect.bottom() - 12.0 - CONTACTS);
        ruler(&painter, ui, clip, &scale, rect);
        cut_bands(&painter, ui, view.scene, id, &scale, lane);
        fade_band(&painter, ui, clip, &scale, lane);
        contact_bars(&painter, view, &scale, rect.bottom());
        key_marks(view, clip, &painter, &scale, rect.bottom() - 6.0 - CONTACTS);
        for &Mark { time, colour } in &annotations.marks {
            let tip = pos2(scale.x(time), lane.min + 10.0);
            let corners = vec![tip, tip + vec2(-5.0, -9.0), tip + vec2(5.0, -9.0)];
            painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
        }
        if let Some(range) = handles.range {
            range_handles(&painter, ui, range.map(|time| scale.x(time)), rect, lane);
        }
        playhead(&painter, clip, handles.time.min(clip.duration), &scale, rect);
        fix_keys::show(view, edits, id, &scale, lane, ui);
        self.events.show(view, edits, id, &scale, ui);
        if has_actions {
            self.actions.show(view, edits, Some((id, &scale)), ui);
        }
        if has_contacts {
            contact_track::show(view, edits, id, &scale, ui);
        }
    }

    /// Fills a panel that is as wide as the timeline with the curves of the selected bones.
    pub fn show_curves(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        match view.clip() {
            Some(clip) => {
                let scale = self.scale(clip, ui.max_rect());
                self.curves.show(view, edits, clip, &scale, ui);
            }
            None => widgets::hint(ui, "Play a clip to see the curves of its bones."),
        }
    }

    fn scale(&self, clip: &SceneClip, rect: Rect) -> Scale {
        let length = clip.duration.max(1.0 / clip.fps);
        Scale {
            span: rect.x_range().shrink(MARGIN),
            seconds: self.zoom.unwrap_or([0.0, 1.0]).map(|share| share * length),
        }
    }

    /// The wheel zooms about the pointer; sideways scrolling and the other buttons pan.
    fn zoom(&mut self, clip: &SceneClip, response: &Response, ui: &Ui) {
        let Some(pointer) = response.hover_pos().or(response.interact_pointer_pos()) else { return };
        let scroll = ui.input(|input| input.smooth_scroll_delta);
        let pinch = ui.input(|input| input.zoom_delta());
        let is_panning = response.dragged() && !response.dragged_by(PointerButton::Primary);
        let dragged = if is_panning { response.drag_delta().x } else { 0.0 };
        let [start, end] = self.zoom.unwrap_or([0.0, 1.0]);
        let narrowest = (FEWEST_FRAMES / (clip.duration * clip.fps)).min(1.0);
        let width = ((end - start) * f64::from((-scroll.y * 0.004).exp() / pinch)).clamp(narrowest, 1.0);
        let at = f64::from((pointer.x - response.rect.left()) / response.rect.width());
        let slide = f64::from((scroll.x + dragged) / response.rect.width());
        let start = (start + at * (end - start - width) - slide * width).clamp(0.0, 1.0 - width);
        self.zoom = (width < 1.0).then_some([start, start + width]);
    }

    fn interact(
        &mut self,
        handles: &mut Handles,
        edits: &mut Edits,
        clip: &SceneClip,
        scale: &Scale,
        response: &Response,
    ) {
        let context = &response.ctx;
        let is_down = context.input(|input| input.pointer.primary_down());
        let whole_frame = |x: f32| clip.time_of(clip.frame_at(scale.time(x)).round()).min(clip.duration);
        let range = handles.range;
        // The time of the range's other end, if there is a handle at `x`.
        let other_end = |x: f32| {
            let [start, end] = range?;
            let is_near = |time: f64| (scale.x(time) - x).abs() < HANDLE_REACH;
            if is_near(start) { Some(end) } else { is_near(end).then_some(start) }
        };
        if response.hover_pos().is_some_and(|pointer| other_end(pointer.x).is_some()) {
            context.set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        let is_primary = is_down || response.clicked() || response.drag_stopped_by(PointerButton::Primary);
        if is_primary && let Some(pointer) = response.interact_pointer_pos() {
            let pressed = context.input(|input| input.pointer.press_origin()).unwrap_or(pointer).x;
            let new_range = context.input(|input| input.modifiers.shift).then(|| whole_frame(pressed));
            let grabbed = other_end(pressed).or(new_range).map_or(Drag::Playhead, Drag::Range);
            let time = whole_frame(pointer.x);
            if let Drag::Range(other) = *self.drag.get_or_insert(grabbed) {
                handles.range = Some([time.min(other), time.max(other)]);
                edits.cue(Cue::Range(handles.range));
            }
            handles.time = time;
            edits.cue(Cue::Seek(time));
        }
        if !is_down {
            self.drag = None;
        }
    }
}

fn cut_bands(painter: &Painter, ui: &Ui, scene: &Scene, take: ClipId, scale: &Scale, lane: Rangef) {
    for (cut, [r, g, b]) in takes::cuts_of(scene, take).zip(CUT_COLOURS.into_iter().cycle()) {
        let cut = &scene.clips[cut];
        let [start, end] = cut.span_in(&scene.clips[take]);
        let band = Rect::from_x_y_ranges(scale.x(start)..=scale.x(end), lane);
        painter.rect_filled(band, 3.0, Color32::from_rgba_unmultiplied(r, g, b, 120));
        painter.with_clip_rect(band).text(
            pos2(band.left().max(painter.clip_rect().left()) + 5.0, lane.center()),
            Align2::LEFT_CENTER,
            &cut.name,
            FontId::proportional(11.0),
            ui.visuals().strong_text_color(),
        );
    }
}

/// A thin row for each leg, with a bar while its foot is down.
fn contact_bars(painter: &Painter, view: &View, scale: &Scale, bottom: f32) {
    let legs = &view.scene.anatomy().legs;
    let row = CONTACTS / legs.len().max(2) as f32;
    for contact in view.scene.contacts(view.moment()) {
        let top = bottom - 1.0 - CONTACTS + row * contact.leg as f32;
        let bar =
            Rect::from_x_y_ranges(scale.x(contact.time) - 1.0..=scale.x(contact.until) + 1.0, top..=top + row * 0.75);
        painter.rect_filled(bar, 1.0, FOOT_COLOURS[legs[contact.leg].limb.side as usize]);
    }
}

/// A ramp over the time in which a blend's second clip fades in.
fn fade_band(painter: &Painter, ui: &Ui, clip: &SceneClip, scale: &Scale, lane: Rangef) {
    let Some([start, end]) = clip.fade_span().map(|span| span.map(|time| scale.x(time))) else { return };
    let band = Rect::from_x_y_ranges(start..=end, lane);
    painter.rect_filled(band, 2.0, theme::ACCENT.gamma_multiply(0.2));
    let ramp = vec![band.left_bottom(), band.right_top(), band.right_bottom()];
    painter.add(Shape::convex_polygon(ramp, theme::ACCENT.gamma_multiply(0.5), Stroke::NONE));
    let at = band.left_center() + vec2(5.0, 0.0);
    painter.with_clip_rect(band).text(
        at,
        Align2::LEFT_CENTER,
        "fade",
        FontId::proportional(11.0),
        ui.visuals().strong_text_color(),
    );
}

fn range_handles(painter: &Painter, ui: &Ui, [start, end]: [f32; 2], rect: Rect, lane: Rangef) {
    let yellow = ui.visuals().warn_fg_color;
    painter.rect_filled(Rect::from_x_y_ranges(start..=end, rect.y_range()), 0.0, yellow.gamma_multiply(0.1));
    for x in [start, end] {
        painter.vline(x, rect.y_range(), Stroke::new(1.5, yellow));
        painter.rect_filled(Rect::from_center_size(pos2(x, lane.center()), vec2(7.0, 20.0)), 3.0, yellow);
    }
}

fn playhead(painter: &Painter, clip: &SceneClip, time: f64, scale: &Scale, rect: Rect) {
    let number = format!("{:.0}", (clip.frame_at(time) + 0.01).floor());
    let width = (8.0 + 6.5 * number.len() as f32).max(28.0);
    let head = Rect::from_center_size(pos2(scale.x(time), rect.top() + 9.0), vec2(width, 16.0));
    painter.vline(head.center().x, rect.y_range(), Stroke::new(2.0, theme::ACCENT));
    painter.rect_filled(head, 4.0, theme::ACCENT);
    painter.text(head.center(), Align2::CENTER_CENTER, number, FontId::proportional(11.0), Color32::WHITE);
}

fn ruler(painter: &Painter, ui: &Ui, clip: &SceneClip, scale: &Scale, rect: Rect) {
    let per_frame = f64::from(scale.x(1.0 / clip.fps) - scale.x(0.0));
    let steps = (0..12).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)));
    let Some(labelled) = steps.clone().find(|step| step * per_frame >= 46.0) else { return };
    let tick = steps
        .take_while(|&step| step <= labelled)
        .find(|step| step * per_frame >= 6.0 && labelled % step == 0.0)
        .unwrap_or(labelled);
    let [first, last] = scale.seconds.map(|time| clip.frame_at(time) / tick);
    for frame in ((first - 0.01).ceil() as i64..=(last + 0.01).floor() as i64).map(|number| number as f64 * tick) {
        let x = scale.x(frame / clip.fps - clip.start);
        let is_labelled = frame % labelled == 0.0;
        let lines = ui.visuals().widgets.hovered.bg_fill;
        painter.vline(
            x,
            rect.top() + RULER - 3.0..=if is_labelled { rect.bottom() } else { rect.top() + RULER + 2.0 },
            Stroke::new(1.0, lines),
        );
        if is_labelled {
            painter.text(
                pos2(x, rect.top() + 9.0),
                Align2::CENTER_CENTER,
                format!("{frame:.0}"),
                FontId::proportional(11.0),
                ui.visuals().weak_text_color(),
            );
        }
    }
}

/// A diamond for each key of the selected bone. Under the mirror, its keys are its partner's.
fn key_marks(view: &View, clip: &SceneClip, painter: &Painter, scale: &Scale, y: f32) {
    let (Some(subject), Some((keys, offset))) = (view.selection, clip.keys()) else { return };
    let scene = view.scene;
    let frame = view.frame;
    let bone = subject.bone(frame);
    let bone = if frame.moment.mirror { scene.mirror().partner(bone).unwrap_or(bone) } else { bone };
    let times = keys
        .tracks
        .iter()
        .filter(|track| track.node == bone)
        .flat_map(|track| track.times.iter().map(|&time| f64::from(time) - offset));
    let in_view = times.filter(|time| (scale.seconds[0] - 1e-4..=scale.seconds[1] + 1e-4).contains(time));
    let columns: std::collections::BTreeSet<i32> =
        in_view.map(|time| (scale.x(time) / 2.0).round() as i32 * 2).collect();
    for centre in columns.into_iter().map(|x| pos2(x as f32, y)) {
        let corners = [vec2(0.0, -3.5), vec2(3.5, 0.0), vec2(0.0, 3.5), vec2(-3.5, 0.0)].map(|corner| centre + corner);
        painter.add(Shape::convex_polygon(corners.to_vec(), Color32::from_rgb(240, 166, 46), Stroke::NONE));
    }
}
