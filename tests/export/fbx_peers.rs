//! Exported FBX files, played by Autodesk's SDK, by Blender and by ufbx. Run `npm ci` in `tests/peers` first.
//!
//! `RIGSCOPE_BPY` names a Python that has the package `bpy`. Both importers of that Blender then judge every model.

use std::process::Command;

use rayon::prelude::*;
use rigscope::glam::Vec3;
use serde_json::{Value, json};

use super::alike::write_armed;
use super::peers::{blender, models, node_js, script};
use super::{apart, pose, scenes, shown, vertices};
use crate::audit::figure::*;
use crate::support::*;

/// In parts of the model's size.
const TOLERANCE: f32 = 1e-4;
/// The converter that holds the SDK looks at a take at this rate.
const SDK_RATE: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Judge {
    Sdk,
    Blender,
    /// The importer in C++ that Blender has had since 4.5.
    NativeBlender,
    Ufbx,
}

fn judges() -> Vec<Judge> {
    let native = std::env::var_os("RIGSCOPE_BPY").map(|_| Judge::NativeBlender);
    [Judge::Sdk, Judge::Ufbx, Judge::Blender].into_iter().chain(native).collect()
}

/// One moment of an FBX with one take or none, and the vertices that the viewer shows for its source.
struct Case {
    about: String,
    file: String,
    take: Option<String>,
    time: f64,
    vertices: Vec<Vec3>,
    judges: Vec<Judge>,
}

/// Exports up to `most` of a source's clips, each to a file that begins with `stem`. `side` is `--mirror` or nothing.
fn cases(folder: &Folder, source: &str, stem: &str, side: &str, most: usize) -> Vec<Case> {
    let info = folder.run_with(["info", source, "--json"]).json();
    let clips = info["clips"].as_array().unwrap();
    let mut chosen: Vec<Option<usize>> =
        (0..clips.len()).rev().step_by(clips.len().div_ceil(most).max(1)).map(Some).collect();
    chosen.extend(clips.is_empty().then_some(None));
    let mut cases = Vec::new();
    for clip in chosen {
        let file = format!("{stem}-{}.fbx", clip.unwrap_or_default());
        let options = clip.map_or(String::new(), |clip| format!("--clip-index {clip} {side}"));
        let run =
            folder.run_with(["export", source, "-o", &file].into_iter().chain(options.split_whitespace())).exits(0);
        let take = clip.map(|_| {
            folder.run_with(["info", &file, "--json"]).json()["clips"][0]["name"].as_str().unwrap().to_owned()
        });
        // What an export warns of is left out for the judges that cannot play it.
        let mut judges = judges();
        judges.retain(|&judge| judge == Judge::Ufbx || !run.stderr.contains("dual-quaternion"));
        judges.retain(|&judge| judge != Judge::Sdk || !run.stderr.contains("four influences"));
        judges.retain(|&judge| judge != Judge::NativeBlender || !run.stderr.contains("clamp morph weights"));
        let duration = clip.map_or(0.0, |clip| clips[clip]["duration"].as_f64().unwrap());
        let fps = info["fps"].as_f64().unwrap();
        for (rate, share) in [(SDK_RATE, 0.37), (fps, 0.81)].into_iter().take(if clip.is_some() { 2 } else { 1 }) {
            let time = (duration * share * rate).floor() / rate;
            let is_seen = ((time * SDK_RATE).round() - time * SDK_RATE).abs() < 1e-6;
            let options = if clip.is_some() { format!("{options} --time {time}") } else { String::new() };
            cases.push(Case {
                about: format!("{source} {options}"),
                vertices: shown(folder, source, &options),
                judges: judges.iter().copied().filter(|&judge| is_seen || judge != Judge::Sdk).collect(),
                file: file.clone(),
                take: take.clone(),
                time,
            });
        }
    }
    cases
}

/// Writes `FILE.glb`. It may crash on a faulty file, and it exits with 0 on one in which it finds nothing.
fn convert_with_the_sdk(folder: &Folder, file: &str) -> bool {
    let system = if cfg!(windows) {
        "Windows_NT"
    } else if cfg!(target_os = "macos") {
        "Darwin"
    } else {
        "Linux"
    };
    let program = script("node_modules/fbx2gltf/bin").join(system).join("FBX2glTF");
    #[cfg(unix)]
    std::fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = Command::new(program);
    command.args(["--binary", "--anim-framerate", "bake30", "--long-indices", "auto", "--input", file]);
    Run::of(command.args(["--output", &format!("{file}.glb")]).current_dir(folder.path(""))).code == 0
}

fn played(folder: &Folder, judge: Judge, cases: &[&Case]) -> Vec<Vec<Vec3>> {
    let request = |case: &&Case| match judge {
        Judge::Sdk => json!({ "file": format!("{}.glb", case.file), "clip": case.take, "time": case.time }),
        _ => json!({ "file": case.file, "clip": null, "time": case.time, "native": judge == Judge::NativeBlender }),
    };
    let mut player = match (judge, std::env::var_os("RIGSCOPE_BPY")) {
        (Judge::Ufbx, _) => {
            let options = |case: &Case| {
                case.take.as_ref().map_or(String::new(), |_| format!("--clip-index 0 --time {}", case.time))
            };
            return cases.par_iter().map(|case| vertices(&pose(folder, &case.file, &options(case)))).collect();
        }
        (Judge::Sdk, _) => {
            let files: Vec<&str> = cases.chunk_by(|a, b| a.file == b.file).map(|alike| &*alike[0].file).collect();
            let crashed: Vec<&str> = files.into_par_iter().filter(|file| !convert_with_the_sdk(folder, file)).collect();
            for file in crashed {
                folder.write(&format!("{file}.glb"), block([0.0; 3], [0.0; 3]));
            }
            node_js(folder, "three_play.mjs")
        }
        (_, None) => blender(folder),
        (_, Some(python)) => {
            let mut command = Command::new(python);
            command.current_dir(folder.path("")).arg(script("blender_play.py")).arg("--");
            command
        }
    };
    folder.write("cases.json", cases.iter().map(request).collect::<Value>().to_string());
    Run::of(player.args(["cases.json", "played.json"])).exits(0);
    let played: Vec<Vec<[f32; 3]>> = serde_json::from_str(&folder.read("played.json")).unwrap();
    played.into_iter().map(|points| points.into_iter().map(Vec3::from).collect()).collect()
}

