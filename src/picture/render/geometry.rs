//! A primitive's vertices, indices and morph targets on the GPU.

use std::ops::Range;

use glam::Vec4;
use wgpu::{BufferUsages, TextureUsages, VertexFormat};

use super::Gpu;
use super::features::Features;
use crate::asset::Primitive;
use crate::base::diagnostic::{Error, Result};

/// The optional attributes, in the order of their shader locations from 3 on. They follow the position.
const ATTRIBUTES: [(Features, VertexFormat); 10] = [
    (Features::NORMALS, VertexFormat::Snorm16x4),
    (Features::UV0, VertexFormat::Float32x2),
    (Features::UV1, VertexFormat::Float32x2),
    (Features::COLOURS, VertexFormat::Unorm16x4),
    (Features::SKIN, VertexFormat::Uint16x4),
    (Features::SKIN, VertexFormat::Unorm16x4),
    (Features::SKIN8, VertexFormat::Uint16x4),
    (Features::SKIN8, VertexFormat::Unorm16x4),
    (Features::DUAL, VertexFormat::Float32),
    (Features::MORPHS, VertexFormat::Uint32x2),
];

/// The stride of a vertex that stores some attributes, and those of them that a shader uses.
pub(super) fn layout(stored: Features, used: Features) -> (u64, Vec<wgpu::VertexAttribute>) {
    let mut attributes = vec![wgpu::VertexAttribute { format: VertexFormat::Float32x3, offset: 0, shader_location: 2 }];
    let mut offset = 12;
    for (shader_location, (feature, format)) in
        (3..).zip(ATTRIBUTES).filter(|(_, (feature, _))| stored.intersects(*feature))
    {
        attributes.extend(used.intersects(feature).then_some(wgpu::VertexAttribute {
            format,
            offset,
            shader_location,
        }));
        offset += format.size();
    }
    (offset, attributes)
}

pub(super) struct Geometry {
    pub stored: Features,
    pub vertices: wgpu::Buffer,
    pub indices: Indices,
    /// Built when a wireframe is first drawn.
    pub edges: Option<Indices>,
    pub morphs: Option<wgpu::BindGroup>,
}

#[derive(Clone)]
pub(super) struct Indices {
    pub buffer: wgpu::Buffer,
    pub range: Range<u32>,
}

impl Indices {
    fn new(gpu: &Gpu, indices: &[u32]) -> Result<Self> {
        Ok(Self {
            buffer: gpu.buffer("indices", bytemuck::cast_slice(indices), BufferUsages::INDEX)?,
            range: 0..indices.len() as u32,
        })
    }

    pub fn edges(gpu: &Gpu, primitive: &Primitive) -> Result<Self> {
        let sides = primitive.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges: Vec<[u32; 2]> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        Self::new(gpu, edges.as_flattened())
    }
}

impl Geometry {
    pub fn new(gpu: &Gpu, primitive: &Primitive, morph_layout: &wgpu::BindGroupLayout) -> Result<Self> {
        let skin = primitive.influences.as_ref();
        let (starts, deltas) = morph_deltas(primitive);
        let stored = Features::NORMALS.when(!primitive.normals.is_empty())
            | Features::UV0.when(!primitive.uvs[0].is_empty())
            | Features::UV1.when(!primitive.uvs[1].is_empty())
            | Features::COLOURS.when(!primitive.colours.is_empty())
            | Features::SKIN.when(skin.is_some())
            | Features::SKIN8.when(skin.is_some_and(|skin| skin.per_vertex > 4))
            | Features::DUAL.when(skin.is_some_and(|skin| !skin.dual_quaternion.is_empty()))
            | Features::MORPHS.when(!deltas.is_empty());

        let bytes = interleaved(primitive, stored, &starts);
        Ok(Self {
            stored,
            vertices: gpu.buffer("vertices", &bytes, BufferUsages::VERTEX)?,
            indices: Indices::new(gpu, &primitive.indices)?,
            edges: None,
            morphs: (!deltas.is_empty()).then(|| morph_texture(gpu, deltas, morph_layout)).transpose()?,
        })
    }
}

