//! What every pass knows about the frame.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec3Swizzles, Vec4};

use super::{Colour, DrawList, Lighting};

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
    light_from_world: Mat4,
    to_key: Vec4,
    key: Vec4,
    toon_exposure: f32,
    picture_height: f32,
    time: f32,
    padding: f32,
}

pub(super) fn unit_colour(colour: Colour) -> Vec4 {
    Vec4::from(colour.map(f32::from)) / 255.0
}

impl Globals {
    pub fn new(list: &DrawList) -> Self {
        let view = &list.viewpoint;
        let pad = |vector: Vec3| vector.extend(0.0);
        let Lighting { panorama, world_from_panorama, shadow } = &list.lighting;
        // The camera's right and its top are in the origins of the rays or in their directions.
        let right = (view.rays[1] + view.rays[4]).with_y(0.0).normalize_or(Vec3::X);
        let top = view.rays[2] + view.rays[5];
        let across = if panorama.is_some() { *world_from_panorama * Vec3::X } else { right };
        let level_key = view.key_light.xz();
        let to_key = Vec3::new(level_key.dot(across.xz()), view.key_light.y, across.xz().perp_dot(level_key));
        let key_colour = panorama.as_ref().map_or(Vec3::ZERO, |panorama| panorama.key.colour);
        let mut globals = Self {
            clip_from_world: view.clip_from_world,
            eye: view.eye,
            studio: Vec4::new(view.key_light.x, view.key_light.z, across.x, across.z),
            rays: view.rays.map(pad),
            light_from_world: shadow.map_or(Mat4::ZERO, |shadow| shadow.light_from_world),
            to_key: to_key.extend(shadow.map_or(0.0, |shadow| shadow.lift)),
            key: key_colour.extend(shadow.map_or(0.0, |shadow| shadow.softness)),
            toon_exposure: panorama.as_ref().map_or(1.0, |panorama| panorama.toon_exposure()),
            picture_height: 2.0 * top.length(),
            time: list.time,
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
