//! What every pass knows about the frame.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::{Colour, DrawList};

/// Must match `Globals` in shaders/globals.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Globals {
    clip_from_world: Mat4,
    eye: Vec4,
    studio: Vec4,
    rays: [Vec4; 6],
    sky: Vec4,
    ground: Vec4,
    ink: Vec4,
    floor: Vec4,
    grid: Vec4,
    shadow: Vec4,
}

pub(super) fn unit_colour(colour: Colour) -> Vec4 {
    Vec4::from(colour.map(f32::from)) / 255.0
}

impl Globals {
    pub fn new(list: &DrawList) -> Self {
        let view = &list.viewpoint;
        let pad = |vector: Vec3| vector.extend(0.0);
        // The camera's right is in the origins of the rays or in their directions.
        let across = (view.rays[1] + view.rays[4]).with_y(0.0).normalize_or(Vec3::X);
        let mut globals = Self {
            clip_from_world: view.clip_from_world,
            eye: view.eye,
            studio: Vec4::new(view.key_light.x, view.key_light.z, across.x, across.z),
            rays: view.rays.map(pad),
            ..Self::zeroed()
        };
        globals.sky = unit_colour(list.background);
        if let Some(floor) = list.floor {
            (globals.ground, globals.ink) = (unit_colour(floor.ground), unit_colour(floor.ink));
            globals.floor = floor.centre.extend(floor.radius.recip());
            globals.grid = Vec4::new(
                floor.scroll.x,
                floor.scroll.z,
                floor.cell.recip(),
                floor.shadow.map_or(0.0, |shadow| shadow.strength),
            );
            globals.shadow = floor.shadow.map_or(Vec4::ZERO, |shadow| {
                shadow.centre.extend(shadow.half_width.recip()).extend(shadow.height.recip())
            });
        }
        globals
    }
}
