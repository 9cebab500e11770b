//! Who made a glTF, and what it has that is not read.

use gltf::json::Root;
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;
use serde_json::Value;

use super::lists::{extension, parsed};
use super::material::is_kept_extension;
use crate::asset::Provenance;

/// Extensions that say how something is stored, which is read and written again in another way.
const ENCODINGS: [&str; 6] = ["quantization", "compression", "_texture_", "visibility", "unlit", "emissive_strength"];

pub(super) fn read(root: &Root) -> Provenance {
    let mut details = parsed(&root.asset.extras).and_then(|extras| extras.as_object().cloned()).unwrap_or_default();
    details.shift_remove("fps");
    let mut notices: Vec<String> = root.asset.copyright.iter().flat_map(|text| text.lines()).map(Into::into).collect();
    // Sketchfab names the author and the licence in the extras.
    notices.extend(notice(&Value::Object(details.clone())).filter(|_| notices.is_empty()));
    let vrm = extension!(root, "VRMC_vrm").or(extension!(root, "VRM"));
    if let Some(mut meta) = vrm.and_then(|vrm| vrm["meta"].as_object().cloned()) {
        // The thumbnail is not exported.
        meta.retain(|key, _| key != "thumbnailImage" && key != "texture");
        let meta = Value::Object(meta);
        notices.extend(notice(&meta));
        details.insert("vrm".into(), meta);
    }
    notices.retain(|notice| !notice.trim().is_empty());
    Provenance { notices, details, unread: unread(root) }
}

/// One line with the title, the authors and the licence, from the keys of either VRM or of Sketchfab.
fn notice(meta: &Value) -> Option<String> {
    let texts = |keys: &[&str]| {
        let values =
            keys.iter().flat_map(|&key| meta[key].as_array().map_or(std::slice::from_ref(&meta[key]), |all| all));
        let texts: Vec<&str> = values.filter_map(Value::as_str).filter(|text| !text.is_empty()).collect();
        (!texts.is_empty()).then(|| texts.join(", "))
    };
    let authors = texts(&["author", "authors"]).map(|authors| format!("By {authors}"));
    let licence = texts(&["license", "licenseName", "licenseUrl", "otherLicenseUrl", "otherPermissionUrl"]);
    let licence = licence.map(|licence| format!("Licence: {licence}"));
    let title = texts(&["title", "name"]).filter(|_| authors.is_some() || licence.is_some());
    let parts: Vec<String> =
        [title, authors, texts(&["copyrightInformation"]), licence].into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(". "))
}

fn unread(root: &Root) -> Vec<String> {
    let is_read = |name: &str| is_kept_extension(name) || ENCODINGS.iter().any(|part| name.contains(part));
    let mut unread: Vec<String> = root.extensions_used.iter().filter(|name| !is_read(name)).cloned().collect();
    if !root.cameras.is_empty() {
        unread.push("cameras".into());
    }
    // Tangents matter only to a normal map.
    let has_tangents = root.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|primitive| {
        let material = primitive.material.and_then(|material| root.materials.get(material.value()));
        primitive.attributes.contains_key(&Valid(Semantic::Tangents))
            && material.is_some_and(|material| material.normal_texture.is_some())
    });
    unread.extend(has_tangents.then(|| "tangents".into()));
    unread
}
