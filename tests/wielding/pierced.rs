//! Thin things that go right through each other: a wrist through a shield, a string through a head, a blade through a
//! cape. No point of either is then deep in the other.

use rigscope::glam::{Vec3, vec3};

use super::acting::{self, Arm};
use super::clear::{assert_cleared, clippings};
use super::real::{ADULT, RABBIT, ROBOT, write_shared};
use super::{Armed, builds, faults};
use crate::support::{Folder, node, origin, shared};

const TALL_SHIELD: &str = "harder/props/apirozkov1988/shield.gltf";
const HEATER: &str = "samples/props/quaternius/Shield_Heater.fbx";

#[test]
#[ignore = "needs ../shared"]
fn the_free_hand_goes_through_no_shield() {
    let folder = Folder::new();
    write_shared(&folder, ADULT, TALL_SHIELD);
    for mirror in ["", "--mirror"] {
        assert_eq!(clippings(&folder, &format!("a.toml --clip Pistol_Shoot {mirror}")), "");
    }
}

#[test]
fn check_tells_of_a_fist_that_comes_through_a_shield_beside_its_handle() {
    let folder = Folder::new();
    let left = Arm { upper: vec3(-0.4, -0.7, 0.5), forearm: vec3(-0.1, 0.0, 1.0), thumb: Vec3::Y };
    let right = Arm { upper: vec3(0.1, -0.5, 1.0), forearm: vec3(0.3, -0.2, 1.0), thumb: Vec3::Y };
    Armed::new(&folder, "shield", &[("talk", acting::clip(|_| [left, right]))], "", "");
    assert_cleared(&folder, "the other hand goes");
}

#[test]
#[ignore = "needs ../shared"]
fn a_shield_goes_round_with_one_who_spins() {
    let folder = Folder::new();
    write_shared(&folder, ADULT, TALL_SHIELD);
    let arguments = format!("a.toml --animations {} --clip 2H_Melee_Attack_Spinning", shared(builds::KNIGHT).display());
    assert_eq!(clippings(&folder, &arguments), "");
}

#[test]
#[ignore = "needs ../shared"]
fn a_broad_blade_does_not_cut_through_a_thin_wrist() {
    let folder = Folder::new();
    write_shared(&folder, "corpus/gdquest/mannequiny-0.3.0.glb", "corpus/kaykit/weapons/gltf/sword_2handed.gltf");
    assert_eq!(clippings(&folder, "a.toml --clip Sitting_Idle_Loop"), "");
}

#[test]
#[ignore = "needs ../shared"]
fn a_blade_passes_beside_a_stiff_cape_that_the_floor_has_swung() {
    let folder = Folder::new();
    write_shared(&folder, builds::KNIGHT, "samples/props/base-mesh/sword.glb");
    for clip in ["Death01", "Roll"] {
        assert_eq!(clippings(&folder, &format!("a.toml --hide *Sword* --hide *Shield* --clip {clip}")), "", "{clip}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_drawn_string_passes_beside_a_large_head() {
    let folder = Folder::new();
    let clips = shared("harder/clips/kaykit/Med_CombatRanged.glb");
    for model in [RABBIT, ROBOT] {
        write_shared(&folder, model, "samples/props/quaternius/Bow_Wooden.fbx");
        let arguments = format!("a.toml --animations {} --clip Rig_Medium|Ranged_Bow_Draw_Up", clips.display());
        assert_eq!(clippings(&folder, &arguments), "", "{model}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_figure_without_elbows_has_its_weapon_clear_of_itself_and_of_the_floor() {
    let folder = Folder::new();
    for (model, weapon, clip) in [
        (builds::BOXES, "samples/props/quaternius/Spear.fbx", "attack-kick-right"),
        (builds::BOXES, "harder/props/goldbergr/negev.glb", "attack-kick-left"),
        (builds::BOXES, HEATER, "Punch_Jab"),
        (builds::PLATFORMER, "samples/props/quaternius/assault-rifle.glb", "Pistol_Aim_Up"),
    ] {
        write_shared(&folder, model, weapon);
        assert_eq!(faults(&folder, &format!("a.toml --clip {clip}"), "weapon"), [""; 0], "{weapon} in {clip}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_shield_stays_above_the_floor_under_one_who_lies_on_it() {
    let folder = Folder::new();
    write_shared(&folder, builds::KNIGHT, HEATER);
    let found = faults(&folder, "a.toml --hide *Sword* --hide *Shield* --clip Lie_StandUp", "weapon");
    assert!(!found.contains(&"through-floor".to_owned()));
}

#[test]
#[ignore = "needs ../shared"]
fn a_string_that_has_to_pass_a_fat_chest_stays_drawn() {
    let folder = Folder::new();
    builds::armed(&folder, RABBIT, "harder/clips/kaykit/Med_CombatRanged.glb", "bow");
    let pose = folder.run("pose a.toml --clip Rig_Medium|Ranged_Bow_Aiming_Idle --time 0.5 --json").json();
    let gap = super::nock(&pose).distance(origin(node(&pose, "middle_01_r")));
    assert!(gap < 0.2, "{gap}");
}
