//! Generators of varied props, from lifelike to chunky, each with how it is held. Sizes are in metres.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};

use super::Label;
use super::workshop::Outline::{Diamond, Round, Square, Wedge};
use super::workshop::{Workshop, ring};
use crate::base::math::Stretch;
use crate::props::shape::Kind;

pub type Generator = fn(&mut Workshop) -> Label;

pub const GENERATORS: [(&str, Generator); 15] = [
    ("sword", sword),
    ("sabre", sabre),
    ("knife", knife),
    ("axe", axe),
    ("hammer", hammer),
    ("club", club),
    ("spear", spear),
    ("staff", staff),
    ("bow", bow),
    ("pistol", pistol),
    ("assault rifle", assault_rifle),
    ("hunting rifle", hunting_rifle),
    ("crossbow", crossbow),
    ("shield", shield),
    ("mug", mug),
];

fn upright(kind: Kind, from: f32, to: f32, front: Option<Vec3>) -> Label {
    let handle = Stretch { low: Vec3::Y * from, high: Vec3::Y * to };
    Label { kind, handle, front, is_two_edged: false, is_reversible: false }
}

/// How much thicker than life a prop is.
fn chunkiness(shop: &mut Workshop) -> f32 {
    if shop.chance(0.5) { 1.0 } else { shop.any(1.2, 2.2) }
}

/// A handle from the origin up Y, with perhaps a swell, bands and a pommel.
fn hilt(shop: &mut Workshop, length: f32, girth: f32) {
    let outline = shop.pick(&[Round, Round, Square]);
    let oval = shop.any(1.0, 1.5);
    let swell = shop.any(-0.15, 0.25);
    shop.curve(outline, |share| {
        let girth = girth * (1.0 + swell * (share * PI).sin());
        ring(0.0, share * length, girth, girth / oval)
    });
    for band in 0..shop.pick(&[0, 0, 3, 6]) {
        let y = length * (band as f32 + 0.5) / 6.0;
        shop.rod(outline, [0.0, y], [0.0, y + 0.008], girth * 1.25, girth * 1.25 / oval);
    }
    let pommel = girth * shop.any(1.2, 2.0);
    match shop.pick(&[0, 1, 1, 2, 3]) {
        1 => shop.ball(0.0, -0.4 * pommel, pommel),
        2 => shop.rod(Square, [0.0, -0.5 * pommel], [0.0, 0.0], pommel, girth),
        3 => shop.sweep(
            Diamond,
            &[
                ring(0.0, -1.5 * pommel, 0.0, 0.0),
                ring(0.0, -0.4 * pommel, pommel, pommel),
                ring(0.0, 0.0, girth, girth),
            ],
        ),
        _ => {}
    }
}

fn sword(shop: &mut Workshop) -> Label {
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
    shop.sweep(
        outline,
        &[
            ring(0.0, grip, width, thickness),
            ring(0.0, grip + point * length, width * taper, thickness),
            ring(0.0, grip + length, 0.0, 0.2 * thickness),
        ],
    );
    Label { is_two_edged: true, ..upright(Kind::Blade, 0.0, grip, Some(Vec3::X).filter(|_| !is_rapier)) }
}

/// A blade with its edge towards +X, whose point sweeps back.
fn single_edge(shop: &mut Workshop, from: f32, length: f32, width: f32, thickness: f32, heel: f32) {
    let bend = length * shop.any(0.0, 0.14);
    let belly = shop.any(-0.1, 0.5);
    let outline = shop.pick(&[Wedge, Wedge, Square, Diamond]);
    shop.curve(outline, |share| {
        let full = width * (1.0 + belly * share);
        let now = full * ((1.0 - share) / 0.2).min(1.0).sqrt();
        ring(heel - bend * share * share - (full - now) / 2.0, from + share * length, now, thickness)
    });
}

fn sabre(shop: &mut Workshop) -> Label {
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
    single_edge(shop, grip, length, width * chunky, thickness * chunky, 0.0);
    upright(Kind::Blade, 0.0, grip, Some(Vec3::X))
}

