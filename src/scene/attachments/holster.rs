//! Places on a body where a prop can be put away.

use std::fmt;

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::base::math::Bounds;
use crate::body::anatomy::{Berth, Carry, Side};
use crate::scene::{PropId, Scene, SocketId, document};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holster {
    /// Slanting across the back, with the handle behind the shoulder of the hand that draws it.
    Back,
    /// On the other hip, pointing down and back.
    Hip,
}

impl fmt::Display for Holster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "on the {}", self.name())
    }
}

impl Holster {
    pub const ALL: [Self; 2] = [Self::Back, Self::Hip];

    pub fn name(self) -> &'static str {
        match self {
            Self::Back => "back",
            Self::Hip => "hip",
        }
    }

    /// A socket in which the prop lies flat against the body, given the socket of the hand that draws it.
    /// `None` if the body has no such place.
    pub fn socket(self, scene: &Scene, prop: PropId, hand: SocketId) -> Option<document::Socket> {
        let asset = scene.asset();
        let anatomy = scene.anatomy();
        let prop = &scene.props[prop];
        let side = anatomy.hand_of(asset, scene.sockets[hand].bone).map_or(Side::Right, |hand| hand.side);
        let carry = if self == Self::Back { Carry::Back } else { Carry::Hip(side.other()) };
        let Berth { bone, frame } = carry.within_reach(anatomy, side)?;

        // The prop's box in its socket says which way is long and which is flat.
        let socket_from_prop = prop.socket_from_pivot * Affine3A::from_translation(-prop.pivot);
        let extent: Bounds = prop.geometry.parts().own.bounds().transformed(socket_from_prop);
        let long = extent.size().max_position();
        let flat = [(long + 1) % 3, (long + 2) % 3]
            .into_iter()
            .min_by(|&a, &b| extent.size()[a].total_cmp(&extent.size()[b]))?;
        let down = Vec3::AXES[long] * extent.centre()[long].signum();
        let outwards = Vec3::AXES[flat];
        let turn = Quat::from_mat3(&Mat3::from_cols(down.cross(outwards), down, outwards)).conjugate();

        let fitter = scene.fitter();
        let standoff = Vec3::Z * -extent.min[flat] / fitter.metres;
        Some(fitter.socket_at(bone, frame * Affine3A::from_rotation_translation(turn, standoff)))
    }
}
