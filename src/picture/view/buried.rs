//! Whatever is under the floor, tinted. Seen from above, a buried hand looks just like one that rests.

use glam::Vec3;

use super::sketch::Sketch;
use crate::asset::{Asset, NodeId};
use crate::picture::render::Colour;
use crate::scene::{Frame, Scene};

const TINT: Colour = [255, 64, 64, 150];
/// In parts of the character's size: soles press into the floor by this much in any walk.
const LEEWAY: f32 = 0.006;

pub(super) fn draw(sketch: &mut Sketch, scene: &Scene, frame: &Frame, floor: f32, size: f32) {
    let level = floor - LEEWAY * size;
    for (node, primitive, positions) in frame.positions(scene) {
        tint(sketch, triangles(scene.asset(), node, primitive), &positions, level);
    }
    for ((prop, placed), pose) in scene.props.iter().zip(&frame.props).zip(&frame.prop_poses) {
        if !placed.shown || pose.bounds().transformed(placed.world).min.y >= level {
            continue;
        }
        for (node, primitive, positions) in pose.positions() {
            let positions: Vec<Vec3> = positions.iter().map(|&point| placed.world.transform_point3(point)).collect();
            tint(sketch, triangles(&prop.model.asset, node, primitive), &positions, level);
        }
    }
}

fn triangles(asset: &Asset, node: NodeId, primitive: usize) -> &[[u32; 3]] {
    asset.nodes[node].mesh.map_or(&[], |mesh| asset.meshes[mesh].primitives[primitive].triangles())
}

fn tint(sketch: &mut Sketch, triangles: &[[u32; 3]], positions: &[Vec3], level: f32) {
    if positions.iter().all(|position| position.y >= level) {
        return;
    }
    let mut below = Vec::new();
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        if a.y.min(b.y).min(c.y) >= level || (b - a).cross(c - a).dot(sketch.projector.towards_eye(a)) <= 0.0 {
            continue;
        }
        below.clear();
        for [from, to] in [[a, b], [b, c], [c, a]] {
            if from.y < level {
                below.push(from);
            }
            if (from.y < level) != (to.y < level) {
                below.push(from.lerp(to, (level - from.y) / (to.y - from.y)));
            }
        }
        for pair in below[1..].windows(2) {
            sketch.polygon([below[0], pair[0], pair[1]], TINT);
        }
    }
}
