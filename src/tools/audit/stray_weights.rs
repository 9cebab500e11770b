//! Vertices that are weighted to a bone which has nothing to do with them.
//!
//! A bone's weights form patches on the mesh. A patch is stray if it lies far from its bone, on a part of the body
//! that is far from that bone along the skeleton too.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::Vec3;

use super::Finding;
use super::finding::{length, vertices};
use super::point_cloud::PointCloud;
use super::rules::{found, threshold};
use crate::asset::{Asset, NodeId};
use crate::base::math::{inverse, key_of};
use crate::picture::view::Evidence;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, Moment, Scene};

/// Smaller weights are the fringe of a brush.
const LEAST_WEIGHT: f32 = 0.02;
/// A stray patch is this many times as far from its bone as from the bone that it lies on.
const REMOTENESS: f32 = 2.0;
/// It is at least this part of the character's size away.
const NEAREST: f32 = 0.05;
/// Bones with fewer links between them share skin by design, unless they are this part of the size apart.
const FEWEST_LINKS: usize = 3;
const FAR: f32 = 0.25;
/// How many moments of each clip are tried to show the fault at its worst.
const TRIED_MOMENTS: usize = 24;

/// All the stray weights of one bone on one mesh.
pub(super) struct Stray {
    mesh_node: NodeId,
    bone: NodeId,
    pub points: Vec<usize>,
    /// The point that the bone pulls hardest.
    worst: Pull,
}

#[derive(Clone, Copy)]
struct Pull {
    point: usize,
    weight: f32,
    /// The bone that the point lies on.
    host: NodeId,
    /// The weight times the distance to the stray bone.
    lever: f32,
}

/// A skinned mesh whose vertices in one place are one, so that seams do not split patches.
struct Skin {
    /// For each place, its points of the body.
    points: Vec<Vec<usize>>,
    weights: Vec<Vec<(NodeId, f32)>>,
    neighbours: Vec<Vec<usize>>,
}

/// The body as it was bound. In any other pose, stray weights have already pulled their vertices away.
struct Bound {
    frame: Frame,
    points: Vec<Vec3>,
}

impl Skin {
    fn new(scene: &Scene, body: &PointCloud, triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let mut skin = Self { points: Vec::new(), weights: Vec::new(), neighbours: Vec::new() };
        let mut by_position = HashMap::new();
        let mut places = HashMap::new();
        for triangle in triangles {
            let corners = triangle.map(|point| {
                let point = point as usize;
                *places.entry(point).or_insert_with(|| {
                    let weights = body.vertices[point].influences(scene).unwrap_or_default();
                    let bones: Vec<NodeId> = weights.iter().map(|&(bone, _)| bone).collect();
                    let key = (key_of(body.rest[point]), bones);
                    let place = *by_position.entry(key).or_insert(skin.points.len());
                    if place == skin.points.len() {
                        skin.points.push(Vec::new());
                        skin.weights.push(weights);
                        skin.neighbours.push(Vec::new());
                    }
                    skin.points[place].push(point);
                    place
                })
            });
            for (corner, &place) in corners.iter().enumerate() {
                skin.neighbours[place].extend([corners[(corner + 1) % 3], corners[(corner + 2) % 3]]);
            }
        }
        skin
    }

    fn weight(&self, place: usize, bone: NodeId) -> f32 {
        self.weights[place].iter().filter(|&&(other, _)| other == bone).map(|&(_, weight)| weight).sum()
    }

    /// The connected sets of places that a bone moves.
    fn patches(&self, bone: NodeId, places: &[usize]) -> Vec<Vec<usize>> {
        let mut left: BTreeSet<usize> = places.iter().copied().collect();
        let mut patches = Vec::new();
        while let Some(seed) = left.pop_first() {
            let mut patch = vec![seed];
            let mut done = 0;
            while let Some(&place) = patch.get(done) {
                let joined = self.neighbours[place].iter().filter(|&&other| self.weight(other, bone) >= LEAST_WEIGHT);
                patch.extend(joined.filter(|other| left.remove(other)));
                done += 1;
            }
            patches.push(patch);
        }
        patches
    }

    /// The other bone with the most weight on a place, or else on the places around it.
    fn host(&self, place: usize, bone: NodeId) -> Option<NodeId> {
        let heaviest =
            |place: &usize| self.weights[*place].iter().map(|&(other, _)| other).find(|&other| other != bone);
        heaviest(&place).or_else(|| self.neighbours[place].iter().find_map(heaviest))
    }
}

