//! Taking a thing around the body, where its straight way would go through.

use std::f32::consts::PI;

use glam::Vec3;

use crate::anim::compose::World;
use crate::base::math::{Stretch, inverse};
use crate::body::posture::Physique;

/// In heights: how deep it may press into the body, and by how much its way is bent at a time.
const LEEWAY: f32 = 0.003;
const STEP: f32 = 0.02;
const MOST_STEPS: usize = 35;
/// An arch goes away from the spine, or leans from there to any side by this slope.
const LEANING: f32 = 0.5;
/// In heights: by how much a step has to lessen the depth, where none takes the thing clear.
const WORTH_A_STEP: f32 = 0.002;

/// The body and the thing at one time of its straight way, in the world.
pub(crate) struct Glimpse {
    pub world: World,
    pub points: Vec<Vec3>,
    /// How much of the way it has come.
    pub share: f32,
}

/// An arch over a straight way, which turns with the hips.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detour {
    /// At its middle, on the standing body.
    widest: Vec3,
}

impl Detour {
    /// The least that takes a thing clear in all glimpses, or else the best. `ends` are those of its way in the middle one.
    pub fn find(body: &Physique, glimpses: &[Glimpse], [from, to]: [Vec3; 2]) -> Option<Self> {
        let world = &glimpses.get(glimpses.len() / 2)?.world;
        let of_hips = body.solids().world_from_upright(world, body.hips);
        let ahead = of_hips.transform_vector3(Vec3::Z) * body.height();
        let spine = Stretch { low: world.position(body.hips), high: world.position(body.chest()) };
        let middle = from.midpoint(to);
        // From hip to hip the line goes through the spine, and then the way is in front.
        let aside = middle - spine.nearest(middle) + 0.05 * ahead;
        let line = (to - from).normalize_or_zero();
        let aside = aside.reject_from_normalized(line).normalize_or_zero();
        let unposed = inverse(of_hips)?;
        let directions = [Vec3::ZERO, line, -line, line.cross(aside), aside.cross(line)]
            .map(|lean| unposed.transform_vector3(aside + LEANING * lean).normalize_or_zero());
        let mut best = (f32::INFINITY, None);
        for steps in 0..MOST_STEPS {
            for direction in directions {
                let detour = Self { widest: direction * STEP * body.height() * steps as f32 };
                let depth: f32 = glimpses.iter().map(|glimpse| detour.depth(body, glimpse)).sum();
                if depth == 0.0 {
                    return Some(detour);
                }
                let cost = depth + WORTH_A_STEP * body.height() * steps as f32;
                if cost < best.0 {
                    best = (cost, Some(detour));
                }
            }
        }
        best.1
    }

    /// How far it takes the thing from its straight way, in the world.
    pub fn shift(self, body: &Physique, world: &World, share: f32) -> Vec3 {
        let arch = (PI * share).sin().max(0.0).sqrt();
        body.solids().world_from_upright(world, body.hips).transform_vector3(self.widest * arch)
    }

    /// How much deeper in the body than it may be the thing is.
    fn depth(self, body: &Physique, Glimpse { world, points, share }: &Glimpse) -> f32 {
        let shift = self.shift(body, world, *share);
        let mut depth = 0.0_f32;
        for solid in body.solids().all.iter().filter(|solid| solid.part.is_obstacle()) {
            let Some(unposed) = inverse(body.solids().world_from_upright(world, solid.patch.bone)) else { continue };
            let standing = points.iter().map(|&point| unposed.transform_point3(point + shift));
            for point in standing.filter(|point| point.distance(solid.patch.centre) < solid.patch.radius) {
                depth = depth.max(-solid.face_at(point).distance(point) - LEEWAY * body.height());
            }
        }
        depth
    }
}
