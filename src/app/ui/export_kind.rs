//! The things that the window can export.

use std::path::Path;

use crate::base::io::paths;
use crate::scene::SceneClip;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Export {
    Picture,
    Cutout,
    Sheet,
    Gif,
    Frames,
    Turntable,
    Suite,
    Glb { with_mirrored: bool },
}

impl Export {
    pub fn title(self) -> &'static str {
        match self {
            Self::Picture => "Picture of this view",
            Self::Cutout => "Picture with no background",
            Self::Sheet => "Contact sheet",
            Self::Gif => "Clip as a GIF",
            Self::Frames => "Clip as numbered PNGs",
            Self::Turntable => "Turntable GIF",
            Self::Suite => "Add this view to a suite",
            Self::Glb { with_mirrored: false } => "GLB for an engine",
            Self::Glb { with_mirrored: true } => "GLB with mirrored clips",
        }
    }

    pub fn ending(self) -> &'static str {
        match self {
            Self::Picture | Self::Cutout | Self::Sheet => ".png",
            Self::Gif | Self::Turntable => ".gif",
            Self::Frames => "_####.png",
            Self::Suite => ".suite.toml",
            Self::Glb { .. } => ".export.glb",
        }
    }

    /// The name that is offered, without its ending.
    pub fn stem(self, opened: &Path, playing: Option<&SceneClip>) -> String {
        let stem = paths::stem(opened);
        match (self, playing) {
            (Self::Suite | Self::Glb { .. }, _) | (_, None) => stem,
            (_, Some(clip)) => format!("{stem}-{}", clip.name.replace(|letter: char| !letter.is_alphanumeric(), "_")),
        }
    }
}
