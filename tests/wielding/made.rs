//! Weapons that no built-in one stands for, which are put together here from boxes and prisms.

use std::f32::consts::TAU;
use std::fmt::Write;

use rigscope::glam::{Mat4, Quat, Vec2, Vec3, vec3};
use serde_json::Value;

use super::acting::{self, Arm};
use super::real::ADULT;
use super::{degrees, faults};
use crate::audit::figure::cuboid;
use crate::support::{Folder, node, origin, points, shared, world};

/// The corners of the triangles of a convex outline that is drawn out along Z.
fn prism(outline: &[Vec2], [from, to]: [f32; 2]) -> Vec<[f32; 3]> {
    let mut corners = Vec::new();
    for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let side = [a.extend(from), b.extend(from), b.extend(to), a.extend(from), b.extend(to), a.extend(to)];
        let ends = [[outline[0], b, a].map(|it| it.extend(from)), [outline[0], a, b].map(|it| it.extend(to))];
        corners.extend(side.iter().chain(ends.as_flattened()).map(Vec3::to_array));
    }
    corners
}

/// An upright loop on the −Z side of a shield, of this half length.
fn strap(x: f32, half: f32) -> Vec<[f32; 3]> {
    let posts = [-half, half].map(|y| cuboid([x, 0.05 + y, -0.03], [0.015, 0.005, 0.03]));
    [cuboid([x, 0.05, -0.06], [0.015, half, 0.004]), posts.concat()].concat()
}

