//! Opening and saving a scene file.

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use super::{Document, FORMAT, fixes, merge, toml};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::{FileKind, Guard, demo, paths, text};

const SCENE: FileKind =
    FileKind { noun: "a scene file", fits: |bytes| toml::parse::<Document>(&text::decode(bytes), FORMAT).is_ok() };

/// A scene file as it was last read or written.
#[derive(Clone, Debug)]
pub(crate) struct SceneFile {
    pub path: PathBuf,
    pub text: String,
    pub document: Document,
}

impl SceneFile {
    /// Whether a path names a scene rather than a model.
    pub fn is_scene(path: &Path) -> bool {
        paths::extension(path) == "toml" || demo::name(path).is_some_and(|name| !name.contains('.'))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(path, text::read(path)?)
    }

    /// Parses the text of a scene that lies at `path`.
    pub fn parse(path: &Path, text: String) -> Result<Self> {
        let mut document: Document = toml::parse(&text, FORMAT).map_err(|error| error.in_file(path))?;
        for written in document.paths_mut() {
            *written = paths::beside(path, written);
        }
        Ok(Self { path: path.to_owned(), text, document })
    }

    /// The text that says `document` at `path`. What has not changed since `original` keeps its comments,
    /// its order and its spelling.
    pub fn render(document: &Document, path: &Path, original: Option<&Self>) -> Result<String> {
        let written = |document: &Document, file: &Path| {
            let mut document = document.clone();
            for target in document.paths_mut() {
                *target = paths::relative_to(file, target);
            }
            let mut written = toml_edit::ser::to_document(&document).map_err(|error| {
                Error::new(format!("cannot be saved: {error}")).in_file(path).with_hint("rename that file or folder")
            })?;
            fixes::break_long_keys(&mut written);
            Result::Ok(written)
        };
        let new = written(document, path)?;
        let text = match original {
            Some(original) => {
                let mut old = original.document.clone();
                if demo::name(&original.path).is_some() {
                    // A built-in scene names its files without the prefix that a saved copy needs.
                    for target in old.paths_mut() {
                        *target = PathBuf::new();
                    }
                }
                merge::update(&original.text, &written(&old, &original.path)?, &new)
            }
            None => merge::fresh(&new),
        };
        // A file that cannot be opened again must not replace one that can.
        toml::parse::<Document>(&text, FORMAT).map_err(|error| error.about("cannot be saved").in_file(path))?;
        Ok(text)
    }

    pub fn save(document: &Document, path: &Path, original: Option<&Self>) -> Result<Self> {
        let text = Self::render(document, path, original)?;
        // The file that was opened is a scene even while a merge has left it unreadable.
        let is_original = original.is_some_and(|original| paths::settled(&original.path) == paths::settled(path));
        let kind = if is_original { FileKind::KNOWN } else { SCENE };
        Guard::of(document.clone().paths_mut()).write(path, kind, text.as_bytes())?;
        Ok(Self { path: path.to_owned(), text, document: document.clone() })
    }

    /// Points an error at the line of a key of this file.
    pub fn locate(&self, error: Error, keys: &[String]) -> Error {
        match toml::line_of_key(&self.text, keys) {
            Some(line) if error.file().is_none() => error.at_line(line).in_file(&self.path),
            Some(line) => error.within(&self.path, line),
            None => error,
        }
    }
}
