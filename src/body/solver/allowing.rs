//! How deep a clip has its arms in the body and its body under the floor, which a correction then need not mend.

use glam::Vec3;

use super::goal::{Goal, Obstacle};
use crate::base::math::fade;
use crate::body::anatomy::{Part, Patch, Side};
use crate::body::posture::{Physique, Posture};

/// The weights of the goals.
const ARM_STAYS_OUT: f32 = 1000.0;
const ARM_STAYS_ABOVE: f32 = 3000.0;
/// In heights: how deep an arm may press into the body, and into the floor.
const ARM_LEEWAY: f32 = 0.008;
const FLOOR_LEEWAY: f32 = 0.003;

/// How deep one arm may be in the body, and how low.
#[derive(Clone, Copy)]
pub(crate) struct Allowed {
    side: Side,
    depth: f32,
    level: f32,
}

impl Allowed {
    /// As much as it is in a posture that has its floor at this height.
    pub fn by(body: &Physique, posture: &Posture, side: Side, floor: f32) -> Self {
        let level = lowest_of_arm(body, posture, side, floor - FLOOR_LEEWAY * body.height());
        Self { side, depth: depth_of_arm(body, posture, side), level }
    }

    /// With the arm allowed at least this many heights deep.
    pub fn at_least(self, body: &Physique, depth: f32) -> Self {
        Self { depth: self.depth.max(depth * body.height()), ..self }
    }

    pub fn add_goals<'a>(self, body: &'a Physique, goals: &mut Vec<Goal<'a>>) {
        let solids = body.solids();
        for patch in solids.reaching_parts(self.side) {
            for solid in solids.all.iter().filter(|solid| solid.part.is_obstacle()) {
                let obstacle = Obstacle::Solid { solid, dent: None, drift: Vec3::ZERO };
                goals.push(Goal::StayOut { patch, obstacle, leeway: self.depth, weight: ARM_STAYS_OUT });
            }
        }
        let obstacle = Obstacle::Floor { height: self.level };
        for patch in patches_of_arm(body, self.side) {
            goals.push(Goal::StayOut { patch, obstacle, leeway: 0.0, weight: ARM_STAYS_ABOVE });
        }
    }

    /// In heights: how much deeper in the body another posture has the arm.
    pub fn too_deep(self, body: &Physique, posture: &Posture) -> f32 {
        (depth_of_arm(body, posture, self.side) - self.depth) / body.height()
    }

    /// In heights: how much lower it has it.
    pub fn too_low(self, body: &Physique, posture: &Posture) -> f32 {
        (self.level - lowest_of_arm(body, posture, self.side, self.level)) / body.height()
    }
}

fn patches_of_arm(body: &Physique, side: Side) -> impl Iterator<Item = &Patch> {
    let parts = [Part::UpperArm(side), Part::Forearm(side), Part::Hand(side)];
    body.solids().all.iter().filter(move |solid| parts.contains(&solid.part)).map(|solid| &solid.patch)
}

/// If that is under a level, and else the level.
fn lowest_of_arm(body: &Physique, posture: &Posture, side: Side, level: f32) -> f32 {
    patches_of_arm(body, side).map(|patch| body.lowest(posture, patch, level)).fold(level, f32::min)
}

fn depth_of_arm(body: &Physique, posture: &Posture, side: Side) -> f32 {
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

/// The floor under each posture of a clip. One that swims or hangs may be below the scene's, and then takes it along.
pub(crate) fn floors_under(body: &Physique, postures: &[Posture]) -> Vec<f32> {
    const SUNK: f32 = 0.08;
    /// In heights: hips this low may be afloat. From the second on they are on the floor, whatever else is under it.
    const AFLOAT: [f32; 2] = [0.0, 0.04];
    /// In heights: hips this high stand on the floor. One who falls from there may end this much lower, half in it.
    const STANDING: f32 = 0.2;
    const FALLEN: f32 = 0.06;
    let hips = |posture: &Posture| posture.places[body.hips].y / body.height();
    let fall = if postures.iter().any(|posture| hips(posture) > STANDING) { FALLEN } else { 0.0 };
    let floor = |posture: &Posture| {
        let is_afloat = fade(hips(posture) + fall, AFLOAT[0], AFLOAT[1]);
        let lowest = body.solids().all.iter().map(|solid| body.lowest(posture, &solid.patch, 0.0)).fold(0.0, f32::min);
        is_afloat * (3.0 * (lowest + SUNK * body.height())).min(0.0)
    };
    postures.iter().map(floor).collect()
}
