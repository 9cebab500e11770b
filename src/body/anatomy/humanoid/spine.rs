//! The roles on a humanoid's centre line, given its limbs.

use std::ops::Range;

use glam::Vec3;

use super::super::names;
use super::super::role::{Digit, Role, Roles};
use super::super::skeleton::{Skeleton, best_by};
use super::proportion::likelihood;
use crate::anim::mirror::sides::Side;
use crate::asset::{NodeId, Property};
use crate::base::math::Bounds;

/// In lengths of the trunk, from the hip joints to the shoulder joints: nearer than this is in one place.
const SAME_PLACE: f32 = 0.02;
/// In lengths of the trunk: how far above the shoulders the head's joint usually is.
const USUAL_NECK: f32 = 0.3;
/// A bone that carries the arms from this far above the shoulders is the neck, as in 3ds Max's Biped.
const HIGH_FORK: f32 = 0.15;
/// What a bone's distance from the hip joints is taken to be longer by, if it does not carry the legs.
const WITHOUT_LEGS: f32 = 0.35;
/// Where a collar bone starts, as [`Trunk::offset`] and [`Trunk::level`] measure.
const COLLAR_OFFSETS: Range<f32> = 0.02..0.6;
const COLLAR_LEVELS: Range<f32> = 0.82..1.18;
/// In radians: the skin of a collar bone lies this near to the line from its joint to the shoulder.
const COLLAR_SKIN_ANGLE: f32 = 0.7;

/// Gives the hips, the spine, the neck, the head and the face their roles. The limbs have theirs already.
pub(in crate::body::anatomy) fn set_trunk(skeleton: &Skeleton, roles: &mut Roles, known_head: Option<NodeId>) {
    let Some(trunk) = Trunk::new(skeleton, roles) else { return };
    let Trunk { shoulders, axis, .. } = trunk;
    let fork = skeleton.common_ancestor(shoulders[0], shoulders[1]);
    let head = known_head.or_else(|| trunk.head(fork));
    let Some(top) = head.or(fork) else { return };
    let Some(hips) = trunk.hips(top, head) else { return };
    roles.set(Role::Hips, hips);
    roles.set(Role::Head, head);

    let mut spine = skeleton.between(hips, top);
    if head.is_none() && top != hips {
        spine.push(top);
    }
    if let Some(neck) = head.and_then(|_| trunk.first_of_neck(&spine, fork)) {
        roles.set(Role::Neck, spine[neck]);
        spine.truncate(neck);
    }
    let lowest = trunk.level(hips) + SAME_PLACE;
    spine.retain(|&bone| trunk.level(bone) > lowest);
    spine.dedup_by(|a, b| skeleton.distance(*a, *b) < SAME_PLACE * axis.length());
    roles.set(Role::Spine, spine.first().copied());
    roles.set(Role::Chest, spine.get((spine.len().max(3) - 1) / 2).copied());
    roles.set(Role::UpperChest, spine.last().copied().filter(|_| spine.len() > 2));
    if let Some(head) = head {
        trunk.set_face(roles, head);
    }
}

/// Finds the collar bones of arms that do not hang from them, as in Rigify's deform bones.
pub(super) fn set_loose_collar_bones(skeleton: &Skeleton, roles: &mut Roles) {
    let (Some(trunk), Some(hips)) = (Trunk::new(skeleton, roles), roles.get(Role::Hips)) else { return };
    let found = Side::BOTH.map(|side| trunk.loose_collar_bone(side, hips));
    if roles.pair(Role::Shoulder).is_none() && found.iter().all(Option::is_some) {
        for side in Side::BOTH {
            roles.set(Role::Shoulder(side), found[side as usize]);
        }
    }
}

struct Trunk<'a> {
    skeleton: &'a Skeleton<'a>,
    shoulders: [NodeId; 2],
    thighs: [NodeId; 2],
    /// From between the hip joints to between the shoulder joints.
    axis: Vec3,
    left: Vec3,
    /// Whether toes or fingers have a node at their tips, as the head then has too.
    marks_ends: bool,
}

impl<'a> Trunk<'a> {
    fn new(skeleton: &'a Skeleton<'a>, roles: &Roles) -> Option<Self> {
        let shoulders = roles.pair(Role::UpperArm)?;
        let thighs = roles.pair(Role::UpperLeg)?;
        let axis = skeleton.middle(shoulders) - skeleton.middle(thighs);
        let left = (skeleton.position(shoulders[0]) - skeleton.position(shoulders[1])).normalize_or_zero();
        let tips = [Role::Toes(Side::Left), Role::Finger { side: Side::Left, digit: Digit::Index, joint: 2 }];
        let marks_ends =
            tips.into_iter().filter_map(|role| roles.get(role)).any(|tip| !skeleton.children[tip].is_empty());
        Some(Self { skeleton, shoulders, thighs, axis, left, marks_ends })
    }

