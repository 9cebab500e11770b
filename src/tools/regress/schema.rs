//! A suite file.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::entry::Entry;
use super::keys::{Keys, Mistake};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::paths;
use crate::scene::document::toml;

pub(super) const FORMAT: u32 = 1;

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
            check(&entry).map_err(located)?;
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

    /// Where a path that is written in the suite leads.
    pub fn find(&self, written: &Path) -> PathBuf {
        paths::beside(&self.path, written)
    }
}

/// Finds what can be wrong only once the defaults are filled in.
fn check(entry: &Entry) -> Result<(), Mistake> {
    if entry.file.is_none() && entry.lists.files.is_empty() {
        let error = Error::new("the shot has no `file`").with_hint("name a model or a scene here or in [defaults]");
        return Err(Mistake { key: "file".to_owned(), error });
    }
    if entry.scene.take.is_some() && entry.scene.split.is_none() {
        let what = "is the take that `split` cuts, and there is no `split`";
        return Err(Mistake::new("take", what, "to play a take, name it with `clip`"));
    }
    Ok(())
}
