//! Corrections that a scene keeps: fixes, the cleaning of a capture, `repair`, and the faults of a skin.

mod capture;
mod cleaning;
mod corpus;
mod keys;
mod repair;
mod skin;

use rigscope::glam::{Mat4, Quat, Vec3};
use serde_json::Value;

use crate::support::{Folder, assert_near, node, origin};

/// A folder with `s.toml`: a scene of this model with these further keys.
fn scene(model: &str, keys: &str) -> Folder {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\nmodel = '{model}'\nfps = 30\n{keys}"));
    folder
}

fn pose(folder: &Folder, clip: &str, frame: f32, options: &str) -> Value {
    folder.run(&format!("pose s.toml --json --clip {clip} --frame {frame} {options}")).json()
}

fn place(pose: &Value, bone: &str) -> Vec3 {
    origin(node(pose, bone))
}

fn rotation(matrix: Mat4) -> Quat {
    matrix.to_scale_rotation_translation().1
}

/// In degrees.
fn angle(a: Quat, b: Quat) -> f32 {
    let between = a.conjugate() * b;
    (2.0 * between.xyz().length().atan2(between.w.abs())).to_degrees()
}

/// The codes of what `check` finds in a file, each once.
fn codes(folder: &Folder, arguments: &str) -> Vec<String> {
    let report: Value = serde_json::from_str(&folder.run(&format!("check {arguments} --json")).stdout).unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    let mut codes: Vec<String> = findings.map(|finding| finding["code"].as_str().unwrap().to_owned()).collect();
    codes.dedup();
    codes
}
