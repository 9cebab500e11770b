//! The limbs of whatever has no jointed human shape: an animal, a figure of boxes, a pair of arms.
//! They are found by shape first, and by name where shape cannot tell.

pub(super) mod facing;

use glam::Vec3;

use self::facing::facing;
use super::branches::CENTRE_LINE;
use super::hand::looks_like_hand;
use super::layout::Layout;
use super::skeleton::{Skeleton, best_by};
use super::trunk::{Tail, named_tail};
use super::{Limb, Role, Roles, Side, Survey, Trunk, VertexBones, fingers, humanoid, names, survey};
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::anim::mirror::{self, Mirror};
use crate::asset::{Asset, NodeId};
use crate::base::math::Bounds;

/// In parts of the height: the least that a hip, or the bone that carries the body, is off the floor.
const LOWEST_HIP: f32 = 0.08;
const LOWEST_BODY: f32 = 0.05;
/// In parts of the height: the least size of an arm that no name calls one.
const SHORTEST_ARM: f32 = 0.2;

pub(super) fn find(skeleton: &Skeleton, vertex_bones: &VertexBones) -> Layout {
    let facing = facing(skeleton, vertex_bones.is_of_groups);
    let survey = Survey::new(skeleton.asset, vertex_bones, skeleton.pose.clone(), facing, 1.0);
    let finder = Finder { skeleton, survey: &survey };
    let hips = finder.hips_of_legs();
    let head = finder.head(&hips);
    let shoulders = finder.shoulders(&hips, head);
    let trunk = Trunk { hips: finder.carrier(), head, tail: finder.tail(&hips, head), ..Trunk::default() };
    Layout {
        up: Vec3::Y,
        facing,
        roles: None,
        trunk,
        legs: hips.iter().map(|&hip| finder.leg(hip).with_twists(skeleton)).collect(),
        arms: shoulders.iter().map(|&shoulder| finder.arm(shoulder).with_twists(skeleton)).collect(),
    }
}

/// The bind pose, if the rest pose is a frame of some action and the bind pose is not.
pub(super) fn level_bind_pose(rest: &Skeleton) -> Option<Pose> {
    let asset = rest.asset;
    let bind = mirror::bind_pose(asset)?;
    let symmetry = Mirror::new(asset, &mirror::Corrections::default());
    let pairs: Vec<[NodeId; 2]> = symmetry.pairs.iter().map(|pair| [pair.left, pair.right]).collect();
    let height = Bounds::of(rest.points.iter().flatten().copied()).size().y;
    survey::is_more_level(asset, &bind, &rest.pose, &pairs, height).then_some(bind)
}

impl Layout {
    /// The roles of a creature that stands upright on two legs and has two arms, as a figure of boxes does.
    pub(super) fn roles(&self, skeleton: &Skeleton) -> Roles {
        let mut roles = Roles::default();
        let ([first_leg, second_leg], [left_arm, right_arm]) = (&self.legs[..], &self.arms[..]) else { return roles };
        let hips = skeleton.middle([first_leg.upper, second_leg.upper]);
        let trunk = skeleton.middle([left_arm.upper, right_arm.upper]) - hips;
        if first_leg.side == second_leg.side || trunk.angle_between(self.up) > humanoid::MOST_LEAN {
            return roles;
        }
        for leg in &self.legs {
            roles.set(Role::UpperLeg(leg.side), leg.upper);
            roles.set(Role::LowerLeg(leg.side), leg.lower);
            roles.set(Role::Foot(leg.side), leg.end);
        }
        for arm in &self.arms {
            roles.set(Role::UpperArm(arm.side), arm.upper);
            roles.set(Role::LowerArm(arm.side), arm.lower);
            roles.set(Role::Hand(arm.side), arm.end);
            for finger in arm.end.map_or(Vec::new(), |wrist| fingers::find(skeleton, wrist, Some(arm))) {
                humanoid::set_finger(&mut roles, arm.side, &finger);
            }
        }
        humanoid::set_trunk(skeleton, &mut roles, self.trunk.head);
        roles
    }
}

