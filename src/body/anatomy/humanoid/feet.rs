//! How the feet of a bare skeleton lie when they stand flat, where its file may never show them so.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use super::super::frames::{Frames, Planted};
use super::super::limb::Limb;
use super::super::skeleton::Skeleton;
use super::axes::{axis_along, nearest_axis};
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::{arc, laid, nearest_rotation, percentile};

/// In radians: how far below the ankle the ball of a flat foot may be, and how far it usually is.
const FLAT_SLOPES: RangeInclusive<f32> = -0.1..=0.9;
const USUAL_SLOPES: RangeInclusive<f32> = 0.3..=0.55;
/// In radians: the slopes that a foot's axes or its toes are believed to tell.
const TOLD_SLOPES: RangeInclusive<f32> = 0.25..=1.0;
/// In radians: toes that are never straighter than this are bent all the time.
const STEEPEST_BY_TOES: f32 = 0.85;
/// In radians: a slope that is further than this from what the toes tell is not that of a flat foot.
const MOST_DISAGREEMENT: f32 = 0.4;
/// In radians: a foot that is steeper does not show which way it points.
const STEEPEST_TIPTOE: f32 = 1.25;
/// What the knee's hinge counts for in the way across a foot, where a right angle at the ankle counts for 1.
const AS_KNEE: f32 = 0.5;
/// In radians: toes that are bent further than this are under a raised heel.
const PLAIN_BEND: f32 = 0.1;
/// In radians: the most that a foot's own axis is from the way across it.
const ACROSS: f32 = 0.45;
/// In lengths of a leg: the ball of a foot is at least this far from the ankle, and in the air if it is this high.
const NEAREST_BALL: f32 = 0.08;
const HIGHEST_BALL: f32 = 0.1;
/// The share of the frames in which toes are taken to be straight, at the least.
const STRAIGHT_SHARE: f32 = 0.1;

/// A foot of a skeleton that is to stand along +Y.
pub(super) struct Foot<'a> {
    pub skeleton: &'a Skeleton<'a>,
    pub frames: &'a Frames,
    pub leg: &'a Limb,
    pub toes: Option<NodeId>,
    pub facing: Vec3,
}

/// The turn that lays each foot flat. Each comes with the turn that straightens its shin.
pub(super) fn flat_turns(feet: &[(Foot, Quat)]) -> Vec<Quat> {
    let seen: Vec<Option<Quat>> = feet.iter().map(|(foot, shin)| foot.as_planted(*shin)).collect();
    // One heel may never come down.
    let slopes = feet.iter().zip(&seen).filter_map(|((foot, _), &turn)| Some(foot.slope(turn?)? - foot.heel_rise()));
    let flattest = slopes.reduce(f32::min);
    let by_toes: Vec<f32> = feet.iter().filter_map(|(foot, _)| foot.straight_toes()).collect();
    let by_toes = by_toes.into_iter().reduce(f32::min);
    // A foot may be caught on its heel or on its edge.
    let flattest = flattest.filter(|slope| by_toes.is_none_or(|by_toes| (slope - by_toes).abs() < MOST_DISAGREEMENT));
    let is_level_across = |((foot, shin), seen): (&(Foot, Quat), &Option<Quat>)| {
        seen.zip(foot.axis_across(*shin)).is_some_and(|(turn, across)| (turn * across).y.abs() < PLAIN_BEND)
    };
    let has_level_axes = feet.iter().zip(&seen).any(is_level_across);
    let turn = |((foot, shin), seen): (&(Foot, Quat), Option<Quat>)| {
        let turn = seen.filter(|_| !has_level_axes).unwrap_or_else(|| foot.unrolled(*shin));
        let Some(slope) = foot.slope(turn) else { return turn };
        let usual = slope.clamp(*USUAL_SLOPES.start(), *USUAL_SLOPES.end());
        let wanted = foot.slope_by_axes(*shin).or(flattest).or(by_toes).unwrap_or(usual);
        Quat::from_axis_angle(Vec3::Y.cross(foot.facing), wanted - slope) * turn
    };
    feet.iter().zip(seen).map(turn).collect()
}

impl<'a> Foot<'a> {
    fn ankle(&self) -> NodeId {
        self.leg.last()
    }

    /// The joint at the ball of the foot, or else at its tip.
    pub fn ball(&self) -> Option<NodeId> {
        let skeleton = self.skeleton;
        let ankle = self.leg.end?;
        let joints = skeleton.longest_chain(self.toes.unwrap_or(ankle));
        // Some captures have a joint in the sole, right under the ankle.
        joints.into_iter().find(|&joint| skeleton.distance(ankle, joint) > NEAREST_BALL * self.leg.length(skeleton))
    }

    fn to_ball(&self) -> Option<Vec3> {
        Some(self.skeleton.position(self.ball()?) - self.skeleton.position(self.ankle()))
    }

