use super::capture::{Pose, capture, dragging};
use super::*;
use crate::audit::figure::{block, cuboid};
use crate::damage::character::Character;

/// Repairs `s.toml` in place, which has to clear just these codes, and gives the scene as it is then.
#[track_caller]
fn repaired(folder: &Folder, options: &str, expected: &[&str]) -> String {
    assert_eq!(codes(folder, &format!("s.toml {options}")), expected);
    let report = folder.run(&format!("repair s.toml -o s.toml --json {options}")).json();
    assert!(report["findings"] == serde_json::json!([]) && report["cleared"][0]["repair"].is_string(), "{report}");
    assert_eq!(codes(folder, &format!("s.toml {options}")), [""; 0]);
    folder.read("s.toml")
}

fn swaying(frame: f32, pose: &mut Pose) {
    pose.lower_arms();
    pose.turn("Spine").z = 5.0 * (frame * 0.2).sin();
}

#[test]
fn a_prop_is_taken_out_of_the_head_by_a_few_keys() {
    let keys = "# My own words.\nsockets.hand.bone = 'hand.R'\nprops.pole = { model = 'pole.glb', socket = 'hand', scale = 1 }";
    let folder = scene("demo:hero.glb", keys);
    // The pole goes from the hand through where the head is in frame 8.
    folder.write("pole.glb", block([0.0, 0.0, 0.5], [0.015, 0.015, 0.55]));
    let posed = pose(&folder, "walk", 8.0, "");
    let to_head = node(&posed, "hand.R").inverse().transform_point3(place(&posed, "head") + Vec3::new(0.0, 0.1, 0.0));
    let turn = Quat::from_rotation_arc(Vec3::Z, to_head.normalize()).to_euler(rigscope::glam::EulerRot::ZYX);
    let turn = [turn.2, turn.1, turn.0].map(f32::to_degrees);
    folder.write("s.toml", folder.read("s.toml").replace("scale = 1", &format!("rotation = {turn:?}")));

    let text = repaired(&folder, "--clip walk", &["prop-clipping"]);
    assert!(text.contains("# My own words.") && text.contains("bone = \"rightHand\""), "{text}");
    assert!(text.matches("frame =").count() <= 8, "{text}");
    let after = pose(&folder, "walk", 8.0, "");
    assert!(place(&after, "hand.R").distance(place(&posed, "hand.R")) < 0.2);
    assert_eq!(node(&after, "hand.L"), node(&posed, "hand.L"));
}

#[test]
fn an_arm_is_taken_out_of_the_belly() {
    let buried = "[[fixes]]\nclips = ['idle']\nbone = 'leftHand'
        keys = [{ frame = 10 }, { frame = 20, move = [-0.24, 0.2, -0.03] }, { frame = 30, move = [-0.24, 0.2, -0.03] }, { frame = 40 }]";
    let folder = scene("demo:hero.glb", buried);
    let early = pose(&folder, "idle", 2.0, "");
    repaired(&folder, "--clip idle", &["self-clipping"]);
    assert_eq!(pose(&folder, "idle", 2.0, ""), early);
}

#[test]
fn every_pop_and_flip_of_a_capture_is_bridged() {
    let folder = capture("take", "", 90, |frame, pose| {
        swaying(frame, pose);
        pose.turn("LeftForeArm").y = if frame == 20.0 || frame == 35.0 { -60.0 - frame } else { -10.0 };
        pose.turn("RightForeArm").x = if (50.0..56.0).contains(&frame) { 170.0 } else { 0.0 };
        pose.hips.y += if frame == 70.0 { 0.3 } else { 0.0 };
    });
    let sound = capture("take", "", 90, |frame, pose| {
        swaying(frame, pose);
        pose.turn("LeftForeArm").y = -10.0;
    });
    repaired(&folder, "", &["bone-flip", "bone-jump"]);
    for frame in [20.0, 20.5, 35.0, 53.0, 70.0] {
        let [mended, sound] = [&folder, &sound].map(|folder| pose(folder, "take", frame, ""));
        for bone in ["LeftHand", "RightHand"] {
            assert!(node(&mended, bone).abs_diff_eq(node(&sound, bone), 0.025), "{bone} {frame}");
        }
    }
}

#[test]
fn a_loop_is_closed_and_not_into_the_t_that_its_capture_opens_with() {
    let folder = capture("idle", "", 40, |frame, pose| {
        if frame > 0.0 {
            pose.lower_arms();
        }
        pose.turn("Spine").x = frame * 0.3;
    });
    repaired(&folder, "", &["loop-pop"]);
    let [first, last] = [0.0, 40.0].map(|frame| place(&pose(&folder, "idle", frame, ""), "LeftHand"));
    assert_near(last, first, 1e-4);
    assert!(last.y < 1.1, "{last}");
}

