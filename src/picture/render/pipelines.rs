//! Bind group layouts, and pipelines that are built when they are first needed.

use std::collections::HashMap;

use wgpu::{BindingType, ShaderStages, TextureFormat, VertexStepMode, vertex_attr_array};

use super::canvas::DEPTH_FORMAT;
use super::features::Features;
use super::materials::{MaterialLayouts, PLAIN_MAPS, TOON_MAPS};
use super::{Instance, OverlayVertex, PICTURE_FORMAT, geometry};
use crate::asset::Topology;

pub(super) const SHADOW_FORMAT: TextureFormat = TextureFormat::R8Unorm;

const GLOBALS: &str = include_str!("../../../shaders/globals.wgsl");
const SKINNING: &str = include_str!("../../../shaders/skinning.wgsl");
const MATERIAL: &str = include_str!("../../../shaders/material.wgsl");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Mesh,
    /// The meshes as the key light sees them.
    Depth,
    /// The meshes flattened onto the floor.
    Shadow,
    Blur,
    Backdrop,
    Overlay,
}

impl Pass {
    pub fn files(self) -> &'static [&'static str] {
        match self {
            Self::Mesh => &[
                GLOBALS,
                SKINNING,
                MATERIAL,
                include_str!("../../../shaders/lighting.wgsl"),
                include_str!("../../../shaders/surroundings.wgsl"),
                include_str!("../../../shaders/toon.wgsl"),
                include_str!("../../../shaders/mesh.wgsl"),
            ],
            Self::Depth => &[GLOBALS, SKINNING, MATERIAL, include_str!("../../../shaders/depth.wgsl")],
            Self::Shadow => &[GLOBALS, SKINNING, include_str!("../../../shaders/shadow.wgsl")],
            Self::Blur => &[GLOBALS, include_str!("../../../shaders/blur.wgsl")],
            Self::Backdrop => &[GLOBALS, include_str!("../../../shaders/backdrop.wgsl")],
            Self::Overlay => &[include_str!("../../../shaders/overlay.wgsl")],
        }
    }
}

/// All that makes one pipeline differ from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub pass: Pass,
    pub features: Features,
    /// The attributes in the vertex buffer, used or not, and `TOON` if a toon's material is bound.
    pub stored: Features,
    pub topology: Topology,
    pub reflected: bool,
    pub culled: bool,
    pub samples: u32,
}

impl Key {
    pub fn new(pass: Pass, features: Features, samples: u32) -> Self {
        Self {
            pass,
            features,
            stored: Features::empty(),
            topology: Topology::Triangles,
            reflected: false,
            culled: false,
            samples,
        }
    }

    pub fn is_see_through(self) -> bool {
        self.features.intersects(Features::BLEND | Features::GHOST | Features::WIRE)
    }

    fn writes_depth(self) -> bool {
        match self.pass {
            Pass::Mesh => !self.is_see_through() || self.features.intersects(Features::WRITES_DEPTH),
            pass => pass == Pass::Depth,
        }
    }

