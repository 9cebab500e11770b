//! Props with parts that move or are hidden, and the sights of guns.

mod clips;
mod grabs;
mod hiding;
mod sights;

use rigscope::glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::audit::figure::*;
use crate::support::fixture::Gltf;
use crate::support::*;

const ROOT: usize = 0;
const SLIDE: usize = 1;
const MAGAZINE: usize = 2;

/// A skinned gun of three boxes. `Fire` takes the slide 4 cm back at 0.11 s, off any frame, and has it home at 0.4 s.
/// `Reload` lowers the magazine by 10 cm a second, and rolls the gun.
fn gun([fire, reload]: [&str; 2]) -> Gltf {
    let mut gltf = Gltf::new(json!([
        { "name": "root", "children": [SLIDE, MAGAZINE] },
        { "name": "slide", "translation": [0, 0.1, 0] },
        { "name": "magazine" },
        { "name": "gun", "mesh": 0, "skin": 0 },
    ]));
    let boxes =
        [([0.0, 0.03, 0.0], [0.015, 0.06, 0.02]), ([0.0, 0.1, 0.07], [0.015, 0.015, 0.1]), ([0.0; 3], [0.01; 3])];
    gltf.mesh(&boxes.iter().flat_map(|&(centre, half)| cuboid(centre, half)).collect::<Vec<_>>());
    let joints: Vec<_> = (0..108).map(|vertex| [vertex / 36, 0, 0, 0]).collect();
    gltf.influences(0, 0, &joints, &[[1.0, 0.0, 0.0, 0.0]; 108]);
    let binds = gltf.floats(&[0.0, -0.1, 0.0].map(|y| Mat4::from_translation(Vec3::Y * y).to_cols_array()));
    gltf.add("skins", json!({ "joints": [ROOT, SLIDE, MAGAZINE], "inverseBindMatrices": binds }));
    gltf.keys(fire, SLIDE, "translation", &[0.0, 0.11, 0.4], &[0.0, -0.04, 0.0].map(|z| [0.0, 0.1, z]));
    gltf.keys(reload, MAGAZINE, "translation", &[0.0, 1.0], &[[0.0; 3], [0.0, -0.1, 0.0]]);
    gltf.keys(reload, ROOT, "rotation", &[0.0, 1.0], &[turn(Vec3::Z, 0.0), turn(Vec3::Z, 40.0)]);
    gltf
}

/// The figure, whose right arm swings in each of these clips for a second.
fn shooter(clips: &[&str]) -> Gltf {
    let mut gltf = figure();
    for clip in clips {
        gltf.keys(clip, ARM_R, "rotation", &[0.0, 1.0], &[turn(Vec3::Y, 20.0), turn(Vec3::Y, 80.0)]);
    }
    gltf
}

const SCENE: &str = "format = 1\nmodel = 'figure.glb'\nfps = 30\n[sockets.hand]\nbone = 'hand.R'\nrotation = [10, 20, 30]\n\
                     [props.gun]\nmodel = 'gun.glb'\nsocket = 'hand'\npivot = [0, 0.02, 0]\nscale = 1.5\n";

/// A folder whose `scene.toml` has the gun in the figure's hand, and goes on with `more` in the gun's table.
fn armed(more: &str) -> Folder {
    let folder = Folder::new();
    folder.write("figure.glb", shooter(&["A_FP_Fire", "A_FP_Reload", "wave"]).glb());
    folder.write("gun.glb", gun(["Armature|A_WEP_Fire", "Armature|A_WEP_Reload"]).glb());
    folder.write("scene.toml", format!("{SCENE}{more}"));
    folder
}

fn pose(folder: &Folder, options: &str) -> Value {
    folder.run(&format!("pose scene.toml --json {options}")).json()
}

/// Where one of a prop's nodes is in the prop's model.
fn in_model(prop: &Value, name: &str) -> Vec3 {
    origin(world(prop).inverse() * node(prop, name))
}

fn vertices(folder: &Folder, arguments: &str) -> Vec<Vec3> {
    let pose = folder.run(&format!("pose {arguments} --json --vertices")).json();
    pose["meshes"].as_array().unwrap().iter().flat_map(|mesh| points(&mesh["positions"])).collect()
}

/// How far the farthest of some points is from the nearest of others.
fn farthest(points: &[Vec3], others: &[Vec3]) -> f32 {
    let nearest = |point: &Vec3| others.iter().map(|other| other.distance(*point)).fold(f32::INFINITY, f32::min);
    points.iter().map(nearest).fold(0.0, f32::max)
}

/// The findings of `check` that have one of some codes.
fn findings(folder: &Folder, options: &str, codes: &[&str]) -> Vec<Value> {
    let mut report: Value =
        serde_json::from_str(&folder.run(&format!("check scene.toml --json {options}")).stdout).unwrap();
    let mut findings = std::mem::take(report["findings"].as_array_mut().unwrap());
    findings.retain(|finding| codes.iter().any(|&code| finding["code"] == code));
    findings
}

/// `demo:shooter` as a scene file, to be changed.
fn demo_scene() -> String {
    include_str!("../../assets/demos/shooter.rig.toml").replace("model = \"", "model = \"demo:")
}
