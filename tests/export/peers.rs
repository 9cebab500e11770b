//! Round trips through Khronos's validator, three.js and Blender. Run `npm ci` in `tests/peers` first.

use std::path::{Path, PathBuf};
use std::process::Command;

use rigscope::glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::{apart, scenes};
use crate::audit::figure::*;
use crate::support::*;

/// In parts of the model's size.
const TOLERANCE: f32 = 1e-3;

pub(super) fn script(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/peers").join(name)
}

pub fn node_js(folder: &Folder, name: &str) -> Command {
    let mut command = Command::new("node");
    command.current_dir(folder.path("")).arg(script(name));
    command
}

pub(super) fn blender(folder: &Folder) -> Command {
    let mut command = Command::new("blender");
    command.current_dir(folder.path("")).args(["-b", "--factory-startup", "--python-exit-code", "1", "-P"]);
    command.arg(script("blender_play.py")).arg("--");
    command
}

/// One moment of an export, and the vertices that the viewer shows for its source.
struct Case {
    about: String,
    request: Value,
    vertices: Vec<Vec3>,
}

/// Exports, and what each player should make of them.
struct Trip {
    folder: Folder,
    files: Vec<String>,
    three: Vec<Case>,
    blender: Vec<Case>,
}

impl Trip {
    fn new(folder: Folder) -> Self {
        Self { folder, files: Vec::new(), three: Vec::new(), blender: Vec::new() }
    }

    fn vertices(&self, file: &str, options: &str) -> (Vec<Vec3>, Value) {
        let pose = self
            .folder
            .run_with(["pose", file, "--json", "--vertices"].into_iter().chain(options.split_whitespace()))
            .json();
        (super::vertices(&pose), pose)
    }

    /// Exports a source with its mirrors, and adds up to `most` of its clips. `prop` is the model of its only prop.
    fn add(&mut self, source: &str, prop: Option<&str>, most: usize) {
        let file = format!("export-{}.glb", self.files.len());
        let warnings = self.folder.run_with(["export", source, "--with-mirrored", "-o", &file]).exits(0).stderr;
        self.files.push(file.clone());
        let mut dense = file.clone();
        if warnings.contains("--resample") {
            dense = format!("dense-{file}");
            self.folder.run_with(["export", source, "--with-mirrored", "--resample", "-o", &dense]).exits(0);
            self.files.push(dense.clone());
        }
        if warnings.contains("dual-quaternion") {
            return;
        }
        let info = self.folder.run_with(["info", source, "--json"]).json();
        let clips = info["clips"].as_array().unwrap();
        let fps = info["fps"].as_f64().unwrap();
        let mut moments = vec![];
        for (index, clip) in clips.iter().enumerate().step_by(clips.len().div_ceil(most).max(1)) {
            let time = (clip["duration"].as_f64().unwrap() * 0.6 * fps).round() / fps;
            let options = format!("--clip-index {index} --time {time}");
            moments.push((Some(clips.len() + index), time, format!("{options} --mirror")));
            moments.push((Some(index), time, options));
        }
        moments.extend(clips.is_empty().then(|| (None, 0.0, String::new())));
        let prop_vertices = prop.map(|prop| self.vertices(prop, "").0).unwrap_or_default();
        for (clip, time, options) in moments {
            let (mut vertices, pose) = self.vertices(source, &options);
            for placed in pose["props"].as_object().unwrap().values().filter(|placed| placed["visible"] == true) {
                vertices.extend(prop_vertices.iter().map(|&vertex| world(placed).transform_point3(vertex)));
            }
            let case = |file: &str| Case {
                about: format!("{source} {options}"),
                request: json!({ "file": file, "clip": clip, "time": time }),
                vertices: vertices.clone(),
            };
            self.three.extend((!warnings.contains("four influences")).then(|| case(&file)));
            self.blender.extend((!warnings.contains("bound in several poses")).then(|| case(&dense)));
        }
    }

