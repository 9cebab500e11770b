//! Events and looping in an animation's extras, as our own exports write them.

use gltf::json::Root;

use crate::asset::{Clip, ClipMarks};

pub(super) fn read(root: &Root, clips: &[std::sync::Arc<Clip>]) -> Vec<ClipMarks> {
    let mut all = Vec::new();
    for (animation, clip) in root.animations.iter().zip(clips) {
        let text = animation.extras.as_ref().map_or("", |extras| extras.get());
        all.push(ClipMarks::from_json(text, clip.duration));
    }
    all
}
