//! A model's materials on the GPU.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec3, Vec4};
use image::RgbaImage;
use wgpu::{BindingResource, TextureFormat, TextureUsages};

use super::features::Features;
use super::gpu::texture_descriptor;
use super::{DecodedTextures, Gpu};
use crate::asset::{AlphaMode, Asset, Material, Texture, TextureRole, ToonRole, Wrap};
use crate::base::diagnostic::Result;

/// For each of [`Material::drawn_textures`], the feature that reads it. Some of a toon's are always read.
const MAPS: [Features; TOON_MAPS] = [
    Features::BASE_MAP,
    Features::METAL_MAP,
    Features::NORMAL_MAP,
    Features::OCCLUSION_MAP,
    Features::EMISSIVE_MAP,
    Features::TOON,
    Features::SHIFT_MAP,
    Features::MATCAP_MAP,
    Features::RIM_MAP,
    Features::TOON,
    Features::TOON,
];

/// From this alpha on, a blended material is drawn as opaque. Exporters mark whole bodies as blended, which would
/// otherwise show their insides.
const OPAQUE: f32 = 0.99;

/// How many textures a plain material has, and how many a toon has.
pub(super) const PLAIN_MAPS: usize = TextureRole::ALL.len();
pub(super) const TOON_MAPS: usize = PLAIN_MAPS + ToonRole::ALL.len();

/// Must match `Material` in shaders/material.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MaterialUniform {
    base_colour: Vec4,
    emissive: Vec4,
    factors: Vec4,
    uv_rows: [[Vec4; 2]; TOON_MAPS],
    toon: [Vec4; 6],
}

pub(super) struct GpuMaterial {
    pub bindings: wgpu::BindGroup,
    pub features: Features,
    pub double_sided: bool,
    /// Whether its factor and texture are opaque anywhere, and whether they are everywhere.
    pub has_opaque_part: bool,
    pub is_all_opaque: bool,
    /// Whether it is a cut-out with an edge to smooth.
    pub can_feather: bool,
    pub has_outline: bool,
    /// Of blended materials, one with a higher number is drawn later.
    pub queue: i32,
}

pub(super) struct MaterialLayouts {
    pub plain: wgpu::BindGroupLayout,
    pub toon: wgpu::BindGroupLayout,
}

