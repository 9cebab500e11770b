//! The constraints that move an arm as a person would: a sliding off hand, and a gun brought to the shoulder.

use glam::Vec3;

use super::arms::{Arms, Shouldering, Sliding};
use super::{Context, OffHand};
use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result};
use crate::base::math::{Stretch, nearest_rotation, smoothstep};
use crate::body::anatomy::Torso;
use crate::body::solver::{Arm, Slide};
use crate::scene::frame::{PlacedProp, PlacedSocket};
use crate::scene::{IN_REACH, Moment, Prop, Scene, SocketId};

/// A hand that lets go is back in the animation once it falls short by this many upper arms.
const LETTING_GO: f32 = 0.8;

impl Context<'_> {
    pub(in crate::scene) fn arms(&self, bone: NodeId) -> Result<Arms> {
        let asset = self.character.asset();
        let anatomy = self.character.anatomy();
        let arms = || anatomy.arms.iter().filter_map(|limb| Arm::new(asset, limb));
        let own = arms().find(|arm| asset.is_within(bone, arm.wrist)).ok_or_else(|| {
            let error = Error::new(format!("`{}` is not on an arm with an elbow and a wrist", asset.label(bone)));
            error.with_hint("say which bones those are under `[body]`, or leave this key out")
        })?;
        Ok(Arms { own, other: arms().find(|arm| arm.side != own.side).unwrap_or(own), torso: Torso::new(anatomy) })
    }
}

impl Scene {
    pub(in crate::scene) fn socket_in(&self, posing: &Posing, socket: SocketId, moment: Moment) -> PlacedSocket {
        self.place_socket(&self.sockets[socket], posing.pose, posing.world, moment.mirror)
    }

    /// Moves an arm to a slide. `weight` is told where the socket has got to, and says how much of the move to keep.
    fn bring(
        &self,
        posing: &mut Posing,
        arms: &Arms,
        socket: SocketId,
        slide: &Slide,
        weight: impl Fn(Vec3) -> f32,
        moment: Moment,
    ) {
        let arm = arms.arm(moment);
        let before = [arm.girdle.unwrap_or(arm.shoulder), arm.shoulder, arm.elbow, arm.wrist];
        let before = before.map(|bone| (bone, posing.pose.rotation(bone)));
        let torso = arms.torso.map(|torso| torso.posed(posing.world));
        let palm = |posing: &Posing| self.socket_in(posing, socket, moment).world;
        arm.take_hold(posing, torso.as_ref(), palm, slide);
        let weight = weight(palm(posing).translation.into());
        if weight < 1.0 {
            posing.ease(&before[usize::from(arm.girdle.is_none())..], weight);
        }
    }

    /// Brings an off hand that has a slide to its prop.
    pub(super) fn slide_on(
        &self,
        posing: &mut Posing,
        prop: &Prop,
        off: &OffHand,
        sliding: &Sliding,
        weight: f32,
        moment: Moment,
    ) {
        let placed = self.place_prop(prop, moment, &|socket| self.socket_in(posing, socket, moment));
        let animated = || self.socket_in(posing, off.socket, moment).world;
        let turned = off.rotation.map_or_else(animated, |rotation| prop.off_hand_axes(&placed, rotation));
        let slide = Slide {
            point: placed.world.transform_point3(prop.as_seen(&placed, off.point)),
            rotation: nearest_rotation(turned.matrix3).unwrap_or_default(),
            stretch: sliding.in_world(prop, &placed),
            roll: sliding.roll,
        };
        let arm = sliding.arms.arm(moment);
        let span = LETTING_GO * posing.world.position(arm.shoulder).distance(posing.world.position(arm.elbow));
        let kept = |hand: Vec3| {
            let gap = sliding.nearest(prop, off, &placed, hand).distance(hand);
            let gone = if sliding.lets_go && gap > IN_REACH { ((gap - IN_REACH) / span).min(1.0) } else { 0.0 };
            weight * (1.0 - smoothstep(gone))
        };
        self.bring(posing, &sliding.arms, off.socket, &slide, kept, moment);
    }

    /// Moves the main arm until the gun's stock is in the hollow of the shoulder. The gun keeps its aim.
    pub(super) fn shoulder(&self, posing: &mut Posing, prop: &Prop, weight: f32, moment: Moment) {
        let Some(Shouldering { stock, arms }) = &prop.shouldering else { return };
        let Some(torso) = arms.torso.map(|torso| torso.posed(posing.world)) else { return };
        let placed = self.place_prop(prop, moment, &|socket| self.socket_in(posing, socket, moment));
        let joint = posing.world.position(arms.arm(moment).shoulder);
        let pocket = torso.hollow_of_shoulder(joint);
        let hand = self.socket_in(posing, placed.socket, moment).world;
        let point = Vec3::from(hand.translation) + pocket - placed.world.transform_point3(*stock);
        let rotation = nearest_rotation(hand.matrix3).unwrap_or_default();
        let slide = Slide { point, rotation, stretch: Stretch::around(point, Vec3::ZERO), roll: 0.0 };
        self.bring(posing, arms, placed.socket, &slide, |_| weight, moment);
    }
}

impl Sliding {
    /// The place nearest to `hand` where the off hand may be: on the way from its point to either end.
    pub(in crate::scene) fn nearest(&self, prop: &Prop, off: &OffHand, placed: &PlacedProp, hand: Vec3) -> Vec3 {
        let Stretch { low, high } = self.in_world(prop, placed);
        if off.is_baked {
            let along = high - low;
            return low
                + along * ((hand - low).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        }
        let point = placed.world.transform_point3(prop.as_seen(placed, off.point));
        let [low, high] = [low, high].map(|end| Stretch { low: point, high: end }.nearest(hand));
        if low.distance(hand) <= high.distance(hand) { low } else { high }
    }

    fn in_world(&self, prop: &Prop, placed: &PlacedProp) -> Stretch {
        let [low, high] = [self.stretch.low, self.stretch.high].map(|end| prop.as_seen(placed, end));
        Stretch { low: placed.world.transform_point3(low), high: placed.world.transform_point3(high) }
    }
}
