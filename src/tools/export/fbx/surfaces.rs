//! Materials and textures. FBX has only Phong materials, so metal and roughness go where Blender puts them.

use std::collections::HashMap;
use std::io::Cursor;

use glam::{Affine2, DVec3, Vec3, Vec4};
use image::ImageFormat;

use super::objects::{Id, Objects, user_properties};
use super::records::{Raw, Record, choice, double, flag, number, text};
use crate::asset::{AlphaMode, Asset, Image, Material, Texture, TextureRole, Wrap};
use crate::base::diagnostic::{Error, Result, WarningCode, Warnings};
use crate::scene::document::unique_name;
use crate::tools::export::pictures::{file_name, portable};

pub(super) const UV_SETS: [&str; 2] = ["UVMap", "UVMap2"];

/// What is done to an image. A texture replaces its property's value in FBX, where glTF multiplies the two.
#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    None,
    /// Multiplied by a linear colour.
    Tint(Vec4),
    /// One channel, times a factor, as grey.
    Channel(usize, f32),
}

/// An embedded image.
#[derive(Clone)]
struct Video {
    id: Id,
    file: String,
}

/// Writes materials and images, each when it is first used.
#[derive(Default)]
pub(super) struct Surfaces {
    materials: HashMap<(*const Asset, Option<usize>), Id>,
    /// `None` is an image that could not be written.
    videos: Vec<(*const Image, Treatment, Option<Video>)>,
    /// Engines extract materials to files of these names.
    names: Vec<String>,
}

/// What is applied to a set of UVs, since importers do not agree on a texture's own transform.
pub(super) fn uv_transform(asset: &Asset, material: Option<usize>, set: usize) -> Affine2 {
    let mut textures = material.into_iter().flat_map(|material| asset.materials[material].textures.iter().flatten());
    textures.find(|texture| texture.uv_set == set).map_or(Affine2::IDENTITY, |texture| texture.transform)
}

/// A part of a linear colour in sRGB.
pub(super) fn encoded(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(2.4_f32.recip()) - 0.055 }
}

impl Surfaces {
    pub fn material(
        &mut self,
        asset: &Asset,
        index: Option<usize>,
        objects: &mut Objects,
        warnings: &mut Warnings,
    ) -> Id {
        if let Some(&id) = self.materials.get(&(std::ptr::from_ref(asset), index)) {
            return id;
        }
        let plain = Material::default();
        let source = index.map_or(&plain, |index| &asset.materials[index]);
        let mut base_colour = source.base_colour.clamp(Vec4::ZERO, Vec4::ONE);
        if source.alpha == AlphaMode::Opaque {
            base_colour.w = 1.0;
        }
        let brightness = source.emissive.max_element().max(1.0);
        let mut glow = source.emissive / brightness;
        let mut textures = Vec::new();
        for (role, texture) in TextureRole::ALL.into_iter().zip(&source.textures) {
            let Some(texture) = texture else { continue };
            let tint =
                |colour: Vec4| if colour.min_element() > 0.998 { Treatment::None } else { Treatment::Tint(colour) };
            let uses = match role {
                TextureRole::BaseColour => vec![("DiffuseColor", tint(base_colour))],
                TextureRole::Normal => vec![("NormalMap", Treatment::None)],
                TextureRole::Emissive => vec![("EmissiveColor", tint(glow.extend(1.0)))],
                TextureRole::Occlusion => vec![("AmbientColor", Treatment::Channel(0, 1.0))],
                TextureRole::MetalRoughness => vec![
                    ("ShininessExponent", Treatment::Channel(1, source.roughness)),
                    ("ReflectionFactor", Treatment::Channel(2, source.metallic)),
                ],
            };
            for (property, treatment) in uses {
                let Some(video) = self.video(&asset.images[texture.image], treatment, objects, warnings) else {
                    continue;
                };
                textures.push((property, write_texture(texture, &video, objects)));
                match role {
                    TextureRole::BaseColour => {
                        base_colour = Vec4::ONE;
                        if source.alpha != AlphaMode::Opaque {
                            textures.push(("TransparentColor", write_texture(texture, &video, objects)));
                        }
                    }
                    TextureRole::Emissive => glow = Vec3::ONE,
                    _ => {}
                }
            }
        }
        warn_of_losses(asset, index, warnings);
        let wanted = if source.name.is_empty() { "Material" } else { &source.name };
        let name = unique_name(wanted, |name| self.names.iter().any(|other| other == name));
        let id = objects.add(["Material", "Material", ""], &name, |record| {
            let record = record.with("Version", 102).with("ShadingModel", "phong").with("MultiLayer", 0);
            record.properties(
                phong(source, base_colour, glow, brightness).chain(user_properties(source.kept.extras.as_ref())),
            )
        });
        for (property, texture) in textures {
            objects.connect_to_property(texture, id, property);
        }
        self.names.push(name);
        self.materials.insert((std::ptr::from_ref(asset), index), id);
        id
    }

