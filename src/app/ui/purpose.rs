//! What a file is asked for, and which files will do.

use std::path::{Path, PathBuf};

use super::export_kind::Export;
use super::start::Leaving;
use crate::asset::import::{EXTENSIONS, PICTURES};
use crate::base::io::paths;
use crate::picture::headless::Output;
use crate::picture::view::Subject;

pub(super) const DEFINITIONS_EXTENSIONS: [&str; 4] = ["txt", "csv", "tsv", "meta"];

#[derive(Clone, Debug)]
pub(super) enum Purpose {
    Open,
    Attach(Option<Subject>),
    /// Gives the prop of this name another model.
    Swap(String),
    /// Writes the prop of this name to a prop file.
    SaveProp(String),
    AddClips,
    /// Asks for a folder.
    AddFolder,
    /// Asks for a folder.
    LocateTextures,
    Wear,
    Compare,
    Panorama,
    /// Goes to the open page.
    ForPage,
    ReadDefinitions,
    WriteDefinitions,
    SaveScene(Option<Leaving>),
    Export(Export),
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a model or a scene",
            Self::Attach(_) | Self::Swap(_) => "Choose a prop",
            Self::SaveProp(_) => "Save the prop file",
            Self::AddClips => "Choose a file with clips",
            Self::AddFolder => "Choose a folder of clips",
            Self::LocateTextures => "Choose the folder with the textures",
            Self::Wear => "Choose a garment",
            Self::Panorama => "Choose a panorama",
            Self::ForPage => "Choose a file",
            Self::Compare => "Choose the other export",
            Self::ReadDefinitions => "Choose a definitions file",
            Self::WriteDefinitions => "Write the definitions",
            Self::SaveScene(_) => "Save the scene",
            Self::Export(export) => export.title(),
        }
    }

    /// The extensions of the files that are listed.
    pub fn extensions(&self) -> Vec<&'static str> {
        match self {
            Self::Open | Self::ForPage | Self::Compare | Self::Attach(_) => [&EXTENSIONS[..], &["toml"]].concat(),
            Self::Swap(_) | Self::Wear | Self::AddClips | Self::AddFolder => EXTENSIONS.to_vec(),
            Self::Panorama => vec!["hdr"],
            Self::Export(Export::Playblast { .. }) => vec!["mp4", "webm"],
            Self::LocateTextures => PICTURES.to_vec(),
            Self::ReadDefinitions => DEFINITIONS_EXTENSIONS.to_vec(),
            Self::WriteDefinitions => DEFINITIONS_EXTENSIONS.into_iter().filter(|&kind| kind != "meta").collect(),
            Self::SaveScene(_) | Self::SaveProp(_) => vec!["toml"],
            Self::Export(export) => export.ending().rsplit('.').take(1).collect(),
        }
    }

    /// The end of the suggested name, if the file is to be written.
    pub fn ending(&self) -> Option<&'static str> {
        match self {
            Self::WriteDefinitions => Some(".txt"),
            Self::SaveProp(_) => Some(".prop.toml"),
            Self::SaveScene(_) => Some(".rig.toml"),
            Self::Export(export) => Some(export.ending()),
            _ => None,
        }
    }

    pub fn accepts(&self, path: &Path) -> bool {
        self.extensions().contains(&paths::extension(path).as_str())
    }

    pub fn wants_folder(&self) -> bool {
        matches!(self, Self::LocateTextures | Self::AddFolder)
    }

    /// Whether a folder of this name is the answer, and not only the way to one.
    pub fn takes_folder(&self, folder: &Path) -> bool {
        self.wants_folder() || matches!(self, Self::Export(Export::Review)) && self.accepts(folder)
    }

    /// Whether an existing file is added to, or an existing folder written into, rather than replaced.
    pub fn appends(&self) -> bool {
        matches!(self, Self::WriteDefinitions | Self::Export(Export::Suite | Export::Review))
    }

    /// A name for saving, with the usual ending added if the user left it out.
    pub fn completed(&self, mut path: PathBuf) -> PathBuf {
        if matches!(self, Self::Export(Export::Frames)) && matches!(Output::new(&path), Ok(Output::Png(_))) {
            path.set_extension("");
        }
        if let Some(ending) = self.ending().filter(|_| !self.accepts(&path)) {
            path.as_mut_os_string().push(ending);
        }
        path
    }
}
