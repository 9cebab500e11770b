//! `repair` on real characters. With `--nocapture` it prints the figures that docs/fixing.md gives.

use std::collections::BTreeSet;

use rigscope::{Moment, Scene};

use super::*;
use crate::support::shared;

/// A character with some files of clips and some props, each on a bone or else fitted. Paths are in `shared`.
struct Case {
    model: &'static str,
    clips: &'static [&'static str],
    props: &'static [(&'static str, Option<&'static str>)],
}

const fn plain(model: &'static str) -> Case {
    Case { model, clips: &[], props: &[] }
}

const KNIGHT: &str = "corpus/kaykit/characters/Knight.glb";
const ROCKETBOX: &str = "samples/humanoids/rocketbox/Male_Adult_01.fbx";

/// These were in view while `repair` was written.
const SEEN: [Case; 11] = [
    Case { props: &[("corpus/kaykit/weapons/gltf/sword_1handed.gltf", Some("handslot.r"))], ..plain(KNIGHT) },
    plain("corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf"),
    plain("corpus/mesh2motion/human-addon-animations.glb"),
    plain("corpus/gdquest/mannequiny-0.3.0.glb"),
    plain("corpus/quaternius/robot/RobotExpressive.glb"),
    plain("corpus/kenney/blocky/character-a.glb"),
    plain("corpus/gameplay3d/scene.fbx"),
    plain("samples/humanoids/quaternius/KnightCharacter.fbx"),
    plain("harder/clips/quaternius/Male_Casual.fbx"),
    plain("harder/clips/cmu/49_08_cartwheels.fbx"),
    plain("harder/clips/cmu/85_14_breakdance.fbx"),
];

/// So was this. Its shield lies in the arm, since it has no offset.
const HUNG_WITH_BOTH: Case = Case {
    props: &[
        ("samples/props/kaykit/axe_1handed.gltf", Some("handslot.r")),
        ("samples/props/kaykit/shield_square.gltf", Some("handslot.l")),
    ],
    ..plain(KNIGHT)
};

/// These were kept aside. Nothing is to be tuned on them.
const UNSEEN: [Case; 12] = [
    Case {
        model: ROCKETBOX,
        clips: &["harder/clips/kaykit/Med_MovementAdvanced.glb", "harder/clips/ozz/crossarms.fbx"],
        props: &[("samples/props/base-mesh/axe.glb", Some("Bip01 R Hand"))],
    },
    Case {
        model: "corpus/vrm/Crimsom.vrm",
        clips: &["harder/clips/kaykit/Med_Simulation.glb", "samples/bvh/cmu_12_01_walk.bvh"],
        props: &[("samples/props/quaternius/Katana.fbx", None), ("samples/props/quaternius/Shield_Round.fbx", None)],
    },
    Case { clips: &["corpus/ozz/locomotions.fbx"], ..plain("corpus/ozz/arnaud.fbx") },
    Case {
        model: "harder/clips/stride/mannequinModel.fbx",
        clips: &["harder/clips/stride/Sword_R.fbx", "harder/clips/stride/Sword_Idle.fbx"],
        props: &[("harder/clips/stride/SwordModel.fbx", None)],
    },
    plain("corpus/kenney/platformer/character.glb"),
    plain("harder/clips/kaykit/Med_MovementAdvanced.glb"),
    plain("samples/bvh/cmu_12_01_walk.bvh"),
    plain("harder/animals/mesh2motion/fox-animations.glb"),
    plain("harder/animals/quaternius/Cow.fbx"),
    plain("harder/animals/quaternius/Cat.fbx"),
    plain("harder/animals/quaternius/Triceratops.fbx"),
    plain("corpus/mesh2motion/bird-animations.glb"),
];

