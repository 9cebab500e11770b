//! Things that are no weapons, standing on the origin.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};

use super::upright;
use crate::base::math::Stretch;
use crate::props::shape::Kind;
use crate::props::shape::tests::Label;
use crate::props::shape::tests::workshop::Outline::{Round, Square};
use crate::props::shape::tests::workshop::{Workshop, ring};

pub fn mug(shop: &mut Workshop) -> Label {
    let [height, width, taper] = [shop.any(0.085, 0.17), shop.any(0.07, 0.11), shop.any(0.8, 1.1)];
    let wall = [(0.0, taper), (height, 1.0), (height, 0.88), (0.01, 0.8 * taper)];
    let circle = |(y, share): (f32, f32)| {
        (0..14)
            .map(|step| Quat::from_rotation_y(step as f32 * TAU / 14.0) * vec3(share * width / 2.0, y, 0.0))
            .collect()
    };
    shop.skin(&wall.map(circle));
    let [reach, stout] = [shop.any(0.03, 0.05), shop.any(0.008, 0.022)];
    shop.curve(Round, |share| {
        ring(
            0.42 * width + reach * (share * PI).sin().max(0.0).sqrt(),
            height * (0.5 - 0.32 * (share * PI).cos()),
            stout,
            1.3 * stout,
        )
    });
    let handle = Stretch::around(vec3(0.42 * width + reach, height / 2.0, 0.0), Vec3::Y * 0.25 * height);
    Label { handle, ..upright(Kind::Other, 0.0, 0.0, Some(Vec3::NEG_X)) }
}

/// A lantern, a bucket or a case, which hangs from a loop.
pub fn lantern(shop: &mut Workshop) -> Label {
    let [height, width] = [shop.any(0.15, 0.32), shop.any(0.11, 0.4)];
    let deep = if width > 0.25 { shop.any(0.07, 0.14) } else { width };
    let outline = shop.pick(&[Round, Square]);
    if width < 0.2 && shop.chance(0.5) {
        for y in [0.0, 0.8 * height] {
            shop.rod(Square, [0.0, y], [0.0, y + 0.2 * height], width, deep);
        }
        for corner in [vec3(1.0, 0.0, 1.0), vec3(-1.0, 0.0, 1.0), vec3(1.0, 0.0, -1.0), vec3(-1.0, 0.0, -1.0)] {
            shop.moved(
                |point| point + 0.42 * width * corner,
                |shop| shop.rod(Square, [0.0, 0.0], [0.0, height], 0.012, 0.012),
            );
        }
        shop.rod(Round, [0.0, 0.0], [0.0, 0.55 * height], 0.35 * width, 0.35 * width);
    } else {
        shop.rod(outline, [0.0, 0.0], [0.0, height], width, deep);
    }
    let [half, rise, stout] = [shop.any(0.025, 0.06), shop.any(0.025, 0.07), shop.any(0.008, 0.018)];
    let path = [[-half, 0.0], [-half, rise], [half, rise], [half, 0.0]];
    shop.sweep(Round, &path.map(|[x, y]| ring(x, height + y, stout, stout)));
    let handle = Stretch::around(Vec3::Y * (height + rise), Vec3::X * 0.5 * half);
    Label { handle, is_reversible: true, ..upright(Kind::Other, 0.0, 0.0, Some(Vec3::NEG_Y)) }
}

pub fn bottle(shop: &mut Workshop) -> Label {
    let width = shop.any(0.055, 0.095);
    let [body, shoulder, neck] = [width * shop.any(1.0, 3.0), shop.any(0.01, 0.06), shop.any(0.02, 0.09)];
    let narrow = width * shop.any(0.25, 0.5);
    let outline = shop.pick(&[Round, Round, Square]);
    let top = body + shoulder + neck;
    let wall = [(0.0, 0.9 * width), (0.008, width), (body, width), (body + shoulder, narrow), (top, 0.9 * narrow)];
    shop.sweep(outline, &wall.map(|(y, across)| ring(0.0, y, across, across)));
    let cap = narrow * shop.any(0.9, 1.5);
    shop.rod(outline, [0.0, top - 0.012], [0.0, top + 0.004], cap, cap);
    upright(Kind::Other, 0.25 * body, 0.85 * body, None)
}

/// A phone or a radio with an aerial.
pub fn phone(shop: &mut Workshop) -> Label {
    let [height, width, deep] = [shop.any(0.11, 0.22), shop.any(0.04, 0.07), shop.any(0.02, 0.055)];
    shop.rod(Square, [0.0, 0.0], [0.0, height], width, deep);
    let [x, aerial, stout] = [width * shop.any(-0.35, 0.35), shop.any(0.03, 0.15), shop.any(0.006, 0.018)];
    shop.rod(Round, [x, height - 0.01], [x, height + aerial], stout, stout);
    shop.rod(Round, [x, height - 0.01], [x, height + 0.2 * aerial], 1.5 * stout, 1.5 * stout);
    if shop.chance(0.5) {
        shop.rod(Square, [0.1 * width, 0.65 * height], [0.1 * width, height], 1.15 * width, deep);
    }
    upright(Kind::Other, 0.2 * height, 0.7 * height, None)
}

pub fn flashlight(shop: &mut Workshop) -> Label {
    let [tube, width, lamp] = [shop.any(0.1, 0.2), shop.any(0.028, 0.045), shop.any(0.03, 0.06)];
    let flare = width * shop.any(1.3, 2.0);
    let wall = [(0.0, width), (tube, width), (tube + 0.6 * lamp, flare), (tube + lamp, flare)];
    shop.sweep(Round, &wall.map(|(y, across)| ring(0.0, y, across, across)));
    shop.rod(Square, [0.5 * width, 0.7 * tube], [0.5 * width, 0.85 * tube], 0.01, 0.014);
    upright(Kind::Other, 0.25 * tube, 0.8 * tube, None)
}

/// Something without a handle: a stone, a book or a heap of boxes. No hold of it is right.
pub fn lump(shop: &mut Workshop) -> Label {
    let size = vec3(shop.any(0.06, 0.2), shop.any(0.08, 0.2), shop.any(0.04, 0.15));
    for _ in 0..shop.pick(&[1, 1, 2, 4]) {
        let shift = size * vec3(shop.any(-0.4, 0.4), shop.any(-0.4, 0.4), shop.any(-0.3, 0.3));
        let is_round = shop.chance(0.5);
        shop.moved(
            |point| point * size + shift,
            |shop| match is_round {
                true => shop.ball(0.0, 0.0, 1.0),
                false => shop.rod(Square, [0.0, -0.5], [0.0, 0.5], 1.0, 1.0),
            },
        );
    }
    Label { has_handle: false, ..upright(Kind::Other, 0.0, 0.0, None) }
}
