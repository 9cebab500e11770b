//! Which node of one export of a rig is which node of another, going by their names.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::asset::{Asset, Node, NodeId, unnumbered};
use crate::base::io::text;

/// A file may have been numbered by Sketchfab if at least this share of its bones end in a number.
const NUMBERED_SHARE: f32 = 0.75;

/// For each node of the source, the model's node of the same name.
pub(crate) fn partners(source: &Asset, model: &Asset) -> Vec<Option<NodeId>> {
    let [source_names, model_names] = comparable_names(source, model);
    let mut by_name: HashMap<&str, Vec<NodeId>> = HashMap::new();
    for id in model.node_ids().filter(|&id| !model.nodes[id].name.is_empty()) {
        by_name.entry(&model_names[id]).or_default().push(id);
    }
    let mut partners = vec![None; source.nodes.len()];
    let mut taken = vec![false; model.nodes.len()];
    let has_joints = source.nodes.iter().any(|node| node.joint);
    for &id in &source.order {
        let node = &source.nodes[id];
        let parent: Option<NodeId> = node.parent.and_then(|parent| partners[parent]);
        let likeness = |&other: &NodeId| {
            let other = &model.nodes[other];
            let same_kind =
                if has_joints { other.joint == node.joint } else { other.mesh.is_some() == node.mesh.is_some() };
            Reverse((same_kind, other.name == node.name, other.parent == parent))
        };
        let namesakes = by_name.get(source_names[id].as_str()).into_iter().flatten().copied();
        let free = namesakes.filter(|&other| !taken[other] && !are_mesh_and_bone(node, &model.nodes[other]));
        partners[id] = free.min_by_key(likeness);
        if let Some(partner) = partners[id] {
            taken[partner] = true;
        }
    }
    partners
}

/// A mesh and a bone often share a name, and must not take each other's keys.
fn are_mesh_and_bone(source: &Node, model: &Node) -> bool {
    source.mesh.is_some() && !source.joint && model.joint || source.joint && model.skin.is_some()
}

/// Both files' names, with or without the numbers at their ends, whichever gives them the most names in common.
fn comparable_names(source: &Asset, model: &Asset) -> [Vec<String>; 2] {
    let model_spellings = spellings(model);
    let mut best = [Vec::new(), Vec::new()];
    let mut most = None;
    for source_names in spellings(source) {
        let known: HashSet<&String> = source_names.iter().collect();
        for model_names in &model_spellings {
            let common = model_names.iter().filter(|name| known.contains(name)).collect::<HashSet<_>>().len();
            if Some(common) > most {
                most = Some(common);
                best = [source_names.clone(), model_names.clone()];
            }
        }
    }
    best
}

/// The nodes' bare names and, if the file may have been numbered, those names without their numbers.
fn spellings(asset: &Asset) -> Vec<Vec<String>> {
    let mut spellings = vec![asset.nodes.iter().map(|node| bare(&node.name)).collect()];
    let has_joints = asset.nodes.iter().any(|node| node.joint);
    let bones = || asset.nodes.iter().filter(|node| if has_joints { node.joint } else { node.mesh.is_none() });
    let numbered = bones().filter(|node| unnumbered(&node.name).is_some()).count();
    if numbered > 0 && numbered as f32 >= NUMBERED_SHARE * bones().count() as f32 {
        spellings.push(asset.nodes.iter().map(|node| bare(unnumbered(&node.name).unwrap_or(&node.name))).collect());
    }
    spellings
}

/// A name without its namespaces: `mixamorig:Hips`, `mixamorigHips` and `Armature|Hips` all give `hips`.
pub(super) fn bare(name: &str) -> String {
    let mut name = name.rsplit([':', '|']).next().unwrap_or(name);
    while let Some(rest) = name.strip_prefix("mixamorig") {
        name = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
    }
    text::composed(name).chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
