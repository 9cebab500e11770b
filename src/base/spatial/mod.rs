//! Rays, nearest points and penetration against triangles.
//!
//! parry3d does the work. It has its own version of glam, so its types stay inside this module.

mod cloud;
mod hull;
mod penetration;
#[cfg(test)]
mod tests;

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::PointQuery;
use parry3d::query::details::local_ray_intersection_with_triangle;

pub(crate) use self::cloud::Cloud;
pub(crate) use self::hull::{Plane, Planes, convex_hull, planes_of};
pub(crate) use self::penetration::Penetration;
use crate::base::math::{Bounds, Ray, Stretch};

/// Each triangle's box is grown by this part of the surface's size, so that rounding loses no ray along its side.
const BOX_MARGIN: f32 = 1e-5;

/// Added to the axes when rays only count faces, so that they do not run along the edges of a model made of boxes.
const ASKEW: Vec3 = Vec3::new(0.013, 0.029, 0.007);

/// Three corners, anticlockwise seen from the front.
pub(crate) type Triangle = [Vec3; 3];

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// In lengths of the ray's direction.
    pub distance: f32,
    /// The triangle's place in its list.
    pub triangle: usize,
}

/// The point of a surface that is nearest to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    pub point: Vec3,
    pub distance: f32,
}

/// Triangles, sorted so that many questions about them are quick. They need not enclose anything.
#[derive(Clone, Debug)]
pub(crate) struct Surface {
    triangles: Vec<Triangle>,
    bounds: Bounds,
    tree: Bvh,
}

impl Surface {
    /// Triangles that are not finite keep their places in the list, and are never met.
    pub fn new(triangles: Vec<Triangle>) -> Self {
        let bounds = Bounds::of(triangles.as_flattened().iter().copied());
        let leaves: Vec<Aabb> = triangles.iter().map(|&triangle| leaf(triangle, bounds)).collect();
        Self { triangles, bounds, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves) }
    }

    /// Moves the triangles, which must be as many as before. They stay sorted as they were, which suits a skin.
    pub fn deform(&mut self, triangles: Vec<Triangle>) {
        self.bounds = Bounds::of(triangles.as_flattened().iter().copied());
        for (place, &triangle) in triangles.iter().enumerate() {
            self.tree.update_partially_if_present(leaf(triangle, self.bounds), place as u32, 0.0);
        }
        self.tree.refit_without_opt();
        self.triangles = triangles;
    }

    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Where a ray first meets either face of the surface, beyond the distance `past`.
    pub fn cast(&self, ray: Ray, past: f32) -> Option<Hit> {
        self.first_hit(ray, f32::MAX, |triangle| hit(ray, self.triangles[triangle]).filter(|&distance| distance > past))
    }

    /// Where a ray first meets one of the triangles that `counts` accepts by its place, within the distance `reach`.
    pub fn cast_among(&self, ray: Ray, reach: f32, counts: impl Fn(usize) -> bool) -> Option<Hit> {
        self.first_hit(ray, reach, |triangle| counts(triangle).then(|| hit(ray, self.triangles[triangle]))?)
    }

    pub fn is_crossed_by(&self, line: Stretch) -> bool {
        self.cast_among(Ray { origin: line.low, direction: line.direction() }, line.length(), |_| true).is_some()
    }

    fn first_hit(&self, ray: Ray, reach: f32, distance_to: impl Fn(usize) -> Option<f32>) -> Option<Hit> {
        let converted = to_parry_ray(ray);
        let (triangle, distance) = self.tree.find_best(
            reach,
            |node, nearest| node.cast_ray(&converted, nearest),
            |triangle, _| distance_to(triangle as usize),
        )?;
        Some(Hit { distance, triangle: triangle as usize })
    }

    /// Every place where a ray meets the surface, nearest first.
    pub fn hits(&self, ray: Ray) -> Vec<Hit> {
        let converted = to_parry_ray(ray);
        let mut hits = Vec::new();
        for triangle in self.tree.leaves(|node| node.cast_ray(&converted, f32::MAX) < f32::MAX) {
            let triangle = triangle as usize;
            hits.extend(hit(ray, self.triangles[triangle]).map(|distance| Hit { distance, triangle }));
        }
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }

    /// The nearest point of the surface, unless it is farther than `reach`, which may be infinite.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<Nearest> {
        self.nearest_among(point, reach, |_| true).map(|(_, nearest)| nearest)
    }

    /// The same among the triangles that `counts` accepts by their place, with the place of the one that it is on.
    pub fn nearest_among(&self, point: Vec3, reach: f32, counts: impl Fn(usize) -> bool) -> Option<(usize, Nearest)> {
        let converted = to_parry(point);
        let project = |triangle: u32, _| {
            let [a, b, c] = self.triangles[triangle as usize].map(to_parry);
            counts(triangle as usize)
                .then(|| parry3d::shape::Triangle::new(a, b, c).project_local_point(converted, true))
        };
        let (triangle, (distance, projection)) = self.tree.project_point(converted, reach, project)?;
        Some((triangle as usize, Nearest { point: projection.point.to_array().into(), distance }))
    }

    /// How far a point is from the surface. Infinite if there are no triangles.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.nearest(point, f32::INFINITY).map_or(f32::INFINITY, |nearest| nearest.distance)
    }

    /// Whether a point is inside. See [`is_inside`].
    pub fn encloses(&self, point: Vec3) -> bool {
        is_inside(point, |ray| self.hits(ray).into_iter().map(|hit| self.triangles[hit.triangle]))
    }

    /// The places in the list of the triangles whose boxes touch a box.
    pub fn near(&self, bounds: Bounds) -> Vec<usize> {
        let region = Aabb::new(to_parry(bounds.min), to_parry(bounds.max));
        self.tree.intersect_aabb(&region).map(|triangle| triangle as usize).collect()
    }

    /// A point where another triangle crosses the surface.
    pub fn crossing(&self, other: Triangle) -> Option<Vec3> {
        let [a, b, c] = other;
        if a.min(b).min(c).cmpgt(self.bounds.max).any() || a.max(b).max(c).cmplt(self.bounds.min).any() {
            return None;
        }
        let region = box_around(other);
        self.tree.intersect_aabb(&region).find_map(|own| crossing(self.triangles[own as usize], other))
    }
}

