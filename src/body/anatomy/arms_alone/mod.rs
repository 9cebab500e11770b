//! A rig that is only a pair of arms, as first-person games have them.
//!
//! It is two matching chains that end in hands, with no legs and no head beside them. A collar bone, a spine, a camera,
//! controls and a weapon's bones may be in it too. `bearing` says which way it faces and where its eye would be.

mod bearing;

use glam::Vec3;

pub(crate) use self::bearing::EYE_OVER_SHOULDERS;
use super::humanoid::chains::{self, ChainPair};
use super::humanoid::joints::{Kind, LimbPair};
use super::layout::Layout;
use super::limb::Limb;
use super::role::{Role, Roles};
use super::skeleton::{Skeleton, best_by};
use super::skin::VertexBones;
use super::trunk::Trunk;
use super::{Side, fingers, names};
use crate::anim::Pose;
use crate::anim::mirror::bind_pose;
use crate::asset::NodeId;
use crate::base::math::Bounds;

/// A humanoid whose thighs and shins span this share of its rig has real legs, and no fingers that lie as legs do.
const PLAIN_LEGS: f32 = 0.2;
/// In lengths of an arm: another pair of chains that is longer is a pair of legs, and a skin that is larger a head.
const SHORTEST_LEG: f32 = 0.3;
const SMALLEST_HEAD: f32 = 0.2;
/// In lengths of an arm: joints that are nearer than this are in one place, as a control and its bone are.
const SAME_PLACE: f32 = 0.03;
/// A hand reaches less than this many times as far as the forearm above it.
const LONGEST_HAND: f32 = 1.5;
/// In lengths of an arm: a hand holds a weapon whose skin is nearer than this to its wrist.
const HOLDING_REACH: f32 = 0.35;

/// What a pair of arms has in place of a body.
#[derive(Clone, Debug)]
pub(crate) struct ArmsAlone {
    /// Where the eye would be, in the model's space. It looks along the anatomy's `facing`.
    pub eye: Vec3,
    /// The node that stands for the camera, if the rig has one.
    pub camera: Option<NodeId>,
    /// The lowest node that carries both arms.
    pub hub: Option<NodeId>,
    /// Whether the arms grow from a skinned trunk. Otherwise their shoulders are free to go anywhere.
    pub has_trunk: bool,
    /// The top bones of weapons that are a part of the rig and hang beside the arms, each with the hand that it lies in.
    pub weapons: Vec<(NodeId, Side)>,
}

pub(super) struct Found<'a> {
    /// At rest, with the hands as open as they were bound.
    pub skeleton: Skeleton<'a>,
    pub layout: Layout,
    pub arms_alone: ArmsAlone,
}

/// `humanoid` has the roles that were found in `posed`, if any.
pub(super) fn find<'a>(
    posed: &Skeleton<'a>,
    vertex_bones: &VertexBones,
    humanoid: Option<&Roles>,
) -> Option<Found<'a>> {
    let asset = posed.asset;
    if !asset.humanoid_map.is_empty() || humanoid.is_some_and(|roles| has_plain_legs(posed, roles)) {
        return None;
    }
    let rest = Skeleton::new(asset, vertex_bones, Pose::rest(asset));
    let pairs = chains::find(&rest);
    let arms = pairs.iter().find_map(|pair| arms_of(&rest, pair))?;
    let rig = Rig { skeleton: &rest, length: arms[0].length(&rest), arms: &arms };
    if pairs.iter().any(|pair| rig.are_legs(pair)) || rig.has_head() {
        return None;
    }

    let skeleton = Skeleton::new(asset, vertex_bones, with_open_hands(&rest, &arms));
    let facing = bearing::facing(&skeleton, &arms);
    let arms = bearing::left_and_right(&skeleton, arms, facing).map(|arm| arm.with_twists(&skeleton));
    let rig = Rig { skeleton: &skeleton, length: arms[0].length(&skeleton), arms: &arms };
    let camera = bearing::camera(&skeleton, &arms);
    let arms_alone = ArmsAlone {
        eye: camera.map_or_else(|| bearing::eye(&skeleton, &arms), |camera| skeleton.position(camera)),
        hub: asset.lineage(arms[0].upper).find(|&above| asset.is_within(arms[1].upper, above)),
        has_trunk: rig.has_trunk(),
        weapons: rig.weapons(),
        camera,
    };
    let layout =
        Layout { up: Vec3::Y, facing, roles: None, trunk: Trunk::default(), legs: Vec::new(), arms: arms.into() };
    Some(Found { skeleton, layout, arms_alone })
}

