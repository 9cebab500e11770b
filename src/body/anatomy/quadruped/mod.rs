//! Finding an animal that stands on four legs, by its shape. Names only settle what shape leaves open.

mod backbone;
mod ends;
mod legs;

use glam::{Vec2, Vec3, Vec3Swizzles};

pub(crate) use self::backbone::Backbone;
pub(crate) use self::legs::LegBones;
use super::creature::facing::facing;
use super::humanoid::MOST_LEAN;
use super::layout::Layout;
use super::limb::Limb;
use super::role::{Role, Roles};
use super::skeleton::Skeleton;
use super::skin::VertexBones;
use super::survey::Survey;
use super::trunk::{Tail, Trunk};
use super::{Side, names};
use crate::anim::Pose;
use crate::anim::mirror::bind_pose;
use crate::asset::NodeId;
use crate::base::math::long_axis;

/// In parts of the height of the legs: the least that the front pair is ahead of the hind pair.
const SHORTEST_TRUNK: f32 = 0.4;
/// In radians: a trunk that points further than this from the likely front is believed instead.
const ASKEW: f32 = 0.06;
/// A pose is a frame of some action if joints are this share of that height from their partners' reflections.
const LOPSIDED: f32 = 0.02;
/// In parts of the height of a humanoid's hips: a second pair of feet is below the first, and further away than the second.
const ON_FLOOR: f32 = 0.25;
const AWAY: f32 = 0.4;

/// The bones of a four-legged animal.
#[derive(Clone, Debug)]
pub(crate) struct Quadruped {
    /// Front left, front right, hind left and hind right, as the anatomy's legs are.
    pub legs: [LegBones; 4],
    pub backbone: Backbone,
}

/// An animal in one pose.
pub(super) struct Found<'a> {
    pub skeleton: Skeleton<'a>,
    pub facing: Vec3,
    pub quadruped: Quadruped,
    lopsidedness: f32,
}

/// The animal in the pose in which it stands most evenly. `humanoid` has the roles that were found in `skeleton`, if any.
pub(super) fn find<'a>(
    skeleton: &Skeleton<'a>,
    vertex_bones: &VertexBones,
    humanoid: Option<&Roles>,
) -> Option<Found<'a>> {
    let asset = skeleton.asset;
    if let Some(roles) = humanoid {
        // A bare skeleton has been stood up by now.
        let rest = (!skeleton.has_mesh).then(|| Skeleton::new(asset, vertex_bones, Pose::rest(asset)));
        let skeleton = rest.as_ref().unwrap_or(skeleton);
        if !asset.humanoid_map.is_empty() || stands_on_two_legs(skeleton, roles) {
            return None;
        }
        return in_pose(vertex_bones, Skeleton::new(asset, vertex_bones, skeleton.pose.clone()))
            .filter(|found| !found.is_humanoid(roles));
    }
    let at_rest = in_pose(vertex_bones, Skeleton::new(asset, vertex_bones, Pose::rest(asset)));
    if at_rest.as_ref().is_some_and(|found| found.lopsidedness < LOPSIDED) {
        return at_rest;
    }
    let as_bound = bind_pose(asset).and_then(|pose| in_pose(vertex_bones, Skeleton::new(asset, vertex_bones, pose)));
    match (at_rest, as_bound) {
        (Some(at_rest), Some(as_bound)) if as_bound.lopsidedness > 0.5 * at_rest.lopsidedness => Some(at_rest),
        (at_rest, as_bound) => as_bound.or(at_rest),
    }
}

/// Whether a humanoid is upright, and has nothing on the floor but under its hips. That spares it the search.
fn stands_on_two_legs(skeleton: &Skeleton, roles: &Roles) -> bool {
    let middle =
        |role: fn(Side) -> Role| Some(skeleton.middle([roles.get(role(Side::Left))?, roles.get(role(Side::Right))?]));
    let Some((hips, shoulders)) = middle(Role::UpperLeg).zip(middle(Role::UpperArm)) else { return false };
    let places = || {
        skeleton.bones.iter().filter(|&&bone| skeleton.children[bone].is_empty()).map(|&bone| skeleton.position(bone))
    };
    let floor = places().map(|place| place.y).fold(hips.y, f32::min);
    let height = hips.y - floor;
    let is_another_foot =
        |place: Vec3| place.y - floor < ON_FLOOR * height && (place - hips).with_y(0.0).length() > AWAY * height;
    (shoulders - hips).angle_between(Vec3::Y) < MOST_LEAN && !places().any(is_another_foot)
}

