//! What each garment covers at rest.
//!
//! Each layer is probed at its vertices, and in the middle of its large faces. A probe is *covered* if a garment stops
//! a cone of rays about its normal, or would if the probe did not stand out through it.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::Vec3;
use rayon::prelude::*;

use super::dressing::Dressed;
use super::layers::{BODY, Layers, PosedLayers};
use crate::asset::Asset;
use crate::base::math::Ray;
use crate::base::spatial::{self, Hit};

// Lengths are shares of the character's height.

/// Skin is hidden only under a garment that is this near, and can poke through one as far away as a wide skirt.
pub(super) const SNUG: f32 = 0.05;
const LOOSE: f32 = 0.2;
/// Rays start this far off their own surface, and this far under a garment.
pub(super) const LIFT: f32 = 5e-5;
const UNDER: f32 = 1e-3;
/// A face with a larger area than the square of this is probed in its middle too.
const LARGE_FACE: f32 = 0.015;

/// Added to each normal. A garment that was made from the skin has its corners and edges straight above the skin's,
/// where a ray could slip between its triangles.
const ASKEW: Vec3 = Vec3::new(0.007, 0.011, 0.005);

/// Rays around a direction, as their angle from it in degrees and their number. Near a hem, some escape.
type Cone = &'static [(f32, usize)];
const NARROW_CONE: Cone = &[(30.0, 6)];
const WIDE_CONE: Cone = &[(30.0, 6), (60.0, 6), (78.0, 8)];
/// One ray may slip through a seam.
const MOST_ESCAPES: usize = 1;

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Point(usize),
    MiddleOf(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    pub place: Place,
    /// One of the faces that it is on.
    pub face: usize,
    /// How much of its layer it stands for.
    pub area: f32,
}

/// A point of a garment that lies over a probe, or under one that pokes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Covering {
    pub face: usize,
    pub point: Vec3,
    pub distance: f32,
    pub is_sunk: bool,
}

/// A probe, with what covers it at rest.
#[derive(Clone, Debug)]
pub(super) struct Covered {
    pub probe: Probe,
    /// A garment that is deeper than this under it is on the far side of the limb.
    pub deepest: f32,
    /// At least one, and first the one that covers it best.
    pub coverings: Vec<Covering>,
    /// Whether it cannot be seen from any side, or could not if it did not poke.
    pub is_enclosed: bool,
}

pub(crate) struct Cover<'a> {
    pub(super) layers: Layers<'a>,
    pub(super) rest: PosedLayers,
    /// For each layer, which others are outside it.
    is_outside: Vec<Vec<bool>>,
    pub(super) covered: Vec<Covered>,
    pub(super) bare: Vec<Probe>,
    pub(super) height: f32,
}

impl<'a> Cover<'a> {
    /// `asset` is the dressed model's, with or without its covered faces. `is_hidden` is for each node.
    pub fn new(dressed: &Dressed, asset: &'a Asset, is_hidden: &'a [bool], height: f32) -> Self {
        let model = &dressed.model;
        let layers = Layers::new(asset, is_hidden, &dressed.garments, &model.rest);
        let rest = layers.posed(&model.rest_pose, &model.rest);
        let mut cover = Self { layers, rest, is_outside: Vec::new(), covered: Vec::new(), bare: Vec::new(), height };
        let probes = cover.probes();
        cover.is_outside = cover.order_layers(&probes, dressed.garments.len() + 1);
        let tried: Vec<Option<Covered>> = probes.par_iter().map(|&probe| cover.try_probe(probe)).collect();
        for (probe, covered) in probes.into_iter().zip(tried) {
            match covered {
                Some(covered) => cover.covered.push(covered),
                None => cover.bare.push(probe),
            }
        }
        cover
    }

    /// Whether a face is of an opaque garment that belongs over a probe.
    pub(super) fn covers(&self, face: usize, probe: Probe) -> bool {
        let face = &self.layers.faces[face];
        face.is_opaque && self.is_outside[self.layer(probe)][face.layer]
    }

    /// Where a probe is among the points of a pose.
    pub(super) fn position(&self, points: &[Vec3], probe: Probe) -> Vec3 {
        match probe.place {
            Place::Point(point) => points[point],
            Place::MiddleOf(face) => self.layers.corners(points, face).iter().sum::<Vec3>() / 3.0,
        }
    }

    /// The ray along a probe's normal. `None` where its faces have collapsed.
    pub(super) fn outwards(&self, posed: &PosedLayers, probe: Probe) -> Option<Ray> {
        let normal = match probe.place {
            Place::Point(point) => posed.normals[point],
            Place::MiddleOf(face) => spatial::normal(posed.surface.triangles()[face]),
        };
        let direction = (normal.try_normalize()? + ASKEW).normalize();
        Some(Ray { origin: self.position(&posed.points, probe) + direction * LIFT * self.height, direction })
    }

    fn layer(&self, probe: Probe) -> usize {
        self.layers.faces[probe.face].layer
    }

    fn probes(&self) -> Vec<Probe> {
        let mut at_points = BTreeMap::new();
        let mut in_middles = Vec::new();
        for (face, &triangle) in self.rest.surface.triangles().iter().enumerate() {
            let mut area = spatial::normal(triangle).length() / 2.0;
            if area > (LARGE_FACE * self.height).powi(2) {
                area /= 2.0;
                in_middles.push(Probe { place: Place::MiddleOf(face), face, area });
            }
            for corner in self.layers.faces[face].corners {
                let probe = at_points.entry(corner).or_insert(Probe { place: Place::Point(corner), face, area: 0.0 });
                probe.area += area / 3.0;
            }
        }
        at_points.into_values().chain(in_middles).collect()
    }

