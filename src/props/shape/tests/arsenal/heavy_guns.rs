//! Guns that are far larger than their grips. They point along +X.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::gun_parts::{clutter, foregrip, trigger};
use super::upright;
use crate::base::math::Stretch;
use crate::props::shape::Kind;
use crate::props::shape::tests::Label;
use crate::props::shape::tests::workshop::Outline::{Round, Square};
use crate::props::shape::tests::workshop::{Ring, Workshop, ring};

fn held_by(handle: Stretch) -> Label {
    Label { handle, ..upright(Kind::Rifle, 0.0, 0.0, Some(Vec3::X)) }
}

/// A grip that hangs from the origin. It may be a mere peg, curl forwards, or have a bow around the fingers.
fn slim_grip(shop: &mut Workshop) -> Label {
    const STEPS: usize = 4;
    let [depth, length] = [shop.any(0.026, 0.052), shop.any(0.08, 0.125)];
    let thickness = depth * shop.any(0.55, 1.15);
    let first = shop.any(-5.0, 45.0);
    let last = if shop.chance(0.35) { first - shop.any(20.0, 55.0) } else { first };
    let mut path = vec![Vec3::ZERO];
    for step in 0..STEPS {
        let rake = (first + (last - first) * step as f32 / (STEPS - 1) as f32).to_radians();
        path.push(path[step] - vec3(rake.sin(), rake.cos(), 0.0) * length / STEPS as f32);
    }
    let taper = shop.any(-0.08, 0.05);
    let mut rings = vec![ring(0.02, 0.05, 1.3 * depth, thickness)];
    for (step, point) in path.iter().enumerate() {
        rings.push(ring(point.x, point.y, depth * (1.0 + taper * step as f32), thickness));
    }
    let outline = shop.pick(&[Round, Square]);
    shop.sweep(outline, &rings);
    let heel = path[STEPS];
    match shop.pick(&["bare", "bare", "spur", "spur", "guard", "bow", "foot"]) {
        "spur" => {
            let [x, drop] = [depth / 2.0 + shop.any(0.015, 0.04), shop.any(0.03, 0.07)];
            shop.sweep(
                Square,
                &[ring(x, 0.04, 0.012, 0.01), ring(x, -drop / 2.0, 0.01, 0.01), ring(x + 0.01, -drop, 0.004, 0.01)],
            );
        }
        "guard" => trigger(shop, depth / 2.0 + 0.012, 0.0, 1.0),
        "bow" => {
            let [ahead, stout] = [shop.any(0.07, 0.16), depth * shop.any(0.4, 1.0)];
            let bow = [[heel.x, heel.y], [0.6 * ahead, heel.y * shop.any(0.7, 1.1)], [ahead, 0.04]];
            shop.sweep(outline, &bow.map(|[x, y]| ring(x, y, stout, 0.8 * thickness)));
        }
        "foot" => shop.rod(Square, [heel.x, heel.y + 0.008], [heel.x, heel.y - 0.012], 1.5 * depth, 1.3 * thickness),
        _ => {}
    }
    held_by(Stretch { low: heel, high: Vec3::ZERO })
}

/// Barrels in a ring about a line along X.
fn barrels(shop: &mut Workshop, [rear, front]: [f32; 2], y: f32, width: f32) {
    let count = shop.pick(&[3, 4, 6]);
    for barrel in 0..count {
        let aside = Quat::from_rotation_x(TAU * barrel as f32 / count as f32) * Vec3::Y * 0.34 * width;
        shop.moved(|point| point + aside, |shop| shop.rod(Round, [rear, y], [front, y], 0.28 * width, 0.28 * width));
    }
    for share in [shop.any(0.3, 0.7), shop.any(0.8, 0.95)] {
        let x = rear + share * (front - rear);
        shop.rod(Round, [x, y], [x + 0.015, y], 1.08 * width, 1.08 * width);
    }
}

