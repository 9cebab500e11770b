//! Hands: their bones, and how the palm lies.

use glam::{Quat, Vec2, Vec3};

use super::fingers::{self, Finger};
use super::limb::Limb;
use super::names;
use super::role::{Digit, Role, Roles};
use super::skeleton::Skeleton;
use crate::anim::mirror::sides::{self, Side};
use crate::asset::{Asset, NodeId};
use crate::base::math::{Bounds, Stretch, long_axis};

/// The length from the wrist to the knuckles, as a share of the whole hand's and of the forearm's.
const PALM_OF_HAND: f32 = 0.55;
const PALM_OF_FOREARM: f32 = 0.36;
/// A palm is at least this share as wide as it is long.
const NARROWEST_PALM: f32 = 0.6;
/// An arm of one piece has its wrist at least this share of the way down.
const SHORTEST_STUMP: f32 = 0.6;
/// In radians: a piece that runs further than this from the line through its joint is too stubby to show its length.
const MOST_ASKEW: f32 = 0.6;
/// In radians: the most that an index finger's knuckle lies off the line of its hand.
const WIDEST_KNUCKLE: f32 = 0.5;
/// In radians: the most that a thumb stands out of the plane of its palm, and how far it usually does.
const STEEPEST_THUMB: f32 = 1.1;
const USUAL_THUMB: f32 = 0.5;
/// A hand's skin shows how the palm lies if it is this many times as wide as it is thick.
const FLAT_HAND: f32 = 1.4;
/// In radians: a finger that is bent this far shows its hinge.
const PLAIN_CURL: f32 = 0.3;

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
    /// The first bones of the branches that have fingers of it, and hang beside its wrist.
    pub beside_wrist: Vec<NodeId>,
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

