//! A prop file, `NAME.prop.toml`: what is true of a prop in any hand.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Point, Triple, WhichHand, is_default, merge, toml, vector};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::{paths, text};
use crate::props::shape::Kind;

/// What is left out is read from the model's shape. Points and directions are in the model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Description {
    pub format: u32,
    pub model: PathBuf,
    /// Patterns for the meshes of the model that are left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hide: Vec<String>,
    pub kind: Option<Kind>,
    /// False while the hold is a guess that nobody has corrected or confirmed.
    pub sure: Option<bool>,
    pub hand: Option<WhichHand>,
    /// The middle of the fist.
    pub handle: Option<Triple>,
    pub thumb: Option<Triple>,
    pub front: Option<Triple>,
    /// Metres, for a person of 1.8 m. Each character's is in proportion, whatever the model's own size.
    pub life_size: Option<f64>,
    /// Metres, on every character.
    pub length: Option<f64>,
    /// The ends of the stretch where a second hand may be, the one nearer to the first hand first.
    pub second_hand: Option<[Triple; 2]>,
    pub two_handed: Option<bool>,
    pub trigger: Option<Triple>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: IndexMap<String, Point>,
    pub shape: Option<RecordedShape>,
}

/// Landmarks of the model as it was when the other keys were written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RecordedShape {
    pub centre: Triple,
    pub spread: f64,
    pub landmarks: Vec<Triple>,
    pub at_handle: Vec<Triple>,
}

impl RecordedShape {
    const MOST_LANDMARKS: usize = 64;

    fn is_usable(&self) -> bool {
        let has_size = self.landmarks.iter().any(|&point| vector(point) != vector(self.centre));
        has_size && self.spread > 0.0 && self.landmarks.len() + self.at_handle.len() <= Self::MOST_LANDMARKS
    }
}

impl Description {
    pub fn of_model(model: &Path) -> Self {
        Self { format: FORMAT, model: model.to_owned(), ..Self::default() }
    }

    /// The key that cannot be used, with the reason.
    fn fault(&self) -> Option<(&'static str, &'static str)> {
        let is_zero = |direction: Option<Triple>| direction.is_some_and(|it| vector(it).try_normalize().is_none());
        let is_tiny = |metres: Option<f64>| metres.is_some_and(|metres| metres < 1e-4);
        let sine = |(thumb, front)| vector(thumb).normalize().cross(vector(front).normalize()).length();
        let faults = [
            (is_zero(self.thumb), "thumb", "give a direction, such as [0, 1, 0]"),
            (is_zero(self.front), "front", "give a direction, such as [0, 0, 1]"),
            (
                self.thumb.zip(self.front).is_some_and(|both| sine(both) < 0.02),
                "front",
                "it must not lie along `thumb`",
            ),
            (is_tiny(self.length), "length", "give it in metres, above zero"),
            (is_tiny(self.life_size), "life_size", "give it in metres, above zero"),
            (
                self.shape.as_ref().is_some_and(|shape| !shape.is_usable()),
                "shape",
                "delete this table; `rigscope fit FILE -o FILE` writes it again",
            ),
        ];
        faults.into_iter().find(|fault| fault.0).map(|(_, key, hint)| (key, hint))
    }
}

/// A prop file as it was last read or written.
#[derive(Clone, Debug)]
pub(crate) struct PropFile {
    pub path: PathBuf,
    text: String,
    pub description: Description,
}

impl PropFile {
    /// Whether a path that names a prop is a prop file rather than a model.
    pub fn is_prop_file(path: &Path) -> bool {
        paths::extension(path) == "toml"
    }

    /// Whether a path has the habitual ending, which tells it from a scene file.
    pub fn is_named_as_one(path: &Path) -> bool {
        Self::is_prop_file(path) && paths::extension(&path.with_extension("")) == "prop"
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(path, text::read(path)?)
    }

    fn parse(path: &Path, text: String) -> Result<Self> {
        let mut description: Description = toml::parse(&text, FORMAT).map_err(|error| error.in_file(path))?;
        if let Some((key, hint)) = description.fault() {
            let error = Error::new(format!("`{key}` is not usable")).with_hint(hint);
            return Err(error.at_line(toml::line_of_key(&text, &[key.to_owned()]).unwrap_or(1)).in_file(path));
        }
        description.model = paths::beside(path, &description.model);
        Ok(Self { path: path.to_owned(), text, description })
    }

    /// The text that says `description` at `path`. What has not changed since `original` stays as it was typed.
    pub fn render(description: &Description, path: &Path, original: Option<&Self>) -> Result<String> {
        let written = |description: &Description, file: &Path| {
            let relative = Description { model: paths::relative_to(file, &description.model), ..description.clone() };
            toml_edit::ser::to_document(&relative).map_err(|error| {
                Error::new(format!("cannot be saved: {error}")).in_file(path).with_hint("rename that file or folder")
            })
        };
        let new = written(description, path)?;
        let text = match original {
            Some(original) => merge::update(&original.text, &written(&original.description, &original.path)?, &new),
            None => merge::fresh(&new),
        };
        // A file that cannot be opened again must not replace one that can.
        Ok(Self::parse(path, text).map_err(|error| error.about("cannot be saved"))?.text)
    }
}