    fn video(
        &mut self,
        image: &Image,
        treatment: Treatment,
        objects: &mut Objects,
        warnings: &mut Warnings,
    ) -> Option<Video> {
        let identity = std::ptr::from_ref(image);
        if let Some((.., video)) = self.videos.iter().find(|known| (known.0, known.1) == (identity, treatment)) {
            return video.clone();
        }
        let left_out = |error: Error| {
            warnings
                .add(WarningCode::LossyExport, format!("texture `{}` is left out: {}", image.name, error.message()));
        };
        let video = treated(image, treatment).map_err(left_out).ok().map(|(bytes, format)| {
            // Importers extract the image to a file of this name.
            let stem = crate::base::io::paths::stem(file_name(image).as_ref());
            let stem = stem.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
            let purpose = match treatment {
                Treatment::Channel(channel, _) => ["_occlusion", "_roughness", "_metal"][channel],
                Treatment::None | Treatment::Tint(_) => "",
            };
            let ending = if format == ImageFormat::Png { "png" } else { "jpg" };
            let files = || self.videos.iter().filter_map(|(.., video)| video.as_ref()).map(|video| &video.file);
            let is_taken = |stem: &str| files().any(|file| file.eq_ignore_ascii_case(&format!("{stem}.{ending}")));
            let stem = unique_name(&format!("{}{purpose}", if stem.is_empty() { "texture" } else { &stem }), is_taken);
            let file = format!("{stem}.{ending}");
            let id = objects.add(["Video", "Video", "Clip"], &stem, |record| {
                let path = Record::property("Path", "KString", "XRefUrl", "").value(&*file);
                let record = record.with("Type", "Clip").properties([path]).with("UseMipMap", 0);
                record.with("Filename", &*file).with("RelativeFilename", &*file).with("Content", Raw(&bytes))
            });
            Video { id, file }
        });
        self.videos.push((identity, treatment, video.clone()));
        video
    }
}

fn phong(source: &Material, base_colour: Vec4, glow: Vec3, brightness: f32) -> impl Iterator<Item = Record> {
    let colour = |name: &str, colour: DVec3| Record::property(name, "Color", "", "A").vector(colour);
    let share = |value: f32| if value.is_nan() { 0.0 } else { f64::from(value.clamp(0.0, 1.0)) };
    let shininess = (10.0 * (1.0 - share(source.roughness))).powi(2);
    let opacity = share(base_colour.w);
    [
        colour("DiffuseColor", base_colour.truncate().as_dvec3()),
        number("DiffuseFactor", 1.0),
        colour("AmbientColor", DVec3::ZERO),
        colour("EmissiveColor", glow.as_dvec3()),
        number("EmissiveFactor", brightness.into()),
        colour("SpecularColor", DVec3::ONE),
        number("SpecularFactor", 0.25),
        number("Shininess", shininess),
        number("ShininessExponent", shininess),
        colour("ReflectionColor", DVec3::ZERO),
        number("ReflectionFactor", share(source.metallic)),
        colour("TransparentColor", DVec3::splat(if opacity < 1.0 { 1.0 } else { 0.0 })),
        number("TransparencyFactor", 1.0 - opacity),
        double("Opacity", opacity),
        Record::property("NormalMap", "Vector3D", "Vector", "").vector(DVec3::ZERO),
        double("BumpFactor", if source.normal_scale.is_finite() { source.normal_scale.into() } else { 1.0 }),
    ]
    .into_iter()
}

