//! Whether a clip walks, runs or jumps, by its legs and by how its arms go with them.

use glam::Vec3;

use super::still::Still;
use crate::asset::NodeId;
use crate::base::math::Bounds;
use crate::body::anatomy::Side;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;

/// In legs: how far the feet change places in a walk.
const STRIDE: f32 = 1.0;
/// Arms swing with the steps if the leads of the right hand and of the left knee correlate by this much.
const IN_STEP: f32 = 0.7;
/// As shares of their standing height: hips below the first are down on the floor. In a jump they dip below the second and
/// rise above the third.
const ON_THE_FLOOR: f32 = 0.4;
const JUMP: [f32; 2] = [0.85, 1.12];

pub(super) struct Gait {
    pub is_off_the_floor: bool,
    pub is_jumping: bool,
    pub is_stepping: bool,
    /// Whether the clip is a loop in which each arm swings against its leg, however wildly.
    pub is_running: bool,
}

impl Gait {
    pub fn of(body: &Physique, timeline: Timeline, stills: &[Still]) -> Self {
        // For each frame, how far one bone is from another along the floor.
        let leads = |[one, other]: [NodeId; 2]| -> Vec<Vec3> {
            stills.iter().map(|still| (still.world.position(one) - still.world.position(other)).with_y(0.0)).collect()
        };
        let legs = Side::BOTH.map(|side| body.leg(side));
        let feet = leads(legs.map(|leg| leg.last()));
        let knees = leads(legs.map(|leg| leg.lower.unwrap_or(leg.last())));
        let hands = leads([Side::Right, Side::Left].map(|side| body.arm(side).last()));
        let is_stepping = Bounds::of(feet).size().length() > STRIDE * body.leg_length;
        let hips = Bounds::of(stills.iter().map(|still| still.world.position(body.hips) / body.places[body.hips].y));
        Self {
            is_off_the_floor: hips.min.y > ON_THE_FLOOR,
            is_jumping: hips.min.y < JUMP[0] && hips.max.y > JUMP[1],
            is_stepping,
            is_running: timeline.is_loop && is_stepping && correlation(&knees, &hands) > IN_STEP,
        }
    }
}

/// Pearson's. It is NaN if either does not vary.
fn correlation(one: &[Vec3], other: &[Vec3]) -> f32 {
    let mean = |values: &[Vec3]| values.iter().sum::<Vec3>() / values.len() as f32;
    let covariance = |a: &[Vec3], b: &[Vec3]| {
        let [of_a, of_b] = [a, b].map(mean);
        a.iter().zip(b).map(|(&a, &b)| (a - of_a).dot(b - of_b)).sum::<f32>()
    };
    covariance(one, other) / (covariance(one, one) * covariance(other, other)).sqrt()
}
