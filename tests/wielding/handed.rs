//! Clips that were made for the other hand, or for a gun of another length.

use rigscope::glam::{Vec3, vec3};

use super::acting::{self, Arm, turned_clip};
use super::captures::{BLADED, shouldering};
use super::{Armed, degrees};
use crate::support::Folder;

fn mirrored([left, right]: [Arm; 2]) -> [Arm; 2] {
    let flip = |way: Vec3| way.with_x(-way.x);
    [right, left].map(|arm| Arm { upper: flip(arm.upper), forearm: flip(arm.forearm), thumb: flip(arm.thumb) })
}

#[test]
fn a_gun_goes_into_the_hand_that_its_clips_aim_with() {
    let pistol = [Arm::hanging(1.0), Arm::pointing(9.0, 7.0)];
    for (gun, clip, arms) in [("pistol", "aim", pistol), ("rifle", "rifle_aim", shouldering(0.0))] {
        for (arms, blading, hand) in [(arms, BLADED, "hand.R"), (mirrored(arms), -BLADED, "hand.L")] {
            let armed = Armed::new(&Folder::new(), gun, &[(clip, turned_clip(blading, |_| 0.0, |_| arms))], "", "");
            let frame = armed.at(clip, 0.5, false);
            let gap = armed.bone(&frame, hand).distance(armed.weapon(&frame).translation.into());
            assert!(gap < 0.15, "{gun} {hand}: {gap}");
            assert!(degrees(armed.axis(&frame, Vec3::X), Vec3::Z) < 1.0, "{gun} {hand}");
        }
    }
}

/// In metres: how far apart the wrists are, and how far the right one is ahead of its shoulder.
fn hold(armed: &Armed, clip: &str, time: f64) -> [f32; 2] {
    let frame = armed.at(clip, time, false);
    let [left, right, shoulder] = ["hand.L", "hand.R", "upper_arm.R"].map(|bone| armed.bone(&frame, bone));
    [left.distance(right), right.z - shoulder.z]
}

#[test]
fn a_pistol_is_held_out_in_both_hands_in_a_rifles_clip_unless_the_scene_says_no() {
    let clips = [("rifle_aim", turned_clip(BLADED, |_| 0.0, |_| shouldering(0.0)))];
    let armed = Armed::new(&Folder::new(), "pistol", &clips, "", "");
    let [apart, ahead] = hold(&armed, "rifle_aim", 0.5);
    assert!((0.05..0.15).contains(&apart) && ahead > 0.38, "{apart} {ahead}");
    assert!(degrees(armed.axis(&armed.at("rifle_aim", 0.5, false), Vec3::X), Vec3::Z) < 1.0);

    let [apart, ahead] = hold(&Armed::new(&Folder::new(), "pistol", &clips, "", "shoulder = false"), "rifle_aim", 0.5);
    assert!(apart > 0.18 && ahead < 0.38, "{apart} {ahead}");
}

#[test]
fn the_hand_around_a_pistol_leaves_it_in_a_rifles_reload_and_one_that_hangs_stays_down() {
    let [fore_end, trigger] = shouldering(0.0);
    let fetching = |time| [fore_end.lerp(Arm::hanging(1.0), acting::pulse(time, 0.25, 0.75)), trigger];
    let clips = [("rifle_reload", turned_clip(BLADED, |_| 0.0, fetching)), ("aim", acting::aim())];
    let armed = Armed::new(&Folder::new(), "pistol", &clips, "", "");
    let apart = [0.0, 0.5, 1.0].map(|time| hold(&armed, "rifle_reload", time)[0]);
    assert!(apart[0] < 0.15 && apart[1] > 0.4 && apart[2] < 0.15, "{apart:?}");
    assert!(hold(&armed, "aim", 0.5)[0] > 0.5);
}

#[test]
fn the_hand_around_a_pistol_has_ranges_that_are_listed_and_can_be_stated_unless_it_has_a_prop_of_its_own() {
    let clips = [("rifle_aim", turned_clip(BLADED, |_| 0.0, |_| shouldering(0.0))), ("aim", acting::aim())];
    let listed = |name: &str, tables: &str| {
        let folder = Folder::new();
        let armed = Armed::new(&folder, "pistol", &clips, "", tables);
        let info = folder.run("info a.toml --actions --json").json();
        let clip = info["clips"].as_array().unwrap().iter().find(|clip| clip["name"] == name).unwrap().clone();
        (armed, clip["off_hand"]["pistol"].clone())
    };
    let ends =
        |ranges: &serde_json::Value| ["time", "until"].map(|end| (ranges[0][end].as_f64().unwrap() * 30.0).round());
    assert_eq!(ends(&listed("rifle_aim", "").1), [0.0, 30.0]);

    let (armed, ranges) = listed("aim", "[actions.aim]\noff_hand = [[0, 9]]");
    assert_eq!(ends(&ranges), [0.0, 9.0]);
    let apart = [0.2, 0.65].map(|time| hold(&armed, "aim", time)[0]);
    assert!(apart[0] < 0.15 && apart[1] > 0.5, "{apart:?}");

    assert!(listed("rifle_aim", "[props.shield]\nuse = 'demo:shield.glb'").1.is_null());
}

#[test]
fn the_off_hand_cups_a_short_hilt_in_a_two_handed_clip_unless_the_scene_says_never() {
    let [left, right] = super::steady::on_a_hilt();
    let beside = Arm { forearm: left.forearm + Vec3::X * 0.2, ..left };
    let clips = [("sword_2h_idle", acting::clip(|_| [beside, right])), ("sword_idle", acting::right_arm(|_| right))];
    let off_the_hilt = |clip: &str, tables: &str| {
        let armed = Armed::new(&Folder::new(), "sword", &clips, "", &format!("two_handed = false\n{tables}"));
        let frame = armed.at(clip, 0.5, false);
        armed.bone(&frame, "hand.L").distance(armed.weapon(&frame).transform_point3(Vec3::NEG_Y * 0.07))
    };
    let gaps = [("sword_2h_idle", ""), ("sword_2h_idle", "[actions.sword_2h_idle]\noff_hand = []"), ("sword_idle", "")]
        .map(|(clip, tables)| off_the_hilt(clip, tables));
    assert!(gaps[0] < 0.15 && gaps[1] > 0.2 && gaps[2] > 0.25, "{gaps:?}");
}

#[test]
fn a_hand_that_hangs_is_left_alone_in_a_walk_that_is_named_for_both() {
    let shouldering = Arm { upper: vec3(-0.3, -1.0, 0.2), forearm: vec3(0.0, 1.0, 0.6), thumb: Vec3::NEG_Z };
    let clips = [("sword_2h_walk", acting::right_arm(|_| shouldering))];
    for tables in ["two_handed = true", "two_handed = false"] {
        let armed = Armed::new(&Folder::new(), "sword", &clips, "", tables);
        let hand = armed.bone(&armed.at("sword_2h_walk", 0.5, false), "hand.L");
        assert!(hand.x > 0.2 && hand.y < 1.0, "{tables}: {hand}");
    }
}
