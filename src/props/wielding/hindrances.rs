//! What a weapon has to stay out of in one frame, and how deep it may press into each thing.

use glam::Quat;

use super::weapon::Weapon;
use crate::body::anatomy::{Part, Patch, Solid};
use crate::body::posture::{Physique, Posture};
use crate::props::shape::Armament;

/// In heights: how deep a weapon may press into an arm that holds it. A string or a fore-end lies along the forearm.
const AGAINST_ITS_UPPER_ARM: f32 = 0.002;
const AGAINST_AN_ARM: f32 = 0.006;
const ALONG_A_FOREARM: f32 = 0.008;
/// In heights: how deep a stock may press into the shoulder.
const IN_THE_SHOULDER: f32 = 0.003;
/// In heights: how far it stays from cloth and from another weapon, whose edges could pass between its probes.
const FROM_AN_EDGE: f32 = 0.012;
/// In arms: a free hand that is this near to the grip lies around the other, as on a hilt that is too short for both.
const AT_THE_HANDLE: f32 = 0.25;
const TIPPED: f32 = 8.0_f32.to_radians();
/// How much the weapon in the other hand counts against the body itself, since it may give way.
const YIELDING: f32 = 0.4;

#[derive(Clone, Copy)]
pub(super) struct Hindrance<'a> {
    pub solid: &'a Solid,
    pub leeway: f32,
    pub firmness: f32,
    /// The arm that draws a string does not, and of a toy only the head does, since no cant takes it past the rest.
    pub stops_the_string: bool,
}

impl<'a> Hindrance<'a> {
    fn new(solid: &'a Solid, leeway: f32) -> Self {
        Self { solid, leeway, firmness: 1.0, stops_the_string: false }
    }
}

/// What is around a weapon in one frame.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub body: &'a Physique,
    /// What the body wears, and the props that are stowed on it.
    pub gear: &'a [&'a Solid],
    /// The weapon in the other hand.
    pub other: Option<&'a Weapon>,
    pub floor: f32,
    /// Whether the other hand is at the weapon.
    pub is_handled: bool,
    /// Whether it is a bow that is raised, and its string while that is drawn.
    pub is_raised_bow: bool,
    pub string: Option<&'a Patch>,
}

impl<'a> Surroundings<'a> {
    pub fn hindrances(&self, weapon: &Weapon, posture: &Posture) -> Vec<Hindrance<'a>> {
        let body = self.body;
        let height = body.height();
        let mut all = Vec::new();
        // A plate that its own arm goes through would be held there, so it is first turned back.
        let is_tipped = weapon.tipping(body, posture, [Quat::IDENTITY; 2]) > TIPPED;
        let grip = weapon.frame.in_posture(body, posture).place;
        let is_hand_apart = weapon.is(Armament::Shield)
            || grip.distance(body.palm(posture, weapon.side.other())) > AT_THE_HANDLE * body.arm_length;
        for solid in body.solids().all.iter().filter(|solid| !is_tipped || solid.part != Part::UpperArm(weapon.side)) {
            let Some(leeway) = self.leeway(weapon, solid.part, is_hand_apart) else { continue };
            let fingers = if let Part::Hand(_) = solid.part { standing_out(body, posture, solid) } else { 0.0 };
            let is_drawing_arm = solid.part.arm() == Some(weapon.side.other());
            let stops_the_string = if body.is_cramped() { solid.part == Part::Head } else { !is_drawing_arm };
            all.push(Hindrance { stops_the_string, ..Hindrance::new(solid, leeway * height - fingers) });
        }
        // A hand may be under a cloak, and what it holds can then be no further out.
        for &solid in self.gear {
            let own = body.uncarried(posture, solid.patch.bone, grip);
            let leeway = (-solid.face_at(own).distance(own)).max(-FROM_AN_EDGE * height);
            all.push(Hindrance::new(solid, leeway));
        }
        // It is the blade that is kept out of the shield, and not the shield out of the blade.
        let other = self.other.filter(|other| !weapon.is(Armament::Shield) || other.is(Armament::Shield));
        let solid = other.and_then(|other| other.solid.as_ref());
        all.extend(
            solid.map(|solid| Hindrance { firmness: YIELDING, ..Hindrance::new(solid, -FROM_AN_EDGE * height) }),
        );
        all
    }

    /// In heights. `None` if the weapon belongs there.
    fn leeway(&self, weapon: &Weapon, part: Part, is_hand_apart: bool) -> Option<f32> {
        match part {
            Part::Hand(side) => (side != weapon.side && is_hand_apart && !self.is_handled).then_some(0.0),
            // At rest, the string lies in a toy's thick arm.
            _ if part.arm() == Some(weapon.side) && self.is_raised_bow && self.body.is_cramped() => None,
            // Without a wrist, nothing can part them.
            Part::Forearm(side) if side == weapon.side && self.body.arm(side).end.is_none() => None,
            Part::Forearm(side) if side == weapon.side => match weapon.armament {
                Some(Armament::Melee) => Some(AGAINST_AN_ARM),
                Some(Armament::Bow) => Some(ALONG_A_FOREARM),
                _ => None,
            },
            Part::UpperArm(side) if side == weapon.side => Some(AGAINST_ITS_UPPER_ARM),
            Part::Forearm(_) if self.is_handled => Some(ALONG_A_FOREARM),
            Part::UpperArm(_) if self.is_handled => Some(AGAINST_AN_ARM),
            Part::Trunk if weapon.seating.is_some() && self.is_handled => Some(IN_THE_SHOULDER),
            _ => Some(0.0),
        }
    }
}

/// How far a posture has the skin outside its solid, which is that of an open hand.
fn standing_out(body: &Physique, posture: &Posture, hand: &Solid) -> f32 {
    let standing = body.skin(posture, &hand.patch).map(|point| body.uncarried(posture, hand.patch.bone, point));
    standing.map(|point| hand.face_at(point).distance(point)).fold(0.0, f32::max)
}
