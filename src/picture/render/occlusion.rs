//! Finds the triangles that solid meshes hide.
//!
//! In a multisampled picture, Mesa's software adapter shades a triangle even where it fails the depth test.

use std::ops::Range;

use glam::Vec3A;

use super::depth_map::{DepthMap, Triangle};
use super::draw::Draw;
use super::features::Features;
use super::projection::Projection;
use super::region::Region;
use crate::asset::Topology;

/// Rounding may turn over a triangle that is thinner than this many pixels.
const SLIVER: f32 = 1.0 / 64.0;

/// The triangles that may be seen, in the order that they had.
#[derive(Default)]
pub(super) struct Seen {
    pub indices: Vec<u32>,
    /// The number of each draw that was searched, and which of the indices are left of it.
    pub ranges: Vec<(usize, Range<u32>)>,
}

impl Seen {
    /// `None` if no draw can be searched.
    pub fn find(draws: &[Draw], projection: &Projection) -> Option<Self> {
        let region = projection.region;
        let faces_of = |(number, draw)| Some((number, Searched::new(draw, projection)?.faces(region)));
        let meshes: Vec<(usize, Vec<Face>)> = draws.iter().enumerate().filter_map(faces_of).collect();
        if meshes.is_empty() {
            return None;
        }
        let solid = meshes.iter().flat_map(|(_, faces)| faces).filter(|face| face.is_solid);
        let depths = DepthMap::new(solid.map(|face| &face.triangle), region);

        let mut seen = Self::default();
        for (number, faces) in meshes {
            let start = seen.indices.len() as u32;
            for face in faces.iter().filter(|face| !depths.hides(&face.triangle)) {
                seen.indices.extend(face.indices);
            }
            seen.ranges.push((number, start..seen.indices.len() as u32));
        }
        Some(seen)
    }
}

/// A triangle that the adapter may draw.
struct Face {
    indices: [u32; 3],
    triangle: Triangle,
    /// Whether it hides all that is behind it.
    is_solid: bool,
}

/// A draw of one instance of some triangles. Their indices are in memory, and their vertices are projected and lie
/// between the near and the far plane.
struct Searched<'a> {
    draw: &'a Draw,
    triangles: &'a [[u32; 3]],
    points: &'a [Vec3A],
}

impl<'a> Searched<'a> {
    fn new(draw: &'a Draw, projection: &'a Projection) -> Option<Self> {
        let shown = draw.shown();
        let indices = &shown.copy.as_ref()?[shown.range.start as usize..shown.range.end as usize];
        let points = projection.batches[draw.batch].as_ref()?;
        let is_unclipped = points.iter().all(|point| (0.0..1.0).contains(&point.z));
        let is_known = is_unclipped && draw.instances.len() == 1 && draw.key.topology == Topology::Triangles;
        is_known.then_some(Self { draw, triangles: indices.as_chunks().0, points })
    }

    /// Its triangles, but for those that the adapter is sure to cull.
    fn faces(&self, region: Region) -> Vec<Face> {
        let key = self.draw.key;
        let has_holes = key.is_see_through() || key.features.intersects(Features::MASK | Features::OPAQUE_PART);
        let mut faces = Vec::with_capacity(self.triangles.len());
        for &indices @ [a, b, c] in self.triangles {
            let corners = [self.corner(a), self.corner(b), self.corner(c)];
            let area = self.area(corners);
            if area >= -SLIVER * extent(corners) {
                let is_solid = area > 0.0 && !has_holes;
                faces.push(Face { indices, triangle: Triangle::new(corners, region), is_solid });
            }
        }
        faces
    }

    fn corner(&self, index: u32) -> Vec3A {
        // The vertices of backs that are triangles of their own repeat those of the fronts.
        let index = index as usize;
        self.points[index.checked_sub(self.points.len()).unwrap_or(index)]
    }

    /// Twice a triangle's area in pixels, which is negative if the adapter culls it as a back face.
    fn area(&self, [a, b, c]: [Vec3A; 3]) -> f32 {
        let clockwise = (b - a).truncate().perp_dot((c - a).truncate());
        match self.draw.key {
            key if !key.culled => clockwise.abs(),
            key if key.reflected => clockwise,
            _ => -clockwise,
        }
    }
}

/// The width and the height of a triangle together, in pixels.
fn extent([a, b, c]: [Vec3A; 3]) -> f32 {
    (a.max(b).max(c) - a.min(b).min(c)).truncate().element_sum()
}
