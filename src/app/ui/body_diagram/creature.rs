//! What was found of a body that is no humanoid: its own skeleton, with its parts in colour.

use egui::{Color32, Pos2, RichText, Sense, Stroke, Ui, vec2};
use glam::{Vec2, Vec3};

use super::casting::{Rig, side_name};
use crate::app::ui::{theme, widgets};
use crate::asset::NodeId;
use crate::picture::view::marks::{drawn_bones, links};

const HEIGHT: f32 = 170.0;
const MARGIN: f32 = 16.0;
const ARM_COLOUR: Color32 = Color32::from_rgb(86, 170, 230);
const HEAD_COLOUR: Color32 = Color32::from_rgb(226, 150, 80);
const TAIL_COLOUR: Color32 = Color32::from_rgb(180, 130, 230);

struct Part {
    name: String,
    /// Its first bone.
    bone: NodeId,
    colour: Color32,
}

fn parts(body: Rig, ui: &Ui) -> Vec<Part> {
    let anatomy = body.anatomy;
    let mut parts = Vec::new();
    if let Some(bone) = anatomy.trunk.head {
        parts.push(Part { name: "Head".to_owned(), bone, colour: HEAD_COLOUR });
    }
    for arm in &anatomy.arms {
        parts.push(Part { name: format!("{} arm or wing", side_name(arm.side)), bone: arm.upper, colour: ARM_COLOUR });
    }
    for (place, leg) in anatomy.legs.iter().enumerate() {
        let side = side_name(leg.limb.side);
        let name = match anatomy.legs.len() {
            ..=2 => format!("{side} leg"),
            4 => format!("{side} {} leg", if place < 2 { "front" } else { "hind" }),
            _ => format!("{side} leg {}", place / 2 + 1),
        };
        parts.push(Part { name, bone: leg.limb.upper, colour: theme::good(ui) });
    }
    if let Some(tail) = anatomy.trunk.tail {
        parts.push(Part { name: "Tail".to_owned(), bone: tail.bone, colour: TAIL_COLOUR });
    }
    parts
}

/// Gives the first bone of the part that was just clicked.
pub(super) fn show(body: Rig, selected: Option<NodeId>, ui: &mut Ui) -> Option<NodeId> {
    let parts = parts(body, ui);
    widgets::hint(
        ui,
        "This is no humanoid, so it has no roles. Clips from other files play on it by their bones' names.",
    );
    skeleton(body, &parts, ui);
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for Part { name, bone, colour } in parts {
            let name = RichText::new(name).color(colour);
            if widgets::item(ui, selected == Some(bone), name, body.asset.label(bone)).clicked() {
                clicked = Some(bone);
            }
        }
    });
    clicked
}

/// Draws the standing pose from the side, and a little from the front and above, so that no leg hides its partner.
fn skeleton(body: Rig, parts: &[Part], ui: &mut Ui) {
    let Rig { asset, anatomy } = body;
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 5.0, ui.visuals().extreme_bg_color);
    let towards_viewer = (anatomy.left() + 0.6 * anatomy.facing + 0.3 * anatomy.up).normalize();
    let right = anatomy.up.cross(towards_viewer).normalize_or(Vec3::X);
    let down = right.cross(towards_viewer);
    let flat =
        |bone: NodeId| Vec2::new(anatomy.world.position(bone).dot(right), anatomy.world.position(bone).dot(down));
    let low = drawn_bones(asset).map(flat).fold(Vec2::INFINITY, Vec2::min);
    let high = drawn_bones(asset).map(flat).fold(Vec2::NEG_INFINITY, Vec2::max);
    let room = rect.shrink(MARGIN).size();
    let scale = (Vec2::new(room.x, room.y) / (high - low).max(Vec2::splat(1e-6))).min_element();
    let on_screen = |bone: NodeId| -> Pos2 {
        let offset = (flat(bone) - low.midpoint(high)) * scale;
        rect.center() + vec2(offset.x, offset.y)
    };
    let part_of = |bone: NodeId| asset.lineage(bone).find_map(|above| parts.iter().find(|part| part.bone == above));
    let plain = ui.visuals().weak_text_color();
    for (parent, child) in links(asset) {
        let stroke = part_of(parent).map_or(Stroke::new(1.2, plain), |part| Stroke::new(2.5, part.colour));
        painter.line_segment([on_screen(parent), on_screen(child)], stroke);
    }
    for part in parts {
        painter.circle_filled(on_screen(part.bone), 4.0, part.colour);
    }
}
