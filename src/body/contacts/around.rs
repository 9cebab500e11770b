//! Taking a thing around the body, where its straight way would go through.

use std::f32::consts::PI;

use glam::Vec3;

use crate::anim::compose::World;
use crate::base::math::{Stretch, inverse};
use crate::body::posture::Physique;

/// In heights: how deep it may press into the body, and by how much its way is bent at a time.
const LEEWAY: f32 = 0.01;
const STEP: f32 = 0.01;
const MOST_STEPS: usize = 40;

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
    /// The least that takes a thing clear in all glimpses, if one does. `ends` are those of its way in the middle one.
    pub fn find(body: &Physique, glimpses: &[Glimpse], [from, to]: [Vec3; 2]) -> Option<Self> {
        let world = &glimpses.get(glimpses.len() / 2)?.world;
        let of_hips = body.solids().world_from_upright(world, body.hips);
        let ahead = of_hips.transform_vector3(Vec3::Z) * body.height();
        let spine = Stretch { low: world.position(body.hips), high: world.position(body.chest()) };
        let middle = from.midpoint(to);
        // From hip to hip the line goes through the spine, and then the way is in front.
        let aside = middle - spine.nearest(middle) + 0.05 * ahead;
        let aside = aside.reject_from_normalized((to - from).normalize_or_zero());
        let step = inverse(of_hips)?.transform_vector3(aside).normalize_or_zero() * STEP * body.height();
        let mut detours = (0..MOST_STEPS).map(|steps| Self { widest: step * steps as f32 });
        detours.find(|detour| !glimpses.iter().any(|glimpse| detour.is_buried(body, glimpse)))
    }

    /// How far it takes the thing from its straight way, in the world.
    pub fn shift(self, body: &Physique, world: &World, share: f32) -> Vec3 {
        let arch = (PI * share).sin().max(0.0).sqrt();
        body.solids().world_from_upright(world, body.hips).transform_vector3(self.widest * arch)
    }

    fn is_buried(self, body: &Physique, Glimpse { world, points, share }: &Glimpse) -> bool {
        let shift = self.shift(body, world, *share);
        body.solids().all.iter().filter(|solid| solid.part.is_obstacle()).any(|solid| {
            let Some(unposed) = inverse(body.solids().world_from_upright(world, solid.patch.bone)) else {
                return false;
            };
            points.iter().map(|&point| unposed.transform_point3(point + shift)).any(|point| {
                point.distance(solid.patch.centre) < solid.patch.radius
                    && solid.face_at(point).distance(point) < -LEEWAY * body.height()
            })
        })
    }
}
