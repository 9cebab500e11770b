//! Leaves out the triangles that solid meshes hide. This is all that is drawn in another way on a software adapter.
//!
//! In a multisampled picture, Mesa's software adapter shades a triangle even where it fails the depth test. So the
//! vertices are skinned and projected in memory too, and a depth map is drawn there first.

pub(super) mod depth_map;
mod projection;

use glam::Vec3A;

use self::depth_map::{DepthMap, Region, Triangle};
use self::projection::Projection;
use super::draw::Draw;
use super::features::Features;
use super::geometry::Indices;
use super::gpu::Stream;
use super::{DrawList, Gpu, Target};
use crate::asset::Topology;
use crate::base::diagnostic::Result;

/// Rounding may turn over a triangle that is thinner than this many pixels.
const SLIVER: f32 = 1.0 / 64.0;

pub(super) struct HiddenTriangles {
    /// Of the triangles that may be seen, in the order that they had.
    indices: Stream,
}

impl HiddenTriangles {
    pub fn new() -> Self {
        Self { indices: Stream::new("indices", wgpu::BufferUsages::INDEX) }
    }

    /// Takes them out of what the camera is shown of each draw, where that saves time. The picture stays the same.
    pub fn leave_out(&mut self, gpu: &Gpu, list: &DrawList, target: &Target, draws: &mut [Draw]) -> Result<()> {
        if !gpu.is_software() || target.samples == 1 {
            return Ok(());
        }
        let projection = Projection::new(list, target);
        let region = projection.region;
        let faces_of = |(number, draw)| Some((number, Searched::new(draw, list, &projection)?.faces(region)));
        let meshes: Vec<(usize, Vec<Face>)> = draws.iter().enumerate().filter_map(faces_of).collect();
        if meshes.is_empty() {
            return Ok(());
        }
        let solid = meshes.iter().flat_map(|(_, faces)| faces).filter(|face| face.is_solid);
        let depths = DepthMap::new(solid.map(|face| &face.triangle), region);

        let mut seen: Vec<u32> = Vec::new();
        let mut ranges = Vec::new();
        for (number, faces) in meshes {
            let start = seen.len() as u32;
            for face in faces.iter().filter(|face| !depths.hides(&face.triangle)) {
                seen.extend(face.indices);
            }
            ranges.push((number, start..seen.len() as u32));
        }
        let buffer = self.indices.upload(gpu, bytemuck::cast_slice(&seen))?;
        for (number, range) in ranges {
            draws[number].for_camera = Some(Indices { buffer: buffer.clone(), range });
        }
        Ok(())
    }
}

/// A triangle that the adapter may draw.
struct Face {
    indices: [u32; 3],
    triangle: Triangle,
    /// Whether it is taken to hide all that is behind it. A back face is not, since a front face mostly hides more.
    is_solid: bool,
}

/// A draw of one instance of some triangles, whose vertices are projected and lie between the near and the far plane.
struct Searched<'a> {
    draw: &'a Draw,
    triangles: &'a [[u32; 3]],
    points: &'a [Vec3A],
}

impl<'a> Searched<'a> {
    fn new(draw: &'a Draw, list: &'a DrawList, projection: &'a Projection) -> Option<Self> {
        let points = projection.batches[draw.batch].as_ref()?;
        let is_unclipped = points.iter().all(|point| (0.0..1.0).contains(&point.z));
        let is_outline = draw.key.features.intersects(Features::OUTLINE);
        let is_known = is_unclipped && draw.key.topology == Topology::Triangles && !is_outline;
        is_known.then_some(Self { draw, triangles: list.batches[draw.batch].primitive().triangles(), points })
    }

    /// Its triangles, but for those that the adapter is sure to cull.
    fn faces(&self, region: Region) -> Vec<Face> {
        let key = self.draw.key;
        let has_holes = key.is_see_through() || key.features.intersects(Features::MASK | Features::OPAQUE_PART);
        let mut faces = Vec::with_capacity(self.triangles.len());
        for &indices in self.triangles {
            let corners = indices.map(|index| self.points[index as usize]);
            let area = self.area(corners);
            if !key.culled || area >= -SLIVER * extent(corners) {
                let is_solid = area > 0.0 && !has_holes;
                faces.push(Face { indices, triangle: Triangle::new(corners, region), is_solid });
            }
        }
        faces
    }

    /// Twice a triangle's area in pixels, which is negative for a back face.
    fn area(&self, [a, b, c]: [Vec3A; 3]) -> f32 {
        let clockwise = (b - a).truncate().perp_dot((c - a).truncate());
        if self.draw.key.reflected { clockwise } else { -clockwise }
    }
}

/// The width and the height of a triangle together, in pixels.
fn extent([a, b, c]: [Vec3A; 3]) -> f32 {
    (a.max(b).max(c) - a.min(b).min(c)).truncate().element_sum()
}
