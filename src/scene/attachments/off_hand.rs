//! The constraint that keeps a second hand on a prop.

use glam::Vec3;

use super::OffHand;
use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::math::nearest_rotation;
use crate::body::solver::Chain;
use crate::scene::{Moment, Prop, Scene, SocketId};

impl Scene {
    /// Brings a gun to the shoulder if it is to be there, and then the off hand to its prop.
    pub(in crate::scene) fn hold(&self, posing: &mut Posing, prop: &Prop, off: &OffHand, weight: f32, moment: Moment) {
        self.shoulder(posing, prop, weight, moment);
        match &off.sliding {
            Some(sliding) => self.slide_on(posing, prop, off, sliding, weight, moment),
            None => self.hold_at_point(posing, prop, off, weight, moment),
        }
    }

    /// Bends the bones that the scene names, and nothing else, until the socket lies on the point.
    fn hold_at_point(&self, posing: &mut Posing, prop: &Prop, off: &OffHand, weight: f32, moment: Moment) {
        let mirrored = moment.mirror;
        let side = |bone: NodeId| if mirrored { self.mirror().partner(bone).unwrap_or(bone) } else { bone };
        let chain = off.chain.map(side);
        let hand = side(off.hand);
        let place = |posing: &Posing, socket: SocketId| {
            self.place_socket(&self.sockets[socket], posing.pose, posing.world, mirrored)
        };
        let palm = |posing: &Posing| place(posing, off.socket).world;
        let main = self.place_prop(prop, moment, &|socket| place(posing, socket));
        let world_from_prop = main.world;
        let target = world_from_prop.transform_point3(prop.as_seen(&main, off.point));
        // An arm that is dead straight bends its elbow backwards and down.
        let pole = self.placement.transform_vector3(Vec3::new(0.0, -0.5, -1.0));
        let before = [chain[0], chain[1], hand].map(|bone| (bone, posing.pose.rotation(bone)));

        let rotation = off.rotation.and_then(|rotation| nearest_rotation(prop.off_hand_axes(&main, rotation).matrix3));
        Chain { joints: chain, hand, pole }.put(posing, palm, target, rotation);
        if weight < 1.0 {
            posing.ease(&before[..if hand == chain[1] { 2 } else { 3 }], weight);
        }
    }
}
