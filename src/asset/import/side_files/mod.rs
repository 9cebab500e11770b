//! The buffers, textures and material libraries that a model names.

mod reach;
mod search;

use std::path::{Path, PathBuf};

pub(crate) use self::reach::PICTURES;
use self::reach::{Kind, WORKING_FILES};
use self::search::Search;
use crate::asset::Image;
use crate::base::diagnostic::{Error, Result, WarningCode, Warnings};
use crate::base::io::{self, paths};
use crate::base::limits;

/// Finds and reads side files, and remembers which, so that they can be watched.
pub(super) struct SideFiles<'a> {
    pub model: &'a Path,
    search: Search<'a>,
    pub sources: Vec<PathBuf>,
    /// Running totals, since a model can name one file or image any number of times.
    bytes_read: u64,
    pixels: u64,
}

impl<'a> SideFiles<'a> {
    /// `named` are the folders in which the user has said to look too.
    pub fn new(model: &'a Path, named: &'a [PathBuf]) -> Self {
        Self { model, search: Search::new(model, named), sources: vec![model.to_owned()], bytes_read: 0, pixels: 0 }
    }

    /// Reads the first of several spellings of a path that leads to a file.
    pub fn read_buffer(&mut self, spellings: &[&str], warnings: &mut Warnings) -> Result<Vec<u8>> {
        self.read(spellings, Kind::Buffer, warnings)
    }

    pub fn read_material_library(&mut self, written: &str, warnings: &mut Warnings) -> Result<Vec<u8>> {
        self.read(&[written], Kind::MaterialLibrary, warnings)
    }

    /// As [`SideFiles::read_buffer`]. Packs often ship a picture in another format than the one that the model names.
    pub fn read_picture(&mut self, spellings: &[&str], warnings: &mut Warnings) -> Result<Vec<u8>> {
        self.read(spellings, Kind::Picture, warnings)
    }

    fn read(&mut self, spellings: &[&str], kind: Kind, warnings: &mut Warnings) -> Result<Vec<u8>> {
        ensure_local(spellings)?;
        let written = spellings.first().copied().unwrap_or_default();
        let folder = paths::folder(self.model);
        let Some(found) = self.find(spellings, kind) else {
            self.sources.push(folder.join(written.rsplit(['/', '\\']).next().unwrap_or_default()));
            return Err(self.not_found(written, kind));
        };
        let settled = paths::settled(&found);
        if !spellings.iter().any(|spelling| folder.join(spelling) == found || Path::new(spelling) == settled) {
            let place = paths::relative_to(self.model, &found);
            warnings.add(WarningCode::RelocatedFile, format!("`{written}` was found as `{}`", place.display()));
        }
        self.sources.push(found.clone());
        self.charge(found.metadata().map_or(0, |metadata| metadata.len()))?;
        io::read(&found, limits::FILE_BYTES)
    }

    fn find(&self, spellings: &[&str], kind: Kind) -> Option<PathBuf> {
        let mut written = spellings.iter().map(|spelling| spelling.trim_start_matches("file://"));
        let found = written.clone().find_map(|path| self.search.find(path, kind));
        let can_be_drawn = found.as_ref().is_some_and(|file| !WORKING_FILES.contains(&paths::extension(file).as_str()));
        if kind != Kind::Picture || can_be_drawn {
            return found;
        }
        let in_another_format = |path: &str| {
            let stem =
                path.rsplit_once('.').filter(|(_, old)| !old.contains(['/', '\\'])).map_or(path, |(stem, _)| stem);
            PICTURES.iter().find_map(|extension| self.search.find(&format!("{stem}.{extension}"), kind))
        };
        written.find_map(in_another_format).or(found)
    }

    fn not_found(&self, written: &str, kind: Kind) -> Error {
        let is_too_far = self.search.is_out_of_reach(written, kind);
        let fault = if is_too_far { "leads outside what a model may read" } else { "was not found" };
        let remedy = if kind == Kind::Picture { " (`--textures` names a folder to look in)" } else { "" };
        Error::new(format!("`{written}` {fault}{remedy}")).with_hint("put that file beside the model")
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
