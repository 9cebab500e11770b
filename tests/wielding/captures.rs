//! Clips as they are captured: in a bladed stance, facing any way, turning, and starting with a T.

use rigscope::glam::{Quat, Vec3, vec3};

use super::acting::{self, Arm, turned_clip};
use super::{Armed, degrees, nock};
use crate::support::Folder;

/// In degrees: a rifleman's hips face to the right of the target.
pub(super) const BLADED: f32 = -40.0;

/// The trigger hand is near its shoulder, 7° off the line, and kicked up by a share of 15°.
pub(super) fn shouldering(kick: f32) -> [Arm; 2] {
    let left = Arm { upper: vec3(-0.2, -0.6, 0.77), forearm: vec3(-13.0, 9.0, 17.0), thumb: Vec3::Y };
    let forearm = Quat::from_rotation_x(-(15.0 * kick).to_radians()) * vec3(3.0, 6.0, 24.0);
    [left, Arm { upper: vec3(0.0, -0.9, 0.43), forearm, thumb: Vec3::Y }]
}

fn firing(time: f32) -> [Arm; 2] {
    shouldering(acting::pulse(time, 0.3, 0.5))
}

fn shot_after_a_t() -> String {
    let spread = [1.0, -1.0].map(|sign| Arm { upper: Vec3::X * sign, forearm: vec3(sign, 0.0, 0.02), thumb: Vec3::Z });
    turned_clip(BLADED, |_| 0.0, |time| if time == 0.0 { spread } else { firing(time) })
}

fn level(degrees: f32) -> Vec3 {
    Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z
}

#[test]
fn a_shouldered_rifle_aims_whatever_the_clip_is_called() {
    let folder = Folder::new();
    let names = ["take", "Strafe", "Rifle_Walk", "Rifle_Kneel_Idle", "Prone_Idle"];
    let clips = names.map(|name| (name, turned_clip(BLADED, |_| 0.0, |_| shouldering(0.0))));
    let armed = Armed::new(&folder, "rifle", &clips, "", "");
    for name in names {
        let barrel = armed.axis(&armed.at(name, 0.5, false), Vec3::X);
        assert!(degrees(barrel, Vec3::Z) < 1.0, "{name}: {barrel}");
    }
}

#[test]
fn a_barrel_goes_round_with_one_who_turns_or_faces_away() {
    let folder = Folder::new();
    let clips = [
        ("aim", turned_clip(BLADED, |time| 90.0 * time, |_| shouldering(0.0))),
        ("fire", turned_clip(BLADED, |time| 90.0 * time, firing)),
        ("take", turned_clip(BLADED, |_| 180.0, |_| shouldering(0.0))),
    ];
    let armed = Armed::new(&folder, "rifle", &clips, "", "");
    for (clip, time, heading) in [("aim", 0.0, 0.0), ("aim", 0.8, 72.0), ("fire", 0.8, 72.0), ("take", 0.5, 180.0)] {
        let barrel = armed.axis(&armed.at(clip, time, false), Vec3::X);
        assert!(degrees(barrel, level(heading)) < 3.0, "{clip} at {time} s: {barrel}");
    }
}

#[test]
fn neither_a_turn_nor_a_first_frame_in_a_t_is_taken_for_recoil() {
    let folder = Folder::new();
    let clips = [("fire_and_turn", turned_clip(BLADED, |time| 90.0 * time, firing)), ("fire", shot_after_a_t())];
    let armed = Armed::new(&folder, "rifle", &clips, "aim = [10.0, 1.5, 25.0]", "");
    for (clip, _) in clips {
        let frame = armed.at(clip, 0.8, false);
        let to_target = vec3(10.0, 1.5, 25.0) - Vec3::from(armed.weapon(&frame).translation);
        assert!(degrees(armed.axis(&frame, Vec3::X), to_target) < 1.0, "{clip}");
    }
}

