use rigscope::glam::Vec3;
use serde_json::{Value, json};

use super::figure::*;
use super::{assert_number, findings, summary};
use crate::support::fixture::Gltf;
use crate::support::*;

const STILL: [f32; 3] = [0.0; 3];
const ARMED: &str = r#"
[sockets.right]
bone = "hand.R"
[sockets.left]
bone = "hand.L"
[props.sword]
model = "sword.glb"
socket = "right"
"#;

fn folder(gltf: &Gltf, scene: &str) -> Folder {
    let folder = Folder::new();
    folder.write("figure.glb", gltf.glb()).write("sword.glb", block([0.0, 0.0, 0.45], [0.01, 0.01, 0.5]));
    folder.write("scene.toml", format!("format = 1\nmodel = \"figure.glb\"\nfps = 30\n{scene}"));
    folder
}

#[track_caller]
fn check(gltf: &Gltf, scene: &str, code: i32) -> Vec<Value> {
    findings(folder(gltf, scene).run("check scene.toml --json"), code)
}

/// Half a second into `stab`, the sword runs through the very middle of the head.
fn stabbing() -> Gltf {
    let mut gltf = figure();
    shift(&mut gltf, "stab", HAND_R, &[(0.0, [0.0, 0.4, -0.5]), (0.5, [0.75, 0.4, -0.5]), (1.0, [0.0, 0.4, -0.5])]);
    gltf
}

/// One stride of 0.8 m a second, on the spot or not, with feet that would be planted at `ground_speed`.
fn walking(travels: bool, ground_speed: f32) -> Gltf {
    let mut gltf = figure();
    let reach = ground_speed / 4.0;
    let front = [0.0, 0.0, reach];
    let back = [0.0, 0.0, -reach];
    let lifted = [0.0, 0.15, 0.0];
    shift(&mut gltf, "walk", HIPS, &[(0.0, STILL), (1.0, [0.0, 0.0, if travels { 0.8 } else { 0.0 }])]);
    shift(&mut gltf, "walk", FOOT_L, &[(0.0, front), (0.5, back), (0.75, lifted), (1.0, front)]);
    shift(&mut gltf, "walk", FOOT_R, &[(0.0, back), (0.25, lifted), (0.5, front), (1.0, back)]);
    gltf
}

#[test]
fn sound_scenes_are_silent() {
    for gltf in [figure(), walking(true, 0.8), walking(false, 0.8)] {
        assert_eq!(check(&gltf, ARMED, 0), [] as [Value; 0]);
    }
    for demo in [
        "demo:hero",
        "demo:hero --mirror",
        "demo:take",
        "demo:bird",
        "demo:rower",
        "demo:creature",
        "demo:first-person",
        "demo:shooter",
    ] {
        assert_eq!(findings(Folder::new().run(&format!("check {demo} --json")), 0), [] as [Value; 0], "{demo}");
    }
    assert_eq!(folder(&figure(), "").run("check scene.toml").exits(0).stdout, "1 clip checked: nothing found\n");
}

#[test]
fn a_sword_through_the_head_is_found_at_its_deepest() {
    let found = check(&stabbing(), ARMED, 0);
    assert_eq!(summary(&found), ["prop-clipping sword"]);
    assert_eq!((&found[0]["clip"], &found[0]["severity"]), (&json!("stab"), &json!("warning")));
    assert!(found[0]["message"].as_str().unwrap().contains("`head`"));
    assert_number(&found[0], "time", 0.5, 1e-6);
    assert_number(&found[0], "frame", 15.0, 0.0);
    // Half the head and half the blade.
    assert_number(&found[0], "metres", 0.21, 0.005);
    assert_near(point(&found[0]["place"]).with_z(0.0), [0.0, 1.6, 0.0], 0.02);

    let folder = folder(&stabbing(), ARMED);
    assert!(folder.run("check scene.toml").exits(0).stdout.contains("stab  frame 15  0.500 s"));
    assert!(findings(folder.run("check scene.toml --clip idle --json"), 0).is_empty());
    assert_eq!(summary(&findings(folder.run("check scene.toml --mirror --json"), 0)), ["prop-clipping sword"]);
    assert!(check(&stabbing(), &format!("{ARMED}clips = ['idle']"), 0).is_empty());
}

