//! The goals that keep a weapon out of the body and the floor.

use super::cue::Cue;
use super::hindrances::Surroundings;
use super::weapon::Weapon;
use crate::body::posture::Posture;
use crate::body::solver::{Goal, Obstacle};

pub(super) const STAYS_OUT: f32 = 3000.0;

pub(super) fn keep_clear<'a>(
    weapon: &'a Weapon,
    cue: &Cue,
    around: Surroundings<'a>,
    posture: &Posture,
    goals: &mut Vec<Goal<'a>>,
) {
    let body = around.body;
    let weight = STAYS_OUT * (1.0 - cue.handover).powi(4);
    keep_off_floor(weapon, around.floor, weight, goals);
    for hindrance in around.hindrances(weapon, posture) {
        let string = around.string.filter(|_| hindrance.stops_the_string);
        for patch in weapon.patches_against(hindrance.solid.part).chain(string) {
            let middle = body.carried(posture, patch.bone, patch.centre);
            let drift = body.drift(posture, hindrance.solid, middle, patch.radius).unwrap_or_default();
            let obstacle = Obstacle::Solid { solid: hindrance.solid, dent: None, drift };
            goals.push(Goal::StayOut {
                patch,
                obstacle,
                leeway: hindrance.leeway,
                weight: weight * hindrance.firmness,
            });
        }
    }
}

pub(super) fn keep_off_floor<'a>(weapon: &'a Weapon, height: f32, weight: f32, goals: &mut Vec<Goal<'a>>) {
    for patch in &weapon.patches {
        goals.push(Goal::StayOut { patch, obstacle: Obstacle::Floor { height }, leeway: 0.0, weight });
    }
}
