//! The moves and turns of an arm that are tried, the least first.

use glam::Vec3;

use crate::scene::fixes::Change;

/// In lengths of the arm.
const MOVES: [f32; 7] = [0.05, 0.11, 0.18, 0.27, 0.38, 0.52, 0.7];
/// In degrees.
const TURNS: [f32; 7] = [6.0, 13.0, 21.0, 31.0, 43.0, 58.0, 78.0];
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
            + change.turn.length() * if self == Self::Hand { WRIST_COST } else { SHOULDER_COST }
    }

    /// `lever` leads from the handled bone to what is in trouble.
    pub fn candidates(self, length: f32, lever: Vec3) -> Vec<Change> {
        let mut all = Vec::new();
        for direction in directions() {
            for (distance, degrees) in MOVES.into_iter().zip(TURNS) {
                all.push(Change::turning(direction * degrees.to_radians()));
                if self == Self::Hand {
                    let shift = direction * distance * length;
                    // The hand goes one way, and tips what it holds further that way.
                    let tipping = lever.normalize_or_zero().cross(direction) * degrees.to_radians();
                    all.extend([Change::moving(shift), Change { turn: tipping, ..Change::moving(shift * 0.7) }]);
                }
            }
        }
        all.sort_by(|a, b| self.cost(*a, length).total_cmp(&self.cost(*b, length)));
        all
    }
}
