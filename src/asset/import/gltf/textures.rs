//! References to textures, with their samplers and transforms.

use glam::{Affine2, Vec2};
use gltf::json::Root;
use gltf::json::texture::{MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked;
use serde_json::Value;

use super::lists::{at, extension};
use super::values::{number, numbers};
use crate::asset::{Minification, Texture, Wrap};
use crate::base::diagnostic::Result;

/// The extensions that give a texture an image in another format.
const IMAGE_EXTENSIONS: [&str; 4] = ["EXT_texture_webp", "KHR_texture_basisu", "MSFT_texture_dds", "EXT_texture_avif"];

/// A texture with the file's own indices of its image and its UV set.
pub(super) fn texture(reference: &Value, root: &Root) -> Result<Option<Texture>> {
    let Some(index) = reference["index"].as_u64() else { return Ok(None) };
    let texture = at(&root.textures, index as usize, "texture")?;
    // The crate marks a texture without a plain source by the largest index.
    let plain = Some(texture.source.value()).filter(|&image| image != u32::MAX as usize);
    let other = IMAGE_EXTENSIONS.into_iter().find_map(|name| extension!(texture, name)?["source"].as_u64());
    let Some(image) = plain.or(other.map(|image| image as usize)) else { return Ok(None) };
    at(&root.images, image, "image")?;
    let sampler = match texture.sampler {
        Some(sampler) => at(&root.samplers, sampler.value(), "sampler")?,
        None => &Sampler::default(),
    };
    let transform = &reference["extensions"]["KHR_texture_transform"];
    let scale = Vec2::from_array(numbers(&transform["scale"], 1.0));
    let offset = Vec2::from_array(numbers(&transform["offset"], 0.0));
    Ok(Some(Texture {
        image,
        uv_set: transform["texCoord"].as_u64().or(reference["texCoord"].as_u64()).unwrap_or(0) as usize,
        transform: Affine2::from_scale_angle_translation(scale, -number(&transform["rotation"], 0.0), offset),
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        nearest: sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)),
        minification: minification(sampler),
    }))
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn minification(sampler: &Sampler) -> Minification {
    match sampler.min_filter {
        Some(Checked::Valid(MinFilter::Nearest)) => Minification::Nearest,
        Some(Checked::Valid(MinFilter::Linear)) => Minification::Linear,
        Some(Checked::Valid(MinFilter::NearestMipmapNearest)) => Minification::NearestMipmapNearest,
        Some(Checked::Valid(MinFilter::LinearMipmapNearest)) => Minification::LinearMipmapNearest,
        Some(Checked::Valid(MinFilter::NearestMipmapLinear)) => Minification::NearestMipmapLinear,
        _ => Minification::LinearMipmapLinear,
    }
}
