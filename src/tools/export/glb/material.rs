//! Materials, textures and images.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3};
use gltf::json::material::{
    AlphaCutoff, EmissiveFactor, NormalTexture, OcclusionTexture, PbrBaseColorFactor, StrengthFactor,
};
use gltf::json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, extensions};
use serde_json::{Map, Value, json};

use super::container::{Glb, Usage, extras};
use crate::asset::{AlphaMode, Asset, Image, Material, MaterialExtension, Minification, Texture, TextureRole, Wrap};
use crate::base::diagnostic::{Error, Result, WarningCode, Warnings};
use crate::tools::export::pictures::{file_name, portable};

/// Writes one model's materials and images, each when it is first used.
pub(super) struct Materials<'a> {
    asset: &'a Asset,
    materials: HashMap<usize, Index<json::Material>>,
    /// `None` is an image that could not be written.
    images: HashMap<usize, Option<Index<json::Image>>>,
}

impl<'a> Materials<'a> {
    pub fn new(asset: &'a Asset) -> Self {
        Self { asset, materials: HashMap::new(), images: HashMap::new() }
    }

    /// The index in the GLB of one of the model's materials.
    pub fn index(&mut self, material: usize, glb: &mut Glb, warnings: &mut Warnings) -> Index<json::Material> {
        if let Some(&index) = self.materials.get(&material) {
            return index;
        }
        let source = &self.asset.materials[material];
        let mut written = factors(source, glb);
        for (role, texture) in TextureRole::ALL.into_iter().zip(&source.textures) {
            let Some(texture) = texture else { continue };
            let Some(index) = self.texture(texture, glb, warnings) else { continue };
            let tex_coord = texture.uv_set as u32;
            let transform = uv_transform(texture.transform, glb);
            let info = |transform: Option<Map<String, Value>>| {
                let mut info = Info { index, tex_coord, extensions: None, extras: None };
                if let Some(transform) = transform {
                    info.extensions.get_or_insert_default().others = transform;
                }
                Some(info)
            };
            match role {
                TextureRole::BaseColour => written.pbr_metallic_roughness.base_color_texture = info(transform),
                TextureRole::MetalRoughness => {
                    written.pbr_metallic_roughness.metallic_roughness_texture = info(transform)
                }
                TextureRole::Emissive => written.emissive_texture = info(transform),
                TextureRole::Normal => {
                    let scale = if source.normal_scale.is_finite() { source.normal_scale } else { 1.0 };
                    let extensions = transform.map(|others| extensions::material::NormalTexture { others });
                    written.normal_texture = Some(NormalTexture { index, scale, tex_coord, extensions, extras: None });
                }
                TextureRole::Occlusion => {
                    let strength = StrengthFactor(fraction(source.occlusion_strength));
                    let extensions = transform.map(|others| extensions::material::OcclusionTexture { others });
                    written.occlusion_texture =
                        Some(OcclusionTexture { index, strength, tex_coord, extensions, extras: None });
                }
            }
        }
        for extension in &source.kept.extensions {
            let body = self.extension_body(extension, glb, warnings);
            written.extensions.get_or_insert_default().others.extend([glb.extension(&extension.name, body)]);
        }
        let index = glb.root.push(written);
        self.materials.insert(material, index);
        index
    }

    /// As the file had it, with this file's textures.
    fn extension_body(&mut self, extension: &MaterialExtension, glb: &mut Glb, warnings: &mut Warnings) -> Value {
        let mut body = extension.body.clone();
        body.retain(|_, value| value.get("index").is_none());
        for (key, texture) in &extension.textures {
            let Some(index) = self.texture(texture, glb, warnings) else { continue };
            let mut reference = extension.body[key].as_object().cloned().unwrap_or_default();
            reference.shift_remove("extensions");
            reference.extend([("index".into(), index.value().into()), ("texCoord".into(), texture.uv_set.into())]);
            reference.extend(uv_transform(texture.transform, glb).map(|moved| ("extensions".into(), moved.into())));
            body.insert(key.clone(), reference.into());
        }
        body.into()
    }

