//! Generators of varied props, from lifelike to chunky, each with how it is held. Sizes are in metres.

mod blades;
mod bows_and_shields;
mod gun_parts;
mod guns;
mod hafted;
mod heavy_guns;
mod things;
mod tools;

use std::f32::consts::PI;

use glam::Vec3;

use super::Label;
use super::workshop::Outline::{Diamond, Round, Square};
use super::workshop::{Workshop, ring};
use crate::base::math::Stretch;
use crate::props::shape::{HAND_WIDTH, Kind};

pub struct Sort {
    pub name: &'static str,
    pub make: fn(&mut Workshop) -> Label,
    /// How many shares of the ranker's examples it has.
    pub shares: u64,
}

pub const SORTS: &[Sort] = &[
    Sort { name: "sword", make: blades::sword, shares: 2 },
    Sort { name: "sabre", make: blades::sabre, shares: 2 },
    Sort { name: "knife", make: blades::knife, shares: 2 },
    Sort { name: "sickle sword", make: blades::sickle_sword, shares: 1 },
    Sort { name: "toy sword", make: blades::toy_sword, shares: 2 },
    Sort { name: "sword and scabbard", make: blades::with_scabbard, shares: 1 },
    Sort { name: "axe", make: hafted::axe, shares: 2 },
    Sort { name: "toy axe", make: hafted::toy_axe, shares: 2 },
    Sort { name: "hammer", make: hafted::hammer, shares: 2 },
    Sort { name: "club", make: hafted::club, shares: 2 },
    Sort { name: "mace", make: hafted::mace, shares: 2 },
    Sort { name: "flail", make: hafted::flail, shares: 1 },
    Sort { name: "spear", make: hafted::spear, shares: 1 },
    Sort { name: "staff", make: hafted::staff, shares: 2 },
    Sort { name: "pole arm", make: hafted::pole_arm, shares: 2 },
    Sort { name: "ornate staff", make: tools::ornate_staff, shares: 2 },
    Sort { name: "shovel", make: tools::shovel, shares: 2 },
    Sort { name: "field tool", make: tools::field_tool, shares: 1 },
    Sort { name: "bat", make: tools::bat, shares: 2 },
    Sort { name: "bow", make: bows_and_shields::bow, shares: 2 },
    Sort { name: "shield", make: bows_and_shields::shield, shares: 2 },
    Sort { name: "pistol", make: guns::pistol, shares: 3 },
    Sort { name: "flintlock", make: guns::flintlock, shares: 2 },
    Sort { name: "assault rifle", make: guns::assault_rifle, shares: 4 },
    Sort { name: "slab rifle", make: guns::slab_rifle, shares: 3 },
    Sort { name: "hunting rifle", make: guns::hunting_rifle, shares: 3 },
    Sort { name: "launcher", make: guns::launcher, shares: 3 },
    Sort { name: "cannon", make: heavy_guns::cannon, shares: 4 },
    Sort { name: "minigun", make: heavy_guns::minigun, shares: 2 },
    Sort { name: "flamethrower", make: heavy_guns::flamethrower, shares: 2 },
    Sort { name: "bare tube", make: heavy_guns::bare_tube, shares: 1 },
    Sort { name: "crossbow", make: guns::crossbow, shares: 3 },
    Sort { name: "gun and spares", make: guns::with_spares, shares: 1 },
    Sort { name: "mug", make: things::mug, shares: 1 },
    Sort { name: "lantern", make: things::lantern, shares: 1 },
    Sort { name: "bottle", make: things::bottle, shares: 1 },
    Sort { name: "phone", make: things::phone, shares: 1 },
    Sort { name: "flashlight", make: things::flashlight, shares: 1 },
    Sort { name: "lump", make: things::lump, shares: 1 },
];

fn upright(kind: Kind, from: f32, to: f32, front: Option<Vec3>) -> Label {
    let handle = Stretch { low: Vec3::Y * from, high: Vec3::Y * to };
    Label { kind, handle, front, is_two_edged: false, is_reversible: false, has_handle: true, palm: HAND_WIDTH }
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
