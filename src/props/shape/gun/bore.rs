//! The exact line of a gun's barrel. A side view gives it to a degree or two, and the mesh's own edges give the rest.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Quat, Vec2, Vec3};

use crate::base::math::Bounds;
use crate::props::shape::PropShape;
use crate::props::shape::faces::{Triangle, bounds, clipped};
use crate::props::shape::features::mean;
use crate::props::shape::relief::Relief;

/// How far the side view may be out, and the steps in which the true direction is sought.
const WINDOW: f32 = 12.0_f32.to_radians();
const STEPS: usize = 240;
/// An axis of the model that is this near counts double, since most guns are modelled along one.
const NEAR_AXIS: f32 = 3.0_f32.to_radians();
/// The muzzle's face is small, but it is square to the bore even where the barrel tapers. It counts this many times.
const MUZZLE_FACE: f32 = 10.0;

// Lengths are shares of the gun's.

/// An edge this far from the bore counts half.
const NEAR_BORE: f32 = 0.04;
/// How much of the gun's front is looked at to find the muzzle: the second if the first shows next to nothing.
const MUZZLE_DEPTHS: [f32; 2] = [0.002, 0.012];
const MUZZLE_REACH: f32 = 0.12;
const MUZZLE_CELLS: usize = 48;

/// A direction that an edge or a face has, and how much of the gun has it.
struct Line {
    direction: Vec3,
    weight: f32,
    middle: Vec3,
}

/// Triangles with the muzzle at the origin and the barrel along +Z, in lengths of the gun.
pub(super) fn in_gun_space(triangles: &[Triangle], shape: &PropShape, muzzle: Vec3) -> Vec<Triangle> {
    let into_gun = shape.gun_axes().transpose();
    triangles.iter().map(|triangle| triangle.map(|corner| into_gun * ((corner - muzzle) / shape.length))).collect()
}

/// Makes a gun's `front`, its plane of symmetry and its `tip` exact.
pub(super) fn straighten(shape: &mut PropShape, triangles: &[Triangle]) {
    let Some(rough) = shape.tip else { return };
    let axes = shape.gun_axes();
    let lines = lines(&in_gun_space(triangles, shape, rough));
    let nearest_axis = |column: Vec3| {
        let axis = column.abs().max_position();
        (column[axis].abs() > NEAR_AXIS.cos()).then(|| axes.transpose() * Vec3::AXES[axis] * column[axis].signum())
    };
    let front = along_barrel(&lines, nearest_axis(axes.z_axis));
    let turn = Quat::from_rotation_arc(Vec3::Z, front);
    let cant = cant(&lines, turn.conjugate(), nearest_axis(axes.x_axis));
    let exact = axes * Mat3::from_quat(turn * Quat::from_rotation_z(cant));
    shape.front = on_axis(exact.z_axis);
    shape.thumb = shape.thumb.reject_from(on_axis(exact.x_axis)).normalize_or(shape.thumb);
    let offset = muzzle(&in_gun_space(triangles, shape, rough));
    shape.tip = Some(rough + shape.gun_axes() * offset.unwrap_or_default() * shape.length);
}

/// Rounding aside.
fn on_axis(direction: Vec3) -> Vec3 {
    const ROUNDING: f32 = 0.0008;
    Vec3::select(direction.abs().cmplt(Vec3::splat(ROUNDING)), Vec3::ZERO, direction).normalize_or(direction)
}

fn lines(triangles: &[Triangle]) -> Vec<Line> {
    let mut lines = Vec::new();
    for &[a, b, c] in triangles {
        let normal = (b - a).cross(c - a);
        let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from, from.distance(to), from.midpoint(to)));
        let middle = (a + b + c) / 3.0;
        let weight = normal.length().sqrt() * if middle.z > -MUZZLE_DEPTHS[1] { MUZZLE_FACE } else { 1.0 };
        for (vector, weight, middle) in edges.into_iter().chain([(normal, weight, middle)]) {
            lines.extend(vector.try_normalize().map(|direction| Line { direction, weight, middle }));
        }
    }
    lines
}

fn along_barrel(lines: &[Line], model_axis: Option<Vec3>) -> Vec3 {
    let weight = |line: &Line| {
        let nearness = (1.0 + (line.middle.truncate().length() / NEAR_BORE).powi(2)).recip();
        line.weight * nearness * (1.2 + line.middle.z).max(0.2)
    };
    let [x, y] = [0, 1].map(|axis| {
        let angle = |direction: Vec3| (direction[axis] / direction.z).atan();
        let lengthwise = lines.iter().filter(|line| line.direction.z.abs() > WINDOW.cos());
        centre_of(
            &lengthwise.map(|line| (angle(line.direction), weight(line))).collect::<Vec<_>>(),
            model_axis.map(angle),
        )
    });
    Vec3::new(x.tan(), y.tan(), 1.0).normalize()
}

