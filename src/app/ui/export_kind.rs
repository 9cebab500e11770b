//! The things that the window can export.

use std::path::Path;

use crate::base::io::paths;
use crate::scene::SceneClip;
use crate::tools::export::{Format, Options};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Export {
    Picture,
    Cutout,
    Sheet,
    Gif,
    Frames,
    Turntable,
    Playblast {
        burn_in: bool,
    },
    Suite,
    /// A folder with the web page of what `check` finds.
    Review,
    /// The scene, for a game.
    Game(Format, Options),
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
            Self::Playblast { burn_in: false } => "Playblast",
            Self::Playblast { burn_in: true } => "Playblast with frame numbers",
            Self::Suite => "Add this view to a suite",
            Self::Review => "Review report",
            Self::Game(Format::Glb, Options { with_mirrored: true, .. }) => "GLB with mirrored clips",
            Self::Game(Format::Glb, _) => "GLB for an engine",
            Self::Game(Format::Fbx, _) => "FBX for an engine",
            Self::Game(Format::Bvh, _) => "A BVH for each clip",
        }
    }

    pub fn ending(self) -> &'static str {
        match self {
            Self::Picture | Self::Cutout | Self::Sheet => ".png",
            Self::Gif | Self::Turntable => ".gif",
            Self::Playblast { .. } => ".mp4",
            Self::Frames => "_####.png",
            Self::Suite => ".suite.toml",
            Self::Review => ".review",
            Self::Game(Format::Glb, _) => ".export.glb",
            Self::Game(Format::Fbx, _) => ".export.fbx",
            Self::Game(Format::Bvh, _) => ".export.bvh",
        }
    }

    /// The name that is offered, without its ending.
    pub fn stem(self, opened: &Path, playing: Option<&SceneClip>) -> String {
        let stem = paths::stem(opened);
        match (self, playing) {
            (Self::Suite | Self::Review | Self::Game(..), _) | (_, None) => stem,
            (_, Some(clip)) => format!("{stem}-{}", clip.name.replace(|letter: char| !letter.is_alphanumeric(), "_")),
        }
    }
}
