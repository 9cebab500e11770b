//! A model's materials on the GPU.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec3, Vec4};
use image::RgbaImage;
use wgpu::{BindingResource, TextureFormat, TextureUsages};

use super::features::Features;
use super::gpu::texture_descriptor;
use super::textures::is_colour;
use super::{DecodedTextures, Gpu};
use crate::asset::{AlphaMode, Material, Texture, TextureRole, Wrap};
use crate::base::diagnostic::Result;

const MAPS: [Features; 5] =
    [Features::BASE_MAP, Features::METAL_MAP, Features::NORMAL_MAP, Features::OCCLUSION_MAP, Features::EMISSIVE_MAP];

/// From this alpha on, a blended material is drawn as opaque. Exporters mark whole bodies as blended, which would
/// otherwise show their insides.
const OPAQUE: f32 = 0.99;

/// Must match `Material` in shaders/mesh.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MaterialUniform {
    base_colour: Vec4,
    emissive: Vec4,
    factors: Vec4,
    uv_rows: [[Vec4; 2]; 5],
}

pub(super) struct GpuMaterial {
    pub bindings: wgpu::BindGroup,
    pub features: Features,
    pub double_sided: bool,
    /// Whether its factor and texture are opaque anywhere, and whether they are everywhere.
    pub has_opaque_part: bool,
    pub is_all_opaque: bool,
}

/// Each of the model's materials, and then the default one.
pub(super) fn upload(gpu: &Gpu, decoded: &DecodedTextures, layout: &wgpu::BindGroupLayout) -> Result<Vec<GpuMaterial>> {
    let mut views = HashMap::new();
    for (&key, chain) in &decoded.chains {
        views.insert(key, upload_chain(gpu, chain, key.1));
        // Finishing each upload lets the next use the same staging memory.
        gpu.wait(Some(gpu.queue.submit([])))?;
    }
    let unused = upload_chain(gpu, &[RgbaImage::new(1, 1)], false);
    let mut samplers = HashMap::new();
    let asset = &decoded.model.asset;
    let convert = |material: &Material| {
        let mut features = Features::MATERIAL
            | Features::UNLIT.when(material.unlit)
            | Features::BLEND.when(material.alpha == AlphaMode::Blend);
        features |= Features::MASK.when(matches!(material.alpha, AlphaMode::Mask(_)));
        features |= Features::BASE_COLOUR.when(material.base_colour != Vec4::ONE)
            | Features::METAL.when(material.metallic > 0.0);
        let maps = TextureRole::ALL.map(|role| {
            // A placeholder makes sense as a colour, but not as bumps, shine or glow.
            let usable =
                |texture: &&Texture| role == TextureRole::BaseColour || !asset.images[texture.image].is_missing();
            let texture = material.textures[role as usize].as_ref().filter(usable);
            features |= MAPS[role as usize].when(texture.is_some());
            features |= Features::UV0.when(texture.is_some())
                | Features::UV1.when(texture.is_some_and(|texture| texture.uv_set == 1))
                | Features::UV_TRANSFORM.when(texture.is_some_and(|texture| texture.transform != Affine2::IDENTITY));
            let key = texture.map_or(([Wrap::Repeat; 2], false), |texture| (texture.wrap, texture.nearest));
            let view = texture.map_or(&unused, |texture| &views[&(texture.image, is_colour(role))]);
            (view, samplers.entry(key).or_insert_with(|| sampler(gpu, key)).clone())
        });
        let lacks_map =
            material.textures[TextureRole::Emissive as usize].is_some() && !features.intersects(Features::EMISSIVE_MAP);
        features |= Features::GLOW.when(material.emissive != Vec3::ZERO && !lacks_map);
        let buffer = gpu.buffer("material", bytemuck::bytes_of(&uniform(material)), wgpu::BufferUsages::UNIFORM)?;
        let pairs = maps
            .iter()
            .flat_map(|(view, sampler)| [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
        let bindings = gpu.bind("material", layout, [buffer.as_entire_binding()].into_iter().chain(pairs).collect());
        let is_opaque = |texel: &image::Rgba<u8>| material.base_colour.w * f32::from(texel[3]) / 255.0 >= OPAQUE;
        let has_opaque_part = material.base_colour.w >= OPAQUE;
        let map = material.textures[TextureRole::BaseColour as usize].as_ref();
        let is_all_opaque = match material.alpha {
            AlphaMode::Opaque => true,
            AlphaMode::Mask(_) => false,
            AlphaMode::Blend => {
                has_opaque_part && map.is_none_or(|map| decoded.chains[&(map.image, true)][0].pixels().all(is_opaque))
            }
        };
        Ok(GpuMaterial { bindings, features, double_sided: material.double_sided, has_opaque_part, is_all_opaque })
    };
    asset.materials.iter().chain([&Material::default()]).map(convert).collect()
}

fn uniform(material: &Material) -> MaterialUniform {
    let rows = |texture: &Texture| {
        let [a, b, c, d, x, y] = texture.transform.to_cols_array();
        [Vec4::new(a, c, x, texture.uv_set as f32), Vec4::new(b, d, y, 0.0)]
    };
    MaterialUniform {
        base_colour: material.base_colour,
        emissive: material.emissive.extend(if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 }),
        factors: Vec4::new(
            material.metallic.clamp(0.0, 1.0),
            material.roughness.clamp(0.0, 1.0),
            material.normal_scale,
            material.occlusion_strength,
        ),
        uv_rows: material.textures.each_ref().map(|texture| texture.as_ref().map(rows).unwrap_or_default()),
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
