//! A clip means the same on a body of any build, wherever that has had to put its arms.

use rigscope::Scene;
use rigscope::glam::Vec3;

use super::real::{ADULT, RABBIT, ROBOT};
use super::{Armed, acting, degrees, faults};
use crate::fitting::shipped_frame;
use crate::support::{Folder, node, origin, points, shared};

pub(super) const KNIGHT: &str = "corpus/kaykit/characters/Knight.glb";
/// Its arms are boxes that hang from their inner edges.
pub(super) const BOXES: &str = "corpus/kenney/blocky/character-a.glb";
/// Its head and its trunk are one piece.
pub(super) const PLATFORMER: &str = "corpus/kenney/platformer/character.glb";

/// A shared character with a shared library's clips, and a built-in weapon.
pub(super) fn armed(folder: &Folder, model: &str, library: &str, weapon: &'static str) -> Armed {
    let [model, library] = [model, library].map(shared);
    let keys = format!("model = {model:?}\nanimations = [{library:?}]\nprops.{weapon}.use = 'demo:{weapon}.glb'");
    folder.write("a.toml", format!("format = 1\n{keys}"));
    Armed { scene: Scene::open(folder.path("a.toml")).unwrap(), weapon }
}

#[test]
fn a_figure_of_boxes_aims_ahead_in_a_nameless_clip() {
    let folder = Folder::new();
    folder.write("nameless.bvh", acting::aim());
    for gun in ["pistol", "rifle"] {
        let keys =
            format!("model = 'demo:figure.glb'\nanimations = ['nameless.bvh']\nprops.gun.use = 'demo:{gun}.glb'");
        folder.write("a.toml", format!("format = 1\n{keys}"));
        let armed = Armed { scene: Scene::open(folder.path("a.toml")).unwrap(), weapon: gun };
        for mirror in [false, true] {
            let barrel = armed.axis(&armed.at("nameless", 0.5, mirror), Vec3::X);
            assert!(degrees(barrel, Vec3::Z) < 3.0, "{gun}: {barrel}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_gun_points_where_it_does_on_the_body_that_the_clip_was_made_for() {
    let folder = Folder::new();
    let barrel = |armed: &Armed, clip: &str| armed.axis(&armed.at(clip, 0.1, false), Vec3::X);
    for model in [KNIGHT, BOXES, PLATFORMER, ROBOT, RABBIT] {
        let armed = armed(&folder, model, ADULT, "pistol");
        for clip in ["Pistol_Aim_Neutral", "Pistol_Idle_Loop"] {
            assert!(degrees(barrel(&armed, clip), Vec3::Z) < 3.0, "{model} {clip}: {}", barrel(&armed, clip));
        }
        // The source's gun is 88° above the level in this one.
        let raised = barrel(&armed, "Pistol_Aim_Up");
        assert!(degrees(raised, Vec3::Y) < 5.0, "{model}: {raised}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_clip_does_the_same_on_every_body() {
    let folder = Folder::new();
    let actions = |arguments: String| -> Vec<serde_json::Value> {
        let info = folder.run(&format!("info {arguments} --actions --json")).json();
        info["clips"].as_array().unwrap().iter().rev().map(|clip| clip["does"].clone()).collect()
    };
    let library = shared(ADULT).display().to_string();
    let own = actions(library.clone());
    assert!(own.iter().any(|action| action == "aim"), "{own:?}");
    for model in [KNIGHT, BOXES, PLATFORMER] {
        let added = actions(format!("{} --animations {library}", shared(model).display()));
        assert_eq!(added[..own.len()], own, "{model}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_gun_lies_along_an_arm_that_hangs_from_its_edge() {
    let folder = Folder::new();
    let armed = armed(&folder, BOXES, ADULT, "pistol");
    // At rest the arms hang straight down.
    let barrel = armed.axis(&armed.scene.evaluate(rigscope::Moment::default()), Vec3::X);
    assert!(degrees(barrel, Vec3::NEG_Y) < 3.0, "{barrel}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_gun_that_is_too_long_to_point_straight_down_stops_above_the_floor() {
    let folder = Folder::new();
    for model in [BOXES, PLATFORMER] {
        let armed = armed(&folder, model, ADULT, "rifle");
        let frame = armed.at("Pistol_Aim_Down", 0.1, false);
        let muzzle = frame.prop(0).transform_point3(far_end("rifle", Vec3::X));
        assert!(muzzle.y > 0.0 && armed.axis(&frame, Vec3::X).y < -0.15, "{model}: {muzzle}");
    }
}

/// The vertex of a built-in weapon that is farthest along an axis of the frame in which it was built.
fn far_end(weapon: &str, axis: Vec3) -> Vec3 {
    let pose = Folder::new().run(&format!("pose demo:{weapon}.glb --vertices --json")).json();
    let along = shipped_frame(weapon).transform_vector3(axis);
    let vertices = pose["meshes"].as_array().unwrap().iter().flat_map(|mesh| points(&mesh["positions"]));
    vertices.max_by(|a, b| a.dot(along).total_cmp(&b.dot(along))).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn a_short_legged_figure_with_a_small_head_carries_a_pole_upright() {
    let folder = Folder::new();
    let armed = armed(&folder, RABBIT, ADULT, "spear");
    for frame in armed.through("Walk_Loop", false) {
        assert!(degrees(armed.axis(&frame, Vec3::Y), Vec3::Y) < 45.0, "{}", armed.axis(&frame, Vec3::Y));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_string_is_drawn_by_the_hand_wherever_its_bone_for_props_is() {
    let folder = Folder::new();
    let clips = "harder/clips/kaykit/Med_CombatRanged.glb";
    let armed = armed(&folder, "harder/clips/stride/mannequinModel.fbx", clips, "bow");
    let frame = armed.at("Rig_Medium|Ranged_Bow_Aiming_Idle", 0.9, false);
    let from_bow = armed.bone(&frame, "CATRigRArmDigit21") - Vec3::from(armed.weapon(&frame).translation);
    assert!(from_bow.z < -0.3 && from_bow.truncate().length() < 0.12, "{from_bow}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_thick_hand_lies_behind_a_curved_shield() {
    let folder = Folder::new();
    let shield = shared("harder/props/apirozkov1988/shield.gltf");
    for model in ["samples/humanoids/quaternius/KnightCharacter.fbx", RABBIT].map(shared) {
        let arguments = format!("{} --attach {}", model.display(), shield.display());
        let faults = faults(&folder, &arguments, "shield");
        assert!(!faults.iter().any(|code| code == "prop-clipping" || code == "not-held"), "{faults:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_string_stops_before_a_head_that_juts_forward() {
    let folder = Folder::new();
    armed(&folder, RABBIT, "harder/clips/kaykit/Med_CombatRanged.glb", "bow");
    let pose = folder.run("pose a.toml --clip Rig_Medium|Ranged_Bow_Aiming_Idle --time 0.9 --json").json();
    let nock = super::nock(&pose);
    let [head, hand] = ["head", "hand_r"].map(|bone| origin(node(&pose, bone)));
    assert!(nock.z > head.z && nock.distance(hand) < 0.6, "{nock} {head} {hand}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_machine_gun_is_made_short_enough_for_a_toys_arms() {
    let [knight, gun] = [KNIGHT, "harder/props/goldbergr/negev.glb"].map(|path| shared(path).display().to_string());
    for clip in ["2H_Ranged_Aiming", "1H_Ranged_Shooting", "Running_A"] {
        assert_eq!(
            faults(&Folder::new(), &format!("{knight} --attach {gun} --clip {clip}"), "negev"),
            [""; 0],
            "{clip}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_person_raises_a_gun_with_the_elbow_down_in_a_toys_clip() {
    let ranged = "harder/clips/kaykit/Med_CombatRanged.glb";
    let armed = armed(&Folder::new(), "harder/clips/stride/mannequinModel.fbx", ranged, "rifle");
    for time in [0.0, 0.07, 0.14] {
        let frame = armed.at("Rig_Medium|Ranged_2H_Aiming", time, false);
        let [shoulder, elbow] = ["CATRigRArm1", "CATRigRArm2"].map(|bone| armed.bone(&frame, bone));
        assert!(elbow.y < shoulder.y - 0.05, "{time} s: {shoulder} {elbow}");
    }
}
