//! Shields face the blow, edges lead, and blades stay out of the floor.

use rigscope::glam::{Vec3, vec3};

use super::acting::{self, Arm};
use super::{Armed, degrees, faults};
use crate::support::{Folder, origin, world};

#[test]
fn a_shield_faces_the_front_in_blocks_of_either_style_and_is_no_tray_in_a_walk() {
    let folder = Folder::new();
    let clips = [("block_across", acting::block()), ("block_ahead", acting::punching_block())];
    let worst = |top: &str, clips_played: &[&str], measure: fn(Vec3) -> f32| {
        let armed = Armed::new(&folder, "shield", &clips, top, "");
        let frames = clips_played.iter().flat_map(|clip| [false, true].map(|mirror| armed.through(clip, mirror)));
        frames.flatten().map(|frame| measure(armed.axis(&frame, Vec3::Y))).fold(0.0, f32::max)
    };
    let blocks = ["block_across", "block_ahead"];
    let from_front = |face| degrees(face, Vec3::Z);
    assert!(worst("as_authored = true", &blocks, from_front) > 60.0);
    assert!(faults(&folder, "a.toml", "shield").contains(&"shield-facing".to_owned()));
    assert!(worst("", &blocks, from_front) < 30.0, "{}", worst("", &blocks, from_front));

    let tilt = |top: &str| {
        let armed = Armed::new(&folder, "shield", &[], top, "");
        armed.through("walk", false).iter().map(|frame| armed.axis(frame, Vec3::Y).y.abs()).fold(0.0, f32::max)
    };
    assert!(tilt("") < 0.3 && tilt("as_authored = true") > 0.8, "{} {}", tilt(""), tilt("as_authored = true"));
}

#[test]
fn an_edge_leads_its_swing() {
    let folder = Folder::new();
    let off_the_edge = |top: &str| {
        let armed = Armed::new(&folder, "sword", &[("slash", acting::cut())], top, "");
        let [before, now, after] = [0.43, 0.45, 0.47].map(|time| armed.at("slash", time, false));
        let [from, to] = [before, after].map(|frame| armed.weapon(&frame).transform_point3(vec3(0.0, 0.8, 0.0)));
        let angle = degrees((to - from).reject_from(armed.axis(&now, Vec3::Y)), armed.axis(&now, Vec3::X));
        angle.min(180.0 - angle)
    };
    let [led, authored] = ["", "as_authored = true"].map(off_the_edge);
    assert!(led < 20.0 && authored > 45.0, "{led} {authored}");
}

#[test]
fn a_fitted_blade_stays_out_of_the_floor_and_one_that_was_placed_by_hand_stays_as_it_is() {
    let folder = Folder::new();
    let point = |keys: &str| {
        let armed = Armed::new(&folder, "spear", &[("talk", acting::thumb_down())], "", keys);
        let lowest = |frame| armed.weapon(&frame).transform_point3(vec3(0.0, 1.9, 0.0)).y;
        armed.through("talk", false).into_iter().map(lowest).fold(f32::MAX, f32::min)
    };
    let placed = point("wield = false");
    assert!(placed < -0.05, "{placed}");
    assert!((-0.01..0.06).contains(&point("")), "{}", point(""));
    assert_eq!(point("[actions.talk]\nwield = false"), placed);

    // Without `wield`, the numbers that `fit` writes are only numbers, as they were in the scenes that it used to write.
    folder.run("fit demo:hero.glb demo:sword.glb -o b.toml").exits(0);
    folder.write("c.toml", folder.read("b.toml").replace("wield = true\n", ""));
    let elbow = |scene: &str| {
        crate::support::node(&folder.run(&format!("pose {scene} --clip run --time 0.2 --json")).json(), "forearm.R")
    };
    assert_eq!(elbow("c.toml"), elbow("demo:hero.glb"));
    assert_ne!(elbow("b.toml"), elbow("demo:hero.glb"));
}

#[test]
fn long_weapons_are_carried_clear_of_the_body_and_a_pole_upright() {
    let folder = Folder::new();
    for weapon in ["sword", "shield", "spear"] {
        let armed = Armed::new(&folder, weapon, &[], "", "");
        for clip in ["walk", "run"] {
            assert_eq!(faults(&folder, &format!("a.toml --clip {clip}"), weapon), [""; 0], "{weapon} in {clip}");
        }
        if weapon == "spear" {
            assert!(
                armed.through("walk", false).iter().all(|frame| degrees(armed.axis(frame, Vec3::Y), Vec3::Y) < 25.0)
            );
        }
    }
}

#[test]
fn fingers_that_are_modelled_spread_come_together_on_a_hilt() {
    let armed = Armed::new(&Folder::new(), "sword", &[], "", "");
    let frame = armed.scene.evaluate(rigscope::Moment::default());
    let [open, closed] = ["L", "R"].map(|side| {
        let place = |bone: &str| armed.bone(&frame, &format!("{bone}.{side}"));
        let [index, little] = ["index", "pinky"].map(|name| place(&format!("{name}_2")) - place(&format!("{name}_1")));
        let across = place("index_1") - place("pinky_1");
        (index.normalize() - little.normalize()).dot(across.normalize())
    });
    assert!(open > 0.15 && closed.abs() < 0.5 * open, "{open} {closed}");
}