/// Each of the model's materials, and then the default one.
pub(super) fn upload(gpu: &Gpu, decoded: &DecodedTextures, layouts: &MaterialLayouts) -> Result<Vec<GpuMaterial>> {
    let mut views = HashMap::new();
    for (&key, chain) in &decoded.chains {
        // Finishing the upload before lets this one use the same staging memory.
        gpu.wait(None)?;
        views.insert(key, upload_chain(gpu, chain, key.1));
        gpu.queue.submit([]);
    }
    let white = upload_chain(gpu, &[RgbaImage::from_pixel(1, 1, image::Rgba([u8::MAX; 4]))], false);
    let mut samplers = HashMap::new();
    let asset = &decoded.model.asset;
    let convert = |material: &Material| {
        let textures = usable_textures(material, asset);
        let mut maps = Vec::new();
        for &(texture, is_colour) in &textures {
            let key = texture.map_or(([Wrap::Repeat; 2], false), |texture| (texture.wrap, texture.nearest));
            let view = texture.map_or(&white, |texture| &views[&(texture.image, is_colour)]);
            maps.push((view, samplers.entry(key).or_insert_with(|| sampler(gpu, key)).clone()));
        }
        let buffer = gpu.buffer("material", bytemuck::bytes_of(&uniform(material)), wgpu::BufferUsages::UNIFORM)?;
        let pairs = maps
            .iter()
            .flat_map(|(view, sampler)| [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
        let toon = material.toon.as_deref();
        let layout = if toon.is_some() { &layouts.toon } else { &layouts.plain };
        let bindings = gpu.bind("material", layout, [buffer.as_entire_binding()].into_iter().chain(pairs).collect());
        let is_opaque = |texel: &image::Rgba<u8>| material.base_colour.w * f32::from(texel[3]) / 255.0 >= OPAQUE;
        // A toon says itself whether it writes depth, and faces rely on that.
        let has_opaque_part = material.base_colour.w >= OPAQUE && toon.is_none();
        let map = material.textures[TextureRole::BaseColour as usize].as_ref();
        let is_all_opaque = match material.alpha {
            AlphaMode::Opaque => true,
            AlphaMode::Mask(_) => false,
            AlphaMode::Blend => {
                has_opaque_part && map.is_none_or(|map| decoded.chains[&(map.image, true)][0].pixels().all(is_opaque))
            }
        };
        Ok(GpuMaterial {
            bindings,
            features: features(material, &textures),
            double_sided: material.double_sided,
            has_opaque_part,
            is_all_opaque,
            can_feather: matches!(material.alpha, AlphaMode::Mask(cutoff) if cutoff > 0.0 && cutoff < 1.0),
            has_outline: toon.is_some_and(|toon| toon.outline.is_some()),
            queue: toon.filter(|_| material.alpha == AlphaMode::Blend).map_or(0, |toon| toon.queue_offset),
        })
    };
    asset.materials.iter().chain([&Material::default()]).map(convert).collect()
}

/// As [`Material::drawn_textures`]. A placeholder makes sense as a colour, but not as bumps, shine or glow.
fn usable_textures<'a>(material: &'a Material, asset: &Asset) -> Vec<(Option<&'a Texture>, bool)> {
    let takes_placeholder = [TextureRole::BaseColour as usize, PLAIN_MAPS + ToonRole::Shade as usize];
    let mut textures: Vec<_> = material.drawn_textures().collect();
    for (place, (texture, _)) in textures.iter_mut().enumerate() {
        texture.take_if(|texture| asset.images[texture.image].is_missing() && !takes_placeholder.contains(&place));
    }
    textures
}

fn features(material: &Material, textures: &[(Option<&Texture>, bool)]) -> Features {
    let is_blended = material.alpha == AlphaMode::Blend;
    let mut features = Features::MATERIAL
        | Features::UNLIT.when(material.unlit && material.toon.is_none())
        | Features::BLEND.when(is_blended)
        | Features::MASK.when(matches!(material.alpha, AlphaMode::Mask(_)))
        | Features::BASE_COLOUR.when(material.base_colour != Vec4::ONE)
        | Features::METAL.when(material.metallic > 0.0);
    for (&(texture, _), map) in textures.iter().zip(MAPS) {
        let Some(texture) = texture else { continue };
        features |= map
            | Features::UV0
            | Features::UV1.when(texture.uv_set == 1)
            | Features::UV_TRANSFORM.when(texture.transform != Affine2::IDENTITY);
    }
    let lacks_map =
        material.textures[TextureRole::Emissive as usize].is_some() && !features.intersects(Features::EMISSIVE_MAP);
    features |= Features::GLOW.when(material.emissive != Vec3::ZERO && !lacks_map);
    if let Some(toon) = &material.toon {
        features |= Features::TOON
            | Features::WHOLE.when(is_blended)
            | Features::WRITES_DEPTH.when(is_blended && toon.writes_depth)
            | Features::UV_MOTION.when(toon.uv_scroll.extend(toon.uv_spin) != Vec3::ZERO);
    }
    features
}

fn uniform(material: &Material) -> MaterialUniform {
    let mut uv_rows = [[Vec4::ZERO; 2]; TOON_MAPS];
    for (rows, (texture, _)) in uv_rows.iter_mut().zip(material.drawn_textures()) {
        let Some(texture) = texture else { continue };
        let [a, b, c, d, x, y] = texture.transform.to_cols_array();
        *rows = [Vec4::new(a, c, x, texture.uv_set as f32), Vec4::new(b, d, y, 0.0)];
    }
    MaterialUniform {
        base_colour: material.base_colour,
        emissive: material.emissive.extend(if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 }),
        factors: Vec4::new(
            material.metallic.clamp(0.0, 1.0),
            material.roughness.clamp(0.0, 1.0),
            material.normal_scale,
            material.occlusion_strength,
        ),
        uv_rows,
        toon: material.toon.as_ref().map(|toon| toon.rows()).unwrap_or_default(),
    }
}

/// Levels that are too large for the adapter are left out.
fn upload_chain(gpu: &Gpu, chain: &[RgbaImage], is_colour: bool) -> wgpu::TextureView {
    let chain = &chain[chain.partition_point(|level| level.width().max(level.height()) > gpu.largest_texture())..];
    let format = if is_colour { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let descriptor = texture_descriptor(
        "image",
        chain[0].dimensions().into(),
        format,
        TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
    );
    let texture =
        gpu.device.create_texture(&wgpu::TextureDescriptor { mip_level_count: chain.len() as u32, ..descriptor });
    for (level, image) in (0..).zip(chain) {
        gpu.write_texture(&texture, [level, 0], image.dimensions().into(), image);
    }
    texture.create_view(&Default::default())
}

fn sampler(gpu: &Gpu, (wrap, nearest): ([Wrap; 2], bool)) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
