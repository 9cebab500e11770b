//! Playing clips on or from a rig that is only arms.
//!
//! Arms, hands and fingers point as the source's do. The hands then go to where the source's are seen from its eye, in
//! lengths of an arm. Hands that are close keep their distance in lengths of a hand, so that they meet on a pistol.
//! Nothing holds the shoulders of such a rig, so they give way. Arms on a trunk bend instead.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::pairing::Pairing;
use super::plan::Plan;
use super::{keys, source, times};
use crate::anim::compose::World;
use crate::anim::rebind::Rebind;
use crate::asset::{Clip, NodeId};
use crate::base::math::{angle_between, inverse};
use crate::body::anatomy::{EYE_OVER_SHOULDERS, Side};
use crate::body::character::Character;
use crate::body::posture::{Physique, Posture};
use crate::body::solver::reach;

/// In radians: the view stays fixed in a clip whose chest never turns further than this, and else rides on the chest.
const WIDEST_STANCE: f32 = 1.9;
/// In lengths of a palm: the part of the way between two hands that counts by their size.
const CLOSE_HANDS: f32 = 1.5;
/// Bones are as long as each other if they differ by less than this share of an arm.
const SAME_LENGTH: f32 = 0.006;
/// How far to the character's left the source is shown, in lengths of an arm.
const APART: f32 = 2.5;

/// All that is worked out once for a source and a character.
#[derive(Debug)]
pub(crate) struct ArmsRetargeter {
    source: Physique,
    target: Physique,
    plan: Plan,
    /// The character's lengths for one of the source's, by their arms and by their hands.
    scale: f32,
    hand_scale: f32,
    /// Which way the character's elbows go when it bends them from standing.
    elbow_directions: [Vec3; 2],
}

/// Whether a pair of arms has the very bones of the character's arms, so that its keys are right for those.
pub(super) fn is_one_rig(source: &Character, target: &Character, rebind: &Rebind) -> bool {
    let [from, to] = [source, target].map(Character::anatomy);
    if from.arms_alone.is_none() || to.arms.len() != from.arms.len() || !rebind.is_same_rig {
        return false;
    }
    from.arms.iter().zip(&to.arms).all(|(own, other)| {
        let [bones, partners] =
            [own, other].map(|arm| [Some(arm.upper), arm.lower, arm.end].into_iter().flatten().collect::<Vec<_>>());
        let span = |world: &World, pair: &[NodeId]| world.position(pair[0]).distance(world.position(pair[1]));
        let length: f32 = partners.windows(2).map(|pair| span(&to.world, pair)).sum();
        let is_as_long = |(own, other): (&[NodeId], &[NodeId])| {
            (span(&from.world, own) * rebind.unit - span(&to.world, other)).abs() < SAME_LENGTH * length
        };
        bones.iter().map(|&bone| rebind.partner(bone)).eq(partners.iter().copied().map(Some))
            && bones.windows(2).zip(partners.windows(2)).all(is_as_long)
    })
}

impl ArmsRetargeter {
    /// `None` unless one is a pair of arms, and the other is that too or a humanoid.
    pub fn new(source: &Arc<Character>, target: &Arc<Character>) -> Option<Self> {
        source.anatomy().arms_alone.as_ref().or(target.anatomy().arms_alone.as_ref())?;
        let source = Physique::of_either(source)?;
        let target = Physique::of_either(target)?;
        let pairing = Pairing::new(&source, &target);
        let palm = |body: &Physique| {
            let hand = &body.anatomy().hands[Side::Right as usize];
            (hand.fingers.len() > 1).then(|| hand.along.length())
        };
        // A forearm alone is half an arm.
        let span = |body: &Physique| {
            body.arm_length * if body.arm(Side::Right).lower.is_some() || body.has_legs() { 1.0 } else { 2.0 }
        };
        let scale = span(&target) / span(&source);
        Some(Self {
            elbow_directions: Side::BOTH
                .map(|side| pairing.alignments[1].0[target.arm(side).upper].conjugate() * Vec3::NEG_Z),
            plan: Plan::new(&pairing),
            scale: Some(scale).filter(|scale| scale.is_normal())?,
            hand_scale: palm(&target).zip(palm(&source)).map_or(scale, |(own, other)| own / other),
            source,
            target,
        })
    }

