//! How deep the arms are in the body, in any pose.

use std::cell::LazyCell;

use glam::Vec3;

use crate::anim::compose::World;
use crate::base::math::{inverse, percentile};
use crate::base::spatial::Cloud;
use crate::body::anatomy::{Bearer, CoarseSkin, Patch, Side, Solid, Solids};
use crate::body::posture::{Physique, Posture};

/// A forearm or a hand is as deep as this share of its skin is. A fingertip that sinks in does not show.
const VISIBLE_SHARE: f32 = 0.3;
/// One that has this share of its skin at the second share of that depth has vanished, and that shows as much.
const VANISHED: [f32; 2] = [0.6, 0.5];
/// In heights: a point that is deeper than this under the skin is buried.
const BURIED: f32 = 0.008;
/// Skin that has drifted from its solid may be this share of the drift further out elsewhere.
const UNEVEN_DRIFT: f32 = 1.0;

/// Whether any of a forearm or a hand lies under the body's skin. The solids tell where that may be, and the skin decides.
pub(crate) fn is_buried(body: &Physique, posture: &Posture, side: Side) -> bool {
    let least = BURIED * body.height();
    let mut suspects = Vec::new();
    for limb in body.solids().reaching_parts(side) {
        let mut cloud = LazyCell::new(|| Cloud::of(body.skin(posture, limb)));
        let middle = body.carried(posture, limb.bone, limb.centre);
        for solid in body.solids().all.iter().filter(|solid| solid.part.is_obstacle()) {
            let Some(drift) = body.drift(posture, solid, middle, limb.loose_radius()) else { continue };
            let uncarrier = body.uncarrier(posture, solid.patch.bone);
            let mut face = solid.face_at(uncarrier.transform_point3(middle));
            // Skin that draws back at one place may not at the next.
            let bulge = drift.dot(face.normal).max(0.0) + UNEVEN_DRIFT * drift.length();
            let reach = bulge - least;
            if face.distance(uncarrier.transform_point3(middle)) > limb.loose_radius() + reach {
                continue;
            }
            cloud.restart();
            while let Some(point) = cloud.take_nearest(face.before(uncarrier), reach) {
                let standing = uncarrier.transform_point3(point);
                face = solid.face_at(standing);
                suspects.extend((face.distance(standing) < reach).then_some(point));
            }
        }
    }
    let is_under = |skin: &CoarseSkin| skin.covers_any(body.skin(posture, &skin.vertices), &suspects, least);
    !suspects.is_empty() && body.solids().coarse_skin(body.asset(), body.anatomy()).is_none_or(is_under)
}

/// How far a hand is from the body's skin, or `reach` if it is further. `None` for a body without a mesh.
pub(crate) fn hovering(body: &Physique, posture: &Posture, side: Side, reach: f32) -> Option<f32> {
    let skin = body.solids().coarse_skin(body.asset(), body.anatomy())?;
    let hand: Vec<Vec3> = body.skin(posture, body.solids().patch(Bearer::Hand(side))?).collect();
    Some(skin.gap(body.skin(posture, &skin.vertices), &hand, reach))
}

/// A forearm or a hand inside the head, the neck, the trunk or a leg.
pub(crate) struct Clipping<'a> {
    pub limb: &'a Patch,
    pub solid: &'a Solid,
    /// In the world.
    pub depth: f32,
    pub place: Vec3,
}

/// The deeper of an arm's two parts, if that is deeper than `least` or has vanished in the body.
pub(crate) fn clipping<'a>(solids: &'a Solids, world: &World, side: Side, least: f32) -> Option<Clipping<'a>> {
    let shallow = VANISHED[1] * least;
    let of_limb = |limb: &'a Patch| {
        let points: Vec<Vec3> = limb.probes.iter().map(|probe| solids.position(world, probe)).collect();
        let mut depths = vec![0.0_f32; points.len()];
        let mut deepest: Option<Clipping> = None;
        for solid in solids.all.iter().filter(|solid| solid.part.is_obstacle()) {
            let world_from_upright = solids.world_from_upright(world, solid.patch.bone);
            let Some(upright_from_world) = inverse(world_from_upright) else { continue };
            let scale = world_from_upright.matrix3.determinant().abs().cbrt();
            let middle = upright_from_world.transform_point3(points.iter().sum::<Vec3>() / points.len() as f32);
            let drift = solid.drift(middle, |probe| upright_from_world.transform_point3(solids.position(world, probe)));
            for (&place, known) in points.iter().zip(&mut depths) {
                let depth =
                    solid.depth_under_skin(upright_from_world.transform_point3(place) - drift, shallow / scale) * scale;
                *known = known.max(depth);
                if depth > deepest.as_ref().map_or(shallow, |deepest| deepest.depth) {
                    deepest = Some(Clipping { limb, solid, depth, place });
                }
            }
        }
        let has_vanished = percentile(depths.iter().copied(), 1.0 - VANISHED[0])? > shallow;
        let depth = percentile(depths, 1.0 - VISIBLE_SHARE).filter(|&depth| depth > least || has_vanished)?;
        Some(Clipping { depth, ..deepest? })
    };
    solids.reaching_parts(side).filter_map(of_limb).max_by(|a, b| a.depth.total_cmp(&b.depth))
}
