//! Decoding a model's images and making their mipmaps, which needs no device.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use image::RgbaImage;
use rayon::prelude::*;

use crate::anim::model::Model;
use crate::asset::{Image, Material};
use crate::base::diagnostic::{Warning, WarningCode};
use crate::base::math::linear_from_srgb;

/// An image, and whether it holds sRGB colour rather than plain data.
pub(super) type TextureKey = (usize, bool);

/// A model's textures, ready to upload. Make them on any thread.
pub(crate) struct DecodedTextures {
    pub(super) model: Arc<Model>,
    pub(super) chains: BTreeMap<TextureKey, Vec<RgbaImage>>,
    /// About the images that turned out to be broken.
    pub warnings: Vec<Warning>,
}

impl DecodedTextures {
    pub fn of_each<'a>(models: impl IntoIterator<Item = &'a Arc<Model>>) -> Vec<Self> {
        Vec::from_iter(models).into_par_iter().map(Self::new).collect()
    }

    pub fn new(model: &Arc<Model>) -> Self {
        let uses = model.asset.materials.iter().flat_map(Material::drawn_textures);
        let keys: BTreeSet<TextureKey> =
            uses.filter_map(|(texture, is_colour)| Some((texture?.image, is_colour))).collect();
        let decode = |key @ (image, is_colour): TextureKey| {
            let image = &model.asset.images[image];
            let broken = |reason: &str| {
                Warning::new(
                    WarningCode::BrokenTexture,
                    format!("texture `{}` cannot be decoded: {reason}; a placeholder is drawn", image.name),
                )
            };
            let (pixels, warning) = image
                .decode()
                .map_or_else(|error| (Image::placeholder(), Some(broken(error.message()))), |pixels| (pixels, None));
            ((key, std::iter::successors(Some(pixels), |larger| halved(larger, is_colour)).collect()), warning)
        };
        let (chains, warnings): (BTreeMap<_, _>, Vec<_>) = keys.into_par_iter().map(decode).unzip();
        Self { model: model.clone(), chains, warnings: warnings.into_iter().flatten().collect() }
    }
}

/// Linear light in steps of 1/4095 for each sRGB byte, and the byte nearest to each such step.
static SRGB: LazyLock<([u16; 256], [u8; 4096])> = LazyLock::new(|| {
    let linear: [u16; 256] =
        std::array::from_fn(|byte| (linear_from_srgb(byte as f32 / 255.0) * 4095.0).round() as u16);
    let doubled_midpoints: Vec<usize> = linear.windows(2).map(|pair| usize::from(pair[0] + pair[1])).collect();
    let nearest = |step: usize| doubled_midpoints.partition_point(|&doubled| doubled < 2 * step) as u8;
    (linear, std::array::from_fn(nearest))
});

/// The next mip level, averaging colour as light. `None` after the last.
fn halved(image: &RgbaImage, is_colour: bool) -> Option<RgbaImage> {
    let width = image.width() as usize;
    let height = image.height() as usize;
    let half_width = (width / 2).max(1);
    let half_height = (height / 2).max(1);
    let pixels = image.as_raw().as_chunks::<4>().0;
    let (to_linear, to_byte) = &*SRGB;
    let mut halved = Vec::with_capacity(half_width * half_height);
    for y in (0..half_height).filter(|_| width * height > 1) {
        let upper = &pixels[2 * y * width..];
        let lower = &pixels[(2 * y + 1).min(height - 1) * width..];
        for x in 0..half_width {
            let right = (2 * x + 1).min(width - 1);
            let [a, b, c, d] = [upper[2 * x], upper[right], lower[2 * x], lower[right]];
            let mean = |channel: usize, value: &dyn Fn(u8) -> u16| {
                (value(a[channel]) + value(b[channel]) + value(c[channel]) + value(d[channel]) + 2) / 4
            };
            let plain = |channel| mean(channel, &u16::from) as u8;
            let light = |channel| to_byte[usize::from(mean(channel, &|byte| to_linear[usize::from(byte)]))];
            halved.push(match is_colour {
                true => [light(0), light(1), light(2), plain(3)],
                false => [plain(0), plain(1), plain(2), plain(3)],
            });
        }
    }
    RgbaImage::from_raw(half_width as u32, half_height as u32, halved.into_flattened())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_is_averaged_as_light_and_data_as_numbers() {
        let stripes = RgbaImage::from_fn(2, 2, |x, _| image::Rgba([x as u8 * 255; 4]));
        assert_eq!(halved(&stripes, true).unwrap().as_raw(), &[188, 188, 188, 128]);
        assert_eq!(halved(&stripes, false).unwrap().as_raw(), &[128; 4]);
        assert!(halved(&RgbaImage::new(1, 1), true).is_none());
    }
}
