//! A valid glTF whose accessors and views are laid out by the input's first bytes, over the rest as its buffer.

#![no_main]

use serde_json::{Value, json};

/// The element type of each accessor, in the order in which `document` uses them.
const TYPES: [&str; 8] = ["VEC3", "VEC4", "VEC4", "SCALAR", "VEC3", "MAT4", "SCALAR", "VEC4"];
const COMPONENTS: [u32; 6] = [5121, 5120, 5122, 5123, 5125, 5126];

fn layout(view: usize, bytes: [u8; 8], buffer: usize) -> (Value, Value) {
    let [flags, component, count, offset, start, stride, sparse, sparse_view] = bytes.map(usize::from);
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let mut accessor = json!({
        "type": TYPES[view], "componentType": COMPONENTS[component % 6], "normalized": flag(0),
        "count": count, "byteOffset": offset, "bufferView": (!flag(1)).then_some(view),
    });
    if sparse > 0 {
        let indices = json!({ "bufferView": sparse_view % 8, "componentType": COMPONENTS[component / 6 % 6] });
        accessor["sparse"] = json!({ "count": sparse - 1, "indices": indices, "values": { "bufferView": view } });
    }
    let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": buffer.saturating_sub(start) });
    if flag(2) {
        let mode = ["ATTRIBUTES", "TRIANGLES", "INDICES"][(flags >> 3 & 3) % 3];
        let filter = ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"][(flags >> 5) % 5];
        let mut packed = view.clone();
        (packed["mode"], packed["filter"]) = (mode.into(), filter.into());
        (packed["count"], packed["byteStride"]) = (count.into(), stride.into());
        view["extensions"] = json!({ "EXT_meshopt_compression": packed });
    }
    view["byteStride"] = stride.into();
    (accessor, view)
}

fn document(layouts: &[[u8; 8]], buffer: usize) -> Value {
    let (accessors, views): (Vec<_>, Vec<_>) =
        layouts.iter().enumerate().map(|(view, &bytes)| layout(view, bytes, buffer)).unzip();
    let attributes = json!({ "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 });
    let channel = json!({ "sampler": 0, "target": { "node": 1, "path": "rotation" } });
    let interpolation = ["LINEAR", "STEP", "CUBICSPLINE"][buffer % 3];
    json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "a.bin", "byteLength": buffer }], "bufferViews": views, "accessors": accessors,
        "nodes": [{ "mesh": 0, "skin": 0 }, {}, {}],
        "meshes": [{ "primitives": [
            { "attributes": attributes, "indices": 3, "mode": buffer % 7, "targets": [{ "POSITION": 4 }] },
        ] }],
        "skins": [{ "joints": [1, 2], "inverseBindMatrices": 5 }],
        "animations": [{ "channels": [channel], "samplers": [{ "input": 6, "output": 7, "interpolation": interpolation }] }],
    })
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((layouts, buffer)) = bytes.split_at_checked(8 * TYPES.len()) {
        let text = document(layouts.as_chunks().0, buffer.len()).to_string();
        rigscope_fuzz::open(&[("a.gltf", text.as_bytes()), ("a.bin", buffer)]);
    }
});
