//! Draws the viewport's pictures and the thumbnails, and then the panels around them.

use std::collections::HashMap;

use egui::TextureId;
use egui::epaint::ImageDelta;
use egui_wgpu::{RendererOptions, ScreenDescriptor};

use crate::app::ui::Workbench;
use crate::base::diagnostic::Result;
use crate::picture::render::{Gpu, PICTURE_FORMAT, Renderer, Target};

/// What egui has put in its textures, for a new device to be given too.
type Uploads = HashMap<TextureId, Vec<ImageDelta>>;

/// How many pictures can be on the screen at once: the viewport's two, and the thumbnails.
const PICTURES: usize = 130;

pub(crate) struct Graphics {
    pub renderer: Renderer,
    painter: egui_wgpu::Renderer,
    targets: HashMap<TextureId, Option<Target>>,
    /// The pictures, as egui knows them.
    pictures: Vec<TextureId>,
    uploads: Uploads,
}

impl Graphics {
    /// `format` is that of the textures that it will paint onto.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        let options = RendererOptions { dithering: false, ..Default::default() };
        let mut painter = gpu.attempt(|| egui_wgpu::Renderer::new(&gpu.device, format, options))?;
        let blank = gpu.texture("no picture yet", [1, 1], PICTURE_FORMAT, wgpu::TextureUsages::TEXTURE_BINDING);
        let blank = blank.create_view(&Default::default());
        let register = |_| painter.register_native_texture(&gpu.device, &blank, wgpu::FilterMode::Nearest);
        let pictures = (0..PICTURES).map(register).collect();
        Ok(Self { renderer: Renderer::new(gpu)?, painter, targets: HashMap::new(), pictures, uploads: HashMap::new() })
    }

    /// Gives up what the next device must be given.
    pub fn take_uploads(&mut self) -> Uploads {
        std::mem::take(&mut self.uploads)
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
        if self.targets.is_empty() {
            bench.connect(&self.pictures, &self.renderer.gpu);
        }
    }

    fn upload(&mut self, id: TextureId, delta: ImageDelta) {
        let Gpu { device, queue, .. } = &self.renderer.gpu;
        self.painter.update_texture(device, queue, id, &delta);
        let history = self.uploads.entry(id).or_default();
        if delta.is_whole() {
            history.clear();
        }
        history.push(delta);
    }

    fn draw_pictures(&mut self, bench: &mut Workbench) -> Result<()> {
        for decoded in bench.session.take_textures() {
            self.renderer.adopt(&decoded)?;
        }
        let gpu = self.renderer.gpu.clone();
        for drawing in bench.panes().filter_map(|pane| pane.take_picture()) {
            let Some(picture) = drawing.texture else { continue };
            let size = drawing.pixels.map(|side| side.clamp(1, gpu.largest_texture()));
            let target = Target::reuse(self.targets.entry(picture).or_default(), &gpu, size, drawing.samples)?;
            let filter = if drawing.is_scaled { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
            self.painter.update_egui_texture_from_wgpu_texture(&gpu.device, &target.colour, filter, picture);
            self.renderer.draw(drawing.list, target)?;
        }
        Ok(())
    }

    /// Fails if the device has. egui's textures are then still kept, for the next one.
    pub fn paint(
        &mut self,
        onto: &wgpu::Texture,
        context: &egui::Context,
        output: &mut egui::FullOutput,
        bench: &mut Workbench,
    ) -> Result<()> {
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                self.upload(id, delta);
            }
        }
        let painted = self.renderer.gpu.clone().attempt(|| {
            if let Err(error) = self.draw_pictures(bench) {
                bench.viewport.failure = Some(error);
            }
            self.draw_panels(onto, context, output);
        });
        for id in output.textures_delta.free.drain() {
            self.painter.free_texture(&id);
            self.uploads.remove(&id);
        }
        painted
    }

    fn draw_panels(&mut self, onto: &wgpu::Texture, context: &egui::Context, output: &mut egui::FullOutput) {
        let Gpu { device, queue, .. } = &self.renderer.gpu;
        let pixels_per_point = output.pixels_per_point;
        let shapes = context.tessellate(std::mem::take(&mut output.shapes), pixels_per_point);
        let screen = ScreenDescriptor { size_in_pixels: [onto.width(), onto.height()], pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let of_callbacks = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        // The panels have no fill of their own.
        let [r, g, b, a] = context.global_style().visuals.panel_fill.to_normalized_gamma_f32().map(f64::from);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        self.painter.render(&mut begin_pass(&mut encoder, onto, load).forget_lifetime(), &shapes, &screen);
        queue.submit(of_callbacks.into_iter().chain([encoder.finish()]));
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
