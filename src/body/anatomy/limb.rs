//! Arms and legs, with their twist bones and soles.

use glam::{Affine3A, Vec3};

use super::skeleton::Skeleton;
use super::sole::{Foot, Sole};
use crate::anim::mirror::sides::Side;
use crate::asset::NodeId;

/// A twist bone lies within this share of its segment's length from the segment's axis.
const TWIST_OFFSET: f32 = 0.12;
/// A bare skeleton whose lowest point is above zero by less than this share of a leg stands on zero.
const BARE_SOLE: f32 = 0.2;

/// A bone that spreads the twist of a limb's segment along it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Twist {
    pub bone: NodeId,
    /// The limb's upper or lower bone, along which this one lies.
    pub segment: NodeId,
    /// Where it lies, from 0 at the segment's top to 1 at its far end.
    pub share: f32,
    /// Whether the rest of the limb hangs from it, as in a limb that is split in four.
    pub is_in_chain: bool,
}

/// An arm or a leg. A limb of one piece has only `upper`.
#[derive(Clone, Debug)]
pub(crate) struct Limb {
    pub side: Side,
    /// The collar bone of an arm.
    pub girdle: Option<NodeId>,
    /// The bone that turns at the shoulder or the hip.
    pub upper: NodeId,
    /// The bone that turns at the elbow or the knee.
    pub lower: Option<NodeId>,
    /// The bone that turns at the wrist or the ankle. It may hang from elsewhere in the rig, as an IK target does.
    pub end: Option<NodeId>,
    pub twists: Vec<Twist>,
}

impl Limb {
    pub fn new(side: Side, upper: NodeId, lower: Option<NodeId>, end: Option<NodeId>) -> Self {
        Self { side, girdle: None, upper, lower, end, twists: Vec::new() }
    }

    /// The outermost of the limb's three bones.
    pub fn last(&self) -> NodeId {
        self.end.or(self.lower).unwrap_or(self.upper)
    }

    /// Its top, its middle and its end. A joint that it lacks is the one above.
    pub fn joints(&self) -> [NodeId; 3] {
        [self.upper, self.lower.unwrap_or(self.upper), self.last()]
    }

    pub(super) fn with_twists(mut self, skeleton: &Skeleton) -> Self {
        let Some(lower) = self.lower else { return self };
        self.twists = twists(skeleton, self.upper, lower);
        if let Some(end) = self.end {
            self.twists.extend(twists(skeleton, lower, end));
        }
        self
    }

    /// Where the limb's wrist or ankle is, or else its far end.
    pub(super) fn end_point(&self, skeleton: &Skeleton) -> Vec3 {
        self.end.map_or_else(|| skeleton.tip(self.last()), |end| skeleton.position(end))
    }

    pub(super) fn length(&self, skeleton: &Skeleton) -> f32 {
        let top = skeleton.position(self.upper);
        let middle = self.lower.map_or(top, |lower| skeleton.position(lower));
        top.distance(middle) + middle.distance(self.end_point(skeleton))
    }
}

fn twists(skeleton: &Skeleton, segment: NodeId, next: NodeId) -> Vec<Twist> {
    let asset = skeleton.asset;
    let top = skeleton.position(segment);
    let axis = skeleton.position(next) - top;
    let mut twists = Vec::new();
    for &bone in &asset.subtree(segment)[1..] {
        let offset = skeleton.position(bone) - top;
        let share = offset.dot(axis) / axis.length_squared();
        let is_in_chain = asset.is_within(next, bone);
        let is_on_axis = offset.distance(axis * share) < TWIST_OFFSET * axis.length() && (-0.05..1.05).contains(&share);
        // A bone at the far end that has others below it is a finger or a second hand.
        let leads_on = share > 0.95 && !skeleton.children[bone].is_empty();
        let is_loose = is_on_axis && !leads_on && (skeleton.is_skinned[bone] || !skeleton.has_mesh);
        if asset.nodes[bone].joint && !asset.is_within(bone, next) && (is_in_chain || is_loose) && share.is_finite() {
            twists.push(Twist { bone, segment, share: share.clamp(0.0, 1.0), is_in_chain });
        }
    }
    twists
}

#[derive(Clone, Debug)]
pub(crate) struct Leg {
    pub limb: Limb,
    pub toes: Option<NodeId>,
    /// From the hip over the knee to the ankle.
    pub length: f32,
    pub sole: Sole,
}

impl Leg {
    pub(super) fn new(skeleton: &Skeleton, limb: Limb, toes: Option<NodeId>, upright_from_model: Affine3A) -> Self {
        let upright = |point: Vec3| upright_from_model.transform_point3(point);
        let length = limb.length(skeleton);
        let foot = Foot {
            world: &skeleton.world,
            model_from_upright: upright_from_model.inverse(),
            bone: limb.last(),
            ankle: upright(limb.end_point(skeleton)),
            toes: toes.map(|toes| (toes, upright(skeleton.position(toes)))),
            points: foot_points(skeleton, &limb).into_iter().map(upright).collect(),
            has_mesh: skeleton.has_mesh,
            leg_length: length,
        };
        Self { sole: foot.flat_sole(), limb, toes, length }
    }
}

/// The vertices of the end of a leg, or else the origins of its last bones.
fn foot_points(skeleton: &Skeleton, leg: &Limb) -> Vec<Vec3> {
    let asset = skeleton.asset;
    let bones = [leg.end, leg.lower, Some(leg.upper)].into_iter().flatten();
    match bones.into_iter().find(|&bone| skeleton.carries_mesh[bone]) {
        Some(bone) => asset.subtree(bone).iter().flat_map(|&below| &skeleton.points[below]).copied().collect(),
        None => asset.subtree(leg.last()).iter().map(|&bone| skeleton.position(bone)).collect(),
    }
}

/// How far along `up` a body's lowest sole is. Without legs, its lowest point.
pub(super) fn floor(skeleton: &Skeleton, legs: &[Limb], up: Vec3) -> f32 {
    let mut points: Vec<Vec3> = legs.iter().flat_map(|leg| foot_points(skeleton, leg)).collect();
    if points.is_empty() {
        points.extend(skeleton.points.iter().flatten());
    }
    if points.is_empty() {
        points.extend(skeleton.bones.iter().map(|&bone| skeleton.position(bone)));
    }
    let lowest = points.iter().map(|point| point.dot(up)).reduce(f32::min).unwrap_or(0.0);
    let leg = legs.first().map_or(0.0, |leg| leg.length(skeleton));
    if !skeleton.has_mesh && (0.0..BARE_SOLE * leg).contains(&lowest) { 0.0 } else { lowest }
}
