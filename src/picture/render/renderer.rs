//! Encodes the passes of one picture: shadows, backdrop, solid meshes, see-through meshes, overlay.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use bytemuck::Zeroable;
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use super::canvas::Canvas;
use super::draw::{Draw, features, lit};
use super::features::Features;
use super::geometry::{Geometry, Indices};
use super::globals::{Globals, unit_colour};
use super::gpu::Stream;
use super::hidden::HiddenTriangles;
use super::materials::{self, GpuMaterial};
use super::pipelines::{Key, Pass, Pipelines, SHADOW_FORMAT};
use super::surroundings::Surroundings;
use super::{DecodedTextures, DrawList, Floor, Gpu, Shadow, Slot, Style, Target};
use crate::anim::model::Model;
use crate::asset::Topology;
use crate::base::diagnostic::{Error, Result};

/// Must match `slot` in shaders/skinning.wgsl.
const SLOTS_PER_ROW: usize = 512;
/// Texels of the shadow map along the height of a caster. The blur is a few texels wide.
const SHADOW_DETAIL: f32 = 48.0;

/// What is on the GPU for one model. It is dropped when the model is.
struct Resident {
    model: Weak<Model>,
    materials: Vec<GpuMaterial>,
    geometry: HashMap<[usize; 2], Geometry>,
}

/// What the passes of one picture read.
struct Inputs {
    frame: wgpu::BindGroup,
    shadow_map: wgpu::BindGroup,
    surroundings: Option<wgpu::BindGroup>,
    instances: wgpu::Buffer,
    overlay: Option<wgpu::Buffer>,
}

pub(crate) struct Renderer {
    pub gpu: Gpu,
    pipelines: Pipelines,
    residents: HashMap<usize, Resident>,
    globals: wgpu::Buffer,
    slots: Option<(wgpu::Texture, wgpu::BindGroup)>,
    instances: Stream,
    overlay: Stream,
    hidden: HiddenTriangles,
    /// The shadow map and the one that it is blurred through, with their side.
    shadow: Option<(u32, [(wgpu::TextureView, wgpu::BindGroup); 2])>,
    canvas: Vec<Canvas>,
    surroundings: Option<Surroundings>,
    draws: Vec<Draw>,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Result<Self> {
        let globals = gpu.buffer("globals", bytemuck::bytes_of(&Globals::zeroed()), BufferUsages::UNIFORM)?;
        let pipelines = Pipelines::new(&gpu.device);
        Ok(Self {
            gpu,
            pipelines,
            residents: HashMap::new(),
            globals,
            slots: None,
            instances: Stream::new("instances", BufferUsages::VERTEX),
            overlay: Stream::new("overlays", BufferUsages::VERTEX),
            hidden: HiddenTriangles::new(),
            shadow: None,
            canvas: Vec::new(),
            surroundings: None,
            draws: Vec::new(),
        })
    }

    /// Uploads textures that were decoded ahead of time. Otherwise they are decoded when first drawn.
    pub fn adopt(&mut self, decoded: &DecodedTextures) -> Result<()> {
        let materials = materials::upload(&self.gpu, decoded, &self.pipelines.material_layouts)?;
        let resident = Resident { model: Arc::downgrade(&decoded.model), materials, geometry: HashMap::new() };
        self.residents.insert(Arc::as_ptr(&decoded.model).addr(), resident);
        Ok(())
    }

    /// Submits one picture, and returns without waiting for it.
    pub fn draw(&mut self, list: &DrawList, target: &Target) -> Result<()> {
        self.residents.retain(|_, resident| resident.model.strong_count() > 0);
        let mut draws = std::mem::take(&mut self.draws);
        for batch in (0..list.batches.len()).filter(|&batch| !list.batches[batch].instances.is_empty()) {
            self.prepare(list, batch, target.samples, &mut draws)?;
        }
        draws.sort_by(Draw::order);

        self.gpu.queue.write_buffer(&self.globals, 0, bytemuck::bytes_of(&Globals::new(list)));
        let frame = self.upload_slots(&list.slots)?;
        let instances = self.instances.upload(&self.gpu, bytemuck::cast_slice(&list.instances))?;
        let shadow = list.floor.and_then(|floor| floor.shadow);
        let maps = self.shadow_maps(shadow);
        if shadow.is_some() {
            self.cast_shadows(&frame, &maps, &draws, &instances);
        }
        let layout = &self.pipelines.surroundings_layout;
        let surroundings = Surroundings::reuse(&mut self.surroundings, &self.gpu, &list.lighting, layout);
        if let Some(surroundings) = surroundings.filter(|_| list.lighting.shadow.is_some()) {
            surroundings.cast_shadows(&self.gpu, &mut self.pipelines, &frame, &draws, &instances);
        }
        let surroundings = surroundings.map(|surroundings| surroundings.bindings.clone());

        let overlay =
            (!list.overlay.is_empty()).then(|| self.overlay.upload(&self.gpu, bytemuck::cast_slice(&list.overlay)));
        let inputs =
            Inputs { frame, shadow_map: maps[0].1.clone(), surroundings, instances, overlay: overlay.transpose()? };
        self.hidden.leave_out(&self.gpu, list, target, &mut draws)?;
        self.paint(list, &draws, &inputs, target);
        draws.clear();
        self.draws = draws;
        self.gpu.check()
    }