#[test]
fn a_hilt_may_sink_further_than_a_blade() {
    // Sideways, the blade is over 40 mm deep in the forearm, 0.25 m from the grip, and in the upper arm at 0.5 m.
    let reaching = |scale: f32| {
        let found = check(&figure(), &format!("{ARMED}rotation = [0, 90, 0]\nscale = {scale}"), 0);
        found.iter().map(|found| found["message"].as_str().unwrap().contains("upper_arm.R")).collect::<Vec<_>>()
    };
    assert!(reaching(0.4).is_empty());
    assert_eq!(reaching(0.6), [true]);
}

#[test]
fn rigid_parts_count_unless_they_are_hidden() {
    let mut gltf = figure();
    let mesh = gltf.mesh(&cuboid([-0.75, 0.2, 0.6], [0.2, 0.2, 0.02]));
    let shield = gltf.add("nodes", json!({ "name": "shield", "mesh": mesh }));
    gltf.json["nodes"][HIPS]["children"].as_array_mut().unwrap().push(shield.into());
    let found = check(&gltf, ARMED, 0);
    assert!(found[0]["message"].as_str().unwrap().contains("`shield`"));
    assert!(check(&gltf, &format!("hide = ['shield']{ARMED}"), 0).is_empty());
}

#[test]
fn a_prop_that_is_swallowed_whole_is_found() {
    let folder = folder(&figure(), "");
    folder.write("gem.glb", block(STILL, [0.02; 3]));
    let found = findings(folder.run("check figure.glb --attach gem.glb@head --json"), 0);
    assert_eq!(summary(&found), ["prop-clipping gem"]);
    assert_number(&found[0], "metres", 0.22, 0.005);
}

#[test]
fn an_off_hand_that_cannot_reach_is_an_error() {
    let scene = format!("{ARMED}off_hand = {{ socket = 'left', point = [0, 0, 0] }}");
    let found = check(&figure(), &scene, 1);
    assert_eq!(summary(&found), ["off-hand-gap sword"]);
    assert_eq!(found[0]["severity"], "error");
    // The sword is 1 m from the left shoulder, and the arm is 0.5 m long.
    assert_number(&found[0], "metres", 0.5, 0.002);
    assert!(check(&figure(), &scene.replace("[0, 0, 0]", "[1.0, 0, 0.3]"), 0).is_empty());
}

#[test]
fn a_loop_that_ends_elsewhere_pops() {
    let drifting = |name: &str| {
        let mut gltf = figure();
        shift(&mut gltf, name, HEAD, &[(0.0, STILL), (1.0, [0.0, 0.2, 0.0])]);
        gltf
    };
    let found = check(&drifting("Running_A"), "", 0);
    assert_eq!(summary(&found), ["loop-pop head"]);
    assert_number(&found[0], "metres", 0.2, 1e-4);
    assert_number(&found[0], "time", 1.0, 1e-6);
    assert!(check(&drifting("idle_to_sit"), "", 0).is_empty());
    assert_eq!(summary(&check(&drifting("wave"), "[check]\nloops = ['wa*']", 0)), ["loop-pop head"]);
}

#[test]
fn a_loop_may_stop_one_frame_short_of_its_start() {
    let mut gltf = figure();
    let times: Vec<f32> = (0..12).map(|frame| frame as f32 / 30.0).collect();
    let turns: Vec<_> = (0..12).map(|frame| turn(Vec3::Y, frame as f32 * 30.0)).collect();
    gltf.keys("spin_loop", HEAD, "rotation", &times, &turns);
    assert!(check(&gltf, "", 0).is_empty());
}

#[test]
fn feet_that_do_not_keep_up_with_the_ground_slide() {
    let found = check(&walking(true, 0.2), "", 0);
    assert_eq!(summary(&found).iter().filter(|found| found.starts_with("foot-slide foot.")).count(), 2);
    // 0.6 m a second too slow, for half a second.
    for found in &found {
        assert_number(found, "metres", 0.3, 0.01);
    }

    let mut gltf = figure();
    shift(&mut gltf, "stand", FOOT_L, &[(0.0, STILL), (1.0, [0.25, 0.0, 0.0])]);
    let found = check(&gltf, "", 0);
    assert_eq!(summary(&found), ["foot-slide foot.L"]);
    assert_number(&found[0], "metres", 0.25, 1e-3);
}

