//! Pictures and short loops, made small enough to go into a page.

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, Pixel, Rgba, RgbaImage, imageops};

use super::escaped::Escaped;

/// A PNG up to this long goes in as it is.
const SMALL_PNG: usize = 24_000;
const JPEG_QUALITY: u8 = 80;
/// Loops have many frames, and each is seen only briefly.
const LOOP_QUALITY: u8 = 65;
/// JPEG has no alpha, so this shows through.
const BACKDROP: Rgba<u8> = Rgba([170, 170, 170, 255]);

pub(crate) struct Picture {
    format: ImageFormat,
    bytes: Vec<u8>,
    film: Option<Film>,
}

/// A loop is one picture with its frames side by side, which the page's style slides along.
struct Film {
    frames: u32,
    seconds: f64,
}

impl Picture {
    /// The picture, with no side longer than `side`. `None` if it cannot be encoded.
    pub fn new(image: &RgbaImage, side: u32) -> Option<Self> {
        let longest = image.width().max(image.height());
        if longest <= side {
            return jpeg(image, JPEG_QUALITY);
        }
        let [width, height] = [image.width(), image.height()].map(|length| (length * side / longest).max(1));
        jpeg(&imageops::thumbnail(image, width, height), JPEG_QUALITY)
    }

    /// The same from a PNG file. A small one is kept exactly.
    pub fn of_png(png: &[u8], side: u32) -> Option<Self> {
        if png.len() <= SMALL_PNG {
            return Some(Self { format: ImageFormat::Png, bytes: png.to_vec(), film: None });
        }
        Self::new(&image::load_from_memory_with_format(png, ImageFormat::Png).ok()?.into_rgba8(), side)
    }

    /// A loop of frames of one size, which lasts `seconds`.
    pub fn looping(frames: &[RgbaImage], seconds: f64) -> Option<Self> {
        let (width, height) = frames.first()?.dimensions();
        let count = frames.len() as u32;
        let mut strip = RgbaImage::new(width * count, height);
        for (index, frame) in (0..).zip(frames) {
            imageops::replace(&mut strip, frame, index * i64::from(width), 0);
        }
        Some(Self { film: Some(Film { frames: count, seconds }), ..jpeg(&strip, LOOP_QUALITY)? })
    }

    pub(super) fn markup(&self, title: &str) -> String {
        let data = format!("data:{};base64,{}", self.format.to_mime_type(), Base64Display::new(&self.bytes, &STANDARD));
        let image = format!("<img alt=\"{}\" src=\"{data}\">", Escaped(title));
        match self.film {
            Some(Film { frames, seconds }) => {
                format!("<div class=\"film\" style=\"--frames: {frames}; --length: {seconds:.2}s\">{image}</div>")
            }
            None => image,
        }
    }
}

fn jpeg(image: &RgbaImage, quality: u8) -> Option<Picture> {
    let mut opaque = image.clone();
    for pixel in opaque.pixels_mut().filter(|pixel| pixel[3] < 255) {
        let mut backdrop = BACKDROP;
        backdrop.blend(pixel);
        *pixel = backdrop;
    }
    let mut bytes = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
    DynamicImage::from(opaque).into_rgb8().write_with_encoder(encoder).ok()?;
    Some(Picture { format: ImageFormat::Jpeg, bytes, film: None })
}
