//! A prop's motion in its hand, which an added clip has on a bone that the character lacks.

use glam::{Affine3A, Vec3};

use crate::base::math::inverse;
use crate::body::anatomy::Side;
use crate::body::retarget::WeaponMotion;
use crate::scene::clips::provenance::Provenance;
use crate::scene::frame::PlacedSocket;
use crate::scene::{ClipId, Moment, Prop, Scene, SocketId};

/// That motion in one of the scene's clips.
pub(in crate::scene) struct Flourish<'a> {
    motion: &'a WeaponMotion,
    provenance: Provenance<'a>,
}

impl Flourish<'_> {
    /// What moves a prop in the standing character's hand, in the model's space.
    pub fn at(&self, time: f64) -> Affine3A {
        self.motion.at(self.provenance.time(time))
    }

    pub fn is_twirl(&self) -> bool {
        self.motion.is_twirl
    }
}

impl Scene {
    pub(in crate::scene) fn flourish_of(&self, clip: ClipId, side: Side) -> Option<Flourish<'_>> {
        let provenance = self.provenance(clip)?;
        Some(Flourish { motion: provenance.file.weapon_motion(provenance.place, side)?, provenance })
    }

    /// What moves a prop from its place in a socket, in the world. `None` if it stays there.
    pub(in crate::scene) fn flourish(
        &self,
        prop: &Prop,
        socket: SocketId,
        placed: &PlacedSocket,
        moment: Moment,
    ) -> Option<Affine3A> {
        let clip = moment.clip_id().filter(|&clip| self.provenance(clip).is_some())?;
        let socket = &self.sockets[socket];
        let anatomy = self.anatomy();
        let flourish = self.flourish_of(clip, anatomy.hand_of(self.asset(), socket.bone)?.side)?;
        if self.stays_in_the_fist(prop, clip, flourish.is_twirl()) {
            return None;
        }

        // The frame that `placed.base` is in the standing body.
        let base = match socket.inherit_scale {
            true => anatomy.world.nodes[socket.bone],
            false => {
                let metre = Vec3::splat(self.placement.matrix3.x_axis.length().recip());
                anatomy.bone_frame(self.asset(), socket.bone) * Affine3A::from_scale(metre)
            }
        };
        let world_from_standing = placed.base * inverse(base)?;
        Some(world_from_standing * flourish.at(moment.time) * inverse(world_from_standing)?)
    }
}
