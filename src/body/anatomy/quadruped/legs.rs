//! The four chains of bones that an animal stands on.

use glam::Vec3;

use crate::asset::NodeId;
use crate::body::anatomy::skeleton::{Skeleton, best_by};
use crate::body::anatomy::survey::Survey;
use crate::body::anatomy::{Side, names};

/// In parts of the height of a leg's top: a joint below the first is of the foot, and the leg reaches below the second.
const HIGHEST_ANKLE: f32 = 0.22;
const HIGHEST_SOLE: f32 = 0.3;
/// In parts of the body's height: the least that the top of a leg is off the floor.
const LOWEST_TOP: f32 = 0.08;
/// A leg goes down by at least this share of its length, however it sprawls.
const LEAST_DROP: f32 = 0.2;
/// A left and a right leg differ by less than this share of their length.
const MOST_UNLIKE: f32 = 0.5;
/// A body with more chains than this that reach the floor on one side is no four-legged animal.
const MOST_ON_A_SIDE: usize = 32;
/// A pair of chains that are shorter than this share of the second longest is no third pair of legs.
const SHORTEST_RIVAL: f32 = 0.6;
/// In parts of the height of a leg's top: how far along the floor a loose foot may be from the leg's last joint.
const FARTHEST_FOOT: f32 = 0.6;
/// In radians: a joint that is bent less than this may only split a bone in two.
const STRAIGHT: f32 = 0.05;
/// A thigh, a shank and the long bone of the foot.
const MOST_SEGMENTS: usize = 3;

/// One leg of an animal, from the trunk down.
#[derive(Clone, Debug)]
pub(crate) struct LegBones {
    pub side: Side,
    /// Shoulder blades, and whatever else leads from the trunk to the leg.
    pub girdle: Vec<NodeId>,
    /// The one to three bones at whose tops the leg bends. Others may lie between them.
    pub segments: Vec<NodeId>,
    /// It may hang from elsewhere in the rig, as an IK target does.
    pub foot: Option<NodeId>,
    /// The bones from below the foot to the tip of the longest toe.
    pub toes: Vec<NodeId>,
}

impl LegBones {
    pub fn top(&self) -> NodeId {
        self.segments[0]
    }

    /// The bone that hangs from the trunk.
    pub fn first(&self) -> NodeId {
        self.girdle.first().copied().unwrap_or(self.top())
    }

    pub fn last_segment(&self) -> NodeId {
        self.segments[self.segments.len() - 1]
    }

    /// The segments and the foot.
    pub fn joints(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.segments.iter().copied().chain(self.foot)
    }
}

/// The branches that could be legs and have a partner on the other side, as left and right. The longest come first.
pub(super) fn pairs(skeleton: &Skeleton, survey: &Survey) -> Vec<[LegBones; 2]> {
    let finder = Finder { skeleton, survey };
    let tops = survey.branches();
    let (lefts, rights): (Vec<LegBones>, Vec<LegBones>) =
        tops.iter().filter_map(|&top| finder.leg(top, &tops)).partition(|leg| leg.side == Side::Left);
    let nearest = |leg: &LegBones, others: &[LegBones]| {
        best_by(0..others.len(), |&other| -finder.unlikeness(leg, &others[other]))
    };
    let mut pairs = Vec::new();
    for (place, left) in lefts.iter().enumerate().filter(|_| lefts.len().max(rights.len()) <= MOST_ON_A_SIDE) {
        let Some(right) = nearest(left, &rights).map(|right| &rights[right]) else { continue };
        if nearest(right, &lefts) == Some(place) && finder.unlikeness(left, right) < MOST_UNLIKE {
            pairs.push([left.clone(), right.clone()]);
        }
    }
    pairs.sort_by(|a, b| finder.length(&b[0]).total_cmp(&finder.length(&a[0])));
    pairs
}

/// The front left, front right, hind left and hind right leg, where the front is the survey's.
pub(super) fn find(skeleton: &Skeleton, survey: &Survey) -> Option<[LegBones; 4]> {
    let finder = Finder { skeleton, survey };
    let mut pairs = pairs(skeleton, survey);
    let shortest = finder.length(&pairs.get(1)?[0]);
    if pairs.get(2).is_some_and(|[third, _]| finder.length(third) > SHORTEST_RIVAL * shortest) {
        return None;
    }
    pairs.truncate(2);
    pairs.sort_by(|a, b| survey.position(b[0].top()).z.total_cmp(&survey.position(a[0].top()).z));
    pairs.concat().try_into().ok()
}

struct Finder<'a> {
    skeleton: &'a Skeleton<'a>,
    survey: &'a Survey<'a>,
}

