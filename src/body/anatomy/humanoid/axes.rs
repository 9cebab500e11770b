//! What the axes of the bones say of a pose. They never decide a role, since a rig may have any axes.
//!
//! Nearly every rig gives its whole trunk one set of axes, with one of them across the body. Then the head's own axes
//! say where it looks, which its joint alone cannot.

use glam::Vec3;

use super::super::layout::Layout;
use super::super::names;
use super::super::role::Role;
use super::super::skeleton::Skeleton;
use crate::anim::mirror::sides::Side;
use crate::asset::NodeId;

/// In radians: an axis lies across the body if it is this near to the line of the hips or the shoulders.
const ACROSS: f32 = 0.35;
/// In radians: a joint that is this near to an axis of its parent lies on it.
const ON_AXIS: f32 = 0.08;
/// A spine that starts within this share of the trunk's length from the hips does not show which way those point.
const SHORT_HIPS: f32 = 0.15;
/// In radians: the most that a trunk is bent from the hips' own axis.
const WIDEST_BOW: f32 = 1.0;
/// Collar bones show the line of the chest if they start more than this share of the shoulders' width apart.
const NEAREST_COLLARS: f32 = 0.05;
/// In radians: the most that a head is turned or tipped against the chest.
const WIDEST_LOOK: f32 = 1.5;
/// In radians: the most that the tip of a head lies ahead of the top of its skull.
const CROWN_SLOPE: f32 = 0.6;

/// The model's axis that is nearest to a direction.
pub(in crate::body::anatomy) fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum() + Vec3::ZERO
}

/// The own axis of a bone along which another joint lies, if it lies along one.
pub(super) fn axis_along(skeleton: &Skeleton, bone: NodeId, joint: NodeId) -> Option<Vec3> {
    let step =
        (skeleton.rotation(bone).conjugate() * (skeleton.position(joint) - skeleton.position(bone))).try_normalize()?;
    Some(nearest_axis(step)).filter(|axis| axis.angle_between(step) < ON_AXIS)
}

/// Which ways the parts of a trunk are turned, in the model's space.
pub(super) struct Bearing<'a> {
    skeleton: &'a Skeleton<'a>,
    layout: &'a Layout,
    /// The unit directions from the right hip to the left, and the same for the chest.
    pub hips_left: Vec3,
    pub chest_left: Vec3,
    /// The axis that points to the left in each bone of the trunk, if they have one in common.
    left_axis: Option<Vec3>,
}

impl<'a> Bearing<'a> {
    pub fn new(skeleton: &'a Skeleton<'a>, layout: &'a Layout) -> Self {
        let leftward = |[left, right]: [NodeId; 2]| {
            (skeleton.position(left) - skeleton.position(right)).normalize_or(layout.up.cross(layout.facing))
        };
        let hips_left = leftward([0, 1].map(|side| layout.legs[side].upper));
        let shoulders = [0, 1].map(|side| layout.arms[side].upper);
        // The shoulders move on the chest, and the collar bones' own joints do not.
        let are_apart = |&[left, right]: &[NodeId; 2]| {
            skeleton.distance(left, right) > NEAREST_COLLARS * skeleton.distance(shoulders[0], shoulders[1])
                && leftward([left, right]).angle_between(leftward(shoulders)) < 2.0 * ACROSS
        };
        let collars = layout.arms[0].girdle.zip(layout.arms[1].girdle).map(<[NodeId; 2]>::from);
        let chest_left = leftward(collars.filter(are_apart).unwrap_or(shoulders));
        let mut bearing = Self { skeleton, layout, hips_left, chest_left, left_axis: None };
        let (Some(hips), Some(&chest)) = (layout.trunk.hips, layout.trunk.spine.last()) else { return bearing };
        let axis = bearing.own_axis(hips, hips_left);
        let [of_hips, of_chest] = [hips, chest].map(|bone| skeleton.rotation(bone) * axis);
        // Some rigs slide their shoulders and thighs. A spine that runs along its own axes is believed all the same.
        let is_along = |pair: &[NodeId]| axis_along(skeleton, pair[0], pair[1]).is_some();
        let has_own_axes = layout.trunk.bones().windows(2).filter(|pair| is_along(pair)).count() > 1;
        let leeway = if has_own_axes { 2.0 * ACROSS } else { ACROSS };
        if of_hips.angle_between(hips_left) < leeway && of_chest.angle_between(chest_left) < leeway {
            bearing.left_axis = Some(axis);
            bearing.chest_left = of_chest;
        }
        bearing
    }

