//! Skin weights that differ between left and right, or that bleed from a limb into the body beside it.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::Vec3;

use super::Finding;
use super::finding::{length, vertices};
use super::point_cloud::PointCloud;
use super::rules::{found, threshold};
use super::stray_weights::{Stray, most_telling};
use crate::asset::NodeId;
use crate::base::math::Stretch;
use crate::body::anatomy::{Role, Side};
use crate::body::solver::Controls;
use crate::picture::view::Evidence;
use crate::picture::view::vertex::VertexId;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, Moment, Scene};

/// A fault of fewer places than this is a slip of no consequence, or an accident of the mesh.
const FEWEST_PLACES: usize = 5;
/// In parts of the character's size: places are each other's mirror image within this.
const SAME_PLACE: f32 = 0.001;
/// A skin is meant to be symmetric if it has so many places with a twin, and this share of them has their twin's weights.
const FEWEST_TWINS: usize = 24;
const SYMMETRIC_SHARE: f32 = 0.7;
/// Weights whose differences sum to less than this are the same.
const SAME_WEIGHTS: f32 = 0.1;
/// In lengths of the trunk: an arm has no business further below its shoulder than the first, or above it than the
/// second, and a leg none further above its hip than the third.
const ARMPIT: f32 = 0.4;
const NAPE: f32 = 0.35;
const CHEST: f32 = 0.7;
/// In lengths of the trunk: from this far below the hips on, the two legs are apart.
const CROTCH: f32 = 0.45;
/// A vertex with more of a limb's weight than this is a part of that limb, such as a wide sleeve.
const OWN: f32 = 0.9;

type Weights = Vec<(NodeId, f32)>;

/// A vertex that is pulled out of place.
#[derive(Clone, Copy)]
struct Pull {
    point: usize,
    /// The bone that pulls it, and by what share of its weight too much or too little.
    bone: NodeId,
    weight: f32,
    /// How far that takes it when the bone turns by a radian.
    lever: f32,
}

/// The body as it was bound.
struct Bound<'a> {
    scene: &'a Scene,
    body: &'a PointCloud,
    /// They know that a foot goes with its shin, wherever it hangs.
    controls: Controls,
    frame: Frame,
    points: Vec<Vec3>,
    /// Empty for a vertex of a rigid mesh, and for one whose stray weights are told of already.
    weights: Vec<Weights>,
}

pub(super) fn findings(scene: &Scene, body: &PointCloud, strays: &[Stray], clips: &[Moment]) -> Vec<Finding> {
    let frame = scene.evaluate(Moment { bind_pose: true, ..Moment::default() });
    let weights_of = |vertex: &VertexId| {
        vertex.influences(scene).filter(|_| scene.asset().nodes[vertex.node].skin.is_some()).unwrap_or_default()
    };
    let mut weights: Vec<Weights> = body.vertices.iter().map(weights_of).collect();
    for &point in strays.iter().flat_map(|stray| &stray.points) {
        weights[point].clear();
    }
    let controls = Controls::new(scene.asset(), scene.anatomy());
    let bound = Bound { scene, body, controls, points: body.points(scene, &frame), frame, weights };
    let mut findings = Vec::new();
    for (rule, pulls) in [(Rule::BleedingWeights, bound.bleeding()), (Rule::UnevenWeights, bound.uneven())] {
        let least = threshold(scene, body, rule);
        let mut by_mesh = BTreeMap::<NodeId, Vec<Pull>>::new();
        for pull in pulls.into_iter().filter(|pull| pull.lever > least) {
            by_mesh.entry(body.vertices[pull.point].node).or_default().push(pull);
        }
        findings.extend(by_mesh.into_iter().filter_map(|(mesh, pulls)| bound.finding(rule, mesh, &pulls, clips)));
    }
    findings
}

