//! Taking a thing around the body, where its straight way would go through.

use std::f32::consts::PI;

use glam::Vec3;

use crate::anim::compose::World;
use crate::base::math::{Stretch, inverse};
use crate::body::posture::Physique;

/// The shares of the way at which the thing is tried.
const SHARES: [f32; 5] = [0.15, 0.3, 0.5, 0.7, 0.85];
/// In heights: how deep it may press into the body, and by how much its way is bent at a time.
const LEEWAY: f32 = 0.01;
const STEP: f32 = 0.01;
const MOST_STEPS: usize = 40;

/// How far a thing is from the straight line between two places, at a share of the way. `points_at` gives its points
/// at any share of that line. All is in the world.
pub(crate) fn way_around(
    body: &Physique,
    world: &World,
    [from, to]: [Vec3; 2],
    points_at: impl Fn(f32) -> Vec<Vec3>,
    share: f32,
) -> Vec3 {
    let solids = body.solids();
    let ahead = solids.world_from_upright(world, body.hips).transform_vector3(Vec3::Z) * body.height();
    let spine = Stretch { low: world.position(body.hips), high: world.position(body.chest()) };
    let middle = from.midpoint(to);
    // From hip to hip the line goes through the spine, and then the way is in front.
    let aside = (middle - spine.nearest(middle) + 0.05 * ahead).reject_from_normalized((to - from).normalize_or_zero());
    let step = aside.normalize_or_zero() * STEP * ahead.length();
    let arch = |share: f32| (PI * share).sin().max(0.0).sqrt();

    let obstacles = solids.all.iter().filter(|solid| solid.part.is_obstacle());
    let obstacles: Vec<_> =
        obstacles.filter_map(|it| Some((it, inverse(solids.world_from_upright(world, it.patch.bone))?))).collect();
    let is_inside = |point: Vec3| {
        obstacles.iter().any(|(solid, upright_from_world)| {
            let point = upright_from_world.transform_point3(point);
            point.distance(solid.patch.centre) < solid.patch.radius
                && solid.face_at(point).distance(point) < -LEEWAY * body.height()
        })
    };
    let tried = SHARES.map(|share| (arch(share), points_at(share)));
    let is_clear = |&steps: &usize| {
        tried.iter().all(|(arch, points)| !points.iter().any(|&point| is_inside(point + step * steps as f32 * arch)))
    };
    step * (0..MOST_STEPS).find(is_clear).unwrap_or(0) as f32 * arch(share)
}
