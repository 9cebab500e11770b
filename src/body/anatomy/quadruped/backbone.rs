//! An animal's bones from the head to the tail, however they hang from each other.

use super::legs::LegBones;
use crate::asset::NodeId;
use crate::body::anatomy::names;
use crate::body::anatomy::skeleton::{Skeleton, best_by};
use crate::body::anatomy::survey::Survey;

/// In parts of the way from the hips to the shoulders: a neck starts past the first, and a tail before the second.
const NECK_START: f32 = 0.9;
const TAIL_START: f32 = 0.05;
/// In parts of that way: the least that a branch runs along the trunk to be a part of the spine.
const SHORTEST_RUN: f32 = 0.2;
/// In parts of the height of the hips: a node below this is on the floor, and one nearer the centre line is on it.
const ON_FLOOR: f32 = 0.15;
const ON_CENTRE_LINE: f32 = 0.25;
/// A bone whose skin is smaller than this share of the largest in a neck is a nose or a jaw, and no head.
const SMALLEST_HEAD: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertebra {
    pub bone: NodeId,
    /// Where the flesh that it moves is: 0 at the hips, and 1 at the shoulders.
    pub along: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Backbone {
    /// Parents first. The first carries the body.
    pub spine: Vec<Vertebra>,
    /// From the shoulders to the head, which is its last.
    pub neck: Vec<NodeId>,
    /// From the rump to the tip.
    pub tail: Vec<NodeId>,
    pub jaw: Option<NodeId>,
    /// The left and the right, each from the head outwards.
    pub ears: [Vec<NodeId>; 2],
}

pub(super) fn find(skeleton: &Skeleton, survey: &Survey, legs: &[LegBones; 4]) -> Option<Backbone> {
    let middle = |pair: &[LegBones]| survey.position(pair[0].top()).midpoint(survey.position(pair[1].top()));
    let hips = middle(&legs[2..]);
    let finder = Finder { skeleton, survey, legs, ends: [hips.z, middle(&legs[..2]).z], hip_height: hips.y };
    let neck = finder.neck();
    let tail = finder.tail();
    let spine = finder.spine(&neck, &tail);
    let on_head = |parts: &'static [&str]| {
        let bones = neck.first().map_or(&[][..], |&start| survey.asset.subtree(start)).iter().copied();
        bones.filter(move |&bone| {
            names::has_word(survey.asset, bone, parts) && survey.is_bone[bone] && survey.shows(bone)
        })
    };
    let ears = [legs[0].side, legs[1].side].map(|side| {
        on_head(names::EAR).find(|&ear| survey.side(ear) == side).map_or(Vec::new(), |ear| finder.chain_from(ear))
    });
    let jaw = on_head(names::JAW).find(|&jaw| !neck.contains(&jaw) && !names::has_word(survey.asset, jaw, &["upper"]));
    (!spine.is_empty()).then_some(Backbone { spine, neck, tail, jaw, ears })
}

struct Finder<'a> {
    skeleton: &'a Skeleton<'a>,
    survey: &'a Survey<'a>,
    legs: &'a [LegBones; 4],
    /// How far ahead the hips and the shoulders are.
    ends: [f32; 2],
    hip_height: f32,
}

