//! Tools of the field, bats and stubby staffs, along +Y with their working side towards +X.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};

use super::{chunkiness, hilt, upright};
use crate::props::shape::Kind;
use crate::props::shape::tests::Label;
use crate::props::shape::tests::workshop::Outline::{Diamond, Round, Square};
use crate::props::shape::tests::workshop::{Workshop, ring};

/// From lifelike to as stout as in a cartoon, with a bar, a loop or nothing at its butt.
pub fn shovel(shop: &mut Workshop) -> Label {
    let length = shop.any(0.65, 1.2);
    let girth = shop.any(0.028, 0.09);
    let outline = shop.pick(&[Round, Square]);
    shop.rod(outline, [0.0, 0.0], [0.0, length + 0.05], girth, girth);
    let [width, blade] = [shop.any(0.17, 0.26) + girth, shop.any(0.25, 0.45)];
    let thickness = girth * shop.any(0.15, 0.7);
    let point = shop.pick(&[0.1, 0.4, 0.9, 1.0]);
    let rings = [(0.0, 1.0), (0.65, 1.0), (1.0, point)];
    shop.sweep(Square, &rings.map(|(share, wide)| ring(0.0, length + share * blade, wide * width, thickness)));
    let half = shop.any(0.04, 0.07) + girth / 2.0;
    match shop.pick(&["bar", "loop", "none"]) {
        "bar" => shop.rod(outline, [-half, 0.0], [half, 0.0], girth, girth),
        "loop" => {
            let path = [[0.0, 0.02], [half, -0.04], [half, -0.11], [-half, -0.11], [-half, -0.04], [0.0, 0.02]];
            for pair in path.windows(2) {
                shop.rod(outline, pair[0], pair[1], 0.6 * girth, girth);
            }
        }
        _ => {}
    }
    upright(Kind::Pole, 0.1 * length, 0.75 * length, None)
}

/// A fork, a rake, a hoe or a broom.
pub fn field_tool(shop: &mut Workshop) -> Label {
    let length = shop.any(1.15, 1.6);
    let girth = 0.028 * chunkiness(shop);
    shop.rod(Round, [0.0, 0.0], [0.0, length], girth, girth);
    let [half, reach] = [shop.any(0.08, 0.18), shop.any(0.15, 0.35)];
    let style = shop.pick(&["fork", "fork", "rake", "hoe", "broom"]);
    let sideways = |point: Vec3| Quat::from_rotation_y(PI / 2.0) * point;
    match style {
        "hoe" => {
            shop.sweep(Square, &[ring(0.0, length, 0.4 * girth, girth), ring(reach, length - 0.03, 0.006, 1.6 * half)])
        }
        "broom" => {
            let deep = half * shop.any(0.5, 2.0);
            shop.sweep(Round, &[ring(0.0, length, 1.5 * girth, girth), ring(0.0, length + reach, 2.0 * half, deep)]);
        }
        _ => {
            shop.moved(sideways, |shop| shop.rod(Square, [-half, length], [half, length], 0.7 * girth, 0.7 * girth));
            let tines = shop.pick(&[3, 4, 6]);
            let tip = if style == "fork" { [0.04, length + reach] } else { [0.4 * reach, length] };
            for tine in 0..tines {
                let aside = Vec3::Z * half * (2.0 * tine as f32 / (tines - 1) as f32 - 1.0);
                shop.moved(|point| point + aside, |shop| shop.rod(Round, [0.0, length], tip, 0.4 * girth, 0.4 * girth));
            }
        }
    }
    upright(Kind::Pole, 0.12 * length, 0.65 * length, (style == "hoe").then_some(Vec3::X))
}

/// A flat bat or a paddle with a long handle, or a cudgel that only thickens towards its end.
pub fn bat(shop: &mut Workshop) -> Label {
    let length = shop.any(0.6, 0.95);
    let girth = 0.03 * chunkiness(shop).sqrt();
    let handle = length * shop.any(0.25, 0.42);
    if shop.chance(0.4) {
        let head = girth * shop.any(1.7, 3.5);
        let rings = [(0.0, girth), (0.94, head), (1.0, 0.5 * head)];
        shop.sweep(Round, &rings.map(|(share, across)| ring(0.0, share * length, across, across)));
    } else {
        hilt(shop, handle, girth);
        let [width, spine] = [shop.any(0.075, 0.13), shop.any(0.03, 0.07)];
        let outline = shop.pick(&[Round, Square]);
        let rings = [(0.0, girth, girth), (0.08, width, girth), (0.65, width, spine), (1.0, width, 0.5 * spine)];
        shop.sweep(
            outline,
            &rings.map(|(share, wide, deep)| ring(0.0, handle + share * (length - handle), wide, deep)),
        );
    }
    upright(Kind::Hafted, 0.0, handle, None)
}

/// A wizard's staff. A stubby one is told from a mace only by its grip, which is halfway up.
pub fn ornate_staff(shop: &mut Workshop) -> Label {
    let length = shop.any(1.1, 1.6);
    let is_stubby = shop.chance(0.6);
    let girth = if is_stubby { shop.any(0.055, 0.1) } else { shop.any(0.028, 0.045) };
    shop.rod(Round, [0.0, 0.0], [0.0, length], girth, girth);
    let middle = length * shop.any(0.45, 0.6);
    if shop.chance(0.8) {
        let [half, swell, waist] = [shop.any(0.08, 0.14), shop.any(1.2, 1.6), shop.any(1.0, 1.3)];
        let rings = [(-half, swell), (0.0, waist), (half, swell)];
        shop.sweep(Round, &rings.map(|(y, size)| ring(0.0, middle + y, size * girth, size * girth)));
    }
    for y in [0.05 * length, 0.95 * length] {
        let collar = girth * shop.any(0.9, 2.0);
        shop.rod(Round, [0.0, y - 0.03], [0.0, y + 0.03], collar, collar);
    }
    // Feathers or leaves.
    for _ in 0..if is_stubby { 0 } else { shop.pick(&[0, 1, 2, 3]) } {
        let [y, reach] = [length * shop.any(0.2, 0.95), shop.any(0.05, 0.12)];
        for feather in 0..5 {
            let rings =
                [ring(0.0, y, 0.01, 0.004), ring(0.7 * reach, y - 0.12, 0.04, 0.004), ring(reach, y - 0.2, 0.0, 0.0)];
            shop.moved(
                |point| Quat::from_rotation_y(feather as f32 * TAU / 5.0) * point,
                |shop| shop.sweep(Diamond, &rings),
            );
        }
    }
    let head = girth * shop.any(2.2, 5.0);
    let deep = shop.any(0.4, 1.0);
    shop.moved(|point| point * vec3(1.0, 1.0, deep), |shop| shop.ball(0.0, length + 0.4 * head, head));
    upright(Kind::Pole, 0.2 * length, 0.72 * length, None)
}
