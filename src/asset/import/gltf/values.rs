//! Reading the JSON of extensions, in which anything may be missing or of the wrong type.

use gltf::json::Root;
use serde_json::Value;

use crate::asset::NodeId;

pub(super) fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite()).unwrap_or(default)
}

pub(super) fn numbers<const N: usize>(list: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|place| number(&list[place], default))
}

pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// `None` unless the file has such a node.
pub(super) fn node(value: &Value, root: &Root) -> Option<NodeId> {
    index(value).filter(|&node| node < root.nodes.len()).map(NodeId::new)
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
