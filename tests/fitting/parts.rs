//! Props that are built of boxes here: their sights, their second grips, and what else is in their files.

use std::fmt::Write;

use rigscope::glam::{Affine3A, BVec3, Mat4, Quat, Vec3, vec3};
use serde_json::Value;

use super::{Hand, prop};
use crate::support::{Folder, origin, point, world};

/// Two opposite corners, in millimetres.
type Block = [[i32; 3]; 2];

/// It points along +Z, with its bore at Y = 40. The tip of its post is at Y = 80, level with the ears of its notch.
const RIFLE: &[Block] = &[
    [[-20, 0, -60], [20, 65, 330]],
    [[-10, 30, 330], [10, 50, 600]],
    [[-16, -45, -300], [16, 55, -190]],
    [[-16, 10, -190], [16, 55, -60]],
    // The grip, the trigger and its guard.
    [[-15, -100, -45], [15, 0, 0]],
    [[-3, -20, 15], [3, 0, 20]],
    [[-5, -35, 0], [5, -30, 50]],
    [[-5, -30, 45], [5, 0, 50]],
    [[-1, 50, 570], [1, 80, 576]],
    [[-8, 65, 0], [8, 76, 6]],
    [[-8, 76, 0], [-2, 80, 6]],
    [[2, 76, 0], [8, 80, 6]],
];
const MAGAZINE: Block = [[-12, -140, 80], [12, 0, 145]];
const FOREGRIP: Block = [[-16, -95, 265], [16, 0, 299]];

/// It runs along +Y, with its edges towards X.
const SWORD: &[Block] = &[
    [[-22, -30, -18], [22, 0, 18]],
    [[-15, 0, -12], [15, 130, 12]],
    [[-90, 130, -14], [90, 150, 14]],
    [[-24, 150, -3], [24, 860, 3]],
    [[-10, 860, -2], [10, 900, 2]],
];
const SCABBARD: Block = [[-32, 152, -13], [32, 920, 13]];

fn shifted(block: Block, by: [i32; 3]) -> Block {
    block.map(|corner| [0, 1, 2].map(|axis| corner[axis] + by[axis]))
}

