//! FBX materials, approximated as metal and roughness.

use glam::{Affine2, Vec3};
use indexmap::IndexMap;

use super::values::{rgb, with_v_from_top};
use crate::asset::import::side_files::SideFiles;
use crate::asset::import::uv_slots::UvSlots;
use crate::asset::{AlphaMode, Image, Material, Minification, Parts, Texture, TextureRole, Wrap};
use crate::base::diagnostic::Warnings;

/// A material's place in the asset, and the UV sets that it reads.
#[derive(Clone, Copy)]
pub(super) struct Converted {
    pub index: usize,
    pub uv_slots: UvSlots,
}

/// Converts each material and image once, when a mesh first uses it.
pub(super) struct Materials<'a, 'b> {
    files: &'a mut SideFiles<'b>,
    materials: Vec<Material>,
    /// By ufbx's id. `None` stands for the faces that have no material.
    converted: IndexMap<Option<u32>, Converted>,
    images: IndexMap<String, Image>,
    /// Whether the reflection says how metallic a material is, as in our own exports.
    reflection_is_metal: bool,
}

impl<'a, 'b> Materials<'a, 'b> {
    pub fn new(files: &'a mut SideFiles<'b>, reflection_is_metal: bool) -> Self {
        Self { files, materials: Vec::new(), converted: IndexMap::new(), images: IndexMap::new(), reflection_is_metal }
    }

    pub fn move_into(self, parts: &mut Parts) {
        parts.materials = self.materials;
        parts.images = self.images.into_values().collect();
    }

    pub fn get(&mut self, source: Option<&ufbx::Material>, mesh: &ufbx::Mesh, warnings: &mut Warnings) -> Converted {
        let id = source.map(|source| source.element.typed_id);
        if let Some(&converted) = self.converted.get(&id) {
            return converted;
        }
        let mut material = source.map(|source| self.convert(source, mesh, warnings)).unwrap_or_default();
        // Neither format says which faces are one-sided, and the tools that write them show both sides.
        material.double_sided = true;
        let converted = Converted { index: self.materials.len(), uv_slots: UvSlots::assign(&mut material, warnings) };
        self.materials.push(material);
        self.converted.insert(id, converted);
        converted
    }

    fn convert(&mut self, source: &ufbx::Material, mesh: &ufbx::Mesh, warnings: &mut Warnings) -> Material {
        let pbr = &source.pbr;
        let fbx = &source.fbx;
        let mut material = Material { name: source.element.name.to_string(), ..Material::default() };
        for (role, map) in [
            (TextureRole::BaseColour, &pbr.base_color),
            (TextureRole::Normal, &pbr.normal_map),
            (TextureRole::Emissive, &pbr.emission_color),
        ] {
            material.textures[role as usize] =
                map.texture.as_ref().and_then(|texture| self.texture(texture, mesh, warnings));
        }
        let opacity = opacity(source);
        let base_colour = colour(&pbr.base_color).unwrap_or(material.base_colour.truncate());
        material.base_colour = base_colour.min(Vec3::ONE).extend(opacity);
        let emission = colour(&pbr.emission_color).unwrap_or(Vec3::ZERO);
        material.emissive = emission * factor(&pbr.emission_factor).unwrap_or(1.0);
        let reflection = factor(&fbx.reflection_factor).filter(|_| self.reflection_is_metal);
        material.metallic = factor(&pbr.metalness).or(reflection).unwrap_or(0.0).clamp(0.0, 1.0);
        material.roughness = factor(&pbr.roughness).unwrap_or(material.roughness).clamp(0.0, 1.0);
        let see_through = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
        if opacity < 1.0 || see_through.iter().any(|map| map.texture.is_some()) {
            material.alpha = AlphaMode::Blend;
        }
        material
    }

    fn texture(&mut self, source: &ufbx::Texture, mesh: &ufbx::Mesh, warnings: &mut Warnings) -> Option<Texture> {
        let file = source.file_textures.iter().next()?;
        let wrap = |mode| if matches!(mode, ufbx::WrapMode::Clamp) { Wrap::Clamp } else { Wrap::Repeat };
        let m = &file.texture_to_uv;
        let placed = Affine2::from_cols_array(&[m.m00, m.m10, m.m01, m.m11, m.m03, m.m13].map(|number| number as f32));
        Some(Texture {
            image: self.image(file, warnings)?,
            uv_set: mesh.uv_sets.iter().position(|set| *set.name == *file.uv_set).unwrap_or(0),
            transform: if file.has_uv_transform { with_v_from_top(placed) } else { Affine2::IDENTITY },
            wrap: [wrap(file.wrap_u), wrap(file.wrap_v)],
            nearest: false,
            minification: Minification::default(),
        })
    }

    fn image(&mut self, file: &ufbx::Texture, warnings: &mut Warnings) -> Option<usize> {
        let spellings = [&*file.relative_filename, &*file.absolute_filename, &*file.filename];
        let spellings: Vec<&str> = spellings.into_iter().filter(|spelling| !spelling.is_empty()).collect();
        let is_embedded = !file.content.is_empty();
        let name = spellings.first().copied().or(is_embedded.then_some(&*file.element.name))?;
        if let Some(index) = self.images.get_index_of(name) {
            return Some(index);
        }
        let bytes =
            if is_embedded { self.files.copy(&file.content) } else { self.files.read_picture(&spellings, warnings) };
        let image = self.files.image(name.to_owned(), bytes, warnings);
        Some(self.images.insert_full(name.to_owned(), image).0)
    }
}

/// A texture replaces the colour here, instead of being multiplied by it.
fn colour(map: &ufbx::MaterialMap) -> Option<Vec3> {
    if map.texture.is_some() { Some(Vec3::ONE) } else { map.has_value.then(|| rgb(map.value_vec4)) }
}

fn factor(map: &ufbx::MaterialMap) -> Option<f32> {
    map.has_value.then_some(map.value_vec4.x as f32)
}

fn opacity(source: &ufbx::Material) -> f32 {
    let property = |name: &str| source.element.props.find_prop(name).map(|prop| prop.value_vec4.x as f32);
    let stated = factor(&source.pbr.opacity).or(property("Opacity"));
    // Maya leaves the factor at one and puts the transparency in the colour; other tools use the factor alone.
    let transparency = match factor(&source.fbx.transparency_factor) {
        Some(1.0) => rgb(source.fbx.transparency_color.value_vec4).element_sum() / 3.0,
        factor => factor.unwrap_or(0.0),
    };
    let opacity = stated.unwrap_or(1.0 - transparency);
    // An opacity of zero is far more often an exporter's slip than a wish to see nothing.
    if opacity > 0.0 { opacity.min(1.0) } else { 1.0 }
}