impl Survey<'_> {
    /// The leg that hangs from a bone which the user calls a hip.
    pub fn leg_from(&self, vertex_bones: &VertexBones, hip: NodeId) -> Limb {
        let skeleton = Skeleton::new(self.asset, vertex_bones, self.standing.clone());
        Finder { skeleton: &skeleton, survey: self }.leg(hip)
    }

    /// The arm that hangs from a bone which the user calls a shoulder.
    pub fn arm_from(&self, vertex_bones: &VertexBones, shoulder: NodeId) -> Limb {
        let skeleton = Skeleton::new(self.asset, vertex_bones, self.standing.clone());
        Finder { skeleton: &skeleton, survey: self }.arm(shoulder)
    }

    /// The middle of the hand of an arm that starts at `shoulder`, in the figure's space.
    pub fn palm(&self, shoulder: NodeId, wrist: Option<NodeId>) -> Vec3 {
        let Some(wrist) = wrist else {
            // Half the arm's thickness short of its far end.
            let middle = self.reach[shoulder].centre();
            let half = self.reach[shoulder].size() / 2.0;
            let along = Vec3::AXES[half.max_position()];
            let outwards = (middle - self.position(shoulder)).dot(along).signum();
            return middle + along * (half.max_element() - half.min_element()) * outwards;
        };
        // Of several bones that start side by side at the wrist, the middle one reaches furthest.
        let is_beside = |&node: &NodeId| {
            let is_sibling = self.asset.nodes[node].parent == self.asset.nodes[wrist].parent;
            is_sibling && self.position(node).distance(self.position(wrist)) < 0.001 * self.height
        };
        let wrist = self.chain(shoulder).into_iter().find(is_beside).unwrap_or(wrist);
        // The hand's own skin, without fingers or what it holds.
        let skinned = self.chain(wrist).into_iter().find(|&node| !self.skin_bounds[node].is_empty());
        skinned.map_or(self.position(wrist), |node| self.skin_bounds[node].centre())
    }

    /// The main bones from `top` outwards, along the longest way.
    fn chain(&self, top: NodeId) -> Vec<NodeId> {
        let farthest = |node: NodeId| {
            self.reach[node].corners().iter().map(|corner| corner.distance(self.position(top))).fold(0.0, f32::max)
        };
        let next = |&node: &NodeId| {
            let bones = self.asset.children[node].iter().copied().filter(|&child| self.is_bone[child]);
            bones.max_by(|&a, &b| farthest(a).total_cmp(&farthest(b)))
        };
        let bones = std::iter::successors(Some(top), next);
        bones.filter(|&node| node == top || !names::is_auxiliary(self.asset, node)).collect()
    }
}

struct Finder<'a> {
    skeleton: &'a Skeleton<'a>,
    survey: &'a Survey<'a>,
}

