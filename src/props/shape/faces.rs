//! A prop's triangles, with what its file says of each.

use glam::{Mat3, Vec3};

use crate::base::math::Bounds;

pub(super) type Triangle = [Vec3; 3];

/// What the name of a mesh or a bone says that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The weapon, or a piece of it.
    Weapon,
    Scabbard,
    Magazine,
    String,
    /// Something that comes with a prop and is not held with it: a bullet, a quiver, a stand.
    Extra,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tag {
    /// The same number for the triangles of one mesh that one bone moves.
    pub source: usize,
    pub purpose: Option<Purpose>,
    pub is_see_through: bool,
}

/// There is a tag for each triangle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Faces {
    pub triangles: Vec<Triangle>,
    pub tags: Vec<Tag>,
}

impl Faces {
    /// Those at some places.
    pub fn among(&self, places: &[usize]) -> Self {
        Self { triangles: self.triangles_at(places), tags: places.iter().map(|&place| self.tags[place]).collect() }
    }

    pub fn triangles_at(&self, places: &[usize]) -> Vec<Triangle> {
        places.iter().map(|&place| self.triangles[place]).collect()
    }

    /// The places of those that are named for a purpose.
    pub(super) fn named(&self, purpose: Purpose) -> Vec<usize> {
        (0..self.tags.len()).filter(|&place| self.tags[place].purpose == Some(purpose)).collect()
    }
}

pub(crate) fn area(triangle: &Triangle) -> f64 {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).length() / 2.0
}

/// The box around triangles, along the axes of `frame`.
pub(super) fn bounds(triangles: &[Triangle], frame: Mat3) -> Bounds {
    let into_frame = frame.transpose();
    Bounds::of(triangles.as_flattened().iter().map(|&corner| into_frame * corner))
}

/// What lies of some triangles within a box, whose sides may be infinitely far.
pub(super) fn clipped(triangles: &[Triangle], within: Bounds) -> Vec<Triangle> {
    let mut kept = Vec::new();
    for triangle in triangles {
        let around = Bounds::of(*triangle);
        if around.min.cmpgt(within.max).any() || around.max.cmplt(within.min).any() {
            continue;
        }
        let mut polygon = triangle.to_vec();
        for axis in 0..3 {
            if around.min[axis] < within.min[axis] {
                polygon = cut(&polygon, |corner| corner[axis] - within.min[axis]);
            }
            if around.max[axis] > within.max[axis] {
                polygon = cut(&polygon, |corner| within.max[axis] - corner[axis]);
            }
        }
        kept.extend((2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]));
    }
    kept
}

/// The piece of a convex polygon in which `height` is not negative.
fn cut(polygon: &[Vec3], height: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(&height);
        if start >= 0.0 {
            kept.push(from);
        }
        if (start < 0.0) != (end < 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}
