//! Where sockets and props lie in a pose.

use glam::{Affine3A, Quat, Vec3};

use super::SOCKET_FLIP;
use super::mounts::Mount;
use super::points::Carrier;
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::base::math::{Transform, handedness, nearest_rotation, unscaled};
use crate::scene::frame::{PlacedProp, PlacedSocket};
use crate::scene::{Moment, Prop, Scene, Socket, SocketId};

/// A prop on its way to another socket. The point by which it will be held goes in a straight line, and it turns about that.
struct Flight {
    ends: [Transform; 2],
    pivot: Vec3,
}

impl Flight {
    pub fn new(from: Affine3A, to: Affine3A, pivot: Vec3) -> Self {
        Self { ends: [from, to].map(|world| Transform::from_affine(world * Affine3A::from_translation(pivot))), pivot }
    }

    pub fn at(&self, progress: f32) -> Affine3A {
        self.ends[0].lerp(self.ends[1], progress).to_affine() * Affine3A::from_translation(-self.pivot)
    }
}

impl Scene {
    pub(in crate::scene) fn place_socket(
        &self,
        socket: &Socket,
        pose: &Pose,
        world: &World,
        mirrored: bool,
    ) -> PlacedSocket {
        let asset = self.asset();
        let image = mirrored.then(|| self.mirror().image(asset, pose, socket.bone)).flatten();
        let (bone, matrix) =
            image.map_or((socket.bone, world.nodes[socket.bone]), |(bone, carry)| (bone, world.nodes[bone] * carry));
        let flip = Affine3A::from_scale(if image.is_some() { SOCKET_FLIP } else { Vec3::ONE });
        let rigid = |rotation: Quat| Affine3A::from_rotation_translation(rotation, matrix.translation.into());
        let base = match image {
            _ if socket.inherit_scale => matrix,
            None => match unscaled(matrix.matrix3) {
                Some(matrix3) => Affine3A { matrix3, ..matrix },
                None => rigid(world.rotation(asset, pose, bone)),
            },
            Some((_, carry)) => {
                let mut axes = matrix.matrix3;
                axes.x_axis *= handedness(axes);
                let by_rotations =
                    || world.rotation(asset, pose, bone) * nearest_rotation((carry * flip).matrix3).unwrap_or_default();
                rigid(nearest_rotation(axes).unwrap_or_else(by_rotations)) * flip
            }
        };
        PlacedSocket { bone, base, is_reflected: image.is_some(), world: base * socket.bone_from_socket * flip }
    }

    /// Where a prop is at a moment, given where the sockets are. Its off hand is not filled in.
    pub(in crate::scene) fn place_prop(
        &self,
        prop: &Prop,
        moment: Moment,
        sockets: &impl Fn(SocketId) -> PlacedSocket,
    ) -> PlacedProp {
        if let Some(Carrier { prop: carrier, point }) = prop.carrier {
            let placed = self.place_prop(&self.props[carrier], moment, sockets);
            let socket = self.props[carrier].points[point].as_socket_at_rest(placed.world);
            let world = socket * prop.socket_from_pivot * Affine3A::from_translation(-prop.pivot);
            let shown = placed.shown && prop.is_shown(moment.clip_id());
            return PlacedProp { world, pivot: prop.pivot, is_reflected: false, shown, ..placed };
        }
        let (mut mount, under_way) = prop.moves.at(moment);
        let mut socket = sockets(mount.socket);
        let mut world = self.place_mounted(prop, mount, &socket);
        for (next, progress) in under_way {
            let next_socket = sockets(next.socket);
            world = Flight::new(world, self.place_mounted(prop, next, &next_socket), next.pivot).at(progress);
            if progress >= 0.5 {
                mount = next;
                socket = next_socket;
            }
        }
        if let Some(flourish) = self.flourish(prop, mount.socket, &socket, moment) {
            world = flourish * world;
        }
        let shown = prop.is_shown(moment.clip_id());
        PlacedProp {
            world,
            socket: mount.socket,
            pivot: mount.pivot,
            is_reflected: socket.is_reflected,
            shown,
            off_hand: None,
        }
    }

    pub(in crate::scene) fn place_mounted(&self, prop: &Prop, mount: &Mount, socket: &PlacedSocket) -> Affine3A {
        let flip = if socket.is_reflected { prop.flip } else { Affine3A::IDENTITY };
        let world_from_socket = socket.base * self.sockets[mount.socket].bone_from_socket;
        world_from_socket * mount.socket_from_pivot * flip * Affine3A::from_translation(-mount.pivot)
    }
}
