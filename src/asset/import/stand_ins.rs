//! Meshes that an engine does not draw together with the model: collision hulls and coarser levels of detail.

use std::collections::HashMap;

use crate::asset::{Node, NodeId};

/// Unreal's names for collision shapes.
const HULL_PREFIXES: [&str; 5] = ["UCX_", "UBX_", "USP_", "UCP_", "MCDCX_"];
/// Godot's.
const HULL_SUFFIXES: [&str; 2] = ["-colonly", "-convcolonly"];

/// Hides the meshes that are named as such stand-ins, unless the file has nothing else to show.
pub(super) fn hide(nodes: &mut [Node]) {
    let mut finest: HashMap<&str, u32> = HashMap::new();
    for (subject, level) in nodes.iter().filter(|node| node.visible).filter_map(|node| level_of_detail(&node.name)) {
        let finest = finest.entry(subject).or_insert(level);
        *finest = level.min(*finest);
    }
    let is_named_so = |node: &Node| match level_of_detail(&node.name) {
        _ if is_hull(&node.name) => true,
        Some((subject, level)) => finest.get(subject).is_some_and(|&finest| level > finest),
        None => false,
    };
    // Importers and converters often move a mesh to a child of the named node.
    let is_stand_in = |node: &Node| is_named_so(node) || node.parent.is_some_and(|parent| is_named_so(&nodes[parent]));
    let meshes = NodeId::all(nodes).filter(|&id| nodes[id].mesh.is_some());
    let (stand_ins, others): (Vec<NodeId>, Vec<NodeId>) = meshes.partition(|&id| is_stand_in(&nodes[id]));
    if others.iter().any(|&id| nodes[id].visible) {
        for id in stand_ins {
            nodes[id].visible = false;
            nodes[id].stand_in = true;
        }
    }
}

fn is_hull(name: &str) -> bool {
    HULL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || HULL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

/// Unity's convention: `Sword_LOD2` is level 2 of `Sword`.
pub(crate) fn level_of_detail(name: &str) -> Option<(&str, u32)> {
    let (subject, level) = name.rsplit_once("_LOD")?;
    Some((subject, level.parse().ok()?))
}
