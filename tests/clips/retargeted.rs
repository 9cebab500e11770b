//! Clips of one humanoid on another, through the commands.

use std::fmt::Write;

use rigscope::glam::Vec3;
use serde_json::{Value, json};

use crate::support::*;

/// A child in centimetres with its arms down, which goes 60 cm ahead in a second and raises its left arm sideways.
fn capture() -> String {
    fn chain(joints: &[(&str, [i32; 3])], end: [i32; 3]) -> String {
        let Some(((name, [x, y, z]), rest)) = joints.split_first() else {
            return format!("End Site\n{{\nOFFSET {} {} {}\n}}\n", end[0], end[1], end[2]);
        };
        format!(
            "JOINT {name}\n{{\nOFFSET {x} {y} {z}\nCHANNELS 3 Zrotation Xrotation Yrotation\n{}}}\n",
            chain(rest, end)
        )
    }
    let arm = |x: i32, names: [&'static str; 3]| {
        chain(&[(names[0], [12 * x, 12, 0]), (names[1], [0, -19, 0]), (names[2], [0, -17, 0])], [0, -12, 0])
    };
    let leg = |x: i32, names: [&'static str; 3]| {
        chain(&[(names[0], [6 * x, -3, 0]), (names[1], [0, -26, 0]), (names[2], [0, -26, 0])], [0, -5, 12])
    };
    let rotations = "CHANNELS 3 Zrotation Xrotation Yrotation";
    let mut text = format!(
        "HIERARCHY\nROOT a\n{{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n\
         JOINT b\n{{\nOFFSET 0 20 0\n{rotations}\n{}{}{}}}\n{}{}}}\nMOTION\nFrames: 31\nFrame Time: 0.0333333\n",
        arm(1, ["c", "d", "e"]),
        arm(-1, ["f", "g", "h"]),
        chain(&[("i", [0, 16, 0]), ("j", [0, 7, 0])], [0, 16, 0]),
        leg(1, ["k", "l", "m"]),
        leg(-1, ["n", "o", "p"]),
    );
    for frame in 0..=30 {
        writeln!(text, "0 60 {} 0 0 0 0 0 0 {} {}", 2 * frame, 3 * frame, "0 ".repeat(41)).unwrap();
    }
    text
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("wave.bvh", capture());
    folder
}

fn place(pose: &Value, bone: &str) -> Vec3 {
    origin(node(pose, bone))
}

fn direction(pose: &Value, from: &str, to: &str) -> Vec3 {
    (place(pose, to) - place(pose, from)).normalize()
}

fn added(info: &Value) -> &Value {
    &info["clips"].as_array().unwrap().last().unwrap()["added"]
}

const WAVING: &str = "demo:hero.glb --animations wave.bvh --clip wave --json";

#[test]
fn a_capture_plays_to_its_last_frame_and_travels_in_proportion_to_the_legs() {
    let folder = folder();
    let rest = folder.run("pose demo:hero.glb --json").json();
    let last = folder.run(&format!("pose {WAVING} --time 5")).json();
    assert_near(direction(&last, "upper_arm.L", "hand.L"), Vec3::X, 0.02);
    assert!(direction(&last, "upper_arm.R", "hand.R").y < -0.95);
    let leg = place(&rest, "thigh.L").distance(place(&rest, "shin.L"))
        + place(&rest, "shin.L").distance(place(&rest, "foot.L"));
    assert_near(place(&last, "foot.L") - place(&rest, "foot.L"), Vec3::Z * 60.0 / 52.0 * leg, 0.015);
}

#[test]
fn a_retargeted_clip_is_cut_mirrored_blended_and_exported_like_any_other() {
    let folder = folder();
    let scene = "format = 1\nmodel = 'demo:hero.glb'\nanimations = ['wave.bvh']\n\
        clips.end = { take = 'wave', frames = [20, 30] }\n\
        blends.both = { kind = 'layer', base = 'idle', clip = 'wave', bones = ['upper_arm.L'] }";
    folder.write("s.toml", scene).run("export s.toml --clip wave -o out.glb").exits(0);
    let hand = |arguments: &str| place(&folder.run(&format!("pose {arguments} --json")).json(), "hand.L");
    let wanted = hand("s.toml --clip wave --frame 25");
    assert_near(hand("s.toml --clip end --frame 25"), wanted, 1e-5);
    assert_near(hand("out.glb --clip wave --frame 25"), wanted, 1e-4);
    let mirrored = folder.run("pose s.toml --clip wave --frame 25 --mirror --json").json();
    assert_near(place(&mirrored, "hand.R"), wanted * Vec3::new(-1.0, 1.0, 1.0), 1e-4);
    assert!(hand("s.toml --clip both --time 1").x > 0.55);
}

#[test]
fn info_says_how_a_file_is_played_and_what_it_lacks() {
    let folder = folder();
    let info = folder.run(&format!("info {WAVING}")).json();
    assert_eq!(added(&info)["method"], "retargeted");
    let missing = added(&info)["missing_roles"].as_array().unwrap();
    assert!(missing.contains(&json!("leftIndexProximal")) && !missing.contains(&json!("leftHand")));
    assert_eq!(warning_codes(&info), [""; 0]);
    assert_eq!(info["clips"][0]["added"], json!(null));

    let method =
        |options: &str| added(&folder.run(&format!("info demo:hero.glb {options} --json")).json())["method"].clone();
    assert_eq!(method("--animations demo:take.glb"), "by-name");
    assert_eq!(method("--animations demo:take.glb --retarget always"), "retargeted");
    assert_eq!(method("--animations wave.bvh --retarget never"), "by-name");
}

