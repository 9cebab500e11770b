//! From a click on a prop to a point of it, and the edits that put something there.

use glam::Vec3;

use super::entries::set_off_hand;
use crate::base::math::Ray;
use crate::base::spatial::Surface;
use crate::scene::document::{Document, Point, Triple, unique_name, vector};
use crate::scene::fit::in_model;
use crate::scene::{PropId, Scene};

/// A point of a prop's model, as a file says it.
pub(super) fn written_point(scene: &Scene, prop: PropId, point: Vec3) -> Triple {
    in_model(point, scene.props[prop].geometry.parts().own.bounds().diagonal())
}

/// Puts a prop's off hand on another point of its model. The stretch that it may slide along stays where it is.
pub(crate) fn put_off_hand_at(scene: &Scene, document: &mut Document, prop: PropId, point: Vec3) {
    let Some(mut off_hand) = scene.written(prop).off_hand.clone() else { return };
    let step = vector(off_hand.point) - point;
    off_hand.slide = off_hand.slide.map(|ends| ends.map(|end| written_point(scene, prop, vector(end) + step)));
    off_hand.point = written_point(scene, prop, point);
    set_off_hand(scene, document, prop, off_hand);
}

/// Names a point of a prop's model. Gives its place among the prop's points.
pub(crate) fn add_point(scene: &Scene, document: &mut Document, prop: PropId, point: Vec3) -> Option<usize> {
    let known = &scene.written(prop).points;
    let name = unique_name("point", |name| known.contains_key(name));
    let entry = document.props.get_mut(&scene.props[prop].name)?;
    entry.points.insert(name, Point { translation: written_point(scene, prop, point), ..Point::default() });
    Some(known.len())
}

/// The middle of the handle that a ray points at, rather than its skin.
pub(crate) fn middle_of_handle(surface: &Surface, ray: Ray) -> Option<Vec3> {
    let distance = |ray: Ray, past: f32| surface.cast(ray, past).map(|hit| hit.distance);
    let entry = distance(ray, 0.0)?;
    let Some(exit) = distance(ray, entry + 1e-4 * surface.bounds().diagonal() / ray.direction.length()) else {
        return Some(ray.at(entry));
    };
    let mut centre = ray.at(entry.midpoint(exit));
    // The two narrowest chords cross the handle; the third runs along it, and must not move the point.
    for rank in [0, 1, 0] {
        let chord = |direction: Vec3| {
            let [ahead, behind] =
                [direction, -direction].map(|direction| distance(Ray { origin: centre, direction }, 0.0));
            Some(Chord { length: ahead? + behind?, to_middle: direction * (ahead? - behind?) / 2.0 })
        };
        let mut chords: Vec<Chord> = Vec3::AXES.into_iter().filter_map(chord).collect();
        chords.sort_by(|a, b| a.length.total_cmp(&b.length));
        let crossing = chords.get(rank).filter(|chord| chord.length < 6.0 * chords[0].length);
        centre += crossing.map_or(Vec3::ZERO, |chord| chord.to_middle);
    }
    Some(centre)
}

struct Chord {
    length: f32,
    to_middle: Vec3,
}