#[test]
fn a_body_that_sinks_is_raised_while_it_does() {
    let folder = capture("take", "", 60, |frame, pose| {
        swaying(frame, pose);
        pose.hips.y = -0.2 * (-((frame - 30.0) / 6.0).powi(2)).exp();
    });
    let early = pose(&folder, "take", 5.0, "");
    repaired(&folder, "", &["through-floor"]);
    assert!(place(&pose(&folder, "take", 30.0, ""), "LeftToeBase").y.abs() < 0.05);
    assert_eq!(pose(&folder, "take", 5.0, ""), early);
}

#[test]
fn a_rigid_cape_is_swung_out_of_the_floor_and_its_wearer_stays_down() {
    let mut hero = Character::of("demo:hero.glb", "idle", "walk");
    let chest = hero.bone("chest");
    let mesh = hero.gltf.mesh(&cuboid([0.0, -0.4, -0.25], [0.2, 0.6, 0.01]));
    let cape = hero.gltf.add("nodes", serde_json::json!({ "name": "cape", "mesh": mesh }));
    hero.node(chest)["children"].as_array_mut().unwrap().push(cape.into());
    let squat = "fixes = [{ clips = ['idle'], bone = 'hips', keys = [{ move = [0, -0.45, 0] }] }]";
    let folder = scene("hero/model.glb", &format!("check.severities.self-clipping = 'off'\n{squat}"));
    hero.write(&folder, "hero");
    let before = pose(&folder, "idle", 10.0, "");
    assert!(repaired(&folder, "--clip idle", &["through-floor"]).contains("bone = \"cape\""));
    let after = pose(&folder, "idle", 10.0, "");
    assert_eq!(node(&after, "hips"), node(&before, "hips"));
    let collar = |pose: &Value| node(pose, "cape").transform_point3(Vec3::new(0.0, 0.2, -0.25));
    assert_near(collar(&after), collar(&before), 0.02);
}

#[test]
fn a_foot_that_drags_steps_and_one_that_bears_the_body_is_held() {
    let folder = capture("take", "", 50, dragging);
    let text = repaired(&folder, "", &["foot-slide"]);
    assert!(text.matches("frame =").count() <= 8, "{text}");
    assert!(place(&pose(&folder, "take", 25.0, ""), "LeftToeBase").y > 0.03);

    // The right foot is in the air, and the left slips by a third of the body's 60 cm.
    let folder = capture("take", "", 30, |frame, pose| {
        pose.lower_arms();
        pose.hips.z = frame * 0.02;
        pose.crouch([0.2 - frame * 0.04 / 3.0, 0.0]);
        pose.turn("RightLeg").x = 120.0;
    });
    repaired(&folder, "", &["foot-slide"]);
    let toe = |frame: f32| place(&pose(&folder, "take", frame, ""), "LeftToeBase");
    assert_near(toe(18.0), toe(0.0), 0.015);
}

#[test]
fn what_cannot_be_repaired_is_left_and_said() {
    let folder = capture("ledge", "", 10, |_, pose| pose.hips.y = -1.5);
    let run = folder.run("repair s.toml -o out.rig.toml").exits(1);
    assert!(run.stdout.contains("0 cleared, 1 left") && run.stdout.contains("may be meant"), "{}", run.stdout);
    assert!(!folder.read("out.rig.toml").contains("fixes"));

    folder.run("repair s.toml -o out.rig.toml").refuses(&["exists already"]);
    folder.run("repair s.toml -o out.glb").refuses(&["not a TOML file"]);
    folder.run("repair s.toml -o new.toml --as-authored").refuses(&["as authored"]);
}

#[test]
fn only_exported_clips_are_repaired_and_a_cut_is_cleared_with_its_take() {
    let cuts = "clips.first.frames = [0, 50]\nclips.second.frames = [5, 45]";
    let folder = capture("take", &format!("{cuts}\nexport.only = ['first']"), 50, dragging);
    folder.run("repair s.toml -o s.toml").exits(0);
    assert!(codes(&folder, "s.toml --clip first").is_empty() && !codes(&folder, "s.toml --clip second").is_empty());

    let folder = capture("take", cuts, 50, dragging);
    assert_eq!(repaired(&folder, "", &["foot-slide"]).matches("[[fixes]]").count(), 1);
}

#[test]
fn a_long_capture_that_drags_at_every_step_gets_one_pin_for_the_foot() {
    let folder = capture("take", "", 400, |frame, pose| dragging(50.0 - (frame % 100.0 - 50.0).abs(), pose));
    let text = repaired(&folder, "", &["foot-slide"]);
    assert!(text.contains("pin = \"footprints\"") && !text.contains("frame ="), "{text}");
    let toe = |frame: f32, options: &str| place(&pose(&folder, "take", frame, options), "LeftToeBase");
    assert!([25.0, 175.0, 375.0].iter().all(|&frame| toe(frame, "").y > 0.03));
    assert_near(toe(250.0, ""), toe(250.0, "--as-authored"), 1e-4);

    folder.write("s.toml", text.replace("leftFoot", "leftHand")).run("info s.toml").refuses(&["only a foot"]);
}

