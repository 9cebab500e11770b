//! Other people's characters, judged on their own vertices.

use std::f32::consts::TAU;

use rigscope::glam::Vec3;
use rigscope::{Moment, Scene};

use super::VISIBLE;
use crate::support::{Folder, shared};

/// The lowest vertex at a time of an added clip, in parts of the character's height.
fn lowest_skin(character: &str, library: &str, clip: &str, time: f64) -> f64 {
    let folder = Folder::new();
    let [character, library] = [character, library].map(shared);
    folder.write("scene.toml", format!("format = 1\nmodel = {character:?}\nanimations = [{library:?}]"));
    let heights = |options: &str| -> Vec<f64> {
        let pose = folder.run(&format!("pose scene.toml --json --vertices {options}")).json();
        let vertices = pose["meshes"].as_array().unwrap().iter().flat_map(|mesh| mesh["positions"].as_array().unwrap());
        vertices.map(|vertex| vertex[1].as_f64().unwrap()).collect()
    };
    let top = heights("").into_iter().fold(0.0, f64::max);
    heights(&format!("--clip {clip} --time {time}")).into_iter().fold(f64::INFINITY, f64::min) / top
}

const ADD_ONS: &str = "corpus/mesh2motion/human-addon-animations.glb";

#[test]
#[ignore = "needs ../shared"]
fn a_scalp_called_hair_and_a_thigh_that_folds_stay_above_the_floor() {
    for (character, clip) in [
        ("harder/clips/quaternius/Male_Casual.fbx", "Sleeping"),
        ("samples/humanoids/quaternius/KnightCharacter.fbx", "Meditate"),
    ] {
        let lowest = lowest_skin(character, ADD_ONS, clip, 0.8);
        assert!(lowest.abs() < f64::from(VISIBLE), "{character}: {lowest}");
    }
}

/// The crotch of this knight follows three bones alike.
#[test]
#[ignore = "needs ../shared"]
fn a_coarse_mesh_that_crawls_does_not_float() {
    for time in [0.2, 0.5, 1.0] {
        let lowest = lowest_skin("samples/humanoids/quaternius/KnightCharacter.fbx", ADD_ONS, "Crawl", time);
        assert!(lowest < 0.005 && lowest > -f64::from(VISIBLE), "{time} s: {lowest}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_fast_run_on_short_legs_gains_no_flip() {
    let folder = Folder::new();
    let [knight, library] = ["corpus/kaykit/characters/Knight.glb", ADD_ONS].map(shared);
    folder.write("scene.toml", format!("format = 1\nmodel = {knight:?}\nanimations = [{library:?}]"));
    let index = Scene::open(folder.path("scene.toml")).unwrap().find_clip("Run Anime").unwrap();
    let report = folder.run(&format!("check scene.toml --clip-index {index} --json")).json();
    assert!(report["findings"].as_array().unwrap().iter().all(|finding| finding["code"] != "bone-flip"), "{report}");
}

/// The generalised winding number, which is near 1 inside even an open mesh.
fn winding(triangles: &[[Vec3; 3]], point: Vec3) -> f32 {
    let half_angle = |corners: &[Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f32>() / TAU
}

/// A hand counts as inside where its vertices are, and still are when moved by 1% of the height along any axis.
#[test]
#[ignore = "needs ../shared"]
fn a_hand_that_is_caught_in_the_body_is_taken_out() {
    let cases = [
        ("corpus/kaykit/characters/Knight.glb", "Backflip", 0.94, ["Knight_ArmLeft", "hand.l", "Knight_Body"], 2.4),
        ("corpus/quaternius/robot/RobotExpressive.glb", "Confused", 0.49, ["Hand.R", "Palm2.R", "Head"], 4.5),
    ];
    for (character, clip, time, [arm, hand, body], height) in cases {
        let scene = Scene::builder(shared(character)).animations(shared(ADD_ONS)).open().unwrap();
        let frame = scene.evaluate(Moment::of(scene.find_clip(clip).unwrap(), time));
        let triangles_of = |name: &str| {
            let mut triangles = Vec::new();
            for mesh in scene.meshes().iter().filter(|mesh| mesh.name() == name) {
                let matrices: Vec<_> = mesh.matrices(&frame).collect();
                let posed = |vertex: u32| -> Vec3 {
                    let point = mesh.positions()[vertex as usize];
                    let pulls = mesh.influences(vertex as usize);
                    pulls.map(|(joint, weight)| matrices[joint].transform_point3(point) * weight).sum()
                };
                triangles.extend(mesh.triangles().iter().map(|corners| corners.map(posed)));
            }
            triangles
        };
        let palm = Vec3::from(frame.nodes()[scene.find_node(hand).unwrap()].translation);
        let corners = triangles_of(arm).into_iter().map(|corners| corners[0]);
        let points: Vec<Vec3> = corners.filter(|point| point.distance(palm) < 0.08 * height).step_by(3).collect();
        let body = triangles_of(body);
        let is_buried = |point: &&Vec3| {
            let mut steps = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            steps.all(|step| winding(&body, **point + step * 0.01 * height) > 0.5)
        };
        let share = points.iter().filter(is_buried).count() as f32 / points.len() as f32;
        assert!(!body.is_empty() && share <= 0.03, "{character}: {share}");
    }
}