/// Writes a weapon, and a scene `a.toml` that has it as `weapon`. `top` are the scene's first keys.
fn write(folder: &Folder, name: &str, parts: &[Vec<[f32; 3]>], top: &str, keys: &str) {
    let mut text = String::new();
    for triangle in parts.concat().chunks(3) {
        for [x, y, z] in triangle {
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        text += "f -3 -2 -1\n";
    }
    folder.write(name, text);
    folder.write("a.toml", format!("format = 1\n{top}\n[props.weapon]\nuse = '{name}'\n{keys}"));
}

const HERO: &str = "model = 'demo:hero.glb'";

fn posed(folder: &Folder, arguments: &str) -> (Value, Mat4) {
    let pose = folder.run(&format!("pose a.toml {arguments} --json")).json();
    let weapon = world(&pose["props"]["weapon"]);
    (pose, weapon)
}

#[test]
#[ignore = "needs ../shared"]
fn a_long_tube_lies_on_the_shoulder_of_one_who_stoops_and_the_head_looks_along_it() {
    let folder = Folder::new();
    let ring: Vec<Vec2> = (0..10).map(|step| 0.024 * Vec2::from_angle(step as f32 * TAU / 10.0)).collect();
    let grip = cuboid([0.0, -0.075, 0.0], [0.015, 0.06, 0.022]);
    let trigger = cuboid([0.0, -0.035, 0.045], [0.003, 0.014, 0.003]);
    let top = format!("model = {:?}\naim = [0.0, 1.0, 40.0]", shared(ADULT));
    write(&folder, "launcher.obj", &[prism(&ring, [-0.65, 0.45]), grip, trigger], &top, "");
    let (standing, _) = posed(&folder, "--bind-pose");
    for clip in ["Crouch_Idle_Loop", "Jog_Fwd_Loop"] {
        let (pose, weapon) = posed(&folder, &format!("--clip {clip} --frame 6"));
        let [head, shoulder] = ["DEF-head", "DEF-upper_arm.R"].map(|bone| node(&pose, bone));
        let bore = origin(weapon);
        assert!(bore.y > origin(shoulder).y + 0.04 && bore.x < origin(head).x - 0.08, "{clip}: {bore}");
        let gaze = (head * node(&standing, "DEF-head").inverse()).transform_vector3(Vec3::Z);
        assert!(degrees(gaze, Vec3::Z) < 10.0, "{clip}: {gaze}");
    }
}

#[test]
fn a_gun_that_hangs_from_its_grip_is_aimed_from_the_hip_with_the_off_hand_on_top() {
    let folder = Folder::new();
    let ring =
        |radius: f32| (0..10).map(|step| radius * Vec2::from_angle(step as f32 * TAU / 10.0)).collect::<Vec<_>>();
    let [motor, barrels] = [prism(&ring(0.08), [0.09, 0.4]), prism(&ring(0.05), [0.4, 0.85])];
    let [grip, bracket] =
        [cuboid([0.0, 0.11, 0.0], [0.015, 0.06, 0.018]), cuboid([0.0, 0.045, 0.05], [0.017, 0.01, 0.07])];
    write(&folder, "minigun.obj", &[motor, barrels, grip, bracket], &format!("{HERO}\naim = [0.0, 1.0, 40.0]"), "");
    let (pose, weapon) = posed(&folder, "--clip idle --frame 0");
    let [shoulder, hand] = ["upper_arm.R", "hand.R"].map(|bone| origin(node(&pose, bone)));
    assert!(degrees(weapon.transform_vector3(Vec3::Z), Vec3::Z) < 2.0 && weapon.y_axis.y > 0.0, "{weapon}");
    assert!(origin(weapon).y < hand.y && hand.y < shoulder.y - 0.15, "{} {hand} {shoulder}", origin(weapon));
    let off_hand = weapon.inverse().transform_point3(origin(node(&pose, "hand.L")));
    assert!(off_hand.y > 0.05 && (0.1..0.5).contains(&off_hand.z), "{off_hand}");
}

#[test]
fn a_shield_with_two_like_straps_has_its_point_down_on_either_arm() {
    let folder = Folder::new();
    let outline = [[0.0, -0.38], [0.2, -0.15], [0.26, 0.28], [-0.26, 0.28], [-0.2, -0.15]].map(Vec2::from);
    for (halves, hand) in [[0.07, 0.075], [0.075, 0.07]].into_iter().flat_map(|it| [(it, "left"), (it, "right")]) {
        let parts = [prism(&outline, [0.0, 0.02]), strap(-0.11, halves[0]), strap(0.11, halves[1])];
        write(&folder, "heater.obj", &parts, HERO, &format!("hand = '{hand}'"));
        let top = posed(&folder, "--clip walk").1.transform_vector3(Vec3::Y);
        assert!(degrees(top, Vec3::Y) < 45.0, "{halves:?} {hand}: {top}");
    }
}

#[test]
fn a_tall_shield_stays_upright_on_an_arm_that_pumps_in_a_run() {
    let folder = Folder::new();
    let pumping = |time: f32| {
        let turn = Quat::from_rotation_x(0.8 * (TAU * time).sin());
        Arm { upper: turn * Vec3::new(0.3, -1.0, 0.0), forearm: turn * Vec3::Z, thumb: turn * Vec3::Y }
    };
    folder.write("sprint.bvh", acting::clip(|time| [pumping(time), Arm::hanging(-1.0)]));
    let parts = [cuboid([0.0, 0.0, 0.01], [0.22, 0.42, 0.01]), strap(-0.11, 0.07), strap(0.11, 0.08)];
    write(&folder, "tower_shield.obj", &parts, &format!("{HERO}\nanimations = ['sprint.bvh']"), "");
    for time in [0.25, 0.75] {
        let top = posed(&folder, &format!("--clip sprint --time {time}")).1.transform_vector3(Vec3::Y).normalize();
        assert!(top.y.abs() > 0.9, "{time}: {top}");
    }
}

/// At rest: the least and the greatest Z, in the weapon's model, of the skin around a hand's bone.
fn depths_of_hand(folder: &Folder, bone: &str) -> [f32; 2] {
    let (pose, weapon) = posed(folder, "--vertices");
    let skin = pose["meshes"].as_array().unwrap().iter().flat_map(|mesh| points(&mesh["positions"]));
    let hand = skin.filter(|point| point.distance(origin(node(&pose, bone))) < 0.2);
    let depths = hand.map(|point| weapon.inverse().transform_point3(point).z);
    depths.fold([f32::MAX, f32::MIN], |[least, most], depth| [least.min(depth), most.max(depth)])
}

#[test]
fn a_shield_without_a_handle_lies_on_the_fist_with_its_spine_to_the_front() {
    let folder = Folder::new();
    let oval: Vec<Vec2> =
        (0..16).map(|step| Vec2::from_angle(step as f32 * TAU / 16.0) * Vec2::new(0.3, 0.55)).collect();
    let foot = [[0.0, -0.54], [0.05, 0.0], [0.0, 0.54], [-0.05, 0.0]].map(|[x, y]| [x, y, 0.01]);
    let spine = (0..4).flat_map(|side| [foot[side], foot[(side + 1) % 4], [0.0, 0.0, 0.085]]).collect();
    write(&folder, "shield.obj", &[prism(&oval, [0.0, 0.01]), spine], HERO, "");
    let [_, foremost] = depths_of_hand(&folder, "hand.L");
    assert!((-0.02..0.01).contains(&foremost), "{foremost}");
    assert_eq!(faults(&folder, "a.toml --clip walk", "weapon"), [""; 0]);
}

#[test]
fn fingers_on_a_solid_handle_stay_behind_a_thin_shield() {
    let folder = Folder::new();
    let parts = [cuboid([0.0, 0.0, 0.003], [0.3, 0.33, 0.003]), cuboid([0.0, 0.0, -0.015], [0.02, 0.12, 0.015])];
    write(&folder, "shield.obj", &parts, HERO, "");
    assert_eq!(faults(&folder, "a.toml --clip walk", "weapon"), [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn a_thin_shield_covers_a_fist_whose_bone_for_props_is_off_its_middle() {
    let folder = Folder::new();
    let top = format!("model = {:?}", shared("corpus/kaykit/characters/Knight.glb"));
    write(&folder, "shield.obj", &[cuboid([0.0, 0.0, 0.003], [0.3, 0.33, 0.003])], &top, "");
    let [hindmost, foremost] = depths_of_hand(&folder, "hand.l");
    assert!(foremost < 0.006 || hindmost > 0.0, "{hindmost} {foremost}");
}

#[test]
fn a_tall_shield_blocks_upright_whichever_way_its_handle_runs() {
    let folder = Folder::new();
    folder.write("block.bvh", acting::punching_block());
    let upright = strap(0.0, 0.07);
    let across = upright.iter().map(|&[x, y, z]| [0.05 - y, x, z]).collect();
    for handle in [upright, across] {
        let parts = [cuboid([0.0, 0.0, 0.01], [0.22, 0.45, 0.01]), handle];
        write(&folder, "tower_shield.obj", &parts, &format!("{HERO}\nanimations = ['block.bvh']"), "");
        let shield = posed(&folder, "--clip block --time 0.5").1;
        let [top, face] = [Vec3::Y, Vec3::Z].map(|axis| shield.transform_vector3(axis).normalize());
        assert!(top.y.abs() > 0.9 && degrees(face, Vec3::Z) < 30.0, "{top} {face}");
    }
}

#[test]
fn an_axe_that_is_too_heavy_to_hold_out_is_carried_upright() {
    let folder = Folder::new();
    let head = [[0.0, 1.12], [0.22, 1.04], [0.22, 1.32], [0.0, 1.24]].map(Vec2::from);
    let parts = [cuboid([0.0, 0.65, 0.0], [0.016, 0.65, 0.016]), prism(&head, [-0.01, 0.01])];
    write(&folder, "axe.obj", &parts, HERO, "kind = 'hafted'");
    let haft = posed(&folder, "--clip walk").1.transform_vector3(Vec3::Y);
    assert!(degrees(haft, Vec3::Y) < 30.0, "{haft}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_tall_shield_is_made_to_fit_under_a_toys_chin() {
    let folder = Folder::new();
    let parts = [cuboid([0.0, 0.0, 0.01], [0.22, 0.42, 0.01]), strap(-0.11, 0.07), strap(0.11, 0.08)];
    write(&folder, "tower_shield.obj", &parts, &format!("model = {:?}", shared(super::builds::KNIGHT)), "");
    let (pose, weapon) = posed(&folder, "");
    let height = weapon.transform_vector3(Vec3::Y * 0.84).length();
    let neck = origin(node(&pose, "head")).y;
    assert!((0.6 * neck..0.9 * neck).contains(&height), "{height} {neck}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_pointed_shield_that_is_no_higher_than_wide_stays_upright_in_a_guard() {
    let folder = Folder::new();
    let arm = Arm { upper: vec3(0.1, -0.6, 1.0), forearm: vec3(0.0, 1.0, 0.1), thumb: Vec3::X };
    folder.write("shield_idle.bvh", acting::clip(|_| [arm, Arm::hanging(-1.0)]));
    let outline = [[0.0, -0.3], [0.2, -0.12], [0.28, 0.28], [-0.28, 0.28], [-0.2, -0.12]].map(Vec2::from);
    let parts = [prism(&outline, [0.0, 0.02]), strap(-0.11, 0.07), strap(0.11, 0.08)];
    for model in [HERO.to_owned(), format!("model = {:?}", shared(super::builds::KNIGHT))] {
        write(&folder, "heater.obj", &parts, &format!("{model}\nanimations = ['shield_idle.bvh']"), "");
        let top = posed(&folder, "--clip shield_idle --time 0.5").1.transform_vector3(Vec3::Y);
        assert!(degrees(top, Vec3::Y) < 45.0, "{model}: {top}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_persons_mace_is_not_taken_for_one_that_was_made_for_a_large_toy() {
    let folder = Folder::new();
    let parts = [cuboid([0.0, 0.31, 0.0], [0.019, 0.31, 0.019]), cuboid([0.0, 0.66, 0.0], [0.045, 0.05, 0.045])];
    write(&folder, "mace.obj", &parts, &format!("model = {:?}", shared(super::builds::KNIGHT)), "");
    // He is 2.4 m tall, and his hands are outsize.
    let scale = posed(&folder, "").1.y_axis.length();
    assert!(scale > 1.3, "{scale}");
}
