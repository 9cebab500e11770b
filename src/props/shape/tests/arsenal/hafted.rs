//! Axes, hammers, clubs and pole arms, along +Y with an edge towards +X.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, vec3};

use super::blades::single_edge;
use super::{chunkiness, hilt, upright};
use crate::props::shape::Kind;
use crate::props::shape::tests::Label;
use crate::props::shape::tests::workshop::Outline::{Diamond, Round, Square};
use crate::props::shape::tests::workshop::{Workshop, ring};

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

pub fn axe(shop: &mut Workshop) -> Label {
    let length = shop.any(0.35, 1.0);
    let girth = 0.03 * chunkiness(shop);
    haft(shop, length, girth);
    let reach = shop.any(0.1, 0.22).min(0.4 * length).max(2.5 * girth);
    let flare = shop.any(0.4, 2.5);
    let y = length - 0.3 * reach;
    let back = shop.pick(&[0, 0, 1, 2, 3]);
    if back == 3 {
        let height = length * shop.any(0.3, 0.55);
        crescent(shop, y, reach, height, girth);
    } else {
        bit(shop, y, 1.0, reach, girth, flare);
    }
    match back {
        1 => bit(shop, y, -1.0, reach, girth, flare),
        2 => shop.sweep(Diamond, &[ring(0.0, y, 0.4 * reach, girth), ring(-0.8 * reach, y - 0.02, 0.0, 0.0)]),
        _ => shop.rod(Square, [0.0, y], [-0.9 * girth, y], 0.4 * reach, 1.2 * girth),
    }
    Label { is_two_edged: back == 1, ..upright(Kind::Hafted, 0.0, 0.5 * length, Some(Vec3::X)) }
}