pub(super) fn find(scene: &Scene, body: &PointCloud) -> Vec<Stray> {
    let least = threshold(scene, body, Rule::StrayWeights);
    let frame = scene.evaluate(Moment { bind_pose: true, ..Moment::default() });
    let bound = Bound { points: body.points(scene, &frame), frame };
    let mut strays = Vec::new();
    for parts in body.skinned_meshes(scene).filter(|_| least.is_finite()) {
        let skin = Skin::new(scene, body, parts.iter().flat_map(|part| &part.triangles).copied());
        let mut places_of = BTreeMap::<NodeId, Vec<usize>>::new();
        for (place, weights) in skin.weights.iter().enumerate() {
            for &(bone, _) in weights.iter().filter(|&&(_, weight)| weight >= LEAST_WEIGHT) {
                places_of.entry(bone).or_default().push(place);
            }
        }
        // A bone that moves the whole mesh is meant to.
        for (&bone, places) in places_of.iter().filter(|(_, places)| places.len() < skin.points.len()) {
            let mut points = Vec::new();
            let mut pulls = Vec::new();
            for patch in skin.patches(bone, places) {
                if let Some(pull) = stray_pull(scene, body, &bound, &skin, bone, &patch) {
                    points.extend(patch.iter().flat_map(|&place| &skin.points[place]));
                    pulls.push(pull);
                }
            }
            let worst = pulls.into_iter().max_by(|a, b| a.lever.total_cmp(&b.lever)).filter(|pull| pull.lever > least);
            strays.extend(worst.map(|worst| Stray { mesh_node: parts[0].mesh_node, bone, points, worst }));
        }
    }
    strays
}

/// The hardest pull on a patch, if every place of it is stray.
fn stray_pull(
    scene: &Scene,
    body: &PointCloud,
    bound: &Bound,
    skin: &Skin,
    bone: NodeId,
    patch: &[usize],
) -> Option<Pull> {
    let asset = scene.asset();
    let mut hardest = None::<Pull>;
    for &place in patch {
        let point = skin.points[place][0];
        let away = distance_to_bone(asset, &bound.frame, bone, bound.points[point]);
        if away < NEAREST * body.size {
            return None;
        }
        let Some(host) = skin.host(place, bone) else { continue };
        let is_remote = away > REMOTENESS * distance_to_bone(asset, &bound.frame, host, bound.points[point]);
        if !is_remote || links_between(asset, bone, host) < FEWEST_LINKS && away < FAR * body.size {
            return None;
        }
        let weight = skin.weight(place, bone);
        if hardest.is_none_or(|hardest| weight * away > hardest.lever) {
            hardest = Some(Pull { point, weight, host, lever: weight * away });
        }
    }
    hardest
}

/// How far a point is from the lines from a bone to its children.
fn distance_to_bone(asset: &Asset, frame: &Frame, bone: NodeId, point: Vec3) -> f32 {
    let bone = asset.lineage(bone).find(|&above| !asset.nodes[above].helper).unwrap_or(bone);
    let head = frame.world.position(bone);
    let to_line = |&child: &NodeId| {
        let along = frame.world.position(child) - head;
        point.distance(head + along * ((point - head).dot(along) / along.length_squared().max(1e-20)).clamp(0.0, 1.0))
    };
    asset.children[bone].iter().map(to_line).fold(point.distance(head), f32::min)
}

fn links_between(asset: &Asset, a: NodeId, b: NodeId) -> usize {
    let climb = |from: NodeId, to: NodeId| {
        asset
            .lineage(from)
            .take_while(|&above| !asset.is_within(to, above))
            .filter(|&above| !asset.nodes[above].helper)
            .count()
    };
    climb(a, b) + climb(b, a)
}

/// The moment of these clips at which two bones would carry a point of the resting body furthest apart, and how far.
pub(super) fn most_telling(
    scene: &Scene,
    clips: &[Moment],
    point: Vec3,
    [first, second]: [NodeId; 2],
) -> (Moment, f32) {
    let rest = scene.evaluate(Moment::default());
    let carried = |frame: &Frame, bone: NodeId| {
        let matrix = frame.nodes()[bone] * inverse(rest.nodes()[bone]).unwrap_or_default();
        matrix.transform_point3(point)
    };
    let mut worst = (Moment::default(), 0.0);
    let mut frame = Frame::default();
    for (&moment, clip) in clips.iter().filter_map(|moment| Some((moment, &scene.clips[moment.clip_id()?]))) {
        for step in (0..=clip.steps()).step_by(clip.steps() / TRIED_MOMENTS + 1) {
            scene.evaluate_into(moment.at(clip.time_at_step(step)), &mut frame);
            let apart = carried(&frame, first).distance(carried(&frame, second));
            if apart > worst.1 {
                worst = (frame.moment, apart);
            }
        }
    }
    worst
}

impl Stray {
    /// The finding, at the moment of these clips at which the vertices are farthest out of place.
    pub fn finding(&self, scene: &Scene, body: &PointCloud, clips: &[Moment]) -> Finding {
        let asset = scene.asset();
        let Pull { point, weight, host, .. } = self.worst;
        let (moment, apart) = most_telling(scene, clips, body.rest[point], [self.bone, host]);
        let pulled = weight * apart;
        let mesh = asset.label(self.mesh_node);
        let mut message = format!(
            "`{}` has up to {:.0}% of the weight of {} of `{mesh}` at `{}`",
            asset.label(self.bone),
            weight * 100.0,
            vertices(self.points.len()),
            asset.label(host),
        );
        if moment.clip.is_some() {
            message += &format!(", and pulls them {} out of place", length(pulled));
        }
        let place = body.points(scene, &scene.evaluate(moment))[point];
        Finding {
            metres: moment.clip.map(|_| pulled),
            evidence: Evidence::Vertices(self.points.iter().map(|&point| body.vertices[point]).collect()),
            ..found(Rule::StrayWeights, mesh, message).at(scene, moment, place)
        }
    }
}