/// The vertices as [`layout`] has them.
fn interleaved(primitive: &Primitive, stored: Features, morph_starts: &[u32]) -> Vec<u8> {
    let mut bytes: Vec<u8> = Vec::with_capacity(primitive.positions.len() * layout(stored, stored).0 as usize);
    for (vertex, position) in primitive.positions.iter().enumerate() {
        let mut put = |part: &[u8]| bytes.extend_from_slice(part);
        put(bytemuck::bytes_of(position));
        if let Some(normal) = primitive.normals.get(vertex) {
            let steps = (normal.normalize_or_zero() * 32_767.0).round();
            put(bytemuck::bytes_of(&steps.extend(0.0).to_array().map(|part| part as i16)));
        }
        for uv in primitive.uvs.iter().filter_map(|set| set.get(vertex)) {
            put(bytemuck::bytes_of(uv));
        }
        if let Some(&colour) = primitive.colours.get(vertex) {
            put(bytemuck::bytes_of(&(colour * 65_535.0).round().to_array().map(|part| part as u16)));
        }
        if let Some(skin) = &primitive.influences {
            let slots = vertex * skin.per_vertex..(vertex + 1) * skin.per_vertex;
            let weights = quantised(&skin.weights[slots.clone()]);
            for (joints, weights) in skin.joints[slots].chunks(4).zip(weights.chunks(4)) {
                put(bytemuck::cast_slice(joints));
                put(bytemuck::cast_slice(weights));
            }
            if let Some(share) = skin.dual_quaternion.get(vertex) {
                put(bytemuck::bytes_of(share));
            }
        }
        if stored.intersects(Features::MORPHS) {
            put(bytemuck::cast_slice(&morph_starts[vertex..vertex + 2]));
        }
    }
    bytes
}

/// Weights in 16 bits that still sum to exactly one; otherwise a mesh would swell as it left the origin.
fn quantised(weights: &[f32]) -> [u16; 8] {
    let mut steps = [0; 8];
    for (step, weight) in steps.iter_mut().zip(weights).skip(1) {
        *step = (weight * 65_535.0).round() as u16;
    }
    steps[0] = u16::MAX - steps.iter().sum::<u16>();
    steps
}

/// The morph deltas grouped by vertex, and where each vertex's group starts.
fn morph_deltas(primitive: &Primitive) -> (Vec<u32>, Vec<[Vec4; 2]>) {
    if primitive.targets.is_empty() {
        return Default::default();
    }
    let mut starts = vec![0_u32; primitive.positions.len() + 1];
    for &vertex in primitive.targets.iter().flat_map(|target| &target.vertices) {
        starts[vertex as usize + 1] += 1;
    }
    for vertex in 1..starts.len() {
        starts[vertex] += starts[vertex - 1];
    }
    let mut next = starts.clone();
    let mut deltas = vec![[Vec4::ZERO; 2]; starts[starts.len() - 1] as usize];
    for (number, target) in primitive.targets.iter().enumerate() {
        for (&vertex, (position, normal)) in target.vertices.iter().zip(target.positions.iter().zip(&target.normals)) {
            deltas[next[vertex as usize] as usize] = [position.extend(number as f32), normal.extend(0.0)];
            next[vertex as usize] += 1;
        }
    }
    (starts, deltas)
}

fn morph_texture(gpu: &Gpu, mut deltas: Vec<[Vec4; 2]>, layout: &wgpu::BindGroupLayout) -> Result<wgpu::BindGroup> {
    let per_row = (deltas.len().isqrt() + 1).min(gpu.largest_texture() as usize / 2);
    let size = [per_row as u32 * 2, deltas.len().div_ceil(per_row) as u32];
    if size[1] > gpu.largest_texture() {
        return Err(
            Error::new("a mesh has more morph data than this adapter can hold").with_hint("leave it out with `--hide`")
        );
    }
    deltas.resize(per_row * size[1] as usize, [Vec4::ZERO; 2]);
    let texture = gpu.texture(
        "morph deltas",
        size,
        wgpu::TextureFormat::Rgba32Float,
        TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
    );
    gpu.write_texture(&texture, [0, 0], size, bytemuck::cast_slice(&deltas));
    Ok(gpu.bind(
        "morph deltas",
        layout,
        vec![wgpu::BindingResource::TextureView(&texture.create_view(&Default::default()))],
    ))
}