fn in_pose<'a>(vertex_bones: &VertexBones, skeleton: Skeleton<'a>) -> Option<Found<'a>> {
    let likely = facing(&skeleton, vertex_bones.is_of_groups);
    let surveyed = |facing: Vec3| Survey::new(skeleton.asset, vertex_bones, skeleton.pose.clone(), facing, 1.0);
    let along = |facing: Vec3| {
        let survey = surveyed(facing);
        legs::find(&skeleton, &survey).map(|legs| (facing, survey, legs))
    };
    // A rig that rests in mid-stride may have no plane of symmetry to tell its sides by.
    let along_its_length = || {
        let has_more_legs = legs::pairs(&skeleton, &surveyed(likely)).len() > 2;
        longest_axis(&skeleton, likely).filter(|_| !has_more_legs).and_then(along)
    };
    let (mut facing, mut survey, mut legs) = along(likely).or_else(along_its_length)?;
    let middle = |pair: &[LegBones]| skeleton.middle([pair[0].top(), pair[1].top()]);
    let trunk = (middle(&legs[..2]) - middle(&legs[2..])).with_y(0.0).try_normalize()?;
    if let Some(straightened) = (trunk.angle_between(facing) > ASKEW).then(|| along(trunk)).flatten() {
        (facing, survey, legs) = straightened;
    }
    if ends::is_reversed(&skeleton, &survey, &legs) {
        (facing, survey, legs) = along(Vec3::ZERO - facing)?;
    }

    let tops = legs.each_ref().map(|leg| survey.position(leg.top()));
    let height = tops.iter().map(|top| top.y).sum::<f32>() / 4.0;
    if tops[0].midpoint(tops[1]).z - tops[2].midpoint(tops[3]).z < SHORTEST_TRUNK * height {
        return None;
    }
    let miss = |(left, right): (NodeId, NodeId)| (survey.position(left) - survey.position(right)).with_x(0.0).length();
    let misses = legs.chunks(2).flat_map(|pair| pair[0].joints().zip(pair[1].joints()).map(miss));
    let lopsidedness = misses.fold(0.0, f32::max) / height;
    let backbone = backbone::find(&skeleton, &survey, &legs)?;
    Some(Found { skeleton, facing, quadruped: Quadruped { legs, backbone }, lopsidedness })
}

/// The level direction along which the bones spread most, at the end that is nearer to `likely`.
fn longest_axis(skeleton: &Skeleton, likely: Vec3) -> Option<Vec3> {
    let places: Vec<Vec2> = skeleton.bones.iter().map(|&bone| skeleton.position(bone).zx()).collect();
    let (line, _) = long_axis(&places);
    let axis = Vec3::new(line.y, 0.0, line.x);
    axis.is_finite().then(|| axis * axis.dot(likely).signum())
}

impl Found<'_> {
    pub fn layout(&self) -> Layout {
        let Quadruped { legs, backbone } = &self.quadruped;
        let limb = |leg: &LegBones| {
            let limb = Limb::new(leg.side, leg.top(), leg.segments.get(1).copied(), leg.foot);
            Limb { girdle: leg.girdle.last().copied(), ..limb.with_twists(&self.skeleton) }
        };
        let tail = |&bone: &NodeId| Tail { bone, is_named: names::is_called(self.skeleton.asset, bone, names::TAIL) };
        let mut spine = backbone.spine[1..].to_vec();
        spine.sort_by(|a, b| a.along.total_cmp(&b.along));
        let trunk = Trunk {
            hips: Some(backbone.spine[0].bone),
            spine: spine.iter().map(|vertebra| vertebra.bone).collect(),
            neck: backbone.neck[..backbone.neck.len().saturating_sub(1)].to_vec(),
            head: backbone.neck.last().copied(),
            tail: backbone.tail.first().map(tail),
        };
        Layout {
            up: Vec3::Y,
            facing: self.facing,
            roles: None,
            trunk,
            legs: legs.iter().map(limb).collect(),
            arms: Vec::new(),
        }
    }

    /// Whether what stands on four limbs is yet better taken for this humanoid: an ape on its knuckles, a centaur, or
    /// a person who was saved in the middle of a crawl.
    fn is_humanoid(&self, roles: &Roles) -> bool {
        let skeleton = &self.skeleton;
        let asset = skeleton.asset;
        let Quadruped { legs, backbone } = &self.quadruped;
        let Some((arm, hand)) = roles.get(Role::UpperArm(Side::Left)).zip(roles.get(Role::Hand(Side::Left))) else {
            return false;
        };
        if !legs.iter().any(|leg| asset.is_within(arm, leg.first())) {
            let has_fingers = roles.iter().any(|(role, _)| matches!(role, Role::Finger { .. }));
            let is_on_head = backbone
                .neck
                .last()
                .is_some_and(|&head| asset.is_within(arm, head) && names::is_called(asset, head, names::HEAD));
            return !is_on_head
                && (has_fingers || names::is_hand(asset, hand))
                && !names::is_called(asset, arm, names::NO_LIMB);
        }
        let trunk = skeleton.middle([legs[0].top(), legs[1].top()]) - skeleton.middle([legs[2].top(), legs[3].top()]);
        let kneels = legs[2].segments.len() == 1 && legs[2].foot.is_some();
        trunk.angle_between(Vec3::Y) < MOST_LEAN || kneels || !skeleton.has_mesh && backbone.tail.is_empty()
    }
}