#[test]
fn a_copy_of_a_rig_with_other_bone_lengths_is_retargeted_unless_that_is_forbidden() {
    let folder = folder();
    folder.write("tall.bvh", capture().replace("OFFSET 0 20 0", "OFFSET 0 31 0"));
    let info = |options: &str| folder.run(&format!("info wave.bvh --animations tall.bvh {options} --json")).json();
    assert_eq!([&added(&info(""))["method"], &added(&info("--retarget never"))["method"]], ["retargeted", "by-name"]);
}

#[test]
fn clips_for_another_kind_of_body_are_a_warning() {
    let folder = folder();
    for (files, reason) in [
        ("demo:hero.glb --animations demo:bird.glb", "holds no humanoid"),
        ("demo:creature.glb --animations wave.bvh", "the character is no humanoid"),
    ] {
        let info = folder.run(&format!("info {files} --json")).json();
        assert_eq!(warning_codes(&info)[0], "different-body");
        assert!(info["warnings"][0]["message"].as_str().unwrap().contains(reason), "{}", info["warnings"]);
    }
}

#[test]
fn a_scene_corrects_the_body_of_a_file_and_says_its_taste() {
    let folder = folder();
    let scene = |table: &str| {
        folder.write(
            "s.toml",
            format!("format = 1\nmodel = 'demo:hero.glb'\nanimations = ['wave.bvh']\n[[retargeting]]\n{table}"),
        )
    };
    let last = |table: &str| scene(table).run("pose s.toml --clip wave --time 1 --json").json();
    let travel = |pose: &Value| place(pose, "hips").z;
    assert!((travel(&last("stride = 0.5")) / travel(&last("")) - 0.5).abs() < 0.02);

    let info = scene("file = 'wave.bvh'\nbody.leftHand = ''").run("info s.toml --json").json();
    assert!(added(&info)["missing_roles"].as_array().unwrap().contains(&json!("leftHand")));
    scene("file = 'wave.bvh'\nbody.leftHand = 'zz'").run("info s.toml").refuses(&["line 6", "no bone named `zz`"]);
    scene("stride = 0").run("info s.toml").refuses(&["line 5", "from 0.25 to 2"]);
    scene("body.hips = 'a'").run("info s.toml").refuses(&["needs the `file`"]);
}

#[test]
#[ignore = "needs ../shared"]
fn a_vrm_animation_moves_an_avatars_limbs_and_its_face() {
    // The avatar has morph targets but no expressions, so it is given one.
    let bytes = std::fs::read(shared("corpus/vrm/Crimsom.vrm")).unwrap();
    let (text, binary) = bytes[20..].split_at(u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize);
    let mut root: Value = serde_json::from_slice(text).unwrap();
    root["extensions"]["VRM"]["blendShapeMaster"]["blendShapeGroups"] =
        json!([{ "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 0, "index": 0, "weight": 100 }] }]);
    let mut text = serde_json::to_vec(&root).unwrap();
    text.resize(text.len().next_multiple_of(4), b' ');
    let lengths = [20 + text.len() + binary.len(), text.len()].map(|length| (length as u32).to_le_bytes());
    let folder = Folder::new();
    let avatar =
        folder.write("a.vrm", [&bytes[..8], &lengths[0], &lengths[1], b"JSON", &text, binary].concat()).path("a.vrm");
    let pose = |file: &str, time: &str| {
        let clips = shared(file);
        let files = [avatar.as_os_str(), "--animations".as_ref(), clips.as_os_str()];
        let options = ["--clip-index", "0", "--time", time, "--json", "--vertices"].map(AsRef::as_ref);
        folder.run_with(["pose".as_ref()].into_iter().chain(files).chain(options)).json()
    };
    let idle = pose("samples/vrma/idle_loop.vrma", "1");
    let [shoulder, hand] = ["LeftArm", "LeftHand"].map(|bone| format!("vis_char_001_fbx:mixamorig:{bone}"));
    assert!(direction(&idle, &shoulder, &hand).y < -0.8);
    let lowest =
        idle["meshes"].as_array().unwrap().iter().flat_map(|mesh| points(&mesh["positions"])).map(|point| point.y);
    assert!(lowest.fold(f32::INFINITY, f32::min).abs() < 0.02);

    // This clip's only movement from 1 s to 1.5 s is a smile.
    let [before, during] = ["1", "1.5"].map(|time| pose("corpus/vrm/test.vrma", time));
    assert_ne!(before["meshes"], during["meshes"]);
    assert_near(place(&during, &hand), place(&before, &hand), 1e-4);
}

#[test]
fn travel_goes_from_root_to_root() {
    // The source has no skin, and so no joints. Its root goes 2 m, and its legs are 1 / 0.907 of the character's.
    let folder = Folder::new();
    folder.write("hero.glb", include_bytes!("../fixtures/faults/retargeted-root/hero.glb"));
    folder.write("dash.glb", include_bytes!("../fixtures/faults/retargeted-root/dash.glb"));
    for stride in [1.0, 0.5] {
        let scene = "format = 1\nmodel = 'hero.glb'\nanimations = ['dash.glb']\n[[retargeting]]";
        folder.write("s.toml", format!("{scene}\nstride = {stride}")).run("export s.toml -o out.glb").exits(0);
        let last = folder.run("pose out.glb --clip dash --time 1 --json").json();
        assert_near(place(&last, "root"), Vec3::Z * 2.0 * 0.907 * stride, 0.005);
        assert_near(place(&last, "Hips").with_y(0.0), place(&last, "root"), 0.02);
    }
}
