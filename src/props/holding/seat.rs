//! How a prop lies in a fist.

use std::f32::consts::PI;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::Held;
use crate::base::math::Ray;
use crate::body::anatomy::Fist;
use crate::props::shape::{Hold, PropShape};

/// A gun's grip may lean this far before the wrist has to bend, and the wrist bends at most this far.
const EASY_RAKE: f32 = 18.0_f32.to_radians();
const MOST_WRIST_BEND: f32 = 39.0_f32.to_radians();
/// The hand stays within this many palms of a shield's handle, even if that leaves its fingers no room.
const FARTHEST_FROM_HANDLE: f32 = 0.35;
/// A shield's face is this many times as far from the middle of the fist as the skin that it covers.
const COVERING: f32 = 1.15;
/// That grows by this for each palm towards the elbow, since the forearm thickens, for so many palms.
const THICKENING: f32 = 0.3;
const FOREARM: f32 = 3.0;
/// In its widths: how far ahead of the handle a fist is still as thick as that.
const KNUCKLES: f32 = 0.5;
/// In palms: how far behind a shield's face the back of the hand stays.
const UNDER_THE_FACE: f32 = 0.03;
/// How far a curved shield is tilted at most, for the forearm to pass behind its rim.
const MOST_TILT: f32 = 30.0_f32.to_radians();

/// A shield's handle runs across it if its top is within this cosine of square to the handle.
const ACROSS: f32 = 0.7;
/// How far above the middle of the fist the tip of the index finger is, in its widths.
const INDEX_HEIGHT: f32 = 0.25;
/// In palms: a hand goes towards the front of a gun's grip if that is further from its middle than the first, by up to
/// the second.
const DEEPEST_GRIP: f32 = 0.28;
const MOST_AHEAD: f32 = 0.35;
/// In its widths: how much of a grip a fist needs above its middle, as it goes up to the trigger.
const ABOVE_THE_MIDDLE: f32 = 0.35;

/// Which way a shield faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShieldHold {
    /// Where the knuckles point.
    Ahead,
    /// Where the back of the hand does, so that it lies along the forearm.
    Aside,
}

/// A prop in a socket: `socket · R(rotation) · S(scale) · T(−pivot)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seat {
    pub pivot: Vec3,
    pub rotation: Quat,
    /// Units of the character's model for each of the prop's.
    pub scale: f32,
}

impl Seat {
    pub const AS_MODELLED: Self = Self { pivot: Vec3::ZERO, rotation: Quat::IDENTITY, scale: 1.0 };

    pub fn in_fist(held: Held, fist: &Fist, scale: f32, shield: ShieldHold) -> Self {
        let shape = held.shape;
        // Between its straps, a shield is its own mirror image.
        let pivot = shape.strap.map_or(shape.grip, |strap| strap.midpoint(shape.grip));
        let square = Self { pivot, rotation: Self::rotation(shape, fist, shield), scale };
        if !lies_along_forearm(shape, shield) {
            return square;
        }
        Self { rotation: square.tilt_off_forearm(held, fist) * square.rotation, ..square }
    }

    /// The turn about its handle that lifts the rim of a curved shield off the forearm.
    fn tilt_off_forearm(&self, held: Held, fist: &Fist) -> Quat {
        const PLACES: usize = 48;
        let shape = held.shape;
        let face = self.rotation * shape.front;
        let to_elbow = Quat::from_rotation_x(-fist.lean()) * Vec3::NEG_Z;
        let reach = fist.extent(face);
        let room = room_for_fist(held, reach, fist, self.scale);
        let needed = |place: usize| {
            let along = fist.palm + shape.length * self.scale * place as f32 / PLACES as f32;
            let point = shape.grip + self.rotation.conjugate() * to_elbow * along / self.scale;
            let skin = reach * (COVERING + THICKENING * (along / fist.palm).min(FOREARM)) - room;
            Some((skin - held.face_ahead(point)? * self.scale).atan2(along))
        };
        let angle = (0..PLACES).filter_map(needed).fold(0.0, f32::max).min(MOST_TILT);
        Quat::from_scaled_axis(to_elbow.cross(face).normalize_or_zero() * angle)
    }

    /// Where its socket belongs, in the fist's axes. This is no part of the pivot, which the mirror would reverse.
    pub fn standoff(&self, held: Held, fist: &Fist) -> Vec3 {
        let shape = held.shape;
        let mut standoff = Vec3::ZERO;
        if fist.has_fingers && shape.girth > 0.0 {
            // A thick handle stands further off the palm, and further out from the wrist.
            for (outwards, share) in [(fist.facing(), 1.0), (Vec3::Z, 0.6)] {
                let radius = held.radius(shape.grip, self.rotation.conjugate() * -outwards) * self.scale;
                standoff += outwards * share * (radius - fist.snug_radius()).clamp(-0.08 * fist.palm, 0.25 * fist.palm);
            }
            // On a deep, flat stock the palm lies along the side, and only the fingers go round its edge.
            if shape.kind.is_gun() {
                let ahead = held.radius(shape.grip, self.rotation.conjugate() * Vec3::Z) * self.scale / fist.palm;
                standoff.z -= (2.0 * (ahead - DEEPEST_GRIP)).clamp(0.0, MOST_AHEAD) * fist.palm;
            }
        }
        if let Some(trigger) = shape.trigger.filter(|_| fist.has_fingers) {
            // The index finger is level with the trigger, and the others are below the guard.
            let height = (self.rotation * (trigger - shape.grip)).y * self.scale;
            let room_above = shape.handle.high.distance(shape.grip) * self.scale - ABOVE_THE_MIDDLE * fist.width;
            standoff.y += (INDEX_HEIGHT * fist.width - height).clamp(-room_above.max(0.1 * fist.palm), 0.2 * fist.palm);
        }
        if shape.is_shield() {
            let face = self.rotation * shape.front;
            let reach = if shape.girth > 0.0 { fist.extent(face) } else { fist.extent_when_empty(face) };
            standoff += face * room_for_fist(held, reach - standoff.dot(face), fist, self.scale);
            standoff += face * self.skin_through_face(held, fist, standoff);
        }
        standoff + self.rotation * (self.pivot - shape.grip) * self.scale
    }

