//! What every command has: the scene that it is given, and how it ends.

use std::path::PathBuf;

use clap::Args;

use super::output;
use crate::asset::import;
use crate::base::diagnostic::Result;
use crate::picture::options::{MomentOptions, SceneOptions};
use crate::scene::{Library, Moment, Scene};

/// The file and the options that every command shares.
#[derive(Args)]
pub(super) struct Input {
    #[arg(help = file_help())]
    pub file: PathBuf,
    #[command(flatten)]
    pub scene: SceneOptions,
    #[command(flatten)]
    pub moment: MomentOptions,
}

impl Input {
    /// Loads the scene without reporting its warnings.
    pub fn load_quietly(&self) -> Result<Scene> {
        self.scene.open(&self.file)?.resolve(&mut Library::default())
    }

    /// Loads the scene and finds the moment, reporting warnings on stderr.
    pub fn load(&self) -> Result<(Scene, Moment)> {
        self.load_with(&mut Library::default())
    }

    /// The same, for a command that resolves the scene again.
    pub fn load_with(&self, library: &mut Library) -> Result<(Scene, Moment)> {
        let scene = self.scene.open(&self.file)?.resolve(library)?;
        let (moment, warning) = self.moment.resolve(&scene)?;
        for warning in scene.warnings.iter().chain(&warning) {
            output::warning(warning);
        }
        Ok((scene, moment))
    }
}

/// How a command that ran to its end came out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Done = 0,
    FoundSomething = 1,
}

pub(super) fn file_help() -> String {
    format!("A model ({}), a scene (.toml) or demo:NAME", import::endings(import::is_model))
}
