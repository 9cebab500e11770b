//! The goals that keep a weapon, and the arms that are moved for it, out of the body and the floor.

use glam::{Quat, Vec3};

use super::cue::Cue;
use super::still::Still;
use super::weapon::Weapon;
use crate::body::anatomy::{Part, Side};
use crate::body::posture::{Physique, Posture};
use crate::body::solver::{Goal, Obstacle};
use crate::props::shape::Armament;

const STAYS_OUT: f32 = 3000.0;
const ARM_STAYS_OUT: f32 = 1000.0;
/// In heights: how deep a weapon may press into the body, and into an arm that holds it. The same for an arm.
const LEEWAY: f32 = 0.003;
const AGAINST_ITS_ARM: f32 = 0.015;
const ARM_LEEWAY: f32 = 0.008;

/// In heights: how deep a weapon may be in a part of the body. `None` if it belongs there. `is_handled` says whether
/// the other hand is at the weapon.
pub(super) fn leeway(weapon: &Weapon, cue: &Cue, part: Part, is_handled: bool) -> Option<f32> {
    match part {
        Part::Hand(_) => None,
        Part::Forearm(side) if side == weapon.side => weapon.is(Armament::Melee).then_some(AGAINST_ITS_ARM),
        Part::UpperArm(side) if side == weapon.side => {
            (!weapon.is(Armament::Gun) || weapon.seating.is_some() && cue.raised == 0.0).then_some(AGAINST_ITS_ARM)
        }
        Part::Forearm(_) if is_handled => None,
        Part::UpperArm(_) | Part::Forearm(_) => Some(AGAINST_ITS_ARM),
        _ => Some(LEEWAY),
    }
}

pub(super) fn keep_clear<'a>(
    body: &'a Physique,
    weapon: &'a Weapon,
    (cue, is_handled): (&Cue, bool),
    floor: f32,
    goals: &mut Vec<Goal<'a>>,
) {
    let weight = STAYS_OUT * (1.0 - cue.handover).powi(4);
    for patch in &weapon.patches {
        goals.push(Goal::StayOut { patch, obstacle: Obstacle::Floor { height: floor }, leeway: 0.0, weight });
        for solid in &body.solids().all {
            if let Some(leeway) = leeway(weapon, cue, solid.part, is_handled).map(|leeway| leeway * body.height()) {
                goals.push(Goal::StayOut {
                    patch,
                    obstacle: Obstacle::Solid { solid, dent: None, drift: Vec3::ZERO },
                    leeway,
                    weight,
                });
            }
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

/// How deep an arm is in the body in a posture, which it may then stay.
pub(super) fn depth_of_arm(body: &Physique, posture: &Posture, side: Side) -> f32 {
    let mut depth = ARM_LEEWAY * body.height();
    for patch in body.solids().reaching_parts(side) {
        let centre = body.carried(posture, patch.bone, patch.centre);
        for solid in body.solids().all.iter().filter(|solid| solid.part.is_obstacle()) {
            let middle = body.carried(posture, solid.patch.bone, solid.patch.centre);
            if centre.distance(middle) < patch.loose_radius() + solid.patch.radius {
                depth =
                    depth.max(-Obstacle::Solid { solid, dent: None, drift: Vec3::ZERO }.distance(body, posture, patch));
            }
        }
    }
    depth
}

pub(super) fn keep_arm_clear<'a>(body: &'a Physique, side: Side, leeway: f32, goals: &mut Vec<Goal<'a>>) {
    let solids = body.solids();
    for patch in solids.reaching_parts(side) {
        for solid in solids.all.iter().filter(|solid| solid.part.is_obstacle()) {
            let obstacle = Obstacle::Solid { solid, dent: None, drift: Vec3::ZERO };
            goals.push(Goal::StayOut { patch, obstacle, leeway, weight: ARM_STAYS_OUT });
        }
    }
}

/// The floor under a posture. One that swims or hangs may be below the scene's, and then takes it along.
pub(super) fn floor_under(body: &Physique, posture: &Posture) -> f32 {
    const SUNK: f32 = 0.08;
    let lowest = body.solids().all.iter().map(|solid| body.lowest(posture, &solid.patch, 0.0)).fold(0.0, f32::min);
    (3.0 * (lowest + SUNK * body.height())).min(0.0)
}