#[test]
fn a_shield_blocks_the_way_that_its_bearer_faces() {
    let folder = Folder::new();
    let clips = [
        ("block_away", turned_clip(0.0, |_| 180.0, |_| acting::blocking())),
        ("block_turn", turned_clip(0.0, |time| 180.0 * time, |_| acting::blocking())),
    ];
    let armed = Armed::new(&folder, "shield", &clips, "", "");
    for (clip, time, heading) in [("block_away", 0.5, 180.0), ("block_turn", 0.2, 36.0), ("block_turn", 0.7, 126.0)] {
        let face = armed.axis(&armed.at(clip, time, false), Vec3::Y);
        assert!(degrees(face, level(heading)) < 30.0, "{clip} at {time} s: {face}");
    }
}

#[test]
fn a_bow_goes_into_the_hand_that_its_clips_hold_out() {
    let folder = Folder::new();
    let held_out = Arm::pointing(0.0, 0.0);
    for (arms, hand) in [([held_out, drawing(-1.0)], "hand.L"), ([drawing(1.0), held_out], "hand.R")] {
        let armed = Armed::new(&folder, "bow", &[("bow_aim", acting::clip(|_| arms))], "", "");
        let frame = armed.at("bow_aim", 0.5, false);
        assert!(armed.bone(&frame, hand).distance(armed.weapon(&frame).translation.into()) < 0.15, "{hand}");
    }
}

/// With the hand at the cheek. `sign` is 1 for the left arm.
pub(super) fn drawing(sign: f32) -> Arm {
    Arm { upper: vec3(sign, 0.1, -0.3), forearm: vec3(-sign, 0.2, 0.5), thumb: Vec3::Y }
}

/// A bow is at full draw until 0.5 s.
fn loosing() -> String {
    let flung = Arm { upper: vec3(-1.0, 0.1, -0.8), forearm: vec3(1.0, 0.2, 0.0), thumb: Vec3::Y };
    acting::clip(|time| [Arm::pointing(-15.0, 0.0), drawing(-1.0).lerp(flung, ((time - 0.5) / 0.1).clamp(0.0, 1.0))])
}

#[test]
fn the_hand_that_looses_an_arrow_follows_through() {
    let folder = Folder::new();
    let armed = Armed::new(&folder, "bow", &[("bow_release", loosing())], "", "");
    let [drawn, loosed] = [0.4, 0.8].map(|time| armed.bone(&armed.at("bow_release", time, false), "hand.R").z);
    assert!(loosed < drawn - 0.1, "{drawn} {loosed}");
}

#[test]
fn a_hand_that_flies_on_to_the_quiver_leaves_the_string_behind() {
    let nocking = Arm { upper: vec3(-0.6, -0.1, 0.7), forearm: vec3(1.0, 0.2, 0.2), thumb: Vec3::Y };
    let at_the_quiver = Arm { upper: vec3(-0.4, 0.1, -1.0), forearm: vec3(0.3, 0.1, -1.0), thumb: Vec3::Y };
    let shot = acting::clip(|time| {
        let [drawn, flown] = [time / 0.45, (time - 0.6) / 0.3].map(|share| share.clamp(0.0, 1.0));
        [Arm::pointing(-15.0, 0.0), nocking.lerp(drawing(-1.0), drawn).lerp(at_the_quiver, flown)]
    });
    let folder = Folder::new();
    let armed = Armed::new(&folder, "bow", &[("archer_attack", shot)], "", "");
    let pose = |time: f64| folder.run(&format!("pose a.toml --clip archer_attack --time {time} --json")).json();
    let [drawn, later] = [0.55, 0.85].map(|time| nock(&pose(time)).z);
    let [anchor, quiver] = [0.55, 0.85].map(|time| armed.bone(&armed.at("archer_attack", time, false), "hand.R").z);
    assert!(later > drawn + 0.15 && quiver < anchor - 0.2, "{drawn} {later}; {anchor} {quiver}");
}

