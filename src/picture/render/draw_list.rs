//! Everything that one picture shows, as plain data.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};

use super::panorama::Panorama;
use crate::anim::model::Model;
use crate::asset::Primitive;

/// How far a shadow falls sideways for each unit of height, as a share of the key light's direction.
pub(crate) const SHADOW_SLANT: f32 = 0.45;

/// sRGB with straight alpha.
pub(crate) type Colour = [u8; 4];

/// Three texels of the frame's data: a matrix by rows, a dual quaternion with a scale, or a morph weight.
pub(crate) type Slot = [Vec4; 3];

pub(crate) fn matrix_slot(matrix: &Affine3A) -> Slot {
    let rows = Mat4::from(*matrix).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Style {
    Material,
    Clay,
    Normals,
    /// The weights of [`Instance::shown_joint`].
    Heat,
    /// See-through, in the instance's tint.
    Ghost,
    /// Edges only, in the instance's tint.
    Wire,
}

/// Must match the first two attributes of `Vertex` in shaders/skinning.wgsl.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    /// The slots of the node's matrix or the skin's palette, of the morph weights, and of the dual quaternions.
    pub matrices: u32,
    pub morphs: u32,
    pub duals: u32,
    /// A joint number of the skin; on a rigid mesh, 0 means all of it.
    pub shown_joint: u32,
    pub tint: Colour,
}

/// One primitive, drawn once for each of some instances.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub model: Arc<Model>,
    pub mesh: usize,
    pub primitive: usize,
    pub skinned: bool,
    /// Whether the transform reflects, so that clockwise triangles face the front.
    pub reflected: bool,
    pub style: Style,
    pub instances: Range<u32>,
    /// The distance from the eye, by which see-through batches are ordered.
    pub depth: f32,
}

impl Batch {
    pub fn primitive(&self) -> &Primitive {
        &self.model.asset.meshes[self.mesh].primitives[self.primitive]
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct OverlayVertex {
    /// From -1 to 1, with +Y up.
    pub position: Vec2,
    pub colour: Colour,
}

/// The camera, as the shaders need it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Viewpoint {
    pub clip_from_world: Mat4,
    /// The eye with w = 1, or for an orthographic view the direction towards it with w = 0.
    pub eye: Vec4,
    /// The direction towards the key light, from which shadows fall.
    pub key_light: Vec3,
    /// A ray's origin and then its direction, each as its value at the centre and its change to the right and top edges.
    pub rays: [Vec3; 6],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    pub centre: Vec3,
    pub radius: f32,
    pub cell: f32,
    /// How far the grid has slid.
    pub scroll: Vec3,
    pub ground: Colour,
    /// Its alpha is the strength of the grid.
    pub ink: Colour,
    pub shadow: Option<Shadow>,
}

/// The square of the floor on which shadows fall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shadow {
    pub centre: Vec2,
    pub half_width: f32,
    /// The height of a typical caster, which sets how soft and how dark its shadow is.
    pub height: f32,
    pub strength: f32,
}

/// The shadows that the meshes cast on themselves and on each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyShadow {
    /// To the clip space of the key light's depth map.
    pub light_from_world: Mat4,
    /// Half the width of a shadow's soft edge, as a share of that map.
    pub softness: f32,
    /// How far a point is lifted out of its own shadow, in metres.
    pub lift: f32,
}

impl BodyShadow {
    /// Of the depth map, in texels. Every adapter can make one as large.
    pub const SIDE: u32 = 2048;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Lighting {
    /// `None` for the studio, which turns with the camera.
    pub panorama: Option<Arc<Panorama>>,
    /// A turn about the vertical.
    pub world_from_panorama: Quat,
    pub shadow: Option<BodyShadow>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DrawList {
    pub viewpoint: Viewpoint,
    pub lighting: Lighting,
    pub smooths_cutouts: bool,
    /// In seconds, for textures that move.
    pub time: f32,
    pub background: Colour,
    pub floor: Option<Floor>,
    pub slots: Vec<Slot>,
    pub instances: Vec<Instance>,
    pub batches: Vec<Batch>,
    /// Triangles over everything else, back to front.
    pub overlay: Vec<OverlayVertex>,
}
