//! The notes that people have pinned to a scene, in the shape of findings.

use super::Finding;
use crate::scene::document::check::{Note, Severity};
use crate::scene::document::vector;
use crate::scene::{Moment, Scene};

/// In the scene file's order.
pub(crate) fn notes(scene: &Scene) -> Vec<Finding> {
    scene.document.notes.iter().map(|note| of_note(scene, note)).collect()
}

/// A note on a clip that the scene no longer has keeps its words, and has no place.
pub(crate) fn of_note(scene: &Scene, note: &Note) -> Finding {
    let finding = Finding::new("note", Severity::Note, "", note.text.clone());
    let moment = match note.clip.as_ref().map(|clip| scene.clip_named(clip)) {
        None => Moment::default(),
        Some(Ok(clip)) => {
            let own = &scene.clips[clip];
            Moment::during(clip, note.frame.map_or(0.0, |frame| own.time_of(frame.0)).min(own.duration))
        }
        Some(Err(_)) => return Finding { clip: note.clip.clone(), frame: note.frame.map(|frame| frame.0), ..finding },
    };
    let moment = Moment { mirror: note.mirror, in_place: note.in_place, ..moment };
    let hips = || scene.anatomy().trunk.hips.map(|hips| scene.evaluate(moment).world.position(hips));
    finding.at(scene, moment, note.place.map(vector).or_else(hips).unwrap_or_default())
}
