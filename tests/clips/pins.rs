//! Names and frame numbers keep their meaning when the files are exported again.

use serde_json::{Value, json};

use crate::support::fixture::Gltf;
use crate::support::*;

/// The demo hero's rig with other clips. Each lasts two seconds, and has this many keys to a second.
fn hero(clips: &[(&str, u32)]) -> Vec<u8> {
    let mut model = Gltf::from_glb(include_bytes!("../../assets/demos/hero.glb"));
    model.json.as_object_mut().unwrap().remove("animations");
    model.json["asset"].as_object_mut().unwrap().remove("extras");
    let hips = model.json["nodes"].as_array().unwrap().iter().position(|node| node["name"] == "hips").unwrap();
    for &(name, rate) in clips {
        let times: Vec<f32> = (0..=2 * rate).map(|frame| frame as f32 / rate as f32).collect();
        let places: Vec<[f32; 3]> = times.iter().map(|&time| [0.0, 0.9, time]).collect();
        model.keys(name, hips, "translation", &times, &places);
    }
    model.glb()
}

fn clip(info: &Value, name: &str) -> Value {
    info["clips"].as_array().unwrap().iter().find(|clip| clip["name"] == name).unwrap().clone()
}

const MARKS: &str =
    "[[events]]\nclip = 'wave'\nname = 'hello'\nframe = 12\n[clips.start]\ntake = 'wave'\nframes = [0, 24]\n";

#[test]
fn a_clips_frame_numbers_do_not_depend_on_the_other_clips() {
    // Keys on whole seconds tell no rate, so 30 is assumed.
    for (keyed, fps, other) in [(30, 30.0, 60), (24, 24.0, 30), (60, 60.0, 24), (25, 25.0, 120), (1, 30.0, 60)] {
        let folder = Folder::new();
        folder.write("a.rig.toml", format!("format = 1\nmodel = 'a.glb'\n{MARKS}"));
        for clips in [&[("wave", keyed)][..], &[("a", other), ("b", other), ("wave", keyed), ("c", other)]] {
            let info = folder.write("a.glb", hero(clips)).run("info a.rig.toml --json").json();
            assert_eq!(clip(&info, "wave")["events"][0]["time"], 12.0 / fps, "{clips:?}");
            assert_eq!(clip(&info, "start")["duration"], 24.0 / fps, "{clips:?}");
        }
    }
}

#[test]
fn a_clip_with_few_keys_counts_in_the_rate_that_its_file_was_animated_at() {
    let model = hero(&[("walk", 24), ("capture", 60), ("on_twos", 12), ("held", 1)]);
    let info = Folder::new().write("a.glb", model).run("info a.glb --json").json();
    for name in ["on_twos", "held"] {
        assert_eq!(clip(&info, name)["frames"][1], 48.0, "{name}");
    }
}

#[test]
fn fit_pins_the_rate_of_the_cuts_that_it_writes() {
    let folder = Folder::new();
    folder.write("a.glb", hero(&[("wave", 30)])).write("cuts.txt", "start 0 24\n");
    folder.run("fit a.glb demo:sword.glb --split cuts.txt -o a.rig.toml").exits(0);
    folder.write("a.glb", hero(&[("wave", 60)]));
    assert_eq!(clip(&folder.run("info a.rig.toml --json").json(), "start")["duration"], 0.8);
    assert_eq!(clip(&folder.run("info a.rig.toml --json --fps 48").json(), "start")["duration"], 0.5);
}

#[test]
fn all_that_names_an_added_clip_follows_it_when_the_model_takes_its_name() {
    let folder = Folder::new();
    folder.write("a.glb", hero(&[])).write("moves.glb", hero(&[("wave", 30)])).write("cuts.txt", "end 30 60\n");
    folder.run("fit a.glb demo:sword.glb --animations moves.glb --split cuts.txt --take wave -o a.rig.toml").exits(0);
    let more = "[root_motion.wave]\nmode = 'remove'\n[export]\nonly = ['wave']\n\
                [[props.sword.moves]]\nclip = 'wave'\nframe = 15\nsocket = 'back'\n";
    folder.write("a.rig.toml", format!("{}{MARKS}{more}", folder.read("a.rig.toml")));
    folder.write("a.glb", hero(&[("wave", 24)]));

    let info = folder.run("info a.rig.toml --json").json();
    assert_eq!([&clip(&info, "wave")["events"], &clip(&info, "wave")["moves"]], [&json!([]); 2]);
    assert_eq!([&clip(&info, "moves")["events"][0]["time"], &clip(&info, "moves")["moves"][0]["time"]], [0.4, 0.5]);
    assert_eq!([&clip(&info, "start")["duration"], &clip(&info, "end")["duration"]], [0.8, 1.0]);
    let travel = |name: &str| {
        origin(node(&folder.run(&format!("pose a.rig.toml --json --clip {name} --time 2")).json(), "hips")).z
    };
    assert!(travel("moves").abs() < 1e-4 && travel("wave") > 1.9);
    folder.run("export a.rig.toml -o out.glb").exits(0);
    assert_eq!(folder.run("info out.glb --json").json()["clips"][0]["name"], "moves");

    // Saved in this state, the scene follows the clip back to its own name.
    folder.run("fit a.rig.toml demo:shield.glb -o a.rig.toml").exits(0);
    let info = folder.write("a.glb", hero(&[])).run("info a.rig.toml --json").json();
    assert_eq!(clip(&info, "wave")["events"][0]["time"], 0.4);
}

#[test]
fn without_a_pin_a_name_that_two_files_have_means_the_models_clip() {
    let folder = Folder::new();
    let scene = format!("format = 1\nmodel = 'a.glb'\nanimations = ['moves.glb']\n{MARKS}");
    folder.write("a.glb", hero(&[("wave", 24)])).write("moves.glb", hero(&[("wave", 30)]));
    for (pin, warnings) in [("", &["ambiguous-clip"][..]), ("[pinned.wave]", &[])] {
        let info = folder.write("a.rig.toml", format!("{scene}{pin}")).run("info a.rig.toml --json").json();
        assert_eq!((&clip(&info, "wave")["events"][0]["time"], &warning_codes(&info)[..]), (&json!(0.5), warnings));
    }
    folder.write("a.rig.toml", format!("{scene}[pinned.wave]\nfps = 0"));
    folder.run("info a.rig.toml").refuses(&["a.rig.toml", "not usable"]);
}
