//! Swords and knives, along +Y with an edge towards +X, and their scabbards.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};

use super::{chunkiness, hilt, upright};
use crate::base::math::Bounds;
use crate::props::shape::Kind;
use crate::props::shape::tests::Label;
use crate::props::shape::tests::workshop::Outline::{Diamond, Round, Square, Wedge};
use crate::props::shape::tests::workshop::{Workshop, ring};

pub fn sword(shop: &mut Workshop) -> Label {
    let chunky = chunkiness(shop);
    let grip = shop.any(0.1, 0.28);
    let length = shop.any(0.55, 1.1);
    hilt(shop, grip, 0.028 * chunky);
    let is_rapier = shop.chance(0.12);
    let width = chunky * if is_rapier { 0.013 } else { shop.any(0.035, 0.09) };
    let thickness = chunky * if is_rapier { 0.01 } else { shop.any(0.005, 0.018) };
    let guard = shop.any(0.6 * width + 0.02, 0.14 + 0.5 * width);
    let sweep = shop.any(-0.03, 0.06);
    let stout = shop.any(0.012, 0.03) * chunky;
    shop.curve(Square, |share| {
        ring((2.0 * share - 1.0) * guard, grip + stout / 2.0 + sweep * (2.0 * share - 1.0).powi(2), stout, 1.2 * stout)
    });
    let taper = shop.any(0.5, 1.25);
    let point = shop.any(0.75, 0.95);
    let outline = shop.pick(&[Diamond, Diamond, Square]);
    let rings = [
        ring(0.0, grip, width, thickness),
        ring(0.0, grip + point * length, width * taper, thickness),
        ring(0.0, grip + length, 0.0, 0.2 * thickness),
    ];
    shop.marked("blade", |shop| shop.sweep(outline, &rings));
    Label { is_two_edged: true, ..upright(Kind::Blade, 0.0, grip, Some(Vec3::X).filter(|_| !is_rapier)) }
}

/// A blade with its edge towards +X, whose point sweeps back.
pub fn single_edge(shop: &mut Workshop, from: f32, length: f32, width: f32, thickness: f32, heel: f32) {
    let bend = length * shop.any(-0.04, 0.16).max(0.0);
    let belly = shop.any(-0.1, 0.5);
    let outline = shop.pick(&[Wedge, Wedge, Square, Diamond]);
    shop.curve(outline, |share| {
        let full = width * (1.0 + belly * share);
        let now = full * ((1.0 - share) / 0.2).min(1.0).sqrt();
        ring(heel - bend * share * share - (full - now) / 2.0, from + share * length, now, thickness)
    });
}

pub fn sabre(shop: &mut Workshop) -> Label {
    let chunky = chunkiness(shop);
    let grip = shop.any(0.11, 0.27);
    hilt(shop, grip, 0.03 * chunky);
    let guard = shop.any(0.06, 0.1) * chunky;
    shop.rod(Round, [0.0, grip], [0.0, grip + 0.01], guard, 0.8 * guard);
    if shop.chance(0.4) {
        shop.curve(Square, |share| {
            ring(0.06 * chunky * (share * PI).sin().max(0.0).sqrt(), share * grip, 0.007, 0.018)
        });
    }
    let [length, width, thickness] = [shop.any(0.5, 0.85), shop.any(0.028, 0.06), shop.any(0.005, 0.012)];
    shop.marked("blade", |shop| single_edge(shop, grip, length, width * chunky, thickness * chunky, 0.0));
    upright(Kind::Blade, 0.0, grip, Some(Vec3::X))
}

pub fn knife(shop: &mut Workshop) -> Label {
    let grip = shop.any(0.09, 0.13);
    let girth = shop.any(0.02, 0.034);
    hilt(shop, grip, girth);
    let [length, width, thickness] = [shop.any(0.1, 0.26), shop.any(0.02, 0.05), shop.any(0.002, 0.008)];
    let has_guard = shop.chance(0.5);
    if has_guard {
        shop.rod(Square, [0.0, grip], [0.0, grip + 0.007], width.max(girth) * 1.6, girth);
    }
    single_edge(shop, grip, length, width, thickness, if has_guard { 0.0 } else { (width - girth).max(0.0) / 2.0 });
    upright(Kind::Blade, 0.0, grip, Some(Vec3::X))
}

