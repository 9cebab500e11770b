//! The track of what a clip does with a weapon: its action, its aim, and when the off hand holds on.

use egui::{Align2, Color32, CursorIcon, FontId, Rect, Response, Sense, Stroke, Ui, vec2};

use super::scale::Scale;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::{aim_target, theme, widgets};
use crate::props::wielding::Action;
use crate::scene::document::{ClipAction, FrameNumber};
use crate::scene::{ClipId, PropId, Scene, SceneClip};

const LANE: f32 = 18.0;
/// In points: how near to its end a range is grabbed by that end.
const HANDLE_REACH: f32 = 7.0;
const HOLDING: Color32 = Color32::from_rgb(64, 124, 176);

/// A range's first and last frame.
type Range = [f64; 2];

/// What a drag began with.
struct Drag {
    ranges: Vec<Range>,
    /// The range that it changes, and which of that one's ends go with the pointer.
    place: usize,
    moves: [bool; 2],
    from: f64,
}

#[derive(Default)]
pub(super) struct ActionTrack {
    drag: Option<Drag>,
}

/// Whether the timeline keeps room for the track. That does not depend on the clip, so the viewport keeps its size.
pub(super) fn is_needed(scene: &Scene) -> bool {
    scene.document.aim.is_some() || scene.props.iter().any(|prop| prop.is_wielded && prop.is_shown(None))
}

/// Changes what the scene says of a clip, and leaves no empty table behind.
fn edit(scene: &Scene, edits: &mut Edits, clip: ClipId, change: impl FnOnce(&mut ClipAction)) {
    let actions = &mut edits.draft.actions;
    let known = actions.keys().find(|name| scene.clip_named(name) == Ok(clip));
    let name = known.unwrap_or(&scene.clips[clip].name).clone();
    change(actions.entry(name).or_default());
    actions.retain(|_, entry| *entry != ClipAction::default());
}

fn stated(scene: &Scene, clip: ClipId) -> ClipAction {
    let entry = scene.document.actions.iter().find(|(name, _)| scene.clip_named(name) == Ok(clip));
    entry.map(|(_, entry)| entry.clone()).unwrap_or_default()
}

impl ActionTrack {
    /// Without a clip there is only the target.
    pub fn show(&mut self, view: &View, edits: &mut Edits, playing: Option<(ClipId, &Scale)>, ui: &mut Ui) {
        ui.horizontal(|ui| {
            widgets::set_gaps(ui, 2.0, 6.0);
            aim_target::switch(view.scene, view.frame, edits, ui);
            if let Some((clip, _)) = playing {
                ui.add_space(10.0);
                ui.add_enabled_ui(!view.scene.document.as_authored, |ui| choices(view.scene, edits, clip, ui));
            }
        });
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LANE), Sense::CLICK | Sense::DRAG);
        ui.painter().rect_filled(rect, 5.0, ui.visuals().extreme_bg_color);
        if let Some((clip, scale)) = playing {
            self.lane(view, edits, clip, scale, widgets::named(response, "Off hand ranges"));
        }
    }

    fn lane(&mut self, view: &View, edits: &mut Edits, id: ClipId, scale: &Scale, response: Response) {
        let scene = view.scene;
        let clip = &scene.clips[id];
        let rect = response.rect;
        let painter = response.ctx.layer_painter(response.layer_id).with_clip_rect(rect);
        let font = FontId::proportional(11.0);
        let has_off_hand = |&prop: &PropId| scene.finds_off_hand(prop, id) && scene.props[prop].is_shown(Some(id));
        // A rifle goes before a pistol, which may be in its holster.
        let is_only_supported = |&prop: &PropId| scene.props[prop].off_hand.is_none();
        let Some(prop) = scene.prop_ids().filter(has_off_hand).min_by_key(is_only_supported) else {
            painter.text(rect.center(), Align2::CENTER_CENTER, "No off hand", font, Color32::GRAY);
            return;
        };
        let found = scene.off_hand_ranges(prop, id).into_iter().map(|range| range.map(|time| whole_frame(clip, time)));
        let own = stated(scene, id).off_hand.map(|ranges| ranges.iter().map(|ends| ends.map(|end| end.0)).collect());
        let ranges: Vec<Range> = own.unwrap_or_else(|| found.collect());
        for range in &ranges {
            let [left, right] = range.map(|frame| scale.x(clip.time_of(frame)));
            let bar = Rect::from_x_y_ranges(left - 2.0..=right + 2.0, rect.y_range().shrink(2.0));
            painter.rect_filled(bar, 3.0, HOLDING);
            let at = bar.intersect(rect).left_center() + vec2(6.0, 0.0);
            painter.with_clip_rect(bar).text(at, Align2::LEFT_CENTER, "both hands", font.clone(), Color32::WHITE);
        }
        if ranges.is_empty() {
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                "One hand. Drag here to hold on with both",
                font,
                Color32::GRAY,
            );
        }
        painter.vline(scale.x(view.moment().time), rect.y_range(), Stroke::new(1.0, theme::ACCENT));
        if let Some(changed) = self.interact(clip, scale, ranges, &response) {
            let changed = changed.into_iter().map(|range| range.map(FrameNumber)).collect();
            edit(scene, edits, id, |entry| entry.off_hand = Some(changed));
        }
        response.on_hover_text("When the off hand holds on. Drag a range or its ends, drag beside it for another, and right-click to remove it");
    }

    /// The ranges, if the pointer has changed them.
    fn interact(
        &mut self,
        clip: &SceneClip,
        scale: &Scale,
        mut ranges: Vec<Range>,
        response: &Response,
    ) -> Option<Vec<Range>> {
        let frame_at = |x: f32| whole_frame(clip, scale.time(x));
        let under = |ranges: &[Range], x: f32| {
            ranges.iter().enumerate().find_map(|(place, range)| {
                let [left, right] = range.map(|frame| scale.x(clip.time_of(frame)));
                let is_at_end =
                    [(x - left).abs() < HANDLE_REACH && x < left.midpoint(right), (x - right).abs() < HANDLE_REACH];
                let moves = if is_at_end == [false; 2] { [true; 2] } else { [is_at_end[0], !is_at_end[0]] };
                (left - HANDLE_REACH..right + HANDLE_REACH).contains(&x).then_some((place, moves))
            })
        };
        if response.hover_pos().and_then(|at| under(&ranges, at.x)).is_some_and(|(_, moves)| moves != [true; 2]) {
            response.ctx.set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        let pointer = response.interact_pointer_pos()?.x;
        if response.secondary_clicked() {
            ranges.remove(under(&ranges, pointer)?.0);
            return Some(ranges);
        }
        if response.drag_started() {
            let pressed = response.ctx.input(|input| input.pointer.press_origin()).map_or(pointer, |at| at.x);
            let from = frame_at(pressed);
            let (place, moves) = under(&ranges, pressed).unwrap_or_else(|| {
                ranges.push([from; 2]);
                (ranges.len() - 1, [false, true])
            });
            self.drag = Some(Drag { ranges, place, moves, from });
        }
        let drag = self.drag.as_ref().filter(|_| response.dragged_by(egui::PointerButton::Primary))?;
        let [first, last] = [0.0, clip.duration].map(|time| whole_frame(clip, time));
        let mut ranges = drag.ranges.clone();
        let [a, b] = [0, 1].map(|end| {
            let shift = if drag.moves[end] { frame_at(pointer) - drag.from } else { 0.0 };
            (ranges[drag.place][end] + shift).max(first).min(last)
        });
        ranges[drag.place] = [a.min(b), a.max(b)];
        Some(merged(ranges))
    }
}

