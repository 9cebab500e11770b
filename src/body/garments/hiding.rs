//! Which triangles are never seen.
//!
//! Skin that a garment encloses at rest comes into view only if the garment drifts away from it: if a hem slides past,
//! or lifts. So it stays hidden for as long as the garment over it drifts by less than its distance from bare skin.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use glam::{Mat3, Vec3};

use super::cover::{Cover, Covered, Covering, Place, Probe};
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::asset::{Asset, NodeId, Parts};
use crate::base::diagnostic::Result;
use crate::base::spatial::{self, Triangle};

/// A garment that drifts by this share of the character's height has come open, however far its hems are.
const FLAPPING: f32 = 0.1;

/// For each covered probe, the furthest that the garments over it have drifted.
pub(crate) struct Drifts(Vec<f32>);

impl Drifts {
    /// The greater of each.
    pub fn merged(self, other: Self) -> Self {
        Self(self.0.into_iter().zip(other.0).map(|(a, b)| a.max(b)).collect())
    }
}

/// Triangles, by their mesh's node and their primitive.
#[derive(Debug, Default)]
pub(crate) struct CoveredFaces(BTreeMap<(NodeId, usize), BTreeSet<usize>>);

impl Cover<'_> {
    pub fn no_drifts(&self) -> Drifts {
        Drifts(vec![0.0; self.covered.len()])
    }

    pub fn drifts(&self, pose: &Pose, world: &World) -> Drifts {
        let points = self.layers.points(pose, world);
        let of_probe = |covered: &Covered| {
            let position = self.position(&points, covered.probe);
            let of_garment = |covering: &Covering| {
                let [rest, posed] = [&self.rest.points, &points].map(|all| self.layers.corners(all, covering.face));
                let squared = carried(covering.point, rest, posed).distance_squared(position);
                (squared - covering.distance.powi(2)).max(0.0).sqrt()
            };
            covered.coverings.iter().map(of_garment).fold(f32::INFINITY, f32::min)
        };
        Drifts(self.covered.iter().map(|covered| if covered.is_enclosed { of_probe(covered) } else { 0.0 }).collect())
    }

    /// The faces that stay enclosed through these drifts, less one ring at each hem.
    pub fn always_covered(&self, drifts: &Drifts) -> CoveredFaces {
        let faces = &self.layers.faces;
        let corners_of = |probe: Probe| match probe.place {
            Place::Point(point) => [point; 3],
            Place::MiddleOf(face) => faces[face].corners,
        };
        let mut is_bare = vec![false; self.rest.points.len()];
        let open = self.covered.iter().filter(|covered| !covered.is_enclosed).map(|covered| covered.probe);
        for corner in self.bare.iter().copied().chain(open).flat_map(corners_of) {
            is_bare[corner] = true;
        }
        let margins = self.distances_from(&is_bare);
        for (covered, &drift) in self.covered.iter().zip(&drifts.0) {
            for corner in corners_of(covered.probe) {
                is_bare[corner] |= drift > margins[corner].min(FLAPPING * self.height);
            }
        }
        let mut is_at_hem = vec![false; is_bare.len()];
        for face in faces.iter().filter(|face| face.corners.iter().any(|&corner| is_bare[corner])) {
            for corner in face.corners {
                is_at_hem[corner] = true;
            }
        }
        let mut covered = CoveredFaces::default();
        for face in faces.iter().filter(|face| face.corners.iter().all(|&corner| !is_at_hem[corner])) {
            covered.0.entry((face.node, face.primitive)).or_default().insert(face.number);
        }
        covered
    }

    /// For each point, how far it is along the edges of its mesh from the nearest start, at rest.
    fn distances_from(&self, is_start: &[bool]) -> Vec<f32> {
        let points = &self.rest.points;
        let mut neighbours = vec![Vec::new(); points.len()];
        for face in &self.layers.faces {
            for corner in face.corners {
                neighbours[corner].extend(face.corners);
            }
        }
        // The bits of numbers that are not negative are in the numbers' order.
        let starts = (0..points.len()).filter(|&point| is_start[point]);
        let mut open: BinaryHeap<Reverse<(u32, usize)>> = starts.map(|point| Reverse((0, point))).collect();
        let mut distances = vec![f32::INFINITY; points.len()];
        while let Some(Reverse((bits, point))) = open.pop() {
            let distance = f32::from_bits(bits);
            if distance < distances[point] {
                distances[point] = distance;
                let step = |&next: &usize| Reverse(((distance + points[point].distance(points[next])).to_bits(), next));
                open.extend(neighbours[point].iter().map(step));
            }
        }
        distances
    }
}

/// Where a point of a triangle is once the triangle has moved.
fn carried(point: Vec3, [a, b, c]: Triangle, to: Triangle) -> Vec3 {
    let axes = Mat3::from_cols(b - a, c - a, spatial::normal([a, b, c]).normalize_or_zero());
    if !axes.determinant().is_normal() {
        return to[0] + point - a;
    }
    let shares = axes.inverse() * (point - a);
    to[0] + (to[1] - to[0]) * shares.x + (to[2] - to[0]) * shares.y
}

impl CoveredFaces {
    /// The asset without these triangles. Its vertices stay, and keep their numbers.
    pub fn removed_from(&self, asset: &Asset) -> Result<Asset> {
        let mut parts = Parts::clone(asset);
        let mut trimmed_node = None;
        for (&(node, primitive), numbers) in &self.0 {
            let Some(mut mesh) = parts.nodes[node].mesh else { continue };
            // Another node may show the same mesh where nothing covers it.
            let is_shared = || parts.nodes.iter().filter(|other| other.mesh == Some(mesh)).count() > 1;
            if trimmed_node.replace(node) != Some(node) && is_shared() {
                parts.meshes.push(parts.meshes[mesh].clone());
                mesh = parts.meshes.len() - 1;
                parts.nodes[node].mesh = Some(mesh);
            }
            let primitive = &mut parts.meshes[mesh].primitives[primitive];
            let kept = primitive.triangles().iter().enumerate().filter(|(number, _)| !numbers.contains(number));
            primitive.indices = kept.flat_map(|(_, corners)| *corners).collect();
        }
        Asset::new(parts)
    }
}
