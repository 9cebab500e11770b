//! Takes and the cuts that are made from them.

use std::path::PathBuf;

use crate::base::io::demo;
use crate::scene::document::{Cut, Document, Heading, NamedHeading};
use crate::scene::{ClipId, ClipOrigin, Scene};

pub(super) fn cuts_of(scene: &Scene, take: ClipId) -> impl Iterator<Item = ClipId> + '_ {
    scene
        .clip_ids()
        .filter(move |&clip| matches!(scene.clips[clip].origin, ClipOrigin::Cut { take: from, .. } if from == take))
}

/// The file that the take's cuts come from, unless it is built in.
pub(super) fn definitions_file(scene: &Scene, take: ClipId) -> Option<PathBuf> {
    cuts_of(scene, take).find_map(|cut| match &scene.clips[cut].origin {
        ClipOrigin::Cut { definitions, .. } => definitions.clone().filter(|path| demo::name(path).is_none()),
        _ => None,
    })
}

/// The key by which a table names a clip: the one that it has for it, or else the clip's own name.
pub(super) fn key_for<'a>(scene: &Scene, clip: ClipId, mut keys: impl Iterator<Item = &'a String>) -> String {
    keys.find(|key| scene.clip_named(key) == Ok(clip)).unwrap_or(&scene.clips[clip].name).clone()
}

/// Adds a new cut. One of a capture that travels starts at the origin, and goes to the front.
pub(super) fn add_cut(scene: &Scene, document: &mut Document, name: String, cut: Cut) {
    let take = cut.take.as_ref().and_then(|take| scene.clip_named(take).ok());
    if take.is_some_and(|take| scene.strays(take, cut.frames.map(|frame| frame.0))) {
        document.root_motion.entry(name.clone()).or_default().heading = Some(Heading::Named(NamedHeading::Travel));
    }
    document.clips.insert(name, cut);
}
