//! Bows and shields.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};

use super::{chunkiness, upright};
use crate::base::math::Stretch;
use crate::props::shape::tests::Label;
use crate::props::shape::tests::workshop::Outline::{Round, Square};
use crate::props::shape::tests::workshop::{Workshop, ring};
use crate::props::shape::{HAND_WIDTH, Kind};

pub fn bow(shop: &mut Workshop) -> Label {
    let half = shop.any(0.5, 0.85);
    let girth = 0.03 * chunkiness(shop);
    let brace = half * shop.any(0.18, 0.5);
    let recurve = shop.pick(&[0.0, 0.25, 0.4]);
    let setback = shop.pick(&[0.0, 0.0, 0.3]);
    let flat = shop.any(0.6, 1.6);
    let depth = |out: f32| brace * (-out * out + recurve * out.powi(10) + setback * (out * PI).sin().powi(2));
    for side in [1.0, -1.0] {
        shop.curve(Round, |out| {
            ring(depth(out), side * out * half, girth * (1.0 - 0.6 * out) * flat, girth * (1.0 - 0.5 * out))
        });
    }
    if shop.chance(0.12) {
        let [nock, point] = [depth(0.95), half * shop.any(0.2, 0.6)];
        shop.rod(Square, [nock, 0.04], [point, 0.04], 0.012, 0.012);
        shop.rod(Square, [point, 0.04], [point + 0.08, 0.04], 0.05, 0.006);
    }
    // Horns and spikes.
    for _ in 0..shop.pick(&[0, 0, 1, 2]) {
        let [out, reach] = [shop.any(0.2, 0.8), shop.any(0.05, 0.16)];
        for y in [out * half, -out * half] {
            shop.sweep(Round, &[ring(depth(out), y, 1.5 * girth, girth), ring(depth(out) + reach, 1.1 * y, 0.0, 0.0)]);
        }
    }
    shop.rod(Round, [0.0, -0.06], [0.0, 0.06], 1.2 * girth, 1.2 * girth);
    if shop.chance(0.7) {
        let [x, y, cord] = [depth(0.95), 0.95 * half, shop.any(0.003, 0.012)];
        shop.marked("string", |shop| shop.rod(Square, [x, -y], [x, y], cord, cord));
    }
    Label { is_reversible: true, ..upright(Kind::Bow, -0.06, 0.06, Some(Vec3::X)) }
}

/// It faces +Z.
pub fn shield(shop: &mut Workshop) -> Label {
    let style = shop.pick(&["round", "heater", "tower"]);
    let half_width = shop.any(0.22, 0.36);
    let half_height = half_width * if style == "round" { 1.0 } else { shop.any(1.15, 1.9) };
    let thickness = shop.any(0.012, 0.06) * chunkiness(shop);
    let has_handle = shop.chance(0.7);
    let has_boss = shop.chance(0.5);
    let dish = if (has_handle || has_boss) && shop.chance(0.4) { 0.0 } else { shop.any(0.02, 0.1) };
    let rim = |angle: f32| {
        let (y, x) = angle.sin_cos();
        let square = 1.0 / x.abs().max(y.abs());
        match style {
            "round" => vec3(x, y, 0.0),
            "heater" if y < 0.0 => vec3(x * (1.0 + 0.3 * y), y, 0.0),
            _ => vec3(x, y, 0.0) * square,
        }
    };
    let layer = |(radius, z): (f32, f32)| {
        let place = |step: usize| {
            let flat = rim(step as f32 * TAU / 24.0) * radius;
            let bend = if style == "round" { flat.length_squared() } else { flat.x * flat.x };
            vec3(flat.x * half_width, flat.y * half_height, z - dish * bend)
        };
        (0..24).map(place).collect::<Vec<_>>()
    };
    let radii = [0.1, 0.4, 0.7, 1.0];
    let layers =
        radii.map(|radius| (radius, thickness)).into_iter().chain(radii.map(|radius| (radius, 0.0)).into_iter().rev());
    shop.skin(&layers.map(layer).collect::<Vec<_>>());
    if has_boss {
        shop.moved(
            |point| point * vec3(1.0, 1.0, 0.6) + Vec3::Z * (thickness + 0.025),
            |shop| shop.ball(0.0, 0.0, 0.13),
        );
    }
    let along = shop.pick(&[Vec3::Y, Vec3::X]);
    let height = shop.any(0.035, 0.06);
    if has_handle {
        let place = |point: Vec3| along * point.y + Vec3::NEG_Z * point.x + along.cross(Vec3::Z) * point.z;
        let path = [[0.0, -0.09], [height, -0.06], [height, 0.06], [0.0, 0.09]];
        shop.moved(place, |shop| shop.sweep(Round, &path.map(|[x, y]| ring(x, y, 0.018, 0.03))));
    }
    let handle = Stretch::around(Vec3::NEG_Z * height, if has_handle { along * 0.06 } else { Vec3::ZERO });
    // Without a handle, anywhere about its middle will do.
    let palm = HAND_WIDTH * if has_handle { 1.0 } else { 2.5 };
    Label { handle, palm, is_reversible: true, ..upright(Kind::Shield, 0.0, 0.0, Some(Vec3::Z)) }
}
