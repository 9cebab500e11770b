//! The drawing of a humanoid, seen from the front, with its hands enlarged beside its legs.

use egui::{Align2, Color32, CursorIcon, FontId, Id, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};

use super::casting::{Casting, Origin, Rig, side_name, title};
use crate::app::ui::{theme, widgets};
use crate::asset::NodeId;
use crate::body::anatomy::{Digit, Role, Side};
use crate::scene::document::BodyTable;

/// The drawing's size in points. Places in it count from the middle of its top edge, for the body's left side.
const SIZE: Vec2 = vec2(290.0, 282.0);
const HEAD: Vec2 = vec2(0.0, 28.0);
const HEAD_RADIUS: f32 = 23.0;
const FINGERTIPS: Vec2 = vec2(126.0, 112.0);
/// The middle of an enlarged palm.
const PALM: Vec2 = vec2(108.0, 234.0);

fn finger_joint(digit: Digit, joint: f32) -> Vec2 {
    let (knuckle, step) = match digit {
        Digit::Thumb => (vec2(-19.0, 12.0), vec2(-12.0, -12.0)),
        Digit::Index => (vec2(-20.0, -19.0), vec2(-2.5, -17.0)),
        Digit::Middle => (vec2(-6.5, -22.0), vec2(-0.8, -18.5)),
        Digit::Ring => (vec2(7.0, -20.0), vec2(1.0, -17.0)),
        Digit::Little => (vec2(20.0, -15.0), vec2(3.0, -14.5)),
    };
    PALM + knuckle + step * joint
}

fn on_side(side: Side, place: Vec2) -> Vec2 {
    vec2(place.x * side.sign(), place.y)
}

fn place(role: Role) -> Vec2 {
    match role {
        Role::Head => vec2(0.0, 16.0),
        Role::Jaw => vec2(0.0, 42.0),
        Role::Neck => vec2(0.0, 59.0),
        Role::UpperChest => vec2(0.0, 82.0),
        Role::Chest => vec2(0.0, 100.0),
        Role::Spine => vec2(0.0, 118.0),
        Role::Hips => vec2(0.0, 137.0),
        Role::Eye(side) => on_side(side, vec2(11.0, 29.0)),
        Role::Shoulder(side) => on_side(side, vec2(16.0, 71.0)),
        Role::UpperArm(side) => on_side(side, vec2(37.0, 75.0)),
        Role::LowerArm(side) => on_side(side, vec2(76.0, 91.0)),
        Role::Hand(side) => on_side(side, vec2(112.0, 106.0)),
        Role::UpperLeg(side) => on_side(side, vec2(16.0, 151.0)),
        Role::LowerLeg(side) => on_side(side, vec2(19.0, 204.0)),
        Role::Foot(side) => on_side(side, vec2(20.0, 254.0)),
        Role::Toes(side) => on_side(side, vec2(32.0, 269.0)),
        Role::Finger { side, digit, joint } => on_side(side, finger_joint(digit, joint as f32)),
    }
}

fn radius(role: Role) -> f32 {
    if matches!(role, Role::Finger { .. } | Role::Eye(_) | Role::Jaw) { 4.0 } else { 5.5 }
}

/// Draws a dot for each role. `editing` is ringed, as is the role of `selected`. Gives the role that was just clicked.
pub(super) fn show(
    body: Rig,
    table: &BodyTable,
    editing: Option<Role>,
    selected: Option<NodeId>,
    ui: &mut Ui,
) -> Option<Role> {
    let (rect, figure) = ui.allocate_exact_size(vec2(ui.available_width(), SIZE.y), Sense::hover());
    let painter = ui.painter_at(rect);
    let origin = rect.center_top();
    painter.rect_filled(rect, 5.0, ui.visuals().extreme_bg_color);
    silhouette(&painter, origin, ui.visuals().widgets.inactive.bg_fill);
    for side in Side::BOTH {
        let at = origin + on_side(side, vec2(SIZE.x / 2.0 - 30.0, 16.0));
        let ink = ui.visuals().weak_text_color();
        painter.text(at, Align2::CENTER_CENTER, side_name(side), FontId::proportional(11.0), ink);
    }
    let mut clicked = None;
    for role in Role::all() {
        let casting = body.casting(table, role);
        let is_marked = editing == Some(role) || selected.is_some() && selected == casting.bone;
        if dot(body, role, casting, origin + place(role), is_marked, figure.id, ui) {
            clicked = Some(role);
        }
    }
    legend(ui);
    clicked
}