#[test]
fn a_gun_that_was_placed_by_hand_is_brought_onto_its_line_and_keeps_its_recoil() {
    let folder = scene("demo:hero.glb", "animations = ['shoot.bvh']");
    folder.write("shoot.bvh", crate::wielding::acting::shot()).run("fit s.toml demo:pistol.glb -o s.toml").exits(0);
    folder.write("s.toml", folder.read("s.toml").replace("wield = true\n", ""));
    let barrel = |frame: f32| {
        let placed = crate::support::world(&pose(&folder, "shoot", frame, "")["props"]["pistol"]);
        placed.transform_vector3(crate::fitting::shipped_frame("pistol").transform_vector3(Vec3::X))
    };
    let kick = barrel(0.0).angle_between(barrel(12.0)).to_degrees();
    assert!(barrel(0.0).angle_between(Vec3::Z).to_degrees() > 5.0);

    let text = repaired(&folder, "--clip shoot", &["aim-error"]);
    assert!(text.matches("frame =").count() <= 4, "{text}");
    assert!(barrel(0.0).angle_between(Vec3::Z).to_degrees() < 1.0);
    assert!((barrel(0.0).angle_between(barrel(12.0)).to_degrees() - kick).abs() < 1.0);
}

#[test]
fn a_fix_on_a_wielding_arm_moves_the_gun_exactly_and_the_off_hand_stays_on_it() {
    let fix = "[[fixes]]\nclips = ['walk']\nbone = 'rightHand'\nkeys = [{ frame = 4 }, { frame = 10, move = [0.03, 0.08, 0] }, { frame = 16 }]";
    let [plain, fixed] =
        ["", fix].map(|keys| scene("demo:hero.glb", &format!("props.rifle.use = 'demo:rifle.glb'\n{keys}")));
    for hand in ["hand.R", "hand.L"] {
        let [before, after] = [&plain, &fixed].map(|folder| place(&pose(folder, "walk", 10.0, ""), hand));
        assert_near(after - before, Vec3::new(0.03, 0.08, 0.0), 1e-3);
    }
    assert_eq!(pose(&plain, "walk", 17.0, "")["nodes"], pose(&fixed, "walk", 17.0, "")["nodes"]);
}

#[test]
fn a_shield_that_was_placed_by_hand_is_turned_to_the_front() {
    use crate::wielding::acting::{self, Arm};
    let folder = scene("demo:hero.glb", "animations = ['block.bvh']");
    folder.write("block.bvh", acting::clip(|_| [Arm::pointing(60.0, 0.0), Arm::hanging(-1.0)]));
    folder.run("fit s.toml demo:shield.glb -o s.toml").exits(0);
    folder.write("s.toml", folder.read("s.toml").replace("wield = true\n", ""));
    let from_front = || {
        let placed = crate::support::world(&pose(&folder, "block", 15.0, "")["props"]["shield"]);
        let face = placed.transform_vector3(crate::fitting::shipped_frame("shield").transform_vector3(Vec3::Y));
        face.angle_between(Vec3::Z).to_degrees()
    };
    assert!(from_front() > 50.0, "{}", from_front());
    repaired(&folder, "--clip block", &["shield-facing"]);
    assert!(from_front() < 45.0, "{}", from_front());
}

#[test]
fn a_pin_to_the_footprints_finds_the_floor_of_a_model_that_stands_below_zero() {
    let dragged =
        "{ clips = ['idle'], bone = 'leftFoot', keys = [{ frame = 10 }, { frame = 30, move = [0.15, 0, 0] }] }";
    let pinned = "{ clips = ['idle'], bone = 'leftFoot', pin = 'footprints', keys = [{ hold = 1 }] }";
    let crouched = "{ clips = ['idle'], bone = 'hips', keys = [{ move = [0, -0.05, 0] }] }";
    let lift = |level: f32| {
        let mut hero = Character::of("demo:hero.glb", "idle", "walk");
        let root = hero.root();
        hero.node(root)["translation"] = serde_json::json!([0.0, level, 0.0]);
        let folder = scene("hero/model.glb", &format!("fixes = [{crouched}, {dragged}, {pinned}]"));
        hero.write(&folder, "hero");
        place(&pose(&folder, "idle", 20.0, ""), "foot.L").y - place(&pose(&folder, "idle", 0.0, ""), "foot.L").y
    };
    assert!(lift(0.0) > 0.02 && (lift(-0.5) - lift(0.0)).abs() < 1e-3, "{} {}", lift(0.0), lift(-0.5));
}
