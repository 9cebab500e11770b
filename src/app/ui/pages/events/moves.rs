//! The props' moves between sockets, and how far each makes its prop jump.

use egui::{RichText, Ui};

use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::{theme, widgets};
use crate::picture::view::scene_size;
use crate::scene::document::{self, FrameNumber};
use crate::scene::fit::edits;
use crate::scene::{ClipId, Holster, PropId, Section};

/// Long enough for fingers to close, and too short for the eye to follow the prop.
const NEW_BLEND_SECONDS: f64 = 0.1;
/// A jump of less than this share of the character's size is not seen.
const UNSEEN_JUMP: f32 = 0.01;
/// A holster that is moved by this share of that size is worth a second look.
const FAR_FROM_THE_BODY: f32 = 0.15;

pub(super) fn show(view: &View, edits: &mut Edits, clip: ClipId, ui: &mut Ui) {
    let scene = view.scene;
    for (id, prop) in PropId::enumerate(&scene.props) {
        let Some(count) = edits.draft.props.get(&prop.name).map(|entry| entry.moves.len()) else { continue };
        ui.push_id(&prop.name, |ui| {
            widgets::section(ui, &format!("Moves of {}", prop.name));
            let mut removed = None;
            let listed = prop.moves.of(Some(clip));
            for (place, change) in listed.iter().enumerate() {
                let Some(entry) = change.entry else { continue };
                if entry >= count {
                    ui.weak("It is held overhand here, since the thumb points back. An own offset overrules that.");
                    continue;
                }
                let editor = Editor { view, prop: id, clip, place, entry };
                if ui.push_id(place, |ui| ui.group(|ui| editor.show(edits, ui)).inner).inner {
                    removed = Some(entry);
                }
            }
            for problem in scene.problems.iter().filter(|problem| problem.is_about(Section::Props, &prop.name)) {
                let Some(entry) = problem.place_in("moves").filter(|&entry| entry < count) else { continue };
                widgets::notice(ui, ui.visuals().error_fg_color, problem.error.message());
                if ui.button("Remove that move").clicked() {
                    removed = Some(entry);
                }
            }
            if let Some(entry) = removed {
                edits.draft.props[&prop.name].moves.remove(entry);
            }
            ui.horizontal_wrapped(|ui| new_moves(view, edits, id, clip, ui));
        });
    }
}

/// What can be done with a prop at the playhead.
fn new_moves(view: &View, edits: &mut Edits, id: PropId, clip_id: ClipId, ui: &mut Ui) {
    let scene = view.scene;
    let clip = &scene.clips[clip_id];
    let prop = &scene.props[id];
    let now = view.frame.props[id].socket;
    let current = &scene.sockets[now].name;
    let for_whole_clip =
        |socket: &str| document::Move { clip: clip.name.clone(), socket: socket.to_owned(), ..Default::default() };
    let at_playhead = |socket: &str| document::Move {
        frame: Some(FrameNumber(clip.nearest_frame(view.moment().time))),
        blend: Some(FrameNumber((NEW_BLEND_SECONDS * clip.fps).round())),
        ..for_whole_clip(socket)
    };
    // Each of these lists the other sockets, and the holsters that could be added.
    let other_socket = |edits: &mut Edits, ui: &mut Ui| {
        let mut chosen = None;
        for socket in scene.socket_ids().filter(|&socket| socket != now) {
            if ui.button(&scene.sockets[socket].name).clicked() {
                chosen = Some(scene.sockets[socket].name.clone());
            }
        }
        for holster in Holster::ALL {
            if let Some(socket) = holster.socket(scene, id, now)
                && ui.button(format!("A new holster {holster}")).clicked()
            {
                let name = document::unique_name(holster.name(), |name| {
                    edits.draft.sockets.contains_key(name) || scene.socket_named(name).is_ok()
                });
                edits.draft.sockets.insert(name.clone(), socket);
                chosen = Some(name);
            }
        }
        chosen
    };
    let mut added = Vec::new();
    let draw = ui.menu_button("Draw it from", |ui| {
        if let Some(socket) = other_socket(edits, ui) {
            added = vec![for_whole_clip(&socket), at_playhead(current)];
        }
    });
    draw.response.on_hover_text("It starts the clip there, and goes to where it is now at the playhead");
    let put = ui.menu_button("Move it to", |ui| {
        if let Some(socket) = other_socket(edits, ui) {
            added = vec![at_playhead(&socket)];
        }
    });
    put.response.on_hover_text("It goes there at the playhead, and stays until the clip ends");
    let entry = &mut edits.draft.props[&prop.name];
    let is_found = |place: Option<usize>| place.is_some_and(|place| place >= entry.moves.len());
    if prop.moves.of(Some(clip_id)).iter().all(|change| is_found(change.entry))
        && ui.button("Own offset").on_hover_text("Give it another pivot and rotation in this clip alone").clicked()
    {
        added = vec![document::Move {
            pivot: Some(scene.written(id).pivot.unwrap_or_default()),
            rotation: Some(scene.written(id).rotation.unwrap_or_default()),
            ..for_whole_clip(current)
        }];
    }
    // A holster is placed for the offset that the prop has now, which a prop that is fitted on loading would not keep.
    if entry.source.is_some() {
        for change in added.iter_mut().filter(|change| scene.socket_named(&change.socket).is_err()) {
            change.pivot = scene.written(id).pivot;
            change.rotation = scene.written(id).rotation;
        }
    }
    entry.moves.extend(added.iter().cloned());
    // A socket that was only fitted for a prop has to be in the file once a move names it.
    for change in &added {
        edits::keep_socket(scene, edits.draft, &change.socket);
    }
}