impl Finder<'_> {
    fn along(&self, ahead: f32) -> f32 {
        (ahead - self.ends[0]) / (self.ends[1] - self.ends[0])
    }

    fn joint_along(&self, bone: NodeId) -> f32 {
        self.along(self.survey.position(bone).z)
    }

    fn carries_legs(&self, bone: NodeId) -> bool {
        self.legs.iter().any(|leg| self.survey.asset.is_within(leg.first(), bone))
    }

    /// The bones on the centre line that move something, and have nothing to do with the legs.
    fn free_bones(&self) -> impl Iterator<Item = NodeId> + '_ {
        let Self { skeleton, survey, .. } = *self;
        skeleton.bones.iter().copied().filter(move |&bone| {
            let is_of_leg =
                |leg: &LegBones| leg.foot.into_iter().chain([leg.first()]).any(|top| survey.asset.is_within(bone, top));
            let is_central = survey.position(bone).x.abs() < ON_CENTRE_LINE * self.hip_height;
            let is_control = names::is_auxiliary(survey.asset, bone) && !skeleton.is_skinned[bone];
            let is_free = !self.carries_legs(bone) && !self.legs.iter().any(is_of_leg);
            survey.is_bone[bone] && survey.shows(bone) && is_central && is_free && !is_control
        })
    }

    fn chain_from(&self, first: NodeId) -> Vec<NodeId> {
        let mut chain = self.skeleton.longest_chain(first);
        chain.retain(|&bone| bone == first || self.skeleton.is_skinned[bone] || !self.skeleton.is_end_marker(bone));
        chain
    }

    fn neck(&self) -> Vec<NodeId> {
        let Self { skeleton, survey, .. } = *self;
        let ahead = || self.free_bones().filter(|&bone| self.along(survey.reach[bone].max.z) > 1.0);
        let named = ahead().filter(|&bone| names::is_called(survey.asset, bone, names::HEAD));
        let named = best_by(named, |&bone| survey.reach[bone].diagonal());
        let length = |bone: NodeId| skeleton.lineage(bone).count() as f32 + self.joint_along(bone);
        let Some(end) = named.or_else(|| best_by(ahead(), |&bone| length(bone))) else { return Vec::new() };
        let is_of_neck =
            |&bone: &NodeId| bone == end || !self.carries_legs(bone) && self.joint_along(bone) > NECK_START;
        let mut neck: Vec<NodeId> = skeleton.lineage(end).take_while(is_of_neck).collect();
        neck.reverse();
        if named.is_none() {
            neck.truncate(self.place_of_head(&neck) + 1);
        }
        neck
    }

    /// The head is where ears or jaws branch off, or else the last bone that moves much skin.
    fn place_of_head(&self, chain: &[NodeId]) -> usize {
        let Self { skeleton, survey, .. } = *self;
        let forks = |&bone: &NodeId| skeleton.children[bone].iter().filter(|&&child| survey.shows(child)).count() > 1;
        let size = |bone: NodeId| survey.skin_bounds[bone].diagonal();
        let largest = chain.iter().map(|&bone| size(bone)).fold(0.0, f32::max);
        let is_large = |&bone: &NodeId| size(bone) >= SMALLEST_HEAD * largest && !skeleton.is_end_marker(bone);
        let fork = chain.iter().rposition(|bone| forks(bone) && is_large(bone));
        fork.or_else(|| chain.iter().rposition(is_large)).unwrap_or(0)
    }

    fn tail(&self) -> Vec<NodeId> {
        let Self { skeleton, survey, .. } = *self;
        let is_named = |&bone: &NodeId| {
            let is_behind = self.joint_along(bone) < NECK_START && !self.carries_legs(bone);
            names::is_called(survey.asset, bone, names::TAIL) && is_behind && survey.is_bone[bone] && survey.shows(bone)
        };
        let is_behind =
            |&bone: &NodeId| self.joint_along(bone) < TAIL_START && self.along(survey.reach[bone].min.z) < -TAIL_START;
        let by_shape = || best_by(self.free_bones().filter(is_behind), |&bone| skeleton.depth[bone]);
        skeleton
            .bones
            .iter()
            .copied()
            .find(is_named)
            .or_else(by_shape)
            .map_or(Vec::new(), |first| self.chain_from(first))
    }

    fn spine(&self, neck: &[NodeId], tail: &[NodeId]) -> Vec<Vertebra> {
        let Self { skeleton, survey, .. } = *self;
        let asset = survey.asset;
        let outgrowths: Vec<NodeId> = neck.first().into_iter().chain(tail.first()).copied().collect();
        let borne: Vec<NodeId> = self.legs.iter().map(LegBones::first).chain(outgrowths.iter().copied()).collect();
        let bears = |bone: NodeId| borne.iter().filter(move |&&other| other != bone && asset.is_within(other, bone));
        let fork = skeleton.lineage(borne[0]).find(|&bone| bears(bone).count() == borne.len());
        let mut is_member = vec![false; asset.nodes.len()];
        for &bone in skeleton.bones.iter().filter(|&&bone| bears(bone).next().is_some()) {
            let is_above_fork = fork.is_some_and(|fork| fork != bone && asset.is_within(fork, bone));
            let is_raised = survey.position(bone).y > ON_FLOOR * self.hip_height;
            is_member[bone] =
                skeleton.is_skinned[bone] && is_raised || !is_above_fork && (is_raised || skeleton.is_skinned[bone]);
        }
        // In some rigs the legs hang from one bone, and the back is a branch beside them.
        for bone in self.free_bones().filter(|&bone| !outgrowths.iter().any(|&top| asset.is_within(bone, top))) {
            let places = asset.subtree(bone).iter().map(|&below| self.joint_along(below));
            let run = places.clone().fold(f32::MIN, f32::max) - places.fold(f32::MAX, f32::min);
            let continues =
                skeleton.parent[bone].is_some_and(|parent| is_member[parent] && bears(parent).next().is_none());
            is_member[bone] |= !skeleton.is_end_marker(bone) && (continues || run > SHORTEST_RUN);
        }
        // A body whose only bone is on the floor is carried by that.
        if let Some(fork) = fork.filter(|_| !is_member.contains(&true)) {
            is_member[fork] = true;
        }

        let vertebra = |&bone: &NodeId| {
            let next = skeleton.children[bone].iter().filter(|&&child| is_member[child] || outgrowths.contains(&child));
            let joints: Vec<f32> = next.chain([&bone]).map(|&joint| self.joint_along(joint)).collect();
            let skin = survey.skin_bounds[bone];
            let along = if skin.is_empty() {
                joints.iter().sum::<f32>() / joints.len() as f32
            } else {
                self.along(skin.centre().z)
            };
            Vertebra { bone, along }
        };
        skeleton.bones.iter().filter(|&&bone| is_member[bone]).map(vertebra).collect()
    }
}
