use rigscope::glam::{Mat4, Quat, Vec3};
use serde_json::json;

use super::*;
use crate::audit::figure::*;
use crate::support::{assert_near, node, origin};

/// In one second the hips go 2 m ahead and 1 m to the left, turn by 90°, and bob on the way.
fn travelling(has_root_bone: bool, keys: &str) -> Folder {
    let mut gltf = figure();
    shift(&mut gltf, "go", HIPS, &[(0.0, [0.0; 3]), (0.5, [0.6, -0.1, 1.0]), (1.0, [1.0, 0.0, 2.0])]);
    gltf.keys("go", HIPS, "rotation", &[0.0, 1.0], &[0.0, 90.0].map(|degrees| turn(Vec3::Y, degrees)));
    if has_root_bone {
        let root = gltf.add("nodes", json!({ "name": "root", "children": [HIPS] }));
        let bind = gltf.floats(&[Mat4::IDENTITY.to_cols_array()]);
        gltf.add("skins", json!({ "joints": [root], "inverseBindMatrices": bind }));
    }
    let folder = scene("f.glb", &format!("fps = 30\n{keys}"));
    folder.write("f.glb", gltf.glb());
    folder
}

fn at(folder: &Folder, options: &str, name: &str) -> Mat4 {
    node(&pose(folder, &format!("--clip go {options}")), name)
}

#[test]
fn travel_is_taken_out_with_or_without_its_turn() {
    let quarter = Quat::from_rotation_y(90_f32.to_radians());
    for (turn, rotation) in [(false, quarter), (true, Quat::IDENTITY)] {
        let folder = travelling(true, &format!("root_motion.go = {{ mode = 'remove', turn = {turn} }}"));
        assert!(at(&folder, "--time 1", "hips").abs_diff_eq(Mat4::from_rotation_translation(rotation, Vec3::Y), 1e-4));
        assert_near(origin(at(&folder, "--time 1 --mirror", "hips")), Vec3::Y, 1e-4);
        assert_near(origin(at(&folder, "--time 1 --in-place", "hips")), Vec3::Y, 1e-4);
    }
    // The sway and the bob stay in the body.
    let folder = travelling(true, "root_motion.go.mode = 'remove'");
    assert_near(origin(at(&folder, "--time 0.5", "hips")), [0.1, 0.9, 0.0], 1e-4);
}

#[test]
fn travel_goes_to_the_root_bone_and_the_body_stays_where_it_was() {
    let kept = travelling(true, "");
    let moved = travelling(true, "root_motion.go = { mode = 'root', turn = true }");
    for options in ["--time 0.3", "--time 1", "--time 0.7 --mirror"] {
        assert!(at(&moved, options, "hand.R").abs_diff_eq(at(&kept, options, "hand.R"), 1e-4), "{options}");
    }
    let end = Mat4::from_rotation_translation(Quat::from_rotation_y(90_f32.to_radians()), Vec3::new(1.0, 0.0, 2.0));
    assert!(at(&moved, "--time 1", "root").abs_diff_eq(end, 1e-4));
    assert_near(origin(at(&moved, "--time 1 --mirror", "root")), [-1.0, 0.0, 2.0], 1e-4);
}

#[test]
fn a_rig_without_a_root_bone_gets_one_in_its_export() {
    let folder = travelling(false, "root_motion.go.mode = 'root'");
    folder.run("export s.toml -o out.glb").exits(0);
    let end = folder.run("pose out.glb --clip go --time 1 --json").json();
    assert_near(origin(node(&end, "root")), [1.0, 0.0, 2.0], 1e-4);
    assert_near(origin(node(&end, "hips")), [1.0, 1.0, 2.0], 1e-4);
}

