//! The skin as a heat map of how far a pose stretches it, or squashes it.

use glam::Vec3;

use super::sketch::Sketch;
use crate::base::spatial::{Triangle, normal};
use crate::picture::render::Colour;
use crate::scene::{Frame, Moment, Scene};

/// The colours of skin that is as it was bound, half way to the full factor, and there.
const STRETCHED: [Vec3; 3] = [Vec3::splat(190.0), Vec3::new(255.0, 205.0, 50.0), Vec3::new(240.0, 30.0, 30.0)];
const SQUASHED: [Vec3; 3] = [Vec3::splat(190.0), Vec3::new(120.0, 190.0, 240.0), Vec3::new(40.0, 80.0, 240.0)];
/// The factor at which the colours are strongest.
const FULL: f32 = 2.0;
/// How bright a triangle is that is seen from its edge.
const DIMMEST: f32 = 0.55;

/// Covers the character with its own triangles, the farthest first. `spare` is working memory.
pub(super) fn draw(sketch: &mut Sketch, scene: &Scene, frame: &Frame, spare: &mut Frame) {
    let asset = scene.asset();
    scene.evaluate_into(Moment { bind_pose: true, ..Moment::default() }, spare);
    let mut faces: Vec<(f32, Triangle, Colour)> = Vec::new();
    for ((node, primitive, posed), (.., bound)) in frame.positions(scene).zip(spare.positions(scene)) {
        let Some(mesh) = asset.nodes[node].mesh else { continue };
        for corners in asset.meshes[mesh].primitives[primitive].triangles() {
            let [now, before] = [&posed, &bound].map(|points| corners.map(|corner| points[corner as usize]));
            let middle = (now[0] + now[1] + now[2]) / 3.0;
            let towards_eye = sketch.projector.towards_eye(middle).normalize_or_zero();
            let light = DIMMEST + (1.0 - DIMMEST) * normal(now).normalize_or_zero().dot(towards_eye).abs();
            let [r, g, b] = (heat(now, before) * light).to_array().map(|part| part as u8);
            faces.push((sketch.projector.depth(middle), now, [r, g, b, 255]));
        }
    }
    faces.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    for (_, corners, colour) in faces {
        sketch.polygon(corners, colour);
    }
}

/// The colour of whichever edge has changed by the largest factor.
fn heat(now: Triangle, before: Triangle) -> Vec3 {
    let change = |[from, to]: [usize; 2]| (now[from].distance(now[to]) / before[from].distance(before[to])).ln();
    let changes = [[0, 1], [1, 2], [2, 0]].map(change).into_iter().filter(|change| change.is_finite());
    let worst = changes.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
    let [none, half, full] = if worst > 0.0 { STRETCHED } else { SQUASHED };
    let share = 2.0 * (worst.abs() / FULL.ln()).min(1.0);
    if share < 1.0 { none.lerp(half, share) } else { half.lerp(full, share - 1.0) }
}