    /// Which of a bone's own axes is nearest to a direction.
    fn own_axis(&self, bone: NodeId, direction: Vec3) -> Vec3 {
        nearest_axis(self.skeleton.rotation(bone).conjugate() * direction)
    }

    /// The left of a bone of the spine, the neck or the head, if its axes say.
    pub fn left_of(&self, bone: NodeId) -> Option<Vec3> {
        let left = self.skeleton.rotation(bone) * self.left_axis?;
        (left.angle_between(self.chest_left) < WIDEST_LOOK).then_some(left)
    }

    /// The hips' own axis that runs up the spine, if they have the spine's axes.
    pub fn hips_up(&self) -> Option<Vec3> {
        let bones = self.layout.trunk.bones();
        let along = bones.windows(2).skip(1).find_map(|pair| axis_along(self.skeleton, pair[0], pair[1]))?;
        let up = self.skeleton.rotation(bones[0]) * along;
        let to_head = self.step(bones[0], bones[bones.len() - 1]);
        let to_spine = self.step(bones[0], bones[1]);
        let leads_to_spine = to_spine.length() < SHORT_HIPS * to_head.length() || up.angle_between(to_spine) < ACROSS;
        (self.left_axis.is_some() && leads_to_spine && up.angle_between(to_head) < WIDEST_BOW).then_some(up)
    }

    pub fn head_left(&self) -> Option<Vec3> {
        let eyes = self.layout.roles.as_ref()?.pair(Role::Eye);
        let by_eyes = eyes.and_then(|[left, right]| self.step(right, left).try_normalize());
        by_eyes.or_else(|| self.left_of(self.layout.trunk.head?))
    }

    /// The direction from the head's joint to the top of the skull.
    pub fn head_up(&self) -> Option<Vec3> {
        let trunk = &self.layout.trunk;
        let head = trunk.head?;
        let below = *trunk.neck.last().or(trunk.spine.last())?;
        let neck = self.step(below, head);
        let back = self.step(trunk.hips?, head);
        let is_believable = |up: &Vec3| [neck, back].iter().any(|line| up.angle_between(*line) < WIDEST_LOOK);
        let crown = self.crown(head).and_then(|crown| self.step(head, crown).try_normalize()).filter(is_believable);
        let by_axes = self.left_of(head).map(|_| self.skeleton.rotation(head) * self.own_axis(below, neck));
        let agrees = |up: &Vec3| crown.is_none_or(|crown| crown.angle_between(*up) < CROWN_SLOPE);
        by_axes.filter(is_believable).filter(agrees).or(crown)
    }

    /// The node that marks the top of a head.
    fn crown(&self, head: NodeId) -> Option<NodeId> {
        let roles = self.layout.roles.as_ref()?;
        let is_of_face = |bone| [Role::Jaw, Role::Eye(Side::Left)].iter().any(|&role| roles.get(role) == Some(bone));
        match self.skeleton.children[head][..] {
            [only] => Some(only).filter(|&only| !is_of_face(only)),
            ref children => children.iter().copied().find(|&child| names::is_end(self.skeleton.asset, child)),
        }
    }

    fn step(&self, from: NodeId, to: NodeId) -> Vec3 {
        self.skeleton.position(to) - self.skeleton.position(from)
    }
}
