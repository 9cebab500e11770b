//! Texture images. They stay encoded until something draws them.

use std::collections::BTreeSet;
use std::io::Cursor;

use image::{ImageFormat, ImageReader, Rgba, RgbaImage};

use super::{Asset, Material, NodeId};
use crate::base::diagnostic::{Error, Result, WarningCode};
use crate::base::limits;

const KTX2_MAGIC: &[u8] = b"\xABKTX 20\xBB";
/// Four channels of 16 bits.
const MOST_BYTES_A_PIXEL: u64 = 8;

#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub name: String,
    /// The file as stored; empty if it is missing or broken.
    pub bytes: Vec<u8>,
}

impl Asset {
    /// Whether a texture or a material library was not found.
    pub fn lacks_textures(&self) -> bool {
        self.warnings.iter().any(|warning| warning.code == WarningCode::MissingTexture)
    }

    /// The images that the materials of some mesh nodes use.
    pub fn images_of(&self, is_shown: impl Fn(NodeId) -> bool) -> BTreeSet<usize> {
        let parts = self.mesh_nodes().filter(|&(node, _)| is_shown(node)).flat_map(|(_, mesh)| &mesh.primitives);
        let materials = parts.filter_map(|part| part.material).map(|material| &self.materials[material]);
        materials.flat_map(Material::drawn_textures).filter_map(|(texture, _)| Some(texture?.image)).collect()
    }
}

impl Image {
    /// Checks the header and the size. The format is told from the bytes, never from a name.
    pub fn new(name: String, bytes: Vec<u8>) -> Result<Self> {
        let image = Self { name, bytes };
        let (width, height) = image.size()?;
        limits::TEXTURE_SIDE.check(width.max(height))?;
        if width.min(height) == 0 { Err(Error::new("it has no pixels")) } else { Ok(image) }
    }

    /// The width and height that the header states.
    pub fn size(&self) -> Result<(u32, u32)> {
        if self.bytes.starts_with(KTX2_MAGIC) {
            return Ok(self.transcoder()?.base_dimensions());
        }
        self.reader().into_dimensions().map_err(|error| match image::guess_format(&self.bytes) {
            Ok(format) if format.reading_enabled() => Error::new(error.to_string()),
            _ => Error::new("it is not PNG, JPEG, WebP, KTX2, TGA or BMP"),
        })
    }

    pub fn missing(name: String) -> Self {
        Self { name, bytes: Vec::new() }
    }

    pub fn is_missing(&self) -> bool {
        self.bytes.is_empty()
    }

    /// A quiet grey chequer, drawn where an image is missing or broken.
    pub fn placeholder() -> RgbaImage {
        RgbaImage::from_fn(64, 64, |x, y| match (x / 4 + y / 4) % 2 {
            0 => Rgba([214, 214, 214, 255]),
            _ => Rgba([170, 160, 182, 255]),
        })
    }

    pub fn decode(&self) -> Result<RgbaImage> {
        if self.is_missing() {
            return Ok(Self::placeholder());
        }
        if !self.bytes.starts_with(KTX2_MAGIC) {
            return self
                .reader()
                .decode()
                .map(|image| image.into_rgba8())
                .map_err(|error| Error::new(error.to_string()));
        }
        let transcoder = self.transcoder()?;
        let (width, height) = transcoder.base_dimensions();
        let pixels = transcoder.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE);
        let image = pixels.ok().and_then(|pixels| RgbaImage::from_raw(width, height, pixels));
        image.ok_or_else(|| Error::new("its Basis data cannot be transcoded"))
    }

    fn reader(&self) -> ImageReader<Cursor<&[u8]>> {
        // TGA has no signature, so it is what remains.
        let format = image::guess_format(&self.bytes).ok().filter(ImageFormat::reading_enabled);
        let mut reader = ImageReader::with_format(Cursor::new(&self.bytes[..]), format.unwrap_or(ImageFormat::Tga));
        // The crate's own limit of 512 MiB is less than the largest texture that we allow.
        let mut memory = image::Limits::default();
        memory.max_alloc = Some(limits::TEXTURE_SIDE.most.pow(2) * MOST_BYTES_A_PIXEL + limits::FILE_BYTES.most);
        reader.limits(memory);
        reader
    }

    fn transcoder(&self) -> Result<basisu::Transcoder<'_>> {
        basisu::Transcoder::new(&self.bytes).map_err(|error| Error::new(format!("it is not Basis KTX2 ({error:?})")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_allowed_texture_is_decoded() {
        // A run-length TGA of 16,384 by 16,384 pixels with alpha, in runs of 128.
        let mut bytes = vec![0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 64, 32, 40];
        bytes.extend([255, 30, 20, 10, 255].repeat(16_384 * 128));
        let pixels = Image::new(String::new(), bytes).unwrap().decode().unwrap();
        assert_eq!(pixels[(16_383, 16_383)].0, [10, 20, 30, 255]);
    }
}