    /// A bone outside the body's own tree that starts beside the breastbone, and whose skin leads to the shoulder.
    fn loose_collar_bone(&self, side: Side, hips: NodeId) -> Option<NodeId> {
        let skeleton = self.skeleton;
        let asset = skeleton.asset;
        let shoulder = self.shoulders[side as usize];
        let is_named = |bone: NodeId| names::is_called(asset, bone, names::GIRDLE);
        let is_candidate = |&bone: &NodeId| {
            let is_loose = !asset.is_within(bone, hips) && !asset.is_within(bone, shoulder);
            let is_placed = COLLAR_OFFSETS.contains(&(self.offset(bone) * side.sign()))
                && COLLAR_LEVELS.contains(&self.level(bone));
            let leads_to_shoulder = || {
                let to_skin = skeleton.skin_bounds(bone).centre() - skeleton.position(bone);
                to_skin.angle_between(skeleton.position(shoulder) - skeleton.position(bone)) < COLLAR_SKIN_ANGLE
            };
            is_loose && is_placed && (is_named(bone) || skeleton.is_skinned[bone] && leads_to_shoulder())
        };
        let score = |&bone: &NodeId| {
            f32::from(is_named(bone)) + f32::from(skeleton.is_skinned[bone]) - (self.level(bone) - 1.0).abs()
        };
        best_by(skeleton.bones.iter().copied().filter(is_candidate), score)
    }

    /// 0 at the hip joints and 1 at the shoulder joints.
    fn level(&self, bone: NodeId) -> f32 {
        (self.skeleton.position(bone) - self.skeleton.middle(self.thighs)).dot(self.axis) / self.axis.length_squared()
    }

    /// How far to the left of the centre line a bone is, in halves of the shoulders' width.
    fn offset(&self, bone: NodeId) -> f32 {
        let half_width = self.skeleton.distance(self.shoulders[0], self.shoulders[1]) / 2.0;
        (self.skeleton.position(bone) - self.skeleton.middle(self.shoulders)).dot(self.left) / half_width
    }

    fn head(&self, fork: Option<NodeId>) -> Option<NodeId> {
        let skeleton = self.skeleton;
        let asset = skeleton.asset;
        let is_candidate = |&bone: &NodeId| {
            let mut limbs = self.shoulders.iter().chain(&self.thighs);
            let is_of_limb = limbs.any(|&limb| asset.is_within(limb, bone) || asset.is_within(bone, limb));
            let is_near = skeleton.position(bone).distance(skeleton.middle(self.shoulders)) < 2.0 * self.axis.length();
            !is_of_limb && is_near && self.level(bone) > 0.9 && self.offset(bone).abs() < 0.7
        };
        let candidates: Vec<NodeId> = skeleton.bones.iter().copied().filter(is_candidate).collect();
        let is_first = |bone: NodeId| skeleton.parent[bone] == fork;
        let is_fork_high = fork.is_some_and(|fork| self.level(fork) > 1.0 + HIGH_FORK / 2.0);
        let is_tip = |bone: NodeId| {
            let is_last = skeleton.children[bone].is_empty() && !is_first(bone);
            let has_neck = is_fork_high || !is_first(skeleton.parent[bone].unwrap_or(bone));
            is_last && has_neck && (self.marks_ends || skeleton.is_end_marker(bone))
        };
        let size = |bone: NodeId| {
            let tips = skeleton.children[bone].iter().copied().filter(|&child| is_tip(child));
            let bounds = tips.map(|tip| skeleton.skin_bounds(tip)).fold(skeleton.skin_bounds(bone), Bounds::union);
            bounds.size().element_product().cbrt()
        };
        let largest = candidates.iter().map(|&bone| size(bone)).fold(f32::MIN_POSITIVE, f32::max);
        let turns = self.turning_bones();
        // A control rig has a head too, which moves no vertex of its own.
        let is_control = |bone: NodeId| {
            let is_there = |&other: &NodeId| skeleton.distance(bone, other) < SAME_PLACE * self.axis.length();
            skeleton.points[bone].is_empty() && candidates.iter().filter(|it| skeleton.is_skinned[**it]).any(is_there)
        };
        let score = |&bone: &NodeId| {
            let is_on_trunk = fork.is_some_and(|fork| asset.is_within(bone, fork));
            let is_named = names::is_called(asset, bone, names::HEAD) && !names::is_end(asset, bone);
            let has_face = skeleton.children[bone].len() > 1;
            let is_never_turned = !turns[bone] && self.shoulders.iter().all(|&shoulder| turns[shoulder]);
            // Hair and a face hang from a bone that has several children.
            let is_of_face = skeleton.parent[bone].is_some_and(|parent| {
                skeleton.lineage(parent).any(|above| candidates.contains(&above) && skeleton.children[above].len() > 2)
            });
            let is_last = skeleton.children[bone].iter().all(|&child| is_tip(child));
            let carries_joint = asset.subtree(bone).iter().any(|&below| asset.nodes[below].joint);
            let signs = [
                (is_named, 4.0),
                (is_on_trunk, 2.0),
                (has_face, 1.0),
                (is_last, 1.0),
                (is_first(bone) && !is_last, -1.5),
                (is_of_face, -2.0),
                (asset.nodes[self.shoulders[0]].joint && !carries_joint, -3.0),
                (is_control(bone), -6.0),
                (is_never_turned, -0.7),
                (is_tip(bone), -5.0),
                (names::is_auxiliary(asset, bone), -4.0),
            ];
            let by_signs: f32 = signs.into_iter().filter(|&(holds, _)| holds).map(|(_, worth)| worth).sum();
            let by_place = likelihood((self.level(bone) - 1.0).max(0.02), USUAL_NECK, 0.55).max(-3.0);
            by_signs + by_place + 4.0 * size(bone) / largest - 2.0 * self.offset(bone).abs()
        };
        best_by(candidates.iter().copied(), score).filter(|head| score(head) > -3.0)
    }

