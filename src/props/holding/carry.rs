//! Places on the body for what is not in use.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{Held, Holder, Seat};
use crate::asset::NodeId;
use crate::body::anatomy::Side;
use crate::body::anatomy::Torso;
use crate::props::shape::Kind;

/// How far from the upright a weapon hangs on the back, and at the hip.
const BACK_SLANT: f32 = 30.0_f32.to_radians();
const HIP_SLANT: f32 = 35.0_f32.to_radians();

/// Such a socket lies on the skin. Its +Z points away from the body, and its +Y down along a sheathed blade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Carry {
    Back,
    Hip(Side),
}

impl Carry {
    /// The bone, and the socket's frame.
    pub fn socket(self, holder: Holder) -> Option<(NodeId, Affine3A)> {
        let anatomy = holder.anatomy;
        let torso = Torso::new(holder.anatomy)?;
        let [low, high] = [torso.low, torso.high].map(|spot| spot.position(&anatomy.world));
        let (bone, level, outwards, slant) = match self {
            Self::Back => (torso.high.node, low.lerp(high, 0.62), -anatomy.facing, anatomy.left() * BACK_SLANT.tan()),
            Self::Hip(side) => {
                (torso.low.node, low.lerp(high, 0.08), anatomy.left() * side.sign(), -anatomy.facing * HIP_SLANT.tan())
            }
        };
        // Armour, a cape or a belt may stand out further than the torso's tube does.
        let legs = anatomy.legs.iter().map(|leg| leg.limb.upper);
        let bones = anatomy.trunk.hips.into_iter().chain(anatomy.trunk.spine.iter().copied()).chain(legs);
        let offsets = bones.flat_map(|bone| anatomy.skin_points(bone)).map(|&point| point - level);
        let near = offsets.filter(|offset| offset.reject_from_normalized(outwards).length() < 0.9 * torso.radii.x);
        let least = if self == Self::Back { torso.radii.y } else { torso.radii.x };
        let depth = near.map(|offset| offset.dot(outwards)).fold(least, f32::max).min(1.8 * least);
        let down = (slant - anatomy.up).normalize();
        let axes = Mat3::from_cols(down.cross(outwards), down, outwards);
        Some((bone, Affine3A::from_mat3_translation(axes, level + outwards * depth)))
    }

    /// Lays a prop flat against the body. At the hip it hangs by its handle, and on the back by its middle.
    pub fn seat(self, held: Held, scale: f32) -> Seat {
        let shape = held.shape;
        let (down, outwards) = match shape.kind {
            Kind::Shield => (-shape.upright, shape.front),
            // A heavy head is carried uppermost.
            Kind::Hafted | Kind::Pole | Kind::Other => (-shape.thumb, shape.side()),
            Kind::Rifle if self == Self::Back => (-shape.front, shape.side()),
            _ => (shape.heading(), shape.side()),
        };
        let down = down.reject_from_normalized(outwards).normalize_or(outwards.any_orthonormal_vector());
        // A holster's grip points backwards on either side.
        let outwards = if self == Self::Hip(Side::Right) && shape.kind.is_gun() { -outwards } else { outwards };
        let across = down.cross(outwards);
        let middle = |direction: Vec3| direction * held.extent(direction).iter().sum::<f32>() / 2.0;
        let hung_by = match (self, shape.base) {
            (Self::Hip(_), Some(base)) => down * (base - shape.grip).dot(down),
            (Self::Hip(_), None) if shape.kind == Kind::Pistol => Vec3::ZERO,
            _ => middle(down) + middle(across),
        };
        let mut rotation = Quat::from_mat3(&Mat3::from_cols(across, down, outwards)).normalize().conjugate();
        if matches!(shape.kind, Kind::Shield | Kind::Pistol | Kind::Other) {
            // These hang straight.
            let slant = match self {
                Self::Back => -BACK_SLANT,
                Self::Hip(side) => HIP_SLANT * side.sign(),
            };
            rotation = Quat::from_rotation_z(-slant) * rotation;
        }
        Seat { pivot: shape.grip + hung_by + outwards * held.extent(outwards)[0], rotation, scale }
    }
}
