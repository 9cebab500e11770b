//! Mugs, lanterns, buckets and cases, which have a loop for a handle, and things that have no handle at all.

use glam::{Mat3, Vec2, Vec3};

use super::faces::bounds;
use super::features::{Candidate, Features, largest, mean, median};
use super::profile::{Profile, Section, Zone};
use super::relief::{Hole, Relief};
use super::solid::Solid;
use super::{Doubt, Kind, PropShape};
use crate::base::math::{Bounds, Stretch};

/// How broad a bottle or a phone is, and the tube of an electric torch, in metres.
const BODY_BREADTH: f32 = 0.068;
const TUBE_BREADTH: f32 = 0.036;
/// The opening of a handle that takes a hand, in metres.
const OPENING: f32 = 0.085;

/// The prop as held by the outer rim of each opening in this view.
pub(super) fn read(solid: &Solid, view: &Relief, holes: &[Hole]) -> Vec<Candidate> {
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

        let mut features = Features::of("loop");
        features.ratio("body_over_handle", body_thickness / thickness);
        features.ratio("opening", opening / width);
        features.add("fullness", area / (view.size.x * view.size.y));
        features.add("off_centre", offset[1 - side].abs());
        features.add("beyond", beyond / length);
        features.ratio("body_thickness", body_thickness / length);
        features.ratio("stoutness", view.size.x.min(view.size.y) / length);
        features.ratio("hole", hole.area / area);

        let along = view.frame * outwards.perp().extend(0.0);
        let front = view.frame * -outwards.extend(0.0);
        let mouth = open_end(solid, along, front);
        let is_cup = mouth.abs() > 0.2;
        features.flag("is_cup", is_cup);
        let half = along * opening / 2.0 * if is_cup { mouth.signum() } else { 1.0 };
        let shape = PropShape {
            girth: (width * thickness).sqrt(),
            length,
            life_size: (OPENING * length / opening).clamp(0.12, if is_cup { 0.17 } else { 0.45 }),
            is_reversible: !is_cup,
            ..PropShape::held_by(Kind::Other, Stretch::around(view.inside(centre), half), front)
        };
        Some(Candidate { shape, features })
    };
    largest_first.into_iter().take(6).filter_map(reading).collect()
}

/// How much deeper one can see into the prop from the end at `axis` than from the other, as a share of its height.
fn open_end(solid: &Solid, axis: Vec3, across: Vec3) -> f32 {
    let view = Relief::square(&solid.triangles, Mat3::from_cols(across, axis.cross(across), axis), 24);
    let middle = view.filled().filter(|(point, _)| point.length() < 0.22 * view.size.y);
    mean(middle.map(|(_, depth)| (view.min.z + view.size.z - depth.high) - (depth.low - view.min.z))) / view.size.z
}

/// A bottle, a phone or an electric torch, held around `body`, with the thumb towards its neck, aerial or lamp.
pub(super) fn by_its_body(profile: &Profile, body: Zone) -> Candidate {
    let breadth = profile.typical(body, Section::breadth);
    let girth = profile.typical(body, Section::girth);
    let whole = Zone::new(0.0, 1.0);
    let broadest = profile.most(whole, Section::breadth);
    let top = Zone::new(0.85, 1.0);
    let mut features = Features::of("body");
    features.add("start", body.start);
    features.add("end", body.end);
    features.ratio("girth", girth);
    features.ratio("flatness", breadth / girth);
    features.ratio("broadest", broadest / breadth);
    features.ratio("top", profile.typical(top, Section::girth) / girth);
    features
        .ratio("top_flatness", profile.typical(top, |section| section.breadth() / section.girth()) * girth / breadth);
    features.ratio("foot", profile.typical(Zone::new(0.0, 0.06), Section::girth) / girth);
    features.add("in_pieces", profile.average(whole, |section| f32::from(section.pieces > 1)));

    let life_breadth = if broadest > 1.25 * breadth { TUBE_BREADTH } else { BODY_BREADTH };
    let shape = PropShape {
        girth: girth * profile.length,
        length: profile.length,
        life_size: (life_breadth / breadth).clamp(0.1, 0.35),
        tip: Some(profile.at(1.0).centre),
        ..PropShape::held_by(Kind::Other, profile.stretch(body.part(0.2, 0.8)), profile.across)
    };
    Candidate { shape, features }
}

/// A book, a ball or a stone: the hand goes around the middle, with the thumb towards the narrower end.
pub(super) fn without_handle(solid: &Solid) -> Candidate {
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
    let mut features = Features::of("lump");
    features.ratio("breadth", size.y);
    features.ratio("thickness", size.z);
    Candidate { shape, features }
}
