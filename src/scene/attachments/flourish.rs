//! A prop's motion in its hand, which an added clip has on a bone that the character lacks.

use glam::{Affine3A, Vec3};

use crate::base::math::inverse;
use crate::scene::frame::PlacedSocket;
use crate::scene::{ClipOrigin, Moment, Prop, Scene, SocketId};

impl Scene {
    /// What moves a prop from its place in a socket, in the world. `None` if it stays there, as one does that the
    /// body is made to point.
    pub(in crate::scene) fn flourish(
        &self,
        prop: &Prop,
        socket: SocketId,
        placed: &PlacedSocket,
        moment: Moment,
    ) -> Option<Affine3A> {
        let clip = &self.clips[moment.clip_id()?];
        let take = if let ClipOrigin::Cut { take, .. } = clip.origin { &self.clips[take] } else { clip };
        let ClipOrigin::Added { file, place } = &take.origin else { return None };
        let socket = &self.sockets[socket];
        let anatomy = self.anatomy();
        let motion = file.weapon_motion(*place, anatomy.hand_of(self.asset(), socket.bone)?.side)?;
        if self.is_pointed_in(prop, moment.clip_id()?) {
            return None;
        }
        let time = take.time_of(clip.frame_at(moment.time.clamp(0.0, clip.duration)));

        // The frame that `placed.base` is in the standing body.
        let base = match socket.inherit_scale {
            true => anatomy.world.nodes[socket.bone],
            false => {
                let metre = Vec3::splat(self.placement.matrix3.x_axis.length().recip());
                anatomy.bone_frame(self.asset(), socket.bone) * Affine3A::from_scale(metre)
            }
        };
        let world_from_standing = placed.base * inverse(base)?;
        Some(world_from_standing * motion.at(time as f32) * inverse(world_from_standing)?)
    }
}