/// A straight shank, and then a crescent with its edge on the outside.
pub fn sickle_sword(shop: &mut Workshop) -> Label {
    let grip = shop.any(0.11, 0.16);
    let girth = shop.any(0.022, 0.034);
    hilt(shop, grip, girth);
    let collar = girth * shop.any(1.2, 1.8);
    shop.ball(0.0, grip, collar);
    let [shank, length, belly] = [grip + shop.any(0.08, 0.2), shop.any(0.3, 0.5), shop.any(0.05, 0.12)];
    let [width, thickness] = [girth * shop.any(1.2, 2.0), girth * shop.any(0.2, 0.5)];
    shop.rod(Square, [0.0, grip], [0.0, shank + 0.01], girth * 0.9, thickness);
    shop.curve(Wedge, |share| {
        let taper = ((1.0 - share) / 0.1).min(1.0).sqrt();
        ring(belly * (share * PI).sin().max(0.0).powf(0.7), shank + share * length, width * taper, thickness)
    });
    upright(Kind::Blade, 0.0, grip, Some(Vec3::X))
}

/// Short and broad, as in a cartoon, or built of boxes.
pub fn toy_sword(shop: &mut Workshop) -> Label {
    let girth = shop.any(0.028, 0.05);
    let grip = girth * shop.any(1.6, 4.0);
    hilt(shop, grip, girth);
    let [width, thickness, length] =
        [girth * shop.any(1.2, 3.6), girth * shop.any(0.35, 1.1), grip * shop.any(1.6, 6.0)];
    let [guard, stout] = [width * shop.any(0.6, 1.3), girth * shop.any(0.4, 1.3)];
    let deep = girth * shop.any(1.0, 1.6);
    shop.rod(Square, [-guard, grip + stout / 2.0], [guard, grip + stout / 2.0], stout, deep);
    let [point, end] = [shop.any(0.75, 0.95), shop.pick(&[0.0, 0.0, 0.0, 0.9])];
    let outline = shop.pick(&[Diamond, Square]);
    let belly = width * shop.any(0.8, 1.3);
    let rings = [(0.0, width, thickness), (point, belly, thickness), (1.0, end * width, 0.15 * thickness)];
    shop.sweep(outline, &rings.map(|(share, width, thickness)| ring(0.0, grip + share * length, width, thickness)));
    if shop.chance(0.4) {
        // Spikes on its back, which are not a gun's grips.
        let [first, size, reach] =
            [shop.any(0.1, 0.5), girth * shop.any(0.4, 1.0), width / 2.0 + girth * shop.any(0.7, 2.0)];
        for spike in 0..shop.pick(&[1, 2, 3]) {
            let y = grip + first * length + 1.6 * size * spike as f32;
            shop.sweep(
                Round,
                &[(0.0, size), (0.75 * reach, size), (reach, 0.0)].map(|(x, size)| ring(-x, y, size, size)),
            );
        }
    }
    Label { is_two_edged: true, ..upright(Kind::Blade, 0.0, grip, Some(Vec3::X)) }
}

/// A sword or a sabre that is in its scabbard, or lies beside it.
pub fn with_scabbard(shop: &mut Workshop) -> Label {
    let label = if shop.chance(0.5) { sword(shop) } else { sabre(shop) };
    let blade = shop.triangles[shop.part("blade").unwrap()].to_vec();
    let mouth = label.handle.high.y + 0.035;
    let end = blade.as_flattened().iter().map(|corner| corner.y).fold(0.0, f32::max);
    let rings = (0..=16).map(|step| {
        let y = mouth + (end - mouth) * step as f32 / 16.0;
        let near = blade
            .iter()
            .filter(|corners| corners.iter().any(|it| it.y < y + 0.01) && corners.iter().any(|it| it.y > y - 0.01));
        let bounds = Bounds::of(near.flatten().copied());
        ring(bounds.centre().x, y + 0.001 * step as f32, bounds.size().x + 0.012, bounds.size().z + 0.012)
    });
    let rings: Vec<_> = rings.collect();
    let shift =
        if shop.chance(0.5) { Vec3::ZERO } else { vec3(shop.any(0.3, 0.5), shop.any(-0.3, 0.2), shop.any(-0.1, 0.1)) };
    let turn = Quat::from_rotation_x(if shift == Vec3::ZERO { 0.0 } else { shop.any(-1.0, 1.0) });
    let outline = shop.pick(&[Round, Square]);
    if shift == Vec3::ZERO {
        shop.note("mouth", rings[0].centre);
    }
    shop.marked("scabbard", |shop| {
        shop.moved(
            |point| turn * point + shift,
            |shop| {
                shop.sweep(outline, &rings);
                for band in [rings[1], rings[15]] {
                    let [x, y] = [band.centre.x, band.centre.y];
                    shop.rod(outline, [x, y], [x, y + 0.02], 1.15 * band.width, 1.15 * band.thickness);
                }
            },
        );
    });
    label
}
