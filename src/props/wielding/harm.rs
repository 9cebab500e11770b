//! How badly an attempt has its weapons buried, and its arms jerk.

use super::job::{Allowance, Attempt, Job};
use super::passing::Passing;
use super::weapon::Wielded;
use crate::base::math::angle_between;
use crate::body::anatomy::Side;
use crate::body::posture::Posture;
use crate::body::solver::{Dodge, Passage};

/// In heights: a weapon that the solver leaves this deep has to pass the body on another side.
pub(super) const BURIED: f32 = 0.006;
/// In radians a second: an arm that turns faster than this jerks. Each radian too many counts as this depth in heights.
const FASTEST: f32 = 18.0;
const JERK: f32 = 0.06;

/// What a depth in heights counts as. It is zero if that does not show.
pub(super) fn of_depth(depth: f32) -> f32 {
    (depth - BURIED / 2.0).max(0.0).powi(2)
}

impl Job<'_> {
    pub fn passings<'p>(&'p self, postures: &'p [Posture], all: &'p [Wielded], one: &'p Wielded) -> Vec<Passing<'p>> {
        let passing = |(frame, posture)| {
            Passing::new(one.weapon, &one.cues[frame], self.surroundings(frame, all, one, None), posture)
        };
        postures.iter().enumerate().map(passing).collect()
    }

    /// For each frame, how deep a weapon is.
    fn depths<'p>(
        &'p self,
        postures: &'p [Posture],
        all: &'p [Wielded],
        one: &'p Wielded,
    ) -> impl Iterator<Item = f32> {
        self.passings(postures, all, one).into_iter().map(|frame| frame.depth(Dodge::default()))
    }

    /// How badly the weapons are buried in a whole clip. It is zero if none shows.
    pub fn burial(&self, postures: &[Posture], all: &[Wielded]) -> f32 {
        let depths = all.iter().flat_map(|one| self.depths(postures, all, one));
        depths.map(of_depth).sum()
    }

    pub fn is_buried(&self, attempt: &Attempt, all: &[Wielded], one: &Wielded) -> bool {
        self.depths(&attempt.solved, all, one).any(|depth| depth > BURIED)
    }

    /// The burial, and what it counts as that the arms jerk.
    pub fn harm(&self, attempt: &Attempt, all: &[Wielded]) -> f32 {
        let jerks = attempt.solved.windows(2).map(|pair| self.jerk([&pair[0], &pair[1]]));
        let sunk = |(allowance, posture): (&Allowance, &Posture)| {
            allowance.arms.iter().map(|arm| of_depth(arm.too_low(self.body, posture))).sum::<f32>()
        };
        let sinking: f32 = self.allowances.iter().zip(&attempt.solved).map(sunk).sum();
        self.burial(&attempt.solved, all) + sinking + jerks.sum::<f32>()
    }

    /// What the step from one frame to the next counts as.
    pub fn jerk(&self, [from, to]: [&Posture; 2]) -> f32 {
        let bones = Side::BOTH.into_iter().flat_map(|side| self.body.arm(side).joints());
        let excess = |bone| angle_between(from.turns[bone], to.turns[bone]) - FASTEST * self.timeline.step();
        bones.map(|bone| (JERK * excess(bone).max(0.0)).powi(2)).sum()
    }
}
