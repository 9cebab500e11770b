//! Making a solved clip exact as it is played: between its frames too, and mirrored on a lopsided rig.

use glam::{Affine3A, Quat, Vec3};

use super::corrections::{Corrections, Steps, changes};
use super::state::{Baked, InHand, Solved};
use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::math::{arc, fade, nearest_rotation};
use crate::body::posture::Physique;
use crate::body::solver::{Arm, Chain};
use crate::props::wielding::{Cue, bearing_of, facing};
use crate::scene::frame::PlacedProp;
use crate::scene::{Frame, Moment, Scene, SocketId};

/// Keys between two frames keep a hand on its weapon in a fast swing. A long clip gets fewer.
const SUBSTEPS: usize = 4;
const MOST_KEYS: usize = 24_000;
/// An off hand is brought the last of the way between these weights.
const ARRIVING: [f32; 2] = [0.85, 1.0];
/// A barrel is brought exactly to its line up to the first of these from its aim. By the second it is in its recoil,
/// which the body may have stopped.
const RECOILING: [f32; 2] = [3.0_f32.to_radians(), 10.0_f32.to_radians()];

/// One key in the making. Its world is the upright space in metres.
struct Key<'a> {
    scene: &'a Scene,
    body: &'a Physique,
    moment: Moment,
    posing: Posing<'a>,
}

impl Scene {
    pub(super) fn baked_from(&self, body: &Physique, solved: &Solved, start: Moment) -> Baked {
        let frames = solved.corrections.steps;
        let all_cues = || solved.cues.iter().flat_map(|(_, cues)| cues);
        let is_held_exactly = all_cues().any(|cue| cue.off_hand > 0.0 || cue.posed() > 0.0);
        let steps = if is_held_exactly { self.fine_steps(frames, start) } else { frames };
        let metres = self.scale();
        let root = Affine3A::from_scale(Vec3::splat(metres)) * body.upright_from_model;
        let bones: Vec<NodeId> = self.asset().node_ids().collect();
        let [mut plain, mut frame] = [Frame::default(), Frame::default()];
        let mut keys = Vec::new();
        for time in steps.times() {
            let (before, after, amount) = frames.around(time);
            let cues: Vec<(&InHand, Cue)> = (solved.cues.iter())
                .filter(|(_, cues)| cues[before].is_in_hand)
                .map(|(place, cues)| (&self.in_hands()[*place], cues[before].blended(&cues[after], amount)))
                .collect();
            plain.moment = start.at(time);
            self.sample_source(&mut plain);
            self.close_main_hands(&mut plain);
            frame.moment = plain.moment;
            frame.pose.copy_from(&plain.pose);
            solved.corrections.apply(time, &mut frame.pose);
            // Where a stance has replaced the clip's motion, it is the result that runs smoothly, and not the correction.
            let posed = cues.iter().map(|(_, cue)| cue.posed()).fold(0.0, f32::max);
            for (place, &bone) in solved.corrections.turned.iter().enumerate().filter(|_| posed > 0.0) {
                let between = solved.rotations[before][place].slerp(solved.rotations[after][place], amount);
                frame.pose.set_rotation(bone, frame.pose.rotation(bone).slerp(between, posed));
            }
            self.apply_mirror(&mut plain);
            self.apply_mirror(&mut frame);
            frame.world.compose(self.asset(), &frame.pose, root);

            let target = self.target_in_model(body, frame.moment).map(|target| root.transform_point3(target));
            let posing = Posing { asset: self.asset(), pose: &mut frame.pose, world: &mut frame.world };
            let mut key = Key { scene: self, body, moment: frame.moment, posing };
            for (held, cue) in &cues {
                key.finish(held, cue, target.filter(|_| cue.at_target > 0.0));
            }
            keys.push(changes(&bones, &plain.pose, &frame.pose));
        }
        Baked {
            corrections: Corrections::new(steps, &bones, &keys),
            steps: frames,
            off_hands: self.off_hands_of(solved),
        }
    }

    /// They meet each of the clip's frames, at which its motion may turn a corner.
    fn fine_steps(&self, frames: Steps, start: Moment) -> Steps {
        let steps = Steps::even(frames.duration, frames.count * SUBSTEPS.min(MOST_KEYS / frames.count.max(1)));
        start.clip_id().map_or(steps, |clip| steps.on_frames_of(&self.clips[clip], MOST_KEYS))
    }