#[test]
fn a_cut_from_the_middle_of_a_walk_starts_at_the_origin() {
    for (mode, end) in [("remove", Vec3::Y), ("root", Vec3::new(0.4, 1.0, 1.0))] {
        let folder = travelling(
            true,
            &format!("clips.late = {{ take = 'go', frames = [15, 30] }}\nroot_motion.late.mode = '{mode}'"),
        );
        let hips = |time: f32| origin(node(&pose(&folder, &format!("--clip late --time {time}")), "hips"));
        assert_near(hips(0.0), Vec3::Y * 0.9, 1e-4);
        assert_near(hips(0.5), end, 1e-4);
    }
}

/// The node `root` stands for 20 frames and then dashes 2 m, while the hips lean 0.2 m ahead of it and stay there.
fn dashing(root_is_joint: bool, keys: &str) -> Folder {
    let mut gltf = figure();
    let root = gltf.add("nodes", json!({ "name": "root", "children": [HIPS] }));
    if root_is_joint {
        let bind = gltf.floats(&[Mat4::IDENTITY.to_cols_array()]);
        gltf.add("skins", json!({ "joints": [root], "inverseBindMatrices": bind }));
    }
    let places = [[0.0; 3], [0.0; 3], [0.0, 0.3, 2.0], [0.0, 0.3, 2.0]];
    gltf.keys("go", root, "translation", &[0.0, 20.0 / 30.0, 1.0, 2.0], &places);
    shift(&mut gltf, "go", HIPS, &[(0.0, [0.0; 3]), (0.5, [0.0, 0.0, 0.2])]);
    let folder = scene("f.glb", &format!("fps = 30\n{keys}"));
    folder.write("f.glb", gltf.glb());
    folder
}

#[test]
fn travel_that_is_on_a_root_is_the_truth() {
    for root_is_joint in [true, false] {
        let removed = dashing(root_is_joint, "root_motion.go.mode = 'remove'");
        let kept = dashing(root_is_joint, "");
        for (frame, rise) in [(15.0, 0.0), (20.5, 0.015), (25.0, 0.15), (45.0, 0.3)] {
            for (folder, options) in [(&removed, ""), (&removed, "--mirror"), (&kept, "--in-place")] {
                let hips = origin(at(folder, &format!("--frame {frame} {options}"), "hips"));
                assert_near(hips, [0.0, 1.0 + rise, 0.2], 1e-4);
            }
        }
    }
    let rooted = dashing(
        true,
        "root_motion.go.mode = 'root'\nclips.late = { take = 'go', frames = [25, 60] }\nroot_motion.late.mode = 'root'",
    );
    assert_near(origin(at(&rooted, "--frame 20", "root")), Vec3::ZERO, 1e-4);
    assert_near(origin(at(&rooted, "--frame 30", "root")), [0.0, 0.3, 2.0], 1e-4);
    assert_near(origin(node(&pose(&rooted, "--clip late --frame 30"), "hips")), [0.0, 1.3, 1.2], 1e-4);
}

#[test]
fn going_head_over_heels_is_no_turn() {
    for (axis, yaw) in [(Vec3::Z, 0.0), (Vec3::X, 0.0), (Vec3::new(0.6, 0.0, 0.8), 0.0), (Vec3::Z, 90_f32)] {
        let mut gltf = figure();
        let times: Vec<f32> = (0..=30).map(|frame| frame as f32 / 30.0).collect();
        let tumble = |time: f32| Quat::from_axis_angle(axis, time * std::f32::consts::TAU);
        let turns: Vec<[f32; 4]> = times
            .iter()
            .map(|&time| (Quat::from_rotation_y(time * yaw.to_radians()) * tumble(time)).to_array())
            .collect();
        gltf.keys("go", HIPS, "rotation", &times, &turns);
        let folder = scene("f.glb", "root_motion.go = { mode = 'remove', turn = true }");
        folder.write("f.glb", gltf.glb());
        for time in [0.3, 0.5, 0.7, 1.0] {
            let hips = Quat::from_mat4(&at(&folder, &format!("--time {time}"), "hips"));
            assert!(hips.angle_between(tumble(time)) < 2_f32.to_radians(), "about {axis}, at {time} s: {hips}");
        }
    }
}
