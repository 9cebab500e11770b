//! Sockets that come from the body, and what part of the body a socket is on.

use glam::{Affine3A, Quat, Vec3};

use super::Fitter;
use super::numbers::{METRES, angles};
use crate::asset::NodeId;
use crate::base::math::nearest_rotation;
use crate::body::anatomy::{Carry, Side};
use crate::scene::document::{Document, Prop, Socket, rotation, rounded, unique_name, vector};

/// A socket that is within this share of the body's height, and this angle, of one that is needed will do for it.
const NEAR: f32 = 0.002;
const NEAR_ANGLE: f32 = 4.0_f32.to_radians();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Hand(Side),
    Carry(Carry),
}

/// Sockets that a scene may name without defining them.
pub(crate) const READY_MADE: [(&str, Place); 5] = [
    ("right_hand", Place::Hand(Side::Right)),
    ("left_hand", Place::Hand(Side::Left)),
    ("back", Place::Carry(Carry::Back)),
    ("left_hip", Place::Carry(Carry::Hip(Side::Left))),
    ("right_hip", Place::Carry(Carry::Hip(Side::Right))),
];

impl Place {
    pub fn name(self) -> &'static str {
        READY_MADE.iter().find(|(_, place)| *place == self).map_or("", |(name, _)| name)
    }
}

impl Fitter<'_> {
    /// `None` if the body has no such part.
    pub fn ready_made(&self, place: Place) -> Option<Socket> {
        let (bone, frame) = match place {
            Place::Hand(side) => self.fist(side).map(|fist| (fist.bone, fist.frame))?,
            Place::Carry(carry) => carry.on_skin(self.anatomy()).map(|berth| (berth.bone, berth.frame))?,
        };
        Some(self.socket_at(bone, frame))
    }

    pub fn add_ready_made_sockets(&self, document: &mut Document, prop: &Prop) {
        for name in prop.sockets() {
            let place = READY_MADE.iter().find(|(known, _)| known == name && !document.sockets.contains_key(name));
            if let Some(socket) = place.and_then(|&(_, place)| self.ready_made(place)) {
                document.sockets.insert(name.clone(), socket);
            }
        }
    }

    /// The socket on `bone` that has this frame in the standing pose.
    pub fn socket_at(&self, bone: NodeId, frame: Affine3A) -> Socket {
        let offset = self.bone_frame(bone).inverse() * frame;
        Socket {
            translation: rounded(Vec3::from(offset.translation) * self.metres, METRES),
            rotation: angles(nearest_rotation(offset.matrix3).unwrap_or_default()),
            ..Socket::on(self.asset().label(bone))
        }
    }

    /// A socket's bone, and its frame in the standing pose. A metre in that frame is a unit of the model's, unless
    /// the socket inherits a scale.
    pub fn frame_of(&self, socket: &Socket) -> Option<(NodeId, Affine3A)> {
        let bone = self.asset().find_node(&socket.bone).ok()?;
        let offset = vector(socket.translation);
        let (base, offset) = match socket.inherit_scale {
            true => (self.anatomy().world.nodes[bone], offset),
            false => (self.bone_frame(bone), offset / self.metres),
        };
        Some((bone, base * Affine3A::from_rotation_translation(rotation(socket.rotation), offset)))
    }

    /// The part of the body that a socket is on, if it is on a hand or the trunk.
    pub fn place_of(&self, document: &Document, socket: &str) -> Option<Place> {
        let Some(socket) = document.sockets.get(socket) else {
            return READY_MADE.iter().find(|(name, _)| *name == socket).map(|&(_, place)| place);
        };
        let anatomy = self.anatomy();
        let (bone, frame) = self.frame_of(socket)?;
        if let Some(hand) = anatomy.hand_of(self.asset(), bone) {
            return Some(Place::Hand(hand.side));
        }
        Carry::at(anatomy, bone, frame.translation.into()).map(Place::Carry)
    }

    pub fn side_of(&self, document: &Document, socket: &str) -> Option<Side> {
        match self.place_of(document, socket)? {
            Place::Hand(side) => Some(side),
            Place::Carry(_) => None,
        }
    }

    /// The other props that are in the same hand as this one, or in the same socket.
    pub fn rivals(&self, document: &Document, name: &str) -> Vec<String> {
        let Some(own) = document.props.get(name) else { return Vec::new() };
        let side = self.side_of(document, &own.socket);
        let is_rival =
            |prop: &Prop| prop.socket == own.socket || (side.is_some() && self.side_of(document, &prop.socket) == side);
        document
            .props
            .iter()
            .filter(|(other, prop)| *other != name && is_rival(prop) && prop.scabbard_of.is_none())
            .map(|(other, _)| other.clone())
            .collect()
    }

    /// The name of a socket with about this frame. If there is none, one is added under the first free name.
    pub(super) fn socket_like(
        &self,
        document: &mut Document,
        bone: NodeId,
        frame: Affine3A,
        names: [&str; 2],
    ) -> String {
        let is_like = |socket: &Socket| {
            self.frame_of(socket).is_some_and(|(own_bone, own)| {
                own_bone == bone
                    && !socket.inherit_scale
                    && own.translation.distance(frame.translation) < NEAR * self.anatomy().height
                    && Quat::from_mat3a(&own.matrix3).angle_between(Quat::from_mat3a(&frame.matrix3)) < NEAR_ANGLE
            })
        };
        if let Some((name, _)) = document.sockets.iter().find(|(_, socket)| is_like(socket)) {
            return name.clone();
        }
        let is_taken = |name: &str| document.sockets.contains_key(name);
        let name = unique_name(if is_taken(names[0]) { names[1] } else { names[0] }, is_taken);
        document.sockets.insert(name.clone(), self.socket_at(bone, frame));
        name
    }
}