pub fn hammer(shop: &mut Workshop) -> Label {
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

pub fn club(shop: &mut Workshop) -> Label {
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

/// A plain haft under a small head: a knob, a disc, or flanges and spikes.
pub fn mace(shop: &mut Workshop) -> Label {
    let length = shop.any(0.45, 0.8);
    let girth = shop.any(0.019, 0.045);
    haft(shop, length, girth);
    let [head, height] = [girth * shop.any(1.6, 3.4), shop.any(0.05, 0.2)];
    let [below, above] = [shop.any(0.5, 1.0), shop.any(0.3, 1.2)];
    let rings = [(-1.0, below), (-0.5, 1.0), (0.0, above)];
    shop.sweep(Round, &rings.map(|(y, size)| ring(0.0, length + y * height, size * head, size * head)));
    for band in 0..shop.pick(&[0, 0, 2, 3]) {
        let y = length * (0.35 + 0.15 * band as f32);
        shop.rod(Round, [0.0, y], [0.0, y + 0.015], 1.25 * girth, 1.25 * girth);
    }
    let reach = head * shop.any(0.7, 1.3);
    for flange in 0..shop.pick(&[0, 4, 6]) {
        let y = length - height / 2.0;
        let turn = |point| Quat::from_rotation_y(flange as f32 * TAU / 6.0) * point;
        shop.moved(turn, |shop| shop.sweep(Diamond, &[ring(0.0, y, height, 0.4 * girth), ring(reach, y, 0.0, 0.0)]));
    }
    upright(Kind::Hafted, 0.0, 0.45 * length, None)
}

/// Balls on chains, which go on from the end of the haft or hang from it.
pub fn flail(shop: &mut Workshop) -> Label {
    let [length, girth] = [shop.any(0.35, 0.6), shop.any(0.026, 0.042)];
    haft(shop, length, girth);
    let swing = shop.any(0.0, 0.85 * PI);
    for ball in 0..shop.pick(&[1, 1, 2, 3]) {
        let [chain, size] = [shop.any(0.15, 0.7 * length), girth * shop.any(2.0, 3.5)];
        let turn = Quat::from_rotation_z(0.25 * ball as f32 - swing);
        shop.moved(
            |point| turn * point + Vec3::Y * length,
            |shop| {
                shop.curve(Square, |share| {
                    ring(0.0, share * chain, girth * (0.5 + 0.25 * (8.0 * PI * share).cos()), 0.01)
                });
                shop.ball(0.0, chain + 0.45 * size, size);
                shop.rod(Diamond, [-0.8 * size, chain + 0.45 * size], [0.8 * size, chain + 0.45 * size], 0.012, 0.012);
            },
        );
    }
    upright(Kind::Hafted, 0.0, 0.6 * length, None)
}

pub fn spear(shop: &mut Workshop) -> Label {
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

pub fn staff(shop: &mut Workshop) -> Label {
    let length = shop.any(1.1, 1.8);
    let girth = 0.032 * chunkiness(shop);
    let foot = shop.any(0.55, 1.0);
    let crook = girth * shop.any(0.0, 0.5);
    shop.curve(Round, |share| {
        let across = girth * (foot + (1.0 - foot) * share);
        ring(crook * (share * 9.0).sin(), share * length, across, across)
    });
    let head = girth * shop.any(1.8, 4.0);
    if shop.chance(0.5) {
        shop.ball(0.0, length, head);
    } else {
        shop.curve(Round, |share| {
            ring(head * (share * 5.0).sin(), length + head * (1.0 - (share * 5.0).cos()), girth, girth)
        });
    }
    upright(Kind::Pole, 0.15 * length, 0.62 * length, None)
}

/// A blade that runs along the shaft beside its end, on a neck.
fn crescent(shop: &mut Workshop, y: f32, reach: f32, height: f32, girth: f32) {
    let [horns, thickness] = [shop.any(0.0, 0.5), girth * shop.any(0.15, 0.6)];
    shop.rod(Square, [0.0, y], [0.7 * reach, y], 0.2 * height, thickness);
    shop.curve(Diamond, |share| {
        let belly = (share * PI).sin().max(0.0);
        ring(reach * (0.7 - horns * (1.0 - belly)), y + (share - 0.5) * height, 0.6 * reach * belly.sqrt(), thickness)
    });
}

/// As in a cartoon: a short, stout haft under a huge head.
pub fn toy_axe(shop: &mut Workshop) -> Label {
    let girth = shop.any(0.035, 0.055);
    let length = girth * shop.any(7.0, 19.0);
    haft(shop, length, girth);
    let reach = length * shop.any(0.22, 0.5);
    let style = shop.pick(&["bit", "bit", "crescent", "block"]);
    let is_double = style == "block" || shop.chance(0.35);
    let [flare, height] = [shop.any(0.8, 2.2), length * shop.any(0.3, 0.6)];
    let seed = shop.random.get_seed();
    for side in [1.0, -1.0].into_iter().take(if is_double { 2 } else { 1 }) {
        shop.random.seed(seed);
        shop.moved(
            |point| point * vec3(side, 1.0, side),
            |shop| match style {
                "bit" => bit(shop, length - 0.35 * reach, 1.0, reach, 1.3 * girth, flare),
                "crescent" => crescent(shop, 0.92 * length, reach, height, girth),
                _ => shop.rod(Square, [0.0, 0.9 * length], [0.7 * reach, 0.9 * length], 0.6 * height, 0.5 * height),
            },
        );
    }
    shop.rod(Round, [0.0, 0.8 * length], [0.0, 1.03 * length], 1.4 * girth, 1.4 * girth);
    Label { is_two_edged: is_double, ..upright(Kind::Hafted, 0.0, 0.45 * length, Some(Vec3::X)) }
}

/// A glaive, a bardiche or a scythe, on a shaft that may be bent.
pub fn pole_arm(shop: &mut Workshop) -> Label {
    let length = shop.any(1.25, 2.0);
    let girth = 0.03 * chunkiness(shop);
    let style = shop.pick(&["glaive", "glaive", "bardiche", "bardiche", "scythe"]);
    let bend = if shop.chance(0.35) { shop.any(-0.07, 0.07) } else { 0.0 };
    shop.curve(Round, |share| ring(bend * (share * PI).sin(), share * length, girth, girth));
    let [size, width] = [shop.any(0.35, 0.65), shop.any(0.05, 0.12).max(1.5 * girth)];
    match style {
        "glaive" => {
            shop.ball(0.0, length, 1.6 * girth);
            let heel = shop.any(0.0, 0.4) * width;
            single_edge(shop, length, size, width, 0.3 * girth, heel);
        }
        "bardiche" => crescent(shop, length - 0.1 * size, 1.6 * width, size, girth),
        _ => {
            let droop = shop.any(0.1, 0.35);
            shop.curve(Diamond, |share| {
                let y = length - 0.05 - droop * share * share;
                ring(1.4 * size * share, y, 1.3 * width * (1.02 - share * share), 0.4 * girth)
            });
        }
    }
    let label = upright(Kind::Pole, 0.15 * length, 0.62 * length, Some(Vec3::X));
    label.transformed(Affine3A::from_translation(Vec3::X * 0.8 * bend))
}
