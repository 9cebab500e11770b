//! The place that guns and bows point at: its switch, and its handle in the viewport.

use egui::{Color32, CursorIcon, Painter, Pos2, Rect, Sense, Stroke, Ui, vec2};
use glam::{Vec2, Vec3};

use super::edits::Edits;
use super::widgets;
use crate::picture::view::Projector;
use crate::scene::document::rounded;
use crate::scene::{Frame, Scene};

const RADIUS: f32 = 11.0;
const COLOUR: Color32 = Color32::from_rgb(250, 92, 80);
/// In heights: a new target is this far ahead of the character and this high, so that it is in view.
const AHEAD: f32 = 0.75;
const HIGH: f32 = 0.8;
/// How far the wheel moves it towards the camera or away, as the logarithm of a factor for each point.
const DEPTH_PER_POINT: f32 = 0.002;
/// It is written in millimetres.
const DECIMALS: i32 = 3;

pub(super) fn switch(scene: &Scene, frame: &Frame, edits: &mut Edits, ui: &mut Ui) {
    let tip =
        "Point the gun or the bow at a target. Drag it in the view, and scroll over it to bring it nearer or further";
    let is_on = scene.document.aim.is_some();
    let can_aim = is_on || scene.can_aim();
    if ui.add_enabled_ui(can_aim, |ui| widgets::toggle(ui, is_on, "Target", tip)).inner {
        let anatomy = scene.anatomy();
        let floor = scene.placement.transform_point3(anatomy.up * anatomy.floor);
        let under = anatomy.trunk.hips.map_or(floor, |hips| frame.world.position(hips).with_y(floor.y));
        let offset = (anatomy.facing * AHEAD + anatomy.up * HIGH) * anatomy.height;
        edits.draft.aim = (!is_on).then(|| rounded(under + scene.placement.transform_vector3(offset), DECIMALS));
    }
}

/// Draws the target, and lets it be dragged across the view. One that is out of view is held at the edge.
pub(super) fn handle(
    scene: &Scene,
    projector: &Projector,
    viewport: Rect,
    painter: &Painter,
    edits: &mut Edits,
    ui: &Ui,
) {
    let Some(target) = scene.target() else { return };
    let Some(pixel) = projector.project(target) else { return };
    let centre = viewport.shrink(2.0 * RADIUS).clamp(viewport.min + vec2(pixel.x, pixel.y));
    let area = Rect::from_center_size(centre, egui::Vec2::splat(2.6 * RADIUS));
    let response = widgets::named(ui.interact(area, ui.scope_id().with("target"), Sense::DRAG), "Aim target");
    let stroke = Stroke::new(if response.hovered() || response.dragged() { 3.0 } else { 2.0 }, COLOUR);
    painter.circle_stroke(centre, RADIUS, stroke);
    for arm in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
        painter.line_segment([centre + arm * 0.45 * RADIUS, centre + arm * 1.45 * RADIUS], stroke);
    }

    let ray_at = |at: Pos2| projector.ray(Vec2::new(at.x - viewport.left(), at.y - viewport.top()));
    let scroll = if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    let mut moved: Option<Vec3> = None;
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.drag_delta() != egui::Vec2::ZERO) {
        // It keeps its depth in the view.
        let ray = ray_at(pointer);
        let ahead = ray_at(viewport.center()).direction;
        moved = Some(ray.at((target - ray.origin).dot(ahead) / ray.direction.dot(ahead)));
    } else if scroll != 0.0 {
        let eye = projector.ray(pixel).origin;
        moved = Some(eye + (target - eye) * (scroll * DEPTH_PER_POINT).exp());
    }
    if let Some(place) = moved.filter(|place| place.is_finite()) {
        edits.draft.aim = Some(rounded(place, DECIMALS));
    }
    response.on_hover_cursor(CursorIcon::Move);
}
