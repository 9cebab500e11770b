//! Spreading out the sudden turns that reaching a target adds to a limb.
//!
//! A short leg that is folded up has its ankle near its hip, so a small shift of the foot swings the whole leg round.

use glam::{Quat, Vec3};

use super::limb::swing;
use crate::base::math::{angle_between, short_way};
use crate::body::anatomy::Limb;
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// In radians a second: a bone that turns this much faster than the clip has it lurches.
const ADDED_SPEED: f32 = 9.0;
/// In seconds on each side: over how long that is spread, and how often at most.
const SPREADING: f32 = 0.07;
const MOST_SPREADS: usize = 8;

/// The turns of a limb's upper and lower bone in each frame, before it reaches for anything.
pub(crate) struct Swings<'a> {
    limb: &'a Limb,
    turns: Vec<[Quat; 2]>,
}

fn turns_of(limb: &Limb, posture: &Posture) -> [Quat; 2] {
    [limb.upper, limb.lower.unwrap_or(limb.upper)].map(|bone| posture.turns[bone])
}

impl<'a> Swings<'a> {
    pub fn new(limb: &'a Limb, postures: &[Posture]) -> Self {
        Self { limb, turns: postures.iter().map(|posture| turns_of(limb, posture)).collect() }
    }

    /// Where the limb lurches now, it gives up its target for a few frames.
    pub fn remove_lurches(&self, timeline: Timeline, postures: &mut [Posture]) {
        for _ in 0..MOST_SPREADS {
            let lurches: Vec<bool> = (0..postures.len()).map(|frame| self.lurches(timeline, frame, postures)).collect();
            if !lurches.contains(&true) {
                return;
            }
            let spread = [0, 1].map(|bone| timeline.smoothed(&self.corrections(bone, postures), SPREADING));
            let is_near = timeline.widened(&lurches, SPREADING);
            for (frame, posture) in postures.iter_mut().enumerate().filter(|&(frame, _)| is_near[frame]) {
                let now = turns_of(self.limb, posture);
                let wanted = |bone: usize| self.turns[frame][bone] * Quat::from_scaled_axis(spread[bone][frame]);
                swing(posture, self.limb, [0, 1].map(|bone| wanted(bone) * now[bone].conjugate()));
            }
        }
    }

    /// Whether it does in the step to a frame.
    fn lurches(&self, timeline: Timeline, frame: usize, postures: &[Posture]) -> bool {
        let ends = [frame.saturating_sub(1), frame];
        let [from, to] = ends.map(|at| turns_of(self.limb, &postures[at]));
        let [plain_from, plain_to] = ends.map(|at| self.turns[at]);
        let added = |bone: usize| angle_between(from[bone], to[bone]) - angle_between(plain_from[bone], plain_to[bone]);
        added(0).max(added(1)) > ADDED_SPEED * timeline.step()
    }

    /// For each frame, on the bone's own axes.
    fn corrections(&self, bone: usize, postures: &[Posture]) -> Vec<Vec3> {
        let correction = |(plain, posture): (&[Quat; 2], &Posture)| {
            short_way(plain[bone].conjugate() * turns_of(self.limb, posture)[bone])
        };
        self.turns.iter().zip(postures).map(correction).collect()
    }
}
