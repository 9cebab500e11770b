//! Mending what exporters commonly get wrong in the JSON, for files that do not parse as they are.

use serde_json::{Value, json};

use crate::base::diagnostic::{WarningCode, Warnings};

/// The keys that hold an index into one of the file's lists, and may be left out.
const OPTIONAL_INDICES: [&str; 10] = [
    "bufferView",
    "camera",
    "indices",
    "inverseBindMatrices",
    "material",
    "mesh",
    "sampler",
    "skeleton",
    "skin",
    "source",
];

pub(super) fn mend(document: &mut Value, warnings: &mut Warnings) {
    let generator = document["asset"]["generator"].as_str().unwrap_or_default();
    let is_from_univrm = generator.contains("UniGLTF") || document["extensions"]["VRM"].is_object();
    tidy(document, if is_from_univrm { is_absent_in_univrm } else { |_, member| member.is_null() });
    for scene in list(document, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for mesh in list(document, "meshes") {
        for primitive in list(mesh, "primitives") {
            for target in list(primitive, "targets") {
                drop_absent_attributes(target);
            }
            if let Some(attributes) = primitive.get_mut("attributes") {
                drop_absent_attributes(attributes);
            }
        }
    }
    for animation in list(document, "animations") {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain_mut(|channel| channel.get_mut("target").is_some_and(|target| aim(target, warnings)));
        }
    }
}

fn list<'a>(value: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Turns whole numbers written as `1.0` into integers, and drops the members that stand for nothing.
fn tidy(value: &mut Value, is_absent: fn(&str, &Value) -> bool) {
    match value {
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
                *value = json!(whole as i64);
            }
        }
        Value::Array(items) => {
            for item in items {
                tidy(item, is_absent);
            }
        }
        Value::Object(members) => {
            for member in members.values_mut() {
                tidy(member, is_absent);
            }
            members.retain(|key, member| !is_absent(key, member));
        }
        _ => {}
    }
}

/// Old versions of UniVRM write -1 for an index that they do not have.
fn is_absent_in_univrm(key: &str, member: &Value) -> bool {
    member.is_null()
        || *member == -1 && OPTIONAL_INDICES.contains(&key)
        || key.ends_with("Texture") && member["index"] == -1
}

fn drop_absent_attributes(attributes: &mut Value) {
    if let Value::Object(attributes) = attributes {
        attributes.retain(|_, accessor| *accessor != -1);
    }
}

/// Gives a channel's target a node where `KHR_animation_pointer` names one. Returns whether it has a node.
fn aim(target: &mut Value, warnings: &mut Warnings) -> bool {
    if target.get("node").is_some() {
        return true;
    }
    let pointer = target.pointer("/extensions/KHR_animation_pointer/pointer").and_then(Value::as_str).unwrap_or("");
    if let Some((node, path)) = pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'))
        && let Ok(node) = node.parse::<u32>()
    {
        *target = json!({ "node": node, "path": path });
        return true;
    }
    warnings.add(WarningCode::UnsupportedFeature, "an animation channel that targets no node is ignored");
    false
}