    /// For each node, whether some clip turns it.
    fn turning_bones(&self) -> Vec<bool> {
        let asset = self.skeleton.asset;
        let mut turns = vec![false; asset.nodes.len()];
        for track in asset.clips.iter().flat_map(|clip| &clip.tracks) {
            if track.property == Property::Rotation && !turns[track.node] {
                turns[track.node] = !track.is_constant();
            }
        }
        turns
    }

    /// Of the bones above `top`, the one that is nearest to the hip joints, and best one that carries the legs.
    fn hips(&self, top: NodeId, head: Option<NodeId>) -> Option<NodeId> {
        let skeleton = self.skeleton;
        let asset = skeleton.asset;
        let score = |&bone: &NodeId| {
            let distance = skeleton.position(bone).distance(skeleton.middle(self.thighs)) / self.axis.length();
            let carries_legs = self.thighs.iter().all(|&thigh| asset.is_within(thigh, bone));
            let is_named = names::is_called(asset, bone, names::HIPS);
            let tie_break = SAME_PLACE * (f32::from(skeleton.is_skinned[bone]) + f32::from(asset.nodes[bone].joint));
            tie_break + 0.1 * f32::from(is_named) - distance - if carries_legs { 0.0 } else { WITHOUT_LEGS }
        };
        best_by(skeleton.lineage(top).filter(|&bone| Some(bone) != head), score)
    }

    /// The place in the chain from the hips to the head at which the neck starts.
    fn first_of_neck(&self, chain: &[NodeId], fork: Option<NodeId>) -> Option<usize> {
        let by_name = chain.iter().position(|&bone| names::is_called(self.skeleton.asset, bone, names::NECK));
        let by_shape = || {
            let Some(fork) = chain.iter().position(|&bone| Some(bone) == fork) else {
                return chain.iter().position(|&bone| self.level(bone) > 1.0);
            };
            let is_last = fork + 1 == chain.len();
            let rise = self.level(chain[fork]) - 1.0;
            // A neck has at most two bones.
            let is_neck = fork > 0 && fork + 2 >= chain.len() && rise > if is_last { SAME_PLACE } else { HIGH_FORK };
            if is_neck { Some(fork) } else { (!is_last).then_some(fork + 1) }
        };
        // A name may be on the neck's last bone, or on the head.
        let is_first = |&place: &usize| {
            let below = &chain[..place];
            !below.iter().skip_while(|&&bone| Some(bone) != fork).skip(1).any(|&bone| self.level(bone) > 1.0)
        };
        by_name.filter(is_first).or_else(by_shape)
    }

    /// A face has too many bones in too little room for their places to tell, so only names count.
    fn set_face(&self, roles: &mut Roles, head: NodeId) {
        let asset = self.skeleton.asset;
        let named = |part: &'static str| {
            let bones = asset.subtree(head)[1..].iter().copied();
            bones.filter(move |&bone| asset.nodes[bone].joint && names::ends_in(asset, bone, part))
        };
        roles.set(Role::Jaw, named("jaw").next());
        for side in Side::BOTH {
            roles.set(Role::Eye(side), named("eye").find(|&eye| self.offset(eye) * side.sign() > 0.01));
        }
    }
}
