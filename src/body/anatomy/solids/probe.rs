//! A few points of the skin that stand for all of it.

use std::f32::consts::PI;

use glam::{Affine3A, Vec3, Vec3A};
use indexmap::IndexSet;

use crate::asset::NodeId;
use crate::base::math::Bounds;

/// In parts of the height: how far the skin may stand out between the outermost points that are kept.
const ROUNDNESS: f32 = 0.004;
/// The points that are outermost in N even directions miss at most this many radii over N of a ball.
const MISSED_RADII: f32 = 2.9;
const MOST_DIRECTIONS: usize = 200;

/// A bone, and its weight on a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pull {
    pub bone: NodeId,
    pub weight: f32,
    /// From the point to the place that this bone moves for it. It is zero for a vertex, but a point between two
    /// vertices stays on the straight line between them.
    pub offset: Vec3,
}

impl Pull {
    pub fn on_vertex(bone: NodeId, weight: f32) -> Self {
        Self { bone, weight, offset: Vec3::ZERO }
    }
}

/// A point of the standing body in the upright space, with the bones that move it as they move the skin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub point: Vec3,
    /// Those of a skin come strongest first. The weights add up to one.
    pub pulls: [Pull; Self::PULLS],
}

impl Probe {
    pub const PULLS: usize = 4;

    /// Where skinning puts it, if `carried` says where each bone takes a point.
    #[inline]
    pub fn posed(&self, carried: impl Fn(NodeId, Vec3) -> Vec3) -> Vec3 {
        let pulls = self.pulls.iter().take_while(|pull| pull.weight > 0.0);
        pulls.map(|pull| carried(pull.bone, self.point + pull.offset) * pull.weight).sum()
    }

    pub fn rigid(bone: NodeId, point: Vec3) -> Self {
        Self { point, pulls: [1.0, 0.0, 0.0, 0.0].map(|weight| Pull::on_vertex(bone, weight)) }
    }
}

/// A stretch of skin that moves with one bone, more or less.
#[derive(Clone, Debug)]
pub(crate) struct Patch {
    pub bone: NodeId,
    /// Never empty.
    pub probes: Vec<Probe>,
    /// A ball around the probes.
    pub centre: Vec3,
    pub radius: f32,
    /// The bones that pull at any probe, and for each probe the places of its own among those.
    bones: Vec<NodeId>,
    slots: Vec<[u16; Probe::PULLS]>,
}

impl Patch {
    /// `None` without probes.
    pub(super) fn new(bone: NodeId, probes: Vec<Probe>) -> Option<Self> {
        let centre = Bounds::of(probes.iter().map(|probe| probe.point)).centre();
        let radius = probes.iter().map(|probe| probe.point.distance(centre)).reduce(f32::max)?;
        Some(Self::within(bone, probes, centre, radius))
    }

    fn within(bone: NodeId, probes: Vec<Probe>, centre: Vec3, radius: f32) -> Self {
        let mut bones = IndexSet::new();
        let mut slot = |pull: Pull| if pull.weight > 0.0 { bones.insert_full(pull.bone).0 as u16 } else { 0 };
        let slots = probes.iter().map(|probe| probe.pulls.map(&mut slot)).collect();
        Self { bone, probes, centre, radius, bones: bones.into_iter().collect(), slots }
    }

