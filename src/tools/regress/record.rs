//! The text that is kept beside each reference picture: its poses and events, its camera, and what made it.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml_edit::Value;

use super::contents::Contents;
use super::events::KeptEvent;
use super::keys::Keys;
use super::listing::Origin;
use super::pose::{Eye, Pose, section};
use super::schema::FORMAT;
use super::whole_clip::WholeClip;
use crate::base::diagnostic::Result;
use crate::base::io::{self, text};
use crate::base::limits;
use crate::picture::options::Point;
use crate::scene::document::toml;

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The last version that wrote no `version`, and no `origin` either.
pub(super) const UNSTATED_VERSION: &str = "0.1.1";

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Record {
    /// Of the rigscope that wrote it.
    pub version: Option<String>,
    /// The file name of the suite that it belongs to.
    pub suite: Option<String>,
    /// For a shot that is made from lists of files or clips.
    pub origin: Option<Origin>,
    /// Whether an update has accepted that its shot is gone.
    #[serde(default)]
    pub given_up: bool,
    /// A fingerprint of the shot's keys and of every file that it reads.
    pub inputs: Option<String>,
    /// What drew the picture; `None` if the poses were written without one.
    pub adapter: Option<String>,
    /// A fingerprint of the picture's file and of its pixels. While both are the same, the file need not be decoded.
    pub picture: Option<String>,
    /// `None` for the scene's first-person camera.
    pub camera: Option<KeptCamera>,
    /// The shot's keys that say how the picture looks.
    #[serde(default)]
    pub options: Keys,
    #[serde(default)]
    pub contents: Contents,
    /// Those of the shot's clip. `None` says nothing of them.
    pub events: Option<Vec<KeptEvent>>,
    /// One, or the moments of a sheet.
    pub poses: Vec<Pose>,
    pub whole_clip: Option<WholeClip>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) struct KeptCamera {
    pub eye: Point,
    pub target: Point,
}

impl Record {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = io::read(path, limits::FILE_BYTES)?;
        toml::parse(&text::decode(&bytes), FORMAT).map_err(|error| error.in_file(path))
    }
}

/// `None` for a table with no keys.
fn inline(table: &impl Serialize) -> Option<toml_edit::InlineTable> {
    let document = toml_edit::ser::to_document(table).ok().filter(|document| !document.is_empty())?;
    Some(document.into_table().into_inline_table())
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Written by `rigscope test --update`. A place is [millimetres,  degrees,  scale unless 1].")?;
        writeln!(f, "format = {FORMAT}")?;
        for (key, text) in [
            ("version", &self.version),
            ("suite", &self.suite),
            ("inputs", &self.inputs),
            ("adapter", &self.adapter),
            ("picture", &self.picture),
        ] {
            if let Some(text) = text {
                writeln!(f, "{key} = {}", Value::from(text))?;
            }
        }
        if let Some(origin) = self.origin.as_ref().and_then(inline) {
            writeln!(f, "origin = {origin}")?;
        }
        if self.given_up {
            writeln!(f, "given_up = true")?;
        }
        if let Some(camera) = self.camera {
            // Single precision has the fewest digits that give the very same picture again.
            let [eye, target] = [camera.eye, camera.target].map(|point| point.0.map(|part| part as f32));
            writeln!(f, "camera = {{ eye = {eye:?}, target = {target:?} }}")?;
        }
        if let Some(options) = inline(&self.options) {
            writeln!(f, "options = {options}")?;
        }
        if let Some(events) = &self.events {
            let lines: String = events.iter().filter_map(inline).map(|event| format!("\n    {event},")).collect();
            writeln!(f, "events = [{lines}{}]", if events.is_empty() { "" } else { "\n" })?;
        }
        for pose in &self.poses {
            writeln!(f, "\n[[poses]]")?;
            if let Some(clip) = &pose.clip {
                writeln!(f, "clip = {}\ntime = {}", Value::from(clip), pose.time)?;
            }
            if pose.mirror {
                writeln!(f, "mirror = true")?;
            }
            if let Some(Eye { place, fov, near }) = pose.eye {
                writeln!(f, "eye = {{ place = {place}, fov = {fov}, near = {near} }}")?;
            }
            for (title, places) in [
                ("bones", &pose.bones),
                ("sockets", &pose.sockets),
                ("props", &pose.props),
                ("points", &pose.points),
                ("parts", &pose.parts),
            ] {
                section(f, &format!("poses.{title}"), places)?;
            }
            section(f, "poses.morphs", &pose.morphs)?;
        }
        let Contents { meshes, props, materials, textures } = &self.contents;
        for (title, prints) in [("meshes", meshes), ("props", props), ("materials", materials), ("textures", textures)]
        {
            section(f, &format!("contents.{title}"), prints.iter().map(|(name, print)| (name, Value::from(print))))?;
        }
        self.whole_clip.as_ref().map_or(Ok(()), |whole_clip| write!(f, "{whole_clip}"))
    }
}
