//! Files of clips alone, clips for each prop, fewer keys, additive clips and aim offsets.

use rigscope::glam::{Quat, Vec3};
use rigscope::{Moment, Scene};
use serde_json::Value;

use super::glb::bytes;
use super::peers::node_js;
use super::{apart, names, read, scenes, vertices};
use crate::audit::figure::*;
use crate::support::fixture::Gltf;
use crate::support::*;

/// A rifle that is equipped, a sword that is not, and a shield on the back.
pub(super) const ARSENAL: &str = "format = 1\nmodel = 'demo:hero.glb'
    sockets.back.bone = 'chest'
    props.rifle = { use = 'demo:rifle.glb' }
    props.sword = { use = 'demo:sword.glb', equipped = false }
    props.shield = { model = 'demo:shield.glb', socket = 'back' }";

fn size(folder: &Folder, file: &str) -> u64 {
    std::fs::metadata(folder.path(file)).unwrap().len()
}

#[test]
fn no_meshes_leaves_a_skin_and_the_clips() {
    let folder = Folder::new();
    folder.run("export demo:hero --only walk -o whole.glb").exits(0);
    for file in ["bare.glb", "bare.fbx"] {
        folder.run(&format!("export demo:hero --only walk --no-meshes -o {file}")).exits(0);
        let [whole, bare] = ["whole.glb", file]
            .map(|file| folder.run(&format!("pose {file} --clip walk --time 0.4 --json --vertices")).json());
        assert!(vertices(&bare).is_empty() && node(&whole, "index_3.R").abs_diff_eq(node(&bare, "index_3.R"), 1e-5));
        let info = folder.run(&format!("info {file} --json")).json();
        assert!(info["nodes"].as_array().unwrap().iter().all(|node| node["name"] != "Cap" && node["name"] != "bat"));
    }
    let bare = read(&folder, "bare.glb").json;
    assert!(bare["meshes"].is_null() && bare["materials"].is_null() && bare["skins"][0]["joints"][40].is_number());
    assert!(size(&folder, "bare.glb") * 5 < size(&folder, "whole.glb"));

    // A figure of rigid boxes has no skin of its own.
    folder.run("export demo:figure.glb --no-meshes -o boxes.glb").exits(0);
    assert!(read(&folder, "boxes.glb").json["skins"][0]["joints"][3].is_number());
}

#[test]
fn each_clip_gets_a_file_of_its_own_whatever_it_is_called() {
    let mut gltf = figure();
    for clip in ["Armature|../Walk", "IDLE"] {
        shift(&mut gltf, clip, HEAD, &[(0.0, [0.0; 3]), (1.0, [0.1, 0.0, 0.0])]);
    }
    let folder = Folder::new();
    folder.write("a.glb", gltf.glb()).write("out/a@IDLE_2.glb", "mine");
    folder.run("export a.glb --each-clip -o out/a.glb").refuses(&["a@IDLE_2.glb", "is not overwritten"]);
    assert!(!folder.path("out/a@idle.glb").exists());
    folder.run("export a.glb --each-clip --no-meshes --with-model -o out/a.fbx").exits(0);
    for (file, clips, has_mesh) in
        [("a", 0, true), ("a@idle", 1, false), ("a@Armature_.._Walk", 1, false), ("a@IDLE_2", 1, false)]
    {
        let file = format!("out/{file}.fbx");
        assert_eq!(Scene::open(folder.path(&file)).unwrap().clips().len(), clips);
        assert_eq!(vertices(&folder.run(&format!("pose {file} --json --vertices")).json()).is_empty(), !has_mesh);
    }
    folder.run("export a.glb --each-clip -o a.glb").exits(0);
    assert_eq!(names(&read(&folder, "a@idle.glb"), "animations"), ["idle"]);
}

#[test]
fn each_prop_has_the_clips_as_they_play_with_it() {
    let folder = Folder::new();
    folder.write("a.toml", ARSENAL).run("export a.toml --only walk --each-prop -o out.glb").exits(0);
    assert_eq!(names(&read(&folder, "out.glb"), "animations"), ["rifle_walk", "sword_walk"]);
    for (prop, other) in [("rifle", "sword"), ("sword", "rifle")] {
        let wanted = folder.run(&format!("pose a.toml --equip {prop} --clip walk --time 0.4 --json")).json();
        let played = folder.run(&format!("pose out.glb --clip {prop}_walk --time 0.4 --json")).json();
        assert!(node(&played, prop).abs_diff_eq(world(&wanted["props"][prop]), 1e-3), "{prop}");
        assert!(node(&played, "index_2.L").abs_diff_eq(node(&wanted, "index_2.L"), 1e-3), "{prop}");
        assert_eq!([other, "shield"].map(|name| node(&played, name).x_axis.length() > 0.5), [false, true]);
    }
    folder.run("export demo:hero.glb --each-prop -o out.glb").refuses(&["no prop is in a hand"]);
}

