//! Weapons stay out of capes, of each other and of their own arms. `check` judges that on the meshes, which the solver never sees.

use rigscope::glam::{Vec3, vec3};
use rigscope::{Moment, Scene};
use serde_json::{Value, json};

use super::acting::{self, Arm};
use super::{Armed, faults};
use crate::audit::figure::cuboid;
use crate::damage::character::Character;
use crate::support::Folder;

/// What `check` says that props pass into.
pub(super) fn clippings(folder: &Folder, arguments: &str) -> String {
    let report: Value = serde_json::from_str(&folder.run(&format!("check {arguments} --json")).stdout).unwrap();
    let own = report["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == "prop-clipping");
    own.map(|finding| finding["message"].as_str().unwrap()).collect()
}

/// A clip called `talk`, which is wielded without a stance, has a fault as it is and none when it is wielded.
#[track_caller]
pub(super) fn assert_cleared(folder: &Folder, fault: &str) {
    folder.write("b.toml", folder.read("a.toml") + "\n[actions.talk]\nwield = false");
    let found = clippings(folder, "b.toml --clip talk");
    assert!(found.contains(fault), "{found}");
    for mirror in ["", "--mirror"] {
        assert_eq!(clippings(folder, &format!("a.toml --clip talk {mirror}")), "");
    }
}

#[test]
fn the_butt_of_a_spear_passes_beside_a_cape_unless_that_is_hidden() {
    let folder = Folder::new();
    let mut hero = Character::of("demo:hero.glb", "idle", "walk");
    let chest = hero.bone("chest");
    let mesh = hero.gltf.mesh(&cuboid([0.0, -0.3, -0.2], [0.38, 0.5, 0.004]));
    let cape = hero.gltf.add("nodes", json!({ "name": "cape", "mesh": mesh }));
    hero.node(chest)["children"].as_array_mut().unwrap().push(cape.into());
    hero.write(&folder, "hero");
    folder.write("talk.bvh", acting::right_arm(|_| Arm::hanging(-1.0)));
    folder.write(
        "a.toml",
        "format = 1\nmodel = 'hero/model.glb'\nanimations = ['talk.bvh']\nprops.spear.use = 'demo:spear.glb'",
    );
    assert_cleared(&folder, "`cape`");

    let spear = |arguments: &str| {
        crate::support::world(&folder.run(&format!("pose {arguments} --clip talk --json")).json()["props"]["spear"])
    };
    assert!(spear("a.toml --hide cape").abs_diff_eq(spear("b.toml"), 0.03));
    assert!(!spear("a.toml").abs_diff_eq(spear("b.toml"), 0.03));
}

#[test]
fn a_sword_passes_beside_the_shield_in_the_other_hand() {
    let folder = Folder::new();
    let left = Arm { upper: vec3(0.1, -0.5, 1.0), forearm: vec3(-0.3, 0.0, 1.0), thumb: Vec3::Y };
    let right = Arm { upper: vec3(-0.1, -1.0, 0.3), forearm: vec3(0.3, -0.4, 0.6), thumb: vec3(0.45, 0.75, 0.6) };
    Armed::new(
        &folder,
        "sword",
        &[("talk", acting::clip(|_| [left, right]))],
        "",
        "[props.shield]\nuse = 'demo:shield.glb'",
    );
    assert_cleared(&folder, "into `shield`");
}

#[test]
fn a_sword_that_is_longer_than_the_leg_hangs_from_the_hip_and_stays_off_the_floor() {
    let folder = Folder::new();
    folder.run("fit demo:hero.glb demo:sword.glb --socket left_hip --length 1.6 -o a.toml").exits(0);
    assert!(!faults(&folder, "a.toml --clip walk", "sword").contains(&"through-floor".to_owned()));
}

#[test]
fn a_draw_from_the_hip_clears_the_belly() {
    let folder = Folder::new();
    let at_the_hip = Arm { upper: vec3(0.3, -0.8, 0.55), forearm: vec3(1.0, -0.55, 0.0), thumb: vec3(0.0, -0.7, -0.7) };
    let drawn = Arm { upper: vec3(-0.5, -0.6, 0.7), forearm: vec3(0.0, 0.0, 1.0), thumb: vec3(1.0, -0.1, 0.0) };
    let across = Arm { upper: vec3(-0.7, -1.0, 0.7), forearm: vec3(1.0, 0.0, -0.1), thumb: vec3(0.0, -0.2, -1.0) };
    let aside = Arm { upper: vec3(1.0, -0.6, 0.0), forearm: vec3(1.0, -0.6, 0.2), thumb: Vec3::Z };
    let draw = acting::clip(|time| {
        [aside, at_the_hip.lerp(across, (time / 0.5).min(1.0)).lerp(drawn, (2.0 * time - 1.0).max(0.0))]
    });
    let moves = "moves = [{ clip = 'talk', socket = 'left_hip' }, { clip = 'talk', frame = 1, socket = 'right_hand' }]";
    Armed::new(&folder, "sword", &[("talk", draw)], "", moves);
    assert_cleared(&folder, "`sword` passes");
}

#[test]
fn a_blade_passes_beside_the_free_hand() {
    let folder = Folder::new();
    let left = Arm { upper: vec3(0.1, -1.0, 0.9), forearm: Vec3::Z, thumb: Vec3::Y };
    let right = Arm { upper: vec3(-0.1, -1.0, 0.2), forearm: Vec3::Z, thumb: vec3(1.0, 0.25, 0.0) };
    Armed::new(&folder, "sword", &[("talk", acting::clip(|_| [left, right]))], "", "");
    assert_cleared(&folder, "hand.L");
}

/// A sword on a hip, which sets off for the right hand in frame 12.
fn drawn(folder: &Folder, hip: &str, right: Arm, blend: u32) {
    let aside = Arm { upper: vec3(1.0, -0.6, 0.0), forearm: vec3(1.0, -0.6, 0.2), thumb: Vec3::Z };
    let draw = format!("{{ clip = 'talk', frame = 12, blend = {blend}, socket = 'right_hand' }}");
    let moves = format!("moves = [{{ clip = 'talk', socket = '{hip}' }}, {draw}]");
    Armed::new(folder, "sword", &[("talk", acting::clip(|_| [aside, right]))], "", &moves);
}

#[test]
fn a_hand_that_comes_near_the_holster_is_led_to_it() {
    let folder = Folder::new();
    let near = Arm { upper: vec3(-0.4, -1.0, -0.4), forearm: vec3(0.0, -0.6, 1.0), thumb: vec3(0.0, -1.0, -0.6) };
    drawn(&folder, "right_hip", near, 0);
    folder.write("b.toml", folder.read("a.toml") + "\n[actions.talk]\nwield = false");
    let gap = |scene: &str| {
        let info = folder.run(&format!("info {scene} --json")).json();
        let talk = info["clips"].as_array().unwrap().iter().find(|clip| clip["name"] == "talk").unwrap();
        talk["moves"][1]["jump"]["metres"].as_f64().unwrap()
    };
    assert!(gap("a.toml") < 0.01 && gap("b.toml") > 0.1, "{} {}", gap("a.toml"), gap("b.toml"));
}

#[test]
fn a_sword_that_the_hand_does_not_reach_goes_to_it_around_the_body() {
    let folder = Folder::new();
    drawn(&folder, "left_hip", Arm { thumb: vec3(0.0, -0.5, -1.0), ..Arm::hanging(-1.0) }, 8);
    assert_cleared(&folder, "`sword` passes");
}

pub(super) fn assert_nothing_of(code: &str, folder: &Folder, arguments: &str) {
    let report: Value = serde_json::from_str(&folder.run(&format!("check {arguments} --json")).stdout).unwrap();
    assert!(report["findings"].as_array().unwrap().iter().all(|finding| finding["code"] != code), "{report}");
}

#[test]
#[ignore = "needs ../shared"]
fn arms_that_are_flung_overhead_carry_a_weapon_without_a_flip() {
    let folder = Folder::new();
    let model = crate::support::shared("corpus/gdquest/mannequiny-0.3.0.glb");
    for weapon in ["base-mesh/sword.glb", "quaternius/assault-rifle.glb"] {
        let weapon = crate::support::shared(&format!("samples/props/{weapon}"));
        folder.write("a.toml", format!("format = 1\nmodel = {model:?}\nprops.weapon.use = {weapon:?}"));
        for clip in ["air_jump", "dash"] {
            assert_nothing_of("bone-flip", &folder, &format!("a.toml --clip {clip}"));
        }
    }
}

/// The clip's last frame is a part of a step before its first.
#[test]
#[ignore = "needs ../shared"]
fn a_loop_that_ends_short_of_its_start_gains_no_pop() {
    let folder = Folder::new();
    let library = crate::support::shared("corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf");
    let axe = crate::support::shared("samples/props/quaternius/Axe.fbx");
    for model in ["corpus/kaykit/characters/Knight.glb", "corpus/quaternius/robot/RobotExpressive.glb"] {
        let model = crate::support::shared(model);
        let keys = format!("model = {model:?}\nanimations = [{library:?}]\nprops.axe.use = {axe:?}");
        folder.write("a.toml", format!("format = 1\n{keys}"));
        assert_nothing_of("loop-pop", &folder, "a.toml --clip Jog_Fwd_Loop");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn fingers_that_hang_beside_their_wrist_go_with_it_to_a_gun() {
    let folder = Folder::new();
    let robot = crate::support::shared("corpus/quaternius/robot/RobotExpressive.glb");
    folder.write("a.toml", format!("format = 1\nmodel = {robot:?}\nprops.rifle.use = 'demo:rifle.glb'"));
    folder.write("b.toml", format!("format = 1\nmodel = {robot:?}"));
    let [armed, unarmed] = ["a.toml", "b.toml"].map(|file| {
        let scene = Scene::open(folder.path(file)).unwrap();
        let frame = scene.evaluate(Moment::of(scene.find_clip("Idle").unwrap(), 0.5));
        let [first, last] = ["Palm1.L", "Palm3.L"].map(|name| frame.nodes()[scene.find_node(name).unwrap()]);
        [last, last.inverse() * first].map(|matrix| matrix.to_scale_rotation_translation().1)
    });
    assert!(armed[0].angle_between(unarmed[0]) > 0.5, "the hand has not gone to the gun");
    assert!(armed[1].angle_between(unarmed[1]) < 0.02, "{armed:?} {unarmed:?}");
}

/// The clip was made for a sword, whose pommel passes where the spear's butt cannot.
#[test]
fn the_butt_of_a_spear_goes_around_the_body_in_a_fast_swing_with_both_hands() {
    let folder = Folder::new();
    Armed::new(&folder, "spear", &[("level_swing", include_str!("../fixtures/level-swing.bvh").to_owned())], "", "");
    assert!(clippings(&folder, "a.toml --clip level_swing --as-authored").contains("`spear`"));
    assert_eq!(clippings(&folder, "a.toml --clip level_swing"), "");
}

#[test]
fn check_sees_a_hand_in_a_bow_unless_that_is_at_the_string() {
    let folder = Folder::new();
    let left = Arm { upper: vec3(0.0, -1.0, 0.6), ..Arm::pointing(-30.0, -25.0) };
    let clips = [("take", acting::clip(|time| [left, Arm::pointing(40.0 * time, 25.0)]))];
    Armed::new(&folder, "bow", &clips, "", "[actions.take]\nwield = false");
    assert!(clippings(&folder, "a.toml --clip take").contains("hand.R"));
}
