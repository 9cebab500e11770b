//! Which triangle of one version of a mesh is which of the other.
//!
//! Exporters put vertices and triangles in any order, and split seams as they like. A triangle is therefore known by
//! where its corners are, and all else is compared corner by corner.

use std::cell::OnceCell;

use glam::Vec3;

use super::Versions;
use super::geometry::Geometry;
use crate::base::math::Bounds;
use crate::base::spatial::{self, Surface, Triangle};

/// The cosine of the angle, 10°, within which normals are the same. Blender stores its normals coarsely.
const SAME_NORMAL: f32 = 0.985;
/// Half a texel of a texture that is 1024 wide.
pub(super) const SAME_UV: f32 = 5e-4;
/// Colours are often stored in bytes.
const SAME_COLOUR: f32 = 0.02;
/// So are weights: this share of a vertex's weight must stay on the same bones.
const SAME_WEIGHTS: f32 = 0.99;
/// Of triangles that lie in one place, so many are searched for the best match.
const MOST_CANDIDATES: usize = 256;
/// The ways to lay the corners of one triangle on those of another. The last three turn it over.
const LAYINGS: [[usize; 3]; 6] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [2, 1, 0], [1, 0, 2]];

/// What can differ at a corner that has stayed in its place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Attribute {
    Normal,
    Uv,
    Colour,
    Weights,
}

impl Attribute {
    pub const ALL: [Self; 4] = [Self::Normal, Self::Uv, Self::Colour, Self::Weights];
}

/// One triangle in both versions.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub triangle: Versions<usize>,
    pub corners: [Versions<usize>; 3],
    pub is_turned_over: bool,
}

/// Why one match is worse than another. The first field decides.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Cost {
    mismatches: usize,
    distance: f32,
}

/// One version, with its triangles sorted for searching once that is needed.
pub(super) struct Side<'a> {
    pub geometry: &'a Geometry,
    surface: OnceCell<Surface>,
}

impl Side<'_> {
    pub fn surface(&self) -> &Surface {
        let triangles = || (0..self.geometry.triangles.len()).map(|index| self.geometry.triangle(index)).collect();
        self.surface.get_or_init(|| Surface::new(triangles()))
    }
}

pub(super) struct Overlap<'a> {
    pub sides: Versions<Side<'a>>,
    pub matches: Vec<Match>,
    /// The triangles that the other version lacks.
    pub alone: Versions<Vec<usize>>,
    tolerance: f32,
    rounding: f32,
}

impl<'a> Overlap<'a> {
    /// Corners within `tolerance` are in one place. `rounding` is the distance that exporters stay below.
    pub fn new(geometries: Versions<&'a Geometry>, tolerance: f32, rounding: f32) -> Self {
        let mut overlap = Self {
            sides: geometries.map(|geometry| Side { geometry, surface: OnceCell::new() }),
            matches: Vec::new(),
            alone: geometries.map(|_| Vec::new()),
            tolerance,
            rounding,
        };
        let mut is_matched = vec![false; geometries.new.triangles.len()];
        for old in 0..geometries.old.triangles.len() {
            let corners = geometries.old.triangle(old);
            match overlap.search(old, corners, &overlap.sides.new, |new| Versions { old, new }) {
                Some(found) => {
                    is_matched[found.triangle.new] = true;
                    overlap.matches.push(found);
                }
                None => overlap.alone.old.push(old),
            }
        }
        for new in (0..is_matched.len()).filter(|&new| !is_matched[new]) {
            let corners = geometries.new.triangle(new);
            match overlap.search(new, corners, &overlap.sides.old, |old| Versions { old, new }) {
                Some(found) => overlap.matches.push(found),
                None => overlap.alone.new.push(new),
            }
        }
        overlap
    }

