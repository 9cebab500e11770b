//! The moves and turns of an arm that are tried, the least first.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use crate::scene::fixes::Change;

/// In lengths of the arm.
const MOVES: [f32; 7] = [0.05, 0.11, 0.18, 0.27, 0.38, 0.52, 0.7];
/// In degrees.
const TURNS: [f32; 7] = [6.0, 13.0, 21.0, 31.0, 43.0, 58.0, 78.0];
/// In degrees: the swings of an arm that are each tried with several turns of its hand, and those turns.
const SWINGS: [f32; 4] = [20.0, 40.0, 65.0, 95.0];
const TURNS_WITH_A_SWING: [f32; 2] = [30.0, 65.0];
/// How many lengths of the arm a move has that changes a pose as much as a radian at the wrist, and at the shoulder.
const WRIST_COST: f32 = 0.35;
const SHOULDER_COST: f32 = 1.0;

/// How an arm is handled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Handle {
    /// Its hand is moved and turned.
    Hand,
    /// It is swung as a whole.
    Shoulder,
    /// It is swung and its hand is turned, both at once.
    Arm,
}

/// To the faces, edges and corners of a cube.
pub(super) fn directions() -> impl Iterator<Item = Vec3> {
    let step = |index: usize| Vec3::from([index % 3, index / 3 % 3, index / 9].map(|step| step as f32 - 1.0));
    (0..27).map(step).filter_map(Vec3::try_normalize)
}

impl Handle {
    /// How much a change alters the pose of an arm of some length.
    pub fn cost(self, change: Change, length: f32) -> f32 {
        change.shift.length() / length
            + change.turn.length() * if self == Self::Shoulder { SHOULDER_COST } else { WRIST_COST }
    }

    /// `lever` leads from the handled bone to what is in trouble, and `reach` from the shoulder to that bone.
    pub fn candidates(self, length: f32, lever: Vec3, reach: Vec3) -> Vec<Change> {
        let mut all = Vec::new();
        for direction in directions() {
            for (distance, degrees) in MOVES.into_iter().zip(TURNS) {
                all.push(Change::turning(direction * degrees.to_radians()));
                if self != Self::Shoulder {
                    let shift = direction * distance * length;
                    // The hand goes one way, and tips what it holds further that way.
                    let tipping = lever.normalize_or_zero().cross(direction) * degrees.to_radians();
                    all.extend([Change::moving(shift), Change { turn: tipping, ..Change::moving(shift * 0.7) }]);
                }
            }
        }
        if self == Self::Arm {
            all.extend(swings_with_turns(reach));
        }
        all.sort_by(|a, b| self.cost(*a, length).total_cmp(&self.cost(*b, length)));
        all
    }
}

/// A hand that is swung about its shoulder stays in reach, however short its arm.
fn swings_with_turns(reach: Vec3) -> Vec<Change> {
    const WAYS: usize = 8;
    let along = reach.normalize_or(Vec3::NEG_Y);
    let axes = || Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let mut all = Vec::new();
    for way in 0..WAYS {
        let axis = Quat::from_axis_angle(along, TAU * way as f32 / WAYS as f32) * along.any_orthonormal_vector();
        for swing in SWINGS.map(|degrees| axis * degrees.to_radians()) {
            let swung = Change { turn: swing, ..Change::moving(Quat::from_scaled_axis(swing) * reach - reach) };
            all.extend([swung, Change::moving(swung.shift)]);
            for degrees in TURNS_WITH_A_SWING {
                all.extend(axes().map(|axis| swung.then(Change::turning(axis * degrees.to_radians()))));
            }
        }
    }
    all
}
