//! A person's clips on a toy, whose head is wider than its arms are long.

use rigscope::Scene;
use rigscope::glam::{Vec3, vec3};

use super::acting::{self, Arm, turned_clip};
use super::builds::{KNIGHT, armed};
use super::captures::{BLADED, drawing, shouldering};
use super::clear::assert_nothing_of;
use super::real::ADULT;
use super::steady::wag;
use super::{Armed, degrees};
use crate::support::{Folder, origin, shared, world};

fn knight(weapon: &'static str, (name, clip): &(&str, String)) -> Armed {
    let folder = Folder::new();
    folder.write(&format!("{name}.bvh"), clip);
    let keys =
        format!("model = {:?}\nanimations = ['{name}.bvh']\nprops.{weapon}.use = 'demo:{weapon}.glb'", shared(KNIGHT));
    folder.write("a.toml", format!("format = 1\n{keys}"));
    Armed { scene: Scene::open(folder.path("a.toml")).unwrap(), weapon }
}

#[test]
#[ignore = "needs ../shared"]
fn a_toy_has_both_hands_on_a_gun_that_a_person_aims_with_both() {
    let rifle = knight("rifle", &("rifle_aim", turned_clip(BLADED, |_| 0.0, |_| shouldering(0.0))));
    let pistol = armed(&Folder::new(), KNIGHT, ADULT, "pistol");
    for (armed, clip) in [(rifle, "rifle_aim"), (pistol, "Pistol_Aim_Neutral")] {
        let frame = armed.at(clip, 0.1, false);
        let [left, right] = ["handslot.l", "handslot.r"].map(|bone| armed.bone(&frame, bone));
        // Its fists are 0.2 m thick.
        assert!((left - right).truncate().length() < 0.2, "{clip}: {left} {right}");
        assert!(degrees(armed.axis(&frame, Vec3::X), Vec3::Z) < 3.0, "{clip}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_toy_tips_a_persons_bow_away_from_its_head_and_keeps_its_own_at_the_shoulder() {
    let tipped = knight("bow", &("bow_aim", acting::clip(|_| [Arm::pointing(0.0, 0.0), drawing(-1.0)])));
    let limb = tipped.axis(&tipped.at("bow_aim", 0.5, false), Vec3::Y);
    assert!(limb.x * limb.y < 0.0 && degrees(limb.abs(), Vec3::Y) > 35.0, "{limb}");

    let own = armed(&Folder::new(), KNIGHT, "harder/clips/kaykit/Med_CombatRanged.glb", "bow");
    let frame = own.at("Rig_Medium|Ranged_Bow_Aiming_Idle", 0.5, false);
    let drop = own.bone(&frame, "upperarm.l").y - own.bone(&frame, "handslot.l").y;
    assert!(drop < 0.12, "{drop}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_toy_holds_a_spear_steady_in_a_persons_walk_and_run() {
    let armed = armed(&Folder::new(), KNIGHT, ADULT, "spear");
    for clip in ["Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop"] {
        assert!(wag(&armed, clip, Vec3::Y) < 35.0, "{clip}: {}", wag(&armed, clip, Vec3::Y));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_toy_that_takes_its_arm_around_its_head_points_a_blade_as_the_clip_does() {
    let overhead = Arm { upper: vec3(-0.3, 1.0, 0.1), forearm: vec3(0.1, 1.0, 0.2), thumb: Vec3::NEG_Z };
    let clip = ("sword_attack", acting::right_arm(|_| overhead));
    let both = [Armed::new(&Folder::new(), "sword", std::slice::from_ref(&clip), "", ""), knight("sword", &clip)];
    let [person, toy] = both.map(|armed| armed.axis(&armed.at("sword_attack", 0.5, false), Vec3::Y));
    assert!(degrees(person, toy) < 18.0, "{person} {toy}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_toys_two_handed_chop_lands_though_the_hilt_is_too_long_for_its_belly() {
    let folder = Folder::new();
    let [knight, katana] = [KNIGHT, "harder/props/kimbly/katana.gltf"].map(|path| shared(path).display().to_string());
    let blade = |flag: &str| {
        let moment = "--clip 2H_Melee_Attack_Chop --time 1.1";
        let pose = folder.run(&format!("pose {knight} --attach {katana} {moment} {flag} --json")).json();
        let point = |name: &str| origin(world(&pose["props"]["katana"]["points"][name]));
        point("blade_tip") - point("blade_base")
    };
    assert!(degrees(blade(""), blade("--as-authored")) < 25.0, "{} {}", blade(""), blade("--as-authored"));
}

#[test]
#[ignore = "needs ../shared"]
fn a_gun_that_has_to_go_around_a_toys_head_stays_on_its_target() {
    let folder = Folder::new();
    super::real::write_shared(&folder, KNIGHT, "samples/props/quaternius/assault-rifle.glb");
    for clip in ["Dualwield_Melee_Attack_Chop", "Punch_Cross"] {
        assert_nothing_of("aim-error", &folder, &format!("a.toml --clip {clip} --aim 2,1.5,5 --mirror"));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_toy_holds_out_a_blade_that_a_person_runs_with_upright_in_both_hands() {
    let arm =
        |sign: f32| Arm { upper: vec3(0.1 * sign, -1.0, 0.3), forearm: vec3(-0.6 * sign, 0.2, 1.0), thumb: Vec3::Y };
    let armed = knight("sword", &("run_2h", acting::clip(|_| [arm(1.0), arm(-1.0)])));
    let blade = armed.axis(&armed.at("run_2h", 0.5, false), Vec3::Y);
    assert!(degrees(blade, Vec3::Z) < 40.0, "{blade}");
}
