//! The name that a node has once an engine has imported the model.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::engine::Engine;
use crate::asset::{Asset, NodeId};
use crate::scene::document::unique_name;

/// What Unreal's importers write as `_`.
const UNREAL_REPLACES: [char; 5] = ['.', ',', '/', '`', '%'];

pub(super) fn in_engine(asset: &Asset, bone: NodeId, engine: Engine, is_fbx: bool) -> String {
    let name = &asset.nodes[bone].name;
    match engine {
        Engine::Json => asset.label(bone).to_owned(),
        Engine::Bevy if name.is_empty() => format!("GltfNode{bone}"),
        Engine::Babylon if name.is_empty() => format!("node{bone}"),
        Engine::Bevy | Engine::Babylon | Engine::Unity => name.clone(),
        Engine::Unreal => in_unreal(name, is_fbx),
        Engine::Godot => in_godot(asset, bone),
        Engine::Three => in_three(asset, bone),
    }
}

/// Whether the engine may find another node by that name, or none.
pub(super) fn is_lost(asset: &Asset, bone: NodeId, engine: Engine) -> bool {
    let name = &asset.nodes[bone].name;
    let is_shared = asset.nodes.iter().filter(|node| node.name == *name).count() > 1;
    match engine {
        Engine::Json => false,
        Engine::Bevy | Engine::Babylon => is_shared && !name.is_empty(),
        Engine::Godot | Engine::Three => name.is_empty(),
        Engine::Unity | Engine::Unreal => is_shared || name.is_empty(),
    }
}

/// Whether the name holds a mark whose fate is known only for Unreal's FBX importer.
pub(super) fn has_unreal_marks(name: &str) -> bool {
    name.contains(UNREAL_REPLACES) || name.contains(':')
}

fn in_unreal(name: &str, is_fbx: bool) -> String {
    let name = if is_fbx { name.rsplit(':').next().unwrap_or(name) } else { name };
    name.replace(UNREAL_REPLACES, "_").replace(':', "_").trim().replace(' ', "-")
}

/// Godot names the other nodes first, in the file's order, so from 4.3 a bone gives way to a mesh of its name.
fn in_godot(asset: &Asset, bone: NodeId) -> String {
    let mut given = HashSet::new();
    for (id, node) in NodeId::enumerate(&asset.nodes).filter(|(_, node)| !node.joint) {
        let plain = node.name.replace([':', '/', '.', '@', '"', '%'], "_");
        let mut spellings = [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain}{number}")));
        let name = spellings.find(|name| !given.contains(name)).unwrap_or_default();
        if id == bone {
            return name;
        }
        if !plain.is_empty() {
            given.insert(name);
        }
    }
    for &joint in asset.order.iter().filter(|&&node| asset.nodes[node].joint) {
        let name = unique_name(&asset.nodes[joint].name.replace([':', '/'], "_"), |name| given.contains(name));
        if joint == bone {
            return name;
        }
        given.insert(name);
    }
    asset.nodes[bone].name.clone()
}

fn in_three(asset: &Asset, bone: NodeId) -> String {
    let plain =
        |node: NodeId| asset.nodes[node].name.replace(char::is_whitespace, "_").replace(['[', ']', '.', ':', '/'], "");
    // Its loader names nodes depth first, but a skin's joints as soon as it meets the skin.
    let mut order = IndexSet::new();
    for &node in &asset.order {
        order.insert(node);
        order.extend(asset.nodes[node].skin.into_iter().flat_map(|skin| asset.skins[skin].joints.iter().copied()));
    }
    let name = plain(bone);
    let earlier = order.into_iter().take_while(|&node| node != bone).filter(|&node| plain(node) == name).count();
    if earlier > 0 && !name.is_empty() { format!("{name}_{earlier}") } else { name }
}
