//! A suite file, and what each of its shots can say.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::keys::{Keys, Mistake};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::paths;
use crate::picture::options::{MomentOptions, SceneOptions, ShotOptions, one_or_many};
use crate::scene::document::toml;

pub(super) const FORMAT: u32 = 1;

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
    /// Finds what can be wrong only once the defaults are filled in.
    fn check(&self) -> Result<(), Mistake> {
        if self.file.is_none() && self.lists.files.is_empty() {
            let error = Error::new("the shot has no `file`").with_hint("name a model or a scene here or in [defaults]");
            return Err(Mistake { key: "file".to_owned(), error });
        }
        if self.scene.take.is_some() && self.scene.split.is_none() {
            let what = "is the take that `split` cuts, and there is no `split`";
            return Err(Mistake::new("take", what, "to play a take, name it with `clip`"));
        }
        Ok(())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    defaults: Keys,
    #[serde(default)]
    shots: Vec<Keys>,
}

/// A suite file as it was read.
#[derive(Clone, Debug)]
pub(super) struct SuiteFile {
    pub path: PathBuf,
    pub text: String,
    pub defaults: Keys,
    /// With the defaults filled in.
    pub entries: Vec<Entry>,
}

impl SuiteFile {
    pub fn parse(path: &Path, text: String) -> Result<Self> {
        let Tables { defaults, shots, .. } = toml::parse(&text, FORMAT).map_err(|error| {
            let is_scene = toml_edit::Document::parse(&text).is_ok_and(|document| document.contains_key("model"));
            let hint = "a suite names its model or scene with `file`; `rigscope test --init FILE` writes one";
            if is_scene { error.with_hint(hint) } else { error }.in_file(path)
        })?;
        let mut file = Self { path: path.to_owned(), text, defaults, entries: Vec::new() };
        file.defaults.check().map_err(|mistake| file.locate(mistake, &["defaults"]))?;
        for (index, shot) in shots.iter().enumerate() {
            let located = |mistake| file.locate(mistake, &["shots", &index.to_string()]);
            shot.check().map_err(located)?;
            let entry = shot.over(&file.defaults).entry().map_err(|error| error.in_file(path))?;
            entry.check().map_err(located)?;
            file.entries.push(entry);
        }
        Ok(file)
    }

    /// Points a mistake at its line in the table that these keys lead to.
    fn locate(&self, mistake: Mistake, table: &[&str]) -> Error {
        let keys: Vec<String> = table.iter().map(|&key| key.to_owned()).chain([mistake.key]).collect();
        match toml::line_of_key(&self.text, &keys) {
            Some(line) => mistake.error.at_line(line).in_file(&self.path),
            None => mistake.error.in_file(&self.path),
        }
    }

    pub fn references(&self) -> PathBuf {
        self.path.with_file_name("references")
    }

    /// Where a path that is written in the suite leads.
    pub fn find(&self, written: &Path) -> PathBuf {
        paths::beside(&self.path, written)
    }
}