#[test]
fn a_sudden_turn_is_a_flip_but_a_fast_spin_is_not() {
    let turning = |degrees: [f32; 9]| {
        let mut gltf = figure();
        let times: Vec<f32> = (0..9).map(|frame| frame as f32 / 30.0).collect();
        gltf.keys("wave", ARM_L, "rotation", &times, &degrees.map(|degrees| turn(Vec3::X, degrees)));
        gltf
    };
    let flipping = turning([0.0, 2.0, 4.0, 6.0, 176.0, 10.0, 12.0, 14.0, 16.0]);
    let found = check(&flipping, "", 0);
    assert_eq!(summary(&found), ["bone-flip upper_arm.L"]);
    assert_number(&found[0], "degrees", 170.0, 0.1);
    assert_number(&found[0], "frame", 4.0, 0.0);
    assert!(check(&turning([0.0, 20.0, 80.0, 200.0, 330.0, 450.0, 510.0, 530.0, 530.0]), "", 0).is_empty());

    let two_moves = turning([0.0, 0.0, 0.0, 0.0, 170.0, 170.0, 170.0, 170.0, 170.0]);
    assert_eq!(check(&two_moves, "", 0).len(), 1);
    assert!(check(&two_moves, "[clips.second]\ntake = 'wave'\nframes = [4, 8]", 0).is_empty());
}

#[test]
fn going_through_the_floor_is_found_unless_the_clip_is_airborne() {
    let sinking = |name: &str| {
        let mut gltf = figure();
        shift(&mut gltf, name, FOOT_R, &[(0.0, STILL), (0.4, [0.0, -0.3, 0.0]), (1.0, STILL)]);
        gltf
    };
    let found = check(&sinking("stomp"), "", 0);
    assert_eq!(summary(&found), ["through-floor foot.R"]);
    assert_number(&found[0], "metres", 0.3, 1e-4);
    assert_number(&found[0], "time", 0.4, 1e-6);
    assert!(check(&sinking("Swim_Forward"), "", 0).is_empty());
    assert!(check(&sinking("stomp"), "[check]\nairborne = ['stomp']", 0).is_empty());
    assert!(check(&sinking("stomp"), "[check]\nfloor = -0.3", 0).is_empty());

    let found = check(&figure(), &format!("{ARMED}rotation = [90, 0, 0]\nscale = 2"), 0);
    assert_eq!(summary(&found), ["through-floor sword"]);
    assert_number(&found[0], "metres", 1.9 - 1.2, 1e-4);
}

#[test]
fn faults_of_the_weights_are_found() {
    for (gltf, expected) in
        [(weighted(0.0), "unweighted-vertices"), (weighted(0.6), "weight-sum"), (spread_over(9), "dropped-influences")]
    {
        let mut gltf = gltf;
        gltf.json["meshes"][0]["name"] = "skin".into();
        assert_eq!(summary(&check(&gltf, "", 0)), [format!("{expected} skin")]);
    }
    assert!(check(&spread_over(8), "", 0).is_empty());
}

#[test]
fn odd_scales_lone_bones_and_missing_twins_are_found() {
    for scale in [[1.0, 1.5, 1.0], [-1.0, 1.0, 1.0], [0.01; 3]] {
        let mut gltf = figure();
        gltf.json["nodes"][HEAD]["scale"] = json!(scale);
        assert_eq!(summary(&check(&gltf, "", 0)), ["odd-scale head"], "{scale:?}");
    }
    let mut gltf = figure();
    let bone = gltf.add("nodes", json!({ "name": "holster.L", "translation": [0.3, -0.2, 0.0] }));
    gltf.json["nodes"][HIPS]["children"].as_array_mut().unwrap().push(bone.into());
    shift(&mut gltf, "wave_left", ARM_L, &[(0.0, STILL)]);
    gltf.keys("idle", bone, "rotation", &[0.0, 1.0], &[turn(Vec3::X, 0.0), turn(Vec3::X, 5.0)]);
    assert_eq!(summary(&check(&gltf, "", 0)), ["unpaired-bone holster.L", "missing-twin wave_left"]);
    shift(&mut gltf, "wave_right", ARM_R, &[(0.0, STILL)]);
    assert_eq!(summary(&check(&gltf, "", 0)), ["unpaired-bone holster.L"]);
}