    /// The frames in which it bears the body.
    pub fn planted(&self) -> Planted<'a> {
        self.frames.planted([self.leg.upper, self.ankle()], self.leg.length(self.skeleton), Vec3::Y)
    }

    /// How far below the ankle the ball is after a turn, in radians.
    fn slope(&self, turn: Quat) -> Option<f32> {
        let ahead = turn * self.to_ball()?;
        Some((-ahead.y).atan2(ahead.dot(self.facing)))
    }

    /// The turn nearest to `turn` that lays one of its bones as it lies while it is on the floor.
    pub fn levelled(&self, bone: NodeId, turn: Quat) -> Option<Quat> {
        let planted = self.planted();
        let height = planted.height_of(self.ball().unwrap_or(self.ankle()))?;
        let is_in_air = self.ball().is_some()
            && !self.skeleton.asset.has_unknown_floor
            && height > HIGHEST_BALL * self.leg.length(self.skeleton);
        let up = planted.up_of(bone, &self.skeleton.world).filter(|_| !is_in_air)?;
        Some(arc(turn * up, Vec3::Y) * turn)
    }

    /// The turn that lays it as it lies on the floor, pointing ahead.
    fn as_planted(&self, shin: Quat) -> Option<Quat> {
        let level = self.levelled(self.ankle(), shin)?;
        let Some(ahead) = self.to_ball().map(|to_ball| level * to_ball) else { return Some(level) };
        let turn = Quat::from_rotation_y(self.facing.x.atan2(self.facing.z) - ahead.x.atan2(ahead.z)) * level;
        let slope = self.slope(turn)?;
        (slope < STEEPEST_TIPTOE && FLAT_SLOPES.contains(&(slope - self.heel_rise()))).then_some(turn)
    }

    /// Whether the rig lays its bones along their own axes. Those of any other say nothing.
    fn has_telling_axes(&self) -> bool {
        let is_along = |from: NodeId, to: NodeId| axis_along(self.skeleton, from, to).is_some();
        self.leg.lower.is_some_and(|knee| is_along(self.leg.upper, knee) && is_along(knee, self.ankle()))
    }

    /// The foot's own axis that points to its left, in the model. `shin` is the turn that straightens the leg.
    fn axis_across(&self, shin: Quat) -> Option<Vec3> {
        let ahead = self.to_ball().filter(|_| self.has_telling_axes())?.normalize();
        let down = shin.conjugate() * Vec3::NEG_Y;
        // A foot that is stretched in line with its shin lies across as the knee does.
        let left = ahead.cross(down) + shin.conjugate() * Vec3::Y.cross(self.facing) * AS_KNEE;
        let axes = self.skeleton.rotation(self.ankle());
        let across = axes * nearest_axis(axes.conjugate() * left.reject_from_normalized(ahead));
        (across.dot(ahead).abs() < ACROSS.sin()).then_some(across)
    }

    /// The turn of the shin, without the foot's own roll and heading.
    fn unrolled(&self, shin: Quat) -> Quat {
        let Some((ahead, across)) = self.to_ball().zip(self.axis_across(shin)) else { return shin };
        let down = Quat::from_axis_angle(Vec3::Y.cross(self.facing), *USUAL_SLOPES.end());
        laid(across, ahead, Vec3::Y.cross(self.facing), down * self.facing)
    }

    /// The slope of a foot whose own axes are level as it stands. Such a foot does not lie along any of them.
    fn slope_by_axes(&self, shin: Quat) -> Option<f32> {
        let skeleton = self.skeleton;
        let across = self.axis_across(shin)?;
        // It has the shin's axes, so one of them points down.
        let down = skeleton.rotation(self.ankle()) * axis_along(skeleton, self.leg.lower?, self.ankle())?;
        let slope = self.to_ball()?.reject_from(across).normalize().dot(down).asin();
        (down.dot(across).abs() < 0.5 && TOLD_SLOPES.contains(&slope)).then_some(slope)
    }

    /// How far the toes point up from the line of the foot in a pose, if both lie along their own axes.
    fn toe_angle(&self, world: &World) -> Option<f32> {
        let toes = self.toes?;
        let along = axis_along(self.skeleton, self.ankle(), toes)?;
        let [foot, toes] = [self.ankle(), toes].map(|bone| nearest_rotation(world.nodes[bone].matrix3));
        Some((foot? * along).angle_between(toes? * along))
    }

    /// That angle where the toes are straight. They are level in a standing foot, so it is the foot's slope.
    fn straight_toes(&self) -> Option<f32> {
        let frames = self.frames.all().chain([&self.skeleton.world]);
        let angles = frames.filter_map(|world| self.toe_angle(world)).filter(|angle| angle > TOLD_SLOPES.start());
        percentile(angles, STRAIGHT_SHARE).filter(|&angle| angle < STEEPEST_BY_TOES)
    }

    /// How far the heel is raised while the foot is planted, which is as far as the toes are bent.
    fn heel_rise(&self) -> f32 {
        let planted = self.planted();
        let bent = percentile(planted.frames().filter_map(|world| self.toe_angle(world)), 0.5);
        let rise = bent.zip(self.straight_toes()).map(|(bent, straight)| bent - straight);
        rise.filter(|&rise| rise > PLAIN_BEND).unwrap_or(0.0)
    }
}
