//! A prop's triangles in a space that does not depend on how its author placed, turned or scaled it.

use glam::{Affine3A, DMat3, DVec3, Mat3, UVec3, Vec3};

pub(super) type Triangle = [Vec3; 3];

/// Parts that are within one cell of a grid this fine count as touching.
const TOUCH_CELLS: usize = 40;
/// A loose part this near to the box of the largest is an ornament of it, such as a floating gem.
const ORNAMENT_REACH: Vec3 = Vec3::new(0.2, 0.02, 0.02);
/// Other loose parts are not worth a doubt if they have less than this share of the surface.
const CRUMBS: f32 = 0.03;

/// Centred, with its principal axes along X, Y and Z from the longest to the thinnest, and one unit long.
pub(super) struct Solid {
    pub triangles: Vec<Triangle>,
    pub model_from_solid: Affine3A,
    /// Whether the model holds more than one thing, such as a sword beside its sheath. Only the largest is kept.
    pub had_company: bool,
}

impl Solid {
    /// `None` if the triangles have no area.
    pub fn new(triangles: &[Triangle]) -> Option<Self> {
        let is_real = |triangle: &Triangle| triangle.iter().all(|corner| corner.is_finite()) && area(triangle) > 0.0;
        let whole = Self::upright(triangles.iter().copied().filter(is_real).collect())?;
        let surface = |part: &[Triangle]| part.iter().map(area).sum::<f64>() as f32;
        let mut parts = whole.parts();
        parts.sort_by(|a, b| surface(a).total_cmp(&surface(b)));
        let mut kept = parts.pop()?;
        let main = Self::upright(kept.clone())?;
        let [min, max] = main.bounds(Mat3::IDENTITY);
        let main_from_whole = main.model_from_solid.inverse();
        for part in parts {
            let middle =
                main_from_whole.transform_point3(part.as_flattened().iter().sum::<Vec3>() / (3 * part.len()) as f32);
            if middle.clamp(min - ORNAMENT_REACH, max + ORNAMENT_REACH) == middle {
                kept.extend(part);
            }
        }
        let had_company = surface(&kept) < (1.0 - CRUMBS) * surface(&whole.triangles);
        let alone = Self::upright(kept)?;
        Some(Self { model_from_solid: whole.model_from_solid * alone.model_from_solid, had_company, ..alone })
    }

    fn upright(mut triangles: Vec<Triangle>) -> Option<Self> {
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
        is_usable.then_some(Self { triangles, model_from_solid, had_company: false })
    }

    /// The corners of the box around it, along the axes of `frame`.
    pub fn bounds(&self, frame: Mat3) -> [Vec3; 2] {
        let corners = self.triangles.iter().flatten().map(|&corner| frame.transpose() * corner);
        corners.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], corner| [min.min(corner), max.max(corner)])
    }

    /// The corners that lie furthest out along the principal axes and their diagonals, in the model's space.
    pub fn outermost(&self) -> Vec<Vec3> {
        let corners = self.triangles.as_flattened();
        let directions = (0..27).map(|n| UVec3::new(n % 3, n / 3 % 3, n / 9).as_vec3() - 1.0);
        let furthest = directions.filter_map(|way| corners.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))));
        furthest.map(|&corner| self.model_from_solid.transform_point3(corner)).collect()
    }

    /// The triangles in groups that do not touch one another.
    fn parts(&self) -> Vec<Vec<Triangle>> {
        let [min, max] = self.bounds(Mat3::IDENTITY);
        let cell = (max - min).max_element() / TOUCH_CELLS as f32;
        // An empty border spares the flood a test for the edge.
        let side = TOUCH_CELLS as u32 + 3;
        let strides = UVec3::new(1, side, side * side);
        let index = |point: Vec3| (((point - min) / cell).as_uvec3() + 1).dot(strides) as usize;
        let mut is_filled = vec![false; side.pow(3) as usize];
        for &[a, b, c] in &self.triangles {
            let steps = (a.distance(b).max(a.distance(c)) / cell).ceil().max(1.0) as usize;
            for i in 0..=steps {
                for j in 0..=steps - i {
                    let point = a + ((b - a) * i as f32 + (c - a) * j as f32) / steps as f32;
                    is_filled[index(point.clamp(min, max))] = true;
                }
            }
        }
        let block: Vec<usize> = (0..27).map(|n| UVec3::new(n % 3, n / 3 % 3, n / 9).dot(strides) as usize).collect();
        let mut part_of = vec![None; is_filled.len()];
        let mut parts: Vec<Vec<Triangle>> = Vec::new();
        for triangle in &self.triangles {
            let start = index(triangle[0]);
            let part = part_of[start].unwrap_or(parts.len());
            if part == parts.len() {
                parts.push(Vec::new());
                let mut open = vec![start];
                while let Some(at) = open.pop() {
                    if is_filled[at] && part_of[at].is_none() {
                        part_of[at] = Some(part);
                        open.extend(block.iter().map(|step| at + step - strides.element_sum() as usize));
                    }
                }
            }
            parts[part].push(*triangle);
        }
        parts
    }
}

fn area(triangle: &Triangle) -> f64 {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).length() / 2.0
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
