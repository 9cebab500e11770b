//! Where a clip has a weapon and its hands, before anything is corrected.

use glam::{Quat, Vec3};

use super::rigid::{Rider, Rigid};
use super::still::Still;
use super::weapon::Weapon;
use crate::body::anatomy::Side;
use crate::body::posture::Physique;

/// A retargeted clip on the body that it was made for. That shows what it means, where a body of another build has
/// had to put its arms elsewhere.
pub(crate) struct Original {
    pub body: Physique,
    /// One for each of the character's.
    pub stills: Vec<Still>,
}

/// A weapon and its hands in one frame.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub frame: Rigid,
    /// From its shoulder to its grip, and from the other shoulder to the other hand.
    pub reach: Vec3,
    pub other_reach: Vec3,
    pub forearm: Vec3,
    pub chest: Quat,
    /// The other hand, in the weapon's frame.
    pub other_hand: Vec3,
}

impl Sighting {
    /// `flourish` is the weapon's turn in its hand.
    pub fn of_weapon(body: &Physique, weapon: &Weapon, still: &Still, flourish: Quat) -> Self {
        let frame = weapon.frame.in_world(body, &still.world) * Rigid { place: Vec3::ZERO, turn: flourish };
        Self::new(body, weapon.side, still, frame, weapon.second.map(|second| second.palm))
    }

    /// Of a gun or a bow that lies level in a fist.
    pub fn of_fist(body: &Physique, side: Side, stills: &[Still]) -> Option<Vec<Self>> {
        let fist = Rider::level_fist(body, side)?;
        Some(stills.iter().map(|still| Self::new(body, side, still, fist.in_world(body, &still.world), None)).collect())
    }

    /// Without `other_palm`, the other hand is at its wrist.
    fn new(body: &Physique, side: Side, still: &Still, frame: Rigid, other_palm: Option<Rider>) -> Self {
        let world = &still.world;
        let arm = body.arm(side);
        let other_hand = other_palm.unwrap_or_else(|| Rider::wrist(body, side.other())).in_world(body, world).place;
        Self {
            frame,
            reach: frame.place - still.shoulder(body, side),
            other_reach: other_hand - still.shoulder(body, side.other()),
            forearm: body.turn(world, arm.lower.unwrap_or(arm.upper)) * body.forearm(side),
            chest: still.chest(body),
            other_hand: frame.inverse().point(other_hand),
        }
    }
}

impl Original {
    /// Of a gun or a bow in a fist, with lengths as they would be on an arm of another length.
    pub(super) fn sightings(&self, side: Side, arm_length: f32) -> Option<Vec<Sighting>> {
        let scale = arm_length / self.body.arm_length;
        let scaled = |seen: Sighting| Sighting {
            reach: seen.reach * scale,
            other_reach: seen.other_reach * scale,
            other_hand: seen.other_hand * scale,
            ..seen
        };
        Some(Sighting::of_fist(&self.body, side, &self.stills)?.into_iter().map(scaled).collect())
    }
}