    fn texture(&mut self, texture: &Texture, glb: &mut Glb, warnings: &mut Warnings) -> Option<Index<json::Texture>> {
        let image = &self.asset.images[texture.image];
        let source = (*self.images.entry(texture.image).or_insert_with(|| {
            let left_out = |error: Error| {
                let message = format!("texture `{}` is left out: {}", image.name, error.message());
                warnings.add(WarningCode::LossyExport, message);
            };
            write_image(image, glb).map_err(left_out).ok()
        }))?;
        let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => Valid(WrappingMode::Repeat),
            Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
            Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
        });
        let mag_filter = Some(Valid(if texture.nearest { MagFilter::Nearest } else { MagFilter::Linear }));
        let min_filter = Some(Valid(match texture.minification {
            Minification::Nearest => MinFilter::Nearest,
            Minification::Linear => MinFilter::Linear,
            Minification::NearestMipmapNearest => MinFilter::NearestMipmapNearest,
            Minification::LinearMipmapNearest => MinFilter::LinearMipmapNearest,
            Minification::NearestMipmapLinear => MinFilter::NearestMipmapLinear,
            Minification::LinearMipmapLinear => MinFilter::LinearMipmapLinear,
        }));
        let sampler = Sampler { mag_filter, min_filter, wrap_s, wrap_t, ..Sampler::default() };
        let sampler = Some(push_once(&mut glb.root.samplers, sampler, |other| {
            (other.mag_filter, other.min_filter, other.wrap_s, other.wrap_t) == (mag_filter, min_filter, wrap_s, wrap_t)
        }));
        let texture = json::Texture { source, sampler, name: None, extensions: None, extras: None };
        Some(push_once(&mut glb.root.textures, texture, |other| other.source == source && other.sampler == sampler))
    }
}

/// Adds an item to a list, unless one there is the same.
fn push_once<T>(list: &mut Vec<T>, item: T, is_same: impl Fn(&T) -> bool) -> Index<T> {
    match list.iter().position(is_same) {
        Some(place) => Index::new(place as u32),
        None => Index::push(list, item),
    }
}

/// The extensions of a reference to a texture, if its coordinates are transformed.
fn uv_transform(transform: Affine2, glb: &mut Glb) -> Option<Map<String, Value>> {
    if transform == Affine2::IDENTITY || !transform.is_finite() {
        return None;
    }
    let x = transform.matrix2.x_axis;
    let y = transform.matrix2.y_axis;
    let along = x.normalize_or(-y.perp().normalize_or(Vec2::Y));
    let body = json!({
        "offset": transform.translation.to_array(),
        "rotation": -along.to_angle(),
        "scale": [x.dot(along), y.dot(along.perp())],
    });
    Some(Map::from_iter([glb.extension("KHR_texture_transform", body)]))
}

fn fraction(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) }
}

/// A material without its textures.
fn factors(source: &Material, glb: &mut Glb) -> json::Material {
    let mut material =
        json::Material { name: Some(source.name.clone()), double_sided: source.double_sided, ..Default::default() };
    material.extras = source.kept.extras.as_ref().and_then(extras);
    let (opacity, alpha) = source.kept.glass.unwrap_or((source.base_colour.w, source.alpha));
    let surface = &mut material.pbr_metallic_roughness;
    surface.base_color_factor = PbrBaseColorFactor(source.base_colour.with_w(opacity).to_array().map(fraction));
    surface.metallic_factor = StrengthFactor(fraction(source.metallic));
    surface.roughness_factor = StrengthFactor(fraction(source.roughness));
    match alpha {
        AlphaMode::Opaque => {}
        AlphaMode::Blend => material.alpha_mode = Valid(json::material::AlphaMode::Blend),
        AlphaMode::Mask(cutoff) => {
            material.alpha_mode = Valid(json::material::AlphaMode::Mask);
            material.alpha_cutoff = Some(AlphaCutoff(fraction(cutoff)));
        }
    }
    let mut others = Map::new();
    if source.emissive != Vec3::ZERO && source.emissive.is_finite() {
        let strength = source.emissive.max_element().max(1.0);
        material.emissive_factor = EmissiveFactor((source.emissive / strength).to_array().map(fraction));
        if strength > 1.0 {
            others.extend([glb.extension("KHR_materials_emissive_strength", json!({ "emissiveStrength": strength }))]);
        }
    }
    if source.unlit {
        others.extend([glb.extension("KHR_materials_unlit", json!({}))]);
    }
    if !others.is_empty() {
        material.extensions.get_or_insert_default().others = others;
    }
    material
}

fn write_image(image: &Image, glb: &mut Glb) -> Result<Index<json::Image>> {
    let (bytes, format) = portable(image)?;
    let view = glb.view(&bytes, Usage::Data);
    Ok(glb.root.push(json::Image {
        name: Some(file_name(image).to_owned()),
        buffer_view: Some(view),
        mime_type: Some(json::image::MimeType(format.to_mime_type().to_owned())),
        uri: None,
        extensions: None,
        extras: None,
    }))
}