fn has_plain_legs(skeleton: &Skeleton, roles: &Roles) -> bool {
    let Some((hip, ankle)) = roles.get(Role::UpperLeg(Side::Left)).zip(roles.get(Role::Foot(Side::Left))) else {
        return true;
    };
    let whole = Bounds::of(skeleton.bones.iter().map(|&bone| skeleton.position(bone)));
    skeleton.distance(hip, ankle) > PLAIN_LEGS * whole.diagonal()
}

/// Whether a bone has fingers, or else is called a hand.
fn is_hand(skeleton: &Skeleton, bone: NodeId) -> bool {
    let asset = skeleton.asset;
    let mut steps = skeleton.lineage(bone).take(4).map(|above| skeleton.distance(above, bone));
    let fingers = fingers::chains(skeleton, bone, None);
    let reach = |chain: &Vec<NodeId>| skeleton.distance(bone, chain[chain.len() - 1]);
    let size = fingers.iter().map(reach).fold(0.0, f32::max);
    let leads_on = |&&child: &&NodeId| fingers.iter().any(|chain| asset.is_within(chain[0], child));
    let is_fan = skeleton.children[bone].iter().filter(leads_on).count() > 1
        && fingers.iter().filter(|chain| chain.len() > 1).count() > 1
        && fingers.len() <= 6
        && steps.any(|forearm| size < LONGEST_HAND * forearm);
    (is_fan || names::is_hand(asset, bone)) && (skeleton.carries_mesh[bone] || !skeleton.has_mesh)
}

/// The arms that two chains are, if they end in hands. Their sides are yet unknown.
fn arms_of(skeleton: &Skeleton, pair: &ChainPair) -> Option<[Limb; 2]> {
    let asset = skeleton.asset;
    if pair.bones[0].iter().any(|&top| names::is_called(asset, top, names::NO_LIMB) || names::is_finger(asset, top)) {
        return None;
    }
    let are_hands = |bones: &[NodeId; 2]| bones.iter().all(|&bone| is_hand(skeleton, bone));
    let hands = pair.bones.iter().skip(1).position(are_hands).map(|place| place + 1);
    let above_fingers = |limbs: &LimbPair| match hands {
        Some(hands) => asset.is_within(pair.bones[hands][0], limbs.end()[0]),
        None => are_hands(&limbs.end()),
    };
    let to_hands = hands.map(|hands| pair.down_to(hands));
    let fits = [pair].into_iter().chain(&to_hands).filter_map(|pair| LimbPair::fit(skeleton, pair, Kind::Arm));
    if let Some(limbs) = fits.into_iter().find(above_fingers) {
        return Some(
            [0, 1].map(|place| Limb { girdle: limbs.girdle(skeleton, place), ..limbs.limb(place, Side::Left) }),
        );
    }
    // Some rigs start at the elbow.
    let hands = pair.bones[hands?];
    Some([0, 1].map(|place| Limb::new(Side::Left, pair.bones[0][place], None, Some(hands[place]))))
        .filter(|arms| arms[0].length(skeleton) > 0.0)
}

/// Such a rig is often saved with its fingers around a gun.
fn with_open_hands(rest: &Skeleton, arms: &[Limb; 2]) -> Pose {
    let mut pose = rest.pose.clone();
    let Some(bound) = bind_pose(rest.asset).filter(|_| rest.has_mesh) else { return pose };
    for finger in arms.iter().flat_map(|arm| fingers::find(rest, arm.last(), Some(arm))) {
        for bone in rest.lineage(finger.joints[finger.joints.len() - 1]) {
            if arms.iter().any(|arm| rest.asset.is_within(arm.last(), bone)) {
                break;
            }
            pose.set(bone, bound.get(bone));
        }
    }
    pose
}

/// Two arms, and whatever else their skeleton has.
struct Rig<'a> {
    skeleton: &'a Skeleton<'a>,
    arms: &'a [Limb; 2],
    length: f32,
}

