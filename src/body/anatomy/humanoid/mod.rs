//! Finding a humanoid in a skeleton.
//!
//! A humanoid is two pairs of matching chains (`chains`), each of which bends in two places (`joints`), that lie as
//! arms and legs do. Every choice is scored by how usual its proportions are, as a logarithm of likelihood, so
//! scores add up. Names add to a score and never decide alone. Bone axes are not looked at.

mod chains;
mod facing;
mod joints;
mod spine;

use glam::Vec3;

use self::joints::{Kind, LimbPair};
pub(super) use self::spine::set_trunk;
use super::skeleton::{Skeleton, best_by};
use super::{Body, Digit, Finger, Limb, Role, Roles, Side, Trunk, VertexBones, creature, fingers, names};
use crate::anim::mirror::bind_pose;
use crate::anim::{Pose, sample};
use crate::asset::{Asset, NodeId};
use crate::base::math::nearest_rotation;

/// The most, in radians, that a standing trunk leans, and that legs point away from its line.
pub(super) const MOST_LEAN: f32 = 0.9;
/// A body that scores less than this is no humanoid, and one that lies down must be plainer still.
const LEAST_SCORE: f32 = -16.0;
const LEAST_LYING_SCORE: f32 = -5.0;
/// A pose is lopsided if its joints are this share of a leg from their partners' reflections.
const LOPSIDED: f32 = 0.03;
/// A body that faces within this many radians of an axis is taken to face along it; a twisted one within more.
const EXACT_FACING: f32 = 0.03;
const ROUGH_FACING: f32 = 0.35;
/// How many frames of a clip are tried where the rest pose is no body.
const FRAMES_TRIED: usize = 9;
/// No single proportion counts for more than this against a body, however stylised.
const WORST_LIKELIHOOD: f32 = -8.0;

/// How usual a proportion is, where `spread` is the standard deviation of its logarithm.
fn likelihood(value: f32, usual: f32, spread: f32) -> f32 {
    (-0.5 * ((value / usual).ln() / spread).powi(2)).max(WORST_LIKELIHOOD)
}

/// The skeleton in the pose in which it stands best, and its roles if it is a humanoid with jointed limbs.
pub(super) fn find<'a>(asset: &'a Asset, vertex_bones: &VertexBones) -> (Skeleton<'a>, Option<Roles>) {
    let posed = |pose: Pose| Skeleton::new(asset, vertex_bones, pose);
    let rest = posed(Pose::rest(asset));
    if let Some(roles) = mapped(asset) {
        return (rest, Some(roles));
    }
    let at_rest = Figure::best(&rest);
    if let Some(figure) = at_rest.as_ref().filter(|figure| figure.is_upright && figure.lopsidedness < LOPSIDED) {
        let roles = figure.roles(&rest);
        return (rest, Some(roles));
    }
    let with_figure = |skeleton: Skeleton<'a>| {
        let figure = Figure::best(&skeleton).filter(|figure| figure.is_upright)?;
        Some((skeleton, figure))
    };
    let is_better = |figure: &Figure| {
        at_rest.as_ref().is_none_or(|rest| !rest.is_upright || figure.lopsidedness < 0.5 * rest.lopsidedness)
    };
    let mut other = bind_pose(asset).map(posed).and_then(with_figure).filter(|(_, figure)| is_better(figure));
    if other.is_none() && !rest.has_mesh && !at_rest.as_ref().is_some_and(|figure| figure.is_upright) {
        // An animal may rear for a moment, so most of the frames must show a humanoid.
        let frames: Vec<_> = clip_frames(asset).into_iter().map(posed).filter_map(with_figure).collect();
        if frames.len() * 2 > FRAMES_TRIED {
            other = best_by(frames, |(_, figure)| figure.straightness - figure.lopsidedness);
        }
    }
    match other {
        Some((skeleton, figure)) => {
            let roles = figure.roles(&skeleton);
            (skeleton, Some(roles))
        }
        None => {
            let roles = at_rest.map(|figure| figure.roles(&rest));
            (rest, roles)
        }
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
    (roles.get(Role::Hips).is_some() && pair(&roles, Role::UpperArm).and(pair(&roles, Role::UpperLeg)).is_some())
        .then_some(roles)
}