/// The cases that some judge plays otherwise than the viewer, as "judge, case: error".
fn failures(folder: &Folder, all: &[Case]) -> Vec<String> {
    let mut failures = Vec::new();
    for judge in judges() {
        let cases: Vec<&Case> = all.iter().filter(|case| case.judges.contains(&judge)).collect();
        let played = played(folder, judge, &cases);
        assert!(!cases.is_empty() && played.len() == cases.len());
        let error =
            |(case, played): (&&Case, Vec<Vec3>)| apart(&case.vertices, &played) / extent(&case.vertices).max(1e-6);
        let errors: Vec<f32> = cases.par_iter().zip(played).map(error).collect();
        for (case, error) in cases.iter().zip(&errors).filter(|&(_, &error)| error > TOLERANCE) {
            failures.push(format!("{judge:?}, {}: {error:e}", case.about));
        }
        let worst = errors.into_iter().fold(0.0, f32::max);
        println!("{judge:?}: {} poses; the worst is {worst:e} of the size", cases.len());
    }
    failures
}

#[test]
#[ignore = "needs node and Blender"]
fn scenes_play_alike_in_the_sdk_in_blender_and_in_ufbx() {
    let folder = scenes();
    // A bone that was bound stretched, and a part with no weights.
    let mut sloppy = figure();
    let stretch = |bone| rigscope::glam::Mat4::from_scale(Vec3::new(if bone == HEAD { 1.5 } else { 1.0 }, 1.0, 1.0));
    let binds: Vec<_> =
        (0..10).map(|bone| (rigscope::glam::Mat4::from_rotation_z(0.3) * stretch(bone)).to_cols_array()).collect();
    sloppy.json["skins"][0]["inverseBindMatrices"] = sloppy.floats(&binds).into();
    let rigid = json!({ "attributes": { "POSITION": sloppy.floats(&cuboid([0.0, 0.5, 1.0], [0.1; 3])) } });
    sloppy.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(rigid);
    folder.write("sloppy.glb", sloppy.glb());
    write_armed(&folder);
    let sources = [
        ("hero.toml", "", 3),
        ("hero.toml", "--mirror", 1),
        ("awkward.toml", "", 3),
        ("sloppy.glb", "", 1),
        ("armed.toml", "", 1),
    ];
    let export = |(number, &(source, side, most))| cases(&folder, source, &format!("{number}"), side, most);
    let cases: Vec<Case> = sources.par_iter().enumerate().flat_map(export).collect();
    let failures = failures(&folder, &cases);
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "needs node and Blender"]
fn the_judges_see_planted_faults() {
    let folder = Folder::new();
    folder.write("nodding.glb", figure().glb());
    let faults: [(&str, &[u8], &[u8]); 4] = [
        ("checksum", b"1970-01-01 10", b"1971-01-01 10"),
        ("attribute", b"DefaultAttributeIndex", b"DefaultAttributeOther"),
        ("definition", b"S\x0e\0\0\0AnimationCurve", b"S\x0e\0\0\0AnimationOther"),
        ("rotation", b"Lcl Rotation", b"Lcl Rotatiom"),
    ];
    let mut all = Vec::new();
    for (fault, right, wrong) in faults {
        let mut case = cases(&folder, "nodding.glb", fault, "", 1).remove(0);
        let mut bytes = std::fs::read(folder.path(&case.file)).unwrap();
        while let Some(place) = bytes.windows(right.len()).position(|window| window == right) {
            bytes[place..][..right.len()].copy_from_slice(wrong);
        }
        folder.write(&case.file, bytes);
        case.about = fault.to_owned();
        all.push(case);
    }
    let failures = failures(&folder, &all);
    let seen =
        ["Sdk, checksum", "Sdk, attribute", "Sdk, definition", "Sdk, rotation", "Blender, rotation", "Ufbx, rotation"];
    for fault in seen {
        assert!(failures.iter().any(|failure| failure.starts_with(fault)), "{fault} is not in {failures:#?}");
    }
}

#[test]
#[ignore = "needs ../shared, node and Blender"]
fn the_corpus_plays_alike_in_the_sdk_in_blender_and_in_ufbx() {
    /// Without `RIGSCOPE_BPY`, which asks for the whole survey, every so many models are taken.
    const SAMPLING: usize = 4;
    let (step, clips) = if std::env::var_os("RIGSCOPE_BPY").is_some() { (1, 2) } else { (SAMPLING, 1) };
    let folder = Folder::new();
    let models: Vec<_> = models(&shared("corpus")).into_iter().step_by(step).collect();
    assert!(models.len() * step > 100);
    let export = |(number, model): (usize, &std::path::PathBuf)| {
        cases(&folder, model.to_str().unwrap(), &format!("{number}"), "", clips)
    };
    let cases: Vec<Case> = models.par_iter().enumerate().flat_map(export).collect();
    let failures = failures(&folder, &cases);
    assert!(failures.is_empty(), "{failures:#?}");
}
