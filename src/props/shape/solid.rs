//! A prop's triangles in a space that does not depend on how its author placed, turned or scaled it.

use glam::{Affine3A, DMat3, DVec3, Mat3, UVec3, Vec3};

use super::faces::{Triangle, area, bounds};
use crate::base::math::{Bounds, Stretch};

/// Centred, with its principal axes along X, Y and Z from the longest to the thinnest, and one unit long.
pub(super) struct Solid {
    pub triangles: Vec<Triangle>,
    pub model_from_solid: Affine3A,
}

impl Solid {
    /// `None` if the triangles have no area.
    pub fn new(triangles: &[Triangle]) -> Option<Self> {
        let is_real = |triangle: &Triangle| triangle.iter().all(|corner| corner.is_finite()) && area(triangle) > 0.0;
        let mut triangles: Vec<Triangle> = triangles.iter().copied().filter(is_real).collect();
        let first = triangles.first()?[0].as_dvec3();
        let mut total = 0.0;
        let mut sum = DVec3::ZERO;
        let mut moments = DMat3::ZERO;
        let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
        for triangle in &triangles {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - first);
            let weight = area(triangle);
            total += weight;
            sum += (a + b + c) * (weight / 3.0);
            moments += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (weight / 12.0);
        }
        let centre = sum / total;
        let axes = eigenvectors(moments * total.recip() - outer(centre));
        let local = |corner: Vec3| axes.transpose() * (corner.as_dvec3() - first - centre);
        let along = triangles.iter().flatten().map(|&corner| local(corner).x);
        let length = along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min);
        for corner in triangles.as_flattened_mut() {
            *corner = (local(*corner) / length).as_vec3();
        }
        let model_from_solid = Affine3A::from_mat3_translation((axes * length).as_mat3(), (first + centre).as_vec3());
        let is_usable = model_from_solid.is_finite() && length as f32 >= f32::MIN_POSITIVE;
        is_usable.then_some(Self { triangles, model_from_solid })
    }

    /// The line through its middle from end to end, in the model's space.
    pub fn axis(&self) -> Stretch {
        let Bounds { min, max } = bounds(&self.triangles, Mat3::IDENTITY);
        Stretch { low: Vec3::X * min.x, high: Vec3::X * max.x }.transformed(self.model_from_solid)
    }

    /// The corners that lie furthest out along the principal axes and their diagonals, in the model's space.
    pub fn outermost(&self) -> Vec<Vec3> {
        let corners = self.triangles.as_flattened();
        let directions = (0..27).map(|n| UVec3::new(n % 3, n / 3 % 3, n / 9).as_vec3() - 1.0);
        let furthest = directions.filter_map(|way| corners.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))));
        furthest.map(|&corner| self.model_from_solid.transform_point3(corner)).collect()
    }
}

/// The eigenvectors of a symmetric matrix as a rotation, that of the largest eigenvalue first, by Jacobi's method.
fn eigenvectors(mut matrix: DMat3) -> DMat3 {
    let mut axes = DMat3::IDENTITY;
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(24) {
        let angle = 0.5 * (2.0 * matrix.col(p)[q]).atan2(matrix.col(p)[p] - matrix.col(q)[q]);
        let turn = DMat3::from_axis_angle(DVec3::AXES[p].cross(DVec3::AXES[q]), angle);
        matrix = turn.transpose() * matrix * turn;
        axes *= turn;
    }
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| matrix.col(b)[b].total_cmp(&matrix.col(a)[a]));
    let [long, middle, _] = order.map(|index| axes.col(index));
    DMat3::from_cols(long, middle, long.cross(middle))
}
