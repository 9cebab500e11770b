//! Mugs, lanterns, buckets and cases, which have a loop for a handle, and things that have no handle at all.

use glam::{Mat3, Vec2, Vec3};

use super::evidence::{Evidence, Reading, largest, mean, median, vote, vote_on_ratio};
use super::faces::bounds;
use super::relief::{Hole, Relief};
use super::solid::Solid;
use super::{Doubt, Kind, PropShape};
use crate::base::math::{Bounds, Stretch};

/// What a prop scores that is simply held around its middle. Any other reading must do better.
const NO_HANDLE: f32 = 0.2;
/// The opening of a handle that takes a hand, in metres.
const OPENING: f32 = 0.085;

/// The prop as held by the outer rim of each opening in this view.
pub(super) fn read(solid: &Solid, view: &Relief, holes: &[Hole]) -> Vec<Reading> {
    let area = view.area();
    let body = view.filled().map(|(point, depth)| point * depth.thickness()).sum::<Vec2>()
        / view.filled().map(|(_, depth)| depth.thickness()).sum::<f32>().max(1e-6);
    let body_thickness = median(view.filled().map(|(_, depth)| depth.thickness()));
    let length = view.size.max_element();
    let mut largest_first: Vec<&Hole> = holes.iter().collect();
    largest_first.sort_by(|a, b| b.area.total_cmp(&a.area));
    let reading = |hole: &Hole| {
        // The view follows the body's straight edges, so the handle is on one of its four sides.
        let offset = (hole.centre - body) / view.size.truncate();
        let side = offset.abs().max_position();
        let outwards = Vec2::AXES[side] * offset[side].signum();
        let inner = (0..400).map(|step| hole.centre + outwards * view.cell.x * step as f32);
        let inner = inner.take_while(|&point| view.at(point).is_none()).last()? + outwards * view.cell.x;
        let width = view.reach(inner, outwards);
        let centre = inner + outwards * width / 2.0;
        let thickness = view.at(centre)?.thickness().max(0.2 * width);
        let opening = hole.size[1 - side];
        let beyond = largest(view.filled().map(|(point, _)| (point - centre).dot(outwards)));

        let mut evidence = Evidence::default();
        evidence.usually(2.0, vote_on_ratio(body_thickness / thickness, 1.2, 3.0));
        evidence.usually(1.0, vote_on_ratio(opening / width, 0.8, 2.5));
        evidence.usually(1.0, vote(area / (view.size.x * view.size.y), 0.3, 0.55));
        evidence.usually(1.0, vote(offset[1 - side].abs(), 0.25, 0.08));
        evidence.always(vote(beyond / length, 0.2, 0.08));
        evidence.always(vote_on_ratio(body_thickness / thickness, 1.0, 1.8));
        evidence.always(vote(body_thickness / length, 0.06, 0.16));
        evidence.always(vote(view.size.x.min(view.size.y) / length, 0.2, 0.4));
        evidence.always(vote(hole.area / area, 0.0, 0.003));

        let along = view.frame * outwards.perp().extend(0.0);
        let front = view.frame * -outwards.extend(0.0);
        let mouth = open_end(solid, along, front);
        let is_cup = mouth.abs() > 0.2;
        let half = along * opening / 2.0 * if is_cup { mouth.signum() } else { 1.0 };
        let shape = PropShape {
            girth: (width * thickness).sqrt(),
            length,
            life_size: (OPENING * length / opening).clamp(0.12, if is_cup { 0.17 } else { 0.45 }),
            is_reversible: !is_cup,
            ..PropShape::held_by(Kind::Other, Stretch::around(view.inside(centre), half), front)
        };
        Some(Reading::new(shape, &evidence))
    };
    largest_first.into_iter().take(6).filter_map(reading).collect()
}

/// How much deeper one can see into the prop from the end at `axis` than from the other, as a share of its height.
fn open_end(solid: &Solid, axis: Vec3, across: Vec3) -> f32 {
    let view = Relief::square(&solid.triangles, Mat3::from_cols(across, axis.cross(across), axis), 24);
    let middle = view.filled().filter(|(point, _)| point.length() < 0.22 * view.size.y);
    mean(middle.map(|(_, depth)| (view.min.z + view.size.z - depth.high) - (depth.low - view.min.z))) / view.size.z
}

/// A bottle, a book or a ball: the hand goes around the middle, with the thumb towards the narrower end.
pub(super) fn without_handle(solid: &Solid) -> Reading {
    let Bounds { min, max } = bounds(&solid.triangles, Mat3::IDENTITY);
    let size = max - min;
    let up = Vec3::X * (min.x + max.x).signum();
    let girth = size.z.max(0.02);
    // A hand takes a slab by its edge.
    let grip = Vec3::Y * (min.y + girth / 2.0).min(0.0);
    let shape = PropShape {
        girth,
        length: size.max_element(),
        life_size: (0.065 / girth).clamp(0.08, 0.35),
        doubt: Some(Doubt::Unfamiliar),
        ..PropShape::held_by(Kind::Other, Stretch::around(grip, up * 0.2), Vec3::Y)
    };
    Reading { shape, score: NO_HANDLE, exact: Default::default() }
}
