//! Prop files whose models have been exported again.

use rigscope::glam::{Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::{demo_model, prop};
use crate::support::fixture::Gltf;
use crate::support::{Folder, assert_near, origin, warning_codes, world};

const HOLD: &str = "demo:hero.glb --attach thing.prop.toml";
/// As the first release wrote it for the built-in sword.
const RELEASED: &str = include_str!("../fixtures/format-1/sword.prop.toml");

/// A built-in model under one more transform.
fn exported_again(name: &str, matrix: Mat4) -> Vec<u8> {
    let mut gltf = Gltf::from_glb(&demo_model(name));
    let roots = gltf.json["scenes"][0]["nodes"].take();
    let top = gltf.add("nodes", json!({ "children": roots, "matrix": matrix.to_cols_array() }));
    gltf.json["scenes"][0]["nodes"] = json!([top]);
    gltf.glb()
}

fn other_exports() -> [Mat4; 4] {
    let askew = Quat::from_axis_angle(vec3(1.0, 2.0, 3.0).normalize(), 2.0);
    [
        Mat4::from_translation(vec3(0.0, 0.3, 40.0)),
        Mat4::from_rotation_x(std::f32::consts::PI),
        Mat4::from_scale_rotation_translation(Vec3::splat(0.01), askew, vec3(0.5, -0.2, 0.1)),
        Mat4::from_scale(vec3(100.0, 100.0, -100.0)),
    ]
}

fn described(name: &str) -> Folder {
    let folder = Folder::new();
    folder.write("thing.glb", demo_model(name)).run("fit thing.glb -o thing.prop.toml").exits(0);
    folder
}

fn stale_findings(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    let stale = findings.filter(|finding| finding["code"] == "stale-prop-file");
    stale.map(|finding| finding["severity"].as_str().unwrap()).collect()
}

fn report(folder: &Folder, command: &str, status: i32) -> Value {
    serde_json::from_str(&folder.run(&format!("{command} --json")).exits(status).stdout).unwrap()
}

/// The corners of the held model's box along the world's axes, which a symmetric prop has however it is turned over.
fn box_in_world(folder: &Folder) -> [Vec3; 2] {
    let placed = prop(&folder.run(&format!("pose {HOLD} --json")).json(), "thing");
    let model = folder.run("pose thing.glb --json --vertices").json();
    let points = model["meshes"].as_array().unwrap().iter().flat_map(|mesh| crate::support::points(&mesh["positions"]));
    let points = points.map(|point| placed.transform_point3(point));
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], point| [low.min(point), high.max(point)])
}

#[test]
fn a_prop_file_follows_its_model_to_another_origin_axes_unit_and_handedness() {
    for name in ["sword", "axe", "pistol", "shield", "spear"] {
        let folder = described(name);
        let [low, high] = box_in_world(&folder);
        for matrix in other_exports() {
            folder.write("thing.glb", exported_again(name, matrix));
            let [new_low, new_high] = box_in_world(&folder);
            assert!(new_low.distance(low).max(new_high.distance(high)) < 0.004, "{name} {matrix}: {new_low} {low}");
        }
    }
}

#[test]
fn points_follow_too_and_the_file_can_be_brought_up_to_date() {
    let folder = described("rifle");
    let muzzle = || world(&folder.run(&format!("pose {HOLD} --json")).json()["props"]["thing"]["points"]["muzzle"]);
    let warnings = || warning_codes(&folder.run(&format!("info {HOLD} --json")).json()).join(" ");
    let before = muzzle();
    assert_eq!(warnings(), "");
    folder.write("thing.glb", exported_again("rifle", other_exports()[2]));
    for expected in ["stale-prop-file", ""] {
        assert_eq!(warnings(), expected);
        assert_near(origin(muzzle()), origin(before), 0.005);
        assert!(muzzle().z_axis.truncate().angle_between(before.z_axis.truncate()) < 0.01);
        assert!(stale_findings(&report(&folder, &format!("check {HOLD} --clip idle"), 0)).is_empty());
        folder.run("fit thing.prop.toml -o thing.prop.toml").exits(0);
    }
}

#[test]
fn another_shape_fails_check_and_sweep_until_the_file_is_fitted_again() {
    let folder = described("sword");
    folder.write("thing.glb", exported_again("sword", Mat4::from_scale(vec3(1.0, 1.0, 1.4))));
    assert_eq!(stale_findings(&report(&folder, &format!("check {HOLD} --clip idle"), 1)), ["error"]);
    let sweep = report(&folder, "sweep demo:hero.glb --props thing.prop.toml --clips idle", 1);
    assert_eq!(stale_findings(&sweep["pairs"][0]), ["error"]);
    folder.run("fit thing.prop.toml -o thing.prop.toml").exits(0);
    assert!(folder.read("thing.prop.toml").contains("sure = false"));
    let pose = folder.run(&format!("pose {HOLD} --json")).json();
    let in_fist = prop(&pose, "thing").inverse().transform_point3(origin(world(&pose["sockets"]["right_hand"])));
    assert!((1.4 * -52.0..1.4 * -29.0).contains(&in_fist.z), "it is held by the new hilt, and not at {in_fist}");
}

#[test]
fn a_released_prop_file_opens_whole_and_is_reported_once_its_model_has_moved() {
    let folder = Folder::new();
    folder.write("thing.prop.toml", RELEASED.replace("demo:sword.glb", "thing.glb"));
    let info = folder.write("thing.glb", demo_model("sword")).run(&format!("info {HOLD} --json")).json();
    assert_eq!(warning_codes(&info), [""; 0]);
    let pose = folder.run(&format!("pose {HOLD} --json")).json();
    let tip = origin(world(&pose["props"]["thing"]["points"]["blade_tip"]));
    assert_near(prop(&pose, "thing").inverse().transform_point3(tip), [0.0, 0.0, 53.0], 1.0);
    for matrix in other_exports().into_iter().chain([Mat4::from_rotation_z(std::f32::consts::FRAC_PI_2)]) {
        folder.write("thing.glb", exported_again("sword", matrix));
        let run = folder.run(&format!("check {HOLD} --clip idle --json"));
        assert_eq!(stale_findings(&serde_json::from_str(&run.stdout).unwrap()).len(), 1, "{matrix}");
    }
}