impl Rig<'_> {
    fn is_above_an_arm(&self, bone: NodeId) -> bool {
        self.arms.iter().any(|arm| self.skeleton.asset.is_within(arm.upper, bone))
    }

    fn is_apart(&self, bone: NodeId) -> bool {
        let tops = self.arms.iter().flat_map(|arm| [arm.girdle.unwrap_or(arm.upper), arm.last()]);
        !self.is_above_an_arm(bone) && !tops.into_iter().any(|top| self.skeleton.asset.is_within(bone, top))
    }

    fn are_legs(&self, pair: &ChainPair) -> bool {
        let skeleton = self.skeleton;
        let is_on_arm = |bone: NodeId| {
            let mut joints = self.arms.iter().flat_map(|arm| [arm.lower, arm.end]).flatten();
            joints.any(|joint| skeleton.distance(joint, bone) < SAME_PLACE * self.length)
        };
        let is_control = |bone: NodeId| names::is_auxiliary(skeleton.asset, bone) || is_on_arm(bone);
        let is_leg = |place: usize| {
            let bones: Vec<NodeId> = pair.bones.iter().map(|bones| bones[place]).collect();
            let length: f32 = bones.windows(2).map(|step| skeleton.distance(step[0], step[1])).sum();
            let is_of_weapon =
                skeleton.lineage(bones[0]).any(|it| self.is_apart(it) && names::is_weapon(skeleton.asset, it));
            length > SHORTEST_LEG * self.length
                && self.is_apart(bones[0])
                && !is_of_weapon
                && !bones.iter().any(|&bone| is_control(bone))
        };
        is_leg(0) && is_leg(1)
    }

    /// Whether a skinned trunk carries anything large beside the arms, as a head or a tail.
    fn has_head(&self) -> bool {
        let skeleton = self.skeleton;
        let is_head = |&bone: &NodeId| {
            let is_large = Bounds::of(skeleton.body_points(bone)).diagonal() > SMALLEST_HEAD * self.length;
            let is_named = names::is_called(skeleton.asset, bone, names::HEAD);
            is_large
                && !names::is_weapon(skeleton.asset, bone)
                && (is_named || self.has_trunk() && self.holder(bone).is_none())
        };
        skeleton.bones.iter().filter(|&&bone| self.is_apart(bone)).any(is_head)
    }

    /// Whether a bone above both arms has skin about the shoulders.
    fn has_trunk(&self) -> bool {
        let skeleton = self.skeleton;
        let shoulders = self.arms.each_ref().map(|arm| arm.upper);
        let reach = skeleton.distance(shoulders[0], shoulders[1]).max(HOLDING_REACH * self.length);
        let is_near = |point: &Vec3| point.distance(skeleton.middle(shoulders)) < reach;
        let above =
            skeleton.common_ancestor(shoulders[0], shoulders[1]).into_iter().flat_map(|hub| skeleton.lineage(hub));
        above.flat_map(|bone| &skeleton.points[bone]).any(is_near)
    }

    /// The hand in which a weapon's bone, or the skin at and below any bone, lies. Of two, the right one has the trigger.
    fn holder(&self, top: NodeId) -> Option<Side> {
        let skeleton = self.skeleton;
        let holds = |arm: &&Limb| {
            let wrist = skeleton.position(arm.last());
            let mut points = skeleton.asset.subtree(top).iter().flat_map(|&bone| &skeleton.points[bone]);
            let is_near = |point: &Vec3| point.distance(wrist) < HOLDING_REACH * self.length;
            points.any(is_near) || names::is_weapon(skeleton.asset, top) && is_near(&skeleton.position(top))
        };
        best_by(self.arms.iter().filter(holds), |arm| -arm.side.sign()).map(|arm| arm.side)
    }

    fn weapons(&self) -> Vec<(NodeId, Side)> {
        let skeleton = self.skeleton;
        let is_top = |&bone: &NodeId| {
            self.is_apart(bone) && skeleton.parent[bone].is_none_or(|parent| self.is_above_an_arm(parent))
        };
        skeleton.bones.iter().copied().filter(is_top).filter_map(|top| Some((top, self.holder(top)?))).collect()
    }
}
