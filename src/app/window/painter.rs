//! Draws egui's triangles.
//!
//! egui-wgpu's shader chooses at each pixel between two ways to filter. A software adapter runs both, which
//! takes a third of the window's frame (`benches/frames.py`).

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive, Vertex};
use egui::{Rect, TextureFilter, TextureId, Vec2, pos2};
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use crate::base::diagnostic::Result;
use crate::picture::render::Gpu;

/// One of egui's textures, or the viewport's picture.
struct Image {
    texture: wgpu::Texture,
    bindings: wgpu::BindGroup,
}

/// Triangles that share a texture and a clipping rectangle.
struct Run {
    image: TextureId,
    /// In whole pixels, and within the screen.
    scissor: Rect,
    indices: Range<u32>,
}

/// The triangles of one frame, on the device.
pub(super) struct Triangles {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    runs: Vec<Run>,
}

pub(super) struct Painter {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    images: HashMap<TextureId, Image>,
}

impl Painter {
    /// `format` is that of the screen.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Self {
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("../../../shaders/panels.wgsl"));
        let constants = [("screen_encodes", f64::from(format.is_srgb()))];
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let corners = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("panels"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: options.clone(),
                buffers: &[Some(corners)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { gpu, pipeline, images: HashMap::new() }
    }

    /// Lets `id` stand for a texture.
    pub fn show(&mut self, id: TextureId, view: &wgpu::TextureView, filter: TextureFilter) {
        let filter = match filter {
            TextureFilter::Nearest => wgpu::FilterMode::Nearest,
            TextureFilter::Linear => wgpu::FilterMode::Linear,
        };
        let descriptor = wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() };
        let sampler = self.gpu.device.create_sampler(&descriptor);
        let resources = vec![BindingResource::TextureView(view), BindingResource::Sampler(&sampler)];
        let bindings = self.gpu.bind("image", &self.pipeline.get_bind_group_layout(0), resources);
        self.images.insert(id, Image { texture: view.texture().clone(), bindings });
    }

    /// Makes a texture, or changes a part of it.
    pub fn update(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(pixels) = &delta.image;
        let [width, height] = pixels.resolution().map(|side| side as u32);
        if delta.is_whole() {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let texture = self.gpu.texture("image", [width, height], wgpu::TextureFormat::Rgba8Unorm, usage);
            self.show(id, &texture.create_view(&Default::default()), delta.options.magnification);
        }
        let Some(image) = self.images.get(&id) else { return };
        let [x, y] = delta.pos.unwrap_or_default().map(|step| step as u32);
        self.gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..image.texture.as_image_copy() },
            bytemuck::cast_slice(pixels.pixels()),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    pub fn free(&mut self, id: TextureId) {
        self.images.remove(&id);
    }

    /// `screen` is the size in pixels of what they will be drawn on.
    pub fn upload(&self, shapes: &[ClippedPrimitive], screen: Vec2, pixels_per_point: f32) -> Result<Triangles> {
        let points = screen / pixels_per_point;
        let projected = |vertex: &Vertex| Vertex {
            pos: pos2(2.0 * vertex.pos.x / points.x - 1.0, 1.0 - 2.0 * vertex.pos.y / points.y),
            ..*vertex
        };
        let mut vertices: Vec<Vertex> = Vec::new();
        let mut indices: Vec<u32> = Vec::new();
        let mut runs = Vec::new();
        for shape in shapes {
            let Primitive::Mesh(mesh) = &shape.primitive else { continue };
            let clip = shape.clip_rect * pixels_per_point;
            let scissor = Rect::from_min_max(clip.min.round(), clip.max.round());
            let scissor = scissor.intersect(Rect::ZERO.with_max_x(screen.x).with_max_y(screen.y));
            if !scissor.is_positive() {
                continue;
            }
            let first = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            vertices.extend(mesh.vertices.iter().map(projected));
            runs.push(Run { image: mesh.texture_id, scissor, indices: first..indices.len() as u32 });
        }
        Ok(Triangles {
            vertices: self.gpu.buffer("panels' corners", bytemuck::cast_slice(&vertices), BufferUsages::VERTEX)?,
            indices: self.gpu.buffer("panels' triangles", bytemuck::cast_slice(&indices), BufferUsages::INDEX)?,
            runs,
        })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, triangles: &Triangles) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, triangles.vertices.slice(..));
        pass.set_index_buffer(triangles.indices.slice(..), wgpu::IndexFormat::Uint32);
        for Run { image, scissor, indices } in &triangles.runs {
            let Some(image) = self.images.get(image) else { continue };
            let size = scissor.size();
            pass.set_scissor_rect(scissor.min.x as u32, scissor.min.y as u32, size.x as u32, size.y as u32);
            pass.set_bind_group(0, &image.bindings, &[]);
            pass.draw_indexed(indices.clone(), 0, 0..1);
        }
    }
}