    /// What draws the same mesh into the key light's depth map.
    pub fn seen_from_light(self) -> Self {
        let is_cut_out = self.features.intersects(Features::MASK | Features::FEATHER);
        let holes = if is_cut_out { Features::MASK } else { self.features & Features::BLEND };
        let alpha = Features::BASE_MAP | Features::UV0 | Features::UV1 | Features::UV_TRANSFORM | Features::COLOURS;
        let features = self.features & (Features::DEFORMING | alpha.when(!holes.is_empty())) | holes;
        Self { stored: self.stored, ..Self::new(Pass::Depth, features, 1) }
    }
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    pub frame_layout: wgpu::BindGroupLayout,
    pub material_layouts: MaterialLayouts,
    pub surroundings_layout: wgpu::BindGroupLayout,
    pub morph_layout: wgpu::BindGroupLayout,
    /// One filtered texture and its sampler.
    pub map_layout: wgpu::BindGroupLayout,
    built: HashMap<Key, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = |filterable: bool| BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let data = texture(false);
        let image = texture(true);
        let map = [image, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)];
        let layout = |label: &str, visibility: ShaderStages, types: &[BindingType]| {
            let entries: Vec<_> = (0..)
                .zip(types)
                .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
                .collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
        };
        let material = |maps: usize| {
            layout("material", ShaderStages::VERTEX_FRAGMENT, &[&[uniform], &map.repeat(maps)[..]].concat())
        };
        let depth_map = [
            BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Depth,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        Self {
            device: device.clone(),
            frame_layout: layout("frame", ShaderStages::VERTEX_FRAGMENT, &[uniform, data]),
            material_layouts: MaterialLayouts { plain: material(PLAIN_MAPS), toon: material(TOON_MAPS) },
            surroundings_layout: layout("surroundings", ShaderStages::FRAGMENT, &[depth_map, map].concat()),
            morph_layout: layout("morph deltas", ShaderStages::VERTEX, &[data]),
            map_layout: layout("map", ShaderStages::FRAGMENT, &map),
            built: HashMap::new(),
        }
    }

    pub fn get(&mut self, key: Key) -> &wgpu::RenderPipeline {
        if !self.built.contains_key(&key) {
            self.built.insert(key, self.build(key));
        }
        &self.built[&key]
    }

    fn groups(&self, key: Key) -> Vec<Option<&wgpu::BindGroupLayout>> {
        let MaterialLayouts { plain, toon } = &self.material_layouts;
        let own = match key.pass {
            Pass::Mesh | Pass::Depth | Pass::Shadow => {
                Some(if key.stored.contains(Features::TOON) { toon } else { plain })
            }
            Pass::Blur | Pass::Backdrop => Some(&self.map_layout),
            Pass::Overlay => None,
        };
        let mut groups = vec![
            Some(&self.frame_layout),
            own,
            key.features.intersects(Features::MORPHS).then_some(&self.morph_layout),
            key.features.intersects(Features::SHADED | Features::PANORAMA).then_some(&self.surroundings_layout),
        ];
        while groups.pop_if(|group| group.is_none()).is_some() {}
        groups
    }

    fn build(&self, key: Key) -> wgpu::RenderPipeline {
        let label = format!("{:?}", key.pass);
        let source = wgpu::ShaderSource::Wgsl(key.features.select(key.pass.files()).into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(&label), source };
        // SAFETY: the shaders are our own. They index only by joints and morph targets that `Asset::new` has checked,
        // from slots that the draw list has, and loop only over a vertex's own morph deltas.
        let module =
            unsafe { self.device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked()) };
        let groups = self.groups(key);
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
        });

        let (stride, attributes) = geometry::layout(key.stored, key.features);
        let per_instance = vertex_attr_array![0 => Uint32x4, 1 => Unorm8x4];
        let per_corner = vertex_attr_array![0 => Float32x2, 1 => Unorm8x4];
        let buffer = |array_stride, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
        };
        let buffers = match key.pass {
            Pass::Mesh | Pass::Depth | Pass::Shadow => vec![
                buffer(size_of::<Instance>() as u64, VertexStepMode::Instance, &per_instance[..]),
                buffer(stride, VertexStepMode::Vertex, &attributes),
            ],
            Pass::Overlay => vec![buffer(size_of::<OverlayVertex>() as u64, VertexStepMode::Vertex, &per_corner[..])],
            Pass::Blur | Pass::Backdrop => Vec::new(),
        };
        let darkest = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::One,
            dst_factor: wgpu::BlendFactor::One,
            operation: wgpu::BlendOperation::Max,
        };
        let (format, blend) = match key.pass {
            // The blur is drawn on nothing. Without a blend, Mesa would compile it twice.
            Pass::Shadow | Pass::Blur => (SHADOW_FORMAT, Some(wgpu::BlendState { color: darkest, alpha: darkest })),
            pass => (
                PICTURE_FORMAT,
                (pass == Pass::Overlay || key.is_see_through())
                    .then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ),
        };
        let depth = wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(key.writes_depth()),
            depth_compare: Some(if matches!(key.pass, Pass::Mesh | Pass::Depth) {
                wgpu::CompareFunction::LessEqual
            } else {
                wgpu::CompareFunction::Always
            }),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let colour = [Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: match key.topology {
                    Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
                    Topology::Lines => wgpu::PrimitiveTopology::LineList,
                    Topology::Points => wgpu::PrimitiveTopology::PointList,
                },
                front_face: if key.reflected { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                cull_mode: key.culled.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: (!matches!(key.pass, Pass::Shadow | Pass::Blur)).then_some(depth),
            multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: if key.pass == Pass::Depth { &[] } else { &colour },
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
