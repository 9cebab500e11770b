//! What a shot of a suite can say.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::io::paths;
use crate::picture::options::{MomentOptions, SceneOptions, ShotOptions, one_or_many};

/// `[defaults]`, or one of `[[shots]]`: the options of `shot`, and what only a suite has. Paths are as they are written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    pub name: Option<String>,
    pub file: Option<PathBuf>,
    /// `false` takes only the file, the size and the limits from the defaults.
    pub inherit: Option<bool>,
    #[serde(flatten)]
    pub scene: SceneOptions,
    #[serde(flatten)]
    pub moment: MomentOptions,
    /// The time as a share of the clip's length.
    pub phase: Option<f64>,
    #[serde(flatten)]
    pub shot: ShotOptions,
    #[serde(flatten)]
    pub lists: Lists,
    /// Compares the poses of every frame of the clip, besides the shot's own moment.
    pub whole_clip: bool,
    /// Lets a picture with a placeholder for a texture be a reference.
    pub missing_textures: bool,
    #[serde(flatten)]
    pub limits: Limits,
}

/// Each of these makes one shot for each of its values. One that is empty was not given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Lists {
    #[serde(deserialize_with = "one_or_many")]
    pub files: Vec<PathBuf>,
    /// Each is attached alone, as by `attach`.
    #[serde(deserialize_with = "one_or_many")]
    pub props: Vec<PathBuf>,
    #[serde(deserialize_with = "one_or_many")]
    pub clips: Vec<String>,
    pub times: Vec<f64>,
    pub frames: Vec<f64>,
    pub phases: Vec<f64>,
    #[serde(deserialize_with = "one_or_many")]
    pub cameras: Vec<String>,
    pub mirrors: Vec<bool>,
    #[serde(deserialize_with = "one_or_many")]
    pub stances: Vec<Stances>,
}

/// The stances that are on together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Stances(#[serde(deserialize_with = "one_or_many")] pub Vec<String>);

/// How far a shot may differ from its reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Limits {
    pub millimetres: Option<f64>,
    pub degrees: Option<f64>,
    pub tolerance: Option<f64>,
    pub budget: Option<f64>,
    pub local_limit: Option<f64>,
}

impl Entry {
    /// The name that it was given, or else that of its clip.
    pub fn given_name(&self) -> Option<&String> {
        self.name.as_ref().or(self.moment.clip.as_ref())
    }

    /// What the names of its shots start with.
    pub fn base_name(&self) -> String {
        self.given_name().cloned().unwrap_or_else(|| paths::stem(&self.file.clone().unwrap_or_default()))
    }
}
