//! Bones that lie in one part of a body, and hang from elsewhere in the rig.
//!
//! Where they were made, constraints moved them, and no file holds those. Rigify hangs the face, the pelvis and the
//! breasts from the root or from a second chain, and a garment may come with its own copy of the skeleton.

use std::collections::HashMap;

use glam::Vec3;

use super::layout::Layout;
use super::limb::{self, Limb};
use super::names;
use super::role::{Digit, Role};
use super::skeleton::{Skeleton, best_by};
use crate::asset::NodeId;
use crate::base::math::{Stretch, percentile};

/// In parts of the height: joints that are nearer than the first are in one place, and namesakes within the second.
const SAME_PLACE: f32 = 0.01;
const NAMESAKE_REACH: f32 = 0.1;
/// In parts of the height: what is further than this from the skin is no part of the body.
const FARTHEST: f32 = 0.12;
/// In parts of the height: a joint that is lower than this is a root, and a skin that is so is the ground.
const ON_FLOOR: f32 = 0.02;
/// In parts of the height: a bone stays with the copy of a part that it hangs from, unless it is this much nearer to
/// another part.
const PLAINLY_NEARER: f32 = 0.05;
/// In parts of the height: how thick a part is taken to be if it has no skin.
const USUAL_RADIUS: f32 = 0.03;
/// A bone lies along a limb's segment if it is within this share of its length from it, and as far from both its ends.
const ON_AXIS: f32 = 0.1;
/// How many vertices of a part are measured at most.
const MOST_POINTS: usize = 256;

/// A bone that goes with a bone of the body which it does not hang from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Follower {
    pub bone: NodeId,
    pub leader: NodeId,
    /// Whether it is the leader's copy in a second skeleton or a control rig.
    pub is_copy: bool,
    /// Whether any vertex follows it.
    pub is_weighted: bool,
}

/// One of the body's main bones, and the flesh about it.
struct Part {
    bone: NodeId,
    /// The main bone that carries it.
    above: Option<NodeId>,
    lines: Vec<Stretch>,
    radius: f32,
    is_of_limb: bool,
}

impl Part {
    /// How far a point is outside it.
    fn gap(&self, point: Vec3) -> f32 {
        // What is above a hip or inside a shoulder is of the trunk.
        let is_behind = |line: &Stretch| self.is_of_limb && (point - line.low).dot(line.high - line.low) < 0.0;
        let gap = |line: &Stretch| line.distance(point) - if is_behind(line) { 0.0 } else { self.radius };
        self.lines.iter().map(gap).fold(f32::INFINITY, f32::min)
    }
}

/// Parents first. `is_weighted` says of each node whether any vertex follows it.
pub(super) fn find(skeleton: &Skeleton, layout: &Layout, is_weighted: &[bool]) -> Vec<Follower> {
    let asset = skeleton.asset;
    let Some(hips) = layout.trunk.hips else { return Vec::new() };
    let floor = limb::floor(skeleton, &layout.legs, layout.up);
    let height = layout.trunk.top(skeleton, &[], layout.up) - floor;
    let parts = parts(skeleton, layout, height);
    // For each node, the bone of the body that moves it.
    let mut carriers: Vec<Option<NodeId>> = vec![None; asset.nodes.len()];
    let mut namesakes = HashMap::new();
    for &bone in &skeleton.bones {
        let is_main = parts.iter().any(|part| part.bone == bone);
        carriers[bone] = if is_main { Some(bone) } else { skeleton.parent[bone].and_then(|parent| carriers[parent]) };
        if carriers[bone].is_some() {
            let namesake = namesakes.entry(asset.nodes[bone].name.as_str()).or_insert(bone);
            if is_main {
                *namesake = bone;
            }
        }
    }

    let finder = Finder { skeleton, parts, namesakes, up: layout.up, floor, height };
    let mut followers: Vec<Follower> = Vec::new();
    let mut leaders: Vec<Option<NodeId>> = vec![None; asset.nodes.len()];
    // For each node, whether a weighted bone that is no main one, or a follower that is no copy, is at or above it.
    let mut is_in_branch = vec![false; asset.nodes.len()];
    for &bone in &skeleton.bones {
        if carriers[bone] == Some(bone) || asset.is_within(hips, bone) || !asset.nodes[bone].joint {
            continue;
        }
        let parent = skeleton.parent[bone];
        let inherited = parent.and_then(|parent| leaders[parent]);
        let is_below_branch = parent.is_some_and(|parent| is_in_branch[parent]);
        let original = match carriers[bone] {
            _ if is_below_branch => None,
            None => finder.original(bone, inherited),
            Some(_) if inherited.is_some() || finder.starts_second_skeleton(bone) => finder.original(bone, inherited),
            Some(carrier) => finder.remote_original(bone, carrier).filter(|_| !is_weighted[bone]),
        };
        let host = || match carriers[bone].filter(|_| inherited.is_none()) {
            _ if is_below_branch => None,
            None if names::is_for_props(asset, bone) => finder.host(bone, inherited),
            _ if !is_weighted[bone] => None,
            Some(carrier) => finder.next_segment(bone, carrier),
            None => finder.host(bone, inherited),
        };
        let leader = original.or_else(host);
        leaders[bone] = leader.or(inherited);
        is_in_branch[bone] = is_below_branch || is_weighted[bone] && original.is_none();
        let follower = |leader| Follower { bone, leader, is_copy: original.is_some(), is_weighted: is_weighted[bone] };
        followers.extend(leader.map(follower));
    }
    followers
}

