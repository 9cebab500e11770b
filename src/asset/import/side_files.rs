//! The buffers, textures and material libraries that a model names.

use std::path::{Path, PathBuf};

use crate::asset::Image;
use crate::base::diagnostic::{Error, Result, WarningCode, Warnings};
use crate::base::io::{self, paths};
use crate::base::limits;

/// The extensions of the pictures that can be drawn, in the order in which they stand in for one another.
const PICTURES: [&str; 7] = ["png", "tga", "jpg", "jpeg", "webp", "bmp", "ktx2"];
/// Artists' working files, which cannot be drawn. A picture of the same name is better even if they are there.
const WORKING_FILES: [&str; 7] = ["psd", "psb", "tif", "tiff", "exr", "dds", "xcf"];

/// Finds and reads side files, and remembers which, so that they can be watched.
pub(super) struct SideFiles<'a> {
    model: &'a Path,
    pub sources: Vec<PathBuf>,
    /// Running totals, since a model can name one file or image any number of times.
    bytes_read: u64,
    pixels: u64,
}

impl<'a> SideFiles<'a> {
    pub fn new(model: &'a Path) -> Self {
        Self { model, sources: vec![model.to_owned()], bytes_read: 0, pixels: 0 }
    }

    /// Reads the first of several spellings of a path that leads to a regular file.
    pub fn read(&mut self, spellings: &[&str], warnings: &mut Warnings) -> Result<Vec<u8>> {
        ensure_local(spellings)?;
        let found = self.search(spellings, None);
        self.read_found(found, spellings, warnings)
    }

    /// The same for a picture, which packs often ship in another format than the one that the model names.
    pub fn read_picture(&mut self, spellings: &[&str], warnings: &mut Warnings) -> Result<Vec<u8>> {
        ensure_local(spellings)?;
        let in_another_format = || PICTURES.iter().find_map(|extension| self.search(spellings, Some(extension)));
        let found = match self.search(spellings, None) {
            Some(found) if !WORKING_FILES.contains(&paths::extension(&found).as_str()) => Some(found),
            unusable => in_another_format().or(unusable),
        };
        self.read_found(found, spellings, warnings)
    }

    fn search(&self, spellings: &[&str], extension: Option<&str>) -> Option<PathBuf> {
        spellings.iter().filter(|spelling| !spelling.is_empty()).find_map(|spelling| {
            let written = spelling.trim_start_matches("file://");
            let Some(extension) = extension else { return paths::search(self.model, written) };
            let stem = written.rsplit_once('.').filter(|(_, old)| !old.contains(['/', '\\']));
            paths::search(self.model, &format!("{}.{extension}", stem.map_or(written, |(stem, _)| stem)))
        })
    }

    fn read_found(&mut self, found: Option<PathBuf>, spellings: &[&str], warnings: &mut Warnings) -> Result<Vec<u8>> {
        let written = spellings.first().copied().unwrap_or_default();
        let folder = paths::folder(self.model);
        let Some(found) = found else {
            self.sources.push(folder.join(written.rsplit(['/', '\\']).next().unwrap_or_default()));
            return Err(Error::new(format!("`{written}` was not found")).with_hint("put that file beside the model"));
        };
        if !spellings.iter().any(|spelling| folder.join(spelling) == found) {
            let place = found.strip_prefix(folder).unwrap_or(&found).display();
            warnings.add(WarningCode::RelocatedFile, format!("`{written}` was found as `{place}`"));
        }
        self.sources.push(found.clone());
        self.charge(found.metadata().map_or(0, |metadata| metadata.len()))?;
        io::read(&found, limits::FILE_BYTES)
    }

    /// Copies an image that is stored in the model.
    pub fn copy(&mut self, bytes: &[u8]) -> Result<Vec<u8>> {
        self.charge(bytes.len() as u64)?;
        Ok(bytes.to_vec())
    }

    fn charge(&mut self, bytes: u64) -> Result<()> {
        limits::FILE_BYTES.check(bytes)?;
        limits::DECODED_BYTES.check(self.bytes_read + bytes)?;
        self.bytes_read += bytes;
        Ok(())
    }

    /// The image in `bytes`, or else a placeholder and a warning.
    pub fn image(&mut self, name: String, bytes: Result<Vec<u8>>, warnings: &mut Warnings) -> Image {
        let (code, reason) = match bytes.map(|bytes| self.admit(&name, bytes)) {
            Ok(Ok(image)) => return image,
            Ok(Err(error)) => (WarningCode::BrokenTexture, format!("`{name}` cannot be decoded: {}", error.message())),
            Err(error) if error.message().contains(&name) => (WarningCode::MissingTexture, error.message().to_owned()),
            Err(error) => (WarningCode::MissingTexture, format!("`{name}`: {}", error.message())),
        };
        warnings.add(code, format!("texture {reason}; a placeholder is drawn"));
        Image::missing(name)
    }

    fn admit(&mut self, name: &str, bytes: Vec<u8>) -> Result<Image> {
        let image = Image::new(name.to_owned(), bytes)?;
        let (width, height) = image.size()?;
        let pixels = self.pixels + u64::from(width) * u64::from(height);
        limits::TEXTURE_PIXELS.check(pixels)?;
        self.pixels = pixels;
        Ok(image)
    }
}

fn ensure_local(spellings: &[&str]) -> Result<()> {
    let written = spellings.first().copied().unwrap_or_default();
    if written.split_once("://").is_some_and(|(scheme, _)| scheme.len() > 1 && scheme != "file") {
        return Err(Error::new(format!("`{written}` is a URL, and URLs are never fetched"))
            .with_hint("download the file, and name it by a relative path"));
    }
    Ok(())
}