    fn finish(self) {
        let report = Run::of(node_js(&self.folder, "validate.mjs").args(&self.files)).json();
        let invalid = self.files.iter().filter(|file| report[file] != json!([]));
        let mut failures: Vec<String> = invalid.map(|file| format!("{file}: {}", report[file])).collect();
        for (player, mut command, cases) in [
            ("three.js", node_js(&self.folder, "three_play.mjs"), &self.three),
            ("Blender", blender(&self.folder), &self.blender),
        ] {
            self.folder
                .write("cases.json", cases.iter().map(|case| case.request.clone()).collect::<Value>().to_string());
            Run::of(command.args(["cases.json", "played.json"])).exits(0);
            let played: Vec<Vec<[f32; 3]>> = serde_json::from_str(&self.folder.read("played.json")).unwrap();
            assert!(!cases.is_empty() && played.len() == cases.len());
            let mut worst = 0.0_f32;
            for (case, played) in cases.iter().zip(played) {
                let played: Vec<Vec3> = played.into_iter().map(Vec3::from).collect();
                let error = apart(&case.vertices, &played) / extent(&case.vertices).max(1e-6);
                failures.extend((error > TOLERANCE).then(|| format!("{player}, {}: {error:e}", case.about)));
                worst = worst.max(error);
            }
            println!(
                "{player}: {} cases of {} files; the worst is {worst:e} of the size",
                cases.len(),
                self.files.len()
            );
        }
        assert!(failures.is_empty(), "{failures:#?}");
    }
}

pub(super) fn models(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let is_model = |path: &PathBuf| {
        path.extension().is_some_and(|end| ["glb", "gltf", "fbx", "vrm"].iter().any(|known| end == *known))
    };
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { models(&path) } else { Vec::from_iter(Some(path).filter(is_model)) })
        .collect()
}

#[test]
#[ignore = "needs node and Blender"]
fn scenes_are_valid_and_play_alike_in_three_js_and_blender() {
    let mut trip = Trip::new(scenes());
    trip.add("hero.toml", Some("demo:bat.glb"), usize::MAX);
    trip.add("demo:bird", Some("demo:skateboard.glb"), usize::MAX);
    trip.add("demo:take", None, 3);
    trip.add("awkward.toml", Some("sword.glb"), usize::MAX);
    trip.folder.write("wide.glb", spread_over(7).glb());
    trip.add("wide.glb", None, 1);

    // A joint that is listed twice, and a part with no weights in a skinned mesh.
    let mut sloppy = figure();
    sloppy.json["skins"][0]["joints"][FOOT_R] = FOOT_L.into();
    let rigid = json!({ "attributes": { "POSITION": sloppy.floats(&cuboid([0.0, 0.5, 1.0], [0.1; 3])) } });
    sloppy.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(rigid);
    trip.folder.write("sloppy.glb", sloppy.glb());
    trip.add("sloppy.glb", None, 1);
    trip.finish();
}

#[test]
#[ignore = "needs ../shared, node and Blender"]
fn the_corpus_is_valid_and_plays_alike_in_three_js_and_blender() {
    let mut trip = Trip::new(Folder::new());
    for model in models(&shared("corpus")) {
        trip.add(model.to_str().unwrap(), None, 2);
    }
    assert!(trip.files.len() > 100);
    trip.finish();
}

/// A prop on a swinging arm of a rig that is scaled by 0.01, with the text for an engine in `snippet`. Gives the prop's
/// world matrix at 0.7 s of the second clip. `namesake` is another node with the name of the bone that holds the prop.
fn held_in_a_swing(folder: &Folder, engine: &str, namesake: Option<usize>) -> Mat4 {
    let mut gltf = figure();
    let name = "rig:hand \"R\".001";
    for node in namesake.into_iter().chain([HAND_R]) {
        gltf.json["nodes"][node]["name"] = name.into();
    }
    gltf.json["nodes"][HIPS]["scale"] = json!([0.01, 0.01, 0.01]);
    gltf.keys("swing", ARM_R, "rotation", &[0.0, 1.0], &[turn(Vec3::Y, 0.0), turn(Vec3::new(0.6, 0.0, 0.8), 100.0)]);
    let scene =
        folder.read("awkward.toml").replace("\"hand.R\"", &format!("'forearm.R/{name}'")).replace("reach", "swing");
    folder.write("figure.glb", gltf.glb()).write("scene.toml", scene + "rotation = [40, -15, 70]\nscale = 1.3");
    folder.run("export figure.glb -o valid.glb").exits(0);
    folder.run("export sword.glb -o prop.glb").exits(0);
    folder.write("snippet", folder.run(&format!("export scene.toml --engine {engine}")).exits(0).stdout);
    world(&folder.run("pose scene.toml --clip swing --time 0.7 --json").json()["props"]["sword"])
}

