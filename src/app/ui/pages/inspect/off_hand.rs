//! The second hand on a prop.

use egui::{Button, Ui};

use super::fields::{clip_patterns, pick_button};
use crate::app::ui::modes::PropPick;
use crate::app::ui::panel::{Edits, Request, View};
use crate::app::ui::{theme, widgets};
use crate::base::diagnostic::listing;
use crate::picture::view::Subject;
use crate::props::shape::Kind;
use crate::scene::document::OffHand;
use crate::scene::fit::edits::{self, Part};
use crate::scene::{IN_REACH, PropId, Reach, Section};

pub(super) fn show(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    widgets::section(ui, "Off hand");
    let scene = view.scene;
    let name = &scene.props[id].name;
    let written = scene.written(id);
    let Some(mut off_hand) = written.off_hand.clone() else {
        if scene.props[id].is_wielded && written.kind == Some(Kind::SMALLEST_GUN) {
            let tip = "In a clip that was made for a long gun, hold it out in both hands";
            offer_stance(view, edits, id, ["Both hands in a rifle's clip", tip], ui);
        }
        return offer(view, edits, id, ui);
    };
    reach(view, edits, id, &mut off_hand, ui);
    if written.points.contains_key("stock") {
        let tip = "Move the main arm so that the stock is at the shoulder";
        offer_stance(view, edits, id, ["Shoulder it", tip], ui);
    }
    let main = &written.socket;
    let others = scene.sockets.iter().map(|socket| socket.name.as_str()).filter(|socket| socket != main);
    if let Some(socket) = widgets::choice(ui, "Its socket", &off_hand.socket, others) {
        off_hand.socket = socket;
    }
    widgets::triple(ui, "Point", "Off hand point", &mut off_hand.point, widgets::METRES);
    widgets::row(ui, "", |ui| {
        pick_button(view, edits, PropPick::OffHand, "Pick its point", ui);
        let is_grabbed = view.viewport.gizmo.part == Part::OffHand;
        if widgets::toggle(ui, is_grabbed, "Drag it", "Put the handles on the off hand, to move or turn it") {
            edits.ask(Request::Grab(if is_grabbed { Part::Whole } else { Part::OffHand }));
        }
    });
    widgets::row(ui, "", |ui| {
        let mut turns = off_hand.rotation.is_some();
        if ui.checkbox(&mut turns, "Turn the hand").changed() {
            off_hand.rotation = turns.then_some([0.0; 3]);
        }
    });
    if let Some(rotation) = &mut off_hand.rotation {
        widgets::triple(ui, "Rotation", "Off hand rotation", rotation, widgets::DEGREES);
    }
    widgets::slider(ui, "Weight", &mut off_hand.weight, 0.0..=1.0);
    clip_patterns(ui, "Holds in", &mut off_hand.clips);
    if let Some(resolved) = &scene.props[id].off_hand {
        widgets::fact(ui, "Bends", resolved.chain.map(|bone| scene.asset().label(bone)).join(", "));
    }
    let mut lets_go = false;
    widgets::row(ui, " ", |ui| {
        lets_go = ui.button("Let go").clicked();
        if ui.button("Adjust its socket").clicked() {
            edits.ask(Request::Select(scene.socket_named(&off_hand.socket).ok().map(Subject::Socket)));
        }
    });
    if lets_go {
        edits::remove_off_hand(edits.draft, name);
    } else if written.off_hand.as_ref() != Some(&off_hand) {
        edits::set_off_hand(scene, edits.draft, id, off_hand);
    }
}

fn offer(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    let scene = view.scene;
    let side = scene.fitter().side_of(&scene.outfit.document, &scene.written(id).socket);
    let has_other = side.is_some_and(|side| scene.anatomy().hands.iter().any(|hand| hand.side != side));
    let button = ui.add_enabled(has_other, Button::new("Hold it with both hands"));
    if button.on_disabled_hover_text("The prop is not in one of two hands").clicked()
        && let Err(error) = edits::add_off_hand(scene, edits.draft, id)
    {
        edits.ask(Request::Fail(error));
    }
}

/// Says whether the hand gets to its point in this frame.
fn reach(view: &View, edits: &mut Edits, id: PropId, off_hand: &mut OffHand, ui: &mut Ui) {
    let scene = view.scene;
    let Some(Reach { gap, .. }) = view.frame.props[id].off_hand else {
        let problem = scene.problems.iter().find(|problem| problem.is_about(Section::Props, &scene.props[id].name));
        let reason = problem.map(|problem| problem.error.to_string());
        return widgets::hint(ui, reason.as_deref().unwrap_or("Not holding on in this clip"));
    };
    if gap <= IN_REACH {
        return widgets::notice(ui, theme::good(ui), "On the prop");
    }
    if off_hand.weight != 1.0 {
        return widgets::hint(ui, format!("{} from the prop", widgets::length(gap)));
    }
    widgets::notice(ui, ui.visuals().error_fg_color, format!("Out of reach by {}", widgets::length(gap)));
    if ui.button("Hold on only in clips where it reaches").clicked() {
        let clips = edits::clips_in_reach(scene, id);
        if clips.is_empty() {
            edits.warn("The off hand falls short in every clip");
        } else {
            edits.say(format!("It holds on in {}", listing(&clips, 4)));
            off_hand.clips = Some(clips);
        }
    }
}

/// Whether a gun goes to the usual place for its kind, or stays where the clip has the hand.
fn offer_stance(view: &View, edits: &mut Edits, id: PropId, [label, tip]: [&str; 2], ui: &mut Ui) {
    let prop = &view.scene.props[id];
    let mut is_placed = view.scene.written(id).shoulder.unwrap_or(prop.is_wielded);
    if widgets::row(ui, "", |ui| ui.checkbox(&mut is_placed, label).on_hover_text(tip).changed()) {
        edits.draft.props[&prop.name].shoulder = Some(is_placed).filter(|&chosen| chosen != prop.is_wielded);
    }
}
