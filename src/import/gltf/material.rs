//! Materials, textures and images.

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Root};
use serde_json::Value;

use super::buffers::{Buffers, read_uri};
use super::{at, each, extension};
use crate::asset::{AlphaMode, Image, Material, Texture, TextureRole, Wrap};
use crate::diagnostic::{Error, Result, Warnings};
use crate::import::side_files::SideFiles;

/// The materials, and the images that they use.
pub(super) fn read(
    root: &Root,
    buffers: &Buffers,
    files: &mut SideFiles,
    warnings: &mut Warnings,
) -> Result<(Vec<Material>, Vec<Image>)> {
    let mut used = indexmap::IndexSet::new();
    let materials = each(&root.materials, "material", |source| {
        let mut material = material(source, root)?;
        for texture in material.textures.iter_mut().flatten() {
            texture.image = used.insert_full(texture.image).0;
        }
        Ok(material)
    })?;
    let image = |index: usize| {
        let source = &root.images[index];
        let file = source.uri.clone().filter(|uri| !uri.starts_with("data:"));
        let name = file.or(source.name.clone()).unwrap_or_else(|| format!("image {index}"));
        let bytes = match (&source.uri, source.buffer_view) {
            (_, Some(view)) => buffers.view(view.value()).and_then(|(bytes, _)| files.copy(bytes)),
            (Some(uri), None) => read_uri(uri, files, warnings),
            (None, None) => Err(Error::new(format!("`{name}` has no data"))),
        };
        files.image(name, bytes, warnings)
    };
    Ok((materials, used.into_iter().map(image).collect()))
}

fn material(source: &json::Material, root: &Root) -> Result<Material> {
    let pbr = &source.pbr_metallic_roughness;
    let strength = extension!(source, "KHR_materials_emissive_strength").map(|found| &found["emissiveStrength"]);
    let mut material = Material {
        name: source.name.clone().unwrap_or_default(),
        base_colour: Vec4::from(pbr.base_color_factor.0),
        metallic: pbr.metallic_factor.0,
        roughness: pbr.roughness_factor.0,
        emissive: Vec3::from(source.emissive_factor.0) * strength.map_or(1.0, |strength| number(strength, 1.0)),
        normal_scale: source.normal_texture.as_ref().map_or(1.0, |texture| texture.scale),
        occlusion_strength: source.occlusion_texture.as_ref().map_or(1.0, |texture| texture.strength.0),
        textures: Default::default(),
        alpha: match source.alpha_mode {
            Checked::Valid(json::material::AlphaMode::Blend) => AlphaMode::Blend,
            Checked::Valid(json::material::AlphaMode::Mask) => {
                AlphaMode::Mask(source.alpha_cutoff.map_or(0.5, |c| c.0))
            }
            _ => AlphaMode::Opaque,
        },
        double_sided: source.double_sided,
        unlit: extension!(source, "KHR_materials_unlit").is_some(),
    };
    // The three kinds of texture reference have the same JSON but no common type.
    let mut references = [
        serde_json::to_value(&pbr.base_color_texture),
        serde_json::to_value(&pbr.metallic_roughness_texture),
        serde_json::to_value(&source.normal_texture),
        serde_json::to_value(&source.occlusion_texture),
        serde_json::to_value(&source.emissive_texture),
    ]
    .map(Result::unwrap_or_default);
    if let Some(old) = extension!(source, "KHR_materials_pbrSpecularGlossiness") {
        material.base_colour = Vec4::from([0, 1, 2, 3].map(|i| number(&old["diffuseFactor"][i], 1.0)));
        material.metallic = 0.0;
        material.roughness = (1.0 - number(&old["glossinessFactor"], 1.0)).max(0.4);
        references[TextureRole::BaseColour as usize] = old["diffuseTexture"].clone();
    }
    // Glass is not refracted, but it should not hide what is behind it.
    let transmission = extension!(source, "KHR_materials_transmission").map(|found| &found["transmissionFactor"]);
    if let Some(clear) = transmission.map(|factor| number(factor, 0.0)).filter(|&clear| clear > 0.0) {
        material.base_colour.w *= 1.0 - 0.8 * clear.min(1.0);
        material.alpha = AlphaMode::Blend;
    }
    for (slot, reference) in material.textures.iter_mut().zip(&references) {
        *slot = texture(reference, root)?;
    }
    Ok(material)
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}

fn texture(reference: &Value, root: &Root) -> Result<Option<Texture>> {
    let Some(index) = reference["index"].as_u64() else { return Ok(None) };
    let texture = at(&root.textures, index as usize, "texture")?;
    // The crate marks a texture without a plain source by the largest index.
    let plain = Some(texture.source.value()).filter(|&image| image != u32::MAX as usize);
    let other = ["EXT_texture_webp", "KHR_texture_basisu", "MSFT_texture_dds", "EXT_texture_avif"]
        .into_iter()
        .find_map(|name| extension!(texture, name)?["source"].as_u64());
    let Some(image) = plain.or(other.map(|image| image as usize)) else { return Ok(None) };
    at(&root.images, image, "image")?;
    let sampler = texture.sampler.map(|sampler| at(&root.samplers, sampler.value(), "sampler")).transpose()?;
    let wrap = |mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let transform = &reference["extensions"]["KHR_texture_transform"];
    let pair = |key: &str, default: f32| Vec2::from([0, 1].map(|i| number(&transform[key][i], default)));
    let angle = -number(&transform["rotation"], 0.0);
    Ok(Some(Texture {
        image,
        uv_set: transform["texCoord"].as_u64().or(reference["texCoord"].as_u64()).unwrap_or(0).min(1) as usize,
        transform: Affine2::from_scale_angle_translation(pair("scale", 1.0), angle, pair("offset", 0.0)),
        wrap: sampler.map_or([Wrap::Repeat; 2], |sampler| [wrap(sampler.wrap_s), wrap(sampler.wrap_t)]),
        nearest: sampler.is_some_and(|sampler| sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest))),
    }))
}
