//! Splits a GLB and parses the JSON, mending what exporters commonly get wrong.

use gltf::json::Root;
use serde_json::Value;

use super::{budget, repairs};
use crate::base::diagnostic::{Error, Result, WarningCode, Warnings, bail};
use crate::base::io::text;

/// Extensions that are fully read, or that need nothing from a viewer.
const SUPPORTED: [&str; 10] = [
    "KHR_mesh_quantization",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_texture_basisu",
    "EXT_texture_webp",
    "KHR_texture_transform",
    "KHR_node_visibility",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
];

/// Parts of the names of extensions without which geometry and motion are still right.
const LOOK_ONLY: [&str; 11] =
    ["material", "texture", "light", "VRM", "xmp", "technique", "audio", "pointer", "visibility", "_lod", "physics"];

/// The document and the GLB's binary chunk, if there is one.
pub(super) fn parse<'a>(bytes: &'a [u8], warnings: &mut Warnings) -> Result<(Root, Option<&'a [u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let json = text::decode(json);
    budget::check_text(&json)?;
    let root = serde_json::from_str(&json).or_else(|_| parse_with_repairs(&json, warnings))?;
    check_version(&root.asset.version)?;
    if let Some(needed) = root.asset.min_version.as_deref().filter(|&version| version != "2.0") {
        return Err(Error::new(format!("it needs glTF {needed}")).with_hint("export it as glTF 2.0"));
    }
    for name in root.extensions_required.iter().filter(|name| !SUPPORTED.contains(&name.as_str())) {
        if !LOOK_ONLY.iter().any(|part| name.contains(part)) {
            return Err(Error::new(format!("it requires the extension {name}, which rigscope does not read"))
                .with_hint("export it again without that extension"));
        }
        warnings.add(WarningCode::UnsupportedFeature, format!("the required extension {name} is not drawn in full"));
    }
    if root.extensions_used.iter().any(|name| name == "EXT_mesh_gpu_instancing") {
        warnings.add(WarningCode::UnsupportedFeature, "EXT_mesh_gpu_instancing: each mesh is drawn once");
    }
    Ok((root, binary))
}

fn check_version(version: &str) -> Result<()> {
    if version.split('.').next() == Some("2") {
        return Ok(());
    }
    Err(Error::new(format!("it is glTF version {version}, and only version 2 is read"))
        .with_hint("export it as glTF 2.0"))
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (Some(version), Some(length)) = (word(4), word(8)) else { bail!("the GLB header is cut short") };
    check_version(&version.to_string())?;
    if length > bytes.len() {
        bail!("the file is truncated: its header says {length} bytes, but it has {}", bytes.len());
    }
    let mut json = None;
    let mut binary = None;
    let mut offset = 12;
    while offset + 8 <= length {
        let size = word(offset).unwrap_or(0);
        let Some(data) = bytes[offset + 8..length].get(..size) else {
            bail!("the chunk at byte {offset} claims {size} bytes, which runs past the end of the file");
        };
        match &bytes[offset + 4..offset + 8] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        offset += 8 + size;
    }
    json.map(|json| (json, binary)).ok_or_else(|| Error::new("the GLB has no JSON chunk"))
}

fn parse_with_repairs(json: &str, warnings: &mut Warnings) -> Result<Root> {
    let mut value: Value =
        serde_json::from_str(json).map_err(|error| Error::new(format!("it is neither GLB nor valid JSON: {error}")))?;
    match value.pointer("/asset/version") {
        Some(Value::String(version)) => check_version(version)?,
        _ => bail!("it is JSON but not glTF: `asset.version` is missing"),
    }
    repairs::mend(&mut value, warnings);
    // Extras are raw JSON, which can be read from text only.
    let mended = value.to_string();
    // The first count may have failed on what is now mended.
    budget::check_text(&mended)?;
    serde_json::from_str(&mended).map_err(|error| {
        let end = mended.floor_char_boundary(error.column());
        let near = &mended[mended.floor_char_boundary(end.saturating_sub(60))..end];
        let reason = error.to_string();
        Error::new(format!("invalid glTF: {}, near …{near}", reason.split(" at line ").next().unwrap_or_default()))
    })
}
