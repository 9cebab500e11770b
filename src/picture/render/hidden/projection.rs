//! Where in a picture the vertices of its meshes fall.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::depth_map::{DEPTH_ROUNDING, Region};
use crate::base::math::Bounds;
use crate::picture::render::{Batch, DrawList, Slot, Target};

/// With more vertices than this in a batch, skinning them again would take longer than it saves.
const MOST_VERTICES: usize = 100_000;
const MOST_INDICES: usize = 6 * MOST_VERTICES;
/// An adapter rounds a vertex to this many steps in a pixel.
const SUBPIXELS: f32 = 256.0;
/// How far a vertex here may be from the adapter's, in pixels.
const PIXEL_ROUNDING: f32 = 0.125;
/// Up to this many pixels from the picture's corner, a float still holds every step of a pixel.
const FARTHEST_PIXEL: f32 = 32_768.0;

/// The vertices of a draw list: x and y in pixels from the picture's top left, and z as the depth buffer has it.
pub(super) struct Projection {
    /// For each batch, if they are quickly found.
    pub batches: Vec<Option<Vec<Vec3A>>>,
    /// The pixels that they may cover.
    pub region: Region,
}

impl Projection {
    pub fn new(list: &DrawList, target: &Target) -> Self {
        let size = UVec2::from(target.size);
        let projected = |batch: &Batch| if is_quick(batch) { project(list, batch, size.as_vec2()) } else { None };
        let batches: Vec<_> = list.batches.iter().map(projected).collect();
        let covered = Bounds::of(batches.iter().flatten().flatten().map(|&point| point.into()));
        Self { batches, region: Region::around(covered, size) }
    }
}

/// Whether a batch is small and no crowd, and has neither morph targets nor dual quaternions.
fn is_quick(batch: &Batch) -> bool {
    let primitive = batch.primitive();
    let skin = primitive.influences.as_ref().filter(|_| batch.skinned);
    let has_duals = skin.is_some_and(|skin| !skin.dual_quaternion.is_empty());
    let has_morphs = primitive.targets.iter().any(|target| !target.vertices.is_empty());
    let is_small = primitive.positions.len() <= MOST_VERTICES && primitive.indices.len() <= MOST_INDICES;
    is_small && batch.instances.len() == 1 && !has_duals && !has_morphs
}

/// `None` for a batch that reaches behind the eye, or whose numbers are so large that the adapter may find other places.
fn project(list: &DrawList, batch: &Batch, size: Vec2) -> Option<Vec<Vec3A>> {
    let primitive = batch.primitive();
    let skin = primitive.influences.as_ref().filter(|_| batch.skinned);
    let joints = skin.map_or(1, |skin| skin.joints_needed);
    let clip_from_world = list.viewpoint.clip_from_world;
    let world_from_mesh = |&[x, y, z]: &Slot| Mat4::from_cols(x, y, z, Vec4::W).transpose();
    let largest_position = primitive.positions.iter().map(|position| position.abs()).fold(Vec3::ZERO, Vec3::max);
    let mut points = Vec::with_capacity(primitive.positions.len());
    let instance = list.instances[batch.instances.start as usize];
    let slots = list.slots.get(instance.matrices as usize..)?.get(..joints)?;
    let matrices: Vec<Mat4> = slots.iter().map(|slot| clip_from_world * world_from_mesh(slot)).collect();
    let largest_in_world = slots.iter().map(|slot| world_from_mesh(slot).abs() * largest_position.extend(1.0));
    let nearest = nearest_exact(clip_from_world, largest_in_world.fold(Vec4::ZERO, Vec4::max), size);
    for (vertex, position) in primitive.positions.iter().enumerate() {
        let pulled = |(joint, weight): (usize, f32)| matrices[joint] * position.extend(1.0) * weight;
        let clip = skin.map_or_else(|| pulled((0, 1.0)), |skin| skin.of(vertex).map(pulled).sum());
        let pixel = in_pixels(clip.xy() / clip.w, size);
        let is_exact = clip.is_finite() && clip.w > nearest && pixel.abs().max_element() < FARTHEST_PIXEL;
        if !is_exact {
            return None;
        }
        let snapped = (Vec3A::from(pixel.extend(0.0)) * SUBPIXELS).round() / SUBPIXELS;
        points.push(snapped.with_z(clip.z / clip.w));
    }
    Some(points)
}

/// The w from which on rounding stays within its limits, for a point whose world coordinates may be this large.
fn nearest_exact(clip_from_world: Mat4, largest: Vec4, size: Vec2) -> f32 {
    let rounding = clip_from_world.abs() * largest * f32::EPSILON;
    let for_pixels = ((rounding.xy() + rounding.w) * size / 2.0).max_element() / PIXEL_ROUNDING;
    let for_depth = (rounding.z + rounding.w) / DEPTH_ROUNDING;
    for_pixels.max(for_depth)
}

/// `point` is from -1 to 1 across a picture of this size, with +Y up.
fn in_pixels(point: Vec2, size: Vec2) -> Vec2 {
    (Vec2::new(point.x, -point.y) + 1.0) / 2.0 * size
}
