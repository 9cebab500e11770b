//! One call to draw a mesh.

use std::ops::Range;

use super::features::Features;
use super::geometry::Indices;
use super::pipelines::Key;
use super::{Instance, Style};
use crate::asset::Topology;

/// A batch with all that drawing it needs.
#[derive(Clone)]
pub(super) struct Draw {
    /// The batch's place in the draw list.
    pub batch: usize,
    pub key: Key,
    pub vertices: wgpu::Buffer,
    pub indices: Indices,
    /// What the camera is shown instead, where hidden triangles are left out.
    pub for_camera: Option<Indices>,
    pub material: wgpu::BindGroup,
    pub morphs: Option<wgpu::BindGroup>,
    pub instances: Range<u32>,
    pub depth: f32,
}

/// The shader features that draw a batch whose vertices and material have these.
pub(super) fn features(
    style: Style,
    is_skinned: bool,
    stored: Features,
    material: Features,
    topology: Topology,
) -> Features {
    let skin = (Features::SKIN | Features::SKIN8 | Features::DUAL).when(is_skinned);
    let mut features = stored & (skin | Features::MORPHS | Features::NORMALS);
    features |= match style {
        Style::Material => {
            let attributes = stored & (material | Features::COLOURS);
            let has_no_surface = topology != Topology::Triangles && !stored.intersects(Features::NORMALS);
            material.difference(Features::UV0 | Features::UV1)
                | attributes
                | Features::TINTED.when(stored.intersects(Features::COLOURS))
                | Features::UNLIT.when(has_no_surface)
        }
        Style::Clay => Features::empty(),
        Style::Normals => Features::SHOW_NORMALS,
        Style::Heat => Features::HEAT | Features::TINTED,
        Style::Ghost => Features::GHOST | Features::TINTED,
        Style::Wire => Features::WIRE | Features::TINTED,
    };
    features
        | Features::DERIVED.when(features.intersects(Features::NORMAL_MAP) || !features.intersects(Features::NORMALS))
}

impl Draw {
    /// The indices that the camera is shown.
    pub fn shown(&self) -> &Indices {
        self.for_camera.as_ref().unwrap_or(&self.indices)
    }

    pub fn encode(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        indices: &Indices,
        instances: &wgpu::Buffer,
    ) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, &self.material, &[]);
        if let Some(morphs) = &self.morphs {
            pass.set_bind_group(2, morphs, &[]);
        }
        // An offset, since GL has no first instance.
        pass.set_vertex_buffer(0, instances.slice(u64::from(self.instances.start) * size_of::<Instance>() as u64..));
        pass.set_vertex_buffer(1, self.vertices.slice(..));
        pass.set_index_buffer(indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(indices.range.clone(), 0, 0..self.instances.len() as u32);
    }
}
