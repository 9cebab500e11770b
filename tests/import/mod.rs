//! Faults that viewers commonly have, each on a tiny file of our own. The right values are worked out by hand.

mod bvh;
mod data;
mod drawing;
mod fbx;
mod files;
mod obj;
mod reach;
mod reported;
mod sampling;
mod skinning;
mod vrm;

use rigscope::glam::Vec3;
use serde_json::{Value, json};

use crate::support::fixture::{Gltf, TRIANGLE};
use crate::support::*;

fn triangle() -> Gltf {
    let mut model = Gltf::new(json!([{ "mesh": 0 }]));
    model.mesh(&TRIANGLE);
    model
}

/// The JSON of a command on the model.
fn run(model: &Gltf, command: &str, options: &str) -> Value {
    Folder::new().write("a.glb", model.glb()).run(&format!("{command} a.glb --json {options}")).json()
}

/// The posed vertices of one of the model's primitives.
fn vertices(model: &Gltf, primitive: usize, options: &str) -> Vec<Vec3> {
    points(&run(model, "pose --vertices", options)["meshes"][primitive]["positions"])
}

#[track_caller]
fn assert_first_vertex(model: &Gltf, expected: [f32; 3]) {
    assert_near(vertices(model, 0, "")[0], expected, 1e-5);
}

#[track_caller]
fn assert_warns(model: &Gltf, codes: &[&str]) {
    assert_eq!(warning_codes(&run(model, "info", "")), codes);
}
