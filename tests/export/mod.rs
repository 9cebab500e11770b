//! `export`: GLBs read back by rigscope and by other programs, and the text for each engine.

mod alike;
mod bvh;
mod engines;
mod fbx;
mod fbx_peers;
mod glb;
mod holds;
mod kept;
mod options;
pub mod peers;

use rigscope::glam::Vec3;
use serde_json::json;

use crate::audit::figure::*;
use crate::support::fixture::Gltf;
use crate::support::{Folder, points, world};

/// The hero, with a cut between frames, a procedural walk, a crossfade, a prop that is put away, and a placement.
const HERO: &str = r#"
format = 1
model = "demo:hero.glb"
[placement]
translation = [1, 0, -2]
rotation = [0, 40, 0]
scale = 1.5
[clips.wind_up]
take = "bat_swing"
frames = [2.5, 14.25]
[procedural.stroll]
kind = "walk"
speed = 1.2
[blends.set_off]
kind = "crossfade"
base = "walk"
clip = "run"
[sockets.right_hand]
bone = "hand.R"
translation = [0, 0.08, 0.03]
rotation = [0, 0, -78]
[sockets.left_hand]
bone = "hand.L"
translation = [0, 0.08, 0.03]
[props.club]
model = "demo:bat.glb"
socket = "right_hand"
pivot = [0.01, 0.185, 0]
rotation = [5, 10, 15]
scale = 1.2
grip = "fist"
clips = ["bat_swing", "wind_up", "set_off"]
off_hand = { socket = "left_hand", point = [0, 0.078, 0], clips = ["bat_swing", "wind_up"] }
[grips.fist.bones]
"index_1.R" = [57, 0, 5]
"#;

/// A figure in centimetres whose hand is scaled unevenly by a clip, with stepped and cubic keys.
const AWKWARD: &str = r#"
format = 1
model = "figure.glb"
fps = 30
[clips.middle]
take = "reach"
frames = [4, 25]
[sockets.grip]
bone = "hand.R"
translation = [0.02, 0.05, 0]
rotation = [10, 20, 30]
[props.sword]
model = "sword.glb"
socket = "grip"
pivot = [0, 0, 0.1]
"#;

/// A GLB that was written.
fn read(folder: &Folder, name: &str) -> Gltf {
    Gltf::from_glb(&std::fs::read(folder.path(name)).unwrap())
}

/// The names of the items of one of a GLB's lists.
fn names(gltf: &Gltf, list: &str) -> Vec<String> {
    let items = gltf.json[list].as_array().into_iter().flatten();
    items.map(|item| item["name"].as_str().unwrap_or_default().to_owned()).collect()
}

/// The vertices of `pose --vertices`, without those of meshes that are scaled to nothing.
fn vertices(pose: &serde_json::Value) -> Vec<Vec3> {
    let meshes = pose["meshes"].as_array().unwrap().iter().map(|mesh| points(&mesh["positions"]));
    meshes.filter(|own| own.iter().any(|point| point.distance(own[0]) > 1e-5)).flatten().collect()
}

fn pose(folder: &Folder, file: &str, options: &str) -> serde_json::Value {
    folder.run_with(["pose", file, "--json", "--vertices"].into_iter().chain(options.split_whitespace())).json()
}

/// The vertices of the character and of its props, whose models are named after them.
fn shown(folder: &Folder, source: &str, options: &str) -> Vec<Vec3> {
    let posed = pose(folder, source, options);
    let mut all = vertices(&posed);
    for (name, placed) in posed["props"].as_object().unwrap().iter().filter(|(_, placed)| placed["visible"] == true) {
        let own = format!("{name}.glb");
        let model = if folder.path(&own).exists() { own } else { format!("demo:{}", own.replace("club", "bat")) };
        all.extend(
            vertices(&pose(folder, &model, "")).into_iter().map(|vertex| world(placed).transform_point3(vertex)),
        );
    }
    all
}

/// How far two sets of points are apart at most. Importers do not keep the order of vertices.
fn apart(first: &[Vec3], second: &[Vec3]) -> f32 {
    farthest(first, second).max(farthest(second, first))
}

/// The farthest that one of `points` is from all of `others`.
fn farthest(points: &[Vec3], others: &[Vec3]) -> f32 {
    let mut others = others.to_vec();
    others.sort_by(|a, b| a.y.total_cmp(&b.y));
    let nearest = |point: &Vec3| {
        let (below, above) = others.split_at(others.partition_point(|other| other.y < point.y));
        let mut best = f32::INFINITY;
        for side in [&mut below.iter().rev() as &mut dyn Iterator<Item = &Vec3>, &mut above.iter()] {
            while let Some(other) = side.next().filter(|other| (other.y - point.y).abs() < best) {
                best = best.min(other.distance(*point));
            }
        }
        best
    };
    points.iter().map(nearest).fold(0.0, f32::max)
}

/// A folder with `hero.toml` and `awkward.toml`.
fn scenes() -> Folder {
    let mut gltf = figure();
    let inner = gltf.add("nodes", json!({ "name": "metres", "scale": [100, 100, 100], "children": [HIPS] }));
    gltf.add("nodes", json!({ "name": "centimetres", "scale": [0.02, 0.02, 0.02], "children": [inner] }));
    gltf.keys("reach", HAND_R, "scale", &[0.0, 1.0], &[[1.0; 3], [2.0, 1.0, 0.5]]);
    gltf.keys(
        "reach",
        ARM_R,
        "rotation",
        &[0.0, 0.45, 0.9],
        &[0.0, 50.0, -20.0].map(|degrees| turn(Vec3::Y, degrees)),
    )["interpolation"] = "STEP".into();
    let eased = [[0.0; 3], moved(HEAD, [0.0; 3]), [1.0, 0.0, 0.0], [0.0; 3], moved(HEAD, [0.0, 0.3, 0.2]), [0.0; 3]];
    gltf.keys("reach", HEAD, "translation", &[0.0, 1.0], &eased)["interpolation"] = "CUBICSPLINE".into();
    let folder = Folder::new();
    folder.write("figure.glb", gltf.glb()).write("sword.glb", block([0.0, 0.0, 0.45], [0.03, 0.01, 0.5]));
    folder.write("hero.toml", HERO).write("awkward.toml", AWKWARD);
    folder
}
