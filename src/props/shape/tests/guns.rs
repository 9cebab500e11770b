//! The bore, the sights and the second grip of generated guns that are turned and scaled at random.

use glam::Vec3;

use super::workshop::Outline::{Round, Square};
use super::workshop::Workshop;
use super::{Label, made, read, scramble};
use crate::props::shape::{Hints, Kind, PropShape, SightKind};

struct Gun {
    name: String,
    shop: Workshop,
    label: Label,
    shape: PropShape,
}

impl Gun {
    /// How far a point is from the line through two of its noted places, in millimetres.
    fn off_line(&self, point: Vec3, ends: [&str; 2]) -> f32 {
        let [from, to] = ends.map(|name| self.shop.place(name).unwrap());
        (point - from).cross((to - from).normalize()).length() * 88.0 / self.label.palm
    }
}

/// Those that are held rightly, which nearly all must be.
fn guns(sorts: &[&str], count: u64) -> Vec<Gun> {
    let mut guns = Vec::new();
    for (sort, seed) in sorts.iter().flat_map(|sort| (0..count).map(move |seed| (sort, seed))) {
        let (mut shop, label) = made(sort, 500 + seed);
        let label = scramble(&mut shop, label);
        let shape = read(&shop.triangles, Hints::default()).unwrap().best(None);
        if label.fault_of(&shape).is_none() {
            guns.push(Gun { name: format!("{sort} {seed}"), shop, label, shape });
        }
    }
    assert!(guns.len() * 10 >= sorts.len() * count as usize * 8);
    guns
}

#[test]
fn the_bore_is_exact_and_so_are_the_sights_of_a_gun_that_has_any() {
    let mut faults = Vec::new();
    let mut kinds = Vec::new();
    for gun in guns(&["pistol", "assault rifle", "hunting rifle", "flintlock"], 12) {
        let degrees = gun.shape.front.cross(gun.label.front.unwrap().normalize()).length().to_degrees();
        let off_bore = gun.off_line(gun.shape.tip.unwrap(), ["behind muzzle", "muzzle"]);
        if degrees > 0.05 || off_bore > 1.0 {
            faults.push(format!("{}: the muzzle is {degrees}° and {off_bore} mm off", gun.name));
        }
        let sights = gun.shape.sights.unwrap();
        if gun.shop.place("sight_front").is_some() {
            let off = [sights.rear, sights.front].map(|point| gun.off_line(point, ["sight_rear", "sight_front"]));
            if off[0].max(off[1]) > 0.4 || !sights.kind.is_sure() {
                faults.push(format!("{}: {:?} is {off:?} mm off", gun.name, sights.kind));
            }
            kinds.push(sights.kind);
        } else if gun.name.starts_with("flintlock") && sights.kind.is_sure() {
            faults.push(format!("{}: it has no {:?}", gun.name, sights.kind));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!([SightKind::Scope, SightKind::Ring, SightKind::Notch].iter().all(|kind| kinds.contains(kind)));
}

#[test]
fn a_launcher_rests_on_the_shoulder_and_a_second_grip_is_no_magazine() {
    let mut faults = Vec::new();
    for gun in guns(&["launcher", "assault rifle"], 10) {
        if gun.shape.shoulder_rest.is_some() != gun.shop.place("shoulder").is_some() {
            faults.push(format!("{}: it rests at {:?}", gun.name, gun.shape.shoulder_rest));
        }
        let is_right = match (gun.shape.foregrip, gun.shop.place("foregrip")) {
            (Some(found), Some(place)) => found.distance(place) < 0.25 * gun.label.palm,
            (found, place) => found.is_none() && place.is_none(),
        };
        if !is_right {
            faults.push(format!("{}: its second grip is {:?}", gun.name, gun.shape.foregrip));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_short_gun_whose_receiver_goes_on_behind_its_grip_is_a_pistol() {
    let mut shop = Workshop::new(0);
    shop.rod(Square, [0.0, 0.01], [0.0, -0.11], 0.048, 0.03);
    shop.rod(Square, [0.04, 0.0], [0.045, -0.02], 0.005, 0.006);
    shop.rod(Square, [-0.12, 0.028], [0.16, 0.028], 0.055, 0.04);
    shop.rod(Round, [0.16, 0.028], [0.23, 0.028], 0.018, 0.018);
    assert_eq!(read(&shop.triangles, Hints::default()).unwrap().best(None).kind, Kind::Pistol);
}

/// Where along +X the second hand may be on a stockless gun, which has a sleeve around its barrel at this height.
fn second_hand_with_a_sleeve(height: f32, girth: f32) -> [f32; 2] {
    let mut shop = Workshop::new(0);
    shop.rod(Square, [0.0, 0.01], [-0.035, -0.1], 0.045, 0.03);
    shop.rod(Square, [0.035, 0.0], [0.04, -0.02], 0.005, 0.006);
    shop.rod(Square, [-0.03, 0.03], [0.15, 0.03], 0.065, 0.04);
    shop.rod(Round, [0.15, 0.045], [0.5, 0.045], 0.025, 0.025);
    shop.rod(Round, [0.15, 0.018], [0.44, 0.018], 0.025, 0.025);
    shop.rod(Round, [0.3, height], [0.42, height], girth, girth);
    let stretch = read(&shop.triangles, Hints::default()).unwrap().best(None).second_hand.unwrap();
    [stretch.low.x, stretch.high.x]
}

#[test]
fn the_second_hand_takes_a_pump_but_no_sleeve_that_stands_out_all_round() {
    let [nearest, farthest] = second_hand_with_a_sleeve(0.018, 0.045);
    assert!(nearest > 0.3 && farthest < 0.42, "{nearest} {farthest}");
    let [nearest, _] = second_hand_with_a_sleeve(0.032, 0.07);
    assert!(nearest < 0.25, "{nearest}");
}

#[test]
fn the_second_hand_takes_a_short_stock_under_a_long_bare_barrel() {
    let mut shop = Workshop::new(0);
    shop.rod(Square, [0.0, 0.01], [-0.035, -0.1], 0.045, 0.03);
    shop.rod(Square, [0.035, 0.0], [0.04, -0.02], 0.005, 0.006);
    shop.rod(Square, [-0.3, 0.03], [0.27, 0.03], 0.075, 0.04);
    shop.rod(Round, [0.27, 0.055], [0.9, 0.055], 0.022, 0.022);
    let stretch = read(&shop.triangles, Hints::default()).unwrap().best(None).second_hand.unwrap();
    assert!(stretch.low.x > 0.1 && stretch.high.x < 0.28, "{stretch:?}");
}

#[test]
fn a_tube_without_a_grip_is_a_launcher_with_the_fist_under_it() {
    for gun in guns(&["bare tube"], 10) {
        assert!(gun.shape.kind == Kind::Rifle && gun.shape.shoulder_rest.is_some(), "{}", gun.name);
        assert_eq!(gun.shape.trigger, None, "{}", gun.name);
    }
}

#[test]
fn a_trigger_says_which_way_a_plain_tube_fires() {
    for side in [1.0, -1.0] {
        let mut shop = Workshop::new(0);
        shop.rod(Round, [-0.5, 0.04], [0.5, 0.04], 0.08, 0.08);
        shop.rod(Square, [0.0, 0.01], [0.0, -0.11], 0.042, 0.03);
        shop.rod(Square, [0.045 * side, 0.01], [0.045 * side, -0.03], 0.006, 0.006);
        let shape = read(&shop.triangles, Hints::default()).unwrap().best(None);
        assert!(shape.front.x * side > 0.99 && shape.grip.y < 0.0, "{side}: {shape:?}");
    }
}
