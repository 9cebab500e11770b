//! Finding a humanoid in a skeleton, and the pose in which it stands.
//!
//! A humanoid is two pairs of matching chains (`chains`), each of which bends in two places (`joints`), that lie as
//! arms and legs do (`figure`). Every choice is scored by how usual its proportions are, as a logarithm of likelihood,
//! so scores add up. Names add to a score and never decide alone. Bone axes give no bone its role.

mod axes;
pub(super) mod chains;
mod facing;
mod feet;
mod figure;
mod heading;
mod hinges;
pub(super) mod joints;
mod proportion;
mod spine;
mod standing;

use glam::Vec3;

use self::axes::Bearing;
pub(super) use self::axes::nearest_axis;
use self::figure::{Figure, lopsidedness};
pub(super) use self::figure::{MOST_LEAN, set_finger};
pub(super) use self::spine::set_trunk;
pub(crate) use self::standing::spine_directions;
use super::frames;
use super::layout::Layout;
use super::limb::Limb;
use super::role::{Role, Roles};
use super::skeleton::{Skeleton, best_by};
use super::skin::VertexBones;
use super::trunk::{self, Trunk};
use crate::anim::Pose;
use crate::anim::mirror::bind_pose;
use crate::anim::mirror::sides::Side;
use crate::asset::{Asset, NodeId};
use crate::base::math::nearest_rotation;

/// A pose is lopsided if its joints are this share of a leg from their partners' reflections.
const LOPSIDED: f32 = 0.03;
/// A body that faces within this many radians of an axis is taken to face along it; a twisted one within more.
const EXACT_FACING: f32 = 0.03;
const ROUGH_FACING: f32 = 0.35;
/// In radians: a bare skeleton is in some action if its chest or its head is turned or its head is tipped by more.
const MOST_TWIST: f32 = 0.1;
const MOST_NOD: f32 = 0.6;
/// The same for one that was saved on the first frame of its clip.
const MOST_NOD_IN_CLIP: f32 = 0.2;
/// In radians: bones that are nearer than this to one line were not posed so, but only written down so.
const IN_LINE: f32 = 0.02;
/// How many frames of a clip are tried where the rest pose is no body.
const FRAMES_TRIED: usize = 9;

/// The skeleton in the pose in which it stands best, and its roles if it is a humanoid with jointed limbs.
pub(super) fn find<'a>(asset: &'a Asset, vertex_bones: &VertexBones) -> (Skeleton<'a>, Option<Roles>) {
    let finder = Finder { asset, vertex_bones };
    let rest = finder.posed(Pose::rest(asset));
    if let Some(roles) = mapped(asset) {
        return (rest, Some(roles));
    }
    let at_rest = Figure::best(&rest);
    let roles = at_rest.as_ref().map(|figure| figure.roles(&rest));
    if at_rest.as_ref().zip(roles.as_ref()).is_some_and(|(figure, roles)| stands(&rest, figure, roles)) {
        return (rest, roles);
    }
    let bound = finder.as_bound(&rest, at_rest.as_ref());
    match bound.or_else(|| finder.stood_up(&rest, at_rest.as_ref())) {
        Some((skeleton, roles)) => (skeleton, Some(roles)),
        None => (rest, roles),
    }
}

/// Whether a figure is in a pose that a rig is built in.
fn stands(skeleton: &Skeleton, figure: &Figure, roles: &Roles) -> bool {
    let is_square = || {
        let Some(layout) = layout(skeleton, roles.clone()) else { return true };
        let bearing = Bearing::new(skeleton, &layout);
        let most_nod = if frames::starts_at_rest(skeleton.asset) { MOST_NOD_IN_CLIP } else { MOST_NOD };
        let mut lefts = bearing.head_left().into_iter().chain([bearing.chest_left]);
        lefts.all(|left| left.angle_between(bearing.hips_left) < MOST_TWIST)
            && bearing.head_up().is_none_or(|up| up.angle_between(Vec3::Y) < most_nod)
    };
    figure.is_upright
        && !figure.is_folded
        && figure.lopsidedness < LOPSIDED
        && !figure.is_crouched(skeleton)
        && (skeleton.has_mesh || is_square() && !has_bones_in_line(skeleton, roles))
}

