//! Where a clip has a weapon and its hands, before anything is corrected.

use glam::{Quat, Vec3};

use super::rigid::{Rider, Rigid, part_of};
use super::still::Still;
use super::weapon::Weapon;
use crate::base::math::{arc, fade};
use crate::body::anatomy::Side;
use crate::body::posture::Physique;

/// Two hands may differ by the first in how they hold a weapon. By the second, it has been turned away.
const ASTRAY: [f32; 2] = [8.0_f32.to_radians(), 20.0_f32.to_radians()];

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
    /// For each frame, the turn on a weapon's axes that has it point as it would in this body's hand. An arm that had
    /// to go around a head or a belly has turned it away. `None` for an arm of one piece.
    pub(super) fn restorings(&self, body: &Physique, weapon: &Weapon, stills: &[Still]) -> Option<Vec<Quat>> {
        // What a bone for props does is a flourish.
        let hand_of = |body: &Physique| Rider::level_fist(body, weapon.side)?.on_the_hand(body, weapon.side);
        let (played, meant) = hand_of(body).zip(hand_of(&self.body)).filter(|_| weapon.has_an_elbow())?;
        let restoring = |(still, own): (&Still, &Still)| {
            let [hand, held] = [played, weapon.frame].map(|rider| rider.in_world(body, &still.world).turn);
            let turn = meant.in_world(&self.body, &own.world).turn * hand.conjugate();
            let heading = held.conjugate() * turn * held * Vec3::Z;
            part_of(arc(Vec3::Z, heading), 1.0 - fade(heading.angle_between(Vec3::Z), ASTRAY[0], ASTRAY[1]))
        };
        Some(stills.iter().zip(&self.stills).map(restoring).collect())
    }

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
