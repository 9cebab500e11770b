//! Triangles of a skin that a pose pulls into spikes or sheets.

use std::collections::{BTreeSet, HashSet};

use glam::Vec3;

use super::fault::Fault;
use super::finding::length;
use super::point_cloud::PointCloud;
use super::rules::threshold;
use super::stray_weights::Stray;
use crate::asset::NodeId;
use crate::picture::view::Evidence;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, Scene};

/// Sound skin over an elbow or an armpit stretches to this many times its length.
const SOUND_STRETCH: f32 = 4.0;

struct Edge {
    ends: [usize; 2],
    at_rest: f32,
}

/// The edges of one skinned mesh that can stretch: those whose ends have different weights.
pub(super) struct Edges {
    pub mesh_node: NodeId,
    edges: Vec<Edge>,
}

impl Edges {
    /// Edges at stray weights are left out, since those are told of already.
    pub fn of_each_mesh(scene: &Scene, body: &PointCloud, strays: &[Stray]) -> Vec<Self> {
        let is_told: HashSet<usize> = strays.iter().flat_map(|stray| &stray.points).copied().collect();
        let mut meshes = Vec::new();
        for parts in body.skinned_meshes(scene) {
            let triangles = parts.iter().flat_map(|part| &part.triangles);
            let sides = triangles.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let mut pairs: Vec<[usize; 2]> = sides.map(|[a, b]| [a.min(b) as usize, a.max(b) as usize]).collect();
            pairs.sort_unstable();
            pairs.dedup();
            pairs.retain(|&[a, b]| {
                !is_told.contains(&a)
                    && !is_told.contains(&b)
                    && body.vertices[a].influences(scene) != body.vertices[b].influences(scene)
            });
            let edge = |ends @ [a, b]: [usize; 2]| Edge { ends, at_rest: body.rest[a].distance(body.rest[b]) };
            meshes.push(Self { mesh_node: parts[0].mesh_node, edges: pairs.into_iter().map(edge).collect() });
        }
        meshes
    }

    pub fn stretching(&self, scene: &Scene, body: &PointCloud, frame: &Frame, points: &[Vec3]) -> Option<Fault> {
        let rule = Rule::StretchedTriangles;
        let least = threshold(scene, body, rule);
        let now = |edge: &Edge| points[edge.ends[0]].distance(points[edge.ends[1]]);
        let is_over = |edge: &Edge, natural: f32| now(edge) > (natural * SOUND_STRETCH).max(natural + least);
        // A bone that a clip scales up takes its skin along.
        let growth = |point: usize| {
            let bone = body.bones[point];
            let size = |matrix: glam::Affine3A| matrix.matrix3.determinant().abs().cbrt();
            size(frame.nodes()[bone]) / size(scene.placement * scene.model().rest.nodes[bone])
        };
        let natural = |edge: &Edge| edge.at_rest * growth(edge.ends[0]).max(growth(edge.ends[1]));
        let is_stretched =
            |edge: &&Edge| is_over(edge, edge.at_rest) && natural(edge).is_finite() && is_over(edge, natural(edge));
        let stretched: Vec<&Edge> = self.edges.iter().filter(is_stretched).collect();
        let worst = stretched.iter().max_by(|a, b| (now(a) - a.at_rest).total_cmp(&(now(b) - b.at_rest)))?;

        let asset = scene.asset();
        let mesh = asset.label(self.mesh_node);
        let [from, to] = worst.ends.map(|end| asset.label(body.bones[end]));
        let place = if from == to { format!("at `{from}`") } else { format!("between `{from}` and `{to}`") };
        let message = format!(
            "an edge of `{mesh}` {place} is stretched from {} to {}",
            length(worst.at_rest),
            length(now(worst))
        );
        let ends: BTreeSet<usize> = stretched.iter().flat_map(|edge| edge.ends).collect();
        let middle = points[worst.ends[0]].midpoint(points[worst.ends[1]]);
        Some(Fault {
            evidence: Evidence::Vertices(ends.into_iter().map(|end| body.vertices[end]).collect()),
            ..Fault::new(rule, mesh, now(worst) - worst.at_rest, middle, message)
        })
    }
}
