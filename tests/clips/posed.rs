//! Files of clips that have no mesh, were saved on their first frame, and have lost the tracks that never change.
//! Each must play as the same clip does from the whole character.

use std::path::Path;

use rigscope::glam::{Affine3A, Quat};
use rigscope::{Moment, Scene};
use serde_json::json;

use crate::support::fixture::Gltf;
use crate::support::*;

/// The nodes of a scene with one of its clips, as such a file.
fn saved_in_clip(scene: &Scene, clip: &str, duration: f32) -> Gltf {
    let clip = scene.find_clip(clip).unwrap();
    let nodes: Vec<(&str, Option<usize>)> = scene.nodes().collect();
    let times: Vec<f32> = (0..=(duration * 30.0) as usize).map(|frame| frame as f32 / 30.0).collect();
    let worlds = |&time: &f32| scene.evaluate(Moment::of(clip, time.into())).nodes().to_vec();
    let frames: Vec<Vec<Affine3A>> = times.iter().map(worlds).collect();
    let mut gltf = Gltf::new(json!([]));
    for (node, &(name, parent)) in nodes.iter().enumerate() {
        let local = |worlds: &Vec<Affine3A>| {
            (parent.map_or(Affine3A::IDENTITY, |parent| worlds[parent].inverse()) * worlds[node])
                .to_scale_rotation_translation()
        };
        let turns: Vec<[f32; 4]> = frames.iter().map(|worlds| local(worlds).1.to_array()).collect();
        let places: Vec<[f32; 3]> = frames.iter().map(|worlds| local(worlds).2.to_array()).collect();
        let children: Vec<usize> = (0..nodes.len()).filter(|&other| nodes[other].1 == Some(node)).collect();
        let scale = local(&frames[0]).0.to_array();
        gltf.add("nodes", json!({ "name": name, "rotation": turns[0], "translation": places[0], "scale": scale, "children": children }));
        if changes(&turns) {
            gltf.keys("posed", node, "rotation", &times, &turns);
        }
        if changes(&places) {
            gltf.keys("posed", node, "translation", &times, &places);
        }
    }
    gltf
}

fn changes<const N: usize>(keys: &[[f32; N]]) -> bool {
    keys.iter().any(|key| key.iter().zip(keys[0]).any(|(part, first)| (part - first).abs() > 1e-5))
}

/// The bones of another character that such files turn over 12° from where the whole character's clips do.
fn mistakes(source: &Path, clips: &[&str]) -> Vec<String> {
    let target = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/faults/posed-rest-head/hero.glb");
    let whole = Scene::open(source).unwrap();
    let folder = Folder::new();
    // Contacts would add the difference between real flesh and guessed.
    let playing = |clips: &Path| {
        let scene = format!(
            "format = 1\nmodel = '{}'\nanimations = ['{}']\nas_authored = true",
            target.display(),
            clips.display()
        );
        Scene::open(folder.write("a.toml", scene).path("a.toml")).unwrap()
    };
    let truth = playing(source);
    let mut mistakes = Vec::new();
    for &clip in clips {
        folder.write("posed.glb", saved_in_clip(&whole, clip, 1.5).glb());
        let posed = playing(&folder.path("posed.glb"));
        for bone in ["Head", "LeftFoot", "RightFoot", "LeftHand", "RightHand"] {
            let turn = |scene: &Scene, clip: &str| -> Quat {
                let node = scene.nodes().position(|(name, _)| name == bone).unwrap();
                let frame = scene.evaluate(Moment::of(scene.find_clip(clip).unwrap(), 0.2));
                frame.nodes()[node].to_scale_rotation_translation().1
            };
            let degrees = turn(&posed, "posed").angle_between(turn(&truth, clip)).to_degrees();
            mistakes.extend((degrees > 12.0).then(|| format!("{clip}: {bone} is off by {degrees}°")));
        }
    }
    mistakes
}

#[test]
fn the_heros_clips_play_alike_from_such_files() {
    assert_eq!(mistakes(Path::new("demo:hero.glb"), &["run", "jump", "bat_swing"]), [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn real_clips_play_alike_from_such_files() {
    let sources: [(&str, &[&str]); 3] = [
        (
            "quaternius/ual/AnimationLibrary_Godot_Standard.gltf",
            &["Crouch_Fwd_Loop", "Jump_Loop", "Swim_Fwd_Loop", "Sword_Idle"],
        ),
        ("kaykit/characters/Knight.glb", &["Running_Strafe_Left", "Sit_Floor_Idle", "Jump_Idle", "Blocking"]),
        ("gdquest/mannequiny-0.3.0.glb", &["dash"]),
    ];
    let found: Vec<String> =
        sources.iter().flat_map(|(path, clips)| mistakes(&shared(&format!("corpus/{path}")), clips)).collect();
    assert!(found.is_empty(), "{found:#?}");
}