impl Finder<'_> {
    fn is_called(&self, node: NodeId, parts: &[&str]) -> bool {
        names::is_called(self.survey.asset, node, parts)
    }

    /// Whether turning `joint` bends the limb below `top`, and does not turn all of it as a mesh's own node does.
    fn bends(&self, top: NodeId, joint: NodeId) -> bool {
        let near_top = self.survey.position(top).lerp(self.survey.position(joint), 0.3);
        let below = self.survey.reach[joint];
        near_top.clamp(below.min, below.max.max(below.min)) != near_top
    }

    /// The top joints of all legs, from front to back.
    fn hips_of_legs(&self) -> Vec<NodeId> {
        let survey = self.survey;
        let hip_of = |top: NodeId| {
            let chain = survey.chain(top);
            let leads_down = |pair: &&[NodeId]| survey.position(pair[1]).y < 0.8 * survey.position(pair[0]).y;
            let by_name = chain.iter().copied().find(|&node| self.is_called(node, names::LEG));
            let hip = by_name.unwrap_or_else(|| chain.windows(2).find(leads_down).map_or(top, |pair| pair[0]));
            let height = survey.position(hip).y;
            let is_other = [names::NO_LIMB, names::FOOT, names::TOES].iter().any(|parts| self.is_called(hip, parts));
            // Bare bones end at the last joint, above the sole.
            let sole = if self.skeleton.has_mesh { 0.1 } else { 0.2 };
            let stands = survey.reach[hip].min.y < sole * height && height > LOWEST_HIP * survey.height && !is_other;
            ((by_name.is_some() || stands) && !names::is_auxiliary(survey.asset, hip)).then_some(hip)
        };
        let mut hips: Vec<NodeId> = survey.branches().into_iter().filter_map(hip_of).collect();
        // Where some legs are known by name, anything else that happens to touch the floor must be a front leg.
        // Where none is, it takes both sides to make legs.
        if hips.iter().any(|&hip| self.is_called(hip, names::LEG)) {
            let parts = [names::LEG, names::ARM, names::GIRDLE];
            let is_limb = |node: &NodeId| parts.iter().any(|parts| self.is_called(*node, parts));
            hips.retain(|&hip| survey.chain(hip).iter().any(is_limb) || survey.chain(hip).len() > 2);
        } else if hips.iter().all(|&hip| survey.side(hip) == survey.side(hips[0])) {
            hips.clear();
        }
        hips.sort_by(|&a, &b| survey.position(b).z.total_cmp(&survey.position(a).z));
        hips
    }

    fn leg(&self, hip: NodeId) -> Limb {
        let survey = self.survey;
        let chain = survey.chain(hip);
        let top = survey.position(hip);
        let level = |node: NodeId| survey.position(node).y / top.y;
        let knees = chain.iter().copied().filter(|&node| (0.3..0.92).contains(&level(node)) && self.bends(hip, node));
        let knee = best_by(knees, |&knee| -(level(knee) - 0.55).abs());
        let mut below_knee = chain.iter().copied().skip_while(|&node| Some(node) != knee).skip(1);
        let ankle = below_knee.find(|&node| level(node) < 0.35);
        let is_loose_foot = |&node: &NodeId| {
            let is_apart = survey.asset.lineage(node).all(|above| above != hip && !self.is_called(above, names::LEG));
            let is_near = survey.position(node).distance(top.with_y(0.0)) < 0.4 * top.y;
            is_apart && is_near && survey.side(node) == survey.side(hip) && survey.shows(node)
        };
        let loose_foot = || survey.bones().filter(|&node| self.is_called(node, &["foot"])).find(is_loose_foot);
        Limb::new(survey.side(hip), hip, knee, ankle.or_else(loose_foot))
    }

    /// The shoulders of the left arm and the right, where there are such.
    fn shoulders(&self, hips: &[NodeId], head: Option<NodeId>) -> Vec<NodeId> {
        struct Candidate {
            shoulder: NodeId,
            is_named: bool,
            size: f32,
        }
        let survey = self.survey;
        let asset = survey.asset;
        let is_free = |&top: &NodeId| {
            let in_leg = hips.iter().any(|&hip| asset.is_within(hip, top) || asset.is_within(top, hip));
            !in_leg && !head.is_some_and(|head| asset.is_within(top, head))
        };
        let candidate = |top: NodeId| {
            let chain = survey.chain(top);
            let is_girdle = chain.len() > 3 && self.is_called(top, names::GIRDLE);
            let is_upper_arm =
                |&node: &NodeId| self.is_called(node, names::ARM) && !self.is_called(node, names::LOWER_ARM);
            let by_name = chain.iter().copied().find(is_upper_arm);
            let is_other = [names::NO_LIMB, names::FOOT, names::TOES].iter().any(|parts| self.is_called(top, parts));
            // A wing's feathers fan out as fingers do.
            let is_hand = |&node: &NodeId| {
                looks_like_hand(self.skeleton, node) && (!is_other || self.is_called(node, names::HAND))
            };
            let is_named = by_name.is_some() || chain.iter().any(is_hand);
            let shoulder = by_name.unwrap_or(if is_girdle { chain[1] } else { top });
            let size = survey.reach[top].diagonal();
            let looks_right = size > SHORTEST_ARM * survey.height && !is_other && hips.len() == 2;
            let is_arm = (is_named || looks_right) && !names::is_auxiliary(asset, shoulder);
            is_arm.then_some(Candidate { shoulder, is_named, size })
        };
        let found: Vec<Candidate> = survey.branches().into_iter().filter(is_free).filter_map(candidate).collect();
        let best = |side: Side| {
            let own = found.iter().filter(|arm| survey.side(arm.shoulder) == side);
            own.max_by(|a, b| a.is_named.cmp(&b.is_named).then(a.size.total_cmp(&b.size))).map(|arm| arm.shoulder)
        };
        Side::BOTH.into_iter().filter_map(best).collect()
    }

    fn arm(&self, shoulder: NodeId) -> Limb {
        let survey = self.survey;
        let chain = survey.chain(shoulder);
        let top = survey.position(shoulder);
        let is_wrist = |&node: &NodeId| looks_like_hand(self.skeleton, node) && !self.is_called(node, names::ARM);
        let wrist = chain[1..].iter().copied().find(is_wrist).or(chain.get(2).copied());
        let wrist = wrist.filter(|&wrist| self.bends(shoulder, wrist));
        let palm = survey.palm(shoulder, wrist);
        let imbalance =
            |node: NodeId| (survey.position(node).distance(top) - survey.position(node).distance(palm)).abs();
        let joints = chain[1..].iter().copied().take_while(|&node| Some(node) != wrist);
        let elbows = joints.filter(|&node| self.bends(shoulder, node) && imbalance(node) < 0.6 * top.distance(palm));
        Limb::new(survey.side(shoulder), shoulder, best_by(elbows, |&elbow| -imbalance(elbow)), wrist)
    }

    fn head(&self, hips: &[NodeId]) -> Option<NodeId> {
        let survey = self.survey;
        let asset = survey.asset;
        let is_end = |node: NodeId| survey.shows(node) && !hips.iter().any(|&hip| asset.is_within(hip, node));
        let named = |parts: &'static [&str]| {
            survey
                .bones()
                .filter(move |&node| self.is_called(node, parts) && !names::is_auxiliary(asset, node) && is_end(node))
        };
        let by_shape = || {
            // The part on the centre line that is furthest up, or furthest ahead on a level body.
            let length = survey.reach.iter().copied().fold(Bounds::EMPTY, Bounds::union).size().z;
            let is_level = hips.len() > 2 || hips.len() == 2 && length > 1.5 * survey.height;
            let direction = if is_level { Vec3::Z } else { Vec3::Y };
            let skin = &survey.skin_bounds;
            let is_central = |node: NodeId| skin[node].centre().x.abs() < 2.0 * CENTRE_LINE * survey.height;
            let is_alone = |node: NodeId| survey.reach[node].diagonal() < 1.5 * skin[node].diagonal();
            let ends: Vec<NodeId> =
                survey.bones().filter(|&node| is_central(node) && is_alone(node) && is_end(node)).collect();
            let part = best_by(ends.iter().rev().copied(), |&node| skin[node].centre().dot(direction))?;
            // The only such part of a creature is its trunk, unless it is small.
            let is_trunk = ends.len() == 1 && survey.reach[part].size().dot(direction) > 0.5 * survey.height;
            // A box often hangs from a bare pivot.
            let pivot = asset.nodes[part].parent.filter(|&parent| survey.reach[parent] == survey.reach[part]);
            (!is_trunk && !self.is_called(part, names::TORSO)).then_some(pivot.unwrap_or(part))
        };
        // A skull may also be a trinket.
        let by_name = best_by(named(names::HEAD), |&node| survey.reach[node].diagonal());
        by_name.or_else(|| named(names::NECK).next_back()).or_else(by_shape)
    }

    fn tail(&self, hips: &[NodeId], head: Option<NodeId>) -> Option<Tail> {
        let survey = self.survey;
        let by_shape = || {
            // A branch on the centre line that reaches well behind the hindmost legs.
            let rump = survey.position(*hips.last()?);
            let is_tail = |&node: &NodeId| {
                let reach = survey.reach[node];
                let carries = |&other: &NodeId| survey.asset.is_within(other, node);
                let is_central = survey.position(node).x.abs() < 2.0 * CENTRE_LINE * survey.height;
                let is_behind = survey.position(node).z < rump.z && reach.min.z < rump.z - 0.25 * rump.y;
                is_central && is_behind && !hips.iter().chain(&head).any(carries) && survey.shows(node)
            };
            Some(Tail { bone: survey.bones().find(is_tail)?, is_named: false })
        };
        named_tail(self.skeleton).or_else(by_shape)
    }

    /// The bone that carries the body: the first on the rig's trunk that is off the floor.
    fn carrier(&self) -> Option<NodeId> {
        let survey = self.survey;
        let asset = survey.asset;
        let mut sizes: Vec<usize> = survey.is_bone.iter().map(|&is_bone| usize::from(is_bone)).collect();
        for &node in asset.order.iter().rev() {
            if let Some(parent) = asset.nodes[node].parent {
                sizes[parent] += sizes[node];
            }
        }
        let roots = asset.node_ids().filter(|&node| asset.nodes[node].parent.is_none());
        let root = roots.max_by_key(|&node| sizes[node])?;
        let largest_child = |&node: &NodeId| asset.children[node].iter().copied().max_by_key(|&child| sizes[child]);
        let trunk = std::iter::successors(Some(root), largest_child);
        let carries_most = |&node: &NodeId| sizes[node] * 2 > sizes[root];
        let floor = survey.position(root).y + LOWEST_BODY * survey.height;
        let has_joints = asset.nodes.iter().any(|node| node.joint);
        let is_bone = |node: NodeId| asset.nodes[node].joint == has_joints;
        let is_body = |&node: &NodeId| is_bone(node) && survey.position(node).y > floor;
        // Where the topmost bone is the hips themselves, what lies above them is only a limb.
        let is_root_raised = survey.position(root).y > LOWEST_BODY * survey.height && is_bone(root);
        let is_holder_of_one = sizes[root] == 2 && !is_root_raised;
        let found = trunk.clone().find(is_body).filter(|node| carries_most(node) || is_holder_of_one);
        found.or(trunk.take_while(carries_most).last())
    }
}

