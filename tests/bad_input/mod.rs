//! Damaged, hostile and oversized input gets exit status 2 and a message, or a repair and a warning.

mod damaged;
mod limits;
mod mutation;
#[cfg(unix)]
mod outputs;
mod paths;

use serde_json::json;

use crate::support::fixture::{Gltf, TRIANGLE, picture};

/// A model that has one of everything. Accessors: 0 positions, 1 joints, 2 weights, 3 indices, 4 bind matrices,
/// 5 a sparse morph target, and then the times and values of three tracks.
fn sample() -> Gltf {
    let mut model = Gltf::new(json!([
        { "name": "hips", "translation": [0, 1, 0], "children": [1, 2] },
        { "name": "arm.L", "translation": [1, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1] },
        { "name": "arm.R", "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1] },
        { "name": "body", "mesh": 0, "skin": 0, "weights": [0.5] },
    ]));
    model.json["scenes"] = json!([{ "nodes": [0, 3] }]);
    model.skinned(&TRIANGLE, &[1, 2, 0]);
    model.primitive(0)["indices"] = model.accessor(5123, &[[0_u16], [1], [2]]).into();
    let matrices = model.floats(&[rigscope::glam::Mat4::IDENTITY.to_cols_array(); 3]);
    model.json["skins"][0]["inverseBindMatrices"] = matrices.into();
    let sparse =
        json!({ "count": 2, "indices": { "bufferView": 3, "componentType": 5123 }, "values": { "bufferView": 0 } });
    let target = model.add("accessors", json!({ "componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse }));
    model.primitive(0)["targets"] = json!([{ "POSITION": target }]);
    model.keys("go", 1, "rotation", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.6, 0.0, 0.8]]);
    model.keys("go", 0, "scale", &[0.0, 1.0], &[[1.0; 3]; 6])["interpolation"] = "CUBICSPLINE".into();
    model.keys("go", 3, "weights", &[0.0, 1.0], &[[0.0], [1.0]]);
    let view = model.view(&picture(1, &[[9; 3]], "png"));
    model.texture(0, json!({ "bufferView": view }));
    model
}
