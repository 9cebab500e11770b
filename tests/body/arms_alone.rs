//! Rigs that are only a pair of arms.

use std::f32::consts::FRAC_PI_2;

use rigscope::glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::support::fixture::Gltf;
use crate::support::*;

/// Bare bones of two arms that are held out ahead, with the palms down and a twist bone in each forearm.
#[derive(Clone, Copy)]
struct Arms {
    /// The length of a metre.
    unit: f32,
    /// From the shoulder to the wrist, and from there to the knuckles, in metres.
    length: f32,
    palm: f32,
    quarter_turns: f32,
    has_upper_arms: bool,
}

const PLAIN: Arms = Arms { unit: 1.0, length: 0.56, palm: 0.095, quarter_turns: 0.0, has_upper_arms: true };
const STOCKY: Arms = Arms { unit: 20.0, length: 0.45, palm: 0.12, quarter_turns: 1.0, ..PLAIN };

impl Arms {
    fn turn(self) -> Quat {
        Quat::from_rotation_y(self.quarter_turns * FRAC_PI_2)
    }

    /// The names tell a finder nothing: `a` is the left side, and its bones 0 to 2 are the shoulder, elbow and wrist.
    fn gltf(self) -> Gltf {
        let mut gltf = Gltf::new(json!([{ "name": "top", "rotation": self.turn().to_array(), "children": [] }]));
        let mut add = |name: String, parent: usize, step: Vec3| {
            let node = json!({ "name": name, "translation": (step * self.unit).to_array(), "children": [] });
            let node = gltf.add("nodes", node);
            gltf.json["nodes"][parent]["children"].as_array_mut().unwrap().push(node.into());
            node
        };
        for (side, sign) in [("a", 1.0), ("b", -1.0)] {
            let shoulder = Vec3::new(0.18 * sign, 1.4, 0.0);
            let [upper_arm, forearm] = [Vec3::new(0.0, -0.8, 0.6), Vec3::Z].map(|it| it * self.length / 2.0);
            let elbow = match self.has_upper_arms {
                true => {
                    let top = add(format!("{side}0"), 0, shoulder);
                    add(format!("{side}1"), top, upper_arm)
                }
                false => add(format!("{side}1"), 0, shoulder + upper_arm),
            };
            add(format!("{side}3"), elbow, forearm / 2.0);
            let wrist = add(format!("{side}2"), elbow, forearm);
            for (finger, [inward, ahead]) in
                [[0.35, 0.25], [0.33, 1.0], [0.11, 1.0], [-0.11, 1.0], [-0.33, 1.0]].into_iter().enumerate()
            {
                let mut bone =
                    add(format!("{side}{}0", finger + 1), wrist, Vec3::new(-inward * sign, 0.0, ahead) * self.palm);
                let step = if finger == 0 { Vec3::new(-0.7 * sign, 0.0, 0.7) } else { Vec3::Z } * 0.35 * self.palm;
                for joint in 1..3 {
                    bone = add(format!("{side}{}{joint}", finger + 1), bone, step);
                }
            }
        }
        let count = gltf.json["nodes"].as_array().unwrap().len();
        gltf.add("skins", json!({ "joints": (0..count).collect::<Vec<_>>() }));
        gltf
    }
}

fn names<'a>(info: &'a Value, nodes: &Value) -> Vec<&'a str> {
    let name = |node: &Value| info["nodes"][node.as_u64().unwrap() as usize]["name"].as_str().unwrap();
    nodes.as_array().unwrap().iter().map(name).collect()
}

fn step(pose: &Value, [from, to]: [&str; 2]) -> Vec3 {
    origin(node(pose, to)) - origin(node(pose, from))
}

#[test]
fn arms_hands_fingers_and_twist_bones_are_found_in_any_unit_and_heading() {
    for arms in [PLAIN, STOCKY, Arms { quarter_turns: 2.0, unit: 0.01, ..PLAIN }] {
        let info = Folder::new().write("arms.glb", arms.gltf().glb()).run("info arms.glb --json").json();
        let limbs = &info["limbs"];
        assert_eq!((&info["body"], &limbs["legs"]), (&json!(null), &json!([])));
        assert_eq!(names(&info, &limbs["arms"][0]["bones"]), ["a0", "a1", "a2"]);
        assert_eq!(names(&info, &limbs["arms"][1]["bones"]), ["b0", "b1", "b2"]);
        assert_eq!(names(&info, &limbs["arms"][1]["twist_bones"]), ["b3"]);
        assert_eq!(names(&info, &limbs["hands"][1]["fingers"]["thumb"]), ["b10", "b11", "b12"]);
        assert_eq!(names(&info, &limbs["hands"][0]["fingers"]["little"]), ["a50", "a51", "a52"]);
        assert_near(point(&limbs["eye"]) / arms.unit, [0.0, 1.58, 0.0], 0.04);
    }
}

