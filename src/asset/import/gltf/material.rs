//! Materials and their images.

use glam::{Vec3, Vec4};
use gltf::json::validation::Checked;
use gltf::json::{self, Root};
use indexmap::IndexSet;

use super::buffers::{Buffers, Uri};
use super::lists::{each, extension, parsed};
use super::textures::texture;
use super::values::{number, numbers};
use super::{mtoon, vrm};
use crate::asset::import::side_files::SideFiles;
use crate::asset::import::uv_slots::UvSlots;
use crate::asset::{AlphaMode, Image, KeptOfMaterial, Material, MaterialExtension, TextureRole};
use crate::base::diagnostic::{Error, Result, Warnings};

/// Without its specular colour, a glossy material of the old model would look wet.
const SMOOTHEST_OLD_MATERIAL: f32 = 0.4;
/// Glass is not refracted, but it should not hide what is behind it. Fully clear glass lets this share through.
const CLEAREST_GLASS: f32 = 0.8;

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
            mtoon::apply(material, index, root);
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
        toon: None,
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
