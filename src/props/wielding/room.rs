//! Making room for a raised weapon, so that its stance does not begin inside the body.

use glam::{Affine3A, Vec3, vec3};

use super::archery;
use super::rigid::Rigid;
use super::still::Still;
use super::weapon::Weapon;
use crate::base::math::inverse;
use crate::body::anatomy::{Part, Solid};
use crate::body::posture::Physique;

/// In arms: how far a drawing hand's middle stays from the head, and the places along the arrow's line that it passes.
const BESIDE_THE_JAW: f32 = 0.06;
const PAST_THE_FACE: [f32; 4] = [-0.12, 0.0, 0.12, 0.24];
/// In arms, outwards and up: how far a bow goes aside at most, and a tube from the head and from the back.
const BOW_ASIDE: Vec3 = vec3(-0.26, -0.13, 0.0);
const TUBE_ASIDE: Vec3 = vec3(0.45, 0.0, 0.0);
const TUBE_UP: Vec3 = vec3(0.1, 0.25, 0.0);
/// The same for a toy's long gun, of whose points every so many are tried.
const BESIDE_THE_BELLY: Vec3 = vec3(0.6, 0.0, 0.0);
const UNDER_THE_CHIN: Vec3 = vec3(0.0, -0.4, 0.0);
const SPARSELY: usize = 5;
/// In arms: how near a head stops a draw, the places along the line at which that is tried, and the most that it takes off.
const BEFORE_THE_FACE: f32 = 0.03;
const TO_THE_ANCHOR: [f32; 4] = [0.0, 0.12, 0.24, 0.36];
const MOST_SHORT: Vec3 = vec3(0.0, 0.0, 0.5);
/// How many places along a tube are kept clear.
const ALONG_A_TUBE: usize = 16;

/// A raised weapon in one frame.
pub(super) struct Room<'a> {
    pub body: &'a Physique,
    pub weapon: &'a Weapon,
    pub still: &'a Still,
}

impl<'a> Room<'a> {
    /// The same frame, shifted as far as is needed.
    pub fn made_for(&self, mut frame: Rigid) -> Rigid {
        let Self { body, weapon, still } = *self;
        if weapon.drawing_hand.is_some() && weapon.has_an_elbow() && !body.is_cramped() {
            let anchor = archery::full_draw(body, still, frame);
            let path = PAST_THE_FACE.map(|ahead| weapon.tip.with_z(anchor + ahead * body.arm_length));
            frame.place += self.shift(frame, &path, BESIDE_THE_JAW * body.arm_length, Part::Head, BOW_ASIDE);
        }
        if let Some(radius) = weapon.seating.and_then(|seating| seating.tube) {
            let along = |place: usize| place as f32 / (ALONG_A_TUBE - 1) as f32;
            let place = |place| weapon.tip.with_z(weapon.bounds.min.z + along(place) * weapon.bounds.size().z);
            let path: [Vec3; ALONG_A_TUBE] = std::array::from_fn(place);
            for (part, most) in [(Part::Head, TUBE_ASIDE), (Part::Trunk, TUBE_UP)] {
                frame.place += self.shift(frame, &path, radius, part, most);
            }
        }
        if weapon.is_long_gun() && body.is_cramped() {
            let points: Vec<Vec3> = weapon.points().step_by(SPARSELY).collect();
            for (part, most) in [(Part::Trunk, BESIDE_THE_BELLY), (Part::Head, UNDER_THE_CHIN)] {
                frame.place += self.shift(frame, &points, 0.0, part, most);
            }
        }
        frame
    }

    /// How far behind a bow's grip its string can be drawn. It stops before a head that the arrow's line goes through.
    pub fn longest_draw(&self, bow: Rigid) -> f32 {
        let Self { body, weapon, still } = *self;
        let anchor = archery::full_draw(body, still, bow);
        let path = TO_THE_ANCHOR.map(|ahead| weapon.tip.with_z(anchor + ahead * body.arm_length));
        anchor + self.shift(bow, &path, BEFORE_THE_FACE * body.arm_length, Part::Head, MOST_SHORT).length()
    }

    /// The least share of `most` that takes some points of the weapon a distance clear of a part, as a shift.
    fn shift(&self, frame: Rigid, points: &[Vec3], distance: f32, part: Part, most: Vec3) -> Vec3 {
        let Self { body, weapon, still } = *self;
        let most = frame.turn * most.with_x(most.x * weapon.side.sign()) * body.arm_length;
        let unposed = |solid: &'a Solid| {
            let posed = body.solids().world_from_upright(&still.world, solid.patch.bone);
            (solid, inverse(posed).unwrap_or_default())
        };
        let solids: Vec<(&Solid, Affine3A)> = body.solids().of(part).map(unposed).collect();
        let is_blocked = |share: f32| {
            solids.iter().any(|(solid, unposed)| {
                let mut standing = points.iter().map(|&own| unposed.transform_point3(frame.point(own) + most * share));
                standing.any(|point| solid.face_at(point).distance(point) < distance)
            })
        };
        most * least_clear_share(is_blocked)
    }
}

/// The least share of a move at which it is no longer blocked, or 1 if there is none.
pub(super) fn least_clear_share(is_blocked: impl Fn(f32) -> bool) -> f32 {
    const HALVINGS: usize = 8;
    if !is_blocked(0.0) {
        return 0.0;
    }
    let [mut blocked, mut clear] = [0.0, 1.0];
    for _ in 0..HALVINGS {
        let middle = f32::midpoint(blocked, clear);
        if is_blocked(middle) { blocked = middle } else { clear = middle }
    }
    clear
}
