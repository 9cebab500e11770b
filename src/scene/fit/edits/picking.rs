//! From a click on a prop's skin to a point inside it.

use glam::Vec3;

use crate::base::math::Ray;
use crate::base::spatial::Surface;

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
