//! Takes and the cuts that are made from them.

use std::path::PathBuf;

use crate::base::io::demo;
use crate::scene::{ClipId, ClipOrigin, Scene, SceneClip};

pub(super) fn cuts_of(scene: &Scene, take: ClipId) -> impl Iterator<Item = ClipId> + '_ {
    scene
        .clip_ids()
        .filter(move |&clip| matches!(scene.clips[clip].origin, ClipOrigin::Cut { take: from, .. } if from == take))
}

/// A clip's first and last frame, to a hundredth.
pub(super) fn frames_of(clip: &SceneClip) -> [f64; 2] {
    [0.0, clip.duration].map(|time| (clip.frame_at(time) * 100.0).round() / 100.0)
}

/// The whole frame of a clip that is nearest to a time.
pub(super) fn nearest_frame(clip: &SceneClip, time: f64) -> f64 {
    let [first, last] = frames_of(clip);
    clip.frame_at(time).round().min(last.floor()).max(first.ceil().min(last))
}

/// The file that the take's cuts come from, unless it is built in.
pub(super) fn definitions_file(scene: &Scene, take: ClipId) -> Option<PathBuf> {
    cuts_of(scene, take).find_map(|cut| match &scene.clips[cut].origin {
        ClipOrigin::Cut { definitions, .. } => definitions.clone().filter(|path| demo::name(path).is_none()),
        _ => None,
    })
}
