//! Folders of clips, and the names that their files give them.

use serde_json::json;

use crate::support::fixture::Gltf;
use crate::support::*;

/// One bone, with clips that each move it this far.
fn file(clips: &[(&str, f32)]) -> Vec<u8> {
    let mut model = Gltf::new(json!([{ "name": "hips" }]));
    for &(name, distance) in clips {
        model.keys(name, 0, "translation", &[0.0, 1.0], &[[0.0; 3], [distance, 0.0, 0.0]]);
    }
    model.glb()
}

fn names(run: Run) -> Vec<String> {
    run.json()["clips"].as_array().unwrap().iter().map(|clip| clip["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_folder_stands_for_its_files_of_clips_in_the_order_of_their_paths() {
    let folder = Folder::new();
    for name in ["walk.GLB", "fights/punch.glb", "fights/kick.glb", "dance.glb", ".old/fall.glb"] {
        folder.write(&format!("pack/{name}"), file(&[("mixamo.com", 1.0)]));
    }
    folder.write("pack/hero.glb", file(&[("own", 1.0)])).write("pack/crate.glb", file(&[]));
    folder.write("pack/._walk.glb", "macOS").write("pack/readme.txt", "hello").write("pack/a.obj", "");
    let expected = ["own", "dance", "kick", "punch", "walk"];
    assert_eq!(names(folder.run("info pack/hero.glb --animations pack --json")), expected);
    let scene =
        "format = 1\nmodel = 'hero.glb'\nanimations = ['.']\n[[retargeting]]\nfile = 'fights/kick.glb'\nstride = 0.5";
    let run = folder.write("pack/a.rig.toml", scene).run("info pack/a.rig.toml --json");
    assert!(!run.stdout.contains("not among"));
    assert_eq!(names(run), expected);

    folder
        .write("empty/readme.txt", "")
        .run("info pack/hero.glb --animations empty")
        .refuses(&["empty", "no files of clips"]);
    folder.write("pack/torn.glb", "glTF").run("info pack/hero.glb --animations pack").refuses(&["torn.glb"]);
}

#[test]
fn a_still_take_does_not_get_its_files_name() {
    let folder = Folder::new();
    folder.write("hero.glb", file(&[]));
    for clips in
        [[("Take 001", 0.0), ("mixamo.com", 1.0)], [("mixamo.com", 1.0), ("Armature|Take 001|BaseLayer", 1e-7)]]
    {
        folder.write("run.glb", file(&clips));
        assert_eq!(names(folder.run("info hero.glb --animations run.glb --json")), ["run"]);
        let pose = folder.run("pose hero.glb --animations run.glb --clip run --time 1 --json").json();
        assert_near(origin(node(&pose, "hips")), [1.0, 0.0, 0.0], 1e-5);
    }
    folder.write("sit.glb", file(&[("Take 001", 0.0), ("mixamo.com", 0.0)]));
    folder.write("both.glb", file(&[("guard", 0.0), ("Take 001", 1.0)]));
    let listed = names(folder.run("info hero.glb --animations sit.glb --animations both.glb --json"));
    assert_eq!(listed, ["sit", "guard", "both"]);
}

#[test]
fn a_scene_that_counted_the_still_take_keeps_its_events() {
    let scene = "format = 1\nmodel = 'hero.glb'\nanimations = ['run.glb']\n[[events]]\nclip = 'run_2'\nname = 'step'\nframe = 15";
    let folder = Folder::new();
    folder.write("hero.glb", file(&[])).write("run.glb", file(&[("Take 001", 0.0), ("mixamo.com", 1.0)]));
    let info = folder.write("a.rig.toml", scene).run("info a.rig.toml --json").json();
    assert_eq!(info["clips"][0]["events"][0]["time"], 0.5);
}
