//! `rigscope test` and `rigscope::regress`.

mod causes;
mod losses;
mod makers;
mod outputs;
mod references;
mod suite_file;
mod whole_clips;

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;
use std::time::SystemTime;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::fixture::Gltf;
use crate::support::{Folder, Run, command, shared};

const SCENE: &str = r#"format = 1
model = "arm.glb"

[sockets.palm]
bone = "hand"
translation = [0.0, 0.0, 0.1]

[props.sword]
model = "sword.glb"
socket = "palm"
pivot = [0.0, 0.0, 0.0]
"#;
const WAVE: &str = "name = 'wave'\nclip = 'wave'\ntime = 0.5";

fn square(model: &mut Gltf, [width, height]: [f32; 2]) -> usize {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let mesh = model.mesh(&corners.map(|[x, y]| [x * width, y * height, 0.0]));
    model.primitive(mesh)["attributes"]["TEXCOORD_0"] = model.floats(&corners).into();
    mesh
}

/// A body one metre tall with a texture in `skin.png`, and an arm half a metre long that is raised by a quarter turn
/// in one second in each of `clips`, which start `delay` seconds late.
fn arm(clips: &[&str], delay: f32) -> Gltf {
    let mut model = Gltf::new(json!([
        { "name": "body", "mesh": 0, "children": [1] },
        { "name": "shoulder", "mesh": 1, "translation": [0.5, 0.8, 0.05], "children": [2] },
        { "name": "hand", "translation": [0.5, 0.0, 0.0] },
    ]));
    square(&mut model, [0.5, 1.0]);
    square(&mut model, [0.5, 0.1]);
    model.add("images", json!({ "uri": "skin.png" }));
    model.add("textures", json!({ "source": 0 }));
    let surface = json!({ "baseColorTexture": { "index": 0 }, "metallicFactor": 0 });
    model.add("materials", json!({ "name": "cloth", "pbrMetallicRoughness": surface }));
    model.primitive(0)["material"] = 0.into();
    let half = std::f32::consts::FRAC_1_SQRT_2;
    for clip in clips {
        model.keys(clip, 1, "rotation", &[delay, 1.0 + delay], &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, half, half]]);
    }
    model
}

fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn skin(colour: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    png(&RgbaImage::from_fn(32, 32, |x, y| Rgba(colour(x, y))))
}

const ORANGE: [u8; 4] = [200, 120, 60, 255];

/// A folder with `arm.rig.toml`, what that needs, and a `suite.toml` of these shots.
fn project(shots: &[&str]) -> Folder {
    let folder = Folder::new();
    let mut sword = Gltf::new(json!([{ "name": "blade", "mesh": 0 }]));
    square(&mut sword, [0.05, 0.5]);
    folder.write("arm.glb", arm(&["wave"], 0.0).glb()).write("sword.glb", sword.glb());
    folder.write("skin.png", skin(|_, _| ORANGE)).write("arm.rig.toml", SCENE);
    write_suite(&folder, shots);
    folder
}

fn write_suite(folder: &Folder, shots: &[&str]) {
    let shots: String = shots.iter().map(|shot| format!("[[shots]]\n{shot}\n")).collect();
    folder.write("suite.toml", format!("format = 1\n[defaults]\nfile = 'arm.rig.toml'\nsize = [128, 128]\n{shots}"));
}

/// A project whose references have been written.
fn recorded(shots: &[&str]) -> Folder {
    let folder = project(shots);
    folder.run("test suite.toml --update").exits(0);
    folder
}

#[track_caller]
fn edit(folder: &Folder, file: &str, from: &str, to: &str) {
    let text = folder.read(file);
    assert!(text.contains(from), "`{from}` is not in {file}");
    folder.write(file, text.replace(from, to));
}

/// The JSON of a run of `suite.toml` that must end with this exit status.
#[track_caller]
fn results(folder: &Folder, flags: &str, code: i32) -> Value {
    serde_json::from_str(&folder.run(&format!("test suite.toml --json {flags}")).exits(code).stdout).unwrap()
}

/// One field of every shot.
fn column<'a>(results: &'a Value, field: &str) -> Vec<&'a str> {
    results["shots"].as_array().unwrap().iter().map(|shot| shot[field].as_str().unwrap_or_default()).collect()
}

/// Why the only shot fails.
#[track_caller]
fn cause(folder: &Folder, flags: &str) -> String {
    let results = results(folder, flags, 1);
    assert_eq!(column(&results, "status"), ["failed"]);
    column(&results, "cause")[0].to_owned()
}

/// The bytes of each file in `references/`, and when it was written.
fn snapshot(folder: &Folder) -> BTreeMap<String, (Vec<u8>, SystemTime)> {
    let describe = |file: std::fs::DirEntry| {
        let written = file.metadata().unwrap().modified().unwrap();
        (file.file_name().into_string().unwrap(), (std::fs::read(file.path()).unwrap(), written))
    };
    std::fs::read_dir(folder.path("references")).unwrap().flatten().map(describe).collect()
}

fn run_on(backend: &str, folder: &Path, arguments: &str) -> Run {
    Run::of(command(folder).env("WGPU_BACKEND", backend).args(arguments.split_whitespace()))
}

/// Runs the project's own suite. The report of a failure is left in the build folder.
fn demos_match_on(backend: &str, adapter: &str) {
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/screenshots/suite.toml");
    let mut run = command(Path::new(env!("CARGO_TARGET_TMPDIR")));
    run.env("WGPU_BACKEND", backend).arg("test").arg(suite).args(["--report", &format!("screenshots-{backend}")]);
    let run = Run::of(&mut run);
    assert!(run.code == 0 && run.stdout.contains(adapter), "{}{}", run.stdout, run.stderr);
    assert!(!run.stdout.contains("stale"), "{}", run.stdout);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Mesa")]
fn the_demos_look_like_their_references_on_vulkan() {
    demos_match_on("vulkan", "(Vulkan)");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Mesa")]
fn the_demos_look_like_their_references_on_gl() {
    demos_match_on("gl", "(Gl)");
}

#[test]
#[ignore = "needs ../shared"]
fn shields_that_lie_in_one_plane_pass_on_another_adapter() {
    let folder = Folder::new();
    let knight = shared("corpus/kaykit/characters/Knight.glb");
    let shots = format!("file = '{}'\nclips = 'Block*'\ntime = 0.4\nsize = [512, 512]", knight.display());
    write_suite(&folder, &[&shots]);
    run_on("vulkan", &folder.path(""), "test suite.toml --update").exits(0);
    assert!(run_on("gl", &folder.path(""), "test suite.toml").exits(0).stdout.contains("4 passed"));
}
