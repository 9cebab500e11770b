//! A chain of three bones that hangs from a node, with the springs of each version of VRM.

use std::f32::consts::TAU;

use rigscope::glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::{at, open, place};
use crate::export::peers::node_js;
use crate::support::fixture::{Gltf, TRIANGLE};
use crate::support::*;

const LENGTH: f32 = 0.2;
const HEIGHT: f32 = 2.0;
const RATE: f64 = 60.0;
const NAMES: [&str; 4] = ["top", "a", "b", "end"];

/// `dash` jerks it to one side and stays there, `sway` is a loop on the spot, and `stroll` is one that travels.
fn pendulum(extensions: Value) -> Vec<u8> {
    let mut gltf = Gltf::new(json!([
        { "name": "top", "translation": [0, HEIGHT, 0], "children": [1], "mesh": 0 },
        { "name": "a", "children": [2] },
        { "name": "b", "translation": [0, -LENGTH, 0], "children": [3] },
        { "name": "end", "translation": [0, -LENGTH, 0] },
        { "name": "post" },
    ]));
    gltf.mesh(&TRIANGLE);
    gltf.json["scenes"] = json!([{ "nodes": [0, 4] }]);
    gltf.keys("dash", 0, "translation", &[0.0, 0.25, 1.0], &[[0.0, HEIGHT, 0.0], [0.5, HEIGHT, 0.2], [0.5, 2.5, 0.2]]);
    let times: Vec<f32> = (0..=30).map(|frame| frame as f32 / 30.0).collect();
    for (clip, speed) in [("sway", 0.0), ("stroll", 1.0)] {
        let places: Vec<_> = times.iter().map(|time| [0.2 * (time * TAU).sin(), HEIGHT, speed * time]).collect();
        gltf.keys(clip, 0, "translation", &times, &places);
        let turns: Vec<_> =
            times.iter().map(|time| Quat::from_rotation_x(0.4 * (time * TAU).sin()).to_array()).collect();
        gltf.keys(clip, 0, "rotation", &times, &turns);
    }
    gltf.json["extensionsUsed"] = extensions.as_object().unwrap().keys().cloned().collect();
    gltf.json["extensions"] = extensions;
    gltf.glb()
}

/// `more` is added to the spring, and `shape` is that of a collider at the world's origin.
fn version_1(more: Value, shape: Value) -> Vec<u8> {
    let joint = |node: usize| json!({ "node": node, "stiffness": 0.6, "dragForce": 0.2, "gravityPower": 0.1, "hitRadius": 0.02 });
    let mut spring = json!({ "joints": [joint(1), joint(2), joint(3)] });
    spring.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    let extended = json!({ "VRMC_springBone_extended_collider": { "specVersion": "1.0", "shape": shape } });
    pendulum(json!({ "VRMC_springBone": {
        "specVersion": "1.0",
        "colliders": [{ "node": 4, "shape": shape, "extensions": extended }],
        "colliderGroups": [{ "colliders": [0] }],
        "springs": [spring],
    } }))
}

fn plain() -> Vec<u8> {
    version_1(json!({}), json!({ "sphere": {} }))
}

/// With a ball at `BALL`, whose z the file has the other way round.
fn version_0(colliders: &[usize]) -> Vec<u8> {
    let ball = json!({ "offset": { "x": BALL.x, "y": BALL.y, "z": -BALL.z }, "radius": BALL_RADIUS });
    let group = json!({
        "bones": [1, 99], "center": -1, "colliderGroups": colliders,
        "stiffiness": 0.6, "dragForce": 0.2, "gravityPower": 0.1, "hitRadius": 0.02,
    });
    pendulum(json!({ "VRM": {
        "secondaryAnimation": { "boneGroups": [group], "colliderGroups": [{ "node": 4, "colliders": [ball] }] },
    } }))
}

const BALL: Vec3 = vec3(0.25, 1.68, 0.1);
const BALL_RADIUS: f32 = 0.1;

fn steps() -> impl Iterator<Item = f64> {
    (0..=RATE as usize).map(|step| step as f64 / RATE)
}

#[test]
fn a_bone_swings_as_the_specification_says_in_both_versions() {
    for model in [plain(), version_0(&[])] {
        let (_folder, scene) = open(&model, "");
        let mut before = vec3(0.0, HEIGHT - LENGTH, 0.0);
        let mut tail = before;
        let mut widest = 0.0_f32;
        for time in steps().skip(1) {
            let head = place(&scene, at(&scene, "dash", time), "a");
            let next = tail + (tail - before) * 0.8 + Vec3::NEG_Y * (0.6 + 0.1) / RATE as f32;
            before = tail;
            tail = head + (next - head).normalize() * LENGTH;
            assert_near(place(&scene, at(&scene, "dash", time), "b"), tail, 2e-4);
            widest = widest.max((tail - head).angle_between(Vec3::NEG_Y));
        }
        assert!(widest > 0.4, "{widest}");
    }
}

