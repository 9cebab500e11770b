//! An animal as it stands, measured for retargeting.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::asset::NodeId;
use crate::base::math::arc;
use crate::body::anatomy::{Backbone, LegBones, Part, Quadruped, SolePoints};
use crate::body::character::Character;
use crate::body::contacts::lowest;
use crate::body::leaders::leaders_first;
use crate::body::posture::{Physique, Posture};

/// In lengths of a leg: a bare joint this near to an ankle is an IK marker of it.
const MARKER_REACH: f32 = 0.03;
/// In lengths of a leg: skin that stands lower than this is on the floor.
const ON_FLOOR: f32 = 0.02;

/// The shoulders or the hips, with their pair of legs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Front,
    Hind,
}

impl End {
    pub const BOTH: [Self; 2] = [Self::Front, Self::Hind];

    pub fn of_leg(leg: usize) -> Self {
        Self::BOTH[leg / 2]
    }

    pub fn legs(self) -> [usize; 2] {
        [0, 1].map(|side| 2 * self as usize + side)
    }
}

#[derive(Debug)]
pub(super) struct Leg {
    pub bones: LegBones,
    /// The bone of the spine that carries it.
    pub mount: NodeId,
    /// The ankle, or the middle of the sole of a leg that has none.
    pub ankle: Vec3,
    pub length: f32,
    /// The heel, the middle and the tip of the sole, each with the bone that carries it.
    sole: [(NodeId, Vec3); 3],
    /// Whether skin that follows the shank reaches the floor, as on a very thick leg.
    has_heel_on_shank: bool,
}

impl Leg {
    /// The bone that carries the ankle.
    pub fn last(&self) -> NodeId {
        self.bones.foot.unwrap_or(self.bones.last_segment())
    }
}

#[derive(Debug)]
pub(super) struct Build {
    pub body: Physique,
    pub backbone: Backbone,
    pub legs: [Leg; 4],
    /// For each node, the bone that carries it in the body. It is the parent, but for a loose foot and the like.
    pub leaders: Vec<Option<NodeId>>,
    /// All nodes, leaders first.
    pub order: Vec<NodeId>,
}

impl Build {
    /// `None` for any other body.
    pub fn new(character: &Arc<Character>) -> Option<Self> {
        let quadruped = character.anatomy().quadruped.as_ref()?;
        let body = Physique::new(character)?;
        let leaders = leaders(&body, quadruped);
        let is_of_spine = |bone: &NodeId| quadruped.backbone.spine.iter().any(|vertebra| vertebra.bone == *bone);
        let leg = |place: usize| {
            let bones = quadruped.legs[place].clone();
            let measured = &body.anatomy().legs[place];
            let [heel, tip] = [0, 2].map(|point| (measured.sole.spots[point].node, measured.sole.points[point]));
            let middle = heel.1.midpoint(tip.1);
            let ankle = bones.foot.map_or(middle, |foot| body.places[foot]);
            let line: Vec<Vec3> = bones.segments.iter().map(|&bone| body.places[bone]).chain([ankle]).collect();
            let mut above = std::iter::successors(leaders[bones.first()], |&bone| leaders[bone]);
            let mut shank = body.solids().of(Part::Shin(place)).flat_map(|solid| &solid.patch.probes);
            Leg {
                has_heel_on_shank: shank.any(|probe| probe.point.y < ON_FLOOR * measured.length),
                mount: above.find(is_of_spine).unwrap_or(body.hips),
                length: line.windows(2).map(|pair| pair[0].distance(pair[1])).sum(),
                sole: [heel, (heel.0, middle), tip],
                ankle,
                bones,
            }
        };
        let legs = [0, 1, 2, 3].map(leg);
        let order = leaders_first(&leaders);
        let build = Self { backbone: quadruped.backbone.clone(), body, legs, leaders, order };
        End::BOTH
            .iter()
            .all(|&end| build.leg_length(end).is_normal() && build.standing_end(end).y > 0.0)
            .then_some(build)
    }

    pub fn leg_length(&self, end: End) -> f32 {
        let [left, right] = end.legs();
        self.legs[left].length.midpoint(self.legs[right].length)
    }

    /// Whether all legs hang from one bone, so that bending the back would part it from them.
    pub fn is_stiff(&self) -> bool {
        self.legs.iter().all(|leg| leg.mount == self.legs[0].mount)
    }

    /// The point between the top joints of a pair of legs.
    pub fn standing_end(&self, end: End) -> Vec3 {
        let [left, right] = end.legs().map(|leg| self.body.places[self.legs[leg].bones.top()]);
        left.midpoint(right)
    }

    pub fn standing_middle(&self) -> Vec3 {
        self.standing_end(End::Front).midpoint(self.standing_end(End::Hind))
    }

    /// Where the trunk has the top of a leg, whatever a shoulder blade adds.
    pub fn socket(&self, posture: &Posture, leg: usize) -> Vec3 {
        let leg = &self.legs[leg];
        self.body.carried(posture, leg.mount, self.body.places[leg.bones.top()])
    }

    pub fn end(&self, posture: &Posture, end: End) -> Vec3 {
        let [left, right] = end.legs().map(|leg| self.socket(posture, leg));
        left.midpoint(right)
    }