/// The two joints above `end` that work best as a shoulder and an elbow, and do not move `fixed`.
/// `wrist` is that of the hand which `end` belongs to, and `point` is where the limb ends if it has none.
pub(super) fn bending_joints(
    asset: &Asset,
    rest: &World,
    wrist: Option<NodeId>,
    end: NodeId,
    point: Vec3,
    fixed: NodeId,
) -> Option<[NodeId; 2]> {
    let start = wrist.map_or(Some(end), |wrist| asset.nodes[wrist].parent)?;
    let own = asset.lineage(start).take_while(|&node| !asset.is_within(fixed, node));
    // From the hand towards the body.
    let limb: Vec<NodeId> = own.filter(|&node| !names::is_auxiliary(asset, node)).take(8).collect();
    let by_name = || {
        let is_forearm = |&node: &NodeId| names::contains(asset, node, &["forearm", "lowerarm", "lower_arm", "elbow"]);
        let elbow = limb.iter().rposition(is_forearm)?;
        let is_arm = |&&node: &&NodeId| names::is_called(asset, node, names::ARM);
        let shoulder = limb[elbow + 1..].iter().take_while(is_arm).last().or(limb.get(elbow + 1))?;
        Some([*shoulder, limb[elbow]])
    };
    // Otherwise: the two longest stretches of about equal length, which rules out collar bones and wrists.
    let by_shape = || {
        let tip = wrist.map_or(point, |wrist| rest.position(wrist));
        let balance = |&[shoulder, elbow]: &[NodeId; 2]| {
            let upper = rest.position(shoulder).distance(rest.position(elbow));
            let lower = rest.position(elbow).distance(tip);
            upper.min(lower) - (upper - lower).abs()
        };
        let pairs = (0..limb.len()).flat_map(|elbow| (elbow + 1..limb.len()).map(move |shoulder| [shoulder, elbow]));
        pairs.map(|pair| pair.map(|place| limb[place])).max_by(|a, b| balance(a).total_cmp(&balance(b)))
    };
    by_name().or_else(by_shape)
}