struct Finder<'a> {
    skeleton: &'a Skeleton<'a>,
    parts: Vec<Part>,
    /// The nodes that the body moves, by name.
    namesakes: HashMap<&'a str, NodeId>,
    up: Vec3,
    floor: f32,
    height: f32,
}

impl Finder<'_> {
    fn are_together(&self, a: NodeId, b: NodeId) -> bool {
        self.skeleton.distance(a, b) < SAME_PLACE * self.height
    }

    /// The bone of the body that a loose one is a copy of. `above` is what its parent goes with.
    fn original(&self, bone: NodeId, above: Option<NodeId>) -> Option<NodeId> {
        let skeleton = self.skeleton;
        let name = skeleton.asset.nodes[bone].name.as_str();
        let namesake = self.namesakes.get(name).copied().filter(|&other| other != bone && !name.is_empty());
        if let Some(namesake) = namesake.filter(|&it| skeleton.distance(bone, it) < NAMESAKE_REACH * self.height) {
            return Some(namesake);
        }
        let likeness = |part: &&Part| {
            let ends_at = |&child: &NodeId| {
                let place = skeleton.position(child);
                part.lines.iter().any(|line| line.high.distance(place) < SAME_PLACE * self.height)
            };
            f32::from(skeleton.children[bone].iter().any(ends_at)) + f32::from(part.above == above)
        };
        best_by(self.parts.iter().filter(|part| self.are_together(bone, part.bone)), likeness).map(|part| part.bone)
    }

    /// Whether a bone, a child and a grandchild lie on three joints of the body that follow each other.
    fn starts_second_skeleton(&self, bone: NodeId) -> bool {
        let mut pairs: Vec<(NodeId, &Part)> = self.parts.iter().map(|part| (bone, part)).collect();
        for _ in 0..2 {
            pairs.retain(|&(bone, part)| self.are_together(bone, part.bone));
            let next = |&(bone, above): &(NodeId, &Part)| {
                let above = above.bone;
                let parts = self
                    .parts
                    .iter()
                    .filter(move |part| part.above == Some(above) && !self.are_together(part.bone, above));
                parts.flat_map(move |part| self.skeleton.children[bone].iter().map(move |&child| (child, part)))
            };
            pairs = pairs.iter().flat_map(next).collect();
        }
        pairs.iter().any(|&(bone, part)| bone != part.bone && self.are_together(bone, part.bone))
    }

    /// The original of a bare bone that `carrier` moves. One at the carrier's own joints is a pivot, and no copy.
    fn remote_original(&self, bone: NodeId, carrier: NodeId) -> Option<NodeId> {
        let mut together = self.parts.iter().filter(|part| self.are_together(bone, part.bone));
        let is_remote = |part: &Part| part.bone != carrier && part.above != Some(carrier);
        let leads_to_skin = self.skeleton.asset.subtree(bone).iter().any(|&below| self.skeleton.is_skinned[below]);
        together.next().filter(|first| leads_to_skin && is_remote(first) && together.all(is_remote)).map(|it| it.bone)
    }

    /// The segment after `carrier` that a bone lies along, as a twist bone of the forearm does on the upper arm.
    fn next_segment(&self, bone: NodeId, carrier: NodeId) -> Option<NodeId> {
        let place = self.skeleton.position(bone);
        let is_along = |line: &Stretch| {
            let margin = ON_AXIS * line.length();
            line.distance(place) < margin && place.distance(line.low).min(place.distance(line.high)) > margin
        };
        let is_limb = |bone: NodeId| self.parts.iter().any(|part| part.bone == bone && part.is_of_limb);
        let mut next = self.parts.iter().filter(|part| part.above == Some(carrier) && is_limb(carrier));
        next.find(|part| part.lines.iter().any(is_along)).map(|part| part.bone)
    }

    /// The part that a bone lies in. `above` is what its parent goes with.
    fn host(&self, bone: NodeId, above: Option<NodeId>) -> Option<NodeId> {
        let bounds = self.skeleton.skin_bounds(bone);
        let places = [Some(self.skeleton.position(bone)), (!bounds.is_empty()).then(|| bounds.centre())];
        for place in places.into_iter().flatten() {
            let nearest = best_by(&self.parts, |part| -part.gap(place))?;
            let gap = nearest.gap(place);
            if gap > FARTHEST * self.height || place.dot(self.up) < self.floor + ON_FLOOR * self.height {
                continue;
            }
            let own = self.parts.iter().find(|part| Some(part.bone) == above);
            let is_wrong = own.is_some_and(|own| own.gap(place) > gap.max(0.0) + PLAINLY_NEARER * self.height);
            return above.filter(|_| !is_wrong).or(Some(self.level_with(nearest, place)));
        }
        above
    }

    /// A part, or the next one up the spine if a point is level with where that starts, as a breast is with the chest.
    fn level_with(&self, part: &Part, point: Vec3) -> NodeId {
        let is_level = |next: &&Part| {
            let rise = (self.skeleton.position(next.bone) - point).dot(self.up);
            !next.is_of_limb && next.above == Some(part.bone) && rise.abs() < SAME_PLACE * self.height
        };
        let is_upright = |next: &&Part| {
            self.skeleton.position(next.bone).dot(self.up)
                > self.skeleton.position(part.bone).dot(self.up) + SAME_PLACE * self.height
        };
        self.parts.iter().filter(is_level).find(is_upright).unwrap_or(part).bone
    }
}