/// An OBJ without names. `matrix` is from metres to its own space.
fn obj(blocks: &[Block], matrix: Affine3A) -> String {
    let mut text = String::new();
    for block in blocks {
        let [low, high] = block.map(|corner| Vec3::from(corner.map(|millimetres| millimetres as f32 / 1000.0)));
        for corner in 0..8 {
            let is_high = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let Vec3 { x, y, z } = matrix.transform_point3(Vec3::select(is_high, high, low));
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        text += "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
    }
    text
}

fn askew(turn: u8) -> Affine3A {
    let angle = f32::from(turn);
    let rotation = Quat::from_scaled_axis(vec3(0.9 + angle, 1.7 * angle, -0.4));
    Affine3A::from_scale_rotation_translation(Vec3::splat(0.05 * 14_f32.powf(angle)), rotation, Vec3::X * angle)
}

/// What `fit` says of a model in the hero's hand, and the rest pose with it.
fn fitted(folder: &Folder, model: &str) -> (Value, Value) {
    let report = folder.run(&format!("fit demo:hero.glb {model}.obj -o {model}.rig.toml --json")).json();
    (report["props"][model].clone(), folder.run(&format!("pose {model}.rig.toml --json")).json())
}

#[test]
fn the_muzzle_and_the_sights_are_exact_however_a_gun_is_turned_and_scaled() {
    for matrix in (0..3).map(askew) {
        let folder = Folder::new();
        folder.write("it.obj", obj(&[RIFLE, &[MAGAZINE]].concat(), matrix));
        let (fit, pose) = fitted(&folder, "it");
        assert!(fit["kind"] == "rifle" && fit["sights"] == "notch" && fit["sights_sure"] == true, "{fit}");
        assert!(fit["parts"]["magazine"].is_array(), "{fit}");
        let from_world = (prop(&pose, "it") * Mat4::from(matrix)).inverse();
        let placed = |name: &str| from_world * world(&pose["props"]["it"]["points"][name]);
        for (name, place) in [("muzzle", [40.0, 600.0]), ("sight_rear", [80.0, 3.0]), ("sight_front", [80.0, 573.0])] {
            let miss = 1000.0 * origin(placed(name)) - vec3(0.0, place[0], place[1]);
            assert!(miss.truncate().length() < 0.2 && miss.z.abs() < 6.0, "{name} is {miss} mm off");
            let [up, ahead] = [placed(name).y_axis, placed(name).z_axis].map(|axis| axis.truncate().normalize());
            assert!(ahead.distance(Vec3::Z).max(up.distance(Vec3::Y)).to_degrees() < 0.05, "{name}: {ahead} {up}");
        }
    }
}

#[test]
fn fit_is_unsure_of_the_sights_of_a_gun_that_has_none() {
    let folder = Folder::new();
    folder.write("it.obj", obj(&RIFLE[..8], askew(0)));
    let fit = fitted(&folder, "it").0;
    assert!(fit["sure"] == true && fit["sights"] == "top-edge" && fit["sights_sure"] == false, "{fit}");
}

#[test]
fn what_else_is_in_a_file_changes_neither_the_hold_nor_the_size() {
    let spares = [shifted(MAGAZINE, [0, -200, 300]), shifted([[0; 3], [10, 10, 50]], [0, 0, 90_000])];
    let cases: [(&[Block], &[Block]); 3] =
        [(RIFLE, &spares), (SWORD, &[SCABBARD]), (SWORD, &[shifted(SCABBARD, [200, -150, 0])])];
    for (own, others) in cases {
        let folder = Folder::new();
        folder.write("alone.obj", obj(own, askew(1))).write("with.obj", obj(&[own, others].concat(), askew(1)));
        let [(alone, alone_pose), (with, with_pose)] = ["alone", "with"].map(|model| fitted(&folder, model));
        assert!(with["sure"] == true && with["kind"] == alone["kind"], "{with}");
        assert!(prop(&alone_pose, "alone").abs_diff_eq(prop(&with_pose, "with"), 1e-4), "{others:?}");
    }
}

#[test]
fn a_bullet_that_is_parked_far_away_does_not_move_the_camera() {
    let folder = Folder::new();
    let bullet = shifted([[0; 3], [10, 10, 50]], [90_000, 0, 0]);
    let covered = [RIFLE.to_vec(), [RIFLE, &[bullet]].concat()].map(|blocks| {
        folder.write("it.obj", obj(&blocks, Affine3A::IDENTITY));
        folder
            .run("shot demo:hero.glb --attach it.obj -o a.png --size 96x96 --quality low --background transparent")
            .exits(0);
        folder.image("a.png").pixels().filter(|pixel| pixel[3] > 0).count()
    });
    assert!(covered[0] > 300 && covered[0] == covered[1], "{covered:?}");
}

#[test]
fn the_off_hand_takes_a_second_grip() {
    let folder = Folder::new();
    folder.write("it.obj", obj(&[RIFLE, &[MAGAZINE, FOREGRIP]].concat(), Affine3A::IDENTITY));
    folder.run("fit demo:hero.glb it.obj -o a.rig.toml").exits(0);
    let engine = folder.run("export a.rig.toml --engine json").json();
    let wrist = point(&engine["props"]["it"]["off_hand"]["translation"]);
    // A hand under the barrel has its wrist far to one side, and one on the grip has it behind that.
    assert!(wrist.x.abs() < 0.05 && (-0.09..-0.02).contains(&wrist.y) && (0.15..0.26).contains(&wrist.z), "{wrist}");
}

#[test]
fn a_crossbow_without_a_grip_points_along_the_forearm() {
    let folder = Folder::new();
    folder.write("crossbow.obj", include_str!("crossbow.obj"));
    let (fit, pose) = fitted(&folder, "crossbow");
    assert_eq!(fit["kind"], "rifle");
    let muzzle = prop(&pose, "crossbow").inverse() * world(&pose["props"]["crossbow"]["points"]["muzzle"]);
    assert!(muzzle.z_axis.normalize().z > 0.999 && muzzle.y_axis.normalize().y > 0.999, "{muzzle}");
    // Its trigger hangs at Z = −0.13.
    let fist = prop(&pose, "crossbow").inverse().transform_point3(Hand::of_hero(&pose, "R").centre);
    assert!((-0.3..-0.13).contains(&fist.z) && fist.truncate().length() < 0.06, "{fist}");
}

#[test]
fn a_bottle_and_a_phone_are_held_by_their_bodies() {
    let bottle = [[[-36, 0, -36], [36, 200, 36]], [[-24, 200, -24], [24, 220, 24]], [[-14, 220, -14], [14, 300, 14]]];
    let phone = [[[-25, 0, -20], [25, 170, 20]], [[8, 170, -6], [20, 270, 6]]];
    for blocks in [&bottle[..], &phone] {
        let folder = Folder::new();
        folder.write("it.obj", obj(blocks, Affine3A::IDENTITY));
        let (fit, pose) = fitted(&folder, "it");
        let hand = Hand::of_hero(&pose, "R");
        let fist = prop(&pose, "it").inverse().transform_point3(hand.centre);
        let up = prop(&pose, "it").y_axis.truncate().normalize();
        assert!(fit["kind"] == "other" && (0.04..0.15).contains(&fist.y) && up.dot(hand.thumb) > 0.8, "{fit} {fist}");
    }
}
