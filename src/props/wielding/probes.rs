//! The points that stand for a weapon's surface.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::base::math::{Bounds, Stretch};
use crate::base::spatial::Triangle;

/// With fewer, the solver finds the gaps between them, and puts a shin through a shield.
const MOST_POINTS: usize = 1200;
/// Two faces that are less than this share of the wanted spacing apart are one.
const THIN: f32 = 0.4;
/// However large the weapon, its longest side has at most this many cells.
const MOST_CELLS: f32 = 96.0;
/// A gun that is this share as wide as it is long is a crossbow. What lies this share of its width aside is of its bow.
const WIDE: f32 = 0.4;
const BESIDE_THE_STOCK: f32 = 0.12;

fn cell(point: Vec3, size: f32) -> [i32; 3] {
    (point / size).floor().to_array().map(|part| part as i32)
}

/// The points at which a measure is least and greatest.
fn extremes(points: &[Vec3], measure: impl Fn(Vec3) -> f32) -> Option<[Vec3; 2]> {
    let order = |a: &Vec3, b: &Vec3| measure(*a).total_cmp(&measure(*b));
    Some([points.iter().copied().min_by(order)?, points.iter().copied().max_by(order)?])
}

/// Points all over a surface, about `spacing` apart, or more if that would take too many. Its tips are among them.
pub(super) fn spread_over(triangles: &[Triangle], spacing: f32) -> Vec<Vec3> {
    let bounds = Bounds::of(triangles.iter().flatten().copied());
    let thin = THIN * spacing;
    let mut spacing = spacing.max(bounds.size().max_element() / MOST_CELLS);
    if !spacing.is_normal() {
        return Vec::new();
    }
    let mut points = Vec::new();
    for &[a, b, c] in triangles.iter().filter(|triangle| triangle.iter().all(|corner| corner.is_finite())) {
        let steps = (a.distance(b).max(a.distance(c)).max(b.distance(c)) / spacing).ceil().max(1.0) as usize;
        for row in 0..=steps {
            let [from, to] = [b, c].map(|end| a.lerp(end, row as f32 / steps as f32));
            let across = (from.distance(to) / spacing).ceil().max(1.0) as usize;
            points.extend((0..=across).map(|step| from.lerp(to, step as f32 / across as f32)));
        }
    }
    loop {
        let kept = outermost_of_each_cell(&points, bounds, spacing, thin);
        if kept.len() <= MOST_POINTS {
            return kept;
        }
        spacing *= 1.05 * (kept.len() as f32 / MOST_POINTS as f32).sqrt();
    }
}

/// Triangles that close the openings between a crossbow's limbs and its string, through which a leg could go. None for
/// a gun that is not so wide. Its barrel lies along +Z.
pub(super) fn web_of_crossbow(triangles: &[Triangle]) -> Vec<Triangle> {
    let corners = || triangles.as_flattened().iter().copied();
    let bounds = Bounds::of(corners());
    let size = bounds.size();
    let tips = extremes(triangles.as_flattened(), |corner| corner.x);
    let Some([left, right]) = tips.filter(|_| size.x > WIDE * size.z && size.x > size.y) else { return Vec::new() };
    let middle = left.midpoint(right);
    let of_bow = Bounds::of(corners().filter(|corner| (corner.x - middle.x).abs() > BESIDE_THE_STOCK * size.x));
    [of_bow.min.z, of_bow.max.z].map(|ahead| [left, right, middle.with_z(ahead)]).to_vec()
}

/// The triangle that closes the opening between a bow and its string. The bow's grip is the origin, and its top is +Y.
pub(super) fn web_of_bow(triangles: &[Triangle]) -> Option<Triangle> {
    let [bottom, top] = extremes(triangles.as_flattened(), |corner| corner.y)?;
    Some([bottom, top, Vec3::ZERO])
}

/// A cell that holds both faces of a plate which is not `thin` keeps a point of each.
fn outermost_of_each_cell(points: &[Vec3], bounds: Bounds, size: f32, thin: f32) -> Vec<Vec3> {
    let across = bounds.size().min_position();
    let mut cells = BTreeMap::new();
    for &point in points {
        for (kept, side) in cells.entry(cell(point, size)).or_insert([point; 2]).iter_mut().zip([-1.0, 1.0]) {
            let merit = |point: Vec3| point.distance(bounds.centre()) + side * point[across];
            if merit(point) > merit(*kept) {
                *kept = point;
            }
        }
    }
    let mut kept = Vec::new();
    for [back, front] in cells.into_values() {
        let is_front_outermost = front.distance(bounds.centre()) > back.distance(bounds.centre());
        let is_thick = front[across] - back[across] > thin;
        kept.extend((is_thick || is_front_outermost).then_some(front));
        kept.extend((is_thick || !is_front_outermost).then_some(back));
    }
    kept
}

/// The points in groups of about one size, each of which can be passed over at once when it is far from an obstacle.
pub(super) fn grouped(points: &[Vec3], size: f32) -> Vec<Vec<Vec3>> {
    let corner = Bounds::of(points.iter().copied()).min;
    let mut groups = BTreeMap::<_, Vec<Vec3>>::new();
    for &point in points {
        groups.entry(cell(point - corner, size)).or_default().push(point);
    }
    groups.into_values().collect()
}

/// The lines from the origin to the two ends of the points' longest side, each `short` of its end.
pub(super) fn spokes(points: &[Vec3], short: f32) -> impl Iterator<Item = Stretch> {
    let axis = Bounds::of(points.iter().copied()).size().max_position();
    let ends = extremes(points, |point| point[axis]).into_iter().flatten();
    let spoke = move |end: Vec3| Stretch { low: Vec3::ZERO, high: end.move_towards(Vec3::ZERO, short) };
    ends.filter(move |end| end.length() > short).map(spoke)
}