/// The main bones, each with the one that carries it and whether it is of a limb.
fn main_bones(skeleton: &Skeleton, layout: &Layout) -> Vec<(NodeId, Option<NodeId>, bool)> {
    let mut bones = Vec::new();
    let mut add = |mut above: Option<NodeId>, chain: &[NodeId], is_of_limb: bool| {
        for &bone in chain {
            bones.push((bone, above, is_of_limb));
            above = Some(bone);
        }
    };
    let trunk = layout.trunk.bones();
    add(None, &trunk, false);
    let role = |role: Role| layout.roles.as_ref()?.get(role);
    let chain = |limb: &Limb| -> Vec<NodeId> {
        let halves = |segment| limb.twists.iter().filter(move |twist| twist.is_in_chain && twist.segment == segment);
        let segments = [Some(limb.upper), limb.lower, limb.end].into_iter().flatten();
        segments.flat_map(|segment| [segment].into_iter().chain(halves(segment).map(|twist| twist.bone))).collect()
    };
    let chest = layout.trunk.spine.last().copied().or(layout.trunk.hips);
    for arm in &layout.arms {
        add(chest, arm.girdle.as_slice(), true);
        add(arm.girdle.or(chest), &chain(arm), true);
        for digit in Digit::ALL {
            let joints = (0..Digit::JOINTS).map(|joint| Role::Finger { side: arm.side, digit, joint });
            add(Some(arm.last()), &joints.filter_map(role).collect::<Vec<_>>(), true);
        }
    }
    for leg in &layout.legs {
        let nearest = best_by(trunk.iter().copied(), |&bone| -skeleton.distance(bone, leg.upper));
        add(layout.trunk.hips.filter(|_| layout.roles.is_some()).or(nearest), &chain(leg), true);
        add(Some(leg.last()), role(Role::Toes(leg.side)).as_slice(), true);
    }
    bones
}

fn parts(skeleton: &Skeleton, layout: &Layout, height: f32) -> Vec<Part> {
    let bones = main_bones(skeleton, layout);
    let part = |&(bone, above, is_of_limb): &(NodeId, Option<NodeId>, bool)| {
        let low = skeleton.position(bone);
        let next = bones.iter().filter(|(_, above, _)| *above == Some(bone));
        let mut lines: Vec<Stretch> = next.map(|&(next, ..)| Stretch { low, high: skeleton.position(next) }).collect();
        let points = &skeleton.points[bone];
        if lines.is_empty() {
            let high = if points.is_empty() { low } else { skeleton.skin_bounds(bone).centre() };
            lines.push(Stretch { low, high });
        }
        let distance = |&point: &Vec3| lines.iter().map(|line| line.distance(point)).fold(f32::INFINITY, f32::min);
        let radius = percentile(points.iter().step_by(points.len() / MOST_POINTS + 1).map(distance), 0.5);
        Part { bone, above, lines, radius: radius.unwrap_or(USUAL_RADIUS * height), is_of_limb }
    };
    bones.iter().map(part).collect()
}
