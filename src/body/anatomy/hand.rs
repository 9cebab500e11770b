//! Hands: their bones, and how the palm lies.

use glam::{Quat, Vec3};

use super::skeleton::Skeleton;
use super::{Digit, Finger, Limb, Role, Roles, Side, fingers, names};
use crate::anim::mirror::sides;
use crate::asset::{Asset, NodeId};
use crate::base::math::Bounds;

/// The length from the wrist to the knuckles, as a share of the whole hand's and of the forearm's.
const PALM_OF_HAND: f32 = 0.55;
const PALM_OF_FOREARM: f32 = 0.36;
/// A palm is at least this share as wide as it is long.
const NARROWEST_PALM: f32 = 0.6;
/// An arm of one piece has its wrist at least this share of the way down.
const SHORTEST_STUMP: f32 = 0.6;

#[derive(Clone, Debug)]
pub(crate) struct Hand {
    pub side: Side,
    /// The joint at the wrist. `None` where the end of an arm stands in for a hand, as on a figure of boxes.
    pub wrist: Option<NodeId>,
    /// The bone that carries the palm: the wrist, a bone below it, or else the arm's last.
    pub bone: NodeId,
    /// Where the wrist is.
    pub base: Vec3,
    /// From the wrist to the middle of the knuckles.
    pub along: Vec3,
    /// The unit direction from the little finger to the index finger.
    pub across: Vec3,
    /// The unit direction that the palm faces.
    pub facing: Vec3,
    /// From the first knuckle to the last.
    pub width: f32,
    /// The thumb, if there is one, and then from the index finger on. A mitten has two, and many hands none.
    pub fingers: Vec<Finger>,
    /// Bones that were made to hold things.
    pub prop_bones: Vec<NodeId>,
}

impl Hand {
    /// Whether a node is a part of this hand, or hangs from it.
    pub fn includes(&self, asset: &Asset, node: NodeId) -> bool {
        asset.is_within(node, self.wrist.unwrap_or(self.bone))
            || self.fingers.iter().any(|finger| asset.is_within(node, finger.joints[0]))
    }
}

/// The hand of each arm, and then whatever else looks like one.
pub(super) fn all(skeleton: &Skeleton, arms: &[Limb], roles: Option<&Roles>, up: Vec3, facing: Vec3) -> Vec<Hand> {
    let asset = skeleton.asset;
    let builder = Builder { skeleton, left: up.cross(facing), facing };
    let mut hands: Vec<Hand> = Vec::new();
    for arm in arms {
        let fingers = match (roles, arm.end) {
            (Some(roles), _) => fingers_of_roles(roles, arm.side),
            (None, Some(wrist)) => fingers::find(skeleton, wrist, Some(arm)),
            (None, None) => Vec::new(),
        };
        hands.push(builder.hand(arm.side, arm.end, arm.last(), fingers));
    }
    for &bone in skeleton.bones.iter().filter(|_| roles.is_none()) {
        let is_known = |hand: &Hand| hand.wrist.is_some() && hand.includes(asset, bone);
        if !hands.iter().any(is_known) && looks_like_hand(skeleton, bone) {
            let by_place = if skeleton.position(bone).dot(builder.left) > 0.0 { Side::Left } else { Side::Right };
            let side = sides::side(&asset.nodes[bone].name).unwrap_or(by_place);
            hands.retain(|hand| hand.wrist.is_some() || !hand.includes(asset, bone));
            hands.push(builder.hand(side, Some(bone), bone, fingers::find(skeleton, bone, None)));
        }
    }
    hands
}

fn fingers_of_roles(roles: &Roles, side: Side) -> Vec<Finger> {
    let finger = |digit: Digit| {
        let joints = (0..Digit::JOINTS).filter_map(|joint| roles.get(Role::Finger { side, digit, joint }));
        Finger { digit, joints: joints.collect() }
    };
    Digit::ALL.into_iter().map(finger).filter(|finger| !finger.joints.is_empty()).collect()
}

/// Whether a node is a hand by its name, or by having several short chains below it and a limb above.
pub(super) fn looks_like_hand(skeleton: &Skeleton, node: NodeId) -> bool {
    let asset = skeleton.asset;
    if names::is_auxiliary(asset, node) || names::is_finger(asset, node) || asset.nodes[node].skin.is_some() {
        return false;
    }
    let is_fan = || {
        let hangs_from_limb = skeleton.parent[node].is_some_and(|parent| skeleton.children[parent].len() <= 2);
        if !hangs_from_limb || skeleton.children[node].len() < 2 || skeleton.lineage(node).nth(4).is_none() {
            return false;
        }
        let chains = fingers::chains(skeleton, node, None);
        (4..=6).contains(&chains.len()) && chains.iter().all(|chain| (2..=5).contains(&chain.len()))
    };
    names::is_hand(asset, node) || is_fan()
}

struct Builder<'a> {
    skeleton: &'a Skeleton<'a>,
    left: Vec3,
    facing: Vec3,
}

