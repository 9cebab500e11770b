//! What a character's clips show of how it holds things: which are two-handed, and how it raises a shield.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::{Described, Fitter};
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::math::Stretch;
use crate::body::anatomy::{Fist, Torso};
use crate::body::solver::{Arm, Slide};
use crate::props::holding::{Seat, SecondGrip, ShieldHold};
use crate::props::shape::{PropShape, SecondHand};
use crate::props::wielding::{Action, Named, is_along_a_shaft};
use crate::scene::clips::scratch::Scratch;
use crate::scene::{IN_REACH, SceneClip};

/// How many moments of a clip show what its hands do, and at how many at most the arm's reach is tried.
pub(super) const SAMPLES: usize = 7;
pub(super) const MOST_TRIALS: usize = 240;
/// The hands are together if the second is within this many fists of the handle, at this share of the moments.
const TOGETHER: f32 = 1.5;
pub(super) const MOSTLY: f32 = 0.7;
/// The off hand is used in a clip if it reaches the prop at this share of the moments.
const OFTEN: f32 = 0.4;

pub(super) struct TwoHanded {
    pub place: SecondGrip,
    pub clips: Vec<String>,
    /// Whether the prop is out of the hand's reach at some moments of those clips.
    pub falls_short: bool,
}

/// A prop in a hand, in the standing pose.
pub(super) struct InHand<'a> {
    pub described: &'a Described,
    pub fist: Fist,
    pub bone: NodeId,
    /// The socket's frame.
    pub frame: Affine3A,
    pub seat: Seat,
    pub wrist_bend: f32,
}

impl InHand<'_> {
    pub fn model_from_prop(&self) -> Affine3A {
        self.frame * self.seat.socket_from_prop()
    }
}

