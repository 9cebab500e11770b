//! The constraint that keeps a second hand on a prop.

use glam::Vec3;

use super::OffHand;
use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::math::nearest_rotation;
use crate::scene::{Moment, Prop, Scene, SocketId};

impl Scene {
    /// Bends the off hand's arm until its socket lies on the prop.
    pub(in crate::scene) fn hold(&self, posing: &mut Posing, prop: &Prop, off: &OffHand, weight: f32, moment: Moment) {
        let mirrored = moment.mirror;
        let side = |bone: NodeId| if mirrored { self.mirror().partner(bone).unwrap_or(bone) } else { bone };
        let chain = off.chain.map(side);
        let hand = side(off.hand);
        let place = |posing: &Posing, socket: SocketId| {
            self.place_socket(&self.sockets[socket], posing.pose, posing.world, mirrored)
        };
        let palm = |posing: &Posing| Vec3::from(place(posing, off.socket).world.translation);
        let main = self.place_prop(prop, moment, &|socket| place(posing, socket));
        let world_from_prop = main.world;
        let target = world_from_prop.transform_point3(prop.as_seen(&main, off.point));
        // An arm that is dead straight bends its elbow backwards and down.
        let pole = self.placement.transform_vector3(Vec3::new(0.0, -0.5, -1.0));
        let before = [chain[0], chain[1], hand].map(|bone| (bone, posing.pose.rotation(bone)));

        match off.rotation.filter(|_| hand != chain[1]) {
            None => posing.reach(chain, palm, target, pole),
            Some(rotation) => {
                let wanted = nearest_rotation(prop.off_hand_axes(&main, rotation).matrix3);
                let align = |posing: &mut Posing| {
                    let current = nearest_rotation(place(posing, off.socket).world.matrix3);
                    if let Some((wanted, current)) = wanted.zip(current) {
                        posing.turn(hand, wanted * current.conjugate());
                    }
                };
                align(posing);
                let wrist = target + posing.world.position(hand) - palm(posing);
                posing.reach(chain, |posing| posing.world.position(hand), wrist, pole);
                align(posing);
            }
        }
        if weight < 1.0 {
            posing.ease(&before[..if hand == chain[1] { 2 } else { 3 }], weight);
        }
    }
}
