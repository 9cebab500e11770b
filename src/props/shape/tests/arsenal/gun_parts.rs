//! What is fitted to guns that point along +X. Each sight notes two points of its line.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use crate::props::shape::tests::workshop::Outline::{Round, Square};
use crate::props::shape::tests::workshop::{Workshop, ring};

/// A trigger that hangs from (x, y), and perhaps its guard.
pub fn trigger(shop: &mut Workshop, x: f32, y: f32, guarded: f32) {
    if shop.chance(0.85) {
        shop.rod(Square, [x, y + 0.005], [x + 0.004, y - 0.018], 0.005, 0.006);
    }
    if shop.chance(guarded) {
        let [size, stout] = [shop.any(0.7, 1.25), shop.any(0.004, 0.009)];
        let path = [[0.028, 0.01], [0.024, -0.028], [-0.025, -0.03], [-0.04, 0.0]];
        shop.sweep(Square, &path.map(|[ahead, up]| ring(x + size * ahead, y + size * up, stout, 0.012)));
    }
}

/// A curved box, a drum or a belt box, ahead of the trigger.
pub fn magazine(shop: &mut Workshop) {
    let [length, curve, depth] = [shop.any(0.07, 0.2), shop.any(0.0, 0.4), shop.any(0.045, 0.08)];
    if shop.chance(0.2) {
        let [size, width] = [shop.any(0.09, 0.14), shop.any(0.05, 0.12)];
        shop.rod(Square, [0.09 + size / 2.0, 0.01], [0.09 + size / 2.0, -size], size, width);
    } else {
        let gap = shop.any(0.07, 0.1);
        shop.curve(Square, |share| {
            ring(gap + depth / 2.0 + curve * length * share * share, 0.01 - length * share, depth, 0.024)
        });
    }
}

pub fn foregrip(shop: &mut Workshop, x: f32, y: f32) {
    let [length, width, lean] = [shop.any(0.07, 0.11), shop.any(0.03, 0.042), shop.any(-0.015, 0.02)];
    let outline = shop.pick(&[Round, Square]);
    shop.rod(outline, [x, y + 0.015], [x - lean, y - length], width, 0.032);
    shop.note("foregrip", vec3(x - lean / 2.0, y - length / 2.0, 0.0));
}

/// Open, or folded along the barrel.
pub fn bipod(shop: &mut Workshop, x: f32, y: f32) {
    let length = shop.any(0.16, 0.3);
    let [splay, ahead] = if shop.chance(0.7) { [shop.any(0.3, 0.8), shop.any(0.0, 0.3)] } else { [0.4, -0.98] };
    let foot = [x + ahead * length, y - length * (1.0 - ahead * ahead).sqrt()];
    for side in [splay, -splay] {
        let place = |point: Vec3| Quat::from_rotation_x(side) * (point - Vec3::Y * y) + Vec3::Y * y;
        shop.moved(place, |shop| shop.rod(Round, [x, y], foot, 0.014, 0.014));
    }
}

pub fn scope(shop: &mut Workshop, top: f32) {
    let [size, bell, end] = [shop.any(0.025, 0.04), shop.any(1.0, 1.5), shop.any(0.14, 0.24)];
    let y = top + shop.any(0.008, 0.02) + bell * size / 2.0;
    let tube = [(-0.05, bell), (-0.01, 1.0), (end - 0.06, 1.0), (end - 0.02, bell), (end, bell)];
    shop.sweep(Round, &tube.map(|(x, share)| ring(x, y, share * size, share * size)));
    for x in [0.01, end - 0.08] {
        shop.rod(Square, [x, top - 0.03], [x, y], 0.018, 0.014);
    }
    shop.rod(Round, [0.045, y], [0.045, y + 0.8 * size], 0.018, 0.018);
    shop.note("sight_rear", vec3(-0.05, y, 0.0));
    shop.note("sight_front", vec3(end, y, 0.0));
}

/// A hoop about a line along the barrel.
fn hoop(shop: &mut Workshop, [x, y]: [f32; 2], radius: f32, depth: f32) {
    shop.moved(
        |point| vec3(x - point.z, y + point.y, point.x),
        |shop| {
            shop.curve(Square, |share| ring(radius * (share * TAU).sin(), -radius * (share * TAU).cos(), 0.003, depth))
        },
    );
}

pub fn reflex_sight(shop: &mut Workshop, top: f32) {
    let radius = shop.any(0.012, 0.02);
    let y = top + 0.008 + radius;
    hoop(shop, [0.05, y], radius, 0.03);
    shop.rod(Square, [0.05, top - 0.005], [0.05, top + 0.008], 0.04, 0.02);
    shop.note("sight_rear", vec3(0.035, y, 0.0));
    shop.note("sight_front", vec3(0.065, y, 0.0));
}

/// A notch and a post, which stand on `foot` and are lined up at the height `line`. The post may have a hood.
pub fn iron_sights(shop: &mut Workshop, [rear, front]: [f32; 2], foot: f32, line: f32) {
    let [post, gap] = [shop.any(0.002, 0.004), shop.any(0.003, 0.006)];
    shop.rod(Square, [front, foot], [front, line], 0.006, post);
    if line - foot > 0.035 && shop.chance(0.4) {
        hoop(shop, [front, line], 0.01, 0.01);
    }
    shop.rod(Square, [rear, foot], [rear, line - 0.003], 0.006, gap + 0.01);
    let ears = line + shop.pick(&[0.0, 0.002]);
    for side in [1.0, -1.0] {
        let aside = Vec3::Z * side * (gap / 2.0 + 0.0025);
        shop.moved(|point| point + aside, |shop| shop.rod(Square, [rear, foot], [rear, ears], 0.006, 0.005));
    }
    shop.note("sight_rear", vec3(rear, line, 0.0));
    shop.note("sight_front", vec3(front, line, 0.0));
}

/// Boxes, tanks, fins and a carrying handle on a body that fills these ranges of X and Y.
pub fn clutter(shop: &mut Workshop, [rear, front]: [f32; 2], [bottom, top]: [f32; 2], thickness: f32) {
    for _ in 0..shop.pick(&[1, 2, 3, 5]) {
        let from = shop.any(rear, front);
        let to = from + shop.any(0.1, 0.8) * (front - from) + 0.01;
        let height = (top - bottom) * shop.any(0.2, 0.9);
        let y = if from > 0.1 && shop.chance(0.4) { bottom } else { top + height * shop.any(-0.3, 0.45) };
        let outline = shop.pick(&[Round, Square]);
        let thickness = thickness * shop.any(0.3, 1.3);
        shop.rod(outline, [from, y], [to, y], height, thickness);
    }
    if shop.chance(0.3) {
        let [rise, end] = [top + shop.any(0.03, 0.06), rear.midpoint(front)];
        let path = [[rear + 0.01, top], [rear + 0.02, rise], [end, rise], [end + 0.02, top]];
        shop.sweep(Square, &path.map(|[x, y]| ring(x, y, 0.014, 0.018)));
    }
}