fn knife(shop: &mut Workshop) -> Label {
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

fn haft(shop: &mut Workshop, length: f32, girth: f32) {
    let bend = if shop.chance(0.4) { girth * shop.any(-0.4, 0.4) } else { 0.0 };
    let oval = shop.any(1.0, 1.4);
    let outline = shop.pick(&[Round, Round, Square]);
    shop.curve(outline, |share| ring(bend * (share * TAU).sin(), share * length, girth, girth / oval));
    if shop.chance(0.5) {
        let wrap = shop.any(0.12, 0.3).min(0.45 * length);
        hilt(shop, wrap, 1.2 * girth);
    }
}

/// The blade of an axe, towards `side` along X.
fn bit(shop: &mut Workshop, y: f32, side: f32, reach: f32, girth: f32, flare: f32) {
    let beard = shop.any(0.0, 0.3) * reach;
    shop.curve(Square, |share| {
        let height = 0.4 * reach * (1.0 + flare * share * share);
        ring(side * share * reach, y - beard * share * share, height, girth * (1.2 - 1.1 * share))
    });
}

fn axe(shop: &mut Workshop) -> Label {
    let length = shop.any(0.35, 1.0);
    let girth = 0.03 * chunkiness(shop);
    haft(shop, length, girth);
    let reach = shop.any(0.1, 0.22).min(0.4 * length).max(2.5 * girth);
    let flare = shop.any(0.4, 2.5);
    let y = length - 0.3 * reach;
    bit(shop, y, 1.0, reach, girth, flare);
    let back = shop.pick(&[0, 0, 1, 2]);
    match back {
        1 => bit(shop, y, -1.0, reach, girth, flare),
        2 => shop.sweep(Diamond, &[ring(0.0, y, 0.4 * reach, girth), ring(-0.8 * reach, y - 0.02, 0.0, 0.0)]),
        _ => shop.rod(Square, [0.0, y], [-0.9 * girth, y], 0.4 * reach, 1.2 * girth),
    }
    Label { is_two_edged: back == 1, ..upright(Kind::Hafted, 0.0, 0.5 * length, Some(Vec3::X)) }
}

fn hammer(shop: &mut Workshop) -> Label {
    let length = shop.any(0.3, 0.95);
    let girth = 0.028 * chunkiness(shop);
    haft(shop, length, girth);
    if shop.chance(0.3) {
        let reach = length * shop.any(0.25, 0.42);
        shop.curve(Square, |share| {
            let out = 2.0 * share - 1.0;
            let stout = 1.4 * girth * (1.05 - out * out);
            ring(out * reach, length - 0.3 * reach * out * out, stout, stout)
        });
    } else {
        let face = (girth * shop.any(1.1, 4.0)).min(0.35 * length);
        let reach = face * shop.any(0.75, 1.6);
        let outline = shop.pick(&[Round, Square]);
        shop.rod(outline, [-reach, length], [reach, length], face, face);
    }
    Label { is_two_edged: true, ..upright(Kind::Hafted, 0.0, 0.5 * length, Some(Vec3::X)) }
}

fn club(shop: &mut Workshop) -> Label {
    let length = shop.any(0.45, 0.9);
    let girth = 0.027 * chunkiness(shop);
    match shop.pick(&[0, 1, 2]) {
        0 => {
            let swell = shop.any(0.7, 2.0);
            shop.curve(Round, |share| {
                let across = girth * (1.0 + swell * ((share - 0.25) / 0.5).clamp(0.0, 1.0));
                ring(0.0, share * length, across, across)
            });
            shop.ball(0.0, 0.0, 1.5 * girth);
        }
        1 => {
            haft(shop, length, girth);
            let head = girth * shop.any(2.2, 4.0);
            shop.ball(0.0, length, head);
            for spike in 0..shop.pick(&[0, 6]) {
                let turn = |point| Quat::from_rotation_y(spike as f32 * TAU / 6.0) * point;
                shop.moved(turn, |shop| {
                    shop.sweep(Diamond, &[ring(0.0, length, girth, girth), ring(head, length, 0.0, 0.0)])
                });
            }
        }
        _ => {
            // A frying pan or a racket.
            haft(shop, 0.55 * length, girth);
            shop.moved(|point| point * vec3(0.9, 1.0, 0.12), |shop| shop.ball(0.0, 0.75 * length, 0.5 * length));
        }
    }
    upright(Kind::Hafted, 0.0, 0.42 * length, None)
}

fn spear(shop: &mut Workshop) -> Label {
    let length = shop.any(1.4, 2.2);
    let girth = 0.028 * chunkiness(shop);
    haft(shop, length, girth);
    let head = shop.any(0.15, 0.5);
    let width = girth * shop.any(1.3, 3.5);
    shop.sweep(
        Diamond,
        &[
            ring(0.0, length, girth, girth),
            ring(0.0, length + 0.3 * head, width, 0.5 * girth),
            ring(0.0, length + head, 0.0, 0.0),
        ],
    );
    let is_halberd = shop.chance(0.3);
    if is_halberd {
        bit(shop, length - 0.05, 1.0, 0.22, girth, 1.8);
    }
    upright(Kind::Pole, 0.12 * length, 0.62 * length, is_halberd.then_some(Vec3::X))
}

fn staff(shop: &mut Workshop) -> Label {
    let length = shop.any(1.2, 1.8);
    let girth = 0.032 * chunkiness(shop);
    let foot = shop.any(0.55, 1.0);
    let crook = girth * shop.any(0.0, 0.5);
    shop.curve(Round, |share| {
        let across = girth * (foot + (1.0 - foot) * share);
        ring(crook * (share * 9.0).sin(), share * length, across, across)
    });
    let head = girth * shop.any(1.8, 4.0);
    match shop.pick(&[0, 1, 2]) {
        0 => shop.ball(0.0, length, head),
        1 => shop.curve(Round, |share| {
            ring(head * (share * 5.0).sin(), length + head * (1.0 - (share * 5.0).cos()), girth, girth)
        }),
        _ => {
            // A shovel, with a bar across its butt.
            shop.sweep(
                Square,
                &[
                    ring(0.0, length, 0.2, 0.012),
                    ring(0.0, length + 0.2, 0.2, 0.008),
                    ring(0.0, length + 0.3, 0.05, 0.004),
                ],
            );
            shop.rod(Round, [-0.06, 0.0], [0.06, 0.0], girth, girth);
        }
    }
    upright(Kind::Pole, 0.15 * length, 0.62 * length, None)
}

fn bow(shop: &mut Workshop) -> Label {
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
    shop.rod(Round, [0.0, -0.06], [0.0, 0.06], 1.2 * girth, 1.2 * girth);
    if shop.chance(0.7) {
        shop.rod(Square, [depth(0.95), -0.95 * half], [depth(0.95), 0.95 * half], 0.003, 0.003);
    }
    Label { is_reversible: true, ..upright(Kind::Bow, -0.06, 0.06, Some(Vec3::X)) }
}

/// A trigger that hangs from (x, y), and perhaps its guard.
fn trigger(shop: &mut Workshop, x: f32, y: f32, guarded: f32) {
    if shop.chance(0.85) {
        shop.rod(Square, [x, y + 0.005], [x + 0.004, y - 0.018], 0.005, 0.006);
    }
    if shop.chance(guarded) {
        let path = [[x + 0.028, y + 0.01], [x + 0.024, y - 0.028], [x - 0.025, y - 0.03], [x - 0.04, y + 0.0]];
        shop.sweep(Square, &path.map(|[x, y]| ring(x, y, 0.005, 0.012)));
    }
}

/// A grip that hangs from the origin, on a gun that points along +X.
fn pistol_grip(shop: &mut Workshop, kind: Kind, rake: f32) -> Label {
    let depth = shop.any(0.034, 0.055);
    let down = vec3(-rake.to_radians().sin(), -rake.to_radians().cos(), 0.0) * shop.any(0.075, 0.11);
    let flare = shop.any(0.9, 1.25);
    let thickness = shop.any(0.024, 0.036);
    let outline = shop.pick(&[Round, Square]);
    shop.sweep(
        outline,
        &[ring(-0.12 * down.x, -0.12 * down.y, depth, thickness), ring(down.x, down.y, depth * flare, thickness)],
    );
    trigger(shop, depth / 2.0 + 0.012, 0.0, 0.7);
    Label { handle: Stretch { low: down, high: Vec3::ZERO }, ..upright(kind, 0.0, 0.0, Some(Vec3::X)) }
}

fn pistol(shop: &mut Workshop) -> Label {
    let style = shop.pick(&["automatic", "automatic", "revolver", "blaster", "machine"]);
    let rake = match style {
        "revolver" => shop.any(20.0, 50.0),
        "machine" => shop.any(0.0, 10.0),
        _ => shop.any(5.0, 25.0),
    };
    let label = pistol_grip(shop, Kind::Pistol, rake);
    let length = shop.any(0.13, 0.24);
    let height = if style == "blaster" { shop.any(0.05, 0.09) } else { shop.any(0.028, 0.048) };
    let rear = if style == "machine" { -shop.any(0.06, 0.11) } else { -shop.any(0.02, 0.045) };
    let front = if style == "automatic" { length } else { length * shop.any(0.4, 0.8) };
    let thickness = if style == "blaster" { 0.8 * height } else { 0.03 };
    shop.rod(Square, [rear, height / 2.0], [front, height / 2.0], height, thickness);
    shop.rod(Round, [0.0, 0.65 * height], [length + 0.005, 0.65 * height], 0.45 * height, 0.45 * height);
    shop.rod(Square, [length - 0.015, 0.7 * height], [length - 0.015, height + 0.006], 0.008, 0.003);
    if style == "revolver" {
        shop.rod(Round, [0.02, height / 2.0], [0.065, height / 2.0], 0.045, 0.045);
        shop.rod(Square, [rear, height - 0.005], [rear - 0.015, height + 0.015], 0.008, 0.006);
    }
    label
}

fn sights(shop: &mut Workshop, top: f32) {
    if shop.chance(0.5) {
        let size = shop.any(0.025, 0.05);
        shop.rod(Round, [-0.03, top + 0.015 + size / 2.0], [0.22, top + 0.015 + size / 2.0], size, size);
        for x in [0.03, 0.15] {
            shop.rod(Square, [x, top - 0.01], [x, top + 0.02], 0.02, 0.015);
        }
    }
}

fn assault_rifle(shop: &mut Workshop) -> Label {
    let rake = shop.any(3.0, 32.0);
    let label = pistol_grip(shop, Kind::Rifle, rake);
    let height = shop.any(0.05, 0.11);
    let thickness = shop.any(0.035, 0.07);
    let body = shop.any(0.25, 0.45);
    shop.rod(Square, [-0.05, height / 2.0], [body, height / 2.0], height, thickness);
    let [barrel, bore] = [shop.any(0.04, 0.35), shop.any(0.016, 0.04)];
    shop.rod(Round, [body, 0.6 * height], [body + barrel, 0.6 * height], bore, bore);
    let stock = -shop.any(0.18, 0.32);
    let butt = shop.any(0.09, 0.15);
    match shop.pick(&["solid", "solid", "wire", "bullpup", "none"]) {
        "none" => {}
        "wire" => {
            let path =
                [[-0.04, 0.8 * height], [stock, 0.8 * height], [stock, 0.8 * height - butt], [-0.04, 0.2 * height]];
            for pair in path.windows(2) {
                shop.rod(Round, pair[0], pair[1], 0.016, 0.02);
            }
        }
        "bullpup" => {
            shop.rod(Square, [stock, 0.4 * height], [0.0, 0.4 * height], 1.2 * height, thickness);
            shop.rod(Square, [0.65 * stock, 0.0], [0.62 * stock, -0.11], 0.062, 0.022);
        }
        _ => shop.sweep(
            Square,
            &[ring(-0.04, height / 2.0, 0.7 * height, 0.035), ring(stock, 0.8 * height - butt / 2.0, butt, 0.035)],
        ),
    }
    if shop.chance(0.75) {
        let [length, curve, depth] = [shop.any(0.06, 0.2), shop.any(0.0, 0.4), shop.any(0.035, 0.075)];
        shop.curve(Square, |share| {
            ring(0.08 + depth / 2.0 + curve * length * share * share, 0.01 - length * share, depth, 0.024)
        });
    }
    if shop.chance(0.25) {
        shop.rod(Round, [body - 0.03, 0.01], [body - 0.03, -0.085], 0.032, 0.032);
    }
    sights(shop, height);
    label
}

fn hunting_rifle(shop: &mut Workshop) -> Label {
    let chunky = shop.any(1.0, 1.5);
    let drop = shop.any(0.02, 0.06);
    let butt = shop.any(0.1, 0.14) * chunky;
    let [wrist, thickness] = [0.04 * chunky, 0.036 * chunky];
    let fore_end = shop.any(0.25, 0.55);
    let stock = [
        ring(-0.36, -drop - 0.03, butt, thickness),
        ring(-0.14, -drop, 0.6 * butt, thickness),
        ring(-0.1, -0.8 * drop, wrist, 0.9 * thickness),
        ring(-0.01, 0.0, wrist, 0.9 * thickness),
        ring(0.05, 0.008, 1.3 * wrist, thickness),
        ring(fore_end, 0.016, 0.8 * wrist, thickness),
    ];
    let outline = shop.pick(&[Round, Square]);
    shop.sweep(outline, &stock);
    let muzzle = fore_end + shop.any(0.08, 0.35);
    shop.rod(Round, [0.0, 0.03], [muzzle, 0.03], 0.022 * chunky, 0.022 * chunky);
    trigger(shop, 0.02, -0.45 * wrist, 0.85);
    sights(shop, 0.04);
    Label {
        handle: Stretch { low: stock[2].centre, high: stock[3].centre },
        ..upright(Kind::Rifle, 0.0, 0.0, Some(Vec3::X))
    }
}

fn crossbow(shop: &mut Workshop) -> Label {
    let rake = shop.any(10.0, 40.0);
    let label = pistol_grip(shop, Kind::Rifle, rake);
    let [rear, front, half] = [shop.any(0.05, 0.3), shop.any(0.35, 0.5), shop.any(0.22, 0.36)];
    shop.rod(Square, [-rear, 0.025], [front, 0.025], 0.05, 0.04);
    shop.moved(
        |point| vec3(point.x, 0.04 - point.z, point.y),
        |shop| {
            shop.curve(Square, |share| {
                ring(front - 0.04 - 0.12 * (2.0 * share - 1.0).powi(2), (2.0 * share - 1.0) * half, 0.016, 0.03)
            });
            shop.rod(Square, [front - 0.16, -half], [front - 0.16, half], 0.004, 0.004);
        },
    );
    label
}

/// It faces +Z.
fn shield(shop: &mut Workshop) -> Label {
    let style = shop.pick(&["round", "heater", "tower"]);
    let half_width = shop.any(0.22, 0.36);
    let half_height = half_width * if style == "round" { 1.0 } else { shop.any(1.15, 1.9) };
    let thickness = shop.any(0.012, 0.06);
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
    Label { handle, is_reversible: true, ..upright(Kind::Shield, 0.0, 0.0, Some(Vec3::Z)) }
}

fn mug(shop: &mut Workshop) -> Label {
    let [height, width, taper] = [shop.any(0.085, 0.17), shop.any(0.07, 0.11), shop.any(0.8, 1.1)];
    let wall = [(0.0, taper), (height, 1.0), (height, 0.88), (0.01, 0.8 * taper)];
    let circle = |(y, share): (f32, f32)| {
        (0..14)
            .map(|step| Quat::from_rotation_y(step as f32 * TAU / 14.0) * vec3(share * width / 2.0, y, 0.0))
            .collect()
    };
    shop.skin(&wall.map(circle));
    let reach = shop.any(0.03, 0.045);
    shop.curve(Round, |share| {
        ring(
            0.42 * width + reach * (share * PI).sin().max(0.0).sqrt(),
            height * (0.5 - 0.32 * (share * PI).cos()),
            0.01,
            0.015,
        )
    });
    let handle = Stretch::around(vec3(0.42 * width + reach, height / 2.0, 0.0), Vec3::Y * 0.25 * height);
    Label { handle, ..upright(Kind::Other, 0.0, 0.0, Some(Vec3::NEG_X)) }
}