    /// Where skinning puts the probes, if `carrier` says how each bone moves what it carries.
    pub fn skinned<C: Fn(NodeId) -> Affine3A>(&self, carrier: C) -> impl Iterator<Item = Vec3> + use<'_, C> {
        let carriers: Vec<Affine3A> = self.bones.iter().map(|&bone| carrier(bone)).collect();
        self.probes.iter().zip(&self.slots).map(move |(probe, slots)| {
            let mut sum = Vec3A::ZERO;
            for (pull, &slot) in probe.pulls.iter().zip(slots).take_while(|(pull, _)| pull.weight > 0.0) {
                sum += carriers[usize::from(slot)].transform_point3a((probe.point + pull.offset).into()) * pull.weight;
            }
            sum.into()
        })
    }

    /// Points of a stiff thing that a bone carries. `None` without any.
    pub fn rigid(bone: NodeId, points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        Self::new(bone, points.into_iter().map(|point| Probe::rigid(bone, point)).collect())
    }

    /// Points of cords that run from the `ends`, which `bone` carries, to a place on another bone, at these shares of
    /// their way. That place is never further than `reach` from the ends' middle. `None` without shares.
    pub fn of_cords(
        bone: NodeId,
        ends: [Vec3; 2],
        (puller, place): (NodeId, Vec3),
        reach: f32,
        shares: impl Iterator<Item = f32>,
    ) -> Option<Self> {
        let probe = |end: Vec3, share: f32| {
            let mut probe = Probe::rigid(bone, end);
            probe.pulls[0].weight = 1.0 - share;
            probe.pulls[1] = Pull { bone: puller, weight: share, offset: place - end };
            probe
        };
        let patch = Self::new(bone, shares.flat_map(|share| ends.map(|end| probe(end, share))).collect())?;
        Some(Self { radius: patch.radius.max(reach), ..patch })
    }

    /// Only its outermost probes, on a body of this height.
    pub fn outline(&self, height: f32) -> Self {
        Self::within(self.bone, outermost(&self.probes, height), self.centre, self.radius)
    }

    /// The same with at most this many probes, as far from each other as they can be.
    pub(super) fn thinned(&self, most: usize) -> Self {
        let mut gaps: Vec<f32> =
            self.probes.iter().map(|probe| self.radius + probe.point.distance(self.centre)).collect();
        let mut probes = Vec::new();
        while probes.len() < most.min(self.probes.len()) {
            let Some((&next, _)) = self.probes.iter().zip(&gaps).max_by(|a, b| a.1.total_cmp(b.1)) else { break };
            for (gap, probe) in gaps.iter_mut().zip(&self.probes) {
                *gap = gap.min(probe.point.distance(next.point));
            }
            probes.push(next);
        }
        Self::within(self.bone, probes, self.centre, self.radius)
    }

    /// The radius of a ball that holds the probes in any pose, though fingers, toes and neighbouring bones move them.
    #[inline]
    pub fn loose_radius(&self) -> f32 {
        1.35 * self.radius
    }
}

/// Directions spread evenly over the sphere, along a spiral.
pub(super) fn directions(count: usize) -> impl Iterator<Item = Vec3> {
    let golden_angle = PI * (3.0 - 5.0_f32.sqrt());
    (0..count).map(move |place| {
        let height = 1.0 - (2 * place + 1) as f32 / count as f32;
        let (sine, cosine) = (golden_angle * place as f32).sin_cos();
        Vec3::new(cosine, 0.0, sine) * (1.0 - height * height).sqrt() + Vec3::Y * height
    })
}

/// The probes that lie farthest out, as many as it takes to give the outline of a part of a body of that height.
pub(super) fn outermost(probes: &[Probe], height: f32) -> Vec<Probe> {
    let radius = Bounds::of(probes.iter().map(|probe| probe.point)).diagonal() / 3.0;
    let count = ((MISSED_RADII * radius / (ROUNDNESS * height)) as usize).min(MOST_DIRECTIONS);
    let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let farthest = |direction: Vec3| {
        let mut best = (f32::MIN, None);
        for (place, probe) in probes.iter().enumerate() {
            let reach = probe.point.dot(direction);
            if reach > best.0 {
                best = (reach, Some(place));
            }
        }
        best.1
    };
    let mut places: Vec<usize> = axes.chain(directions(count)).filter_map(farthest).collect();
    places.sort_unstable();
    places.dedup();
    places.into_iter().map(|place| probes[place]).collect()
}
