//! The text that holds a prop, run in three.js and in Babylon.js on a character that changes its weapon.

use rigscope::glam::Vec3;
use serde_json::{Value, json};

use super::peers::node_js;
use crate::support::*;

/// A bat with a plain off hand and a bent wrist, and a rifle that is placed by hand, shouldered, and has a slide.
fn armed() -> Folder {
    let folder = Folder::new();
    folder.run("fit demo:hero.glb demo:rifle.glb -o a.toml").exits(0);
    let mut scene: toml_edit::DocumentMut = folder.read("a.toml").parse().unwrap();
    let rifle = &mut scene["props"]["rifle"];
    rifle["wield"] = toml_edit::value(false);
    rifle["shoulder"] = toml_edit::value(true);
    rifle["wrist_bend"] = toml_edit::value(-25.0);
    rifle["off_hand"].as_table_like_mut().unwrap().remove("clips");
    let [main, off] =
        [&rifle["socket"], &rifle["off_hand"]["socket"]].map(|socket| socket.as_str().unwrap().to_owned());
    let bat = format!(
        "[props.bat]\nmodel = 'demo:bat.glb'\nsocket = '{main}'\npivot = [0, 0.185, 0]\nwrist_bend = 30\nequipped = false
        off_hand = {{ socket = '{off}', point = [0, 0.078, 0], weight = 0.9 }}"
    );
    folder.write("a.toml", format!("{scene}\n{bat}"));
    folder
}

/// Plays cases of a prop, a clip and a time in both engines, and gives each with the viewer's pose and the engine's.
/// `model` gives a prop's.
fn played(
    folder: &Folder,
    character: &str,
    model: &dyn Fn(&str) -> String,
    cases: &[(&str, &str, f64)],
    options: &str,
) -> Vec<(String, Value, Value)> {
    folder.run(&format!("export {character} {options} -o character.glb")).exits(0);
    let mut requests = Vec::new();
    let mut wanted = Vec::new();
    for &(prop, clip, time) in cases {
        folder.run(&format!("export {} -o {prop}.glb", model(prop))).exits(0);
        let side = if options.contains("--mirror") { "--mirror" } else { "" };
        let pose = folder.run(&format!("pose a.toml --solo {prop} --clip {clip} --time {time} {side} --json")).json();
        let is_of_an_arm = |name: &&str| ["hand", "arm", "index"].iter().any(|part| name.contains(part));
        let nodes: Vec<&str> = pose["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|node| node["name"].as_str())
            .filter(is_of_an_arm)
            .collect();
        let function = prop[..1].to_uppercase() + &prop[1..];
        requests.push(
            json!({ "prop": function, "file": format!("{prop}.glb"), "clip": clip, "time": time, "nodes": nodes }),
        );
        wanted.push(pose);
    }
    folder.write("cases.json", json!(requests).to_string());
    let mut all = Vec::new();
    for engine in ["three", "babylon"] {
        folder.write("snippet", folder.run(&format!("export a.toml {options} --engine {engine}")).exits(0).stdout);
        let played =
            Run::of(node_js(folder, "hold.mjs").args([engine, "character.glb", "snippet", "cases.json"])).json();
        for ((case, wanted), played) in cases.iter().zip(&wanted).zip(played.as_array().unwrap()) {
            let mut wanted = wanted.clone();
            wanted["prop"] = wanted["props"][case.0].clone();
            all.push((format!("{engine} {case:?} {options}"), wanted, played.clone()));
        }
    }
    all
}

/// The farthest that a bone of the arms is from the viewer's.
fn gap(wanted: &Value, played: &Value) -> f32 {
    let gap = |placed: &Value| origin(world(placed)).distance(origin(node(wanted, placed["name"].as_str().unwrap())));
    played["nodes"].as_array().unwrap().iter().map(gap).fold(0.0, f32::max)
}

#[test]
#[ignore = "needs node"]
fn props_are_held_as_in_the_viewer_and_can_be_switched() {
    let folder = armed();
    let cases = [("rifle", "idle", 0.5), ("bat", "idle", 0.5), ("bat", "bat_swing", 0.4), ("rifle", "run", 0.2)];
    for options in ["", "--mirror"] {
        for (about, wanted, played) in
            played(&folder, "demo:hero.glb", &|prop| format!("demo:{prop}.glb"), &cases, options)
        {
            assert!(gap(&wanted, &played) < 1e-3, "{about}: {}", gap(&wanted, &played));
            assert!(world(&played["prop"]).abs_diff_eq(world(&wanted["prop"]), 2e-3), "{about}");
        }
    }
}

#[test]
#[ignore = "needs ../shared and node"]
fn fitted_guns_are_switched_with_the_barrel_on_target() {
    let library = shared("corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf");
    let library = library.to_str().unwrap();
    let folder = Folder::new();
    folder.run(&format!("fit {library} demo:rifle.glb demo:pistol.glb -o a.toml")).exits(0);
    let cases = [
        ("rifle", "Pistol_Aim_Neutral", 0.1),
        ("pistol", "Pistol_Aim_Neutral", 0.1),
        ("rifle", "Pistol_Aim_Up", 0.1),
        ("pistol", "Pistol_Aim_Down", 0.1),
    ];
    for (about, wanted, played) in
        played(&folder, library, &|prop| format!("demo:{prop}.glb"), &cases, "--only Pistol_*")
    {
        let off_target = |axis: Vec3| {
            world(&played["prop"]).transform_vector3(axis).angle_between(world(&wanted["prop"]).transform_vector3(axis))
        };
        let degrees = Vec3::AXES.map(off_target).into_iter().fold(0.0, f32::max).to_degrees();
        println!("{about}: {degrees}°, {} m", gap(&wanted, &played));
        assert!(degrees < 1.0 && gap(&wanted, &played) < 0.01, "{about}");
    }
}

#[test]
fn every_engine_is_told_of_the_wrist_the_off_hand_and_what_only_baked_clips_do() {
    let folder = armed();
    let text = |scene: &str, engine: &str| folder.run(&format!("export {scene} --engine {engine}")).exits(0).stdout;
    for (engine, parts) in [
        ("godot", ["func hold_bat(", "var wrist := skeleton.find_bone(\"hand.R\")", "find_bone(\"forearm.L\")"]),
        ("unity", ["void HoldBat(", "wrist.localRotation *=", "\"forearm.L\""]),
        ("bevy", ["fn hold_bat(", "let wrist = bone(\"hand.R\"", "\"forearm.L\""]),
        ("unreal", ["To hold \"bat\"", "Bone \"hand_R\": add to existing", "Two Bone IK \"hand_L\""]),
    ] {
        let text = text("a.toml", engine);
        for part in parts.into_iter().chain(["Only baked clips match the viewer's stock at the shoulder"]) {
            assert!(text.contains(part), "`{part}` is not in:\n{text}");
        }
    }
    folder.write("b.toml", super::options::ARSENAL);
    assert!(
        text("b.toml --only walk", "three")
            .contains("Only baked clips match the viewer's aiming, carrying and clearance in `walk`")
    );
    assert!(text("demo:hero", "babylon").contains("moves between sockets in `draw`"));
}