/// A gun of science fiction with a swollen body, which ends in a nozzle, a bell, prongs or a ring of barrels.
pub fn cannon(shop: &mut Workshop) -> Label {
    let label = slim_grip(shop);
    let [height, roundness] = [shop.any(0.09, 0.26), shop.any(0.5, 1.15)];
    let has_tail = shop.chance(0.5);
    let rear = if has_tail { 0.0 } else { -shop.any(0.05, 0.25) };
    let front = shop.any(0.3, 0.55);
    // One that tapers to its grip has its belly beside the hand.
    let y = if has_tail { shop.any(0.02, 0.05) } else { 0.47 * height };
    let section = |x: f32, share: f32| ring(x, y, share * height, share * height * roundness);
    let mut body: Vec<Ring> = match has_tail {
        true => vec![section(rear, 0.04 / height), section(shop.any(0.09, 0.14), shop.any(0.55, 0.9))],
        false => vec![section(rear, shop.any(0.4, 1.0)), section(rear + 0.04, 1.0), section(0.08, 1.0)],
    };
    for share in [0.55, 0.75, 1.0] {
        body.push(section(share * front, shop.any(0.7, 1.15)));
    }
    let outline = shop.pick(&[Round, Round, Square]);
    shop.sweep(outline, &body);
    let muzzle = front + shop.any(0.05, 0.35);
    let [neck, bell] = [shop.any(0.25, 0.7), shop.any(1.0, 1.6)];
    match shop.pick(&["blunt", "nozzle", "bell", "prongs", "barrels"]) {
        "nozzle" => shop.sweep(Round, &[section(front, neck), section(muzzle, 0.7 * neck)]),
        "bell" => shop.sweep(outline, &[section(front, 0.6), section(muzzle - 0.03, bell), section(muzzle, 0.9)]),
        "prongs" => {
            for side in [-height, height] {
                let prong = [(front - 0.02, 0.3, 0.3), (front.midpoint(muzzle), 0.36, 0.26), (muzzle, 0.25, 0.08)];
                shop.sweep(
                    outline,
                    &prong.map(|(x, out, size)| ring(x, y + out * side, size * height, 0.5 * height * roundness)),
                );
            }
        }
        "barrels" => barrels(shop, [front - 0.02, muzzle], y, 0.75 * height),
        _ => {}
    }
    if shop.chance(0.7) {
        clutter(shop, [rear.max(-0.1) + 0.1, front], [y - 0.1 * height, y + 0.42 * height], 0.6 * height * roundness);
    }
    if !has_tail && shop.chance(0.6) {
        // A butt, which is no grip, however like one.
        let [butt, plate, drop] = [rear - shop.any(0.08, 0.2), shop.any(0.02, 0.06), shop.any(0.05, 0.15)];
        let lean = shop.any(-0.02, 0.05);
        shop.sweep(outline, &[ring(butt, y, 0.04, 0.035), section(rear + 0.02, 0.5)]);
        shop.rod(Square, [butt, y + 0.025], [butt - lean, y - drop], plate, 0.035);
    }
    if shop.chance(0.3) {
        let x = front - shop.any(0.03, 0.1);
        foregrip(shop, x, y - 0.35 * height);
    }
    label
}

/// A ring of barrels on a motor, with a grip that stands in a frame behind it or on its end.
pub fn minigun(shop: &mut Workshop) -> Label {
    let [width, motor, muzzle] = [shop.any(0.11, 0.22), shop.any(0.28, 0.45), shop.any(0.65, 1.0)];
    let outline = shop.pick(&[Round, Square]);
    shop.rod(outline, [0.09, 0.0], [motor, 0.0], width, width);
    let narrowing = shop.any(0.5, 0.85);
    barrels(shop, [motor, muzzle], 0.0, narrowing * width);
    let is_on_top = shop.chance(0.5);
    let [rake, depth] = [shop.any(0.0, 35.0).to_radians(), shop.any(0.026, 0.042)];
    let low = Vec3::Y * if is_on_top { shop.any(0.0, 0.4 * width) } else { -shop.any(0.04, 0.08) };
    let high = low + vec3(rake.sin(), rake.cos(), 0.0) * shop.any(0.1, 0.125);
    shop.rod(Round, [low.x, low.y], [high.x, high.y], depth, 0.9 * depth);
    shop.rod(Square, [low.x - 0.015, low.y], [0.14, 0.5 * low.y], 0.02, 0.035);
    if !is_on_top || shop.chance(0.3) {
        shop.rod(Square, [high.x - 0.015, high.y], [0.17, 0.4 * width], 0.02, 0.035);
    }
    if shop.chance(0.7) {
        // The other hand's bar.
        let [x, rise] = [motor - shop.any(0.0, 0.08), width / 2.0 + shop.any(0.04, 0.08)];
        let [lean, stout] = [shop.any(0.0, 0.12), shop.any(0.015, 0.03)];
        let bar = [[x, 0.0], [x, rise], [x - lean - 0.03, rise]];
        shop.sweep(Square, &bar.map(|[x, y]| ring(x, y, stout, 0.03)));
    }
    if shop.chance(0.6) {
        let [size, drop] = [shop.any(0.05, 0.14), width * shop.any(0.3, 0.7)];
        shop.rod(outline, [0.13, -drop], [motor - 0.03, -drop], size, 0.9 * size);
    }
    held_by(Stretch { low, high })
}