/// The whole frame of a clip that is nearest to a time. A clip that has none gives its start.
fn whole_frame(clip: &SceneClip, time: f64) -> f64 {
    let mut frames = clip.whole_frames();
    let first = frames.next().unwrap_or(clip.frame_at(0.0));
    clip.frame_at(time).round().max(first).min((clip.frame_at(clip.duration) + 0.01).floor().max(first))
}

/// In order, with those that overlap made one.
fn merged(mut ranges: Vec<Range>) -> Vec<Range> {
    ranges.sort_by(|a, b| a[0].total_cmp(&b[0]));
    ranges.dedup_by(|later, earlier| {
        let overlaps = later[0] <= earlier[1];
        if overlaps {
            earlier[1] = earlier[1].max(later[1]);
        }
        overlaps
    });
    ranges
}

fn choices(scene: &Scene, edits: &mut Edits, clip: ClipId, ui: &mut Ui) {
    let found = scene.found_purpose(clip);
    let current = scene.purpose(clip).action;
    let own = stated(scene, clip);
    ui.weak("This clip:");
    for action in Action::ALL {
        let tip = match (action == found.action, found.is_named) {
            (true, true) => format!("{} Its name says so.", action.effect()),
            (true, false) => format!("{} Its motion looks like it.", action.effect()),
            (false, _) => action.effect().to_owned(),
        };
        if widgets::toggle(ui, action == current && own.wield != Some(false), action.verb(), &tip) {
            edit(scene, edits, clip, |entry| {
                entry.does = Some(action).filter(|&action| action != found.action);
                entry.wield = None;
            });
        }
    }
    if widgets::toggle(
        ui,
        own.wield == Some(false),
        "as authored",
        "Add nothing to this clip but the main hand's grip.",
    ) {
        edit(scene, edits, clip, |entry| entry.wield = Some(false));
    }
    if let Some(bearing) = scene.bearing(clip).filter(|_| scene.document.aim.is_none()) {
        ui.add_space(10.0);
        let mut degrees =
            own.direction.unwrap_or(bearing.to_array().map(|angle| f64::from(angle.to_degrees().round()) + 0.0));
        let mut is_changed = false;
        for ((angle, name), most) in degrees.iter_mut().zip(["left", "up"]).zip([180.0, 90.0]) {
            ui.weak(name);
            is_changed |=
                widgets::field(ui, &format!("Aim {name}"), angle, widgets::DEGREES, -most..=most, 54.0).changed();
        }
        if is_changed {
            edit(scene, edits, clip, |entry| entry.direction = Some(degrees));
        }
    }
    if own != ClipAction::default() {
        ui.add_space(10.0);
        if ui.button("Find again").on_hover_text("Forget what the scene says of this clip").clicked() {
            edit(scene, edits, clip, |entry| *entry = ClipAction::default());
        }
    }
}
