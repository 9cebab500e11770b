//! The track of a retargeted clip's contacts. A click switches one off, or on again.

use egui::{
    Align2, Color32, CursorIcon, FontId, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, pos2, vec2,
};

use super::scale::Scale;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::{theme, widgets};
use crate::base::words::Words;
use crate::body::contacts::Touched;
use crate::scene::{ClipContact, ClipId, Scene};

const HEIGHT: f32 = 54.0;
/// In points. With more lanes than fit, the track scrolls.
const LANE_HEIGHTS: [f32; 2] = [12.5, 17.0];
/// In points: a bar is at least this wide.
const NARROWEST: f32 = 5.0;
const ON_FLOOR: Color32 = Color32::from_rgb(58, 128, 120);
const ON_BODY: Color32 = Color32::from_rgb(122, 96, 176);
const MISSED: Color32 = Color32::from_rgb(186, 116, 40);

/// Whether the timeline keeps room for the track. That does not depend on the clip, so the viewport keeps its size.
pub(super) fn is_needed(scene: &Scene) -> bool {
    scene.clips.iter().any(|clip| clip.origin.added_file().is_some_and(|file| file.is_retargeted()))
}

/// Takes the track's room, and gives it.
pub(super) fn background(ui: &mut Ui) -> Rect {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    ui.painter().rect_filled(rect, 5.0, ui.visuals().extreme_bg_color);
    rect
}

pub(super) fn show(view: &View, edits: &mut Edits, clip: ClipId, scale: &Scale, ui: &mut Ui) {
    let rect = background(ui);
    let painter = ui.painter_at(rect);
    let mut contacts = view.scene.carried_contacts(clip);
    contacts.sort_by_key(|contact| contact.carried.bearer);
    if contacts.is_empty() {
        let text = if view.scene.document.as_authored {
            "Contacts are off while clips play as authored"
        } else {
            "No contacts are carried over to this clip"
        };
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(11.0),
            ui.visuals().weak_text_color(),
        );
    }
    let mut track = ui.new_child(UiBuilder::new().max_rect(rect));
    let area = ScrollArea::vertical().id_salt("contacts").min_scrolled_height(HEIGHT).auto_shrink(false);
    area.show(&mut track, |ui| bars(view, edits, &contacts, scale, ui));
    painter.vline(scale.x(view.moment().time), rect.y_range(), Stroke::new(1.0, theme::ACCENT));
}

fn bars(view: &View, edits: &mut Edits, contacts: &[ClipContact], scale: &Scale, ui: &mut Ui) {
    let lanes = lanes(contacts);
    let count = lanes.iter().max().map_or(1, |last| last + 1) as f32;
    let lane_height = ((HEIGHT - 4.0) / count).clamp(LANE_HEIGHTS[0], LANE_HEIGHTS[1]);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), count * lane_height + 4.0), Sense::hover());
    let painter = ui.painter_at(rect);
    for (place, (contact, lane)) in contacts.iter().zip(lanes).enumerate() {
        let top = rect.top() + 2.0 + lane_height * lane as f32;
        let [left, right] = [contact.time, contact.until].map(|time| scale.x(time));
        let bar = Rect::from_min_max(pos2(left, top), pos2(right.max(left + NARROWEST), top + lane_height - 1.0));
        let name = name(contact, view.moment().mirror);
        let response = ui.interact(bar.intersect(rect), ui.scope_id().with(("contact", place)), Sense::click());
        let response = widgets::named(response, &name).on_hover_cursor(CursorIcon::PointingHand);

        let colour = match contact.carried.on {
            _ if contact.miss.is_some() => MISSED,
            Touched::Floor => ON_FLOOR,
            Touched::Body(_) => ON_BODY,
        };
        let colour = if response.hovered() { colour.lerp_to_gamma(Color32::WHITE, 0.2) } else { colour };
        let is_off = contact.carried.is_released;
        let fill = if is_off { Color32::TRANSPARENT } else { colour };
        painter.rect(bar, 2.0, fill, Stroke::new(1.0, colour), StrokeKind::Inside);
        let at = pos2(bar.left().max(rect.left()) + 4.0, bar.center().y);
        let ink = if is_off { ui.visuals().weak_text_color() } else { Color32::WHITE };
        let font = FontId::proportional((bar.height() - 1.0).min(11.0));
        painter.with_clip_rect(bar.intersect(rect)).text(at, Align2::LEFT_CENTER, &name, font, ink);
        if response.on_hover_text_at_pointer(hint(contact, &name)).clicked() {
            contact.toggle(edits.draft);
        }
    }
}

/// For each contact, the first lane in which it has room.
fn lanes(contacts: &[ClipContact]) -> Vec<usize> {
    let mut lanes: Vec<usize> = Vec::new();
    for contact in contacts {
        let overlaps = |(other, _): &(&ClipContact, &usize)| other.time <= contact.until && contact.time <= other.until;
        let taken: Vec<usize> = contacts.iter().zip(&lanes).filter(overlaps).map(|(_, &lane)| lane).collect();
        lanes.push((0..).find(|lane| !taken.contains(lane)).unwrap_or(0));
    }
    lanes
}

/// Such as `left hand on floor`.
fn name(contact: &ClipContact, is_mirrored: bool) -> String {
    let roles = format!("{} on {}", contact.carried.bearer, contact.carried.on);
    let as_seen = |word: &str| match word {
        "left" if is_mirrored => "right".to_owned(),
        "right" if is_mirrored => "left".to_owned(),
        other => other.to_owned(),
    };
    Words::of(&roles).iter().map(as_seen).collect::<Vec<_>>().join(" ")
}

fn hint(contact: &ClipContact, name: &str) -> String {
    match (contact.carried.is_released, contact.miss) {
        (true, _) => format!("{name}: switched off. Click to switch it on."),
        (false, Some(miss)) => format!("{name}: out of reach by {}. Click to switch it off.", widgets::length(miss)),
        (false, None) => format!("{name}. Click to switch it off."),
    }
}

#[cfg(test)]
mod tests {
    use crate::app::ui::tests::Desk;

    #[test]
    fn a_click_switches_a_contact_off_and_another_on_again() {
        let mut desk = Desk::open("demo:figure.glb");
        desk.enter("Edit");
        desk.bench().receive("demo:slash.bvh".into());
        desk.settle();
        desk.settle();
        let is_released = |desk: &mut Desk| {
            let scene = desk.bench().scene();
            scene.carried_contacts(scene.clip_named("slash").unwrap()).iter().any(|contact| contact.carried.is_released)
        };
        for wanted in [true, false] {
            desk.click("right foot on floor");
            desk.settle();
            desk.settle();
            assert_eq!(is_released(&mut desk), wanted);
            assert_eq!(desk.bench().scene().document.retargeting.len(), usize::from(wanted));
        }
    }
}
