//! Measuring a prop around its handle.

use glam::Vec3;

use crate::base::math::Ray;
use crate::base::spatial::Surface;
use crate::props::shape::PropShape;

/// A prop as it is understood, with its triangles. Both are in the prop's model.
#[derive(Clone, Copy)]
pub(crate) struct Held<'a> {
    pub shape: &'a PropShape,
    pub surface: &'a Surface,
}

impl Held<'_> {
    /// How far the skin of the handle is from a point of its centre line, in a direction.
    pub(super) fn radius(&self, centre: Vec3, direction: Vec3) -> f32 {
        // The ray comes from outside, since a tang or a magazine may lie within the handle.
        let start = self.shape.girth;
        let ray = Ray { origin: centre + direction * start, direction: -direction };
        let depth = self.surface.cast(ray, 0.0).map(|hit| start - hit.distance);
        depth.filter(|&depth| depth > 0.1 * start).unwrap_or(start / 2.0)
    }

    /// How far ahead of a point a shield's face is. It is negative if that is behind, and `None` beyond the rim.
    pub(super) fn face_ahead(&self, point: Vec3) -> Option<f32> {
        let PropShape { front, length, .. } = *self.shape;
        let hit = self.surface.cast(Ray { origin: point + front * length, direction: -front }, 0.0)?;
        Some(length - hit.distance)
    }

    /// The least and the greatest that the prop reaches along a direction from its grip.
    pub fn extent(&self, direction: Vec3) -> [f32; 2] {
        let places = self.surface.triangles().iter().flatten().map(|&corner| (corner - self.shape.grip).dot(direction));
        places.fold([0.0; 2], |[least, most], place| [least.min(place), most.max(place)])
    }
}