impl Builder<'_> {
    fn hand(&self, side: Side, wrist: Option<NodeId>, last: NodeId, fingers: Vec<Finger>) -> Hand {
        let skeleton = self.skeleton;
        let bone = wrist.map_or(last, |wrist| self.palm_bone(wrist, &fingers));
        let others = fingers.iter().filter(|finger| finger.digit != Digit::Thumb);
        let knuckles: Vec<Vec3> = others.map(|finger| skeleton.position(finger.joints[0])).collect();
        let base = wrist.map_or_else(|| self.wrist_of_stump(last), |wrist| skeleton.position(wrist));
        let forearm = self.forearm(last, base);
        let to_knuckles = knuckles.iter().map(|&knuckle| knuckle - base).sum::<Vec3>() / knuckles.len().max(1) as f32;
        let to_tip = (skeleton.tip(last) - base) * PALM_OF_HAND;
        let is_long_enough = |step: &Vec3| step.length() > 0.05 * forearm.length();
        let bare = if skeleton.carries_mesh[last] || skeleton.is_end_marker(self.last_below(last)) {
            to_tip
        } else {
            Vec3::ZERO
        };
        let along = [to_knuckles, bare].into_iter().find(is_long_enough).unwrap_or(forearm * PALM_OF_FOREARM);
        let direction = along.normalize_or(self.left * side.sign());

        let span = knuckles.first().zip(knuckles.last()).map_or(Vec3::ZERO, |(index, little)| *index - *little);
        let thumb = fingers.iter().find(|finger| finger.digit == Digit::Thumb);
        let to_thumb = thumb.map_or(Vec3::ZERO, |thumb| skeleton.tip(thumb.joints[0]) - base);
        // Without fingers: the palm is down in a T, and turns with the arm by the shortest way from there.
        let usual = Quat::from_rotation_arc(self.left * side.sign(), direction) * self.facing;
        let mut sideways = [span, to_thumb].into_iter().map(|step| step.reject_from_normalized(direction));
        let across = sideways.find(|step| step.length() > 0.05 * along.length()).map_or(usual, Vec3::normalize);
        Hand {
            side,
            wrist,
            bone,
            base,
            along,
            across,
            facing: direction.cross(across) * side.sign(),
            width: span.length().max(NARROWEST_PALM * along.length()),
            prop_bones: self.prop_bones(wrist.unwrap_or(last), bone, &fingers),
            fingers,
        }
    }

    fn last_below(&self, bone: NodeId) -> NodeId {
        self.skeleton.longest_chain(bone).last().copied().unwrap_or(bone)
    }

    /// The step to the wrist from the nearest joint above it that lies elsewhere.
    fn forearm(&self, bone: NodeId, wrist: Vec3) -> Vec3 {
        let mut steps = self.skeleton.lineage(bone).map(|above| wrist - self.skeleton.position(above));
        steps.find(|step| step.length() > 1e-6).unwrap_or_default()
    }

    /// Some rigs have a bone for the wrist and another for the hand.
    fn palm_bone(&self, wrist: NodeId, fingers: &[Finger]) -> NodeId {
        let skeleton = self.skeleton;
        let asset = skeleton.asset;
        let next = |&bone: &NodeId| {
            let children = &skeleton.children[bone];
            children.iter().copied().find(|&child| {
                let is_finger = fingers.iter().any(|finger| finger.joints[0] == child);
                let holds_all = fingers.iter().all(|finger| asset.is_within(finger.joints[0], child));
                let is_rest_of_hand = children.len() == 1 && skeleton.is_skinned[child];
                let is_named = names::is_hand(asset, child) && asset.nodes[child].joint == asset.nodes[bone].joint;
                !is_finger && holds_all && !skeleton.is_end_marker(child) && (is_rest_of_hand || is_named)
            })
        };
        std::iter::successors(Some(wrist), next).last().unwrap_or(wrist)
    }

    /// The end of an arm without a hand is taken for one, about as long as the arm is thick.
    fn wrist_of_stump(&self, bone: NodeId) -> Vec3 {
        let top = self.skeleton.position(bone);
        let arm = self.skeleton.tip(bone) - top;
        let thickness = Bounds::of(self.skeleton.body_points(bone)).size().min_element();
        top + arm * (1.0 - thickness / arm.length().max(f32::MIN_POSITIVE)).max(SHORTEST_STUMP)
    }

    fn prop_bones(&self, top: NodeId, palm: NodeId, fingers: &[Finger]) -> Vec<NodeId> {
        let skeleton = self.skeleton;
        let asset = skeleton.asset;
        let is_prop_bone = |&bone: &NodeId| {
            let is_of_finger = |finger: &Finger| asset.is_within(finger.joints[0], bone);
            // A tip lies straight ahead of its bone, and a place for a prop lies before the palm.
            let offset = skeleton.position(bone) - skeleton.position(palm);
            let is_aside = offset.angle_between(self.forearm(top, skeleton.position(top))) > 0.2;
            let is_bare = !skeleton.is_skinned[bone] && skeleton.is_skinned[palm] && !names::is_end(asset, bone);
            let looks_right = is_bare && (is_aside || skeleton.carries_mesh[bone] || !fingers.is_empty());
            asset.nodes[bone].mesh.is_none()
                && !fingers.iter().any(is_of_finger)
                && bone != palm
                && (names::is_for_props(asset, bone) || looks_right && !names::is_auxiliary(asset, bone))
        };
        let mut holders = vec![top, palm];
        holders.dedup();
        holders.into_iter().flat_map(|holder| &skeleton.children[holder]).copied().filter(is_prop_bone).collect()
    }
}