/// Whether a foot runs on in the line of its shin, as it does where every bone lies along one axis of its parent.
fn has_bones_in_line(skeleton: &Skeleton, roles: &Roles) -> bool {
    let Some((knee, ankle)) = roles.get(Role::LowerLeg(Side::Left)).zip(roles.get(Role::Foot(Side::Left))) else {
        return false;
    };
    let shin = skeleton.position(ankle) - skeleton.position(knee);
    let is_in_line = |toes: NodeId| shin.angle_between(skeleton.position(toes) - skeleton.position(ankle)) < IN_LINE;
    let toes = roles.get(Role::Toes(Side::Left)).map(|toes| skeleton.longest_chain(toes));
    let mut apart = toes.into_iter().flatten().filter(|&joint| skeleton.distance(ankle, joint) > 0.0);
    apart.next_back().is_some_and(is_in_line)
}

/// Looks for a better pose than the rest pose.
#[derive(Clone, Copy)]
struct Finder<'a, 'b> {
    asset: &'a Asset,
    vertex_bones: &'b VertexBones,
}

impl<'a> Finder<'a, '_> {
    fn posed(self, pose: Pose) -> Skeleton<'a> {
        Skeleton::new(self.asset, self.vertex_bones, pose)
    }

    /// The bind pose, if the rig stands better in that.
    fn as_bound(self, rest: &Skeleton, at_rest: Option<&Figure>) -> Option<(Skeleton<'a>, Roles)> {
        let bind = self.posed(bind_pose(self.asset)?);
        let figure = Figure::best(&bind).filter(|figure| figure.is_upright && !figure.is_folded)?;
        let is_worse = |at_rest: &Figure| {
            !at_rest.is_upright
                || at_rest.is_folded
                || at_rest.lopsidedness >= LOPSIDED && figure.lopsidedness < 0.5 * at_rest.lopsidedness
                || at_rest.is_crouched(rest) && !figure.is_crouched(&bind)
        };
        let roles = at_rest.is_none_or(is_worse).then(|| figure.roles(&bind))?;
        let turned = heading::bind_pose_turned(&bind, rest, &roles);
        Some((turned.map_or(bind, |pose| self.posed(pose)), roles))
    }

    /// A bare skeleton stood up from its rest pose, or else from the straightest frame of its clip.
    fn stood_up(self, rest: &Skeleton, at_rest: Option<&Figure>) -> Option<(Skeleton<'a>, Roles)> {
        if rest.has_mesh {
            return None;
        }
        let at_rest = at_rest.filter(|figure| !has_bones_in_line(rest, &figure.roles(rest)));
        if let Some(roles) = at_rest.filter(|figure| figure.is_upright).map(|figure| figure.roles(rest)) {
            let layout = layout(rest, roles.clone())?;
            let facing = heading::of_posed(rest, &Bearing::new(rest, &layout), layout.trunk.hips?);
            return Some((self.standing(rest, &layout, facing)?, roles));
        }

        let poses = frames::keyed_clips(self.asset).take(1).flat_map(|it| frames::poses(self.asset, it, FRAMES_TRIED));
        let with_figure = |skeleton: Skeleton<'a>| Figure::best(&skeleton).map(|figure| (skeleton, figure));
        let mut frames: Vec<_> = poses.map(|pose| self.posed(pose)).filter_map(with_figure).collect();
        let has_other_up = at_rest.is_some_and(|figure| !figure.lies_on_floor(rest));
        frames.retain(|(skeleton, figure)| figure.is_upright || !has_other_up && figure.lies_on_floor(skeleton));
        // An animal may rear for a moment, so most of the frames must show a humanoid, unless it lies at rest.
        if frames.len() * 2 <= FRAMES_TRIED && (has_other_up || at_rest.is_none()) {
            return None;
        }
        let merit = |figure: &Figure| f32::from(figure.is_upright) + figure.straightness - figure.lopsidedness;
        let best = best_by(&frames, |(_, figure)| merit(figure));
        let (skeleton, figure) = best.map(|(skeleton, figure)| (skeleton, figure)).or(at_rest.map(|it| (rest, it)))?;
        let roles = figure.roles(skeleton);
        // Nothing says where such a rig faces, so its clips keep their heading.
        Some((self.standing(skeleton, &layout(skeleton, roles.clone())?, Vec3::Z)?, roles))
    }

    fn standing(self, skeleton: &Skeleton, layout: &Layout, facing: Vec3) -> Option<Skeleton<'a>> {
        let standing = standing::pose(skeleton, layout, facing)?;
        let mut skeleton = self.posed(standing.pose);
        skeleton.is_straightened = standing.is_straightened;
        Some(skeleton)
    }
}

/// The roles that a VRM or VRMA file states, if they make a body.
fn mapped(asset: &Asset) -> Option<Roles> {
    let mut roles = Roles::default();
    for (name, bone) in &asset.humanoid_map {
        if let Ok(role) = Role::named(name) {
            roles.set(role, *bone);
        }
    }
    (roles.get(Role::Hips).is_some() && roles.pair(Role::UpperArm).and(roles.pair(Role::UpperLeg)).is_some())
        .then_some(roles)
}

