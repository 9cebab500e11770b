//! MTL materials, approximated as metal and roughness.

use std::collections::HashSet;

use glam::{Affine2, Vec3};
use indexmap::IndexMap;

use super::cutout;
use super::mtl::{Described, Map};
use crate::asset::import::fbx::values::with_v_from_top;
use crate::asset::import::side_files::SideFiles;
use crate::asset::{AlphaMode, Image, Material, Minification, Texture, TextureRole, Wrap};
use crate::base::diagnostic::{Result, WarningCode, Warnings};
use crate::base::io::paths;
use crate::base::limits;

/// The `Ns` of a mirror, at the end of the range that the format gives it.
const SHINIEST: f32 = 1000.0;
const SHARP_CUTOFF: f32 = 0.5;

/// Reads each picture once, when a material first uses it.
pub(super) struct Materials<'a, 'b> {
    files: &'a mut SideFiles<'b>,
    warnings: &'a mut Warnings,
    images: IndexMap<String, Image>,
    /// The places of the images whose alpha is nothing but on and off.
    sharp: HashSet<usize>,
    composed_pixels: u64,
}

impl<'a, 'b> Materials<'a, 'b> {
    pub fn new(files: &'a mut SideFiles<'b>, warnings: &'a mut Warnings) -> Self {
        Self { files, warnings, images: IndexMap::new(), sharp: HashSet::new(), composed_pixels: 0 }
    }

    pub fn into_images(self) -> Vec<Image> {
        self.images.into_values().collect()
    }

    pub fn fill_in(&mut self, material: &mut Material, described: &Described) {
        let Described { colour_map, emission_map, opacity_map, normal_map, .. } = described;
        let own_opacity = opacity_map.as_ref().filter(|opacity| {
            colour_map.as_ref().is_none_or(|colour| paths::folded(&colour.file) != paths::folded(&opacity.file))
        });
        let cutout = own_opacity.and_then(|opacity| self.cutout(&material.name, colour_map.as_ref(), opacity));
        let is_sharp = cutout.as_ref().is_some_and(|texture| self.sharp.contains(&texture.image));
        material.textures[TextureRole::BaseColour as usize] =
            cutout.or_else(|| Some(self.texture(colour_map.as_ref()?)));
        for (role, map) in [(TextureRole::Normal, normal_map), (TextureRole::Emissive, emission_map)] {
            material.textures[role as usize] = map.as_ref().map(|map| self.texture(map));
        }

        // An opacity of zero is far more often an exporter's slip than a wish to see nothing.
        let stated = described.opacity.or(described.transparency.map(|transparency| 1.0 - transparency));
        let opacity = stated.filter(|&opacity| opacity > 0.0).unwrap_or(1.0).min(1.0);
        // A texture replaces the colour, instead of being multiplied by it.
        let colour = if colour_map.is_some() { Some(Vec3::ONE) } else { described.colour };
        material.base_colour = colour.unwrap_or(material.base_colour.truncate()).min(Vec3::ONE).extend(opacity);
        material.emissive = if emission_map.is_some() { Vec3::ONE } else { described.emission.unwrap_or_default() };
        material.metallic = described.metalness.unwrap_or(0.0).clamp(0.0, 1.0);
        let from_shininess = described.shininess.map(|shininess| 1.0 - (shininess.max(0.0) / SHINIEST).sqrt());
        material.roughness = described.roughness.or(from_shininess).unwrap_or(material.roughness).clamp(0.0, 1.0);
        material.normal_scale = normal_map.as_ref().map_or(1.0, |map| map.strength);
        if is_sharp && opacity == 1.0 {
            material.alpha = AlphaMode::Mask(SHARP_CUTOFF);
        } else if opacity < 1.0 || opacity_map.is_some() {
            material.alpha = AlphaMode::Blend;
        }
    }

    fn read(&mut self, file: &str) -> Image {
        let bytes = self.files.read_picture(&[file], self.warnings);
        self.files.image(file.to_owned(), bytes, self.warnings)
    }

    fn texture(&mut self, map: &Map) -> Texture {
        let image = self.images.get_index_of(&map.file).unwrap_or_else(|| {
            let image = self.read(&map.file);
            self.images.insert_full(map.file.clone(), image).0
        });
        laid(image, map)
    }

    /// One texture of a colour and an opacity that have a picture each. `None` if one cannot be read.
    fn cutout(&mut self, material: &str, colour: Option<&Map>, opacity: &Map) -> Option<Texture> {
        if colour.is_some_and(|colour| (colour.scale, colour.offset) != (opacity.scale, opacity.offset)) {
            let message = format!("material `{material}`: `map_d` is laid on with the `-s` and `-o` of `map_Kd`");
            self.warnings.add(WarningCode::UnsupportedFeature, message);
        }
        let files =
            colour.into_iter().chain([opacity]).map(|map| map.file.rsplit(['/', '\\']).next().unwrap_or_default());
        let name = files.collect::<Vec<_>>().join(" + ");
        let key = format!("{:?}", (colour.map(|map| &map.file), &opacity.file, opacity.channel));
        if !self.images.contains_key(&key) {
            let colour = colour.map(|map| self.read(&map.file));
            let mask = self.read(&opacity.file);
            if colour.iter().chain([&mask]).any(Image::is_missing) {
                return None;
            }
            let png = self.compose(colour.as_ref(), &mask, opacity.channel);
            let image = self.files.image(name, png, self.warnings);
            self.images.insert(key.clone(), image);
        }
        Some(laid(self.images.get_index_of(&key)?, colour.unwrap_or(opacity)))
    }

    /// The file of the next image.
    fn compose(&mut self, colour: Option<&Image>, opacity: &Image, channel: Option<usize>) -> Result<Vec<u8>> {
        self.composed_pixels += cutout::size(colour, opacity)?.map(u64::from).iter().product::<u64>();
        limits::TEXTURE_PIXELS.check(self.composed_pixels)?;
        let cutout = cutout::compose(colour, opacity, channel)?;
        self.sharp.extend(cutout.is_sharp.then_some(self.images.len()));
        Ok(cutout.png)
    }
}

fn laid(image: usize, map: &Map) -> Texture {
    Texture {
        image,
        uv_set: 0,
        transform: with_v_from_top(Affine2::from_scale_angle_translation(map.scale, 0.0, map.offset)),
        wrap: [if map.is_clamped { Wrap::Clamp } else { Wrap::Repeat }; 2],
        nearest: false,
        minification: Minification::default(),
    }
}