/// The times and the values of one channel of a GLB's first animation.
fn channel(gltf: &Gltf, node: usize, path: &str) -> [Vec<f32>; 2] {
    let clip = &gltf.json["animations"][0];
    let is_it = |channel: &&Value| channel["target"]["node"] == node && channel["target"]["path"] == path;
    let sampler = &clip["samplers"]
        [clip["channels"].as_array().unwrap().iter().find(is_it).unwrap()["sampler"].as_u64().unwrap() as usize];
    let floats = |key| bytes(gltf, &gltf.json["accessors"][sampler[key].as_u64().unwrap() as usize]);
    ["input", "output"].map(|key| floats(key).as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

#[test]
fn a_rate_keys_its_frames_and_a_tolerance_bounds_every_vertex() {
    let folder = scenes();
    folder.run("export figure.glb --clip idle --rate 4 -o slow.glb").exits(0);
    assert_eq!(channel(&read(&folder, "slow.glb"), HEAD, "rotation")[0], [0.0, 0.25, 0.5, 0.75, 1.0]);
    folder.run("export figure.glb --clip idle --rate 50 -o fast.fbx").exits(0);
    assert_eq!(folder.run("info fast.fbx --json").json()["fps"], 50.0);
    folder.run("export figure.glb --rate 0 -o out.glb").refuses(&["--rate"]);
    let mut endless = figure();
    for bone in 0..10 {
        endless.keys("age", bone, "rotation", &[0.0, 150_000.0], &[turn(Vec3::X, 0.0), turn(Vec3::X, 20.0)]);
    }
    folder
        .write("endless.glb", endless.glb())
        .run("export endless.glb --fps 30 --clip age -o out.fbx")
        .refuses(&["`age`", "over the limit"]);
    folder.run("export figure.glb --tolerance nan -o out.glb").refuses(&["--tolerance"]);

    let pose = |file: &str, time: f64| {
        vertices(&folder.run(&format!("pose {file} --clip bat_swing --time {time} --json --vertices")).json())
    };
    folder.run("export demo:hero --only bat_swing -o dense.glb").exits(0);
    for ending in ["glb", "fbx"] {
        let [dense, thin] = ["", "--tolerance 0.01"].map(|option| {
            let file = format!("bare.{ending}");
            folder.run(&format!("export demo:hero --only bat_swing --no-meshes {option} -o {file}")).exits(0);
            match ending {
                "glb" => read(&folder, &file).binary.len(),
                _ => super::fbx::load(&folder, &file).anim_curves.iter().map(|curve| curve.keyframes.len()).sum(),
            }
        });
        assert!(thin * 4 < dense * 3, "{thin} against {dense}");
        let file = format!("thin.{ending}");
        folder.run(&format!("export demo:hero --only bat_swing --tolerance 0.01 -o {file}")).exits(0);
        for time in [0.2, 0.5, 0.6, 0.7, 0.9] {
            assert!(apart(&pose("dense.glb", time), &pose(&file, time)) < 0.01);
        }
    }
}

/// The head rests turned about Z. `lean` turns it about X, and `look` on about Y.
pub(super) fn looking() -> (Folder, [Quat; 3]) {
    let [rest, lean, look] =
        [(Vec3::Z, 30.0), (Vec3::X, 40.0), (Vec3::Y, 50.0)].map(|(axis, degrees)| turn(axis, degrees));
    let mut gltf = weighted(1.0);
    gltf.json["nodes"][HEAD]["rotation"] = serde_json::json!(rest);
    gltf.keys("lean", HEAD, "rotation", &[0.0, 1.0], &[lean, lean]);
    gltf.keys("look", HEAD, "rotation", &[0.0, 1.0], &[lean, look]);
    gltf.keys("tilt", HEAD, "rotation", &[0.0, 1.0], &[rest, look]);
    shift(&mut gltf, "lean", HEAD, &[(0.0, [0.1, 0.0, 0.0]), (1.0, [0.1, 0.0, 0.0])]);
    shift(&mut gltf, "look", HEAD, &[(0.0, [0.0; 3]), (1.0, [0.0, 0.3, 0.0])]);
    let folder = Folder::new();
    folder.write("a.glb", gltf.glb());
    (folder, [rest, lean, look].map(Quat::from_array))
}

#[test]
fn the_reference_and_an_additive_clip_give_the_clip_by_each_engines_rule() {
    let (folder, [rest, lean, look]) = looking();
    for engine in ["three", "bevy", "godot"] {
        folder.run(&format!("export a.glb --clip look --additive {engine} --reference lean@0 -o out.glb")).exits(0);
        let export = read(&folder, "out.glb");
        assert_eq!(names(&export, "animations"), ["look_additive"]);
        let stored = Quat::from_slice(&channel(&export, HEAD, "rotation")[1][4..]);
        let moved_by = Vec3::from_slice(&channel(&export, HEAD, "translation")[1][3..]);
        let (played, moved_by) = match engine {
            "three" => (lean * stored, moved_by),
            "bevy" => (stored * lean, moved_by),
            _ => (lean * rest.inverse() * stored, moved_by - Vec3::from(moved(HEAD, [0.0; 3]))),
        };
        assert!(played.angle_between(look) < 1e-3, "{engine}");
        assert_near(moved_by, [-0.1, 0.3, 0.0], 1e-5);
    }
    folder.run("export a.glb --clip look --additive unreal --reference lean -o out.fbx").exits(0);
    let export = Scene::open(folder.path("out.fbx")).unwrap();
    assert_eq!(export.clips().map(|(name, _)| name).collect::<Vec<_>>(), ["look_additive", "additive_reference"]);
    let head = export.evaluate(Moment::of(1, 0.0)).nodes()[export.find_node("head").unwrap()];
    assert!(Quat::from_affine3a(&head).angle_between(lean) < 1e-3);
    folder.run("export a.glb --additive three -o out.fbx").refuses(&["from a GLB"]);
    folder.run("export a.glb --additive three --reference leen -o out.glb").refuses(&["--reference", "`lean`"]);
}

#[test]
#[ignore = "needs node"]
fn three_js_makes_the_same_additive_clip_itself() {
    let (folder, _) = looking();
    folder.run("export a.glb -o plain.glb").exits(0);
    folder.run("export a.glb --clip look --additive three --reference lean -o out.glb").exits(0);
    let played =
        Run::of(node_js(&folder, "three_additive.mjs").args(["plain.glb", "out.glb", "tilt", "look", "lean", "0.6"]))
            .json();
    assert!(world(&played[0][HEAD]).abs_diff_eq(world(&played[1][HEAD]), 1e-5) && played[0][HEAD]["name"] == "head");
}

#[test]
fn a_layer_in_the_figures_space_faces_as_in_its_own_clip() {
    let mut gltf = figure();
    gltf.keys("sway", HIPS, "rotation", &[0.0, 1.0], &[turn(Vec3::Y, 0.0), turn(Vec3::Y, 40.0)]);
    let scene =
        "format = 1\nmodel = 'a.glb'\n[blends.mix]\nkind = 'layer'\nbase = 'sway'\nclip = 'idle'\nbones = ['head']";
    let folder = Folder::new();
    folder.write("a.glb", gltf.glb()).write("a.toml", format!("{scene}\nfigure_space = true"));
    folder.run("export a.toml --clip mix -o out.glb").exits(0);
    let head = node(&folder.run("pose out.glb --clip mix --time 0.5 --json").json(), "head");
    assert_near(head.z_axis.truncate(), Quat::from_rotation_x(20.0_f32.to_radians()) * Vec3::Z, 1e-4);
}

#[test]
fn aim_offsets_point_the_barrel_as_their_names_say() {
    let folder = Folder::new();
    folder.write("a.toml", ARSENAL).run("export a.toml --only idle --aim-offsets 3 -o out.glb").exits(0);
    let export = read(&folder, "out.glb");
    assert_eq!(names(&export, "animations").len(), 9);
    assert_eq!(export.json["animations"][8]["extras"]["aim"], serde_json::json!({ "yaw": 60.0, "pitch": 45.0 }));
    for (name, yaw, pitch) in
        [("centre", 0.0_f32, 0.0_f32), ("left60_up45", 60.0, 45.0), ("right60", -60.0, 0.0), ("down45", 0.0, -45.0)]
    {
        let barrel =
            node(&folder.run(&format!("pose out.glb --clip idle_aim_{name} --json")).json(), "rifle_muzzle").z_axis;
        let wanted = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians()) * Vec3::Z;
        assert_near(barrel.truncate().normalize(), wanted, 0.1_f32.to_radians());
    }
    folder.run("export a.toml --solo sword --aim-offsets 3 -o out.glb").refuses(&["a gun or a bow"]);
    folder.run("export a.toml --aim-offsets 4 -o out.glb").refuses(&["3, 5, 7 or 9"]);
}
