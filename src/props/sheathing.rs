//! How a scabbard lies around its blade.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::holding::Held;
use super::shape::area;
use crate::base::math::{Bounds, Stretch, laid};
use crate::base::spatial::{Surface, Triangle};

/// In lengths of a blade or a scabbard: the stretch at either end whose middle is taken for that end.
const END: f32 = 0.04;
/// The same: a scabbard is on its blade already if the tip and the base are this near to its centre line.
const SHEATHED: f32 = 0.04;

/// A long, flat thing.
struct Slat {
    /// From the middle of its mouth or its base to that of its far end.
    line: Stretch,
    /// Across its width, which is also the way that it curves.
    wide: Vec3,
}

impl Slat {
    fn new(line: Stretch, points: &[Vec3]) -> Self {
        let (x, y) = line.direction().any_orthonormal_pair();
        let across = points.iter().map(|&point| Vec2::new((point - line.low).dot(x), (point - line.low).dot(y)));
        // Squared as complex numbers, opposite directions add up.
        let angle = across.map(|offset| offset.rotate(offset)).sum::<Vec2>().to_angle() / 2.0;
        Self { line, wide: x * angle.cos() + y * angle.sin() }
    }

    /// A scabbard's mouth is its stouter end.
    fn of_scabbard(points: &[Vec3]) -> Option<Self> {
        let farthest = |from: Vec3| points.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
        let first = farthest(*points.first()?)?;
        let mut line = Stretch { low: first, high: farthest(first)? };
        let mut girths = [0.0; 2];
        // The first line runs from corner to corner.
        for _ in 0..2 {
            let ends = [line, line.reversed()].map(|line| end_of(line, points));
            girths = ends.map(|(_, girth)| girth);
            line = Stretch { low: ends[0].0, high: ends[1].0 };
        }
        Some(Self::new(if girths[0] >= girths[1] { line } else { line.reversed() }, points))
    }
}

/// The middle of the low end of some points that lie along a line, and how stout they are there.
fn end_of(line: Stretch, points: &[Vec3]) -> (Vec3, f32) {
    let direction = line.direction();
    let (x, y) = direction.any_orthonormal_pair();
    let seen = points.iter().map(|&point| Vec3::new(point.dot(x), point.dot(y), point.dot(direction)));
    let start = seen.clone().map(|point| point.z).fold(f32::INFINITY, f32::min);
    let end = Bounds::of(seen.clone().filter(|point| point.z <= start + END * line.length()));
    let middle = end.centre();
    let radius = seen.filter(|point| point.z <= end.max.z).map(|point| point.truncate().distance(middle.truncate()));
    (x * middle.x + y * middle.y + direction * start, radius.fold(0.0, f32::max))
}

/// The middle of the area of some triangles.
fn middle<'a>(triangles: impl Iterator<Item = &'a Triangle>) -> Option<Vec3> {
    let weighted = triangles.map(|triangle| (triangle.iter().sum::<Vec3>() / 3.0).extend(1.0) * area(triangle) as f32);
    let sum: Vec4 = weighted.sum();
    Some(sum.truncate() / sum.w).filter(|middle| middle.is_finite())
}

/// The matrix from a scabbard's model to its sword's, when the blade is in it. `None` if either has no such shape.
pub(crate) fn sword_from_scabbard(sword: Held, scabbard: &Surface) -> Option<Affine3A> {
    let line = Stretch { low: sword.shape.base?, high: sword.shape.tip? };
    let is_of_blade = |point: &Vec3| (*point - line.low).dot(line.direction()) > END * line.length();
    let steel: Vec<Vec3> = sword.surface.triangles().as_flattened().iter().copied().filter(is_of_blade).collect();
    let blade = Slat::new(line, &steel);
    let sheath = Slat::of_scabbard(scabbard.triangles().as_flattened())?;
    if [line.low, line.high].iter().all(|&end| sheath.line.distance(end) < SHEATHED * line.length()) {
        return Some(Affine3A::IDENTITY);
    }
    // A tip lies at the blade's back or edge, so it is their middles that are laid on each other.
    let is_covered = |triangle: &&Triangle| {
        let depth = (triangle.iter().sum::<Vec3>() / 3.0 - line.low).dot(line.direction());
        (END * line.length()..sheath.line.length()).contains(&depth)
    };
    let into_sheath = middle(scabbard.triangles().iter()).unwrap_or(sheath.line.high) - sheath.line.low;
    let along_blade = middle(sword.surface.triangles().iter().filter(is_covered)).unwrap_or(line.high) - line.low;
    let laid_on = |wide: Vec3| {
        let turn = laid(into_sheath, sheath.wide, along_blade, wide);
        Affine3A::from_rotation_translation(turn, line.low - turn * sheath.line.low)
    };
    // A curved blade fits only one way round.
    let misfit = |matrix: &Affine3A| -> f32 {
        let scabbard_from_sword = matrix.inverse();
        steel
            .iter()
            .step_by(steel.len() / 200 + 1)
            .map(|&point| scabbard.distance(scabbard_from_sword.transform_point3(point)))
            .sum()
    };
    [blade.wide, -blade.wide].map(laid_on).into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
}
