//! Normals that have nothing to do with their surface.

use glam::Vec3;

use super::Finding;
use super::rules::found;
use crate::asset::{Mesh, NodeId};
use crate::base::spatial::normal;
use crate::picture::view::Evidence;
use crate::picture::view::vertex::VertexId;
use crate::scene::document::check::Rule;
use crate::scene::{Moment, Scene};

/// The cosine below which a normal points into its triangle.
const INWARDS: f32 = -0.1;
/// The share of a mesh's area that may be so. Normals that are smoothed round the edges of sheets, as in hair, are.
const MOST_SCRAMBLED: f32 = 0.1;

pub(super) fn findings(scene: &Scene) -> Vec<Finding> {
    let shown = scene.asset().mesh_nodes().filter(|&(node, _)| !scene.hidden[node]);
    shown.filter_map(|(node, mesh)| finding(scene, node, mesh)).collect()
}

/// Normals that were edited for a look, as on a face, agree with their neighbours. Scrambled ones do not.
fn finding(scene: &Scene, node: NodeId, mesh: &Mesh) -> Option<Finding> {
    let mut whole = 0.0_f32;
    let mut scrambled = 0.0_f32;
    let mut vertices = Vec::new();
    for (place, primitive) in mesh.primitives.iter().enumerate().filter(|(_, part)| !part.normals.is_empty()) {
        for corners in primitive.triangles() {
            let face = normal(corners.map(|corner| primitive.positions[corner as usize]));
            let [a, b, c] = corners.map(|corner| primitive.normals[corner as usize].normalize_or_zero());
            let inward = [a, b, c].iter().position(|normal| normal.dot(face) < INWARDS * face.length());
            whole += face.length();
            if let Some(corner) = inward.filter(|_| a.dot(b).min(b.dot(c)).min(c.dot(a)) < 0.0) {
                scrambled += face.length();
                vertices.push(VertexId { node, primitive: place, vertex: corners[corner] as usize });
            }
        }
    }
    let middle = vertices.get(vertices.len() / 2).filter(|_| scrambled > MOST_SCRAMBLED * whole)?;
    let mesh = scene.asset().label(node);
    let message =
        format!("`{mesh}` has normals that point all ways, on {:.0}% of its surface", 100.0 * scrambled / whole);
    let at = middle.position(scene, &scene.evaluate(Moment::default())).unwrap_or(Vec3::ZERO);
    let finding = found(Rule::ScrambledNormals, mesh, message).at(scene, Moment::default(), at);
    Some(Finding { evidence: Evidence::Vertices(vertices), ..finding })
}
