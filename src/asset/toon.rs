//! What MToon adds to a material, in the terms of its version 1.0.

use glam::{Vec2, Vec3};

use super::texture::Texture;

/// What one of MToon's own textures feeds; as a number, its place in [`Toon::textures`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToonRole {
    Shade,
    ShadingShift,
    Matcap,
    Rim,
    OutlineWidth,
    UvMotionMask,
}

impl ToonRole {
    pub const ALL: [Self; 6] =
        [Self::Shade, Self::ShadingShift, Self::Matcap, Self::Rim, Self::OutlineWidth, Self::UvMotionMask];

    /// Whether its texture holds sRGB colour rather than plain data.
    pub fn is_colour(self) -> bool {
        matches!(self, Self::Shade | Self::Matcap | Self::Rim)
    }
}

/// Colours are linear.
#[derive(Clone, Debug)]
pub(crate) struct Toon {
    pub shade_colour: Vec3,
    /// Added to the cosine of the light's angle.
    pub shading_shift: f32,
    /// How much of its texture is added too.
    pub shading_shift_scale: f32,
    /// From 0 for a soft edge of the shade to 1 for a hard one.
    pub toony: f32,
    /// How far the light of the surroundings is made the same from all sides.
    pub equalisation: f32,
    pub matcap_colour: Vec3,
    pub rim: Rim,
    pub outline: Option<Outline>,
    /// In UV units a second.
    pub uv_scroll: Vec2,
    /// In radians a second.
    pub uv_spin: f32,
    /// Whether it hides what is drawn after it, though it is blended.
    pub writes_depth: bool,
    /// Of blended materials, one with a higher number is drawn later.
    pub queue_offset: i32,
    pub textures: [Option<Texture>; 6],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rim {
    pub colour: Vec3,
    pub power: f32,
    pub lift: f32,
    /// From 0 for a rim that glows to 1 for one that the lights dim.
    pub lighting_mix: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outline {
    /// In metres, or as a share of the picture's height.
    pub width: f32,
    pub is_on_screen: bool,
    pub colour: Vec3,
    /// How far its colour is multiplied by that of the lit surface.
    pub lighting_mix: f32,
}

impl Toon {
    /// The numbers that shade it, in the rows of `toon` in shaders/material.wgsl.
    #[cfg(feature = "render")]
    pub fn rows(&self) -> [glam::Vec4; 6] {
        let outline = self.outline.unwrap_or_default();
        let on_screen = f32::from(outline.is_on_screen);
        [
            self.shade_colour.extend(self.equalisation),
            glam::Vec4::new(self.shading_shift, self.shading_shift_scale, self.toony, self.rim.lighting_mix),
            self.matcap_colour.extend(self.rim.lift),
            self.rim.colour.extend(self.rim.power),
            outline.colour.extend(outline.lighting_mix),
            // A negative width is one on the screen.
            self.uv_scroll.extend(self.uv_spin).extend(outline.width * (1.0 - 2.0 * on_screen)),
        ]
    }
}