#[test]
fn the_off_hand_is_on_its_weapon_in_each_frame_of_a_capture_of_a_hundred_a_second() {
    let shaking = acting::clip(|time| {
        let up = if ((time * acting::FPS).round() as u32).is_multiple_of(2) { 0.0 } else { 8.0 };
        [Arm::pointing(-25.0, up), Arm::pointing(25.0, 0.0)]
    });
    let folder = Folder::new();
    Armed::new(&folder, "spear", &[("2H_Slash", acting::at_rate(&shaking, 100.0))], "", "");
    assert!(
        folder.run("pose a.toml --clip 2H_Slash --time 0.1 --json").json()["props"]["spear"]["off_hand_gap"]
            .is_number()
    );
    assert!(!super::faults(&folder, "a.toml --clip 2H_Slash", "spear").contains(&"off-hand-gap".to_owned()));
}

#[test]
fn a_shot_that_is_all_recoil_kicks_up_from_its_line_and_comes_back_to_it() {
    let shot = acting::right_arm(|time| Arm::pointing(0.0, 25.0 * acting::pulse(time, 0.0, 1.0)));
    let armed = Armed::new(&Folder::new(), "rifle", &[("shot", acting::at_rate(&shot, 60.0))], "", "");
    let pitches =
        [0.0, 0.25, 0.5].map(|time| armed.axis(&armed.at("shot", time, false), Vec3::X).y.asin().to_degrees());
    assert!(pitches[0].abs() < 1.0 && pitches[1] > 20.0 && pitches[2].abs() < 1.0, "{pitches:?}");
}

#[test]
fn the_off_hand_lets_go_in_a_shot_to_fetch_the_next_bolt() {
    let overhead = Arm { upper: vec3(0.3, 1.0, 0.2), forearm: vec3(0.0, 1.0, -0.6), thumb: Vec3::NEG_X };
    let shot = acting::clip(|time| {
        let [left, right] = shouldering(acting::pulse(time, 0.03, 0.15));
        [left.lerp(overhead, acting::pulse(time, 0.25, 0.85)), right]
    });
    let armed = Armed::new(&Folder::new(), "rifle", &[("crossbow_shot", shot)], "", "");
    let [before, fetching, after] = [0.0, 0.55, 1.0].map(|time| {
        let frame = armed.at("crossbow_shot", time, false);
        armed.bone(&frame, "hand.L").y - armed.bone(&frame, "head").y
    });
    assert!(before < 0.0 && fetching > 0.1 && after < 0.0, "{before} {fetching} {after}");
}

#[test]
fn a_gun_that_is_loaded_at_the_waist_goes_to_the_shoulder_only_for_the_shot() {
    let at_the_waist = [
        Arm { upper: vec3(-0.3, -0.9, 0.55), forearm: vec3(-0.75, -0.1, 1.0), thumb: Vec3::Y },
        Arm { upper: vec3(-0.1, -1.0, 0.1), forearm: vec3(0.1, -0.1, 1.0), thumb: Vec3::Y },
    ];
    let at_the_shoulder = [
        Arm { upper: vec3(-0.2, -0.3, 0.9), forearm: vec3(-13.0, 9.0, 17.0), thumb: Vec3::Y },
        Arm { upper: vec3(-0.5, -0.3, 0.3), forearm: vec3(0.4, 0.1, 1.0), thumb: Vec3::Y },
    ];
    let arm =
        |side: usize, time: f32| at_the_waist[side].lerp(at_the_shoulder[side], ((time - 0.55) / 0.15).clamp(0.0, 1.0));
    let shot = turned_clip(-30.0, |_| 0.0, |time| [arm(0, time), arm(1, time)]);
    let armed = Armed::new(&Folder::new(), "rifle", &[("crossbow_shot", shot)], "", "");
    let [loading, aiming] = [0.1, 0.8].map(|time| armed.bone(&armed.at("crossbow_shot", time, false), "hand.R").y);
    assert!(loading < aiming - 0.12, "{loading} {aiming}");
}