/// Says whether it was clicked.
fn dot(body: Rig, role: Role, casting: Casting, centre: Pos2, is_marked: bool, figure: Id, ui: &Ui) -> bool {
    let radius = radius(role);
    let reach = Rect::from_center_size(centre, Vec2::splat(2.0 * radius + 5.0));
    let response = ui.interact(reach, figure.with(role), Sense::click()).on_hover_cursor(CursorIcon::PointingHand);
    paint_dot(ui, centre, radius + if response.hovered() { 1.0 } else { 0.0 }, casting.origin);
    if is_marked {
        ui.painter().circle_stroke(centre, radius + 3.5, Stroke::new(2.0, theme::ACCENT));
    }
    let bone = casting.bone.map_or(String::new(), |bone| format!("{}, ", body.asset.label(bone)));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_role(egui::accesskit::Role::Button));
    let tip = format!("{}\n{bone}{}", title(role), casting.origin.words());
    widgets::named(response, &title(role)).on_hover_text(tip).clicked()
}

/// A role with a bone is filled, and one without is hollow.
fn paint_dot(ui: &Ui, centre: Pos2, radius: f32, origin: Origin) {
    let colour = origin.colour(ui);
    match origin {
        Origin::Found | Origin::Corrected | Origin::Broken => ui.painter().circle_filled(centre, radius, colour),
        Origin::NotFound | Origin::Denied => ui.painter().circle_stroke(centre, radius - 0.7, Stroke::new(1.3, colour)),
    };
}

fn legend(ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for origin in [Origin::Found, Origin::NotFound, Origin::Corrected, Origin::Denied] {
            let (rect, _) = ui.allocate_exact_size(vec2(10.0, 14.0), Sense::hover());
            paint_dot(ui, rect.center(), 4.0, origin);
            ui.label(egui::RichText::new(origin.words()).small().weak());
            ui.add_space(6.0);
        }
    });
}

fn silhouette(painter: &Painter, origin: Pos2, fill: Color32) {
    let capsule = |from: Vec2, to: Vec2, radius: f32| {
        painter.line_segment([origin + from, origin + to], Stroke::new(2.0 * radius, fill));
        painter.circle_filled(origin + from, radius, fill);
        painter.circle_filled(origin + to, radius, fill);
    };
    painter.circle_filled(origin + HEAD, HEAD_RADIUS, fill);
    capsule(HEAD, place(Role::UpperChest), 9.0);
    capsule(vec2(0.0, 92.0), place(Role::Hips), 24.0);
    for side in Side::BOTH {
        let between = |from: Role, to: Role, radius: f32| capsule(place(from), place(to), radius);
        between(Role::Shoulder(side), Role::UpperArm(side), 10.0);
        capsule(place(Role::UpperArm(side)), on_side(side, vec2(12.0, 104.0)), 10.0);
        between(Role::Shoulder(side), Role::UpperChest, 10.0);
        between(Role::UpperArm(side), Role::LowerArm(side), 10.0);
        between(Role::LowerArm(side), Role::Hand(side), 8.0);
        capsule(place(Role::Hand(side)), on_side(side, FINGERTIPS), 9.0);
        between(Role::UpperLeg(side), Role::LowerLeg(side), 13.0);
        between(Role::LowerLeg(side), Role::Foot(side), 10.0);
        between(Role::Foot(side), Role::Toes(side), 9.0);

        let palm = Rect::from_center_size(origin + on_side(side, PALM), vec2(53.0, 52.0));
        painter.rect_filled(palm, 17.0, fill);
        capsule(on_side(side, PALM), on_side(side, PALM + vec2(0.0, 26.0)), 15.0);
        for digit in Digit::ALL {
            let [knuckle, tip] = [-0.3, 2.4].map(|joint| on_side(side, finger_joint(digit, joint)));
            capsule(knuckle, tip, 6.5);
        }
    }
}
