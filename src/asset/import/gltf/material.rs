//! Materials, textures and images.

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::texture::{MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Root};
use indexmap::IndexSet;
use serde_json::Value;

use super::buffers::{Buffers, Uri};
use super::lists::{at, each, extension, parsed};
use super::vrm;
use crate::asset::import::side_files::SideFiles;
use crate::asset::import::uv_slots::UvSlots;
use crate::asset::{
    AlphaMode, Image, KeptOfMaterial, Material, MaterialExtension, Minification, Texture, TextureRole, Wrap,
};
use crate::base::diagnostic::{Error, Result, Warnings};

/// Without its specular colour, a glossy material of the old model would look wet.
const SMOOTHEST_OLD_MATERIAL: f32 = 0.4;
/// Glass is not refracted, but it should not hide what is behind it. Fully clear glass lets this share through.
const CLEAREST_GLASS: f32 = 0.8;
/// The extensions that give a texture an image in another format.
const IMAGE_EXTENSIONS: [&str; 4] = ["EXT_texture_webp", "KHR_texture_basisu", "MSFT_texture_dds", "EXT_texture_avif"];

pub(super) struct Materials {
    pub materials: Vec<Material>,
    /// For each material.
    pub uv_slots: Vec<UvSlots>,
    /// The file's index of each image that a material uses.
    used_images: IndexSet<usize>,
}

impl Materials {
    pub fn read(root: &Root, warnings: &mut Warnings) -> Result<Self> {
        let mut materials = each(&root.materials, "material", |source| material(source, root))?;
        // Many VRM files lack the unlit extension that tells other readers so, and glTF's default is metal.
        for (index, material) in materials.iter_mut().enumerate() {
            if !material.unlit && vrm::has_own_shader(root, index) {
                material.unlit = true;
                material.metallic = 0.0;
            }
        }
        let mut uv_slots = Vec::new();
        let mut used_images = IndexSet::new();
        for material in &mut materials {
            uv_slots.push(UvSlots::assign(material, warnings));
            for texture in material.all_textures_mut() {
                texture.image = used_images.insert_full(texture.image).0;
            }
        }
        Ok(Self { materials, uv_slots, used_images })
    }

    pub fn images(&self, root: &Root, buffers: &Buffers, files: &mut SideFiles, warnings: &mut Warnings) -> Vec<Image> {
        let mut images = Vec::new();
        for &index in &self.used_images {
            let source = &root.images[index];
            let file = source.uri.clone().filter(|uri| !uri.starts_with("data:"));
            let name = file.or(source.name.clone()).unwrap_or_else(|| format!("image {index}"));
            let bytes = match (source.buffer_view, source.uri.as_deref().map(Uri::new)) {
                (Some(view), _) => buffers.view(view.value()).and_then(|view| files.copy(view.bytes)),
                (None, Some(Uri::Data(data))) => data,
                (None, Some(Uri::File { decoded, literal })) => files.read_picture(&[&decoded, literal], warnings),
                (None, None) => Err(Error::new(format!("`{name}` has no data"))),
            };
            images.push(files.image(name, bytes, warnings));
        }
        images
    }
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
        alpha: alpha_mode(source),
        double_sided: source.double_sided,
        unlit: extension!(source, "KHR_materials_unlit").is_some(),
        kept: KeptOfMaterial { extras: parsed(&source.extras), extensions: kept_extensions(source, root), glass: None },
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
        material.base_colour = Vec4::from_array(numbers(&old["diffuseFactor"], 1.0));
        material.metallic = 0.0;
        material.roughness = (1.0 - number(&old["glossinessFactor"], 1.0)).max(SMOOTHEST_OLD_MATERIAL);
        references[TextureRole::BaseColour as usize] = old["diffuseTexture"].clone();
    }
    let glass = extension!(source, "KHR_materials_transmission");
    let transmission = glass.map_or(0.0, |glass| number(&glass["transmissionFactor"], 0.0));
    if transmission > 0.0 {
        material.kept.glass = Some((material.base_colour.w, material.alpha));
        material.base_colour.w *= 1.0 - CLEAREST_GLASS * transmission.min(1.0);
        material.alpha = AlphaMode::Blend;
    }
    for (slot, reference) in material.textures.iter_mut().zip(&references) {
        *slot = texture(reference, root)?;
    }
    Ok(material)
}

/// Whether an extension is one of a material's that an export repeats as it is.
pub(super) fn is_kept_extension(name: &str) -> bool {
    let is_apart = ["unlit", "emissive_strength", "pbrSpecularGlossiness", "variants", "common"];
    name.strip_prefix("KHR_materials_").is_some_and(|rest| !is_apart.contains(&rest))
}

fn kept_extensions(source: &json::Material, root: &Root) -> Vec<MaterialExtension> {
    let mut kept = Vec::new();
    for (name, body) in source.extensions.iter().flat_map(|extensions| &extensions.others) {
        let Some(body) = body.as_object().filter(|_| is_kept_extension(name)) else { continue };
        // Nothing draws these textures, so a broken reference to one is no reason to refuse the file.
        let textures = body.iter().filter_map(|(key, value)| Some((key.clone(), texture(value, root).ok()??)));
        kept.push(MaterialExtension { name: name.clone(), body: body.clone(), textures: textures.collect() });
    }
    kept
}

fn alpha_mode(source: &json::Material) -> AlphaMode {
    let cutoff = source.alpha_cutoff.unwrap_or_default().0;
    match source.alpha_mode {
        Checked::Valid(json::material::AlphaMode::Blend) => AlphaMode::Blend,
        Checked::Valid(json::material::AlphaMode::Mask) => AlphaMode::Mask(cutoff),
        _ => AlphaMode::Opaque,
    }
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}

fn numbers<const N: usize>(list: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|place| number(&list[place], default))
}

/// A texture with the file's own indices of its image and its UV set.
fn texture(reference: &Value, root: &Root) -> Result<Option<Texture>> {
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