#[test]
fn a_burst_keeps_its_climb() {
    let folder = Folder::new();
    let burst = turned_clip(BLADED, |_| 0.0, |time| shouldering(0.3 * acting::pulse(time, 0.2, 0.6)));
    let armed = Armed::new(&folder, "rifle", &[("Rifle_Burst", burst)], "", "");
    let climb = degrees(armed.axis(&armed.at("Rifle_Burst", 0.4, false), Vec3::X), Vec3::Z);
    assert!((climb - 4.5).abs() < 1.0, "{climb}°");
}

#[test]
fn a_first_frame_in_a_t_keeps_its_arms_out() {
    let folder = Folder::new();
    let armed = Armed::new(&folder, "rifle", &[("fire", shot_after_a_t())], "", "");
    let span = |time: f64| {
        let frame = armed.at("fire", time, false);
        armed.bone(&frame, "hand.L").distance(armed.bone(&frame, "hand.R"))
    };
    assert!(span(0.0) > 1.0 && span(0.1) < 0.5, "{} {}", span(0.0), span(0.1));
}

#[test]
fn a_nameless_shot_from_the_hip_goes_ahead_and_stays_at_the_hip() {
    let at_the_hip = |kick: f32| {
        let left = Arm { upper: vec3(-0.3, -0.9, 0.55), forearm: vec3(-0.75, -0.1, 1.0), thumb: Vec3::Y };
        let forearm = Quat::from_rotation_x(-(5.0 * kick).to_radians()) * vec3(0.1, -0.1, 1.0);
        [left, Arm { upper: vec3(-0.1, -1.0, -0.15 - 0.15 * kick), forearm, thumb: Vec3::Y }]
    };
    let folder = Folder::new();
    let shot = turned_clip(-30.0, |_| 0.0, |time| at_the_hip(acting::pulse(time, 0.3, 0.5)));
    let armed = Armed::new(&folder, "rifle", &[("take", shot)], "", "");
    let frame = armed.at("take", 0.1, false);
    assert!(degrees(armed.axis(&frame, Vec3::X), Vec3::Z) < 1.0, "{}", armed.axis(&frame, Vec3::X));
    assert!(armed.bone(&frame, "hand.R").y < armed.bone(&frame, "upper_arm.R").y - 0.2);
}

#[test]
fn a_nameless_archer_draws_the_string() {
    let folder = Folder::new();
    let clips = [("take", acting::clip(|_| [Arm::pointing(-15.0, 0.0), drawing(-1.0)]))];
    let armed = Armed::new(&folder, "bow", &clips, "", "");
    let pose = folder.run("pose a.toml --clip take --time 0.5 --json").json();
    let hand = armed.bone(&armed.at("take", 0.5, false), "hand.R");
    assert!(nock(&pose).distance(hand) < 0.12);
}

#[test]
fn a_stock_stays_in_the_shoulder_as_the_gun_kicks() {
    let folder = Folder::new();
    Armed::new(&folder, "rifle", &[("shot", acting::shot())], "", "");
    let [before, kicked] = [0.1, 0.4].map(|time| {
        let pose = folder.run(&format!("pose a.toml --clip shot --time {time} --json")).json();
        crate::support::world(&pose["props"]["rifle"]["points"]["stock"])
    });
    assert!(before.w_axis.distance(kicked.w_axis) < 0.03, "{} {}", before.w_axis, kicked.w_axis);
    assert!(degrees(before.y_axis.truncate(), kicked.y_axis.truncate()) > 15.0);
}