    pub fn geometries(&self) -> Versions<&'a Geometry> {
        self.sides.as_ref().map(|side| side.geometry)
    }

    /// The best match on the `other` side for the triangle that has this place in its own list.
    fn search(
        &self,
        place: usize,
        corners: Triangle,
        other: &Side,
        paired: impl Fn(usize) -> Versions<usize>,
    ) -> Option<Match> {
        let same_place = (place < other.geometry.triangles.len()).then(|| self.lay(paired(place))).flatten();
        if let Some((Cost { mismatches: 0, .. }, found)) = same_place {
            return Some(found);
        }
        let surface = other.surface();
        let middle = corners.into_iter().sum::<Vec3>() / 3.0;
        let nearest = surface.nearest(middle, self.tolerance + self.rounding);
        let around = |point: Vec3| surface.near(Bounds { min: point - self.rounding, max: point + self.rounding });
        let candidates = nearest.map(|nearest| around(nearest.point)).unwrap_or_default();
        let laid = candidates.into_iter().filter_map(|candidate| self.lay(paired(candidate))).take(MOST_CANDIDATES);
        laid.chain(same_place).reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|(_, found)| found)
    }

    /// The best way to lay one triangle on another, if their corners meet.
    fn lay(&self, triangle: Versions<usize>) -> Option<(Cost, Match)> {
        let Versions { old, new } = self.geometries();
        let mut best = None::<(Cost, Match)>;
        for (index, laying) in LAYINGS.into_iter().enumerate() {
            let corners: [Versions<usize>; 3] = std::array::from_fn(|corner| Versions {
                old: old.triangles[triangle.old][corner],
                new: new.triangles[triangle.new][laying[corner]],
            });
            let apart =
                corners.map(|corner| old.vertices[corner.old].position.distance(new.vertices[corner.new].position));
            if apart.iter().any(|&apart| apart > self.tolerance) {
                continue;
            }
            let is_turned_over = index >= 3 && !self.is_sliver(old.triangle(triangle.old));
            let found = Match { triangle, corners, is_turned_over };
            let mut mismatches = usize::from(is_turned_over);
            for corner in corners {
                mismatches += Attribute::ALL.into_iter().filter(|&kind| self.differs(kind, &found, corner)).count();
                let morphing = old.vertices[corner.old].morphing.distance(new.vertices[corner.new].morphing);
                mismatches += usize::from(morphing > self.tolerance);
            }
            let cost = Cost { mismatches, distance: apart.into_iter().sum() };
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, found));
            }
        }
        best
    }

    /// Whether a triangle is too thin to have a front. Exporters drop such triangles, or turn them either way.
    pub fn is_sliver(&self, triangle @ [a, b, c]: Triangle) -> bool {
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        spatial::normal(triangle).length() <= longest * self.rounding
    }

    /// The normals that a corner is shaded with.
    pub fn normals(&self, found: &Match, corner: Versions<usize>) -> Versions<Vec3> {
        let normal = |geometry: &Geometry, vertex: usize, triangle: usize| {
            let flat = || spatial::normal(geometry.triangle(triangle)).normalize_or_zero();
            geometry.vertices[vertex].normal.unwrap_or_else(flat)
        };
        let Versions { old, new } = self.geometries();
        Versions { old: normal(old, corner.old, found.triangle.old), new: normal(new, corner.new, found.triangle.new) }
    }

    pub fn differs(&self, attribute: Attribute, found: &Match, corner: Versions<usize>) -> bool {
        let geometries = self.geometries();
        let Versions { old, new } = geometries.with(corner, |geometry, vertex| &geometry.vertices[vertex]);
        match attribute {
            Attribute::Normal => {
                let normals = self.normals(found, corner);
                normals.old.dot(normals.new) < SAME_NORMAL
                    && !self.is_sliver(geometries.old.triangle(found.triangle.old))
            }
            Attribute::Uv => old
                .uvs
                .iter()
                .zip(new.uvs)
                .any(|(old, new)| !old.unwrap_or_default().abs_diff_eq(new.unwrap_or_default(), SAME_UV)),
            Attribute::Colour => !old.colour.abs_diff_eq(new.colour, SAME_COLOUR),
            Attribute::Weights => {
                let Versions { old, new } = geometries.with(corner, Geometry::influences);
                let mut kept = 0.0;
                for influence in old {
                    let same = new.iter().filter(|other| other.bone == influence.bone);
                    kept += influence.weight.min(same.map(|other| other.weight).sum());
                }
                kept < SAME_WEIGHTS && !(old.is_empty() && new.is_empty())
            }
        }
    }
}