/// How far the gun is rolled about its barrel, once `upright` has laid that along Z.
fn cant(lines: &[Line], upright: Quat, model_axis: Option<Vec3>) -> f32 {
    let angle = |direction: Vec3| {
        ((upright * direction).truncate().to_angle() + FRAC_PI_2 / 2.0).rem_euclid(FRAC_PI_2) - FRAC_PI_2 / 2.0
    };
    let crosswise = lines.iter().filter(|line| line.direction.z.abs() < 0.7);
    centre_of(&crosswise.map(|line| (angle(line.direction), line.weight)).collect::<Vec<_>>(), model_axis.map(angle))
}

/// The angle that most of some weighted angles have, or lie evenly about, as the edges of a tapering barrel do.
fn centre_of(angles: &[(f32, f32)], favoured: Option<f32>) -> f32 {
    let step = WINDOW / STEPS as f32;
    let mut bins = vec![0.0_f32; 2 * STEPS + 3];
    for &(angle, weight) in angles.iter().filter(|(angle, _)| angle.abs() < WINDOW) {
        let bin = ((angle + WINDOW) / step).round() as usize + 1;
        // The neighbours get most of it too, so that a pair about an angle between two bins is still a pair.
        for (offset, share) in [0.7, 1.0, 0.7].into_iter().enumerate() {
            bins[bin + offset - 1] += share * weight;
        }
    }
    let angle_at = |bin: usize| (bin as f32 - 1.0) * step - WINDOW;
    let support = |bin: usize| {
        let pairs = bins[..bin].iter().rev().zip(&bins[bin + 1..]).take(STEPS / 8);
        let even: f32 = pairs.map(|(below, above)| below.min(*above)).sum();
        let is_favoured = favoured.is_some_and(|axis| (axis - angle_at(bin)).abs() <= step / 2.0);
        (1.7 * bins[bin] + 0.7 * even) * if is_favoured { 2.0 } else { 1.0 }
    };
    let best = (0..bins.len()).max_by(|&a, &b| support(a).total_cmp(&support(b))).filter(|&bin| support(bin) > 0.0);
    let Some(centre) = best.map(angle_at) else { return favoured.unwrap_or(0.0) };
    let mut near: Vec<(f32, f32)> =
        angles.iter().copied().filter(|(angle, _)| (angle - centre).abs() < 1.5 * step).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = near.iter().map(|(_, weight)| weight).sum::<f32>() / 2.0;
    let median = near.into_iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    median.map_or(centre, |(angle, _)| angle)
}

/// The middle of the bore where it ends, or of the barrel's face if that is closed.
fn muzzle(triangles: &[Triangle]) -> Option<Vec3> {
    let reach = Vec3::new(MUZZLE_REACH, MUZZLE_REACH, 0.05);
    let front = clipped(triangles, Bounds { min: -reach, max: reach });
    let end = bounds(&front, Mat3::IDENTITY).max.z;
    let [thin, deep] =
        MUZZLE_DEPTHS.map(|depth| clipped(&front, Bounds { min: -reach.with_z(depth - end), max: reach }));
    let face = if bounds(&thin, Mat3::IDENTITY).size().truncate().min_element() > 0.008 { thin } else { deep };
    let view = (!face.is_empty()).then(|| Relief::square(&face, Mat3::IDENTITY, MUZZLE_CELLS))?;
    let found = bore(&view).unwrap_or_else(|| widest(&view));
    // The middle of the whole face is exact, where the cells are not.
    let middle = (view.min + view.size / 2.0).truncate();
    Some(Vec2::select((found - middle).abs().cmplt(1.5 * view.cell), middle, found).extend(end))
}

/// Two barrels side by side have one muzzle between them.
fn bore(view: &Relief) -> Option<Vec2> {
    let mut holes = view.holes();
    let largest = holes.iter().map(|hole| hole.area).fold(0.0, f32::max);
    holes.retain(|hole| hole.area > 0.3 * largest && hole.size.max_element() < 1.6 * hole.size.min_element());
    let nearest = holes.iter().min_by(|a, b| a.centre.length().total_cmp(&b.centre.length()))?;
    let level = holes.iter().filter(|hole| (hole.centre.y - nearest.centre.y).abs() < nearest.size.y / 4.0);
    Some(nearest.centre.with_x(mean(level.map(|hole| hole.centre.x))))
}

/// The middle of the widest rows, since a front sight may stand on the barrel.
fn widest(view: &Relief) -> Vec2 {
    let filled = |row: usize| (0..view.columns).filter(move |&column| view.depth(column, row).is_some());
    let most = (0..view.rows).map(|row| filled(row).count()).max().unwrap_or(0);
    let rows: Vec<usize> = (0..view.rows).filter(|&row| 10 * filled(row).count() >= 9 * most).collect();
    let middle = |rows: &[usize]| {
        let cells = || rows.iter().flat_map(|&row| filled(row).map(move |column| view.centre_of(column, row)));
        Vec2::new(mean(cells().map(|cell| cell.x)), mean(cells().map(|cell| cell.y)))
    };
    let bands = rows.chunk_by(|a, b| a + 1 == *b).map(middle);
    bands.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
}