impl Case {
    fn scene(&self) -> String {
        let clips: Vec<_> = self.clips.iter().map(|&file| shared(file)).collect();
        let mut text = format!("format = 1\nmodel = {:?}\nanimations = {clips:?}\n", shared(self.model));
        if self.model == KNIGHT {
            text += "hide = ['*Sword*', '*Shield*']\n";
        }
        for (place, &(prop, bone)) in self.props.iter().enumerate() {
            let prop = shared(prop);
            text += &match bone {
                Some(bone) => format!(
                    "sockets.s{place}.bone = '{bone}'\nprops.p{place} = {{ model = {prop:?}, socket = 's{place}' }}\n"
                ),
                None => format!("props.p{place}.use = {prop:?}\n"),
            };
        }
        text
    }
}

/// The code, the clip and the subject of each finding of a clip.
fn findings(folder: &Folder, file: &str) -> BTreeSet<[String; 3]> {
    let report: Value = serde_json::from_str(&folder.run(&format!("check {file} --json")).stdout).unwrap();
    let firsts = report["findings"].as_array().unwrap();
    let all = firsts.iter().chain(firsts.iter().filter_map(|first| first["also"].as_array()).flatten());
    let of_clips = all.filter(|finding| finding["span"].is_array() && finding["code"] != "missed-contact");
    of_clips.map(|finding| ["code", "clip", "subject"].map(|key| finding[key].to_string())).collect()
}

/// For each clip that changed, how far its nodes moved on average, in metres.
fn movements(before: &Scene, after: &Scene) -> Vec<f32> {
    let of_clip = |(clip, (_, duration)): (usize, (&str, f64))| {
        let mut distances = Vec::new();
        for step in 0..=20 {
            let moment = Moment::of(clip, duration * f64::from(step) / 20.0);
            let [old, new] = [before, after].map(|scene| scene.evaluate(moment));
            distances.extend(old.nodes().iter().zip(new.nodes()).map(|(a, b)| a.translation.distance(b.translation)));
        }
        distances.iter().sum::<f32>() / distances.len() as f32
    };
    before.clips().enumerate().map(of_clip).filter(|&metres| metres > 0.0).collect()
}

fn assert_four_in_five_go_none_comes_and_the_joints_hardly_move(cases: &[Case]) {
    let mut found = 0;
    let mut left = 0;
    let mut moved = Vec::new();
    for case in cases {
        let model = case.model;
        let folder = Folder::new();
        folder.write("s.toml", case.scene());
        let run = folder.run("repair s.toml -o out.toml");
        let [before, after] = ["s.toml", "out.toml"].map(|file| findings(&folder, file));
        assert!(after.is_subset(&before), "{model}: {:?}", after.difference(&before));
        assert_eq!(run.code, i32::from(!after.is_empty()), "{model}: {}", run.stdout);
        found += before.len();
        left += after.len();
        println!("{model}: {} of {}", before.len() - after.len(), before.len());
        let [old, new] = ["s.toml", "out.toml"].map(|file| Scene::open(folder.path(file)).unwrap());
        // An animal has no `body`, and counts as tall as its bones reach.
        let of_bones =
            old.evaluate(Moment::default()).nodes().iter().map(|node| node.translation.y).fold(0.0, f32::max);
        let height =
            folder.run("info s.toml --json").json()["body"]["height"].as_f64().map_or(of_bones, |it| it as f32);
        moved.extend(movements(&old, &new).into_iter().map(|metres| 100.0 * metres / height));
    }
    let mean = moved.iter().sum::<f32>() / moved.len() as f32;
    let most = moved.iter().copied().fold(0.0, f32::max);
    println!(
        "{} of {found} cleared; repaired clips moved by {mean:.2}% of the height, and at most {most:.2}%",
        found - left
    );
    assert!(found > 10 && 5 * left <= found && mean < 5.0);
}

#[test]
#[ignore = "needs ../shared"]
fn the_files_that_were_in_view() {
    assert_four_in_five_go_none_comes_and_the_joints_hardly_move(&SEEN);
}

#[test]
#[ignore = "needs ../shared"]
fn a_knight_hung_with_an_axe_and_a_shield() {
    assert_four_in_five_go_none_comes_and_the_joints_hardly_move(&[HUNG_WITH_BOTH]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_files_that_were_kept_aside() {
    assert_four_in_five_go_none_comes_and_the_joints_hardly_move(&UNSEEN);
}