#[test]
fn the_scene_sets_thresholds_severities_and_exceptions() {
    let count = |settings: &str, code| check(&stabbing(), &format!("{ARMED}{settings}"), code).len();
    assert_eq!(count("[check.severities]\nprop-clipping = 'error'", 1), 1);
    assert_eq!(count("[check.severities]\nprop-clipping = 'off'", 0), 0);
    assert_eq!(count("[check.thresholds]\nprop-clipping = 0.19", 0), 1);
    assert_eq!(count("[check.thresholds]\nprop-clipping = 0.23", 0), 0);
    assert_eq!(count("[check.thresholds]\nprop-clipping = 0", 0), 1);
    assert_eq!(count("[[check.exceptions]]\ncode = 'prop-clipping'\nclip = 'st*'\nsubject = 'sword'", 0), 0);
    for other in ["code = 'loop-pop'", "clip = 'idle'", "subject = 'axe'"] {
        assert_eq!(count(&format!("[[check.exceptions]]\n{other}"), 0), 1, "{other}");
    }
    for (settings, says) in [
        ("[check.severities]\nprop-cliping = 'error'", "`prop-clipping`"),
        ("[check.severities]\nloop-pop = 'eror'", "`error`"),
        ("[check.thresholds]\nloop_pop = 1", "`loop-pop`"),
        ("[check.thresholds]\nloop-pop = -1", "negative"),
    ] {
        folder(&figure(), settings).run("check scene.toml").refuses(&["scene.toml, line 5", says]);
    }
}

#[test]
fn a_pop_of_one_frame_is_judged_against_the_frames_around_it() {
    let popping = |speed: f32, pop: f32| {
        let mut gltf = figure();
        let times: Vec<f32> = (0..12).map(|frame| frame as f32 / 30.0).collect();
        let turns: Vec<_> =
            (0..12).map(|frame| turn(Vec3::Y, frame as f32 * speed + if frame == 6 { pop } else { 0.0 })).collect();
        gltf.keys("wave", ARM_L, "rotation", &times, &turns);
        check(&gltf, "", 0)
    };
    let found = popping(1.0, 55.0);
    assert_eq!(summary(&found), ["bone-flip upper_arm.L"]);
    assert_number(&found[0], "frame", 6.0, 0.0);
    assert_number(&found[0], "degrees", 56.0, 0.1);
    assert!(popping(1.0, 10.0).is_empty() && popping(60.0, 0.0).is_empty());
}

#[test]
fn a_loop_pop_names_the_bone_that_causes_it() {
    let mut gltf = figure();
    gltf.keys("idle", ARM_L, "rotation", &[0.0, 1.0], &[0.0, 30.0].map(|degrees| turn(Vec3::Z, degrees)));
    let found = check(&gltf, "", 0);
    assert_eq!(summary(&found), ["loop-pop upper_arm.L"]);
    assert!(found[0]["message"].as_str().unwrap().contains("which moves `hand.L`"));
}

#[test]
fn a_cut_and_its_take_agree_on_a_slide() {
    // The body skates half a metre forwards and back, so the whole take goes nowhere.
    let mut gltf = figure();
    shift(&mut gltf, "take", HIPS, &[(0.0, STILL), (1.0, [0.0, 0.0, 0.5]), (1.5, [0.0, 0.3, 0.25]), (2.0, STILL)]);
    let found = check(&gltf, "[clips.forwards]\ntake = 'take'\nframes = [0, 30]", 0);
    for clip in ["take", "forwards"] {
        let slide = found.iter().find(|found| found["clip"] == clip && found["subject"] == "foot.L").unwrap();
        assert_number(slide, "metres", 0.5, 1e-3);
        assert_number(slide, "frame", 30.0, 0.0);
    }
}

#[test]
fn a_fault_in_many_clips_is_one_finding() {
    let mut gltf = figure();
    for clip in ["a", "b", "c"] {
        shift(&mut gltf, clip, HEAD, &[(0.0, STILL)]);
    }
    let scene = format!("{ARMED}rotation = [0, 90, 0]\n");
    let found = check(&gltf, &scene, 0);
    assert_eq!(summary(&found), ["prop-clipping sword"]);
    assert_eq!(found[0]["also"].as_array().unwrap().len(), 3);
    assert!(folder(&gltf, &scene).run("check scene.toml").stdout.contains("; also in 3 other clips"));
    let found = check(&gltf, &format!("{scene}[[check.exceptions]]\nclip = 'a'"), 0);
    assert_eq!(found[0]["also"].as_array().unwrap().len(), 2);
}

#[test]
fn a_bat_with_only_its_tip_outside_the_head_is_found() {
    let folder = folder(&figure(), "");
    folder.write("bat.glb", block([0.0, 0.0, 0.04], [0.02, 0.02, 0.17]));
    let found = findings(folder.run("check figure.glb --attach bat.glb@head --json"), 0);
    assert!(found[0]["message"].as_str().unwrap().contains("lies inside"), "{found:?}");
}