    /// One of the source's clips as keys of the character. It lasts exactly as long.
    pub fn clip(&self, clip: &Arc<Clip>) -> Clip {
        let Self { source, target, plan, .. } = self;
        let times = times::of_keys(source, target, clip);
        let seen = self.seen_from_eye(source::postures(source, clip, &times));
        let mut swung: Vec<Posture> = seen.iter().map(|seen| plan.pose([source, target], seen, None, false)).collect();
        let has_trunk = target.anatomy().arms_alone.as_ref().is_none_or(|arms| arms.has_trunk);
        let miss = |seen: &Posture, posture: &Posture, side: Side| {
            self.place_for_palm(seen, side) - target.palm(posture, side)
        };
        for (seen, posture) in seen.iter().zip(&mut swung).filter(|_| !has_trunk) {
            for side in Side::BOTH {
                let arm = target.arm(side);
                let shift = miss(seen, posture, side);
                plan.shift(posture, arm.girdle.unwrap_or(arm.upper), shift);
            }
        }
        let mut postures = swung.clone();
        for (seen, posture) in seen.iter().zip(&mut postures).filter(|_| has_trunk) {
            for side in Side::BOTH {
                let arm = target.arm(side);
                let wrist = target.posed_wrist(posture, side);
                let wanted = wrist + miss(seen, posture, side);
                let bulge = posture.turns[arm.upper] * self.elbow_directions[side as usize];
                reach(posture, arm, wrist, wanted, bulge);
            }
        }
        plan.finish(target, &mut postures, &swung);
        let mut tracks = keys::tracks(target, &postures, times.into());
        tracks.extend(keys::morph_tracks(source.asset(), target.asset(), clip));
        Clip { name: clip.name.clone(), start: clip.start, duration: clip.duration, tracks }
    }

    fn place_for_palm(&self, seen: &Posture, side: Side) -> Vec3 {
        let [own, other] = [side, side.other()].map(|side| self.source.palm(seen, side));
        let hand = self.source.anatomy().hands[side as usize].along.length();
        let close = (own - other).clamp_length_max(CLOSE_HANDS * hand);
        let apart = close * self.hand_scale + (own - other - close) * self.scale;
        eye(&self.target) + own.midpoint(other) * self.scale + apart / 2.0
    }

    /// The source's postures with its eye at the origin.
    fn seen_from_eye(&self, mut postures: Vec<Posture>) -> Vec<Posture> {
        let source = &self.source;
        let chest = source.chest();
        let is_turned = |posture: &Posture| angle_between(posture.turns[chest], Quat::IDENTITY) > WIDEST_STANCE;
        let rides_on_chest = source.anatomy().arms_alone.is_none() && postures.iter().any(is_turned);
        for posture in &mut postures {
            let unturn = if rides_on_chest { posture.turns[chest].conjugate() } else { Quat::IDENTITY };
            let origin = match source.anatomy().arms_alone {
                Some(_) => eye(source),
                None => {
                    let over_shoulders = eye(source) - shoulders(source);
                    source.carried(posture, chest, shoulders(source)) + unturn.conjugate() * over_shoulders
                }
            };
            for (place, turn) in posture.places.iter_mut().zip(&mut posture.turns) {
                *place = unturn * (*place - origin);
                *turn = unturn * *turn;
            }
        }
        postures
    }

    /// The ends of the bones of the source's arms at a time of its clip number `clip`, beside the character's.
    pub fn source_beside(&self, clip: usize, time: f32, world: &World, is_mirrored: bool) -> Vec<[Vec3; 2]> {
        let Self { source, target, .. } = self;
        let seen = self.seen_from_eye(source::postures(source, &source.asset().clips[clip], &[time])).remove(0);
        let world_from_upright = world.root * inverse(target.upright_from_model).unwrap_or_default();
        let beside = eye(target) + Vec3::X * APART * target.arm_length;
        let scale = Vec3::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0) * self.scale;
        let place = |node: NodeId| world_from_upright.transform_point3(beside + seen.places[node] * scale);
        let mut chains: Vec<Vec<NodeId>> = Vec::new();
        for (arm, hand) in source.anatomy().arms.iter().zip(&source.anatomy().hands) {
            chains.push([arm.girdle, Some(arm.upper), arm.lower, arm.end].into_iter().flatten().collect());
            chains.extend(hand.fingers.iter().map(|finger| [&[arm.last()], &finger.joints[..]].concat()));
        }
        chains.iter().flat_map(|chain| chain.windows(2)).map(|pair| [place(pair[0]), place(pair[1])]).collect()
    }
}

fn shoulders(body: &Physique) -> Vec3 {
    let [left, right] = Side::BOTH.map(|side| body.places[body.arm(side).upper]);
    left.midpoint(right)
}

/// Where a standing body's arms are seen from. A humanoid's own eyes may be anywhere in a cartoon's head.
fn eye(body: &Physique) -> Vec3 {
    match &body.anatomy().arms_alone {
        Some(arms) => body.point(arms.eye),
        None => shoulders(body) + Vec3::Y * EYE_OVER_SHOULDERS * body.arm_length,
    }
}