    /// Every garment is outside the body. Of two garments, the outer has more of the other on its inner side.
    fn order_layers(&self, probes: &[Probe], count: usize) -> Vec<Vec<bool>> {
        let surface = &self.rest.surface;
        let mut area_under = vec![vec![0.0; count]; count];
        for &probe in probes.iter().filter(|&&probe| self.layer(probe) != BODY) {
            let Some(ray) = self.outwards(&self.rest, probe) else { continue };
            let is_inner_side = |face: usize| spatial::normal(surface.triangles()[face]).dot(ray.direction) > 0.0;
            let ends_it = |face: usize| self.layers.faces[face].layer == BODY || is_inner_side(face);
            if let Some(hit) = surface.cast_among(ray, SNUG * self.height, ends_it) {
                area_under[self.layer(probe)][self.layers.faces[hit.triangle].layer] += probe.area;
            }
        }
        let is_outside = |inner: usize, outer: usize| {
            outer != BODY && (inner == BODY || area_under[inner][outer] > area_under[outer][inner])
        };
        (0..count).map(|inner| (0..count).map(|outer| is_outside(inner, outer)).collect()).collect()
    }

    fn try_probe(&self, probe: Probe) -> Option<Covered> {
        if !self.is_outside[self.layer(probe)].contains(&true) {
            return None;
        }
        let outwards = self.outwards(&self.rest, probe)?;
        let is_of_own_layer = |face: usize| self.layers.faces[face].layer == self.layer(probe);
        let inside = Ray { origin: outwards.at(-2.0 * LIFT * self.height), direction: -outwards.direction };
        let far_side = self.rest.surface.cast_among(inside, 2.0 * SNUG * self.height, is_of_own_layer);
        let deepest = far_side.map_or(SNUG * self.height, |hit| hit.distance / 2.0);

        let mut coverings = self.coverings(probe, outwards, deepest);
        let is_within = |covering: &Covering, cone: Cone| self.is_within(probe, outwards, covering, cone);
        let enclosing = coverings.iter().position(|it| it.distance < SNUG * self.height && is_within(it, WIDE_CONE));
        let best = enclosing.or_else(|| coverings.iter().position(|it| is_within(it, NARROW_CONE)))?;
        coverings.swap(0, best);
        Some(Covered { probe, deepest, coverings, is_enclosed: enclosing.is_some() })
    }

    /// What might cover a probe: the garment ahead of it and each one beneath it, nearest first, and then the nearest
    /// in any direction. A heel stands out behind its shoe, and an inner thigh faces the other thigh.
    fn coverings(&self, probe: Probe, outwards: Ray, deepest: f32) -> Vec<Covering> {
        let surface = &self.rest.surface;
        let covers = |face: usize| self.covers(face, probe);
        let along = |ray: Ray, hit: Hit, is_sunk: bool| Covering {
            face: hit.triangle,
            point: ray.at(hit.distance),
            distance: hit.distance,
            is_sunk,
        };
        let mut found = Vec::new();
        found.extend(surface.cast_among(outwards, LOOSE * self.height, covers).map(|hit| along(outwards, hit, false)));
        let inwards = Ray { direction: -outwards.direction, ..outwards };
        if surface.cast_among(inwards, deepest, covers).is_some() {
            let beneath =
                surface.hits(inwards).into_iter().filter(|hit| hit.distance < deepest && covers(hit.triangle));
            found.extend(beneath.map(|hit| along(inwards, hit, true)));
        }
        found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        if let Some((face, nearest)) = surface.nearest_among(outwards.origin, SNUG * self.height, covers) {
            let is_sunk = (outwards.origin - nearest.point).dot(outwards.direction) > 0.0;
            // What lies further behind may be beside the limb, as trousers are beside a hanging hand.
            if !is_sunk || nearest.distance < deepest.min(SNUG / 2.0 * self.height) {
                found.push(Covering { face, point: nearest.point, distance: nearest.distance, is_sunk });
            }
        }
        found
    }

    /// Whether nearly all rays of a cone are stopped, and a good part of them by a garment.
    fn is_within(&self, probe: Probe, outwards: Ray, covering: &Covering, cone: Cone) -> bool {
        let mut axis = outwards;
        if covering.is_sunk {
            // What pokes is judged from just under its garment, where it would be if it did not.
            axis.direction = (outwards.origin - covering.point).normalize_or(outwards.direction);
            axis.origin = covering.point - axis.direction * UNDER * self.height;
        }
        let stops =
            |face: usize| if covering.is_sunk { self.covers(face, probe) } else { self.layers.faces[face].is_opaque };
        let (x, y) = axis.direction.any_orthonormal_pair();
        let mut escapes = 0;
        let mut by_garments = 0;
        for &(degrees, count) in cone {
            let (sine, cosine) = degrees.to_radians().sin_cos();
            for step in 0..count {
                let (across, along) = (TAU * step as f32 / count as f32).sin_cos();
                let ray = Ray { direction: axis.direction * cosine + (x * along + y * across) * sine, ..axis };
                match self.rest.surface.cast_among(ray, 2.0 * LOOSE * self.height, stops) {
                    Some(hit) => by_garments += usize::from(self.covers(hit.triangle, probe)),
                    None if escapes == MOST_ESCAPES => return false,
                    None => escapes += 1,
                }
            }
        }
        4 * by_garments >= cone.iter().map(|&(_, count)| count).sum::<usize>()
    }
}
