//! Which files a model may have read. Models come from strangers, and what they name ends up in exports and reports.

use std::path::{Path, PathBuf};

use crate::base::io::paths;

/// The extensions of the pictures that can be drawn, in the order in which they stand in for one another.
pub(crate) const PICTURES: [&str; 7] = ["png", "tga", "jpg", "jpeg", "webp", "bmp", "ktx2"];
/// Artists' working files, which cannot be drawn. A picture of the same name is better even if they are there.
pub(super) const WORKING_FILES: [&str; 7] = ["psd", "psb", "tif", "tiff", "exr", "dds", "xcf"];
/// Asset packs keep what their models share up to this many folders above the models'.
pub(super) const LEVELS_ABOVE: usize = 2;
/// A folder with one of these words in its name is a pack's own.
const PACK_FOLDER_WORDS: [&str; 8] =
    ["tex", "texture", "textures", "images", "sourceimages", "maps", "material", "materials"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Buffer,
    MaterialLibrary,
    Picture,
}

impl Kind {
    fn has_extension(self, file: &Path) -> bool {
        let extension = paths::extension(file);
        match self {
            Self::Buffer => extension == "bin",
            Self::MaterialLibrary => extension == "mtl",
            Self::Picture => PICTURES.iter().chain(&WORKING_FILES).any(|known| *known == extension),
        }
    }
}

/// All of its paths have their links resolved.
pub(super) struct Reach {
    /// The model's folder and, if the model is a link, that of the file that it leads to.
    own: Vec<PathBuf>,
    /// The folders that the user has named.
    named: Vec<PathBuf>,
    home: Option<PathBuf>,
}

impl Reach {
    pub fn new(model: &Path, named: &[PathBuf]) -> Self {
        let mut own = vec![paths::settled(paths::folder(model)), paths::folder(&paths::settled(model)).to_owned()];
        own.dedup();
        Self {
            own,
            named: named.iter().map(|folder| paths::settled(folder)).collect(),
            home: std::env::home_dir().map(|home| paths::settled(&home)),
        }
    }

    /// Whether a path may be read. A link counts as the file that it leads to.
    pub fn allows(&self, path: &Path, kind: Kind) -> bool {
        let file = paths::settled(path);
        let is_in_plain_sight = |folder: &PathBuf| file.strip_prefix(folder).is_ok_and(|below| !is_hidden(below));
        if !kind.has_extension(&file) {
            return self.own.iter().any(is_in_plain_sight);
        }
        self.own.iter().chain(&self.named).any(|folder| file.starts_with(folder))
            || self.own.iter().any(|folder| self.is_in_pack(folder, &file, kind))
    }

    /// Whether a file above the model's folder came with the model, as far as its place tells.
    fn is_in_pack(&self, own: &Path, file: &Path, kind: Kind) -> bool {
        for (level, folder) in own.ancestors().enumerate().skip(1).take(LEVELS_ABOVE) {
            let Ok(below) = file.strip_prefix(folder) else { continue };
            let is_near = level == 1 || below.components().count() == 1;
            let is_shared = match kind {
                Kind::Buffer | Kind::MaterialLibrary => true,
                // People have private pictures, but no private buffers.
                Kind::Picture if self.may_be_a_pack(folder) => is_near || folders(below).any(is_for_textures),
                Kind::Picture => folders(below).next().is_some_and(is_for_textures),
            };
            return is_shared && !is_hidden(below);
        }
        false
    }

    fn may_be_a_pack(&self, folder: &Path) -> bool {
        folder.parent().is_some() && !self.home.as_ref().is_some_and(|home| home.starts_with(folder))
    }
}

/// As `.ssh/config` and `.env` are.
fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

fn folders(file: &Path) -> impl Iterator<Item = &str> {
    file.parent().into_iter().flatten().map(|name| name.to_str().unwrap_or_default())
}

/// Whether a folder is named as one of textures.
pub(super) fn is_for_textures(folder: &str) -> bool {
    folder.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(|word| PACK_FOLDER_WORDS.contains(&word))
}
