//! The depth buffer and the samples that meshes are drawn through, on their way to a target.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use super::gpu::texture_descriptor;
use super::region::Region;

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// A canvas for a part of the picture grows in steps of this many pixels,
const STEP: u32 = 16;
/// and is kept until it has this many times the pixels that are needed.
const MOST_SLACK: f32 = 1.2;

pub(super) struct Canvas {
    size: UVec2,
    samples: u32,
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    /// Where the samples of a part of the picture end up. A whole picture's go straight to its target.
    part: Option<wgpu::TextureView>,
}

impl Canvas {
    /// The canvas in `slot`, which is replaced unless it suits a picture of this size, or that part of it.
    ///
    /// A part's canvas starts at the picture's top left too. Moved, its depths would be rounded in another way, and
    /// of two surfaces in one plane the other might show.
    pub fn reuse<'a>(
        slot: &'a mut Option<Self>,
        gpu: &Gpu,
        whole: UVec2,
        part: Option<Region>,
        samples: u32,
    ) -> &'a Self {
        let size = part.map_or(whole, |part| part.end().map(|side| side.next_multiple_of(STEP)).min(whole));
        let suits = |canvas: &Self| match (part, &canvas.part) {
            (Some(_), Some(_)) => {
                let slack = canvas.size.as_vec2() / size.as_vec2();
                slack.min_element() >= 1.0 && slack.element_product() <= MOST_SLACK
            }
            (None, None) => canvas.size == size,
            _ => false,
        };
        let kept = slot.take().filter(|canvas| canvas.samples == samples && suits(canvas));
        slot.insert(kept.unwrap_or_else(|| Self::new(gpu, size, samples, part.is_some())))
    }

    fn new(gpu: &Gpu, size: UVec2, samples: u32, is_part: bool) -> Self {
        let attachment = |label: &str, format: TextureFormat, sample_count: u32, usage: TextureUsages| {
            let plain = texture_descriptor(label, size.into(), format, usage | TextureUsages::RENDER_ATTACHMENT);
            gpu.device
                .create_texture(&wgpu::TextureDescriptor { sample_count, ..plain })
                .create_view(&Default::default())
        };
        Self {
            size,
            samples,
            depth: attachment("depth", DEPTH_FORMAT, samples, TextureUsages::empty()),
            multisampled: (samples > 1)
                .then(|| attachment("samples", gpu.picture_format, samples, TextureUsages::empty())),
            part: is_part.then(|| attachment("part", gpu.picture_format, 1, TextureUsages::COPY_SRC)),
        }
    }

    /// Starts a pass that clears the canvas. It ends in `picture`, unless the canvas is for a part.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        picture: &wgpu::TextureView,
        clear: wgpu::Color,
    ) -> wgpu::RenderPass<'a> {
        let finished = self.part.as_ref().unwrap_or(picture);
        let store = if self.multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let colour = wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(finished),
            depth_slice: None,
            resolve_target: self.multisampled.as_ref().map(|_| finished),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store },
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

    /// Copies the part that has been drawn to its place in a picture.
    pub fn paste(&self, encoder: &mut wgpu::CommandEncoder, region: Region, picture: &wgpu::TextureView) {
        let Some(part) = &self.part else { return };
        let origin = wgpu::Origin3d { x: region.corner.x, y: region.corner.y, z: 0 };
        encoder.copy_texture_to_texture(
            wgpu::TexelCopyTextureInfo { origin, ..part.texture().as_image_copy() },
            wgpu::TexelCopyTextureInfo { origin, ..picture.texture().as_image_copy() },
            wgpu::Extent3d { width: region.size.x, height: region.size.y, depth_or_array_layers: 1 },
        );
    }
}
