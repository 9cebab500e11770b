//! Where each of the character's feet goes: as the source's does from its own stance, and on the floor when that is.

use glam::Vec3;

use super::build::{Build, End};
use super::reading::Reading;
use super::trunk::{Ends, is_above_floor};
use crate::base::math::fade;
use crate::body::anatomy::SolePoints;
use crate::body::contacts::lowest;
use crate::body::posture::Posture;
use crate::body::retarget::Tuning;

/// In seconds: how long a foot takes to settle.
const SETTLING: f32 = 0.05;
/// In lengths of a leg: the height of a foot is corrected in full below the first, and not at all above the second.
const LOW_FOOT: [f32; 2] = [0.15, 0.5];
/// In lengths of a leg: the most that a foot is moved along the floor, and that the body sinks to let it reach.
const FARTHEST_SHIFT: f32 = 0.3;
const DEEPEST_SINK: f32 = 0.2;
/// In lengths of a leg: points of a sole that are this much higher than its lowest take little of its weight.
const BEARING: f32 = 0.01;
/// The share of its length that a leg is stretched to, unless it stands straighter.
const STRAIGHTEST: f32 = 0.98;

/// One foot in one frame.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    /// Where the ankle goes if the floor has no say.
    pub free: Vec3,
    /// How far above the floor the foot belongs.
    pub height: f32,
    /// From 0 in the air to 1 near the floor.
    pub nearness: f32,
}

impl Footing {
    /// Where the ankle belongs, for the foot as it is turned.
    pub fn ankle(self, target: &Build, leg: usize, posture: &Posture) -> Vec3 {
        let depth = target.ankle(posture, leg).y - target.bottom(posture, leg);
        let level = self.free.y + (self.height + depth - self.free.y) * self.nearness;
        self.free.with_y(level + (depth - level).max(0.0) * is_above_floor(target, posture))
    }
}

/// One leg of the two animals.
pub(super) struct Foot<'a> {
    pub source: &'a Build,
    pub target: &'a Build,
    pub reading: &'a Reading<'a>,
    pub leg: usize,
    /// The character's lengths for one of the source's.
    pub scale: f32,
    pub tuning: Tuning,
}

impl Foot<'_> {
    /// For each frame. In `postures` the trunk is in its place, and the foot has its turn.
    pub fn footings(&self, postures: &[Posture]) -> Vec<Footing> {
        let Self { source, target, reading, leg, scale, tuning } = *self;
        let mut ankles = Vec::new();
        let mut soles = Vec::new();
        for ((of_source, carriage), posture) in reading.postures.iter().zip(&reading.carriages).zip(postures) {
            let bearing = carriage.bearing;
            let step = source.sole(of_source, leg)[1] - source.socket(of_source, leg) - bearing * source.stance(leg);
            let step = (step * tuning.stride).with_y(step.y) * scale;
            let sole = target.sole(posture, leg);
            let shift = target.socket(posture, leg) + bearing * target.stance(leg) + step - sole[1];
            ankles.push(target.ankle(posture, leg) + shift);
            soles.push(sole.map(|point| point + shift));
        }

        let timeline = reading.timeline;
        let down: Vec<f32> = reading.is_down[leg].iter().map(|&is_down| f32::from(is_down)).collect();
        let settled = timeline.smoothed(&down, SETTLING);
        let is_held: Vec<bool> = settled.iter().map(|&share| share > 0.2).collect();
        let length = target.legs[leg].length;
        let mut shifts = timeline.steadied(&is_held, |frame| self.slip(&soles, frame), FARTHEST_SHIFT * length);
        timeline.close(&mut shifts);
        let footing = |frame: usize| {
            let height = lowest(&reading.soles[leg][frame]) * scale;
            Footing {
                free: ankles[frame] + shifts[frame] * tuning.planting,
                height: height.max(0.0) * (1.0 - settled[frame] * tuning.planting),
                nearness: fade(height.abs() / length, LOW_FOOT[0], LOW_FOOT[1])
                    * is_above_floor(target, &postures[frame]),
            }
        };
        (0..postures.len()).map(footing).collect()
    }

    /// How much less the bearing part of the sole moves along the floor than the source's, from a frame to the next.
    fn slip(&self, soles: &[SolePoints], frame: usize) -> Vec3 {
        let source = &self.reading.soles[self.leg];
        let height = |point: usize| soles[frame][point].y.max(soles[frame + 1][point].y);
        let floor = (0..3).map(height).fold(f32::INFINITY, f32::min);
        let weights = [0, 1, 2].map(|point| ((floor - height(point)) / (BEARING * self.target.body.leg_length)).exp());
        let lag = |point: usize| {
            let wanted = (source[frame + 1][point] - source[frame][point]) * self.scale * self.tuning.stride;
            (wanted - (soles[frame + 1][point] - soles[frame][point])) * weights[point]
        };
        ((0..3).map(lag).sum::<Vec3>() / weights.iter().sum::<f32>()).with_y(0.0)
    }
}

/// How far each end of the body has to sink for its feet to reach the floor.
pub(super) fn shortfall(target: &Build, footings: [Footing; 4], posture: &Posture) -> Ends<f32> {
    let of_leg = |place: usize| {
        let leg = &target.legs[place];
        let top = leg.bones.top();
        let longest = (STRAIGHTEST * leg.length).max(leg.ankle.distance(target.body.places[top]));
        let wanted = posture.places[top] - footings[place].ankle(target, place, posture);
        let highest = (longest.powi(2) - wanted.with_y(0.0).length_squared()).max(0.0).sqrt();
        let is_lifted = 1.0 - fade(footings[place].height / leg.length, 0.0, LOW_FOOT[0]);
        (wanted.y - highest).clamp(0.0, DEEPEST_SINK * leg.length) * footings[place].nearness * (1.0 - is_lifted)
    };
    let can_bend = |&leg: &usize| target.legs[leg].bones.segments.len() > 1;
    End::BOTH.map(|end| end.legs().into_iter().filter(can_bend).map(of_leg).fold(0.0, f32::max))
}

/// How far each end whose legs cannot bend has to rise or sink for the lower foot to be at its height.
pub(super) fn stiff_lifts(target: &Build, footings: [Footing; 4], posture: &Posture) -> Ends<f32> {
    End::BOTH.map(|end| {
        let legs = end.legs();
        if legs.iter().any(|&leg| target.legs[leg].bones.segments.len() > 1) {
            return 0.0;
        }
        let wanted = legs.map(|leg| footings[leg].height).into_iter().fold(f32::INFINITY, f32::min);
        let bottom = legs.map(|leg| target.bottom(posture, leg)).into_iter().fold(f32::INFINITY, f32::min);
        let nearness = legs.map(|leg| footings[leg].nearness).into_iter().fold(0.0, f32::max);
        ((wanted - bottom) * nearness).max(-bottom * is_above_floor(target, posture))
    })
}