const ATTACH: [&str; 6] = ["valid.glb", "prop.glb", "snippet", "attachSword", "1", "0.7"];

#[test]
#[ignore = "needs node and Blender"]
fn the_three_js_snippet_puts_the_prop_where_the_viewer_does() {
    let folder = scenes();
    // The left hand has the same name, and comes first.
    let ours = held_in_a_swing(&folder, "three", Some(ARM_L + 2));
    let theirs = world(&Run::of(node_js(&folder, "three_attach.mjs").args(ATTACH)).json());
    assert!(theirs.abs_diff_eq(ours, 1e-5), "{theirs} against {ours}");
}

#[test]
#[ignore = "needs node"]
fn the_babylon_snippet_puts_the_prop_where_the_viewer_does() {
    let folder = scenes();
    let ours = held_in_a_swing(&folder, "babylon", None);
    let scenes = Run::of(node_js(&folder, "babylon_attach.mjs").args(ATTACH)).json();
    for theirs in [0, 1].map(|handedness| world(&scenes[handedness])) {
        assert!(theirs.abs_diff_eq(ours, 1e-5), "{theirs} against {ours}");
    }
}

#[test]
#[ignore = "needs gdtoolkit"]
fn the_godot_snippet_is_gdscript() {
    let folder = scenes();
    held_in_a_swing(&folder, "godot", None);
    let on_a_plain_node = folder.run("export sword.glb --attach sword.glb@block --engine godot").exits(0).stdout;
    folder.write("plain.gd", on_a_plain_node).write("broken.gd", folder.read("snippet").replace("void:", "void"));
    let parse = |file: &str| Run::of(Command::new("gdparse").arg(folder.path(file))).code;
    folder.write("hero.gd", folder.run("export demo:hero --engine godot").exits(0).stdout);
    folder.write("rifle.gd", folder.run("export demo:hero.glb --attach demo:rifle.glb --engine godot").exits(0).stdout);
    assert_eq!(["snippet", "plain.gd", "hero.gd", "rifle.gd", "broken.gd"].map(parse), [0, 0, 0, 0, 1]);
}

#[test]
#[ignore = "needs node"]
fn three_js_and_babylon_fire_the_events_at_their_times_in_each_round_of_a_loop() {
    let folder = Folder::new();
    let scene = "format = 1\nmodel = 'demo:hero.glb'\nexport = { only = ['walk', 'jump'], clips.walk.loop = true }
        events = [
            { clip = 'walk', name = 'left', frame = 0 },
            { clip = 'walk', name = 'right', frame = 15 },
            { clip = 'walk', name = 'round', frame = 30 },
            { clip = 'jump', name = 'air', frames = [12, 46] },
        ]";
    folder.write("s.toml", scene).run("export s.toml -o out.glb").exits(0);
    // Babylon plays the first clip of a file by itself.
    let walk = [("left", 0.0), ("right", 0.5), ("round", 1.0), ("left", 1.0), ("right", 1.5)];
    for engine in ["three", "babylon"] {
        folder.write("snippet", folder.run(&format!("export s.toml --engine {engine}")).exits(0).stdout);
        let played = Run::of(node_js(&folder, &format!("{engine}_events.mjs")).args(["out.glb", "snippet"])).json();
        for (clip, expected) in [("walk", &walk[..]), ("jump", &[("air", 0.4), ("air_end", 46.0 / 30.0)])] {
            let fired = played[clip]["fired"].as_array().unwrap();
            assert_eq!(fired.len(), expected.len(), "{engine}: {fired:?}");
            for &(name, time) in expected {
                let is_it =
                    |event: &Value| event["name"] == name && (event["time"].as_f64().unwrap() - time).abs() < 0.02;
                assert!(fired.iter().any(is_it), "{engine}: {fired:?}");
            }
        }
    }
}