/// One move, by its place in the clip's list and its entry in the document.
struct Editor<'a> {
    view: &'a View<'a>,
    prop: PropId,
    clip: ClipId,
    place: usize,
    entry: usize,
}

impl Editor<'_> {
    /// Says whether the move is to be removed.
    fn show(&self, edits: &mut Edits, ui: &mut Ui) -> bool {
        let scene = self.view.scene;
        let clip = &scene.clips[self.clip];
        let prop = &edits.draft.props[&scene.props[self.prop].name];
        let own_offset =
            [scene.written(self.prop).pivot, scene.written(self.prop).rotation].map(Option::unwrap_or_default);
        let mut change = prop.moves[self.entry].clone();
        if scene.clip_named(&change.clip) != Ok(self.clip) {
            widgets::hint(ui, format!("To {}, as in {}", change.socket, change.clip));
            return false;
        }
        let sockets = scene.sockets.iter().map(|socket| socket.name.as_str());
        if let Some(socket) =
            widgets::choice(ui, if change.frame.is_some() { "Goes to" } else { "Starts in" }, &change.socket, sockets)
        {
            change.socket = socket;
        }
        if let Some(FrameNumber(frame)) = &mut change.frame {
            let [start, end] = clip.end_frames();
            let mut blend = change.blend.map_or(0.0, |blend| blend.0);
            widgets::row(ui, "At frame", |ui| {
                if widgets::field(ui, "Frame of the move", frame, widgets::WHOLE, start..=end, 48.0).changed() {
                    edits.cue(Cue::Seek(clip.time_of(*frame)));
                }
                ui.weak("over");
                if widgets::field(ui, "Blend of the move", &mut blend, widgets::FRAMES, 0.0..=end - start, 72.0)
                    .changed()
                {
                    change.blend = (blend > 0.0).then_some(FrameNumber(blend));
                }
            });
            self.jump(frame, edits, ui);
        }
        let mut has_offset = change.pivot.is_some() || change.rotation.is_some();
        let is_removed = widgets::row(ui, "", |ui| {
            if ui.checkbox(&mut has_offset, "Own offset").changed() {
                [change.pivot, change.rotation] = own_offset.map(|triple| has_offset.then_some(triple));
            }
            widgets::named(ui.button("Remove"), "Remove the move").clicked()
        });
        if has_offset {
            let [mut pivot, mut rotation] =
                [change.pivot.unwrap_or(own_offset[0]), change.rotation.unwrap_or(own_offset[1])];
            if widgets::triple(ui, "Pivot", "Pivot in the clip", &mut pivot, widgets::METRES) {
                change.pivot = Some(pivot);
            }
            if widgets::triple(ui, "Rotation", "Rotation in the clip", &mut rotation, widgets::DEGREES) {
                change.rotation = Some(rotation);
            }
        }
        edits.draft.props[&scene.props[self.prop].name].moves[self.entry] = change;
        is_removed
    }

    /// How far the prop jumps, and the two ways of making it not.
    fn jump(&self, frame: &mut f64, edits: &mut Edits, ui: &mut Ui) {
        let scene = self.view.scene;
        let clip = &scene.clips[self.clip];
        let handover = scene.handover(self.prop, self.clip, self.place);
        let time = clip.time_of(*frame);
        let jump = handover.jump(time);
        let text = format!("{} and {:.0}°", widgets::length(jump.metres), jump.degrees);
        if jump.farthest < UNSEEN_JUMP * scene_size(scene) {
            return widgets::fact(ui, "It jumps", RichText::new(text).color(theme::good(ui)));
        }
        widgets::fact(ui, "It jumps", RichText::new(text).color(ui.visuals().warn_fg_color));
        widgets::row(ui, "", |ui| {
            let tip = "Move it to the frame in which the two sockets are nearest";
            if ui.button("Best frame").on_hover_text(tip).clicked()
                && let Some(best) = handover.best_frame()
            {
                edits.say(format!("The sockets are nearest in frame {best}"));
                edits.cue(Cue::Seek(clip.time_of(best)));
                *frame = best;
            }
            let Some((socket, offset)) = handover.fitted_holster(time) else { return };
            let name = &scene.sockets[socket].name;
            let tip =
                format!("Change the offset of `{name}`, in every clip, so that the prop does not jump in this frame");
            if ui.button(format!("Fit {name}")).on_hover_text(tip).clicked()
                && let Some(entry) = edits::keep_socket(scene, edits.draft, name)
            {
                let offset = crate::base::math::Transform::from_affine(offset);
                let moved = document::vector(entry.translation).distance(offset.translation);
                entry.translation = document::rounded(offset.translation, edits::METRES);
                entry.rotation = edits::angles(offset.rotation);
                let is_far = moved > FAR_FROM_THE_BODY * scene_size(scene);
                let advice = if is_far { ", so it may now be off the body. Undo brings it back" } else { "" };
                edits.say(format!("{name} moved {}{advice}", widgets::length(moved)));
                edits.cue(Cue::Seek(time));
            }
        });
    }
}
