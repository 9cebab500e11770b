//! `repair` on real characters. With `--nocapture` it prints the figures that docs/fixing.md gives.

use std::collections::BTreeSet;

use rigscope::{Moment, Scene};

use super::*;
use crate::support::shared;

/// Each character, and a prop that is hung on it with the bone that takes it.
const CASES: [(&str, Option<(&str, &str)>); 11] = [
    ("corpus/kaykit/characters/Knight.glb", Some(("corpus/kaykit/weapons/gltf/sword_1handed.gltf", "handslot.r"))),
    ("corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf", None),
    ("corpus/mesh2motion/human-addon-animations.glb", None),
    ("corpus/gdquest/mannequiny-0.3.0.glb", None),
    ("corpus/quaternius/robot/RobotExpressive.glb", None),
    ("corpus/kenney/blocky/character-a.glb", None),
    ("corpus/gameplay3d/scene.fbx", None),
    ("samples/humanoids/quaternius/KnightCharacter.fbx", None),
    ("harder/clips/quaternius/Male_Casual.fbx", None),
    ("harder/clips/cmu/49_08_cartwheels.fbx", None),
    ("harder/clips/cmu/85_14_breakdance.fbx", None),
];

/// The code, the clip and the subject of each finding of a clip.
fn findings(folder: &Folder, file: &str) -> BTreeSet<[String; 3]> {
    let report: Value = serde_json::from_str(&folder.run(&format!("check {file} --json")).stdout).unwrap();
    let firsts = report["findings"].as_array().unwrap();
    let all = firsts.iter().chain(firsts.iter().filter_map(|first| first["also"].as_array()).flatten());
    let of_clips = all.filter(|finding| finding["span"].is_array() && finding["code"] != "missed-contact");
    of_clips.map(|finding| ["code", "clip", "subject"].map(|key| finding[key].to_string())).collect()
}

/// For each clip that changed, how far its nodes moved on average, in metres.
fn movements(before: &Scene, after: &Scene) -> Vec<f32> {
    let of_clip = |(clip, (_, duration)): (usize, (&str, f64))| {
        let mut distances = Vec::new();
        for step in 0..=20 {
            let moment = Moment::of(clip, duration * f64::from(step) / 20.0);
            let [old, new] = [before, after].map(|scene| scene.evaluate(moment));
            distances.extend(old.nodes().iter().zip(new.nodes()).map(|(a, b)| a.translation.distance(b.translation)));
        }
        distances.iter().sum::<f32>() / distances.len() as f32
    };
    before.clips().enumerate().map(of_clip).filter(|&metres| metres > 0.0).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn four_in_five_findings_go_none_comes_and_the_joints_hardly_move() {
    let mut found = 0;
    let mut left = 0;
    let mut moved = Vec::new();
    for (model, prop) in CASES {
        let held = prop.map_or(String::new(), |(prop, bone)| {
            let prop = shared(prop).display().to_string();
            format!("hide = ['*Sword*', '*Shield*']\nsockets.hand.bone = '{bone}'\nprops.held = {{ model = '{prop}', socket = 'hand' }}")
        });
        let folder = Folder::new();
        folder.write("s.toml", format!("format = 1\nmodel = '{}'\n{held}", shared(model).display()));
        let run = folder.run("repair s.toml -o out.toml");
        let [before, after] = ["s.toml", "out.toml"].map(|file| findings(&folder, file));
        assert!(after.is_subset(&before), "{model}: {:?}", after.difference(&before));
        assert_eq!(run.code, i32::from(!after.is_empty()), "{model}: {}", run.stdout);
        found += before.len();
        left += after.len();
        let height = folder.run("info s.toml --json").json()["body"]["height"].as_f64().unwrap() as f32;
        let [old, new] = ["s.toml", "out.toml"].map(|file| Scene::open(folder.path(file)).unwrap());
        moved.extend(movements(&old, &new).into_iter().map(|metres| 100.0 * metres / height));
    }
    let mean = moved.iter().sum::<f32>() / moved.len() as f32;
    let most = moved.iter().copied().fold(0.0, f32::max);
    println!(
        "{} of {found} cleared; repaired clips moved by {mean:.2}% of the height, and at most {most:.2}%",
        found - left
    );
    assert!(found > 50 && 5 * left <= found && mean < 5.0);
}