    fn off_hands_of(&self, solved: &Solved) -> Vec<(crate::scene::PropId, Vec<f32>)> {
        let mut all: Vec<(_, Vec<f32>)> = Vec::new();
        for (place, cues) in solved.cues.iter().filter(|(_, cues)| cues.iter().any(|cue| cue.off_hand > 0.0)) {
            let prop = self.in_hands()[*place].prop;
            let weights = cues.iter().map(|cue| cue.off_hand);
            match all.iter_mut().find(|(other, _)| *other == prop) {
                Some((_, known)) => *known = weights.zip(&*known).map(|(own, &known)| own.max(known)).collect(),
                None => all.push((prop, weights.collect())),
            }
        }
        all
    }
}

impl Key<'_> {
    fn prop(&self, held: &InHand) -> PlacedProp {
        let Self { scene, moment, .. } = *self;
        scene.place_prop(&scene.props[held.prop], moment, &|socket| scene.socket_in(&self.posing, socket, moment))
    }

    fn main_limb(&self, held: &InHand) -> &crate::body::anatomy::Limb {
        self.body.arm(if self.moment.mirror { held.weapon.side.other() } else { held.weapon.side })
    }

    fn finish(&mut self, held: &InHand, cue: &Cue, target: Option<Vec3>) {
        // A gun that comes to its off hand keeps its direction, and so leaves a target again.
        let rounds = if target.is_some() && cue.is_steady && cue.off_hand == 1.0 { 2 } else { 1 };
        for _ in 0..rounds {
            if held.weapon.shoots() && cue.raised > 0.0 {
                self.aim(held, cue, target);
            }
            self.hold(held, 1.0 - fade(cue.off_hand, ARRIVING[0], ARRIVING[1]));
        }
    }

    /// Turns the hand by what the solver has left of the way to the target, or else to the clip's own line.
    fn aim(&mut self, held: &InHand, cue: &Cue, target: Option<Vec3>) {
        const ROUNDS: usize = 3;
        let image = Vec3::new(if self.moment.mirror { -1.0 } else { 1.0 }, 1.0, 1.0);
        let sway = cue.sway * Vec3::Z;
        let hand = self.main_limb(held).last();
        let weight = cue.raised.powi(8) * fade(sway.angle_between(Vec3::Z), RECOILING[0], RECOILING[1]);
        for _ in 0..ROUNDS {
            let weapon = self.prop(held).world * held.prop_from_weapon;
            let wanted = match target {
                Some(target) => {
                    facing(bearing_of(target - weapon.transform_point3(held.weapon.breech()))) * (sway * image)
                }
                None => facing(cue.bearing) * sway * image,
            };
            self.posing.turn(hand, Quat::IDENTITY.slerp(arc(weapon.z_axis.into(), wanted), weight));
        }
    }

    /// Brings the off hand a share of the rest of its way. If its arm is too short for that, the weapon comes to it.
    fn hold(&mut self, held: &InHand, share: f32) {
        let Self { scene, moment, .. } = *self;
        let prop = &scene.props[held.prop];
        let Some((off, sliding)) = prop.off_hand.as_ref().and_then(|off| Some((off, off.sliding?))) else { return };
        if share == 0.0 {
            return;
        }
        let placed = self.prop(held);
        let palm = |key: &Self| Vec3::from(scene.socket_in(&key.posing, off.socket, moment).world.translation);
        let place = palm(self).lerp(sliding.nearest(prop, off, &placed, palm(self)), share);
        self.shift(*sliding.arms.arm(moment), off.socket, place - palm(self));
        let gap = palm(self) - place;
        if let Some(main) = Arm::new(scene.asset(), self.main_limb(held)).filter(|_| gap.length() > 1e-5) {
            self.shift(main, placed.socket, gap);
        }
    }

    /// Moves a hand without turning it.
    fn shift(&mut self, arm: Arm, socket: SocketId, by: Vec3) {
        let Self { scene, moment, .. } = *self;
        let palm = |posing: &Posing| scene.socket_in(posing, socket, moment).world;
        let now = palm(&self.posing);
        let chain = Chain { joints: [arm.shoulder, arm.elbow], hand: arm.wrist, pole: Vec3::NEG_Y };
        chain.put(&mut self.posing, palm, Vec3::from(now.translation) + by, nearest_rotation(now.matrix3));
    }
}
