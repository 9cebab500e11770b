//! Places on a body where a prop can be put away.

use std::fmt;

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::base::math::{Bounds, degrees_from_rotation};
use crate::body::anatomy::Side;
use crate::scene::document;
use crate::scene::{PropId, Scene, SocketId};

/// The room between the body and a holstered prop, as a share of the body's height.
const CLEARANCE: f32 = 0.012;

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
        let outwards = anatomy.left() * side.sign();
        let (up, facing) = (anatomy.up, anatomy.facing);
        let hips = anatomy.trunk.hips?;
        let trunk = || anatomy.trunk.spine.iter().copied().chain([hips]);
        // How far the skin of some bones reaches from a point, in a direction.
        let surface = |bones: &mut dyn Iterator<Item = _>, from: Vec3, direction: Vec3| {
            let points = bones.flat_map(|bone| anatomy.skin_points(bone));
            points.map(|&point| (point - from).dot(direction)).fold(0.05 * anatomy.height, f32::max)
        };
        let (bone, handle, along, away, depth) = match self {
            Self::Back => {
                let shoulder = anatomy.world.position(anatomy.arm(side)?.upper) + up * 0.05 * anatomy.height;
                let along = (-up - outwards * 0.5).normalize();
                (*anatomy.trunk.spine.last()?, shoulder, along, -facing, surface(&mut trunk(), shoulder, -facing))
            }
            Self::Hip => {
                let belt = anatomy.world.position(hips) + (up + facing) * 0.05 * anatomy.height;
                let mut bones = anatomy.legs.iter().map(|leg| leg.limb.upper).chain([hips]);
                (hips, belt, (-up - facing * 0.9).normalize(), -outwards, surface(&mut bones, belt, -outwards))
            }
        };

        // The prop's box in its socket says which way is long and which is flat.
        let socket_from_prop = prop.socket_from_pivot * Affine3A::from_translation(-prop.pivot);
        let extent: Bounds = prop.model.bounds().transformed(socket_from_prop);
        let long = extent.size().max_position();
        let flat = [(long + 1) % 3, (long + 2) % 3]
            .into_iter()
            .min_by(|&a, &b| extent.size()[a].total_cmp(&extent.size()[b]))?;
        let own_along = Vec3::AXES[long] * extent.centre()[long].signum();
        let own_away = Vec3::AXES[flat];
        let axes = |along: Vec3, away: Vec3| Mat3::from_cols(along, away, along.cross(away));
        let rotation = Quat::from_mat3(&(axes(along, away) * axes(own_along, own_away).transpose()));

        let scale = scene.placement.matrix3.x_axis.length();
        let place = handle + away * (depth + CLEARANCE * anatomy.height - extent.min[flat] / scale);
        let bone_from_model = anatomy.world.rotation(asset, &anatomy.standing, bone).conjugate();
        Some(document::Socket {
            translation: document::rounded(bone_from_model * (place - anatomy.world.position(bone)) * scale, 4),
            rotation: document::rounded(degrees_from_rotation(bone_from_model * rotation), 2),
            ..document::Socket::on(asset.label(bone))
        })
    }
}