    /// How much further a shield has to move forward, for a large hand or a curved plate.
    fn skin_through_face(&self, held: Held, fist: &Fist, standoff: Vec3) -> f32 {
        const MOST_POINTS: usize = 200;
        let through = |&point: &Vec3| {
            let in_prop = held.shape.grip + self.rotation.conjugate() * (point - standoff) / self.scale;
            Some(UNDER_THE_FACE * fist.palm - held.face_ahead(in_prop)? * self.scale)
        };
        let face = self.rotation * held.shape.front;
        let foremost = fist.skin.iter().max_by(|a, b| a.dot(face).total_cmp(&b.dot(face)));
        fist.skin
            .iter()
            .step_by(fist.skin.len() / MOST_POINTS + 1)
            .chain(foremost)
            .filter_map(through)
            .fold(0.0, f32::max)
    }

    /// From the prop's model to the fist's axes.
    fn rotation(shape: &PropShape, fist: &Fist, shield: ShieldHold) -> Quat {
        let from_axes = |y: Vec3, z: Vec3| Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize().conjugate();
        let lean = fist.lean();
        let square = |direction: Vec3| direction.reject_from_normalized(shape.front).normalize_or(shape.top());
        match shape.kind.hold() {
            // The barrel follows the forearm, once the wrist has bent.
            Hold::Gun => {
                Quat::from_rotation_x(-lean - Self::wrist_bend(shape, fist)) * from_axes(shape.top(), shape.front)
            }
            Hold::Shield if lies_along_forearm(shape, shield) => {
                // The face is behind the hand. That fixes the thumb's side once the forearm's is known.
                let x = shape.front * -fist.facing().x;
                let z = match shape.strap {
                    Some(strap) => square(shape.grip - strap),
                    None => x.cross(square(shape.upright)),
                };
                Quat::from_rotation_x(-lean) * from_axes(z.cross(x), z)
            }
            // A handle that runs across a shield is taken with the palm down.
            Hold::Shield if (shape.handle_axes().conjugate() * shape.upright).dot(fist.facing()) > ACROSS => {
                Quat::from_rotation_x(-lean / 2.0) * Quat::from_rotation_z(PI) * shape.handle_axes().conjugate()
            }
            Hold::Shield | Hold::Upright => Quat::from_rotation_x(-lean / 2.0) * shape.handle_axes().conjugate(),
            Hold::Hilt | Hold::Shaft => shape.handle_axes().conjugate(),
        }
    }

    /// How far the hand tips down, about the fist's X, to lie along a sloping grip while the barrel stays level.
    pub fn wrist_bend(shape: &PropShape, fist: &Fist) -> f32 {
        let rake = shape.thumb.dot(shape.front).clamp(-1.0, 1.0).asin();
        let bends = shape.kind.is_gun() && fist.has_fingers;
        if bends { (0.85 * (rake - EASY_RAKE)).clamp(0.0, MOST_WRIST_BEND) } else { 0.0 }
    }

    pub fn socket_from_prop(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale), self.rotation, Vec3::ZERO)
            * Affine3A::from_translation(-self.pivot)
    }
}

fn lies_along_forearm(shape: &PropShape, shield: ShieldHold) -> bool {
    shape.is_shield() && (shield == ShieldHold::Aside || shape.strap.is_some())
}

/// How far a shield has to move forward to stay ahead of a fist that reaches this far.
fn room_for_fist(held: Held, reach: f32, fist: &Fist, scale: f32) -> f32 {
    let shape = held.shape;
    // Rays on both sides of the handle meet the plate itself.
    let beside = shape.side() * (0.6 * shape.girth + 0.1 * fist.palm / scale);
    let plate = |offset: Vec3| {
        let hits = held.surface.hits(Ray { origin: shape.grip + offset, direction: shape.front });
        Some([hits.first()?.distance * scale, hits.last()?.distance * scale])
    };
    let nearest = [beside, -beside].into_iter().filter_map(plate).reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]);
    let Some([back, face]) = nearest else { return 0.0 };
    // A curved plate comes nearer at the knuckles of a large fist.
    let knuckles =
        shape.strap.map(|strap| (shape.grip - strap).reject_from_normalized(shape.front).normalize_or_zero());
    let at_knuckles = knuckles.and_then(|ahead| held.face_ahead(shape.grip + ahead * KNUCKLES * fist.width / scale));
    let face = at_knuckles.map_or(face, |other| face.min(other * scale));
    let room = (reach - back).min(FARTHEST_FROM_HANDLE * fist.palm).max(COVERING * reach - face);
    // One that has no handle comes back until it lies on the fist.
    if shape.girth > 0.0 { room.max(0.0) } else { room }
}
