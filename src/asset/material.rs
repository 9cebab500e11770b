//! Surfaces, in glTF's metal-roughness model.

use glam::{Affine2, Vec3, Vec4};
use serde_json::{Map, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AlphaMode {
    Opaque,
    /// Cut away below this alpha.
    Mask(f32),
    Blend,
}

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

/// What a texture feeds; as a number, its place in [`Material::textures`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureRole {
    BaseColour,
    MetalRoughness,
    Normal,
    Occlusion,
    Emissive,
}

impl TextureRole {
    pub const ALL: [Self; 5] = [Self::BaseColour, Self::MetalRoughness, Self::Normal, Self::Occlusion, Self::Emissive];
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

/// Colours are linear.
#[derive(Clone, Debug)]
pub(crate) struct Material {
    pub name: String,
    pub base_colour: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub textures: [Option<Texture>; 5],
    pub alpha: AlphaMode,
    pub double_sided: bool,
    pub unlit: bool,
    pub kept: KeptOfMaterial,
}

/// What a material has besides what is drawn.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeptOfMaterial {
    pub extras: Option<Value>,
    pub extensions: Vec<MaterialExtension>,
    /// The file's own alpha, for glass that is drawn as a blend.
    pub glass: Option<(f32, AlphaMode)>,
}

/// One of glTF's `KHR_materials_…`.
#[derive(Clone, Debug)]
pub(crate) struct MaterialExtension {
    pub name: String,
    pub body: Map<String, Value>,
    /// For the keys of `body` that refer to a texture.
    pub textures: Vec<(String, Texture)>,
}

impl Material {
    /// The textures that are drawn, and then those that are only exported.
    #[cfg(feature = "app")]
    pub fn all_textures(&self) -> impl Iterator<Item = &Texture> {
        let kept = self.kept.extensions.iter().flat_map(|extension| &extension.textures);
        self.textures.iter().flatten().chain(kept.map(|(_, texture)| texture))
    }

    pub fn all_textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        let kept = self.kept.extensions.iter_mut().flat_map(|extension| &mut extension.textures);
        self.textures.iter_mut().flatten().chain(kept.map(|(_, texture)| texture))
    }
}

impl Default for Material {
    /// A light, matt grey, which shows shape better than glTF's default of rough white metal.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_colour: Vec4::new(0.7, 0.7, 0.7, 1.0),
            metallic: 0.0,
            roughness: 0.7,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            textures: Default::default(),
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            kept: KeptOfMaterial::default(),
        }
    }
}
