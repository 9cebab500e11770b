//! The depth buffer and the samples that meshes are drawn through, on their way to a target.

use wgpu::{TextureFormat, TextureUsages};

use super::gpu::texture_descriptor;
use super::{Gpu, PICTURE_FORMAT, Target};

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// The window draws two halves and its thumbnails in turn.
const MOST_KEPT: usize = 3;

pub(super) struct Canvas {
    size: [u32; 2],
    samples: u32,
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl Canvas {
    /// One of `kept` that suits a target, or a new one in place of that which was used longest ago.
    pub fn reuse<'a>(kept: &'a mut Vec<Self>, gpu: &Gpu, target: &Target) -> &'a Self {
        let place = kept.iter().position(|canvas| canvas.size == target.size && canvas.samples == target.samples);
        let found = place.map(|place| kept.remove(place));
        kept.drain(..kept.len().saturating_sub(MOST_KEPT - 1));
        kept.push_mut(found.unwrap_or_else(|| Self::new(gpu, target.size, target.samples)))
    }

    fn new(gpu: &Gpu, size: [u32; 2], samples: u32) -> Self {
        let attachment = |label: &str, format: TextureFormat| {
            let plain = texture_descriptor(label, size, format, TextureUsages::RENDER_ATTACHMENT);
            gpu.device
                .create_texture(&wgpu::TextureDescriptor { sample_count: samples, ..plain })
                .create_view(&Default::default())
        };
        Self {
            size,
            samples,
            depth: attachment("depth", DEPTH_FORMAT),
            multisampled: (samples > 1).then(|| attachment("samples", PICTURE_FORMAT)),
        }
    }

    /// Starts a pass that ends in `picture`.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        picture: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'a> {
        let resolve_target = self.multisampled.is_some().then_some(picture);
        let store = if resolve_target.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let colour = wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(picture),
            depth_slice: None,
            resolve_target,
            ops: wgpu::Operations { load, store },
        };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("meshes"),
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        })
    }
}
