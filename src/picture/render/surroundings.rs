//! The key light's depth map and the panorama on the GPU, as shaders/surroundings.wgsl reads them.

use std::sync::Arc;

use half::f16;
use wgpu::{BindingResource, FilterMode, TextureFormat, TextureUsages};

use super::canvas::DEPTH_FORMAT;
use super::draw::Draw;
use super::gpu::texture_descriptor;
use super::pipelines::Pipelines;
use super::{BodyShadow, Gpu, Lighting, Panorama};

pub(super) struct Surroundings {
    has_shadow: bool,
    panorama: Option<Arc<Panorama>>,
    depth: wgpu::TextureView,
    pub bindings: wgpu::BindGroup,
}

impl Surroundings {
    /// Those in `slot`, which are replaced unless they suit the lighting. `None` if that needs none.
    pub fn reuse<'a>(
        slot: &'a mut Option<Self>,
        gpu: &Gpu,
        lighting: &Lighting,
        layout: &wgpu::BindGroupLayout,
    ) -> Option<&'a Self> {
        if lighting.shadow.is_none() && lighting.panorama.is_none() {
            return None;
        }
        let address = |panorama: &Option<Arc<Panorama>>| panorama.as_ref().map(Arc::as_ptr);
        let kept = slot.take().filter(|kept| {
            kept.has_shadow == lighting.shadow.is_some() && address(&kept.panorama) == address(&lighting.panorama)
        });
        Some(slot.insert(kept.unwrap_or_else(|| Self::new(gpu, lighting, layout))))
    }

    fn new(gpu: &Gpu, lighting: &Lighting, layout: &wgpu::BindGroupLayout) -> Self {
        let has_shadow = lighting.shadow.is_some();
        let side = if has_shadow { BodyShadow::SIDE } else { 1 };
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let depth = gpu.texture("light's depth", [side; 2], DEPTH_FORMAT, usage).create_view(&Default::default());
        let smooth = wgpu::SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            ..Default::default()
        };
        let comparing = wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::LessEqual), ..smooth.clone() };
        let wrapping = wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..smooth
        };
        let [comparing, wrapping] = [comparing, wrapping].map(|descriptor| gpu.device.create_sampler(&descriptor));
        let panorama = upload(gpu, lighting.panorama.as_deref());
        let resources = vec![
            BindingResource::TextureView(&depth),
            BindingResource::Sampler(&comparing),
            BindingResource::TextureView(&panorama),
            BindingResource::Sampler(&wrapping),
        ];
        let bindings = gpu.bind("surroundings", layout, resources);
        Self { has_shadow, panorama: lighting.panorama.clone(), depth, bindings }
    }

    /// Submits the meshes as the key light sees them.
    pub fn cast_shadows(
        &self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        frame: &wgpu::BindGroup,
        draws: &[Draw],
        instances: &wgpu::Buffer,
    ) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("light's depth"),
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        });
        pass.set_bind_group(0, frame, &[]);
        for draw in draws.iter().filter(|draw| draw.casts_shadow()) {
            draw.encode(&mut pass, pipelines.get(draw.key.seen_from_light()), &draw.indices, instances);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

/// Without a panorama, one texel that is never read.
fn upload(gpu: &Gpu, panorama: Option<&Panorama>) -> wgpu::TextureView {
    let levels = panorama.map_or(&[][..], |panorama| &panorama.levels);
    let size = |rows: usize| [2 * rows as u32, rows as u32];
    let largest = levels.first().map_or([1, 1], |level| size(level.rows));
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let plain = texture_descriptor("panorama", largest, TextureFormat::Rgba16Float, usage);
    let mip_level_count = levels.len().max(1) as u32;
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor { mip_level_count, ..plain });
    for (number, level) in (0..).zip(levels) {
        let parts = level.texels.iter().flat_map(|texel| texel.extend(1.0).to_array());
        let bytes: Vec<u8> = parts.flat_map(|part| f16::from_f32(part).min(f16::MAX).to_le_bytes()).collect();
        gpu.write_texture(&texture, [number, 0], size(level.rows), &bytes);
    }
    texture.create_view(&Default::default())
}
