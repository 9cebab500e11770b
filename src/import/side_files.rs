//! The buffers and textures that a model names.

use std::path::{Path, PathBuf};

use crate::asset::Image;
use crate::diagnostic::{Error, Result, WarningCode, Warnings};
use crate::io::{self, paths};
use crate::limits;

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
        let written = spellings.first().copied().unwrap_or_default();
        if written.split_once("://").is_some_and(|(scheme, _)| scheme.len() > 1 && scheme != "file") {
            return Err(Error::new(format!("`{written}` is a URL, and URLs are never fetched"))
                .with_hint("download the file, and name it by a relative path"));
        }
        let folder = paths::folder(self.model);
        let local = |spelling: &&'_ str| paths::search(self.model, spelling.trim_start_matches("file://"));
        let Some(found) = spellings.iter().filter(|spelling| !spelling.is_empty()).find_map(local) else {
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
        self.charge(bytes.len() as u64).map(|()| bytes.to_vec())
    }

    fn charge(&mut self, bytes: u64) -> Result<()> {
        limits::FILE_BYTES.check(bytes)?;
        limits::DECODED_BYTES.check(self.bytes_read + bytes)?;
        self.bytes_read += bytes;
        Ok(())
    }

    /// The image in `bytes`, or else a placeholder and a warning.
    pub fn image(&mut self, name: String, bytes: Result<Vec<u8>>, warnings: &mut Warnings) -> Image {
        let admit = |bytes| {
            let image = Image::new(name.clone(), bytes)?;
            let (width, height) = image.size()?;
            let pixels = self.pixels + u64::from(width) * u64::from(height);
            limits::TEXTURE_PIXELS.check(pixels)?;
            self.pixels = pixels;
            Ok::<_, Error>(image)
        };
        let (code, reason) = match bytes.map(admit) {
            Ok(Ok(image)) => return image,
            Ok(Err(error)) => (WarningCode::BrokenTexture, format!("`{name}` cannot be decoded: {}", error.message())),
            Err(error) if error.message().contains(&name) => (WarningCode::MissingTexture, error.message().to_owned()),
            Err(error) => (WarningCode::MissingTexture, format!("`{name}`: {}", error.message())),
        };
        warnings.add(code, format!("texture {reason}; a placeholder is drawn"));
        Image::missing(name)
    }
}