/// +Y, unless the trunk is far from it.
fn up_along(trunk: Vec3) -> Vec3 {
    if trunk.angle_between(Vec3::Y) > MOST_LEAN { nearest_axis(trunk) } else { Vec3::Y }
}

/// The body that these roles describe. `None` unless they have hips, two arms and two legs.
pub(super) fn layout(skeleton: &Skeleton, roles: Roles) -> Option<Layout> {
    let hips = roles.get(Role::Hips)?;
    let shoulders = roles.pair(Role::UpperArm)?;
    let thighs = roles.pair(Role::UpperLeg)?;
    let up = up_along(skeleton.middle(shoulders) - skeleton.middle(thighs));
    let leftward =
        |[left, right]: [NodeId; 2]| (skeleton.position(left) - skeleton.position(right)).normalize_or_zero();
    let mut facing = (leftward(shoulders) + leftward(thighs)).cross(up).try_normalize()?;

    let limb = |side: Side, [upper, lower, end]: [fn(Side) -> Role; 3]| {
        let limb = Limb::new(side, roles.get(upper(side))?, roles.get(lower(side)), roles.get(end(side)));
        Some(limb.with_twists(skeleton))
    };
    let mut arms = Vec::new();
    let mut legs = Vec::new();
    for side in Side::BOTH {
        let arm = limb(side, [Role::UpperArm, Role::LowerArm, Role::Hand])?;
        arms.push(Limb { girdle: roles.get(Role::Shoulder(side)), ..arm });
        legs.push(limb(side, [Role::UpperLeg, Role::LowerLeg, Role::Foot])?);
    }
    // The more a trunk is twisted or tilted, the less exactly it says where the body faces.
    let twist = leftward(shoulders).angle_between(leftward(thighs)) + leftward(thighs).dot(up).abs();
    let ends = [Role::Hand, Role::Foot].map(|role| roles.pair(role));
    let joints: Vec<[NodeId; 2]> = ends.into_iter().flatten().chain([thighs]).collect();
    let is_posed = lopsidedness(skeleton, &joints, up.cross(facing)) > 2.0 * LOPSIDED * legs[0].length(skeleton);
    let doubt = if is_posed { (3.0 * twist).clamp(EXACT_FACING, ROUGH_FACING) } else { EXACT_FACING };
    facing = intended_facing(skeleton, hips, facing, up, doubt);

    let head = roles.get(Role::Head);
    let chest = [Role::UpperChest, Role::Chest, Role::Spine].into_iter().find_map(|role| roles.get(role));
    let top = head.or(roles.get(Role::Neck)).filter(|&top| skeleton.asset.is_within(top, hips));
    let mut spine = match (top, chest) {
        (Some(top), _) => skeleton.between(hips, top),
        (None, Some(chest)) => [skeleton.between(hips, chest), vec![chest]].concat(),
        (None, None) => Vec::new(),
    };
    let first_of_neck = roles.get(Role::Neck).and_then(|neck| spine.iter().position(|&bone| bone == neck));
    let neck = spine.split_off(first_of_neck.unwrap_or(spine.len()));
    let trunk = Trunk { hips: Some(hips), spine, neck, head, tail: trunk::named_tail(skeleton) };
    Some(Layout { up, facing, roles: Some(roles), trunk, legs, arms })
}

/// A level axis within `doubt` radians of where a body faces, or else that very direction.
/// The axes are those of the plain node that holds the rig, and then the model's.
fn intended_facing(skeleton: &Skeleton, hips: NodeId, facing: Vec3, up: Vec3, doubt: f32) -> Vec3 {
    let holder = skeleton.lineage(hips).skip(1).find(|&node| !skeleton.asset.nodes[node].joint);
    let turn = holder.and_then(|node| nearest_rotation(skeleton.world.nodes[node].matrix3)).unwrap_or_default();
    let of_holder = turn * nearest_axis(turn.conjugate() * facing);
    let is_level = of_holder.dot(up).abs() < 1e-3;
    let of_model = nearest_axis(facing);
    let axis = if is_level && !of_holder.abs_diff_eq(of_model, 1e-3) { of_holder } else { of_model };
    [(axis, doubt), (of_model, EXACT_FACING)]
        .into_iter()
        .find(|&(axis, most)| facing.angle_between(axis) < most)
        .map_or(facing, |(axis, _)| axis)
}