impl Finder<'_> {
    fn height(&self, bone: NodeId) -> f32 {
        self.survey.position(bone).y
    }

    fn is_called(&self, bone: NodeId, parts: &[&str]) -> bool {
        names::is_called(self.survey.asset, bone, parts)
    }

    /// The joints of a leg, and where it ends.
    fn line(&self, leg: &LegBones) -> Vec<Vec3> {
        let mut line: Vec<Vec3> = leg.joints().map(|bone| self.survey.position(bone)).collect();
        if leg.foot.is_none() {
            line.push(self.survey.reach[leg.last_segment()].centre().with_y(0.0));
        }
        line
    }

    fn length(&self, leg: &LegBones) -> f32 {
        length_of(&self.line(leg))
    }

    /// How much two legs differ in their length and in where they start, for their length.
    fn unlikeness(&self, a: &LegBones, b: &LegBones) -> f32 {
        let apart = (self.survey.position(a.top()) - self.survey.position(b.top())).with_x(0.0).length();
        (apart + (self.length(a) - self.length(b)).abs()) / self.length(a).max(self.length(b))
    }

    /// The leg that hangs from the top of a branch, if that is one. `tops` are those of all branches.
    fn leg(&self, top: NodeId, tops: &[NodeId]) -> Option<LegBones> {
        let mut bones = self.way_down(top);
        let level = bones.iter().map(|&bone| self.height(bone)).fold(f32::MIN, f32::max);
        let is_other = bones.iter().all(|&bone| self.is_called(bone, names::NO_LIMB));
        if level < LOWEST_TOP * self.survey.height || is_other || self.height(top) < HIGHEST_ANKLE * level {
            return None;
        }
        let first_low = bones.iter().position(|&bone| self.height(bone) < HIGHEST_ANKLE * level);
        let mut paw = bones.split_off(first_low.unwrap_or(bones.len()));
        let has_own_foot =
            paw.first().is_some_and(|&foot| self.skeleton.has_mesh || !self.skeleton.children[foot].is_empty());
        let is_a_lone_joint = bones.len() == 1 && paw.is_empty() && !self.skeleton.has_mesh;
        if !has_own_foot && let Some(foot) = self.loose_foot(paw.first().or(bones.last())?, level, tops) {
            paw = self.way_down(foot);
        }
        let lowest = bones.iter().chain(&paw).map(|&bone| self.survey.reach[bone].min.y).fold(f32::INFINITY, f32::min);
        if is_a_lone_joint || lowest > HIGHEST_SOLE * level {
            return None;
        }

        let foot = paw.first().copied();
        let toes = paw
            .into_iter()
            .skip(1)
            .filter(|&toe| self.skeleton.is_skinned[toe] || !self.skeleton.is_end_marker(toe))
            .collect();
        let mut leg = LegBones { side: self.survey.side(top), girdle: Vec::new(), segments: bones, foot, toes };
        self.part_girdle(&mut leg);
        let line = self.line(&leg);
        (line[0].y - line[line.len() - 1].y > LEAST_DROP * length_of(&line)).then_some(leg)
    }

    /// The bones from `top` to the floor. Of ways that go about as low, the longest.
    fn way_down(&self, top: NodeId) -> Vec<NodeId> {
        let Self { skeleton, survey } = *self;
        let next = |&bone: &NodeId| {
            let shown = || skeleton.children[bone].iter().copied().filter(|&child| survey.shows(child));
            let lowest = shown().map(|child| survey.reach[child].min.y).reduce(f32::min)?;
            let low =
                shown().filter(|&child| survey.reach[child].min.y < lowest + HIGHEST_ANKLE * self.height(top).abs());
            best_by(low, |&child| skeleton.depth[child] + skeleton.distance(bone, child))
        };
        std::iter::successors(Some(top), next).collect()
    }

    /// The branch that lies on the floor under the last joint of a leg.
    fn loose_foot(&self, &last: &NodeId, level: f32, tops: &[NodeId]) -> Option<NodeId> {
        let survey = self.survey;
        let apart = |foot: NodeId| (survey.position(foot) - survey.position(last)).with_y(0.0).length();
        let feet = tops.iter().copied().filter(|&foot| {
            let is_low = self.height(foot) < HIGHEST_ANKLE * level;
            is_low && survey.side(foot) == survey.side(last) && apart(foot) < FARTHEST_FOOT * level
        });
        best_by(feet, |&foot| -apart(foot))
    }

    /// Leaves among the segments only those that make the leg's own bends.
    fn part_girdle(&self, leg: &mut LegBones) {
        let top = leg.top();
        leg.segments.retain(|&bone| bone == top || !names::is_auxiliary(self.survey.asset, bone));
        while leg.segments.len() > 2 && self.starts_with_girdle(leg) {
            leg.girdle.push(leg.segments.remove(0));
        }
        let line = self.line(leg);
        let is_straight = |joint: &[Vec3]| (joint[1] - joint[0]).angle_between(joint[2] - joint[1]) < STRAIGHT;
        let is_split = leg.segments.len().is_multiple_of(2) && line.windows(3).step_by(2).all(is_straight);
        if is_split && leg.segments.len() > MOST_SEGMENTS {
            leg.segments = leg.segments.iter().copied().step_by(2).collect();
        }
        let surplus = leg.segments.len().saturating_sub(MOST_SEGMENTS);
        leg.girdle.extend(leg.segments.drain(..surplus));
    }

    /// A girdle lies nearly level. It is short, or else runs along the body and outwards; a sprawling thigh is neither.
    fn starts_with_girdle(&self, leg: &LegBones) -> bool {
        const STEEPEST: f32 = 0.7;
        const MOST_RISE: f32 = 0.2;
        const LONGEST: f32 = 0.45;
        const MOST_SIDEWAYS: f32 = 0.4;
        const LEAST_INBOARD: f32 = 0.9;
        let line = self.line(leg);
        let step = line[1] - line[0];
        let is_level = (-STEEPEST * step.length()..=MOST_RISE * step.length()).contains(&step.y);
        let is_short = step.length() < LONGEST * length_of(&line[1..]);
        let runs_along =
            step.x.abs() < MOST_SIDEWAYS * step.length() && line[0].x.abs() < LEAST_INBOARD * line[1].x.abs();
        is_level && (is_short || runs_along) && !self.is_called(leg.top(), names::UPPER_LIMB)
    }
}

fn length_of(line: &[Vec3]) -> f32 {
    line.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}