#[test]
fn a_bow_is_on_its_line_when_it_is_loosed_though_the_hand_tips_in_the_draw() {
    let nocking = Arm { upper: vec3(-0.6, -0.1, 0.7), forearm: vec3(1.0, 0.2, 0.2), thumb: Vec3::Y };
    let flung = Arm { upper: vec3(-1.0, 0.1, -0.6), forearm: vec3(1.0, 0.2, 0.2), thumb: Vec3::Y };
    let shot = acting::clip(|time| {
        let [drawn, loosed] = [(time - 0.2) / 0.3, (time - 0.8) / 0.1].map(|share| share.clamp(0.0, 1.0));
        [Arm::pointing(-15.0, -8.0 * drawn), nocking.lerp(drawing(-1.0), drawn).lerp(flung, loosed)]
    });
    let folder = Folder::new();
    Armed::new(&folder, "bow", &[("bow_shot", shot)], "", "");
    let pose = folder.run("pose a.toml --clip bow_shot --time 0.75 --json").json();
    let arrow = crate::support::world(&pose["props"]["bow"]["points"]["arrow_rest"]).z_axis.truncate();
    assert!(degrees(arrow, Vec3::Z) < 1.0, "{arrow}");
}

#[test]
fn a_barrel_that_drifts_as_it_waits_is_on_its_line_at_the_shot() {
    let shot = acting::right_arm(|time| Arm::pointing(0.0, 8.0 * time.min(0.7) + 20.0 * acting::pulse(time, 0.7, 0.9)));
    let folder = Folder::new();
    let armed = Armed::new(&folder, "pistol", &[("shot", shot)], "", "");
    for time in [0.1, 0.65] {
        let barrel = armed.axis(&armed.at("shot", time, false), Vec3::X);
        assert!(degrees(barrel, Vec3::Z) < 1.0, "{time} s: {barrel}");
    }
}

#[test]
fn a_rifle_that_a_clip_snaps_up_takes_some_frames_to_the_shoulder() {
    let snap = acting::right_arm(|time| {
        Arm::hanging(-1.0).lerp(Arm::pointing(0.0, 0.0), ((time - 0.4) / 0.1).clamp(0.0, 1.0))
    });
    let folder = Folder::new();
    let armed = Armed::new(&folder, "rifle", &[("aim", snap)], "", "");
    let barrel = |frame: u8| armed.axis(&armed.at("aim", f64::from(frame) / 30.0, false), Vec3::X);
    let longest = (0..30).map(|frame| degrees(barrel(frame), barrel(frame + 1))).fold(0.0, f32::max);
    assert!(longest < 20.0 && degrees(barrel(0), barrel(30)) > 45.0, "{longest}° in a frame");
}

#[test]
fn a_guns_own_clip_plays_at_each_of_the_characters_shots() {
    let shots = acting::right_arm(|time| {
        Arm::pointing(0.0, 20.0 * (acting::pulse(time, 0.3, 0.5) + acting::pulse(time, 0.7, 0.9)))
    });
    let folder = Folder::new();
    Armed::new(&folder, "carbine", &[("Shoot_Twice", shots)], "", "");
    let parts = |time: f64| {
        let pose = folder.run(&format!("pose a.toml --clip Shoot_Twice --time {time} --json")).json();
        let gun = &pose["props"]["carbine"];
        let own = |node| crate::support::world(gun).inverse() * crate::support::world(node);
        gun["nodes"].as_array().unwrap().iter().map(own).collect::<Vec<_>>()
    };
    let are_alike = |a: f64, b: f64| parts(a).iter().zip(parts(b)).all(|(a, b)| a.abs_diff_eq(b, 1e-3));
    assert!(are_alike(0.0, 0.04) && are_alike(0.34, 0.74) && !are_alike(0.0, 0.34));
}

#[test]
fn a_clip_that_is_only_named_a_draw_fires_if_its_hand_looses_unless_the_scene_says_otherwise() {
    let folder = Folder::new();
    for (stated, does) in [("", "fire"), ("[actions.bow_draw]\ndoes = 'draw'", "draw")] {
        Armed::new(&folder, "bow", &[("bow_draw", loosing())], "", stated);
        assert_eq!(super::telling::actions(&folder).last().unwrap(), does);
        let pose = |time: f64| folder.run(&format!("pose a.toml --clip bow_draw --time {time} --json")).json();
        let [drawn, later] = [0.4, 0.8].map(|time| nock(&pose(time)).z);
        assert_eq!(later > drawn + 0.15, does == "fire", "{does}: {drawn} {later}");
    }
}
