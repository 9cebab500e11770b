//! How an image is laid on a surface.

use glam::Affine2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

/// How the file asks for a texture to be filtered from afar, in glTF's words. Exports keep it; pictures blend mipmaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Minification {
    Nearest,
    Linear,
    NearestMipmapNearest,
    LinearMipmapNearest,
    NearestMipmapLinear,
    #[default]
    LinearMipmapLinear,
}

#[derive(Clone, Debug)]
pub(crate) struct Texture {
    pub image: usize,
    /// 0 or 1.
    pub uv_set: usize,
    pub transform: Affine2,
    pub wrap: [Wrap; 2],
    /// Whether magnified texels stay square.
    pub nearest: bool,
    pub minification: Minification,
}