fn write_texture(texture: &Texture, video: &Video, objects: &mut Objects) -> Id {
    let [wrap_u, wrap_v] = texture.wrap.map(|wrap| i32::from(wrap == Wrap::Clamp));
    let file = &*video.file;
    let id = objects.add(["Texture", "Texture", ""], file, |record| {
        let uv_set = text("UVSet", UV_SETS[texture.uv_set]);
        record
            .with("Type", "TextureVideoClip")
            .with("Version", 202)
            .with("TextureName", &*format!("{file}\0\x01Texture"))
            .properties([uv_set, choice("WrapModeU", wrap_u), choice("WrapModeV", wrap_v), flag("UseMaterial", true)])
            .with("Media", &*format!("{file}\0\x01Video"))
            .with("FileName", file)
            .with("RelativeFilename", file)
    });
    objects.connect(video.id, id);
    id
}

fn treated(image: &Image, treatment: Treatment) -> Result<(Vec<u8>, ImageFormat)> {
    if treatment == Treatment::None || image.is_missing() {
        return portable(image).map(|(bytes, format)| (bytes.into_owned(), format));
    }
    let mut pixels = image.decode()?;
    let table = |change: &dyn Fn(f32) -> f32| -> [u8; 256] {
        std::array::from_fn(|byte| (change(byte as f32 / 255.0) * 255.0).round() as u8)
    };
    let picture: image::DynamicImage = match treatment {
        Treatment::Channel(channel, factor) => {
            let scaled = table(&|value| value * factor);
            let grey = |x, y| image::Luma([scaled[usize::from(pixels[(x, y)][channel])]]);
            image::GrayImage::from_fn(pixels.width(), pixels.height(), grey).into()
        }
        Treatment::Tint(tint) => {
            let linear = |value: f32| crate::asset::import::linear_from_srgb(Vec3::splat(value)).x;
            let [red, green, blue] = [0, 1, 2].map(|part| table(&|value| encoded(linear(value) * tint[part])));
            let tables = [red, green, blue, table(&|alpha| alpha * tint.w)];
            for pixel in pixels.pixels_mut() {
                pixel.0 = std::array::from_fn(|part| tables[part][usize::from(pixel[part])]);
            }
            pixels.into()
        }
        Treatment::None => pixels.into(),
    };
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).map_err(|error| Error::new(error.to_string()))?;
    Ok((png.into_inner(), ImageFormat::Png))
}

fn warn_of_losses(asset: &Asset, index: Option<usize>, warnings: &mut Warnings) {
    let Some(source) = index.map(|index| &asset.materials[index]) else { return };
    // Each material of an FBX is taken to be two-sided, so nothing is lost there.
    if source.double_sided && asset.fbx_space.is_none() {
        warnings.add(WarningCode::LossyExport, "FBX has no place for two-sided materials; make them so in the engine");
    }
    let textures = || source.textures.iter().flatten();
    let is_moved_apart = textures().any(|texture| texture.transform != uv_transform(asset, index, texture.uv_set));
    let has_metal_map = source.textures[TextureRole::MetalRoughness as usize].is_some();
    let lost = [
        (source.unlit, "unlit materials"),
        (matches!(source.alpha, AlphaMode::Mask(_)), "a cutoff for alpha, so such materials blend"),
        (textures().any(|texture| texture.wrap.contains(&Wrap::Mirror)), "textures that repeat mirrored"),
        (is_moved_apart, "textures of one material that are moved in different ways"),
        (has_metal_map, "maps of metal and roughness: they are embedded, and only Blender connects them by itself"),
    ];
    let lost = lost.into_iter().filter(|&(is_lost, _)| is_lost).map(|(_, what)| what);
    for what in lost.chain(source.kept.extensions.iter().map(|extension| extension.name.as_str())) {
        warnings.add(WarningCode::LossyExport, format!("FBX has no place for {what}"));
    }
}
