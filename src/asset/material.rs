//! Surfaces, in glTF's metal-roughness model.

use glam::{Vec3, Vec4};
use serde_json::{Map, Value};

use super::texture::Texture;
use super::toon::{Toon, ToonRole};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AlphaMode {
    Opaque,
    /// Cut away below this alpha.
    Mask(f32),
    Blend,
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

    /// Whether its texture holds sRGB colour rather than plain data.
    pub fn is_colour(self) -> bool {
        matches!(self, Self::BaseColour | Self::Emissive)
    }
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
    /// A toon is `unlit` too, which is how exports give it.
    pub toon: Option<Box<Toon>>,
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
    /// The place of each texture that can be drawn, with whether that is read as colour. A toon has more of them.
    pub fn drawn_textures(&self) -> impl Iterator<Item = (Option<&Texture>, bool)> {
        let of_toon =
            self.toon.iter().flat_map(|toon| toon.textures.iter().zip(ToonRole::ALL.map(ToonRole::is_colour)));
        let plain = self.textures.iter().zip(TextureRole::ALL.map(TextureRole::is_colour));
        plain.chain(of_toon).map(|(texture, is_colour)| (texture.as_ref(), is_colour))
    }

    pub fn drawn_textures_mut(&mut self) -> impl Iterator<Item = &mut Option<Texture>> {
        self.textures.iter_mut().chain(self.toon.iter_mut().flat_map(|toon| &mut toon.textures))
    }

    /// The textures that are exported.
    #[cfg(feature = "app")]
    pub fn exported_textures(&self) -> impl Iterator<Item = &Texture> {
        let kept = self.kept.extensions.iter().flat_map(|extension| &extension.textures);
        self.textures.iter().flatten().chain(kept.map(|(_, texture)| texture))
    }

    pub fn all_textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        let kept = self.kept.extensions.iter_mut().flat_map(|extension| &mut extension.textures);
        let of_toon = self.toon.iter_mut().flat_map(|toon| &mut toon.textures);
        self.textures.iter_mut().chain(of_toon).flatten().chain(kept.map(|(_, texture)| texture))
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
            toon: None,
            kept: KeptOfMaterial::default(),
        }
    }
}