#[test]
fn arms_may_start_at_the_elbow() {
    let arms = Arms { has_upper_arms: false, ..PLAIN };
    let info = Folder::new().write("arms.glb", arms.gltf().glb()).run("info arms.glb --json").json();
    assert_eq!(names(&info, &info["limbs"]["arms"][1]["bones"]), ["b1", "b2"]);
}

#[test]
fn a_prop_is_sized_by_the_hand_and_lies_in_it() {
    for arms in [PLAIN, STOCKY] {
        let folder = Folder::new();
        let fit =
            folder.write("arms.glb", arms.gltf().glb()).run("fit arms.glb demo:pistol.glb -o a.toml --json").json();
        let palms = fit["props"]["pistol"]["length"].as_f64().unwrap() as f32 / (arms.palm * arms.unit);
        assert!((1.6..3.2).contains(&palms), "{palms}");
        let pose = folder.run("pose a.toml --json").json();
        let knuckle = origin(node(&pose, "b30"));
        assert_near(origin(world(&pose["sockets"]["right_hand"])), knuckle, 0.5 * arms.palm * arms.unit);
    }
}

#[test]
fn a_humanoids_clip_plays_on_them() {
    let folder = Folder::new();
    folder.write("arms.glb", STOCKY.gltf().glb());
    let moment = "--clip punch_right --time 0.2 --json";
    let source = folder.run(&format!("pose demo:hero.glb {moment}")).json();
    let pose = folder.run(&format!("pose arms.glb --animations demo:hero.glb {moment}")).json();
    for (own, theirs) in [
        (["b0", "b1"], ["upper_arm.R", "forearm.R"]),
        (["b1", "b2"], ["forearm.R", "hand.R"]),
        (["a1", "a2"], ["forearm.L", "hand.L"]),
        (["b20", "b21"], ["index_1.R", "index_2.R"]),
    ] {
        assert_near(step(&pose, own).normalize(), STOCKY.turn() * step(&source, theirs).normalize(), 0.03);
    }
    assert!((step(&pose, ["b0", "b1"]).length() - STOCKY.unit * STOCKY.length / 2.0).abs() < 1e-3);
}

#[test]
fn clips_go_between_such_rigs_and_onto_a_humanoid() {
    let mut source = PLAIN.gltf();
    let elbow = source.json["nodes"].as_array().unwrap().iter().position(|node| node["name"] == "b1").unwrap();
    let turns = [Quat::IDENTITY, Quat::from_rotation_x(-0.8)].map(|turn| turn.to_array());
    source.keys("lift", elbow, "rotation", &[0.0, 1.0], &turns);
    let folder = Folder::new();
    folder.write("source.glb", source.glb()).write("arms.glb", STOCKY.gltf().glb());
    let played =
        |file: &str| folder.run(&format!("pose {file} --animations source.glb --clip lift --time 1 --json")).json();
    let forearm = Quat::from_rotation_x(-0.8) * Vec3::Z;
    let lifted = STOCKY.turn() * forearm * STOCKY.unit * STOCKY.length / 2.0;
    assert_near(step(&played("arms.glb"), ["b1", "b2"]), lifted, 0.01 * lifted.length());
    assert_near(step(&played("demo:hero.glb"), ["forearm.R", "hand.R"]).normalize(), forearm, 0.25);
}

#[test]
#[ignore = "needs ../shared"]
fn real_arms_are_found_and_play_each_others_clips() {
    let path = |file: &str| shared(&format!("harder/arms/{file}")).display().to_string();
    let [stride, reload, toastie] =
        ["stride/mannequinHandModel.fbx", "stride/Reload.fbx", "j-toastie/FpsRig.glb"].map(path);
    let of_stride = ["CATRigRArm1", "CATRigRArm2", "CATRigRArmPalm"];
    let of_toastie = ["UpperArm.R.001", "LowerArm.R.001", "Hand.R.001"];
    let folder = Folder::new();
    for (file, bones) in [(&stride, of_stride), (&reload, of_stride), (&toastie, of_toastie)] {
        let info = folder.run_with(["info", file, "--json"]).json();
        assert_eq!((&info["body"], &info["limbs"]["legs"]), (&json!(null), &json!([])));
        assert_eq!(names(&info, &info["limbs"]["arms"][1]["bones"]), bones);
    }
    let moment = ["--clip", "Armature|Reload", "--time", "1", "--json"];
    let source = folder.run_with(["pose", &toastie].iter().chain(&moment)).json();
    let pose = folder.run_with(["pose", &stride, "--animations", &toastie].iter().chain(&moment)).json();
    // The one holds its gun along +X, and the other along +Z.
    let forearm = Quat::from_rotation_y(-FRAC_PI_2) * step(&source, [of_toastie[1], of_toastie[2]]).normalize();
    assert_near(step(&pose, [of_stride[1], of_stride[2]]).normalize(), forearm, 0.02);
}
