//! What a weapon is to do in one frame.

use glam::{Quat, Vec2, Vec3};

use super::rigid::{Rider, wrapped};
use crate::base::math::angle_between;

/// Weights run from 0 to 1. The default leaves the clip as it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cue {
    /// Whether it is in this hand at all, and how near it is to coming into it or leaving it.
    pub is_in_hand: bool,
    pub handover: f32,
    /// How far its arm is getting ready to take it, or still coming away from where it has left it.
    pub nearing: f32,
    /// Where it lies on the body, if the hand is then led there.
    pub holster: Option<Rider>,
    /// How far it is carried as a person would, unless it is raised.
    pub(super) carrying: f32,
    /// How far a carried pole is levelled in both hands, and not upright in one.
    pub(super) levelled: f32,
    /// How far it is raised to aim or to block.
    pub raised: f32,
    /// How far the raised weapon goes to the usual place for its kind, and not where the clip has the hand.
    pub(super) placed: f32,
    /// How far it is turned from the clip's own aim to the scene's target.
    pub at_target: f32,
    /// The bearing of the clip's own aim, or of what a shield blocks.
    pub bearing: Vec2,
    /// What is kept of its cant, its recoil and its rise: a turn on its own axes, and a shift on those of its aim.
    pub sway: Quat,
    pub(super) kick: Vec3,
    /// Where it points in the clip that this frame was blended from. Zero if that does not aim.
    pub(super) authored: Vec3,
    /// How far the free hand is on a bow's string.
    pub drawing: f32,
    /// Whether this is the last frame in which it has that.
    pub is_release: bool,
    /// Whether it is meant to point exactly along its aim now.
    pub is_steady: bool,
    /// How the clip's own weapon is turned from where this hand has it, on its axes. Here the arm does that.
    pub(super) flourish: Quat,
    /// How far it is in a blow, which has to land where the clip has it.
    pub(super) striking: f32,
    /// In radians: how far it is rolled about its length, so that its edge leads.
    pub(super) roll: f32,
    /// Where the hand mostly is from its shoulder, and which way the forearm mostly runs.
    pub(super) usual_hand: Vec3,
    pub(super) usual_forearm: Vec3,
    /// How much lower the shoulder gets within a stride.
    pub(super) dip: f32,
    /// Whether the clip is a walk or the like that goes on and on.
    pub(super) is_repeated: bool,
    /// In radians: from the way that the chest faces to the way that it does on the whole, or that a guard does.
    pub(super) untwist: f32,
    pub off_hand: f32,
}

impl Cue {
    /// How far a stance replaces the clip's own hold.
    pub fn posed(&self) -> f32 {
        1.0 - (1.0 - self.carrying) * (1.0 - self.raised)
    }

    /// In radians: how far it is turned from where the clip's hand has it, by its flourish or its roll.
    pub(super) fn twist(&self) -> f32 {
        self.roll.abs().max(angle_between(self.flourish, Quat::IDENTITY))
    }

    /// Whether its arm is corrected. An empty one has no reason to leave the clip.
    pub(super) fn moves_the_arm(&self) -> bool {
        self.is_in_hand || self.nearing > 0.0
    }

    /// The cue of a blend. What only one of the two has is not watered down, since its weight fades already.
    pub fn blended(&self, other: &Self, amount: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * amount;
        let among = |from: f32, to: f32| if mix(from, to) > 0.0 { amount * to / mix(from, to) } else { amount };
        let of_raised = among(self.raised, other.raised);
        let of_carried = among(self.carrying, other.carrying);
        let raised = mix(self.raised, other.raised);
        let carried = mix(self.carrying * (1.0 - self.raised), other.carrying * (1.0 - other.raised));
        Self {
            raised,
            carrying: (carried / (1.0 - raised).max(1e-6)).min(1.0),
            placed: self.placed + (other.placed - self.placed) * of_raised,
            at_target: self.at_target + (other.at_target - self.at_target) * of_raised,
            bearing: self.bearing + (other.bearing - self.bearing).map(wrapped) * of_raised,
            sway: self.sway.slerp(other.sway, of_raised),
            kick: self.kick.lerp(other.kick, of_raised),
            authored: self.authored.lerp(other.authored, of_raised),
            drawing: self.drawing + (other.drawing - self.drawing) * of_raised,
            is_steady: (amount == 1.0 || self.is_steady) && (amount == 0.0 || other.is_steady),
            flourish: self.flourish.slerp(other.flourish, amount),
            roll: mix(self.roll, other.roll),
            usual_hand: self.usual_hand.lerp(other.usual_hand, of_carried),
            usual_forearm: self.usual_forearm.lerp(other.usual_forearm, of_carried),
            levelled: self.levelled + (other.levelled - self.levelled) * of_carried,
            striking: mix(self.striking, other.striking),
            dip: mix(self.dip, other.dip),
            untwist: mix(self.untwist, other.untwist),
            off_hand: mix(self.off_hand, other.off_hand),
            ..*self
        }
    }
}
