//! What is drawn about the first-person camera: its crosshair, and the camera itself as others see it.

use glam::{Vec2, Vec3};

use super::sketch::{OUTLINE, Sketch};
use super::{Look, Overlay};
use crate::picture::render::Colour;
use crate::scene::{Frame, Scene};

const CROSSHAIR: Colour = [120, 255, 140, 230];
/// In pixels from the middle, which stays free so that the front sight shows: where its arms begin and end.
const CROSSHAIR_ARM: [f32; 2] = [5.0, 16.0];
const FRUSTUM: Colour = [120, 255, 140, 170];
/// In lengths of an arm: how far the frustum and the line of sight are drawn.
const FRUSTUM_DEPTH: f32 = 0.2;
const SIGHT_DEPTH: f32 = 2.5;

pub(super) fn draw(sketch: &mut Sketch, scene: &Scene, frame: &Frame, look: &Look) {
    if look.first_person && look.shows(Overlay::Crosshair) {
        let middle = sketch.projector.size / 2.0;
        for direction in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let ends = CROSSHAIR_ARM.map(|pixels| middle + direction * pixels);
            sketch.stroke(ends, 4.0, OUTLINE);
            sketch.stroke(ends, 2.0, CROSSHAIR);
        }
    }
    if look.split {
        frustum(sketch, scene, frame, look);
    }
}

fn frustum(sketch: &mut Sketch, scene: &Scene, frame: &Frame, look: &Look) {
    let Some((view, viewpoint)) = look.players_view(scene, frame).zip(scene.viewpoint()) else { return };
    let at = |point: Vec3| view.world_from_eye.transform_point3(point * viewpoint.arm_length);
    let slope = view.slopes();
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|corner| at((Vec2::from(corner) * slope).extend(-1.0) * FRUSTUM_DEPTH));
    for (place, &corner) in corners.iter().enumerate() {
        sketch.line(at(Vec3::ZERO), corner, 1.0, FRUSTUM);
        sketch.line(corner, corners[(place + 1) % corners.len()], 1.0, FRUSTUM);
    }
    sketch.line(at(Vec3::ZERO), at(Vec3::NEG_Z * SIGHT_DEPTH), 1.0, FRUSTUM);
}
