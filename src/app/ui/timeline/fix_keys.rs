//! The keys of a clip's fixes, which can be dragged to other frames and removed.

use egui::{Color32, CursorIcon, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::scale::Scale;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::widgets;
use crate::picture::view::Subject;
use crate::scene::document::{Fix, FrameNumber};
use crate::scene::{ClipId, SceneClip};

/// Half the width of a key, in points.
const RADIUS: f32 = 5.5;
const MOVED: Color32 = Color32::from_rgb(110, 210, 120);
const PINNED: Color32 = Color32::from_rgb(214, 130, 240);
const BRIDGED: Color32 = Color32::from_rgb(90, 200, 235);
/// The opacity of the fixes of other bones than the selected one.
const FADED: f32 = 0.45;

/// What is to become of the document's fixes, once all have been shown.
enum Removal {
    Key { entry: usize, place: usize },
    Fix(usize),
}

pub(super) fn show(view: &View, edits: &mut Edits, id: ClipId, scale: &Scale, lane: Rangef, ui: &mut Ui) {
    let scene = view.scene;
    let clip = &scene.clips[id];
    let area = Rect::from_x_y_ranges(scale.span.expand(RADIUS + 1.0), lane);
    let painter = ui.painter_at(area);
    let bone_of = |entry: usize| scene.fixed_bone(&scene.document.fixes[entry], view.moment()).map(Subject::Bone);
    let mut entries = scene.fixes_of(id);
    let has_chosen = view.selection.is_some() && entries.iter().any(|&entry| bone_of(entry) == view.selection);
    // The selected bone's come last, and so lie on top.
    entries.sort_by_key(|&entry| bone_of(entry) == view.selection);
    let mut removal = None;
    for entry in entries {
        let fix = &scene.document.fixes[entry];
        let is_faded = has_chosen && bone_of(entry) != view.selection;
        let colour = colour(fix).gamma_multiply(if is_faded { FADED } else { 1.0 });
        for [from, to] in spans(fix, clip) {
            painter.hline(scale.x(from)..=scale.x(to), lane.center(), Stroke::new(3.0, colour.gamma_multiply(0.55)));
        }
        for (place, key) in fix.keys.iter().enumerate() {
            let Some(FrameNumber(frame)) = key.frame else { continue };
            let time = shown_time(fix, clip, frame);
            let centre = pos2(scale.x(time), lane.center());
            if !area.contains(centre) {
                continue;
            }
            let target = Rect::from_center_size(centre, vec2(2.0 * RADIUS, lane.span()));
            let response = ui.interact(target, ui.scope_id().with(("fix", entry, place)), Sense::CLICK | Sense::DRAG);
            let name = format!("Key of {} at frame {frame}", fix.bone.as_deref().unwrap_or("the body"));
            let response = widgets::named(response, &name).on_hover_cursor(CursorIcon::Grab).on_hover_text(name);
            let fill = if key.changes_nothing() && !fix.bridge { ui.visuals().extreme_bg_color } else { colour };
            let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
            let corners = corners.map(|corner| centre + corner * RADIUS).to_vec();
            painter.add(Shape::convex_polygon(corners, fill, Stroke::new(1.2, colour)));

            if response.clicked() {
                edits.cue(Cue::Seek(time));
                if let Some(bone) = bone_of(entry) {
                    edits.select(bone);
                }
            } else if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged())
                && let Some(fix) = edits.draft.fixes.get_mut(entry)
            {
                let wanted = clip.nearest_frame(scale.time(pointer.x));
                let moved = move_key(fix, place, frame + (wanted - clip.frame_at(time)).round());
                edits.cue(Cue::Seek(shown_time(&scene.document.fixes[entry], clip, moved)));
            }
            response.context_menu(|ui| {
                if ui.button("Remove the key").clicked() {
                    removal = Some(Removal::Key { entry, place });
                }
                if ui.button("Remove the fix").clicked() {
                    removal = Some(Removal::Fix(entry));
                }
            });
        }
    }
    if let Some(removal) = removal.filter(|_| edits.draft.fixes == scene.document.fixes) {
        remove(&mut edits.draft.fixes, removal);
    }
}

fn colour(fix: &Fix) -> Color32 {
    match fix.pin {
        Some(_) => PINNED,
        None if fix.bridge => BRIDGED,
        None => MOVED,
    }
}

/// A key beyond the seam of a loop is shown where it counts, and any other beyond the clip at its end.
fn shown_time(fix: &Fix, clip: &SceneClip, frame: f64) -> f64 {
    let time = frame / clip.fps - clip.start;
    match time {
        _ if (-1e-4..=clip.duration + 1e-4).contains(&time) => time,
        _ if fix.wrap && clip.duration > 0.0 => time.rem_euclid(clip.duration),
        _ if fix.bridge && (-1.5 / clip.fps..clip.duration + 1.5 / clip.fps).contains(&time) => {
            time.clamp(0.0, clip.duration)
        }
        _ => time,
    }
}

/// The times in which a fix does something.
fn spans(fix: &Fix, clip: &SceneClip) -> Vec<[f64; 2]> {
    let keys = fix.ordered_keys().unwrap_or_default();
    if keys.first().is_some_and(|key| key.frame.is_none()) {
        return vec![[0.0, clip.duration]];
    }
    let laps: &[f64] = if fix.wrap { &[-1.0, 0.0, 1.0] } else { &[0.0] };
    let mut spans = Vec::new();
    for pair in keys.windows(2).filter(|pair| fix.bridge || !pair.iter().all(|key| key.changes_nothing())) {
        let times = [0, 1].map(|end| pair[end].frame.unwrap_or_default().0 / clip.fps - clip.start);
        spans.extend(laps.iter().map(|lap| times.map(|time| (time + lap * clip.duration).clamp(0.0, clip.duration))));
    }
    spans
}

/// Moves a key towards a frame, as far as it can go without passing another. Gives the frame that it has then.
fn move_key(fix: &mut Fix, place: usize, wanted: f64) -> f64 {
    let Some(FrameNumber(now)) = fix.keys.get(place).and_then(|key| key.frame) else { return wanted };
    let frames = || fix.keys.iter().filter_map(|key| key.frame).map(|frame| frame.0);
    let earliest = frames().filter(|&frame| frame < now).fold(f64::NEG_INFINITY, f64::max) + 1.0;
    let latest = frames().filter(|&frame| frame > now).fold(f64::INFINITY, f64::min) - 1.0;
    let frame = wanted.clamp(earliest.min(now), latest.max(now));
    fix.keys[place].frame = Some(FrameNumber(frame));
    frame
}

/// A fix goes with the last key that gives it a meaning.
fn remove(fixes: &mut Vec<Fix>, removal: Removal) {
    match removal {
        Removal::Fix(entry) => _ = fixes.remove(entry),
        Removal::Key { entry, place } => {
            let fix = &mut fixes[entry];
            fix.keys.remove(place);
            let is_idle =
                if fix.bridge { fix.keys.len() < 2 } else { fix.keys.iter().all(|key| key.changes_nothing()) };
            if is_idle {
                fixes.remove(entry);
            }
        }
    }
}
