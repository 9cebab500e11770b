//! One finished character, and an additive clip, as each engine plays them. `scripts/bevy` adds Bevy to those.

use std::process::Command;

use rigscope::glam::Vec3;
use serde_json::{Value, json};

use super::options::looking;
use super::peers::{blender, node_js};
use super::{apart, shown};
use crate::support::*;

/// In parts of the model's size.
const TOLERANCE: f32 = 1e-4;

/// A retargeted capture on a hero who holds a rifle, and whom a fix pushes into the floor for some frames.
const FAULTY: &str = "format = 1\nmodel = 'demo:hero.glb'\nanimations = ['demo:slash.bvh']\nprops.rifle.use = 'demo:rifle.glb'
    fixes = [{ clips = ['slash'], bone = 'hips', keys = [{ frame = 4 }, { frame = 14, move = [0.0, -0.7, 0.0] }, { frame = 24 }] }]";

/// Writes `armed.toml`, in which that is repaired.
pub(super) fn write_armed(folder: &Folder) {
    folder.write("faulty.toml", FAULTY).run("repair faulty.toml --clip slash -o armed.toml").exits(0);
    assert!(folder.read("armed.toml").matches("bone =").count() > 1, "nothing was repaired");
}

fn bevy(folder: &Folder) -> Option<(&'static str, Command)> {
    let mut command = Command::new(std::env::var_os("RIGSCOPE_BEVY")?);
    command.current_dir(folder.path("")).env("BEVY_ASSET_ROOT", folder.path(""));
    Some(("Bevy", command))
}

/// Exports to the folder itself, and to `assets` in it, which is where Bevy looks.
fn export(folder: &Folder, arguments: &str, file: &str) {
    folder.run(&format!("export {arguments} -o {file}")).exits(0);
    folder.write(&format!("assets/{file}"), std::fs::read(folder.path(file)).unwrap());
}

fn assert_plays(folder: &Folder, (engine, mut player): (&str, Command), cases: &[(Value, Vec<Vec3>)]) {
    folder.write("cases.json", cases.iter().map(|(case, _)| case.clone()).collect::<Value>().to_string());
    Run::of(player.args(["cases.json", "played.json"])).exits(0);
    let played: Vec<Vec<[f32; 3]>> = serde_json::from_str(&folder.read("played.json")).unwrap();
    assert_eq!(played.len(), cases.len());
    for ((case, wanted), played) in cases.iter().zip(played) {
        let played: Vec<Vec3> = played.into_iter().map(Vec3::from).collect();
        let error = apart(wanted, &played) / extent(wanted);
        println!("{engine}, {case}: {error:e} of the size");
        assert!(error < TOLERANCE, "{engine}, {case}: {error:e}");
    }
}

#[test]
#[ignore = "needs node and Blender"]
fn an_armed_retargeted_and_repaired_character_plays_alike_in_every_engine() {
    let folder = Folder::new();
    write_armed(&folder);
    export(&folder, "armed.toml --clip slash", "armed.glb");
    let fps = folder.run("info armed.glb --json").json()["fps"].as_f64().unwrap();
    let cases = |clip: Value| {
        let case = |time: f64| {
            let wanted = shown(&folder, "armed.toml", &format!("--clip slash --time {time}"));
            (json!({ "file": "armed.glb", "clip": clip, "time": time }), wanted)
        };
        [3.0, 14.0, 27.0].map(|frame| case(frame / fps))
    };
    assert_plays(&folder, ("Blender", blender(&folder)), &cases(json!(0)));
    let by_name = cases(json!("slash"));
    let players =
        [("three.js", node_js(&folder, "three_play.mjs")), ("Babylon.js", node_js(&folder, "babylon_play.mjs"))];
    for player in players.into_iter().chain(bevy(&folder)) {
        assert_plays(&folder, player, &by_name);
    }
}

#[test]
#[ignore = "needs node"]
fn an_additive_clip_on_its_reference_is_the_clip_again() {
    let (folder, _) = looking();
    export(&folder, "a.glb", "plain.glb");
    let wanted = shown(&folder, "a.glb", "--clip look --time 0.6");
    let babylon = ("babylon", ("Babylon.js", node_js(&folder, "babylon_play.mjs")));
    for (engine, player) in [babylon].into_iter().chain(bevy(&folder).map(|player| ("bevy", player))) {
        export(&folder, &format!("a.glb --clip look --additive {engine} --reference lean"), "added.glb");
        let added = json!({ "file": "added.glb", "clip": "look_additive" });
        let case = json!({ "file": "plain.glb", "clip": "lean", "time": 0.6, "added": added });
        assert_plays(&folder, player, &[(case, wanted.clone())]);
    }
}
