//! The string of a bow or a crossbow: by name, or as a thin cord behind the limbs, even if it is of one piece with them.

use glam::Vec3;

use super::portion::Portion;
use super::shells::shells;
use crate::base::math::Stretch;
use crate::props::shape::faces::{Faces, Purpose};
use crate::props::shape::{Hold, PropShape};

// Lengths are shares of the span of the limbs.

/// A string is at most this thick and at least this long, and this far behind a bow's handle.
const THICKEST: f32 = 0.03;
const SHORTEST: f32 = 0.5;
const LEAST_BRACE: f32 = 0.04;

/// `faces` are those of the prop itself.
pub(crate) fn string(faces: &Faces, shape: &PropShape) -> Option<Portion> {
    let along = if shape.kind.is_gun() { shape.side() } else { shape.thumb };
    let named = faces.named(Purpose::String);
    let places = if named.is_empty() { by_shape(faces, shape, along)? } else { named };
    let corners: Vec<Vec3> = faces.triangles_at(&places).into_flattened();
    let [low, high] = [-along, along].map(|way| middle_of_end(&corners, way));
    Some(Portion { places, line: Stretch { low, high }, is_parked: false })
}

fn reach(corners: &[Vec3], way: Vec3) -> f32 {
    corners.iter().map(|corner| corner.dot(way)).fold(f32::MIN, f32::max)
}

fn middle_of_end(corners: &[Vec3], way: Vec3) -> Vec3 {
    let end = reach(corners, way);
    let least = end - 0.005 * (end + reach(corners, -way));
    let last: Vec<Vec3> = corners.iter().copied().filter(|corner| corner.dot(way) >= least).collect();
    last.iter().sum::<Vec3>() / last.len().max(1) as f32
}

fn by_shape(faces: &Faces, shape: &PropShape, along: Vec3) -> Option<Vec<usize>> {
    let is_bow = shape.kind.hold() == Hold::Upright && shape.kind.traits().shoots;
    let corners = faces.triangles.as_flattened();
    let span = reach(corners, along) + reach(corners, -along);
    let is_crossbow = shape.kind.is_gun() && span > 0.4 * shape.length;
    if !is_bow && !is_crossbow {
        return None;
    }
    // A quarter of the way along the limbs, nothing else is as far back as the string: no stock, and no arrow.
    let middle = (reach(corners, along) - reach(corners, -along)) / 2.0;
    let stations = [-0.22, -0.12, 0.12, 0.22].map(|share| middle + share * span);
    let mut cords = Vec::new();
    for pair in stations.chunks(2) {
        let [low, high] = [pair[0], pair[1]].map(|station| cord_at(faces, along, station, -shape.front, span));
        cords.push(Stretch { low: low?, high: high? });
    }
    let distance = |corner: Vec3| {
        let cord = cords[usize::from(corner.dot(along) > middle)];
        (corner - cord.low).cross(cord.direction()).length()
    };
    let is_on_cord =
        |&place: &usize| faces.triangles[place].iter().all(|&corner| distance(corner) < THICKEST * span / 2.0);
    let extent = |places: &[usize]| {
        let corners = faces.triangles_at(places).into_flattened();
        reach(&corners, along) + reach(&corners, -along)
    };
    let shells = shells(faces);
    let whole =
        shells.iter().filter(|shell| shell.places.iter().all(is_on_cord) && extent(&shell.places) > 0.05 * span);
    let mut places: Vec<usize> = whole.flat_map(|shell| &shell.places).copied().collect();
    if places.is_empty() || extent(&places) < SHORTEST * span {
        // It is welded to the limbs, whose tips have short triangles on its line.
        let is_clear_of_tips = |&place: &usize| {
            let nearest = faces.triangles[place].map(|corner| corner.dot(along) - middle);
            nearest.iter().any(|offset| offset.abs() < 0.38 * span) || extent(&[place]) > 0.2 * span
        };
        places = (0..faces.triangles.len()).filter(is_on_cord).filter(is_clear_of_tips).collect();
    }
    places.sort_unstable();
    (!places.is_empty() && extent(&places) > SHORTEST * span).then_some(places)
}

/// The middle of what is furthest `back` at a station, if that is thin and stands clear of the limb.
fn cord_at(faces: &Faces, along: Vec3, station: f32, back: Vec3, span: f32) -> Option<Vec3> {
    let mut crossings = Vec::new();
    for &[a, b, c] in &faces.triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let [start, end] = [from, to].map(|corner| corner.dot(along) - station);
            if (start < 0.0) != (end < 0.0) {
                crossings.push(from.lerp(to, start / (start - end)));
            }
        }
    }
    let rearmost = reach(&crossings, back);
    let depth = |point: &Vec3| (rearmost - point.dot(back)) / span;
    let (cord, limb): (Vec<Vec3>, Vec<Vec3>) = crossings.iter().partition(|point| depth(point) < THICKEST / 2.0);
    let centre = cord.iter().sum::<Vec3>() / cord.len() as f32;
    let is_thin = cord.iter().all(|point| point.distance(centre) < THICKEST * span / 2.0);
    let is_clear = !limb.is_empty() && limb.iter().all(|point| depth(point) > LEAST_BRACE / 2.0);
    let has_limb = limb.iter().any(|point| depth(point) > LEAST_BRACE) && limb.len() > 3;
    (is_thin && is_clear && has_limb).then_some(centre)
}
