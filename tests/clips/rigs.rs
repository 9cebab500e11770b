//! Rigs and files of clips as real tools export them, each on a small file in `tests/fixtures/faults`.

use std::f32::consts::PI;
use std::path::Path;

use rigscope::glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::support::fixture::Gltf;
use crate::support::*;

/// A folder with copies of a fault's files.
fn fault(name: &str) -> Folder {
    let folder = Folder::new();
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/faults").join(name);
    for file in std::fs::read_dir(files).unwrap().map(Result::unwrap) {
        folder.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    folder
}

fn edit(folder: &Folder, file: &str, change: impl FnOnce(&mut Gltf)) {
    let mut gltf = Gltf::from_glb(&std::fs::read(folder.path(file)).unwrap());
    change(&mut gltf);
    folder.write(file, gltf.glb());
}

fn index(gltf: &Gltf, name: &str) -> usize {
    gltf.json["nodes"].as_array().unwrap().iter().position(|node| node["name"] == name).unwrap()
}

fn set_rotation(gltf: &mut Gltf, name: &str, rotation: Quat) {
    let node = index(gltf, name);
    gltf.json["nodes"][node]["rotation"] = json!(rotation.to_array());
}

fn add_child(gltf: &mut Gltf, parent: &str, child: Value) -> usize {
    let child = gltf.add("nodes", child);
    let parent = index(gltf, parent);
    let children = gltf.json["nodes"][parent].as_object_mut().unwrap().entry("children").or_insert(json!([]));
    children.as_array_mut().unwrap().push(child.into());
    child
}

/// Takes the names from the bones, and gives them numbers.
fn unname(gltf: &mut Gltf) {
    for (number, node) in gltf.json["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
        node["name"] = format!("n{number}").into();
    }
}

/// `hero.glb` in a file's only clip.
fn played(folder: &Folder, file: &str, moment: &str) -> Value {
    let clip = file.split('.').next().unwrap();
    folder.run(&format!("pose hero.glb --animations {file} --clip {clip} {moment} --vertices --json")).json()
}

fn at_rest(folder: &Folder) -> Value {
    folder.run("pose hero.glb --vertices --json").json()
}

fn place(pose: &Value, bone: &str) -> Vec3 {
    origin(node(pose, bone))
}

fn direction(pose: &Value, from: &str, to: &str) -> Vec3 {
    (place(pose, to) - place(pose, from)).normalize()
}

fn rotation(matrix: Mat4) -> Quat {
    matrix.to_scale_rotation_translation().1
}

fn vertices(pose: &Value, mesh: usize) -> Vec<Vec3> {
    points(&pose["meshes"][mesh]["positions"])
}

#[track_caller]
fn assert_degrees(angle: f32, expected: f32, tolerance: f32) {
    assert!((angle.to_degrees() - expected).abs() <= tolerance, "{}° is not {expected}°", angle.to_degrees());
}

const LOOSE_BONES: [[&str; 2]; 5] = [
    ["pelvis.L", "Hips"],
    ["pelvis.R", "Hips"],
    ["LeftShoulder", "Chest"],
    ["RightShoulder", "Chest"],
    ["nose", "Head"],
];

#[test]
fn deform_bones_on_the_root_go_with_the_part_that_they_lie_in() {
    let folder = fault("loose-deform-bones");
    let rest = at_rest(&folder);
    let mut places = Vec::new();
    edit(&folder, "hero.glb", |gltf| places.extend(LOOSE_BONES.map(|pair| pair.map(|name| index(gltf, name)))));
    for is_named in [true, false] {
        if !is_named {
            edit(&folder, "hero.glb", unname);
        }
        let pose = played(&folder, "walk.bvh", "--time 1");
        for &[bone, part] in &places {
            let on_part = |pose: &Value| origin(world(&pose["nodes"][part]).inverse() * world(&pose["nodes"][bone]));
            assert!(origin(world(&pose["nodes"][part])).z > 1.0);
            assert_near(on_part(&pose), on_part(&rest), 0.002);
        }
    }
}

#[test]
fn a_collar_bone_that_its_arm_does_not_hang_from_has_its_role() {
    let info = fault("loose-deform-bones").run("info hero.glb --json").json();
    let bone = info["body"]["bones"]["leftShoulder"].as_u64().unwrap() as usize;
    assert_eq!(info["nodes"][bone]["name"], "LeftShoulder");
}

#[track_caller]
fn assert_coat_is_on(pose: &Value) {
    let body = vertices(pose, 0);
    assert!(body.iter().all(|vertex| vertex.z > 0.5));
    for vertex in vertices(pose, 1) {
        assert!(body.iter().any(|other| other.distance(vertex) < 0.03), "{vertex}");
    }
}

#[test]
fn a_garment_on_its_own_copy_of_the_skeleton_goes_with_the_body() {
    let folder = fault("second-skeleton");
    assert_coat_is_on(&played(&folder, "walk.bvh", "--time 1"));
    assert_coat_is_on(&played(&folder, "walk.bvh", "--time 1 --retarget never"));
    edit(&folder, "hero.glb", unname);
    assert_coat_is_on(&played(&folder, "walk.bvh", "--time 1"));
}

#[test]
fn such_a_copy_may_hang_from_a_bone_of_the_body() {
    let folder = fault("second-skeleton");
    edit(&folder, "hero.glb", |gltf| {
        let [hips, armature] = ["Hips", "CoatArmature"].map(|name| index(gltf, name));
        gltf.json["scenes"][0]["nodes"].as_array_mut().unwrap().retain(|top| *top != armature);
        gltf.json["nodes"][hips]["children"].as_array_mut().unwrap().push(armature.into());
        gltf.json["nodes"][armature]["translation"] = json!([0.0, -0.91, 0.0]);
    });
    assert_coat_is_on(&played(&folder, "walk.bvh", "--time 1"));
}

#[test]
fn a_second_character_beside_the_first_stays_where_it_is() {
    let folder = fault("second-skeleton");
    edit(&folder, "hero.glb", |gltf| {
        let armature = index(gltf, "CoatArmature");
        gltf.json["nodes"][armature]["translation"] = json!([1.2, 0.0, 0.0]);
    });
    assert_eq!(vertices(&played(&folder, "walk.bvh", "--time 1"), 1), vertices(&at_rest(&folder), 1));
}

#[test]
fn check_reports_a_weighted_bone_that_a_clip_leaves_behind() {
    let folder = fault("second-skeleton");
    let left_behind = |options: &str| -> Vec<Value> {
        let report = folder.run(&format!("check hero.glb {options} --json")).json();
        report["findings"].as_array().unwrap().iter().filter(|it| it["code"] == "bone-left-behind").cloned().collect()
    };
    assert_eq!(left_behind("--animations walk.bvh"), Vec::<Value>::new());

    let step = |gltf: &mut Gltf, hips: usize| {
        gltf.keys("step", hips, "translation", &[0.0, 1.0], &[[0.0, 0.91, 0.0], [0.0, 0.91, 0.7]]);
    };
    edit(&folder, "hero.glb", |gltf| step(gltf, index(gltf, "Hips")));
    let findings = left_behind("");
    assert_eq!((findings.len(), &findings[0]["clip"]), (1, &json!("step")));
    assert!((findings[0]["metres"].as_f64().unwrap() - 0.7).abs() < 0.03, "{}", findings[0]);

    edit(&folder, "hero.glb", |gltf| {
        let nodes = gltf.json["nodes"].as_array().unwrap();
        step(gltf, nodes.iter().rposition(|node| node["name"] == "Hips").unwrap());
    });
    assert_eq!(left_behind(""), Vec::<Value>::new());
}

#[test]
fn a_pelvis_beside_the_spine_turns_the_hips() {
    let pose = played(&fault("pelvis-beside-spine"), "sway.bvh", "--time 1");
    assert_near(direction(&pose, "RightUpLeg", "LeftUpLeg"), [0.866, 0.0, -0.5], 0.02);
    assert_near(direction(&pose, "RightShoulder", "LeftShoulder"), Vec3::X, 0.02);
}

#[test]
fn a_hand_of_a_thumb_and_one_finger_keeps_its_wrist_straight() {
    let pose = played(&fault("two-finger-palm"), "stand.bvh", "--time 0");
    for side in ["Left", "Right"] {
        let [forearm, hand] = ["ForeArm", "Hand"].map(|bone| rotation(node(&pose, &format!("{side}{bone}"))));
        assert_degrees(forearm.angle_between(hand), 0.0, 10.0);
    }
}

#[test]
fn a_twist_bone_does_not_flip_when_the_palm_turns_past_half_a_turn() {
    let folder = fault("twist-wrap");
    let [before, after] = [14, 15].map(|frame| played(&folder, "offer.bvh", &format!("--frame {frame}")));
    let step = |bone: &str| rotation(node(&before, bone)).angle_between(rotation(node(&after, bone)));
    assert!(step("LeftForeArmTwist") < step("LeftHand"), "{}", step("LeftForeArmTwist"));
    let roll = rotation(node(&after, "LeftForeArm")).angle_between(rotation(node(&after, "LeftForeArmTwist")));
    assert_degrees(roll, 90.0, 10.0);
}

#[test]
fn a_rig_that_is_bound_facing_one_way_and_rests_facing_the_other_faces_as_it_rests() {
    let folder = fault("bvh-bone-axes-knees");
    edit(&folder, "hero.glb", |gltf| {
        set_rotation(gltf, "Hips", Quat::from_rotation_y(PI - 0.2) * Quat::from_rotation_x(0.1));
        set_rotation(gltf, "LeftArm", Quat::from_rotation_z(-1.2));
        set_rotation(gltf, "RightUpLeg", Quat::from_rotation_x(-0.5));
        let hips = index(gltf, "Hips");
        gltf.json["nodes"][hips]["translation"] = json!([0.0, 0.91, 0.0]);
        let root = gltf.add("nodes", json!({ "name": "root", "children": [hips] }));
        let tops = gltf.json["scenes"][0]["nodes"].as_array_mut().unwrap();
        *tops.iter_mut().find(|top| **top == hips).unwrap() = root.into();
    });
    assert_near(point(&folder.run("info hero.glb --json").json()["body"]["facing"]), Vec3::NEG_Z, 1e-3);
    let pose = played(&folder, "walk.bvh", "--time 1");
    assert_near(direction(&pose, "RightUpLeg", "LeftUpLeg"), Vec3::NEG_X, 0.02);
    assert!(place(&pose, "Hips").z < -1.0);
}

#[test]
fn a_clip_that_was_saved_in_a_guard_keeps_its_heading() {
    for quarters in 0..4 {
        let folder = fault("posed-rest-heading");
        edit(&folder, "advance.glb", |gltf| {
            let turn = Quat::from_rotation_y(quarters as f32 * PI / 2.0).to_array();
            let holder = json!({ "rotation": turn, "scale": [100, 100, 100], "children": [index(gltf, "Hips")] });
            gltf.json["scenes"][0]["nodes"] = json!([gltf.add("nodes", holder)]);
        });
        let hips = place(&played(&folder, "advance.glb", "--time 1"), "Hips");
        assert_near(hips.with_y(0.0), [0.0, 0.0, 0.96], 0.02);
    }
}

#[test]
fn a_clip_that_was_saved_in_a_crouch_stands_straight_where_its_own_rig_does() {
    let folder = fault("posed-rest-head");
    let without_tip = |gltf: &mut Gltf| {
        let head = index(gltf, "Head");
        gltf.json["nodes"][head].as_object_mut().unwrap().remove("children");
    };
    let changes: [&dyn Fn(&mut Gltf); 3] = [&|_| {}, &without_tip, &unname];
    for change in changes {
        edit(&folder, "rise.glb", change);
        let pose = played(&folder, "rise.glb", "--time 1");
        for [from, to] in [["Head", "Head_end"], ["Hips", "Neck"]] {
            assert_degrees(direction(&pose, from, to).angle_between(Vec3::Y), 0.0, 5.0);
        }
    }
}

#[test]
fn a_bone_without_keys_stays_as_the_file_of_the_clip_has_it() {
    let pose = played(&fault("unkeyed-bones"), "duck.glb", "--time 1");
    assert_near(place(&pose, "LeftHand"), [0.37, 0.74, 0.08], 0.01);
}

#[test]
fn a_capture_whose_offsets_lie_along_the_bones_keeps_its_knees() {
    let pose = played(&fault("bvh-bone-axes-knees"), "walk.bvh", "--time 1");
    let [thigh, shin] = [["RightUpLeg", "RightLeg"], ["RightLeg", "RightFoot"]].map(|[a, b]| direction(&pose, a, b));
    assert_degrees(thigh.angle_between(shin), 5.0, 10.0);
    assert!((place(&pose, "Hips").y - 0.909).abs() < 0.01, "{}", place(&pose, "Hips"));
}

#[test]
fn such_a_capture_is_retargeted_even_if_it_lies_in_every_frame() {
    let pose = played(&fault("bvh-bone-axes-lying"), "lie.bvh", "--time 1");
    assert_near(direction(&pose, "Hips", "Neck"), Vec3::NEG_Z, 0.05);
    assert_near(direction(&pose, "LeftLeg", "LeftFoot"), [0.0, -0.26, 0.97], 0.1);
}

#[test]
fn a_clip_that_hangs_above_the_floor_of_its_file_is_not_put_down() {
    let pose = played(&fault("hanging-clip"), "hang.glb", "--time 0.5");
    let lowest = vertices(&pose, 0).iter().map(|vertex| vertex.y).fold(f32::INFINITY, f32::min);
    assert!((lowest - 0.45).abs() < 0.08, "{lowest}");
}

#[test]
fn a_weapon_bone_turns_and_slides_in_the_hand_as_the_sources_does() {
    let folder = fault("hanging-clip");
    edit(&folder, "hero.glb", |gltf| {
        let axes = Quat::from_rotation_x(1.0).to_array();
        let socket = json!({ "name": "socket.R", "translation": [-0.07, -0.02, 0.0], "rotation": axes });
        add_child(gltf, "RightHand", socket);
    });
    edit(&folder, "hang.glb", |gltf| {
        let bone = add_child(gltf, "RightHand", json!({ "name": "weapon", "translation": [-0.08, -0.02, 0.0] }));
        gltf.keys(
            "hang",
            bone,
            "rotation",
            &[0.0, 0.5],
            &[Quat::IDENTITY, Quat::from_rotation_y(2.0)].map(|it| it.to_array()),
        );
        gltf.keys("hang", bone, "translation", &[0.0, 0.5], &[[-0.08, -0.02, 0.0], [-0.08, -0.02, 0.1]]);
    });
    let in_hand = |pose: &Value| node(pose, "RightHand").inverse() * node(pose, "socket.R");
    let [start, end] = ["--time 0", "--time 0.5"].map(|moment| in_hand(&played(&folder, "hang.glb", moment)));
    assert!(start.abs_diff_eq(in_hand(&at_rest(&folder)), 1e-3));
    // Both rest in a T, and the character's hand has the model's axes.
    let axes = rotation(node(&folder.run("pose hang.glb --json").json(), "RightHand"));
    assert_near((rotation(end) * rotation(start).inverse()).to_scaled_axis(), axes * Vec3::Y * 2.0, 0.05);
    assert_near(origin(end) - origin(start), axes * Vec3::Z * 0.0907, 0.005);
}

#[test]
fn a_wielded_sword_stays_in_the_fist_and_the_arm_makes_a_turn_that_a_wrist_can() {
    let folder = fault("hanging-clip");
    edit(&folder, "hang.glb", |gltf| {
        let bone = add_child(gltf, "RightHand", json!({ "name": "weapon", "translation": [-0.08, -0.02, 0.0] }));
        gltf.keys("hang", bone, "rotation", &[0.0], &[Quat::from_rotation_y(0.5).to_array()]);
    });
    let scene = "format = 1\nmodel = 'hero.glb'\nanimations = ['hang.glb']\nprops.sword.use = 'demo:sword.glb'\n";
    folder.write("a.toml", format!("{scene}actions.hang.does = 'block'"));
    folder.write("b.toml", format!("{scene}actions.hang.wield = false"));
    let [rest, wielded, loose] = ["a.toml", "a.toml --clip hang --time 0.5", "b.toml --clip hang --time 0.5"]
        .map(|arguments| folder.run(&format!("pose {arguments} --json")).json());
    let sword = |pose: &Value| world(&pose["props"]["sword"]);
    let in_hand = |pose: &Value| node(pose, "RightHand").inverse() * sword(pose);
    assert!(in_hand(&wielded).abs_diff_eq(in_hand(&rest), 1e-3) && !in_hand(&loose).abs_diff_eq(in_hand(&rest), 0.1));
    assert_degrees(rotation(sword(&wielded)).angle_between(rotation(sword(&loose))), 0.0, 8.0);
}

#[test]
fn a_prop_gets_that_motion_in_a_hand_without_such_a_bone() {
    let folder = fault("hanging-clip");
    edit(&folder, "hang.glb", |gltf| {
        let bone = add_child(gltf, "RightHand", json!({ "name": "weapon", "translation": [-0.08, -0.02, 0.0] }));
        let turns = [Quat::IDENTITY, Quat::from_rotation_y(2.0)].map(|turn| turn.to_array());
        gltf.keys("hang", bone, "rotation", &[0.0, 0.5], &turns);
    });
    let scene = "format = 1\nmodel = 'hero.glb'\nanimations = ['hang.glb']\n[props.sword]\nuse = 'demo:sword.glb'";
    folder.write("a.toml", scene).run("export a.toml -o a.glb").exits(0);
    let pose = |file: &str, moment: &str| folder.run(&format!("pose {file} --clip hang {moment} --json")).json();
    let in_hand = |pose: &Value, hand: &str| node(pose, hand).inverse() * world(&pose["props"]["sword"]);
    let [start, end] = ["--time 0", "--time 0.5"].map(|moment| in_hand(&pose("a.toml", moment), "RightHand"));
    // Both rest in a T, and the character's hand has the model's axes.
    let axis = rotation(node(&folder.run("pose hang.glb --json").json(), "RightHand")) * Vec3::Y;
    let turn = (rotation(end) * rotation(start).inverse()).to_scaled_axis();
    assert_degrees(turn.length(), 2.0_f32.to_degrees(), 1.0);
    assert_degrees(turn.angle_between(axis), 0.0, 15.0);

    let tip = Vec3::Z * 50.0;
    let [plain, mirrored] =
        ["--time 0.5", "--time 0.5 --mirror"].map(|it| world(&pose("a.toml", it)["props"]["sword"]));
    assert_near(mirrored.transform_point3(tip), plain.transform_point3(tip).reflect(Vec3::X), 0.005);
    assert!(node(&pose("a.glb", "--time 0.5"), "sword").abs_diff_eq(plain, 1e-3));
}

#[test]
#[ignore = "needs ../shared"]
fn rigify_exports_stay_whole_in_a_capture() {
    let walk = shared("samples/bvh/cmu_12_01_walk.bvh");
    for file in ["deform_only", "full", "bad_weights"] {
        let model = shared(&format!("harder/humanoids/rigify/{file}.glb"));
        let pose = |options: &str| {
            let files = ["pose".as_ref(), model.as_os_str(), "--animations".as_ref(), walk.as_os_str()];
            Folder::new().run_with(files.into_iter().chain(options.split(' ').map(AsRef::as_ref))).json()
        };
        let [rest, walking] = ["--json", "--json --clip cmu_12_01_walk --time 3"].map(pose);
        for [bone, part] in
            [["DEF-pelvis.L", "DEF-spine"], ["DEF-breast.R", "DEF-spine.003"], ["DEF-shoulder.L", "DEF-spine.003"]]
        {
            let on_part = |pose: &Value| origin(node(pose, part).inverse() * node(pose, bone));
            assert_near(on_part(&walking), on_part(&rest), 0.002);
        }
    }
}
