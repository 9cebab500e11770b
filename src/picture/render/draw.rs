//! One call to draw a mesh.

use std::cmp::Ordering;
use std::ops::Range;

use super::features::Features;
use super::geometry::Indices;
use super::pipelines::Key;
use super::{Instance, Lighting, Style};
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
    /// Its material's, which comes before `depth` in the order of what is blended.
    pub queue: i32,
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

/// What a lighting adds to the features of a mesh.
pub(super) fn lit(features: Features, lighting: &Lighting) -> Features {
    let is_lit = !features.intersects(Features::UNLIT | Features::SHOW_NORMALS | Features::GHOST | Features::WIRE);
    let added = Features::SHADED.when(lighting.shadow.is_some()) | Features::PANORAMA.when(lighting.panorama.is_some());
    features | added.when(is_lit)
}

impl Draw {
    /// Solid things from the front, to shade less; see-through things from the back.
    pub fn order(&self, other: &Self) -> Ordering {
        let place = |draw: &Self| match draw.key.features {
            _ if !draw.key.is_see_through() => ((0, 0), draw.depth),
            features if features.intersects(Features::WIRE) => ((3, 0), -draw.depth),
            features if features.intersects(Features::WRITES_DEPTH) => ((1, draw.queue), -draw.depth),
            _ => ((2, draw.queue), -draw.depth),
        };
        let (turn, depth) = place(self);
        let (other_turn, other_depth) = place(other);
        turn.cmp(&other_turn).then(depth.total_cmp(&other_depth))
    }

    /// The part of a blended draw that hides what is behind it.
    pub fn opaque_part(&self) -> Self {
        let features = self.key.features.difference(Features::BLEND) | Features::OPAQUE_PART;
        Self { key: Key { features, ..self.key }, ..self.clone() }
    }

    /// A toon's outline: the back faces of its mesh, blown up.
    pub fn outline(&self) -> Self {
        let features = self.key.features.difference(Features::NORMAL_MAP | Features::DERIVED) | Features::OUTLINE;
        Self { key: Key { features, reflected: !self.key.reflected, culled: true, ..self.key }, ..self.clone() }
    }

    /// Of the draws of one batch, at most one does.
    pub fn casts_shadow(&self) -> bool {
        self.key.topology == Topology::Triangles
            && !self.key.features.intersects(Features::GHOST | Features::OPAQUE_PART | Features::OUTLINE)
    }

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
