//! Draws the viewport's picture and then the panels around it.

use std::collections::HashMap;

use egui::epaint::ImageDelta;
use egui::{TextureFilter, TextureId};

use super::painter::Painter;
use crate::app::ui::Workbench;
use crate::base::diagnostic::Result;
use crate::picture::render::{Gpu, Renderer, Target};

/// What egui has put in its textures, for a new device to be given too.
type Uploads = HashMap<TextureId, Vec<ImageDelta>>;

/// The formats of eight bits a channel that take colours as they are, which is how egui blends and our shaders write.
pub(super) const PLAIN_FORMATS: [wgpu::TextureFormat; 2] =
    [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];

/// The viewport's picture, as egui knows it.
const PICTURE: TextureId = TextureId::User(0);

pub(crate) struct Graphics {
    pub renderer: Renderer,
    painter: Painter,
    target: Option<Target>,
    /// Whether the screen takes copies of the picture.
    can_copy: bool,
    uploads: Uploads,
}

impl Graphics {
    /// `format` and `usage` are those of the textures that it will paint onto.
    pub fn new(mut gpu: Gpu, format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> Result<Self> {
        let can_copy = PLAIN_FORMATS.contains(&format) && usage.contains(wgpu::TextureUsages::COPY_DST);
        if can_copy {
            gpu.picture_format = format;
        }
        let painter = Painter::new(gpu.clone(), format);
        Ok(Self { renderer: Renderer::new(gpu)?, painter, target: None, can_copy, uploads: HashMap::new() })
    }

    /// Lets go of the device, and keeps what the next one must be given.
    pub fn into_uploads(self) -> Uploads {
        self.uploads
    }

    /// Takes over egui's textures from a device that was lost.
    pub fn inherit(&mut self, uploads: Uploads) {
        for (id, deltas) in uploads {
            for delta in deltas {
                self.upload(id, delta);
            }
        }
    }

    /// Tells the workbench what it is drawn with.
    pub fn introduce(&self, bench: &mut Workbench) {
        if self.target.is_none() {
            bench.connect(PICTURE, self.can_copy, &self.renderer.gpu);
        }
    }

    fn upload(&mut self, id: TextureId, delta: ImageDelta) {
        self.painter.update(id, &delta);
        let history = self.uploads.entry(id).or_default();
        if delta.is_whole() {
            history.clear();
        }
        history.push(delta);
    }

    fn draw_viewport(&mut self, bench: &mut Workbench) -> Result<()> {
        for decoded in bench.session.take_textures() {
            self.renderer.adopt(&decoded)?;
        }
        let Some((list, size)) = bench.viewport.take_picture() else { return Ok(()) };
        let gpu = self.renderer.gpu.clone();
        let target = Target::reuse(
            &mut self.target,
            &gpu,
            size.map(|side| side.clamp(1, gpu.largest_texture())),
            bench.look.quality.samples(),
        )?;
        self.painter.show(PICTURE, &target.colour, TextureFilter::Nearest);
        self.renderer.draw(list, target)
    }

    pub fn paint(
        &mut self,
        onto: &wgpu::Texture,
        context: &egui::Context,
        output: &mut egui::FullOutput,
        bench: &mut Workbench,
    ) {
        if let Err(error) = self.draw_viewport(bench) {
            bench.viewport.failure = Some(error);
        }
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                self.upload(id, delta);
            }
        }
        let Gpu { device, queue, .. } = &self.renderer.gpu;
        let shapes = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let screen = egui::vec2(onto.width() as f32, onto.height() as f32);
        let mut encoder = device.create_command_encoder(&Default::default());
        // The panels have no fill of their own: clearing is far cheaper on a software adapter.
        let [r, g, b, a] = context.global_style().visuals.panel_fill.to_normalized_gamma_f32().map(f64::from);
        let mut load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        if let Some(target) = &self.target
            && let Some(corner) = bench.viewport.copied_to()
        {
            drop(begin_pass(&mut encoder, onto, load));
            copy_picture(&mut encoder, target, onto, corner * output.pixels_per_point);
            load = wgpu::LoadOp::Load;
        }
        match self.painter.upload(&shapes, screen, output.pixels_per_point) {
            Ok(triangles) => self.painter.draw(&mut begin_pass(&mut encoder, onto, load), &triangles),
            Err(error) => bench.viewport.failure = Some(error),
        }
        queue.submit([encoder.finish()]);
        for id in output.textures_delta.free.drain() {
            self.painter.free(id);
            self.uploads.remove(&id);
        }
    }
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    onto: &wgpu::Texture,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let attachment = wgpu::RenderPassColorAttachment {
        view: &onto.create_view(&Default::default()),
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("panels"),
        color_attachments: &[Some(attachment)],
        ..Default::default()
    })
}

/// Copies as much of the picture as fits, with its top left at the pixel nearest to `corner`.
fn copy_picture(encoder: &mut wgpu::CommandEncoder, picture: &Target, onto: &wgpu::Texture, corner: egui::Pos2) {
    let origin = wgpu::Origin3d { x: corner.x.round() as u32, y: corner.y.round() as u32, z: 0 };
    let width = picture.size[0].min(onto.width().saturating_sub(origin.x));
    let height = picture.size[1].min(onto.height().saturating_sub(origin.y));
    if width > 0 && height > 0 {
        encoder.copy_texture_to_texture(
            picture.colour.texture().as_image_copy(),
            wgpu::TexelCopyTextureInfo { origin, ..onto.as_image_copy() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}
