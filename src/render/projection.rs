//! Where in a picture the vertices of its meshes fall.

use glam::{Mat4, UVec2, Vec2, Vec3A, Vec4, Vec4Swizzles};

use super::region::Region;
use super::{Batch, DrawList, Slot};
use crate::math::Bounds;

/// With more vertices than this in a batch, skinning them again would take longer than it saves.
pub(super) const MOST_VERTICES: usize = 100_000;
/// An adapter rounds a vertex to this many steps in a pixel.
const SUBPIXELS: f32 = 256.0;

/// The vertices of a draw list: x and y in pixels from the picture's top left, and z as the depth buffer has it.
pub(super) struct Projection {
    /// For each batch, those of one instance after another, if they are of use and quickly found.
    pub batches: Vec<Option<Vec<Vec3A>>>,
    /// The pixels that they and the overlay may cover.
    pub region: Region,
    /// The pixels outside which only the backdrop is drawn: the region, or all if a batch has no vertices here.
    pub drawn: Region,
}

impl Projection {
    pub fn new(list: &DrawList, size: UVec2) -> Self {
        let may_be_complete = list.batches.iter().all(is_quick);
        let mut batches = Vec::new();
        for batch in &list.batches {
            // Hidden triangles are not looked for in a crowd, which matters only to the region.
            let is_wanted = may_be_complete || batch.instances.len() == 1 && is_quick(batch);
            batches.push(if is_wanted { project(list, batch, size.as_vec2()) } else { None });
        }
        let meshes = batches.iter().flatten().flatten().map(|&point| point.into());
        let overlay = list.overlay.iter().map(|corner| in_pixels(corner.position, size.as_vec2()).extend(0.0));
        let covered = Bounds::of(meshes.chain(overlay));
        let is_complete = may_be_complete && batches.iter().all(Option::is_some);
        let region = Region::around(covered, size);
        Self { batches, region, drawn: if is_complete { region } else { Region::whole(size) } }
    }
}

/// Whether a batch is small, and has neither morph targets nor dual quaternions.
fn is_quick(batch: &Batch) -> bool {
    let primitive = batch.primitive();
    let skin = primitive.influences.as_ref().filter(|_| batch.skinned);
    let has_duals = skin.is_some_and(|skin| !skin.dual_quaternion.is_empty());
    let has_morphs = primitive.targets.iter().any(|target| !target.vertices.is_empty());
    !has_duals && !has_morphs && primitive.positions.len() * batch.instances.len() <= MOST_VERTICES
}

/// `None` for a batch that reaches behind the eye.
fn project(list: &DrawList, batch: &Batch, size: Vec2) -> Option<Vec<Vec3A>> {
    let primitive = batch.primitive();
    let skin = primitive.influences.as_ref().filter(|_| batch.skinned);
    let joints = skin.map_or(1, |skin| skin.joints_needed);
    let clip_from_slot =
        |&[x, y, z]: &Slot| list.viewpoint.clip_from_world * Mat4::from_cols(x, y, z, Vec4::W).transpose();
    let mut points = Vec::with_capacity(primitive.positions.len() * batch.instances.len());
    for instance in &list.instances[batch.instances.start as usize..batch.instances.end as usize] {
        let slots = list.slots.get(instance.matrices as usize..)?.get(..joints)?;
        let matrices: Vec<Mat4> = slots.iter().map(clip_from_slot).collect();
        for (vertex, position) in primitive.positions.iter().enumerate() {
            let pulled = |(joint, weight): (usize, f32)| matrices[joint] * position.extend(1.0) * weight;
            let clip = skin.map_or_else(|| pulled((0, 1.0)), |skin| skin.of(vertex).map(pulled).sum());
            let point = Some(clip.xyz() / clip.w).filter(|point| clip.w > 0.0 && point.is_finite())?;
            let pixel = in_pixels(point.truncate(), size);
            let snapped = (Vec3A::from(pixel.extend(0.0)) * SUBPIXELS).round() / SUBPIXELS;
            points.push(snapped.with_z(point.z));
        }
    }
    Some(points)
}

/// `point` is from -1 to 1 across a picture of this size, with +Y up.
fn in_pixels(point: Vec2, size: Vec2) -> Vec2 {
    (Vec2::new(point.x, -point.y) + 1.0) / 2.0 * size
}