impl Bound<'_> {
    fn cell(&self, point: Vec3) -> [i32; 3] {
        (point / (SAME_PLACE * self.body.size)).round().to_array().map(|part| part as i32)
    }

    /// A bone, and all that carry it.
    fn carriers(&self, bone: NodeId) -> impl Iterator<Item = NodeId> {
        self.controls.lineage(bone)
    }

    /// The weights of a limb on skin that lies on the trunk, the head or the other leg.
    fn bleeding(&self) -> Vec<Pull> {
        let roles = self.scene.anatomy().roles.as_ref();
        let pairs = roles.and_then(|roles| roles.pair(Role::UpperArm).zip(roles.pair(Role::UpperLeg)));
        let Some((arms, legs)) = pairs else { return Vec::new() };
        let anatomy = self.scene.anatomy();
        let at = |bone: NodeId| self.frame.world.position(bone);
        let trunk = Stretch { low: at(legs[0]).midpoint(at(legs[1])), high: at(arms[0]).midpoint(at(arms[1])) };
        let height = |point: Vec3| (point - trunk.low).dot(trunk.direction()) / trunk.length();
        let from_limb = |role: [fn(Side) -> Role; 3], side: Side, point: Vec3| {
            let joints: Vec<Vec3> = role.into_iter().filter_map(|role| anatomy.bone(role(side))).map(at).collect();
            let lines = joints.windows(2).map(|pair| Stretch { low: pair[0], high: pair[1] }.distance(point));
            // Without a line, nothing can be said to lie off the limb.
            lines.reduce(f32::min).unwrap_or(0.0)
        };
        let is_off_arm = |side: Side, point: Vec3| {
            let is_beyond = (-0.1..1.0 - ARMPIT).contains(&height(point)) || height(point) > 1.0 + NAPE;
            let from_arm = || from_limb([Role::UpperArm, Role::LowerArm, Role::Hand], side, point);
            is_beyond && trunk.part(0.0, 2.0).distance(point) < from_arm()
        };
        let is_off_leg = |side: Side, point: Vec3| {
            let from = |side: Side| from_limb([Role::UpperLeg, Role::LowerLeg, Role::Foot], side, point);
            let other = if side == Side::Left { Side::Right } else { Side::Left };
            height(point) > CHEST || height(point) < -CROTCH && 2.5 * from(other) < from(side)
        };
        let tops = [arms, legs].concat();
        let limb_of = |bone: NodeId| self.carriers(bone).find_map(|above| tops.iter().position(|&top| top == above));
        let limbs: Vec<Option<usize>> = self.scene.asset().node_ids().map(limb_of).collect();
        let mut pulls = Vec::new();
        for (point, weights) in self.weights.iter().enumerate() {
            let place = self.points[point];
            for (limb, &bone) in tops.iter().enumerate() {
                let of_limb = weights.iter().filter(|(bone, _)| limbs[*bone] == Some(limb));
                let weight: f32 = of_limb.map(|(_, weight)| weight).sum();
                let side = Side::BOTH[limb % 2];
                let is_off = || if limb < 2 { is_off_arm(side, place) } else { is_off_leg(side, place) };
                if weight > 0.0 && weight < OWN && is_off() {
                    pulls.push(Pull { point, bone, weight, lever: weight * place.distance(at(bone)) });
                }
            }
        }
        pulls
    }

    /// The vertices whose weights are not the mirror image of their twin's, on a skin where most are.
    fn uneven(&self) -> Vec<Pull> {
        let mirror = self.scene.mirror();
        let to_model = self.scene.placement.inverse();
        let skinned = || (0..self.weights.len()).filter(|&point| !self.weights[point].is_empty());
        let mut by_cell = HashMap::<[i32; 3], Vec<usize>>::new();
        for point in skinned().filter(|_| !mirror.pairs.is_empty()) {
            by_cell.entry(self.cell(self.points[point])).or_default().push(point);
        }
        let mut twins = 0;
        let mut pulls = Vec::new();
        let mut differing = 0;
        for point in skinned() {
            let place = self.points[point];
            let image = self.scene.placement.transform_point3(mirror.plane.reflect(to_model.transform_point3(place)));
            let Some(others) = by_cell.get(&self.cell(image)).filter(|_| self.cell(image) != self.cell(place)) else {
                continue;
            };
            let size = |excess: &Weights| excess.iter().map(|(_, weight)| weight.abs()).sum::<f32>();
            let excesses = others.iter().filter_map(|&other| self.excess(point, other));
            let Some(excess) = excesses.min_by(|a, b| size(a).total_cmp(&size(b))) else { continue };
            twins += 1;
            if size(&excess) > SAME_WEIGHTS {
                differing += 1;
                pulls.extend(self.hardest_pull(point, &excess));
            }
        }
        let is_symmetric = twins >= FEWEST_TWINS && (twins - differing) as f32 >= SYMMETRIC_SHARE * twins as f32;
        if is_symmetric { pulls } else { Vec::new() }
    }

    /// How much more of each bone a vertex has than its twin has of that bone's partner. `None` if one has no partner.
    fn excess(&self, point: usize, twin: usize) -> Option<Weights> {
        let mirror = self.scene.mirror();
        let mut excess = self.weights[point].clone();
        for &(bone, weight) in &self.weights[twin] {
            let partner = mirror.partner(bone)?;
            match excess.iter_mut().find(|(bone, _)| *bone == partner) {
                Some((_, own)) => *own -= weight,
                None => excess.push((partner, -weight)),
            }
        }
        excess.iter().all(|&(bone, _)| mirror.partner(bone).is_some()).then_some(excess)
    }

    /// The joint whose turn takes a vertex furthest by having too much of it.
    fn hardest_pull(&self, point: usize, excess: &Weights) -> Option<Pull> {
        let hips = self.scene.anatomy().trunk.hips;
        let mut by_joint = BTreeMap::<NodeId, f32>::new();
        for &(bone, weight) in excess {
            for joint in self.carriers(bone).take_while(|&joint| Some(joint) != hips) {
                *by_joint.entry(joint).or_default() += weight;
            }
        }
        let pull = |(bone, weight): (NodeId, f32)| Pull {
            point,
            bone,
            weight,
            lever: weight * self.points[point].distance(self.frame.world.position(bone)),
        };
        by_joint.into_iter().map(pull).max_by(|a, b| a.lever.total_cmp(&b.lever))
    }

    fn finding(&self, rule: Rule, mesh: NodeId, pulls: &[Pull], clips: &[Moment]) -> Option<Finding> {
        let Self { scene, body, .. } = *self;
        let places: HashSet<[i32; 3]> = pulls.iter().map(|pull| self.cell(self.points[pull.point])).collect();
        let worst =
            pulls.iter().max_by(|a, b| a.lever.total_cmp(&b.lever)).filter(|_| places.len() >= FEWEST_PLACES)?;
        let asset = scene.asset();
        let [mesh, bone] = [mesh, worst.bone].map(|node| asset.label(node));
        let is_elsewhere = |other: &NodeId| !self.carriers(*other).any(|above| above == worst.bone);
        let others = self.weights[worst.point].iter().map(|&(other, _)| other);
        let host = others.chain(asset.nodes[worst.bone].parent).find(is_elsewhere).unwrap_or(worst.bone);
        let (moment, pulled) = most_telling(scene, clips, body.rest[worst.point], [worst.bone, host]);
        let count = vertices(pulls.len());
        let share = worst.weight * 100.0;
        let mut message = match rule {
            Rule::BleedingWeights => {
                format!(
                    "`{bone}` bleeds into {count} of `{mesh}` at `{}`, with up to {share:.0}% of the weight",
                    asset.label(host)
                )
            }
            _ => format!(
                "{count} of `{mesh}` have up to {share:.0}% more of `{bone}` than those on the other side have of its partner"
            ),
        };
        let metres = moment.clip.map(|_| pulled * worst.weight);
        if let Some(metres) = metres {
            message += &format!(", which pulls them {} out of place", length(metres));
        }
        let place = body.points(scene, &scene.evaluate(moment))[worst.point];
        let evidence = Evidence::Vertices(pulls.iter().map(|pull| body.vertices[pull.point]).collect());
        Some(Finding { metres, evidence, ..found(rule, mesh, message).at(scene, moment, place) })
    }
}
