//! The parts of generated props whose files name nothing.

use super::arsenal::SORTS;
use super::workshop::Workshop;
use super::{made, nameless, read, scramble};
use crate::props::shape::{Division, Hints, Portion, Purpose, area, magazine, string};

fn scrambled(sort: &str, seed: u64) -> Workshop {
    let (mut shop, label) = made(sort, 700 + seed);
    scramble(&mut shop, label);
    shop
}

/// Whether what was found is the part of this name, or both are missing.
fn is_part(found: Option<&Portion>, shop: &Workshop, name: &str) -> bool {
    found.map(|portion| portion.places.clone()) == shop.part(name).map(Vec::from_iter)
}

#[test]
fn a_scabbard_is_found_on_its_sword_or_beside_it_and_on_nothing_else() {
    let mut faults = Vec::new();
    for sort in SORTS {
        for seed in 0..if sort.name == "sword and scabbard" { 20 } else { 5 } {
            let shop = scrambled(sort.name, seed);
            let division = Division::of(&nameless(&shop.triangles));
            let line = division.scabbard.as_ref().map(|scabbard| scabbard.line);
            let is_upside_down = line
                .zip(shop.place("mouth"))
                .is_some_and(|(line, mouth)| line.low.distance(mouth) < line.high.distance(mouth));
            if !is_part(division.scabbard.as_ref(), &shop, "scabbard") || is_upside_down {
                let found = division.scabbard.map(|scabbard| scabbard.places.len());
                faults.push(format!("{} {seed}: {found:?} triangles, not {:?}", sort.name, shop.part("scabbard")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn spare_magazines_and_cartridges_are_not_of_the_gun_however_far_or_small() {
    for seed in 0..12 {
        let shop = scrambled("gun and spares", seed);
        let division = Division::of(&nameless(&shop.triangles));
        assert_eq!(division.own, Vec::from_iter(0..shop.part("spares").unwrap().start), "{seed}");
        assert!(!division.has_rival, "{seed}");
        let has_vanished = |portion: &&Portion| portion.places.iter().all(|&it| area(&shop.triangles[it]) == 0.0);
        assert!(division.loose.iter().filter(has_vanished).all(|portion| portion.is_parked));
    }
}

#[test]
fn a_magazine_and_a_string_are_found_by_their_shapes() {
    let mut faults = Vec::new();
    for seed in 0..10 {
        for (sort, name, find) in
            [("assault rifle", "magazine", magazine as fn(&_, &_) -> _), ("bow", "string", string)]
        {
            let shop = scrambled(sort, seed);
            let shape = read(&shop.triangles, Hints::default()).unwrap().best(None);
            let found = find(&nameless(&shop.triangles), &shape);
            if !is_part(found.as_ref(), &shop, name) {
                faults.push(format!("{sort} {seed}: {:?}, not {:?}", found.map(|it| it.places.len()), shop.part(name)));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_name_says_what_a_part_is_for() {
    for (name, purpose) in [
        ("Sword_Scabbard", Some(Purpose::Scabbard)),
        ("SM_Mag_01", Some(Purpose::Magazine)),
        ("MagRelease", Some(Purpose::Weapon)),
        ("Bow.String", Some(Purpose::String)),
        ("Bullets", Some(Purpose::Extra)),
        ("Arrow_Rest", Some(Purpose::Weapon)),
        ("Magic_Image", None),
    ] {
        assert_eq!(Hints::purpose_of(name), purpose, "{name}");
    }
}
