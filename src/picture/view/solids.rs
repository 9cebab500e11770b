//! The body's convex solids, drawn over the mesh.

use glam::Vec3;

use super::sketch::Sketch;
use crate::base::spatial::Triangle;
use crate::body::anatomy::Part;
use crate::picture::render::Colour;
use crate::scene::{Frame, Scene};

const OPACITY: u8 = 150;
/// How bright a face is that is seen edge on.
const DARKEST: f32 = 0.45;

fn tint(part: Part) -> Vec3 {
    match part {
        Part::Trunk => Vec3::new(70.0, 200.0, 190.0),
        Part::Neck | Part::Hand(_) | Part::Foot(_) => Vec3::new(255.0, 150.0, 110.0),
        Part::Head => Vec3::new(255.0, 214.0, 120.0),
        Part::UpperArm(_) | Part::Thigh(_) => Vec3::new(110.0, 165.0, 255.0),
        Part::Forearm(_) | Part::Shin(_) => Vec3::new(190.0, 145.0, 255.0),
    }
}

pub(super) fn draw(sketch: &mut Sketch, scene: &Scene, frame: &Frame) {
    let mut faces: Vec<(f32, Triangle, Colour)> = Vec::new();
    let solids = scene.character.solids();
    for solid in &solids.all {
        let matrix = solids.world_from_upright(&frame.world, solid.patch.bone);
        let depth = sketch.projector.depth(matrix.transform_point3(solid.centre));
        for face in &solid.faces {
            let [a, b, c] = face.map(|corner| matrix.transform_point3(corner));
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let facing = normal.dot(sketch.projector.towards_eye(a));
            if facing > 0.0 {
                let [red, green, blue] = (tint(solid.part) * (DARKEST + (1.0 - DARKEST) * facing)).to_array();
                faces.push((depth, [a, b, c], [red as u8, green as u8, blue as u8, OPACITY]));
            }
        }
    }
    faces.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, corners, colour) in faces {
        sketch.polygon(corners, colour);
    }
}