fn clip_frames(asset: &Asset) -> Vec<Pose> {
    let Some(clip) = asset.clips.iter().find(|clip| !clip.tracks.is_empty()) else { return Vec::new() };
    let frame = |step: usize| {
        let time = clip.duration as f32 * step as f32 / (FRAMES_TRIED - 1) as f32;
        let mut pose = Pose::rest(asset);
        for track in &clip.tracks {
            sample::apply(asset, track, time, &mut pose);
        }
        pose
    };
    (0..FRAMES_TRIED).map(frame).collect()
}

fn pair(roles: &Roles, role: fn(Side) -> Role) -> Option<[NodeId; 2]> {
    Some([roles.get(role(Side::Left))?, roles.get(role(Side::Right))?])
}

/// The model's axis that is nearest to a direction.
pub(super) fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum() + Vec3::ZERO
}

/// +Y, unless the trunk is far from it.
fn up_along(trunk: Vec3) -> Vec3 {
    if trunk.angle_between(Vec3::Y) > MOST_LEAN { nearest_axis(trunk) } else { Vec3::Y }
}

/// The body that these roles describe. `None` unless they have hips, two arms and two legs.
pub(super) fn body(skeleton: &Skeleton, roles: Roles) -> Option<Body> {
    let hips = roles.get(Role::Hips)?;
    let shoulders = pair(&roles, Role::UpperArm)?;
    let thighs = pair(&roles, Role::UpperLeg)?;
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
    let ends = [Role::Hand, Role::Foot].map(|role| pair(&roles, role));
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
    let trunk = Trunk { hips: Some(hips), spine, neck, head, tail: creature::named_tail(skeleton) };
    Some(Body { up, facing, roles: Some(roles), trunk, legs, arms })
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

/// The mean distance of joints from their partners' reflections in a plane that lies between them.
fn lopsidedness(skeleton: &Skeleton, pairs: &[[NodeId; 2]], normal: Vec3) -> f32 {
    let Some(&centre) = pairs.last() else { return 0.0 };
    let origin = skeleton.middle(centre);
    let miss =
        |&[a, b]: &[NodeId; 2]| (skeleton.position(a) - origin).reflect(normal).distance(skeleton.position(b) - origin);
    pairs.iter().map(miss).sum::<f32>() / pairs.len() as f32
}

pub(super) fn set_finger(roles: &mut Roles, side: Side, finger: &Finger) {
    // A thumb of fewer joints lacks the one inside the palm.
    let first = usize::from(finger.digit == Digit::Thumb && finger.joints.len() < Digit::JOINTS);
    for (joint, &bone) in (first..).zip(&finger.joints) {
        roles.set(Role::Finger { side, digit: finger.digit, joint }, bone);
    }
}

/// A pair of arms and a pair of legs, with the first arm and the first leg on one side.
struct Figure {
    arms: LimbPair,
    legs: LimbPair,
    score: f32,
    is_upright: bool,
    /// In lengths of a leg.
    lopsidedness: f32,
    /// 1 for a trunk and legs that are all plumb, and less the more they bend.
    straightness: f32,
}

impl Figure {
    fn best(skeleton: &Skeleton) -> Option<Self> {
        let pairs = chains::find(skeleton);
        let fitted = |kind: Kind| -> Vec<LimbPair> {
            pairs.iter().filter_map(|pair| LimbPair::fit(skeleton, pair, kind)).collect()
        };
        let arms = fitted(Kind::Arm);
        let legs = fitted(Kind::Leg);
        let figures = legs.iter().flat_map(|legs| arms.iter().filter_map(move |arms| Self::new(skeleton, arms, legs)));
        let figure = best_by(figures, |figure| figure.score + figure.legs.length.ln())?;
        (figure.score > if figure.is_upright { LEAST_SCORE } else { LEAST_LYING_SCORE }).then_some(figure)
    }

    fn new(skeleton: &Skeleton, arms: &LimbPair, legs: &LimbPair) -> Option<Self> {
        let asset = skeleton.asset;
        let are_related = |a: NodeId, b: NodeId| asset.is_within(a, b) || asset.is_within(b, a);
        if arms.upper().iter().any(|&arm| legs.upper().iter().any(|&leg| are_related(arm, leg))) {
            return None;
        }
        // A bird that stands upright has the shape of a humanoid, and only its author can say that it is none.
        if arms.upper().into_iter().chain(arms.lower()).all(|bone| names::is_called(asset, bone, names::NO_LIMB)) {
            return None;
        }
        let hips = skeleton.middle(legs.upper());
        let trunk = skeleton.middle(arms.upper()) - hips;
        let down = -trunk.try_normalize()?;
        let across = |[a, b]: [NodeId; 2]| (skeleton.position(a) - skeleton.position(b)).normalize_or_zero();
        let sideways = across(legs.upper());
        let agreement = across(arms.upper()).dot(sideways);
        let leg_directions = [0, 1].map(|side| across([legs.end()[side], legs.upper()[side]]));
        let hang = (leg_directions[0] + leg_directions[1]).dot(down) / 2.0;
        let is_human = hang > MOST_LEAN.cos() && agreement.abs() > 0.5 && sideways.dot(down).abs() < 0.5;
        if !is_human || !(0.25..3.0).contains(&(arms.length / legs.length)) {
            return None;
        }

        // A second rig in the file, such as a control rig, has limbs as good but does not join this one's.
        let joint = skeleton.common_ancestor(arms.upper()[0], legs.upper()[0]);
        let is_joined = joint.is_some_and(|joint| skeleton.position(joint).distance(hips) < 0.7 * trunk.length());
        let score = arms.score
            + legs.score
            + likelihood(trunk.length() / legs.length, 0.65, 0.5)
            + likelihood(arms.length / legs.length, 0.75, 0.45)
            + 2.0 * (-down.y - 1.0)
            + 4.0 * (hang - 1.0)
            + if is_joined { 0.0 } else { -1.5 };
        let arms = if agreement < 0.0 { arms.swapped() } else { arms.clone() };
        let joints = [arms.end(), arms.lower(), arms.upper(), legs.end(), legs.lower(), legs.upper()];
        Some(Self {
            score,
            is_upright: -down.y > MOST_LEAN.cos(),
            lopsidedness: lopsidedness(skeleton, &joints, sideways) / legs.length,
            straightness: hang * -down.y,
            arms,
            legs: legs.clone(),
        })
    }

    fn roles(&self, skeleton: &Skeleton) -> Roles {
        let mut roles = Roles::default();
        let is_first_left = facing::is_first_side_left(skeleton, &self.arms, &self.legs);
        let sides = if is_first_left { [Side::Left, Side::Right] } else { [Side::Right, Side::Left] };
        for (place, side) in sides.into_iter().enumerate() {
            let arm = self.arms.limb(place, side);
            roles.set(Role::Shoulder(side), self.arms.girdle(skeleton, place));
            roles.set(Role::UpperArm(side), arm.upper);
            roles.set(Role::LowerArm(side), arm.lower);
            roles.set(Role::Hand(side), arm.end);
            for finger in fingers::find(skeleton, arm.last(), Some(&arm)) {
                set_finger(&mut roles, side, &finger);
            }
            let leg = self.legs.limb(place, side);
            roles.set(Role::UpperLeg(side), leg.upper);
            roles.set(Role::LowerLeg(side), leg.lower);
            roles.set(Role::Foot(side), leg.end);
            roles.set(Role::Toes(side), self.legs.toes(skeleton, place));
        }
        set_trunk(skeleton, &mut roles, None);
        roles
    }
}