#[test]
fn a_spear_is_held_overhand_for_a_thrust_from_above_unless_the_scene_says_otherwise() {
    let thrust = acting::right_arm(|time| {
        let forearm = vec3(0.0, 1.0, 0.8 * acting::pulse(time, 0.3, 0.7) - 0.2);
        Arm { upper: vec3(-1.0, 0.4, 0.3), forearm, thumb: Vec3::NEG_Z }
    });
    let folder = Folder::new();
    let late_chop =
        acting::right_arm(|time| Arm::pointing(0.0, 110.0 - 160.0 * ((time - 0.85) / 0.12).clamp(0.0, 1.0)));
    let throw = acting::right_arm(|_| Arm {
        upper: vec3(-0.5, -0.6, -1.0),
        forearm: vec3(-0.3, 0.3, -0.2),
        thumb: Vec3::NEG_Z,
    });
    let reversed = acting::with_weapon_bone(&thrust, 170.0);
    let clips = [("attack", thrust), ("stab", reversed), ("chop", late_chop), ("javelinist_attack_ranged", throw)];
    let ahead = |tables: &str, clip: &str, mirror: bool| {
        let armed = Armed::new(&folder, "spear", &clips, "", tables);
        armed.axis(&armed.at(clip, 0.2, mirror), Vec3::Y).z
    };
    assert!(ahead("", "attack", false) > 0.7 && ahead("", "attack", true) > 0.7);
    assert!(ahead("", "stab", false) > 0.7);
    assert!(ahead("", "chop", false) < -0.5 && ahead("", "javelinist_attack_ranged", false) > 0.5);
    for tables in ["[actions.attack]\nwield = false", "moves = [{ clip = 'attack', socket = 'right_hand' }]"] {
        assert!(ahead(tables, "attack", false) < -0.7, "{tables}");
    }
}

#[test]
fn the_off_hand_takes_a_pike_whose_own_shaft_lay_a_little_otherwise_in_the_fist() {
    let right = Arm { upper: vec3(-0.3, -1.0, -0.4), forearm: vec3(0.0, -1.0, 0.3), thumb: vec3(0.0, 0.3, 1.0) };
    let left = Arm { upper: vec3(-0.3, -1.0, 0.5), forearm: vec3(-0.5, -0.2, 1.0), thumb: Vec3::Y };
    let folder = Folder::new();
    Armed::new(&folder, "spear", &[("pikeman_idle", acting::turned_clip(-50.0, |_| 0.0, |_| [left, right]))], "", "");
    let pose = folder.run("pose a.toml --clip pikeman_idle --time 0.5 --json").json();
    assert!(pose["props"]["spear"]["off_hand_gap"].as_f64().is_some_and(|gap| gap < 0.003), "{}", pose["props"]);
}

#[test]
fn check_lets_a_wielded_blade_go_less_far_into_the_floor_than_a_body() {
    let folder = Folder::new();
    let clips = [("talk", acting::thumb_down())];
    Armed::new(&folder, "sword", &clips, "", "[actions.talk]\nwield = false");
    let pose = folder.run("pose a.toml --clip talk --json").json();
    let tip = origin(world(&pose["props"]["sword"]["points"]["blade_tip"]));
    // The hero is 1.8 m tall.
    for (depth, stated, is_found) in [(0.02, "", false), (0.06, "", true), (0.06, "through-floor = 0.1", false)] {
        let check = format!("[check]\nfloor = {}\nthresholds = {{ {stated} }}", tip.y + depth);
        Armed::new(&folder, "sword", &clips, "", &format!("[actions.talk]\nwield = false\n{check}"));
        assert_eq!(faults(&folder, "a.toml --clip talk", "sword") == ["through-floor"], is_found, "{depth} {stated}");
    }
}

#[test]
fn a_spear_that_is_carried_stays_point_up_though_the_clip_has_its_own_reversed() {
    let reversed = acting::with_weapon_bone(&acting::right_arm(|_| Arm::hanging(-1.0)), 170.0);
    let armed = Armed::new(&Folder::new(), "spear", &[("march", reversed.clone()), ("talk", reversed)], "", "");
    let [carried, twirled] = ["march", "talk"].map(|clip| armed.axis(&armed.at(clip, 0.5, false), Vec3::Y));
    assert!(degrees(carried, Vec3::Y) < 25.0 && twirled.z < -0.5, "{carried} {twirled}");
}

#[test]
fn a_shield_faces_the_enemy_in_a_guard_that_turns_the_chest_away() {
    let tray = Arm { upper: vec3(0.2, -1.0, 0.3), forearm: vec3(0.0, -1.0, 0.4), thumb: Vec3::Z };
    let guard = acting::turned_clip(-70.0, |_| 0.0, |_| [tray, Arm::hanging(-1.0)]);
    let armed = Armed::new(&Folder::new(), "shield", &[("shield_idle", guard)], "", "");
    let face = armed.axis(&armed.at("shield_idle", 0.5, false), Vec3::Y);
    assert!(degrees(face, Vec3::Z) < 35.0, "{face}");
}
