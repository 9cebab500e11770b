//! Putting a picture of opacity into the alpha of a picture of colour, which is where glTF and engines look for it.

use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{ImageFormat, Pixel, Rgba, RgbaImage};

use crate::asset::Image;
use crate::base::diagnostic::{Error, Result};

pub(super) struct Cutout {
    pub png: Vec<u8>,
    /// Whether each pixel is either there or not.
    pub is_sharp: bool,
}

/// The larger of the two along each side.
pub(super) fn size(colour: Option<&Image>, opacity: &Image) -> Result<[u32; 2]> {
    let (width, height) = opacity.size()?;
    let of_colour = colour.map_or(Ok((1, 1)), Image::size)?;
    Ok([width.max(of_colour.0), height.max(of_colour.1)])
}

/// With no `colour`, it is white. With no `channel`, the opacity is its picture's alpha if that is used, and else its
/// brightness.
pub(super) fn compose(colour: Option<&Image>, opacity: &Image, channel: Option<usize>) -> Result<Cutout> {
    let [width, height] = size(colour, opacity)?;
    let enlarged = |pixels: RgbaImage| match pixels.dimensions() == (width, height) {
        true => pixels,
        false => imageops::resize(&pixels, width, height, FilterType::Nearest),
    };
    let opacity = enlarged(opacity.decode()?);
    let channel = channel.or(opacity.pixels().any(|pixel| pixel[3] < u8::MAX).then_some(3));
    let mut pixels = match colour {
        Some(colour) => enlarged(colour.decode()?),
        None => RgbaImage::from_pixel(width, height, Rgba([u8::MAX; 4])),
    };
    for (pixel, given) in pixels.pixels_mut().zip(opacity.pixels()) {
        pixel[3] = channel.map_or(given.to_luma()[0], |channel| given[channel]);
    }
    let mut png = Cursor::new(Vec::new());
    pixels.write_to(&mut png, ImageFormat::Png).map_err(|error| Error::new(error.to_string()))?;
    Ok(Cutout { png: png.into_inner(), is_sharp: pixels.pixels().all(|pixel| matches!(pixel[3], 0 | u8::MAX)) })
}
