//! Events in an animation's extras, as our own exports write them.

use gltf::json::Root;
use serde::Deserialize;

use crate::asset::{Clip, ClipEvent};

#[derive(Deserialize)]
struct Extras {
    events: Vec<ClipEvent>,
}

/// Extras are anyone's to use, so what has another shape, or lies outside its clip, is passed over.
pub(super) fn read(root: &Root, clips: &[std::sync::Arc<Clip>]) -> Vec<Vec<ClipEvent>> {
    let mut all = Vec::new();
    for (animation, clip) in root.animations.iter().zip(clips) {
        let extras = animation.extras.as_ref().and_then(|text| serde_json::from_str::<Extras>(text.get()).ok());
        let mut events = extras.map_or(Vec::new(), |extras| extras.events);
        // The clip's own times are in single precision.
        let end = clip.duration * (1.0 + 1e-6);
        events.retain(|event| (0.0..=end).contains(&event.time) && event.until.is_none_or(|until| until >= event.time));
        all.push(events);
    }
    all
}