impl Fitter<'_> {
    /// Poses the character at evenly spaced moments of a clip.
    pub(super) fn watch(&self, clip: &SceneClip, count: usize, mut visit: impl FnMut(&mut Posing)) {
        let asset = self.asset();
        let pose = &mut Pose::default();
        let world = &mut World::default();
        let scratch = &mut Scratch::default();
        let steps = clip.steps();
        let count = count.min(steps + 1);
        for sample in 0..count {
            let step = sample * steps / (count - 1).max(1);
            clip.sample(asset, self.clips, clip.time_at_step(step), pose, scratch);
            world.compose(asset, pose, Affine3A::IDENTITY);
            visit(&mut Posing { asset, pose, world });
        }
    }

    /// Where a frame of the standing pose has gone with its bone.
    pub(super) fn carried(&self, bone: NodeId, frame: Affine3A) -> impl Fn(&Posing) -> Affine3A {
        let offset = self.bone_frame(bone).inverse() * frame;
        move |posing| {
            let rotation = posing.world.rotation(posing.asset, posing.pose, bone);
            Affine3A::from_rotation_translation(rotation, posing.world.position(bone)) * offset
        }
    }

    /// A shield faces the way that is forward in the clips that block with one.
    pub fn shield_hold(&self, shape: &PropShape, fist: &Fist) -> ShieldHold {
        let Some(torso) = Torso::new(self.anatomy()).filter(|_| shape.is_shield()) else {
            return ShieldHold::Ahead;
        };
        let frame = self.carried(fist.bone, fist.frame);
        let mut lead = 0.0;
        for clip in self.clips.iter().filter(|clip| Named::of(clip.telling_name()).purpose.action == Action::Block) {
            self.watch(clip, SAMPLES, |posing| {
                let ahead = torso.posed(posing.world).facing;
                lead += frame(posing).transform_vector3(-fist.facing() - Vec3::Z).dot(ahead);
            });
        }
        if lead > 0.0 { ShieldHold::Aside } else { ShieldHold::Ahead }
    }

    /// The one of `places` that the clips favour, and if it `lists_clips` those in which the hand mostly reaches it.
    pub(super) fn two_handed_clips(
        &self,
        main: &InHand,
        fist: &Fist,
        places: &[SecondGrip],
        lists_clips: bool,
    ) -> Option<TwoHanded> {
        let arm = Arm::new(self.asset(), self.anatomy().arm(fist.side)?).filter(|_| !places.is_empty())?;
        let shape = &main.described.shape;
        let is_apart = shape.kind.traits().second_hand == SecondHand::Apart;
        if let ([place], false, false) = (places, is_apart, lists_clips) {
            return Some(TwoHanded { place: *place, clips: Vec::new(), falls_short: false });
        }
        let socket = self.carried(main.bone, main.frame);
        let palm = self.carried(fist.bone, fist.frame);
        let wrist = self.anatomy().hand(main.fist.side).and_then(|hand| hand.wrist);
        let placed_prop = |posing: &mut Posing| {
            if let Some(wrist) = wrist {
                posing.turn(wrist, Quat::from_scaled_axis(Vec3::from(socket(posing).x_axis) * main.wrist_bend));
            }
            socket(posing) * main.seat.socket_from_prop()
        };

        // Where the animator's second hand is, in the prop's model.
        let mut seen: Vec<Vec3> = Vec::new();
        let mut seen_apart: Vec<Vec3> = Vec::new();
        let mut two_handed = Vec::new();
        for clip in self.clips {
            let purpose = Named::of(clip.telling_name()).purpose;
            if purpose.is_two_handed == Some(false)
                || purpose.is_named && !purpose.may_hold(shape.kind.traits().armament)
            {
                continue;
            }
            let mut hands = Vec::new();
            self.watch(clip, SAMPLES, |posing| {
                hands.push(placed_prop(posing).inverse().transform_point3(palm(posing).translation.into()));
            });
            let is_near = |&&hand: &&Vec3| {
                let gaps =
                    places.iter().map(|place| Stretch { low: shape.grip, high: place.stretch.high }.distance(hand));
                gaps.fold(f32::MAX, f32::min) * main.seat.scale < TOGETHER * fist.width
            };
            let is_ahead = |&&hand: &&Vec3| {
                let own = main.seat.socket_from_prop().transform_point3(hand);
                is_apart && purpose.is_melee() && is_along_a_shaft(own.xzy(), fist.width)
            };
            let is_mostly = |count: usize| count as f32 >= MOSTLY * hands.len() as f32;
            if is_mostly(hands.iter().filter(is_ahead).count()) {
                two_handed.push(clip);
                seen_apart.extend(hands);
            } else if purpose.is_two_handed == Some(true) || is_mostly(hands.iter().filter(is_near).count()) {
                two_handed.push(clip);
                seen.extend(hands);
            }
        }
        // Clips that were made for a pole know better than those of a sword.
        let seen = if seen_apart.is_empty() { seen } else { seen_apart };
        let distance = |place: &SecondGrip| seen.iter().map(|&hand| place.stretch.distance(hand)).sum::<f32>();
        let mut place = *places.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        if is_apart && !seen.is_empty() {
            place.centre = place.stretch.nearest(seen.iter().sum::<Vec3>() / seen.len() as f32);
        }

        let torso = Torso::new(self.anatomy());
        let reaches = |posing: &mut Posing| {
            let prop = placed_prop(posing);
            let [point, low, high] = [place.centre, place.stretch.low, place.stretch.high]
                .map(|point| prop.transform_point3(point + place.offset));
            let rotation = prop.to_scale_rotation_translation().1 * place.rotation;
            let slide = Slide { point, rotation, stretch: Stretch { low, high }, roll: place.roll.to_radians() };
            arm.take_hold(posing, torso.map(|torso| torso.posed(posing.world)).as_ref(), &palm, &slide);
            slide.stretch.distance(palm(posing).translation.into()) * self.metres < 0.5 * IN_REACH
        };
        let mut chosen = TwoHanded { place, clips: Vec::new(), falls_short: false };
        for clip in two_handed.into_iter().filter(|_| lists_clips) {
            let mut trials = Vec::new();
            self.watch(clip, MOST_TRIALS, |posing| trials.push(reaches(posing)));
            if trials.iter().filter(|&&reached| reached).count() as f32 >= OFTEN * trials.len() as f32 {
                chosen.clips.push(clip.name.clone());
                chosen.falls_short |= trials.contains(&false);
            }
        }
        Some(chosen)
    }
}
