//! Each prop's meshes, and which of its own clips plays with which of the character's.

use serde_json::{Map, Value, json};

use crate::base::diagnostic::listing;
use crate::scene::{Prop, Scene};

/// The name of each mesh of its file, and whether that is left out.
fn meshes(prop: &Prop) -> impl Iterator<Item = (&str, bool)> {
    let asset = &prop.whole.model.asset;
    asset.mesh_nodes().map(|(node, _)| (asset.label(node), !prop.geometry.model.asset.nodes[node].visible))
}

/// The character's clips that have a partner, each with that.
fn pairs<'a>(scene: &'a Scene, prop: &'a Prop) -> impl Iterator<Item = (&'a str, &'a str)> {
    scene.clip_ids().filter_map(|clip| {
        let own = &prop.model.asset.clips[prop.plays.pairing(clip)?.own];
        Some((scene.clips[clip].name.as_str(), own.name.as_str()))
    })
}

pub(super) fn as_json(scene: &Scene) -> Value {
    let entry = |prop: &Prop| {
        let meshes: Value = meshes(prop).map(|(name, hidden)| json!({ "name": name, "hidden": hidden })).collect();
        let clips: Value =
            prop.model.asset.clips.iter().map(|clip| json!({ "name": clip.name, "duration": clip.duration })).collect();
        let plays: Map<String, Value> = pairs(scene, prop).map(|(clip, own)| (clip.to_owned(), own.into())).collect();
        json!({ "name": prop.name, "socket": scene.sockets[prop.socket].name, "meshes": meshes, "clips": clips, "plays": plays })
    };
    scene.props.iter().map(entry).collect()
}

/// Nothing for a prop of one mesh without clips.
pub(super) fn rows(scene: &Scene) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for prop in &scene.props {
        for (name, is_hidden) in meshes(prop).filter(|_| meshes(prop).nth(1).is_some()) {
            rows.push(vec![
                prop.name.clone(),
                format!("mesh {name}"),
                if is_hidden { "hidden" } else { "" }.to_owned(),
            ]);
        }
        for own in &prop.model.asset.clips {
            let partners = listing(pairs(scene, prop).filter(|pair| pair.1 == own.name).map(|pair| pair.0), 6);
            let played = if partners.is_empty() { "not played".to_owned() } else { format!("plays with {partners}") };
            rows.push(vec![prop.name.clone(), format!("clip {}", own.name), played]);
        }
    }
    rows
}
