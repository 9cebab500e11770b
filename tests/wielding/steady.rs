//! A weapon keeps its way while the body bobs, twists and steps under it.

use rigscope::glam::{Vec3, vec3};

use super::acting::{self, Arm};
use super::builds::armed;
use super::real::ADULT;
use super::{Armed, degrees};
use crate::support::Folder;

/// The widest angle between two directions that an axis of the weapon has in a clip.
pub(super) fn wag(armed: &Armed, clip: &str, axis: Vec3) -> f32 {
    let ways: Vec<Vec3> = armed.through(clip, false).iter().map(|frame| armed.axis(frame, axis)).collect();
    ways.iter().flat_map(|&one| ways.iter().map(move |&other| degrees(one, other))).fold(0.0, f32::max)
}

#[test]
#[ignore = "needs ../shared"]
fn a_carried_rifle_follows_less_than_half_of_a_joggers_twist() {
    // The chest twists by some 75° in this clip.
    let wag = wag(&armed(&Folder::new(), "corpus/vrm/Crimsom.vrm", ADULT, "rifle"), "Jog_Fwd_Loop", Vec3::X);
    assert!(wag < 35.0, "{wag}");
}

#[test]
fn a_pole_that_is_tilted_off_the_floor_does_not_wag_as_its_bearer_bobs() {
    let hanging = acting::clip(|_| [1.0, -1.0].map(Arm::hanging));
    let walk = acting::with_hips_at(&hanging, |time| 96.0 - 12.0 * acting::pulse(time % 0.5, 0.0, 0.5));
    let armed = Armed::new(&Folder::new(), "spear", &[("walk", walk)], "", "scale = 1.35");
    assert!(wag(&armed, "walk", Vec3::Y) < 4.0, "{}", wag(&armed, "walk", Vec3::Y));
}

/// Both hands are together before the hips, with the thumbs up.
pub(super) fn on_a_hilt() -> [Arm; 2] {
    [1.0, -1.0].map(|sign| Arm {
        upper: vec3(-0.2 * sign, -1.0, 0.35),
        forearm: vec3(-0.35 * sign, -0.45, 0.8),
        thumb: Vec3::Y,
    })
}

#[test]
fn a_pole_lies_across_the_body_in_a_swordsmans_idle_and_a_rifle_is_carried() {
    let pike = [
        Arm { upper: vec3(-0.3, -0.7, 0.8), forearm: vec3(-0.6, 0.2, 1.0), thumb: Vec3::Z },
        Arm { upper: vec3(-0.3, -1.0, -0.4), forearm: vec3(0.1, -0.8, 0.5), thumb: vec3(0.1, 0.5, 1.0) },
    ];
    let clips = [("sword_2h_idle", acting::clip(|_| on_a_hilt())), ("pike_2h_stab", acting::clip(|_| pike))];
    for (weapon, length) in [("spear", Vec3::Y), ("rifle", Vec3::X)] {
        let armed = Armed::new(&Folder::new(), weapon, &clips, "", "");
        let frame = armed.at("sword_2h_idle", 0.5, false);
        let [left, right] = ["hand.L", "hand.R"].map(|hand| armed.bone(&frame, hand));
        let way = armed.axis(&frame, length);
        assert!(way.x > 0.4 && way.z > 0.4 && left.x > right.x + 0.1, "{weapon}: {way} {left} {right}");
    }
}

#[test]
fn a_shield_stays_on_the_enemy_while_its_bearer_glances_aside() {
    let glance = |time| -80.0 * acting::pulse(time, 0.2, 0.9);
    let guard = acting::glancing_clip(-70.0, |_| 0.0, glance, |_| acting::blocking());
    let armed = Armed::new(&Folder::new(), "shield", &[("block", guard)], "", "");
    let face = armed.axis(&armed.at("block", 0.55, false), Vec3::Y);
    assert!(degrees(face, Vec3::Z) < 30.0, "{face}");
}