    pub fn middle(&self, posture: &Posture) -> Vec3 {
        self.end(posture, End::Front).midpoint(self.end(posture, End::Hind))
    }

    /// From the hips to the shoulders.
    pub fn standing_trunk(&self) -> Vec3 {
        self.standing_end(End::Front) - self.standing_end(End::Hind)
    }

    pub fn trunk(&self, posture: &Posture) -> Vec3 {
        self.end(posture, End::Front) - self.end(posture, End::Hind)
    }

    /// The turn of the trunk as a whole.
    pub fn bearing(&self, posture: &Posture) -> Quat {
        let rough = posture.turns[self.legs[0].mount].slerp(posture.turns[self.legs[2].mount], 0.5);
        arc(rough * self.standing_trunk(), self.trunk(posture)) * rough
    }

    /// From the top of a leg to the middle of its sole. Left and right are evened out, for a rig that rests in mid-stride.
    pub fn stance(&self, leg: usize) -> Vec3 {
        let own = |leg: &Leg| leg.sole[1].1 - self.body.places[leg.bones.top()];
        own(&self.legs[leg]).midpoint(own(&self.legs[leg ^ 1]).reflect(Vec3::X))
    }

    pub fn ankle(&self, posture: &Posture, leg: usize) -> Vec3 {
        self.body.carried(posture, self.legs[leg].last(), self.legs[leg].ankle)
    }

    pub fn sole(&self, posture: &Posture, leg: usize) -> SolePoints {
        self.legs[leg].sole.map(|(bone, point)| self.body.carried(posture, bone, point))
    }

    /// The height of the lowest skin of a part, if the animal has such skin.
    pub fn bottom_of(&self, posture: &Posture, part: Part) -> Option<f32> {
        let solids = self.body.solids();
        let heights = solids.of(part).map(|solid| self.body.lowest(posture, &solid.patch, f32::INFINITY));
        heights.reduce(f32::min).filter(|_| !solids.are_guessed)
    }

    /// The height of the lowest part of a foot.
    pub fn bottom(&self, posture: &Posture, leg: usize) -> f32 {
        let bones = &self.legs[leg].bones;
        let part = match (bones.foot, bones.segments.len()) {
            (Some(_), _) => Part::Foot(leg),
            (None, 1) => Part::Thigh(leg),
            (None, _) => Part::Shin(leg),
        };
        let of_foot = self.bottom_of(posture, part).unwrap_or_else(|| lowest(&self.sole(posture, leg)));
        let of_heel = self.legs[leg].has_heel_on_shank.then(|| self.bottom_of(posture, Part::Shin(leg))).flatten();
        of_heel.map_or(of_foot, |of_heel| of_heel.min(of_foot))
    }

    /// A bone and all that it carries, leaders first.
    pub fn led_by(&self, top: NodeId) -> Vec<NodeId> {
        let mut is_led = vec![false; self.leaders.len()];
        for &node in &self.order {
            is_led[node] = node == top || self.leaders[node].is_some_and(|leader| is_led[leader]);
        }
        self.order.iter().copied().filter(|&node| is_led[node]).collect()
    }

    /// Puts a node where its leader carries it, so that the bone between them keeps its length.
    pub fn attach(&self, posture: &mut Posture, node: NodeId) {
        if let Some(leader) = self.leaders[node] {
            posture.places[node] = self.body.carried(posture, leader, self.body.places[node]);
        }
    }
}

fn leaders(body: &Physique, quadruped: &Quadruped) -> Vec<Option<NodeId>> {
    let asset = body.asset();
    let Backbone { spine, neck, tail, .. } = &quadruped.backbone;
    let mut leaders: Vec<Option<NodeId>> = asset.nodes.iter().map(|node| node.parent).collect();
    let is_on_spine =
        |node: NodeId| spine.iter().any(|vertebra| vertebra.bone != node && asset.is_within(node, vertebra.bone));
    for follower in &body.anatomy().followers {
        if !is_on_spine(follower.bone) && !asset.is_within(spine[0].bone, follower.bone) {
            leaders[follower.bone] = Some(follower.leader);
        }
    }
    for vertebra in spine[1..].iter().filter(|vertebra| !is_on_spine(vertebra.bone)) {
        leaders[vertebra.bone] = Some(spine[0].bone);
    }
    let outgrowths =
        quadruped.legs.iter().map(LegBones::first).chain(neck.first().copied()).chain(tail.first().copied());
    for first in outgrowths.filter(|&first| !is_on_spine(first)) {
        let distance = |bone: &NodeId| body.places[*bone].distance(body.places[first]);
        leaders[first] = spine.iter().map(|vertebra| vertebra.bone).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    }
    for leg in &quadruped.legs {
        let Some(foot) = leg.foot else { continue };
        if !asset.is_within(foot, leg.last_segment()) {
            leaders[foot] = Some(leg.last_segment());
        }
        let is_marker = |&node: &NodeId| {
            let is_near = body.places[node].distance(body.places[foot]) < MARKER_REACH * body.leg_length;
            let is_related =
                asset.is_within(node, foot) || asset.is_within(foot, node) || asset.is_within(spine[0].bone, node);
            is_near && asset.nodes[node].joint && !is_on_spine(node) && !is_related
        };
        for marker in asset.node_ids().filter(is_marker) {
            leaders[marker] = Some(foot);
        }
    }
    leaders
}