#[test]
fn a_tail_stays_out_of_each_kind_of_collider() {
    let nearest = |model: Vec<u8>, gap: &dyn Fn(Vec3) -> f32| {
        let (_folder, scene) = open(&model, "");
        steps().map(|time| gap(place(&scene, at(&scene, "dash", time), "end"))).fold(f32::MAX, f32::min)
    };
    let with = |shape: Value| version_1(json!({ "colliderGroups": [0] }), shape);
    let ball = json!({ "sphere": { "offset": BALL.to_array(), "radius": BALL_RADIUS } });
    let bar =
        json!({ "capsule": { "offset": [BALL.x, BALL.y, -1], "tail": [BALL.x, BALL.y, 1], "radius": BALL_RADIUS } });
    let wall = json!({ "plane": { "offset": [0.54, 0, 0], "normal": [-1, 0, 0] } });
    let from_ball = |point: Vec3| point.distance(BALL) - BALL_RADIUS;
    let from_bar = |point: Vec3| point.truncate().distance(BALL.truncate()) - BALL_RADIUS;
    let from_wall = |point: Vec3| 0.54 - point.x;
    let cases: [(_, &dyn Fn(Vec3) -> f32); 4] =
        [(version_0(&[0]), &from_ball), (with(ball), &from_ball), (with(bar), &from_bar), (with(wall), &from_wall)];
    for (case, (model, gap)) in cases.into_iter().enumerate() {
        let [free, stopped] = [plain(), model].map(|model| nearest(model, gap));
        assert!(free < -0.01 && stopped > 0.0, "case {case}: {free} without it, and {stopped} with it");
    }
}

#[test]
fn the_motion_of_the_centre_swings_nothing() {
    let (_folder, scene) = open(&version_1(json!({ "center": 0 }), json!({ "sphere": {} })), "");
    let moment = at(&scene, "dash", 0.2);
    assert_near(place(&scene, moment, "end") - place(&scene, moment, "top"), Vec3::NEG_Y * 2.0 * LENGTH, 1e-4);
}

#[test]
fn a_loop_closes_in_place_and_in_speed_though_it_travels() {
    let (_folder, scene) = open(&plain(), "");
    for clip in ["sway", "stroll"] {
        let hang =
            |time: f64| place(&scene, at(&scene, clip, time), "end") - place(&scene, at(&scene, clip, time), "top");
        assert_near(hang(1.0), hang(0.0), 1e-5);
        let kink =
            |time: f64| (hang(time + 1.0 / RATE) + hang((time + 1.0 - 1.0 / RATE) % 1.0) - 2.0 * hang(time)).length();
        let sharpest_within = steps().skip(10).take(40).map(kink).fold(0.0, f32::max);
        assert!(hang(0.0).x.abs() > 0.05 && kink(0.0) < 1.2 * sharpest_within, "{} and {sharpest_within}", kink(0.0));
    }
}

#[test]
fn a_moment_does_not_depend_on_what_was_asked_before() {
    let (_folder, first) = open(&plain(), "");
    let (_other, second) = open(&plain(), "");
    for time in [0.9, 0.1, 0.5] {
        first.evaluate(at(&first, "sway", time).mirrored(true));
        first.evaluate(at(&first, "dash", time));
    }
    assert_eq!(first.evaluate(at(&first, "dash", 0.31)).nodes(), second.evaluate(at(&second, "dash", 0.31)).nodes());
}

#[test]
fn springs_can_be_left_out_and_are_otherwise_baked_into_an_export() {
    let (folder, scene) = open(&plain(), "");
    folder.write("off.toml", "format = 1\nmodel = 'model.glb'\n[springs.a]\nenabled = false");
    let end =
        |file: &str| origin(node(&folder.run(&format!("pose {file} --clip dash --time 0.21 --json")).json(), "end"));
    folder.run("export model.glb -o baked.glb").exits(0);
    folder.run("export model.glb --no-springs -o bare.glb").exits(0);
    let stiff = place(&scene, at(&scene, "dash", 0.21), "top") + Vec3::NEG_Y * 2.0 * LENGTH;
    for file in ["model.glb --as-authored", "model.glb --no-springs", "off.toml", "bare.glb"] {
        assert_near(end(file), stiff, 1e-5);
    }
    assert!(end("model.glb").distance(stiff) > 0.1);
    assert_near(end("baked.glb"), end("model.glb"), 2e-4);
}

#[test]
fn broken_springs_do_not_break_the_pose() {
    let joints = json!([{ "node": 1, "stiffness": 1e38, "dragForce": -5, "gravityPower": 3e38 }, { "node": 2 }, { "node": 0 }, 7]);
    let more = json!({ "joints": joints, "colliderGroups": [0, 9, "x"], "center": 77 });
    let (_folder, scene) = open(&version_1(more, json!({ "sphere": { "radius": 1e30 } })), "");
    assert!(scene.evaluate(at(&scene, "sway", 0.5)).nodes().iter().all(|node| node.is_finite()));
}

#[test]
#[ignore = "needs three-vrm: run `npm ci` in tests/peers"]
fn three_vrm_swings_both_versions_alike() {
    let bar = json!({ "capsule": { "offset": [0, 0, 0], "tail": [0.5, 2.0 * BALL.y, 0.3], "radius": 0.03 } });
    let ball = json!({ "sphere": { "offset": BALL.to_array(), "radius": BALL_RADIUS } });
    let colliding = |shape: Value| version_1(json!({ "colliderGroups": [0] }), shape);
    for (case, model) in [plain(), colliding(ball), colliding(bar), version_0(&[0])].into_iter().enumerate() {
        let (folder, scene) = open(&model, "");
        let theirs = Run::of(node_js(&folder, "three_springs.mjs").args(["model.glb", "dash"]).args(NAMES)).json();
        assert_eq!(theirs.as_array().unwrap().len(), steps().count());
        for (time, step) in steps().zip(theirs.as_array().unwrap()) {
            for (name, wanted) in NAMES.into_iter().zip(points(step)) {
                let apart = place(&scene, at(&scene, "dash", time), name).distance(wanted);
                assert!(apart < 1e-3, "case {case}: `{name}` is {apart} m off at {time} s");
            }
        }
    }
}
