//! How a prop lies on the back or at the hip.

use glam::{Mat3, Quat, Vec3};

use super::{Held, Seat};
use crate::body::anatomy::{Carry, Side};
use crate::props::shape::Stowed;

/// A stowed prop hangs down by at most this share of the way to the floor, which leaves room for bent knees.
const LOWEST_END: f32 = 0.75;
const MOST_SLANT: f32 = 80.0_f32.to_radians();

impl Seat {
    /// Lays a prop flat against the body. At the hip it hangs by its handle, and on the back by its middle.
    /// `height` is that of its place above the floor.
    pub fn carried(held: Held, carry: Carry, height: f32, scale: f32) -> Self {
        let shape = held.shape;
        let traits = shape.kind.traits();
        let (down, outwards) = match traits.stowed {
            Stowed::FaceOut => (-shape.upright, shape.front),
            Stowed::HeadUp => (-shape.thumb, shape.side()),
            Stowed::Slung if carry == Carry::Back => (-shape.front, shape.side()),
            Stowed::Slung | Stowed::TipDown | Stowed::Holstered => (shape.heading(), shape.side()),
        };
        let down = down.reject_from_normalized(outwards).normalize_or(outwards.any_orthonormal_vector());
        // A holster's grip points backwards on either side.
        let outwards = if carry == Carry::Hip(Side::Right) && shape.kind.is_gun() { -outwards } else { outwards };
        let across = down.cross(outwards);
        let middle = |direction: Vec3| direction * held.extent(direction).iter().sum::<f32>() / 2.0;
        let hung_by = match (carry, shape.base) {
            (Carry::Hip(_), Some(base)) => down * (base - shape.grip).dot(down),
            (Carry::Hip(_), None) if traits.stowed == Stowed::Holstered => Vec3::ZERO,
            _ => middle(down) + middle(across),
        };
        let mut rotation = Quat::from_mat3(&Mat3::from_cols(across, down, outwards)).normalize().conjugate();
        if traits.hangs_straight {
            rotation = Quat::from_rotation_z(-carry.slant()) * rotation;
        } else {
            // On a short figure a long prop lies more nearly level.
            let length = (held.extent(down)[1] - hung_by.dot(down)) * scale;
            let needed = (LOWEST_END * height / length).min(1.0).acos().min(MOST_SLANT);
            let further = (needed - carry.slant().abs()).max(0.0);
            rotation = Quat::from_rotation_z(further.copysign(carry.slant())) * rotation;
        }
        Self { pivot: shape.grip + hung_by + outwards * held.extent(outwards)[0], rotation, scale }
    }
}