/// How far along a ray it meets either face of a triangle.
pub(crate) fn hit(ray: Ray, triangle: Triangle) -> Option<f32> {
    let [a, b, c] = triangle.map(to_parry);
    let (intersection, _) = local_ray_intersection_with_triangle(a, b, c, &to_parry_ray(ray))?;
    Some(intersection.time_of_impact).filter(|distance| distance.is_finite())
}

/// How far a point is from a triangle.
pub(crate) fn distance(point: Vec3, triangle: Triangle) -> f32 {
    let [a, b, c] = triangle.map(to_parry);
    parry3d::shape::Triangle::new(a, b, c).distance_to_local_point(to_parry(point), true)
}

/// Where a ray first meets any of these triangles. For a single ray this is quicker than making a [`Surface`].
pub(crate) fn cast_once(ray: Ray, triangles: impl IntoIterator<Item = Triangle>) -> Option<Hit> {
    let meet = |(triangle, corners)| Some(Hit { distance: hit(ray, corners)?, triangle });
    triangles.into_iter().enumerate().filter_map(meet).min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// Whether a point is inside a mesh, given the triangles that a ray meets.
///
/// A ray from inside leaves more often than it enters, also where closed pieces overlap. One ray of the six may
/// disagree, since a body is often open at the neck or the cuffs. A mesh that is inside out counts as well.
pub(crate) fn is_inside<T: IntoIterator<Item = Triangle>>(point: Vec3, met: impl Fn(Ray) -> T) -> bool {
    let mut escapes = 0;
    for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let direction = axis + ASKEW;
        let side = |triangle: Triangle| if normal(triangle).dot(direction) > 0.0 { 1 } else { -1 };
        let balance: i32 = met(Ray { origin: point, direction }).into_iter().map(side).sum();
        escapes += usize::from(balance == 0);
        if escapes > 1 {
            return false;
        }
    }
    true
}

/// Points out of a triangle's front, and is twice as long as its area.
pub(crate) fn normal([a, b, c]: Triangle) -> Vec3 {
    (b - a).cross(c - a)
}

/// A point where two triangles pass through each other.
fn crossing(a: Triangle, b: Triangle) -> Option<Vec3> {
    piercing(a, b).or_else(|| piercing(b, a))
}

/// Where an edge of one triangle passes through the face of another.
fn piercing(edges: Triangle, face: Triangle) -> Option<Vec3> {
    let up = normal(face);
    let is_above = edges.map(|corner| up.dot(corner - face[0]) > 0.0);
    [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(from, to)| is_above[from] != is_above[to]).find_map(|(from, to)| {
        let edge = Ray { origin: edges[from], direction: edges[to] - edges[from] };
        hit(edge, face).filter(|&distance| distance <= 1.0).map(|distance| edge.at(distance))
    })
}

/// The box by which a triangle of a surface with these bounds is found.
fn leaf(triangle: Triangle, bounds: Bounds) -> Aabb {
    match triangle.iter().all(|corner| corner.is_finite()) {
        true => box_around(triangle).loosened(BOX_MARGIN * bounds.size().max_element()),
        false => box_around([bounds.centre(); 3]),
    }
}

fn box_around([a, b, c]: Triangle) -> Aabb {
    Aabb::new(to_parry(a.min(b).min(c)), to_parry(a.max(b).max(c)))
}

fn to_parry(vector: Vec3) -> Vector {
    Vector::from_array(vector.to_array())
}

fn to_parry_ray(ray: Ray) -> parry3d::query::Ray {
    parry3d::query::Ray::new(to_parry(ray.origin), to_parry(ray.direction))
}
