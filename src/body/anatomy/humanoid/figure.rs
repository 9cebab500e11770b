//! Two pairs of limbs that lie as a humanoid's arms and legs do.

use glam::Vec3;

use super::super::fingers::{self, Finger};
use super::super::role::{Digit, Role, Roles};
use super::super::skeleton::{Skeleton, best_by};
use super::super::{names, trunk};
use super::joints::{Kind, LimbPair};
use super::proportion::likelihood;
use super::{chains, facing, spine};
use crate::anim::mirror::sides::Side;
use crate::asset::NodeId;
use crate::base::math::Bounds;

/// The most, in radians, that a standing trunk leans, and that legs point away from its line.
pub(in crate::body::anatomy) const MOST_LEAN: f32 = 0.9;
/// The cosine of the most that legs point away from the line of the trunk in any action.
const TIGHTEST_FOLD: f32 = -0.5;
/// A body that scores less than this is no humanoid, and one that lies down or is folded must be plainer still.
const LEAST_SCORE: f32 = -16.0;
const LEAST_LYING_SCORE: f32 = -5.0;
const LEAST_FOLDED_SCORE: f32 = -8.0;
/// In lengths of a leg.
const LONGEST_FOLDED_TRUNK: f32 = 0.85;
const LOWEST_LYING_HIPS: f32 = 0.08;
/// A body that lies down spans at least this share of its rig.
const LEAST_LYING_SHARE: f32 = 0.3;
/// In radians: the most that the knees are bent, and that the trunk leans, in a pose that a rig is built in.
const MOST_KNEE_BEND: f32 = 0.6;
const MOST_STOOP: f32 = 0.3;

/// A pair of arms and a pair of legs, with the first arm and the first leg on one side.
pub(super) struct Figure {
    arms: LimbPair,
    legs: LimbPair,
    score: f32,
    pub is_upright: bool,
    /// Whether the legs point away from the line of the trunk, as when it sits or crawls.
    pub is_folded: bool,
    /// In lengths of a leg.
    pub lopsidedness: f32,
    /// 1 for a trunk and legs that are in one line, and less the more they bend.
    pub straightness: f32,
}

impl Figure {
    pub fn best(skeleton: &Skeleton) -> Option<Self> {
        let pairs = chains::find(skeleton);
        let fitted = |kind: Kind| -> Vec<LimbPair> {
            pairs.iter().filter_map(|pair| LimbPair::fit(skeleton, pair, kind)).collect()
        };
        let arms = fitted(Kind::Arm);
        let legs = fitted(Kind::Leg);
        let figures = legs.iter().flat_map(|legs| arms.iter().filter_map(move |arms| Self::new(skeleton, arms, legs)));
        let (folded, stretched): (Vec<Self>, Vec<Self>) = figures.partition(|figure| figure.is_folded);
        let merit = |figure: &Self| figure.score + figure.legs.length.ln();
        let best = |figures: Vec<Self>| best_by(figures, merit).filter(|figure| figure.is_believable(skeleton));
        best_by([stretched, folded].into_iter().filter_map(best), merit)
    }

    fn is_believable(&self, skeleton: &Skeleton) -> bool {
        let trunk = skeleton.middle(self.arms.upper()).distance(skeleton.middle(self.legs.upper()));
        if self.is_folded {
            // An animal stands so, and has a tail or a longer trunk. A mesh is never bound so.
            let is_named = |limbs: &LimbPair, words: &[&str]| {
                limbs.end().iter().all(|&bone| names::is_called(skeleton.asset, bone, words))
            };
            let has_fingers = fingers::chains(skeleton, self.arms.end()[0], None).len() > 3;
            let is_human = self.is_upright
                || has_fingers
                || is_named(&self.arms, names::HAND) && is_named(&self.legs, names::FOOT);
            let has_tail = trunk::named_tail(skeleton).is_some();
            let is_long_legged = trunk < LONGEST_FOLDED_TRUNK * self.legs.length;
            return !skeleton.has_mesh && is_human && is_long_legged && !has_tail && self.score > LEAST_FOLDED_SCORE;
        }
        if self.is_upright {
            return self.score > LEAST_SCORE;
        }
        // The fingers of one hand can lie as four limbs do.
        let joints = skeleton.bones.iter().filter(|&&bone| skeleton.is_skinned[bone]);
        let whole = Bounds::of(joints.map(|&bone| skeleton.position(bone)));
        let is_part = !whole.is_empty() && trunk + self.legs.length < LEAST_LYING_SHARE * whole.diagonal();
        self.score > LEAST_LYING_SCORE && !is_part
    }

    /// Whether the knees are bent or the trunk leans, as in no pose that a rig is built in.
    pub fn is_crouched(&self, skeleton: &Skeleton) -> bool {
        let [hips, knees, ankles] =
            [self.legs.upper(), self.legs.lower(), self.legs.end()].map(|it| skeleton.middle(it));
        let trunk = skeleton.middle(self.arms.upper()) - hips;
        (knees - hips).angle_between(ankles - knees) > MOST_KNEE_BEND || trunk.angle_between(Vec3::Y) > MOST_STOOP
    }

    /// Whether it lies or swims above the floor at y = 0, and is no standing body with another axis up.
    pub fn lies_on_floor(&self, skeleton: &Skeleton) -> bool {
        !self.is_upright && skeleton.middle(self.legs.upper()).y > LOWEST_LYING_HIPS * self.legs.length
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
        // A bare skeleton may have been saved in a lunge, with its hips turned far against its chest.
        let least_agreement = if skeleton.has_mesh { 0.5 } else { 0.15 };
        let is_human = hang > TIGHTEST_FOLD && agreement.abs() > least_agreement && sideways.dot(down).abs() < 0.5;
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
            is_folded: hang <= MOST_LEAN.cos(),
            lopsidedness: lopsidedness(skeleton, &joints, sideways) / legs.length,
            straightness: hang,
            arms,
            legs: legs.clone(),
        })
    }

    pub fn roles(&self, skeleton: &Skeleton) -> Roles {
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
        spine::set_trunk(skeleton, &mut roles, None);
        spine::set_loose_collar_bones(skeleton, &mut roles);
        roles
    }
}

/// The mean distance of joints from their partners' reflections in a plane that lies between them.
pub(super) fn lopsidedness(skeleton: &Skeleton, pairs: &[[NodeId; 2]], normal: Vec3) -> f32 {
    let Some(&centre) = pairs.last() else { return 0.0 };
    let origin = skeleton.middle(centre);
    let miss =
        |&[a, b]: &[NodeId; 2]| (skeleton.position(a) - origin).reflect(normal).distance(skeleton.position(b) - origin);
    pairs.iter().map(miss).sum::<f32>() / pairs.len() as f32
}

pub(in crate::body::anatomy) fn set_finger(roles: &mut Roles, side: Side, finger: &Finger) {
    // A thumb of fewer joints lacks the one inside the palm.
    let first = usize::from(finger.digit == Digit::Thumb && finger.joints.len() < Digit::JOINTS);
    for (joint, &bone) in (first..).zip(&finger.joints) {
        roles.set(Role::Finger { side, digit: finger.digit, joint }, bone);
    }
}
