//! What `rigscope info --actions` says of each clip.

use serde_json::{Map, Value, json};

use crate::scene::{ClipId, Scene};

/// Each prop that a second hand may hold, with the times at which that holds on in a clip.
fn off_hands(scene: &Scene, clip: ClipId) -> impl Iterator<Item = (&str, Vec<[f64; 2]>)> {
    let two_handed =
        scene.prop_ids().filter(move |&prop| scene.props[prop].off_hand.is_some() || scene.finds_off_hand(prop, clip));
    two_handed.map(move |prop| (scene.props[prop].name.as_str(), scene.off_hand_ranges(prop, clip)))
}

pub(super) fn add(scene: &Scene, clips: &mut Value) {
    for clip in scene.clip_ids() {
        let range = |[time, until]: [f64; 2]| json!({ "time": time, "until": until });
        let entry = |(prop, ranges): (&str, Vec<_>)| (prop.to_owned(), ranges.into_iter().map(range).collect());
        clips[clip.index()]["does"] = json!(scene.purpose(clip).action);
        clips[clip.index()]["off_hand"] = off_hands(scene, clip).map(entry).collect::<Map<_, _>>().into();
    }
}

/// A row for each clip: its name, its action, and the frames in which both hands hold a prop.
pub(super) fn rows(scene: &Scene) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for (id, clip) in ClipId::enumerate(&scene.clips) {
        let mut holds = Vec::new();
        for (prop, ranges) in off_hands(scene, id).filter(|(_, ranges)| !ranges.is_empty()) {
            let frames = |[from, to]: [f64; 2]| format!("{:.0} to {:.0}", clip.frame_at(from), clip.frame_at(to));
            let frames: Vec<String> = ranges.into_iter().map(frames).collect();
            holds.push(format!("both hands on `{prop}` in frames {}", frames.join(", ")));
        }
        rows.push(vec![clip.name.clone(), scene.purpose(id).action.to_string(), holds.join("; ")]);
    }
    rows
}
