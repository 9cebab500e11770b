//! The depth buffer and the samples that meshes are drawn through, on their way to a target.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::gpu::texture_descriptor;
use super::region::Region;
use super::{Gpu, Target};

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// A canvas for a part of the picture grows in steps of this many pixels,
const STEP: u32 = 16;
/// and is kept until it has this many times the pixels that are needed.
const MOST_SLACK: f32 = 1.2;

pub(super) struct Canvas {
    size: UVec2,
    samples: u32,
    depth: wgpu::TextureView,
    pub multisampled: Option<wgpu::TextureView>,
    /// The samples of a part of the picture are kept, for a shader to average. A whole picture's go straight to its target.
    is_for_part: bool,
}

impl Canvas {
    /// The canvas in `slot`, which is replaced unless it suits a target, or that part of it.
    ///
    /// A part's canvas starts at the picture's top left too. Moved, its depths would be rounded in another way, and
    /// of two surfaces in one plane the other might show.
    pub fn reuse<'a>(slot: &'a mut Option<Self>, gpu: &Gpu, target: &Target, part: Option<Region>) -> &'a Self {
        // Mesa compiles a shader once more for a texture whose side is a power of two.
        let roomy = |side: u32| (side.next_multiple_of(STEP) + 1).min(gpu.largest_texture());
        let size = part.map_or(target.size.into(), |part| part.end().map(roomy));
        let suits = |canvas: &Self| {
            let slack = canvas.size.as_vec2() / size.as_vec2();
            let most_slack = if part.is_some() { MOST_SLACK } else { 1.0 };
            let is_alike = canvas.samples == target.samples && canvas.is_for_part == part.is_some();
            is_alike && slack.min_element() >= 1.0 && slack.element_product() <= most_slack
        };
        let kept = slot.take().filter(suits);
        slot.insert(kept.unwrap_or_else(|| Self::new(gpu, size, target.samples, part.is_some())))
    }

    fn new(gpu: &Gpu, size: UVec2, samples: u32, is_for_part: bool) -> Self {
        let attachment = |label: &str, format: TextureFormat, usage: TextureUsages| {
            let plain = texture_descriptor(label, size.into(), format, usage | TextureUsages::RENDER_ATTACHMENT);
            gpu.device
                .create_texture(&wgpu::TextureDescriptor { sample_count: samples, ..plain })
                .create_view(&Default::default())
        };
        let reading = if is_for_part { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
        Self {
            size,
            samples,
            depth: attachment("depth", DEPTH_FORMAT, TextureUsages::empty()),
            multisampled: (samples > 1).then(|| attachment("samples", gpu.picture_format, reading)),
            is_for_part,
        }
    }

    /// Starts a pass, which clears the canvas if it is given a colour. It ends in `picture`, unless the canvas is for a part.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        picture: &wgpu::TextureView,
        clear: Option<wgpu::Color>,
    ) -> wgpu::RenderPass<'a> {
        let resolve_target = (self.multisampled.is_some() && !self.is_for_part).then_some(picture);
        let store = if resolve_target.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let colour = wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(picture),
            depth_slice: None,
            resolve_target,
            ops: wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store },
        };
        let depth_ops = Some(match clear {
            Some(_) => wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard },
            // wgpu would clear what was discarded.
            None => wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("meshes"),
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        })
    }
}