fn branches_beside(asset: &Asset, wrist: NodeId, fingers: &[Finger]) -> Vec<NodeId> {
    let mut branches = Vec::new();
    for finger in fingers.iter().filter(|finger| !asset.is_within(finger.joints[0], wrist)) {
        let top = asset.lineage(finger.joints[0]).take_while(|&above| !asset.is_within(wrist, above)).last();
        branches.extend(top.filter(|top| !branches.contains(top)));
    }
    branches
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

/// The line at right angles to `axis` along which some points spread most, if they are plainly flat.
/// `side` is any unit direction at right angles to `axis`.
fn widest_line(points: impl Iterator<Item = Vec3>, axis: Vec3, side: Vec3) -> Option<Vec3> {
    let normal = axis.cross(side);
    let flat: Vec<Vec2> = points.map(|point| Vec2::new(point.dot(side), point.dot(normal))).collect();
    let (line, [along, across]) = long_axis(&flat);
    (along > FLAT_HAND.powi(2) * across).then(|| side * line.x + normal * line.y)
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
        let Stretch { low: base, high: tip } = match wrist {
            Some(wrist) => Stretch { low: skeleton.position(wrist), high: skeleton.tip(last) },
            None => self.end_of_stump(last),
        };
        let forearm = self.forearm(last, base);
        let to_knuckles = knuckles.iter().map(|&knuckle| knuckle - base).sum::<Vec3>() / knuckles.len().max(1) as f32;
        let to_tip = (tip - base) * PALM_OF_HAND;
        let is_long_enough = |step: &Vec3| step.length() > 0.05 * forearm.length();
        // A place for a prop lies before the palm, and is no tip.
        let is_for_props = |&bone: &NodeId| names::is_for_props(skeleton.asset, bone);
        let has_tip =
            skeleton.is_end_marker(self.last_below(last)) && !skeleton.longest_chain(last).iter().any(is_for_props);
        let bare = if skeleton.carries_mesh[last] || has_tip { to_tip } else { Vec3::ZERO };
        let mut along = [to_knuckles, bare].into_iter().find(is_long_enough).unwrap_or(forearm * PALM_OF_FOREARM);
        let mut direction = along.normalize_or(self.left * side.sign());

        let span = knuckles.first().zip(knuckles.last()).map_or(Vec3::ZERO, |(index, little)| *index - *little);
        let thumb = fingers.iter().find(|finger| finger.digit == Digit::Thumb);
        let to_thumb = thumb.map_or(Vec3::ZERO, |thumb| skeleton.tip(thumb.joints[0]) - base);
        // Without fingers: the palm is down in a T, and turns with the arm by the shortest way from there.
        let usual = Quat::from_rotation_arc(self.left * side.sign(), direction) * self.facing;
        let mut sideways = [span, to_thumb].into_iter().map(|step| step.reject_from_normalized(direction));
        let mut across = sideways.find(|step| step.length() > 0.05 * along.length()).map_or(usual, Vec3::normalize);
        let index = fingers.iter().find(|finger| finger.digit != Digit::Thumb);
        if let Some(index) = index.filter(|_| thumb.is_some() && knuckles.len() <= 2) {
            if knuckles.len() == 1 {
                across = self.across_one_finger(side, bone, index, direction, [across, usual]);
            }
            along = self.centre_line(index, along, across, forearm);
            direction = along.normalize_or(direction);
            across = across.reject_from_normalized(direction).normalize_or(across);
        }
        Hand {
            beside_wrist: wrist.map_or(Vec::new(), |wrist| branches_beside(skeleton.asset, wrist, &fingers)),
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

    /// The line of the knuckles of a hand that has only one beside its thumb, which stands out of the palm.
    fn across_one_finger(
        &self,
        side: Side,
        palm: NodeId,
        finger: &Finger,
        direction: Vec3,
        [to_thumb, usual]: [Vec3; 2],
    ) -> Vec3 {
        let skeleton = self.skeleton;
        let joints = skeleton.longest_chain(finger.joints[0]);
        let steps: Vec<Vec3> =
            joints.windows(2).map(|pair| skeleton.position(pair[1]) - skeleton.position(pair[0])).collect();
        let is_curled = |(first, last): &(&Vec3, &Vec3)| first.angle_between(**last) > PLAIN_CURL;
        let hinge = steps.first().zip(steps.last()).filter(is_curled).map(|(first, last)| first.cross(*last));
        let skin = [palm, finger.joints[0]].into_iter().flat_map(|bone| skeleton.points[bone].iter().copied());
        let towards_thumb = |line: Vec3| line * line.dot(to_thumb).signum();
        let lines = [widest_line(skin, direction, to_thumb).map(towards_thumb), hinge.map(towards_thumb), Some(usual)];
        let mut level = lines.into_iter().flatten().filter_map(|line| line.reject_from(direction).try_normalize());
        let beside_thumb = Quat::from_axis_angle(direction, -USUAL_THUMB * side.sign()) * to_thumb;
        level.find(|line| line.angle_between(to_thumb) < STEEPEST_THUMB).unwrap_or(beside_thumb)
    }

    /// The step to the middle of the knuckles, on a hand that may have only those on the side of its thumb.
    fn centre_line(&self, finger: &Finger, to_knuckles: Vec3, across: Vec3, forearm: Vec3) -> Vec3 {
        let skeleton = self.skeleton;
        let direction = to_knuckles.normalize_or_zero();
        let knuckle = finger.joints[0];
        let phalanx =
            skeleton.children[knuckle].first().map(|&next| skeleton.position(next) - skeleton.position(knuckle));
        let angle_to_little_finger = |line: Vec3| (-line.dot(across)).atan2(line.dot(direction));
        let mut angles = [forearm].into_iter().chain(phalanx).map(angle_to_little_finger);
        let angle = angles.find(|angle| (-0.05..WIDEST_KNUCKLE).contains(angle)).unwrap_or(0.0);
        (direction * angle.cos() - across * angle.sin()) * to_knuckles.length() * angle.cos()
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
    fn end_of_stump(&self, bone: NodeId) -> Stretch {
        let arm = self.centre_line_of_stump(bone);
        let thickness = Bounds::of(self.skeleton.body_points(bone)).size().min_element();
        arm.part((1.0 - thickness / arm.length().max(f32::MIN_POSITIVE)).max(SHORTEST_STUMP), 1.0)
    }

    /// From the level of its joint to its end. The joint of a box is often at an edge, and so beside that line.
    fn centre_line_of_stump(&self, bone: NodeId) -> Stretch {
        const ROUNDS: usize = 4;
        let from_joint = Stretch { low: self.skeleton.position(bone), high: self.skeleton.tip(bone) };
        let points = self.skeleton.body_points(bone);
        let middle = Bounds::of(points.clone()).centre();
        let mut direction = from_joint.direction();
        for _ in 0..ROUNDS {
            let half = |sign: f32| Bounds::of(points.clone().filter(|&at| sign * (at - middle).dot(direction) > 0.0));
            let Some(between) = (half(1.0).centre() - half(-1.0).centre()).try_normalize() else { return from_joint };
            direction = between;
        }
        if direction.angle_between(from_joint.direction()) > MOST_ASKEW {
            return from_joint;
        }
        let along = |point: Vec3| (point - middle).dot(direction);
        let [low, high] = [along(from_joint.low), points.map(along).fold(0.0, f32::max)];
        Stretch { low: middle + direction * low, high: middle + direction * high }
    }

    fn prop_bones(&self, top: NodeId, palm: NodeId, fingers: &[Finger]) -> Vec<NodeId> {
        let skeleton = self.skeleton;
        let asset = skeleton.asset;
        let is_prop_bone = |&bone: &NodeId| {
            let is_of_finger = |finger: &Finger| asset.is_within(finger.joints[0], bone);
            // A tip lies straight ahead of its bone, and a place for a prop lies before the palm.
            let offset = skeleton.position(bone) - skeleton.position(palm);
            let is_aside = offset.angle_between(self.forearm(top, skeleton.position(top))) > 0.2;
            // Without a mesh, only its keys tell such a bone from a marker.
            let mut tracks = asset.clips.iter().flat_map(|clip| &clip.tracks);
            let is_told = skeleton.is_skinned[palm]
                || !skeleton.has_mesh && tracks.any(|track| track.node == bone && !track.is_constant());
            let is_bare = is_told && !skeleton.is_skinned[bone] && !names::is_end(asset, bone);
            let is_at_finger = |finger: &Finger| {
                let mut above = skeleton.lineage(finger.joints[0]).take_while(|&above| above != palm && above != top);
                above.any(|above| skeleton.distance(above, bone) < 0.01 * offset.length())
            };
            let looks_right = is_bare
                && !fingers.iter().any(is_at_finger)
                && (is_aside || skeleton.carries_mesh[bone] || !fingers.is_empty());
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
