//! What VRM 0.x, VRM 1.0 and VRM animations add to glTF, all in the terms of 1.0.
//!
//! An entry that names no node of the file is left out; old exporters write -1 for a bone that is not mapped.

use gltf::json::Root;
use serde_json::Value;

use super::lists::extension;
use super::values::{index, items, node};
use crate::asset::{Expression, ExpressionDriver, Face, Mesh, MorphBind, Node, NodeId, Override};
use crate::base::diagnostic::Result;
use crate::base::limits;

/// The presets of 0.x that 1.0 spells otherwise.
const RENAMED_PRESETS: [(&str, &str); 14] = [
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

pub(super) fn is_version_0(root: &Root) -> bool {
    extension!(root, "VRM").is_some() && extension!(root, "VRMC_vrm").is_none()
}

/// Each humanoid bone's name, with its node.
pub(super) fn humanoid_map(root: &Root) -> Vec<(String, NodeId)> {
    let mut map = Vec::new();
    if let Some(vrm) = extension!(root, "VRMC_vrm").or(extension!(root, "VRMC_vrm_animation")) {
        for (bone, entry) in members(&vrm["humanoid"]["humanBones"]) {
            map.extend(node(&entry["node"], root).map(|node| (bone.clone(), node)));
        }
    } else if let Some(vrm) = extension!(root, "VRM") {
        for entry in items(&vrm["humanoid"]["humanBones"]) {
            map.extend(entry["bone"].as_str().map(str::to_owned).zip(node(&entry["node"], root)));
        }
    }
    // Drafts of 1.0 still had the old names for the thumb's joints.
    if is_version_0(root) || map.iter().any(|(bone, _)| bone.ends_with("ThumbIntermediate")) {
        for (bone, _) in &mut map {
            *bone = bone.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal");
        }
    }
    map
}

pub(super) fn face(root: &Root, nodes: &[Node], meshes: &[Mesh]) -> Result<Face> {
    let mut face = Face::default();
    if let Some(vrm) = extension!(root, "VRMC_vrm") {
        face.expressions = named_expressions(vrm).map(|(name, entry)| expression(name, entry, root)).collect();
    } else if let Some(vrm) = extension!(root, "VRM") {
        let groups = items(&vrm["blendShapeMaster"]["blendShapeGroups"]);
        limits::MORPH_WEIGHTS.check(groups.iter().map(|group| items(&group["binds"]).len()).sum::<usize>())?;
        let mut holders = vec![None; meshes.len()];
        for (id, node) in NodeId::enumerate(nodes).rev() {
            if let Some(mesh) = node.mesh {
                holders[mesh] = Some(id);
            }
        }
        face.expressions = groups.iter().map(|group| blend_shape_group(group, &holders)).collect();
    }
    let channels = |node: NodeId| nodes[node].mesh.map_or(0, |mesh| meshes[mesh].channels.len());
    for expression in &mut face.expressions {
        expression.binds.retain(|bind| bind.channel < channels(bind.node) && bind.weight.is_finite());
    }
    for (name, entry) in extension!(root, "VRMC_vrm_animation").into_iter().flat_map(named_expressions) {
        face.drivers.extend(node(&entry["node"], root).map(|node| ExpressionDriver { name: name.clone(), node }));
    }
    limits::EXPRESSIONS.check(face.expressions.len().max(face.drivers.len()))?;
    Ok(face)
}

/// Whether a material is drawn by one of VRM's shaders, which take no notice of vertex colours, metal or roughness.
pub(super) fn has_own_shader(root: &Root, material: usize) -> bool {
    let shader = extension!(root, "VRM").and_then(|vrm| vrm["materialProperties"][material]["shader"].as_str());
    extension!(root.materials[material], "VRMC_materials_mtoon").is_some()
        || shader.is_some_and(|shader| shader.starts_with("VRM/"))
}

fn named_expressions(vrm: &Value) -> impl Iterator<Item = (&String, &Value)> {
    members(&vrm["expressions"]["preset"]).chain(members(&vrm["expressions"]["custom"]))
}

fn expression(name: &str, entry: &Value, root: &Root) -> Expression {
    let bind = |bind: &Value| {
        let weight = bind["weight"].as_f64()? as f32;
        Some(MorphBind { node: node(&bind["node"], root)?, channel: index(&bind["index"])?, weight })
    };
    let rule = |key: &str| match entry[key].as_str() {
        Some("block") => Override::Block,
        Some("blend") => Override::Blend,
        _ => Override::None,
    };
    Expression {
        name: name.to_owned(),
        binds: items(&entry["morphTargetBinds"]).iter().filter_map(bind).collect(),
        is_binary: entry["isBinary"] == true,
        over_blink: rule("overrideBlink"),
        over_gaze: rule("overrideLookAt"),
        over_mouth: rule("overrideMouth"),
    }
}

/// An expression of 0.x, which names meshes and gives percentages. `holders` has the node of each mesh.
fn blend_shape_group(group: &Value, holders: &[Option<NodeId>]) -> Expression {
    let preset = group["presetName"].as_str().filter(|&preset| !preset.is_empty() && preset != "unknown");
    let name = match RENAMED_PRESETS.iter().find(|(old, _)| Some(*old) == preset) {
        Some((_, new)) => new,
        None => preset.or(group["name"].as_str()).unwrap_or_default(),
    };
    let bind = |bind: &Value| {
        let node = (*holders.get(index(&bind["mesh"])?)?)?;
        let weight = bind["weight"].as_f64()? as f32 / 100.0;
        Some(MorphBind { node, channel: index(&bind["index"])?, weight })
    };
    Expression {
        name: name.to_owned(),
        binds: items(&group["binds"]).iter().filter_map(bind).collect(),
        is_binary: group["isBinary"] == true,
        over_blink: Override::None,
        over_gaze: Override::None,
        over_mouth: Override::None,
    }
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn map_of(extensions: Value) -> Vec<(String, usize)> {
        let file = json!({ "asset": { "version": "2.0" }, "nodes": [{}, {}, {}], "extensions": extensions });
        let root = serde_json::from_str(&file.to_string()).unwrap();
        humanoid_map(&root).into_iter().map(|(bone, node)| (bone, node.index())).collect()
    }

    #[test]
    fn every_version_gives_the_names_of_1_0() {
        let expected = [("leftThumbMetacarpal", 0), ("leftThumbProximal", 1), ("leftThumbDistal", 2)];
        let expected = expected.map(|(bone, node)| (bone.to_owned(), node));
        let old = [("leftThumbProximal", 0), ("leftThumbIntermediate", 1), ("leftThumbDistal", 2), ("jaw", -1)];
        let old = old.map(|(bone, node)| json!({ "bone": bone, "node": node }));
        assert_eq!(map_of(json!({ "VRM": { "humanoid": { "humanBones": old } } })), expected);
        let new: Value = expected.iter().map(|(bone, node)| (bone.clone(), json!({ "node": node }))).collect();
        for name in ["VRMC_vrm", "VRMC_vrm_animation"] {
            assert_eq!(map_of(json!({ name: { "humanoid": { "humanBones": new } } })), expected);
        }
    }
}
