//! The skin of the head, the trunk and the legs as one coarse mesh. It bends as the drawn skin does, which the solids do not.

use std::collections::{BTreeSet, HashMap};

use glam::{BVec3A, Vec3, Vec3A};
use indexmap::IndexMap;

use super::flesh;
use super::part::Pieces;
use super::probe::{Patch, Probe};
use crate::asset::Asset;
use crate::base::math::{Bounds, key_of};
use crate::base::spatial::distance;
use crate::body::anatomy::Anatomy;

/// In heights: one vertex stands for all those of its part in a cell of this size.
const CELL: f32 = 0.03;
/// Of the six rays from a point inside, this many may leave through the holes where the arms are, or under a hem.
const MOST_ESCAPES: u32 = 2;

#[derive(Debug)]
pub(crate) struct CoarseSkin {
    pub vertices: Patch,
    triangles: Vec<[usize; 3]>,
}

impl CoarseSkin {
    /// `None` for a body without a mesh.
    pub(super) fn new(asset: &Asset, anatomy: &Anatomy) -> Option<Self> {
        let pieces = Pieces::new(asset, anatomy)?;
        let mut flesh = flesh::of_pieces(asset, anatomy, &pieces);
        let mut parts = pieces.all.iter().map(|piece| piece.part);
        flesh.retain(|_| parts.next().is_some_and(|part| part.is_obstacle()));

        let mut cells = IndexMap::<_, Probe>::new();
        let mut places = HashMap::new();
        for (piece, flesh) in flesh.iter().enumerate() {
            for &vertex in &flesh.vertices {
                let cell = (vertex.point / (CELL * anatomy.height)).floor();
                let entry = cells.entry((piece, key_of(cell)));
                places.entry(key_of(vertex.point)).or_insert(entry.index());
                entry.or_insert(vertex);
            }
        }
        let mut triangles = BTreeSet::new();
        for triangle in flesh.iter().flat_map(|flesh| &flesh.triangles) {
            let [Some(&a), Some(&b), Some(&c)] = triangle.map(|corner| places.get(&key_of(corner))) else { continue };
            if a != b && b != c && c != a {
                triangles.insert([a, b, c].min([b, c, a]).min([c, a, b]));
            }
        }
        let vertices = Patch::new(pieces.all[0].bone, cells.into_values().collect())?;
        Some(Self { vertices, triangles: triangles.into_iter().collect() })
    }

    /// How near the nearest of some points is to it, or `reach` if none is nearer. `posed` says where its vertices are.
    pub fn gap(&self, posed: impl Iterator<Item = Vec3>, points: &[Vec3], reach: f32) -> f32 {
        let posed: Vec<Vec3> = posed.collect();
        let bounds = Bounds::of(points.iter().copied());
        let mut gap = reach;
        for corners in self.triangles.iter().map(|triangle| triangle.map(|corner| posed[corner])) {
            let Bounds { min, max } = Bounds::of(corners);
            let is_near = |low: Vec3, high: Vec3, gap: f32| {
                overlaps([min - gap, max + gap].map(Vec3A::from), [low.into(), high.into()]).all()
            };
            if !is_near(bounds.min, bounds.max, gap) {
                continue;
            }
            for &point in points {
                if is_near(point, point, gap) {
                    gap = gap.min(distance(point, corners));
                }
            }
        }
        gap
    }

    /// Whether any of some points is more than `depth` under it. `posed` says where its vertices are.
    pub fn covers_any(&self, posed: impl Iterator<Item = Vec3>, points: &[Vec3], depth: f32) -> bool {
        let posed: Vec<Vec3A> = posed.map(Vec3A::from).collect();
        let bounds = Bounds::of(points.iter().copied());
        let around = [bounds.min - depth, bounds.max + depth].map(Vec3A::from);
        let mut in_line = Vec::new();
        for &[a, b, c] in &self.triangles {
            let corners = [posed[a], posed[b], posed[c]];
            let extent = [corners[0].min(corners[1]).min(corners[2]), corners[0].max(corners[1]).max(corners[2])];
            if is_in_line(extent, around) {
                in_line.push((extent, corners));
            }
        }
        points.iter().any(|&point| is_under(&in_line, point.into(), depth))
    }
}

/// The least and the greatest corner of a box.
type Extent = [Vec3A; 2];

fn overlaps([low, high]: Extent, [other_low, other_high]: Extent) -> BVec3A {
    low.cmple(other_high) & high.cmpge(other_low)
}

/// Whether a line along some axis goes through both boxes.
fn is_in_line(one: Extent, other: Extent) -> bool {
    let axes = overlaps(one, other).bitmask();
    axes & axes.wrapping_sub(1) != 0
}

/// A ray from inside leaves more often than it enters, also where parts overlap. One goes each way along each axis.
fn is_under(triangles: &[(Extent, [Vec3A; 3])], point: Vec3A, depth: f32) -> bool {
    let mut forwards = Vec3A::ZERO;
    let mut backwards = Vec3A::ZERO;
    for (_, [a, b, c]) in triangles.iter().filter(|(extent, _)| is_in_line(*extent, [point; 2])) {
        let [a, b, c] = [a - point, b - point, c - point];
        // Seen along an axis, the point lies within the triangle if it is on the same side of all three edges.
        let [ab, bc, ca] = [a.cross(b), b.cross(c), c.cross(a)];
        let leaves = a.dot(bc).signum();
        let [ab, bc, ca] = [ab * leaves, bc * leaves, ca * leaves];
        forwards += Vec3A::select(ab.min(bc).min(ca).cmpgt(Vec3A::ZERO), Vec3A::splat(leaves), Vec3A::ZERO);
        backwards += Vec3A::select(ab.max(bc).max(ca).cmplt(Vec3A::ZERO), Vec3A::splat(leaves), Vec3A::ZERO);
    }
    let escapes = |balances: Vec3A| balances.cmpeq(Vec3A::ZERO).bitmask().count_ones();
    let is_near = |&(extent, corners): &(Extent, [Vec3A; 3])| {
        overlaps(extent, [point - depth, point + depth]).all()
            && distance(point.into(), corners.map(Vec3::from)) < depth
    };
    escapes(forwards) + escapes(backwards) <= MOST_ESCAPES && !triangles.iter().any(is_near)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::spatial::convex_hull;

    #[test]
    fn a_point_is_under_a_tube_that_is_open_at_both_ends_once_it_is_deep_enough() {
        let corners = Bounds { min: Vec3::splat(-1.0), max: Vec3::ONE }.corners();
        let mut sides = convex_hull(&corners).unwrap();
        sides.retain(|[a, b, c]| a.y != b.y || b.y != c.y);
        let place = |corner: Vec3| corners.iter().position(|&other| other == corner).unwrap();
        let tube = CoarseSkin {
            vertices: Patch::rigid(crate::asset::NodeId::new(0), corners).unwrap(),
            triangles: sides.iter().map(|triangle| triangle.map(place)).collect(),
        };
        let covers = |x: f32, y: f32| tube.covers_any(corners.into_iter(), &[Vec3::new(x, y, 0.13)], 0.1);
        assert!(covers(0.85, 0.3) && covers(-0.2, -0.9));
        assert!(!covers(0.95, 0.3) && !covers(1.5, 0.3) && !covers(0.2, 1.5));
    }
}