/// A pipe with a stock, a tank under it, and perhaps a second grip like the first.
pub fn flamethrower(shop: &mut Workshop) -> Label {
    let label = slim_grip(shop);
    let [height, rear, front] = [shop.any(0.035, 0.08), -shop.any(0.04, 0.2), shop.any(0.3, 0.5)];
    let y = 0.45 * height;
    let outline = shop.pick(&[Round, Square]);
    shop.rod(outline, [rear, y], [front, y], height, 0.8 * height);
    let [pipe, muzzle] = [shop.any(0.012, 0.035), front + shop.any(0.05, 0.25)];
    shop.rod(Round, [front, y], [muzzle, y], pipe, pipe);
    let nozzle = pipe * shop.any(1.0, 3.0);
    shop.rod(Round, [muzzle - 0.07, y], [muzzle, y], nozzle, nozzle);
    if shop.chance(0.5) {
        let stock = [[rear, y], [rear - 0.13, y - 0.01], [rear - 0.17, -0.08], [rear - 0.1, -0.08], [rear + 0.02, 0.0]];
        shop.sweep(Square, &stock.map(|[x, y]| ring(x, y, 0.014, 0.02)));
    }
    let [x, size] = [shop.any(0.16, 0.24), shop.any(0.055, 0.1)];
    match shop.pick(&["hanging", "hanging", "along", "grip"]) {
        "hanging" => {
            let [lean, drop] = [shop.any(-0.02, 0.07), shop.any(0.14, 0.22)];
            let tank = [(0.0, 0.4), (0.2, 0.4), (0.3, 1.0), (0.95, 1.0), (1.0, 0.8)];
            shop.sweep(
                Round,
                &tank.map(|(down, wide)| ring(x - down * lean, y - down * drop, wide * size, wide * size)),
            );
        }
        "along" => shop.rod(Round, [x - 0.06, -0.4 * size], [front, -0.4 * size], size, size),
        _ => {
            let [lean, depth] = [shop.any(-0.05, 0.04), shop.any(0.035, 0.06)];
            shop.rod(Square, [x, y], [x - lean, -0.11], depth, 0.03);
        }
    }
    label
}

/// A launcher that is only a tube with sights. The fist goes under it.
pub fn bare_tube(shop: &mut Workshop) -> Label {
    let [width, rear, front] = [shop.any(0.07, 0.13), -0.6, 0.4];
    let y = width / 2.0;
    let [bell, cone] = [width * shop.any(1.3, 1.8), shop.any(0.05, 0.16)];
    let collar = width * shop.any(1.0, 1.25);
    let tube = [
        (rear, bell),
        (rear + 0.3 * cone, bell),
        (rear + cone, width),
        (front - 0.06, width),
        (front - 0.05, collar),
        (front, collar),
    ];
    shop.sweep(Round, &tube.map(|(x, across)| ring(x, y, across, across)));
    for _ in 0..shop.pick(&[1, 2, 3]) {
        let [x, rise] = [shop.any(-0.1, 0.33), shop.any(0.03, 0.1)];
        let [depth, thickness] = [shop.any(0.008, 0.12), shop.any(0.015, 0.06)];
        shop.rod(Square, [x, y], [x, width + rise], depth, thickness);
    }
    if shop.chance(0.5) {
        let [from, to] = [-shop.any(0.1, 0.4), shop.any(0.0, 0.2)];
        shop.rod(Square, [from, width], [to, width], 0.03, 0.03);
    }
    held_by(Stretch { low: Vec3::NEG_Y * 0.09, high: Vec3::ZERO })
}
