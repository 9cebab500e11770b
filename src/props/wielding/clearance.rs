//! The goals that keep a weapon out of the body and the floor.

use glam::{Quat, Vec3};

use super::cue::Cue;
use super::hindrances::Surroundings;
use super::still::Still;
use super::weapon::Weapon;
use crate::body::posture::{Physique, Posture};
use crate::body::solver::{Goal, Obstacle};

const STAYS_OUT: f32 = 3000.0;
/// In heights: how deep a weapon may stay in the floor.
const LEEWAY: f32 = 0.003;

pub(super) fn keep_clear<'a>(
    weapon: &'a Weapon,
    cue: &Cue,
    around: Surroundings<'a>,
    posture: &Posture,
    goals: &mut Vec<Goal<'a>>,
) {
    let body = around.body;
    let weight = STAYS_OUT * (1.0 - cue.handover).powi(4);
    for patch in &weapon.patches {
        goals.push(Goal::StayOut { patch, obstacle: Obstacle::Floor { height: around.floor }, leeway: 0.0, weight });
    }
    for hindrance in around.hindrances(weapon, posture) {
        for patch in weapon.patches_against(hindrance.solid.part) {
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

/// Tips a weapon up at the wrist by what is left in the floor. The solver leaves some in a fast swing, since it spreads
/// a sudden correction over several frames.
pub(super) fn lift_off_floor(body: &Physique, weapon: &Weapon, floor: f32, still: &mut Still) {
    const ROUNDS: usize = 6;
    const LONGEST_STEP: f32 = 0.25;
    let hand = body.arm(weapon.side).last();
    for _ in 0..ROUNDS {
        let moved = weapon.frame.in_world(body, &still.world) * weapon.frame.standing.inverse();
        let points = weapon.patches.iter().flat_map(|patch| &patch.probes).map(|probe| moved.point(probe.point));
        let Some(lowest) = points.min_by(|a, b| a.y.total_cmp(&b.y)) else { return };
        let lever = lowest - still.world.position(hand);
        let depth = floor - LEEWAY * body.height() - lowest.y;
        // No turn helps if the hand itself is down there.
        if depth <= 0.0 || lever.y > -2.0 * LEEWAY * body.height() || lever.length() < 0.1 * body.height() {
            return;
        }
        let axis = lever.cross(Vec3::Y);
        let turn = Quat::from_scaled_axis(axis.normalize_or_zero() * (depth / axis.length()).min(LONGEST_STEP));
        still.change(body, |posing| posing.turn(hand, turn));
    }
}
