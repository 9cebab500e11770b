//! How the elbows and the knees of a bare skeleton hinge, and how far its pose has twisted them.

use glam::Vec3;

use super::super::frames::{self, Frames};
use super::super::limb::Limb;
use super::super::skeleton::{Skeleton, best_by};
use super::axes::{axis_along, nearest_axis};
use crate::anim::compose::World;

/// In radians: a limb that is bent more than this shows its hinge.
pub(super) const PLAIN_BEND: f32 = 0.35;
/// In radians: the most that a joint is taken to bend off its hinge, and how alike the hinges of a rig's two sides are.
const MOST_OFF_HINGE: f32 = 0.75;
const SAME_HINGE: f32 = 0.25;
/// In radians: the most that a forearm or a shin is taken to be twisted, and that both are alike.
const WIDEST_TWIST: f32 = 1.75;
const WIDEST_EVEN_TWIST: f32 = 1.0;

/// Both arms, or both legs.
pub(super) struct Hinges<'a> {
    pub skeleton: &'a Skeleton<'a>,
    pub frames: &'a Frames,
    /// The left before the right.
    pub pair: &'a [Limb],
}

impl Hinges<'_> {
    /// The axis about which a limb bends, in the model. `usual` is a guess for one that never does.
    ///
    /// A clip may bend a joint off its hinge, which is one of the bone's own axes in most rigs. In the others, it is as
    /// far from that on both sides.
    pub fn hinge(&self, limb: &Limb, usual: Vec3) -> Vec3 {
        let shown = self.shown(limb).unwrap_or(usual);
        let Some((axis, off)) = self.nearest_own_axis(limb, shown) else { return shown };
        let other = &self.pair[limb.side.other() as usize];
        let of_other = self.shown(other).and_then(|hinge| self.nearest_own_axis(other, hinge));
        let is_of_rig = off.abs() > SAME_HINGE && of_other.is_some_and(|(_, other)| (off + other).abs() < SAME_HINGE);
        if is_of_rig || off.abs() > MOST_OFF_HINGE { shown } else { axis }
    }

    /// The hinge that a limb shows where it is bent most.
    fn shown(&self, limb: &Limb) -> Option<Vec3> {
        let [upper, lower, end] = [limb.upper, limb.lower?, limb.end?];
        let segments = |world: &World| {
            [world.position(lower) - world.position(upper), world.position(end) - world.position(lower)]
        };
        let bend = |world: &&World| segments(world)[0].angle_between(segments(world)[1]);
        let own = &self.skeleton.world;
        let most_bent = best_by(self.frames.all().chain([own]), bend).filter(|world| bend(world) > PLAIN_BEND)?;
        Some(frames::turn_between(most_bent, own, upper) * segments(most_bent)[0].cross(segments(most_bent)[1]))
    }

    /// The upper bone's own axis that is nearest to a hinge, and the roll from that to the hinge.
    fn nearest_own_axis(&self, limb: &Limb, hinge: Vec3) -> Option<(Vec3, f32)> {
        let along = axis_along(self.skeleton, limb.upper, limb.lower?)?;
        let axes = self.skeleton.rotation(limb.upper);
        let own = (axes.conjugate() * hinge).reject_from_normalized(along);
        let axis = nearest_axis(own);
        Some((axes * axis, axis.cross(own).dot(along).atan2(axis.dot(own))))
    }

    /// How far a limb's lower bone is rolled against the upper about its own length, if the two lie along one axis.
    fn twist(&self, limb: &Limb) -> Option<f32> {
        let skeleton = self.skeleton;
        let along = axis_along(skeleton, limb.upper, limb.lower?)?;
        let is_alike = axis_along(skeleton, limb.lower?, limb.end?).is_none_or(|other| other == along);
        let turn = skeleton.rotation(limb.upper).conjugate() * skeleton.rotation(limb.lower?);
        is_alike.then(|| 2.0 * (turn.xyz().dot(along) / turn.w).atan())
    }

    /// The part of that roll which is pose. Most rigs have none of their own, and the rest a quarter turn on both sides.
    pub fn posed_twist(&self, limb: &Limb) -> f32 {
        let Some((left, right)) = self.twist(&self.pair[0]).zip(self.twist(&self.pair[1])) else { return 0.0 };
        let has_own_roll = (left - right).abs() > 2.0 * WIDEST_EVEN_TWIST;
        let is_posed = !has_own_roll && left.abs().max(right.abs()) < WIDEST_TWIST;
        if is_posed { [left, right][limb.side as usize] } else { 0.0 }
    }
}