    /// Submits the backdrop, the meshes and the overlay.
    fn paint(&mut self, list: &DrawList, draws: &[Draw], inputs: &Inputs, target: &Target) {
        let canvas = Canvas::reuse(&mut self.canvas, &self.gpu, target);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = canvas.begin(&mut encoder, &target.colour, background(list));
        pass.set_bind_group(0, &inputs.frame, &[]);
        if let Some(floor) = list.floor {
            pass.set_pipeline(self.pipelines.get(Key::new(Pass::Backdrop, backdrop_features(floor), target.samples)));
            pass.set_bind_group(1, &inputs.shadow_map, &[]);
            pass.draw(0..3, 0..1);
        }
        if let Some(surroundings) = &inputs.surroundings {
            pass.set_bind_group(3, surroundings, &[]);
        }
        for draw in draws.iter().filter(|draw| !draw.shown().range.is_empty()) {
            draw.encode(&mut pass, self.pipelines.get(draw.key), draw.shown(), &inputs.instances);
        }
        if let Some(overlay) = &inputs.overlay {
            pass.set_vertex_buffer(0, overlay.slice(..));
            pass.set_pipeline(self.pipelines.get(Key::new(Pass::Overlay, Features::empty(), target.samples)));
            pass.draw(0..list.overlay.len() as u32, 0..1);
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Adds the draws of a batch.
    fn prepare(&mut self, list: &DrawList, number: usize, samples: u32, draws: &mut Vec<Draw>) -> Result<()> {
        let batch = &list.batches[number];
        let address = Arc::as_ptr(&batch.model).addr();
        if !self.residents.contains_key(&address) {
            self.adopt(&DecodedTextures::new(&batch.model))?;
        }
        let primitive = batch.primitive();
        let Some(resident) = self.residents.get_mut(&address).filter(|_| !primitive.indices.is_empty()) else {
            return Ok(());
        };
        let material = &resident.materials[primitive.material.unwrap_or(resident.materials.len() - 1)];
        let is_opaque =
            material.is_all_opaque && (!material.features.intersects(Features::BLEND) || primitive.colours.is_empty());
        let mut surface = material.features.difference(Features::BLEND.when(is_opaque));
        let is_feathered = material.can_feather && list.smooths_cutouts;
        if is_feathered {
            surface = surface.difference(Features::MASK) | Features::FEATHER | Features::BLEND;
        }
        let geometry = match resident.geometry.entry([batch.mesh, batch.primitive]) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(
                Geometry::new(&self.gpu, primitive, &self.pipelines.morph_layout)
                    .map_err(|error| error.in_file(&batch.model.path))?,
            ),
        };
        let is_wire = batch.style == Style::Wire;
        if is_wire && geometry.edges.is_none() {
            geometry.edges = Some(Indices::edges(&self.gpu, primitive)?);
        }
        let is_skinned = batch.skinned && primitive.influences.is_some();
        let features = features(batch.style, is_skinned, geometry.stored, surface, primitive.topology);
        let key = Key {
            stored: geometry.stored | material.features & Features::TOON,
            topology: if is_wire { Topology::Lines } else { primitive.topology },
            reflected: batch.reflected,
            culled: !material.double_sided || batch.style == Style::Ghost,
            ..Key::new(Pass::Mesh, lit(features, &list.lighting), samples)
        };
        let indices = geometry.edges.as_ref().filter(|_| is_wire).unwrap_or(&geometry.indices).clone();
        let vertices = geometry.vertices.clone();
        let morphs = geometry.morphs.clone();
        let draw = Draw {
            batch: number,
            key,
            vertices,
            indices,
            for_camera: None,
            material: material.bindings.clone(),
            morphs,
            instances: batch.instances.clone(),
            depth: batch.depth,
            queue: material.queue,
        };
        let can_be_outlined =
            features.contains(Features::TOON | Features::NORMALS) && key.topology == Topology::Triangles;
        let outline = (material.has_outline && can_be_outlined).then(|| draw.outline());
        for draw in [draw].into_iter().chain(outline) {
            if features.intersects(Features::BLEND) && (material.has_opaque_part || is_feathered) {
                draws.push(draw.opaque_part());
            }
            draws.push(draw);
        }
        Ok(())
    }

    /// The one upload of the frame's palettes.
    fn upload_slots(&mut self, slots: &[Slot]) -> Result<wgpu::BindGroup> {
        let rows = slots.len().div_ceil(SLOTS_PER_ROW).max(1) as u32;
        if rows > self.gpu.largest_texture() {
            return Err(Error::new(format!("{} matrices are more than this adapter can hold", slots.len()))
                .with_hint("draw fewer instances"));
        }
        let kept = self.slots.take().filter(|(texture, _)| texture.height() >= rows);
        let (texture, bindings) = self.slots.insert(kept.unwrap_or_else(|| {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let texture =
                self.gpu.texture("slots", [SLOTS_PER_ROW as u32 * 3, rows], wgpu::TextureFormat::Rgba32Float, usage);
            let view = texture.create_view(&Default::default());
            let resources = vec![self.globals.as_entire_binding(), BindingResource::TextureView(&view)];
            (texture, self.gpu.bind("frame", &self.pipelines.frame_layout, resources))
        }));
        let (whole_rows, last_row) = slots.split_at(slots.len() / SLOTS_PER_ROW * SLOTS_PER_ROW);
        for (part, y) in [(whole_rows, 0), (last_row, rows - 1)].into_iter().filter(|(part, _)| !part.is_empty()) {
            let size = [part.len().min(SLOTS_PER_ROW) as u32 * 3, part.len().div_ceil(SLOTS_PER_ROW) as u32];
            self.gpu.write_texture(texture, [0, y], size, bytemuck::cast_slice(part));
        }
        Ok(bindings.clone())
    }

    fn shadow_maps(&mut self, shadow: Option<Shadow>) -> [(wgpu::TextureView, wgpu::BindGroup); 2] {
        let kept_side = self.shadow.as_ref().map_or(1, |&(side, _)| side);
        let side = shadow.map_or(kept_side, |shadow| {
            ((2.0 * shadow.half_width / shadow.height * SHADOW_DETAIL) as u32).clamp(64, 1024).next_multiple_of(32)
        });
        let map = |()| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let view = self.gpu.texture("shadow", [side; 2], SHADOW_FORMAT, usage).create_view(&Default::default());
            let smooth = wgpu::FilterMode::Linear;
            let sampler = self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: smooth,
                min_filter: smooth,
                ..Default::default()
            });
            let bindings = self.gpu.bind(
                "shadow",
                &self.pipelines.map_layout,
                vec![BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)],
            );
            (view, bindings)
        };
        let maps = self.shadow.take().filter(|&(kept, _)| kept == side).unwrap_or_else(|| (side, [(); 2].map(map)));
        self.shadow.insert(maps).1.clone()
    }

    /// Submitted by itself, so that a software adapter compiles and draws it while the next pipelines are built.
    fn cast_shadows(
        &mut self,
        frame: &wgpu::BindGroup,
        maps: &[(wgpu::TextureView, wgpu::BindGroup); 2],
        draws: &[Draw],
        instances: &wgpu::Buffer,
    ) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = begin(&mut encoder, "shadow", &maps[0].0, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
        pass.set_bind_group(0, frame, &[]);
        for draw in draws.iter().filter(|draw| draw.casts_shadow()) {
            let deforming = draw.key.features & Features::DEFORMING;
            let key = Key { stored: draw.key.stored, ..Key::new(Pass::Shadow, deforming, 1) };
            draw.encode(&mut pass, self.pipelines.get(key), &draw.indices, instances);
        }
        drop(pass);
        for (from, to, vertices) in [(0, 1, 0..3), (1, 0, 3..6)] {
            let mut pass = begin(&mut encoder, "blur", &maps[to].0, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
            pass.set_pipeline(self.pipelines.get(Key::new(Pass::Blur, Features::empty(), 1)));
            pass.set_bind_group(0, frame, &[]);
            pass.set_bind_group(1, &maps[from].1, &[]);
            pass.draw(vertices, 0..1);
        }
        self.gpu.queue.submit([encoder.finish()]);
    }
}

/// What a picture starts from.
fn background(list: &DrawList) -> wgpu::LoadOp<wgpu::Color> {
    if list.floor.is_some() {
        // SAFETY: the backdrop is drawn first, over every sample and without blending.
        return wgpu::LoadOp::DontCare(unsafe { wgpu::LoadOpDontCare::enabled() });
    }
    let [r, g, b, a] = unit_colour(list.background).as_dvec4().to_array();
    wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
}

fn backdrop_features(floor: Floor) -> Features {
    Features::SHADOW.when(floor.shadow.is_some())
}

/// Starts a pass that has no depth buffer.
fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    })
}
