//! Where covered skin shows through its garment: a ray along its normal escapes, and the garment lies just beneath it.

use std::collections::BTreeMap;

use glam::Vec3;

use super::cover::{Cover, LIFT, SNUG};
use super::layers::PosedLayers;
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::Ray;
use crate::base::spatial::{self, Hit};

/// What shows through one garment in a pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Poke {
    /// The garment's place among those that are worn.
    pub garment: usize,
    /// The mesh that stands out furthest, by how many metres, and where in the world.
    pub mesh_node: NodeId,
    pub depth: f32,
    pub place: Vec3,
    /// In square metres.
    pub area: f32,
}

/// Takes a [`Cover`] through the frames of a clip.
pub(crate) struct PokeFinder<'a> {
    cover: &'a Cover<'a>,
    posed: PosedLayers,
    /// For each covered probe, the face that was last over or under it. From one frame to the next it mostly still is.
    last_faces: Vec<usize>,
}

impl<'a> PokeFinder<'a> {
    pub fn new(cover: &'a Cover<'a>) -> Self {
        let last_faces = cover.covered.iter().map(|covered| covered.coverings[0].face).collect();
        Self { cover, posed: cover.rest.clone(), last_faces }
    }

    /// What shows through each garment by more than `least` metres in a pose.
    pub fn pokes(&mut self, pose: &Pose, world: &World, least: f32) -> Vec<Poke> {
        let cover = self.cover;
        cover.layers.repose(&mut self.posed, pose, world);
        let metres = world.root.matrix3.x_axis.length();
        let is_opaque = |face: usize| cover.layers.faces[face].is_opaque;
        let mut by_garment = BTreeMap::<usize, Poke>::new();
        for (number, covered) in cover.covered.iter().enumerate() {
            let Some(outwards) = cover.outwards(&self.posed, covered.probe) else { continue };
            let Some(beneath) = self.garment_beneath(number, outwards) else { continue };
            let depth = (beneath.distance - LIFT * cover.height) * metres;
            if depth <= least || self.posed.surface.cast_among(outwards, cover.height, is_opaque).is_some() {
                continue;
            }
            let poke = Poke {
                garment: cover.layers.faces[beneath.triangle].layer - 1,
                mesh_node: cover.layers.faces[covered.probe.face].node,
                place: world.root.transform_point3(outwards.origin),
                area: 0.0,
                depth,
            };
            let known = by_garment.entry(poke.garment).or_insert(poke);
            let area = known.area + covered.probe.area * metres * metres;
            *known = Poke { area, ..if depth > known.depth { poke } else { *known } };
        }
        by_garment.into_values().collect()
    }

    /// The garment's face just beneath a probe, unless one is known to lie over it.
    fn garment_beneath(&mut self, number: usize, outwards: Ray) -> Option<Hit> {
        let cover = self.cover;
        let covered = &cover.covered[number];
        let surface = &self.posed.surface;
        let last = self.last_faces[number];
        let triangle = surface.triangles()[last];
        if spatial::hit(outwards, triangle).is_some() {
            return None;
        }
        let inwards = Ray { direction: -outwards.direction, ..outwards };
        if let Some(distance) = spatial::hit(inwards, triangle).filter(|&distance| distance < covered.deepest) {
            return Some(Hit { distance, triangle: last });
        }
        let covers = |face: usize| cover.covers(face, covered.probe);
        let over = surface.cast_among(outwards, covered.coverings[0].distance + SNUG * cover.height, covers);
        let found = over.or_else(|| surface.cast_among(inwards, covered.deepest, covers))?;
        self.last_faces[number] = found.triangle;
        over.is_none().then_some(found)
    }
}
