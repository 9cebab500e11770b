//! How deep a clip has its arms in the body and its body under the floor, which a correction then need not mend.

use glam::Vec3;

use super::goal::{Goal, Obstacle};
use crate::body::anatomy::Side;
use crate::body::posture::{Physique, Posture};

const ARM_STAYS_OUT: f32 = 1000.0;
/// In heights: how deep an arm may press into the body.
const ARM_LEEWAY: f32 = 0.008;

/// How deep an arm is in the body in a posture, which it may then stay.
pub(crate) fn depth_of_arm(body: &Physique, posture: &Posture, side: Side) -> f32 {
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

pub(crate) fn keep_arm_clear<'a>(body: &'a Physique, side: Side, leeway: f32, goals: &mut Vec<Goal<'a>>) {
    let solids = body.solids();
    for patch in solids.reaching_parts(side) {
        for solid in solids.all.iter().filter(|solid| solid.part.is_obstacle()) {
            let obstacle = Obstacle::Solid { solid, dent: None, drift: Vec3::ZERO };
            goals.push(Goal::StayOut { patch, obstacle, leeway, weight: ARM_STAYS_OUT });
        }
    }
}

/// The floor under a posture. One that swims or hangs may be below the scene's, and then takes it along.
pub(crate) fn floor_under(body: &Physique, posture: &Posture) -> f32 {
    const SUNK: f32 = 0.08;
    let lowest = body.solids().all.iter().map(|solid| body.lowest(posture, &solid.patch, 0.0)).fold(0.0, f32::min);
    (3.0 * (lowest + SUNK * body.height())).min(0.0)
}
