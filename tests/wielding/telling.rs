//! Telling what a clip does, overruling that, and sweeping by it.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Armed, acting};
use crate::support::fixture::Gltf;
use crate::support::{Folder, shared};

pub(super) fn actions(folder: &Folder) -> Vec<String> {
    let info = folder.run("info a.toml --actions --json").json();
    info["clips"].as_array().unwrap().iter().map(|clip| clip["does"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_motion_tells_what_a_nameless_clip_does_and_a_name_or_the_scene_overrules_it() {
    let folder = Folder::new();
    let clips = [
        ("a", acting::aim()),
        ("b", acting::shot()),
        ("c", acting::reload()),
        ("d", acting::block()),
        ("e", acting::chop()),
        ("f", acting::right_arm(|_| acting::Arm::hanging(-1.0))),
        ("Spell_Shoot", acting::shot()),
        ("Pistol_Idle", acting::aim()),
        ("Torch_Idle", acting::aim()),
        ("g", acting::aim()),
    ];
    Armed::new(&folder, "pistol", &clips, "", "[actions.g]\ndoes = 'other'");
    let found = actions(&folder);
    assert_eq!(found[..8], ["move", "move", "move", "move", "other", "other", "strike", "other"]);
    assert_eq!(found[8..], ["aim", "fire", "reload", "block", "strike", "move", "other", "aim", "move", "other"]);
}

#[test]
fn a_name_counts_in_a_compound_and_a_pose_or_a_brief_kick_may_be_a_guns() {
    let folder = Folder::new();
    let flailing = acting::right_arm(|time| acting::Arm::pointing(-90.0, 60.0 * acting::pulse(time, 0.0, 1.0)));
    let kick = acting::right_arm(|time| acting::Arm::pointing(0.0, 25.0 * acting::pulse(time, 0.0, 1.0)));
    let clips = [
        ("runcycle0", flailing),
        ("crossbowman_attack", acting::aim()),
        ("gun_pose1", acting::aim()),
        ("pose", acting::aim()),
        ("primary", acting::at_rate(&kick, 200.0)),
    ];
    Armed::new(&folder, "pistol", &clips, "", "");
    assert_eq!(actions(&folder)[8..], ["move", "fire", "aim", "other", "fire"]);
}

/// What one clip of a GLB does without its name.
fn nameless(file: PathBuf, name: &str) -> Vec<String> {
    let mut library = Gltf::from_glb(&std::fs::read(file).unwrap());
    let clips = library.json["animations"].as_array_mut().unwrap();
    clips.retain(|clip| clip["name"] == name);
    clips[0]["name"] = json!("forward");
    let folder = Folder::new();
    folder.write("a.glb", library.glb()).write("a.toml", "format = 1\nmodel = 'a.glb'");
    actions(&folder)
}

#[test]
#[ignore = "needs ../shared"]
fn a_nameless_run_with_flying_arms_is_known_by_their_keeping_step() {
    assert_eq!(nameless(shared("corpus/mesh2motion/human-addon-animations.glb"), "Run Anime"), ["move"]);
}

#[test]
#[ignore = "needs ../shared"]
fn a_nameless_crouch_or_jump_moves_and_a_stab_strikes() {
    let knight = "corpus/kaykit/characters/Knight.glb";
    for (clip, action) in [("Jump_Full_Short", "move"), ("1H_Melee_Attack_Stab", "strike"), ("Interact", "other")] {
        assert_eq!(nameless(shared(knight), clip), [action], "{clip}");
    }
    let folder = Folder::new();
    folder
        .run(&format!("export {} --clip Crouch_Fwd_Loop -o crouch.glb", shared(super::real::ADULT).display()))
        .exits(0);
    assert_eq!(nameless(folder.path("crouch.glb"), "Crouch_Fwd_Loop"), ["move"]);
}

#[test]
fn a_mistake_in_the_actions_is_named_with_its_line() {
    let folder = Folder::new();
    for (table, parts) in [
        ("[actions.wlak]\ndoes = 'aim'", ["line 3", "walk"]),
        ("[actions.walk]\ndoes = 'aims'", ["line 4", "aim"]),
        ("[actions.walk]\noff_hand = [[9, 3]]", ["line 3", "backwards"]),
        ("[actions.walk]\noff_hand = [[0, 900]]", ["line 3", "outside"]),
        ("[actions.walk]\ndirection = [0, 120]", ["line 3", "between -90 and 90"]),
    ] {
        folder.write("a.toml", format!("format = 1\nmodel = 'demo:hero.glb'\n{table}"));
        folder.run("pose a.toml").refuses(&parts);
    }
    folder.run("pose demo:hero.glb --aim 1,2").refuses(&["three numbers"]);
    assert!(
        folder.run("pose demo:hero.glb --attach demo:sword.glb --aim 0,1,5").exits(0).stderr.contains("nothing to aim")
    );
}

#[test]
fn a_sweep_plays_the_clips_that_suit_each_weapon_unless_it_is_given_some() {
    let folder = Folder::new();
    folder.write("reload.bvh", acting::reload()).write("block.bvh", acting::block());
    folder.write("a.toml", "format = 1\nmodel = 'demo:hero.glb'\nanimations = ['reload.bvh', 'block.bvh']");
    let played = |more: &str| -> Vec<Value> {
        let results = folder.run(&format!("sweep a.toml --props demo:axe.glb demo:pistol.glb --json {more}")).json();
        results["pairs"].as_array().unwrap().iter().map(|pair| pair["clips"].clone()).collect()
    };
    let melee = json!(["idle", "walk", "run", "jump", "bat_swing", "block"]);
    assert_eq!(played(""), [melee, json!(["idle", "walk", "run", "jump", "reload"])]);
    assert_eq!(played("--clips reload"), [json!(["reload"]), json!(["reload"])]);
}
