//! Events and looping in an animation's extras, as our own exports write them.

use gltf::json::Root;

use crate::asset::{Clip, ClipMarks};

/// Extras are anyone's to use, so what has another shape, or lies outside its clip, is passed over.
pub(super) fn read(root: &Root, clips: &[std::sync::Arc<Clip>]) -> Vec<ClipMarks> {
    let mut all = Vec::new();
    for (animation, clip) in root.animations.iter().zip(clips) {
        let extras = animation.extras.as_ref().and_then(|text| serde_json::from_str::<ClipMarks>(text.get()).ok());
        let mut marks = extras.unwrap_or_default();
        // The clip's own times are in single precision.
        let end = clip.duration * (1.0 + 1e-6);
        marks
            .events
            .retain(|event| (0.0..=end).contains(&event.time) && event.until.is_none_or(|until| until >= event.time));
        all.push(marks);
    }
    all
}
