//! Convex hulls, kept as the planes of their faces so that the depth of a point is quick to find.

use glam::{Affine3A, Vec3, Vec4};

use super::{Triangle, to_parry};

/// Of faces whose normals have a cosine above this, the largest stands for all. A ball grows by a hundredth or two.
const SAME_PLANE: f32 = 0.97;

/// The points for which `normal · point` is `offset`. The normal has unit length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The plane that a rigid motion takes to this one.
    #[inline]
    pub fn before(self, motion: Affine3A) -> Self {
        let normal = motion.matrix3.transpose_mul_vec3(self.normal);
        Self { normal, offset: -self.distance(motion.translation.into()) }
    }

    /// Negative behind it.
    #[inline]
    pub fn distance(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

/// Planes, four to a group, so that four distances are worked out at once.
#[derive(Debug)]
pub(crate) struct Planes {
    planes: Vec<Plane>,
    /// The normals' x, y and z, and the offsets.
    groups: Vec<[Vec4; 4]>,
}

impl Planes {
    pub fn new(planes: Vec<Plane>) -> Self {
        let group = |four: &[Plane]| {
            let lanes = [0, 1, 2, 3].map(|lane| four[lane.min(four.len() - 1)]);
            [0, 1, 2, 3].map(|part| Vec4::from(lanes.map(|plane| plane.normal.extend(plane.offset)[part])))
        };
        Self { groups: planes.chunks(4).map(group).collect(), planes }
    }

    /// The plane that a point is farthest in front of, or least far behind. `None` if there are no planes.
    #[inline]
    pub fn outermost(&self, point: Vec3) -> Option<Plane> {
        let last = self.planes.last()?;
        let mut farthest = Vec4::NEG_INFINITY;
        let mut places = Vec4::ZERO;
        let mut next = Vec4::new(0.0, 1.0, 2.0, 3.0);
        for &[x, y, z, offsets] in &self.groups {
            let distances = x * point.x + y * point.y + z * point.z - offsets;
            places = places.max(Vec4::select(distances.cmpgt(farthest), next, Vec4::ZERO));
            farthest = distances.max(farthest);
            next += 4.0;
        }
        let is_farthest = farthest.cmpeq(Vec4::splat(farthest.max_element()));
        let place = Vec4::select(is_farthest, places, Vec4::ZERO).max_element();
        Some(*self.planes.get(place as usize).unwrap_or(last))
    }

    /// How far a ray from a point behind all the planes goes until it leaves them.
    pub fn way_out(&self, from: Vec3, direction: Vec3) -> f32 {
        let ahead = self.planes.iter().filter(|plane| plane.normal.dot(direction) > 0.0);
        ahead.map(|plane| -plane.distance(from) / plane.normal.dot(direction)).fold(f32::INFINITY, f32::min)
    }
}

/// The faces of the least convex solid around some points. `None` if they enclose nothing.
pub(crate) fn convex_hull(points: &[Vec3]) -> Option<Vec<Triangle>> {
    let converted: Vec<_> = points.iter().map(|&point| to_parry(point)).collect();
    let (corners, faces) = parry3d::transformation::try_convex_hull(&converted).ok()?;
    let corner = |index: u32| Vec3::from_array(corners[index as usize].to_array());
    let triangles: Vec<Triangle> = faces.into_iter().map(|face| face.map(corner)).collect();
    let inside = *points.first()?;
    let volume: f32 = triangles.iter().map(|&[a, b, c]| (a - inside).dot((b - inside).cross(c - inside))).sum();
    let area: f32 = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length()).sum();
    (volume > 1e-4 * area * area.sqrt()).then_some(triangles)
}

/// Planes that enclose a convex solid: those of its faces, without the ones that nearly repeat another.
pub(crate) fn planes_of(faces: &[Triangle]) -> Vec<Plane> {
    let mut planes: Vec<Plane> = Vec::new();
    let area = |&[a, b, c]: &Triangle| (b - a).cross(c - a).length();
    let mut largest_first = faces.to_vec();
    largest_first.sort_by(|a, b| area(b).total_cmp(&area(a)));
    for [a, b, c] in largest_first {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        if planes.iter().all(|plane| plane.normal.dot(normal) < SAME_PLANE) {
            // A sliver's normal is inexact, so its plane is moved out until it cuts nothing off.
            let offset = faces.as_flattened().iter().map(|corner| normal.dot(*corner)).fold(f32::MIN, f32::max);
            planes.push(Plane { normal, offset });
        }
    }
    planes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::Bounds;

    #[test]
    fn a_box_has_six_planes_and_a_point_leaves_by_the_nearest() {
        let corners = Bounds { min: Vec3::ZERO, max: Vec3::new(1.0, 2.0, 3.0) }.corners();
        let planes = planes_of(&convex_hull(&corners).unwrap());
        assert_eq!(planes.len(), 6);
        let planes = Planes::new(planes);
        let point = Vec3::new(0.5, 1.8, 1.0);
        let nearest = planes.outermost(point).unwrap();
        assert!(nearest.normal.abs_diff_eq(Vec3::Y, 1e-5) && (nearest.distance(point) + 0.2).abs() < 1e-5);
        assert!((planes.way_out(point, Vec3::Z) - 2.0).abs() < 1e-5);
    }

    #[test]
    fn a_point_is_as_far_from_a_plane_before_a_motion_as_after_it() {
        let motion = Affine3A::from_rotation_translation(glam::Quat::from_rotation_z(0.7), Vec3::new(1.0, 2.0, 3.0));
        let plane = Plane::through(Vec3::ONE, Vec3::new(0.6, 0.0, 0.8));
        let point = Vec3::new(-2.0, 0.5, 4.0);
        assert!((plane.before(motion).distance(point) - plane.distance(motion.transform_point3(point))).abs() < 1e-5);
    }

    #[test]
    fn a_sheet_encloses_nothing() {
        assert!(convex_hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y]).is_none());
    }
}
