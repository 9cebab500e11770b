//! How one shot came out.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::cause::{Cause, brief};
use super::plan::Setup;
use crate::base::diagnostic::Error;

/// How a shot came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It is like its reference.
    Passed,
    /// It is unlike its reference, or it cannot be taken.
    Failed,
    /// It has no reference.
    Missing,
    /// Its reference was written.
    Updated,
}

impl Status {
    /// Whether a shot with this status lets its suite pass.
    pub fn is_ok(self) -> bool {
        matches!(self, Self::Passed | Self::Updated)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The PNG files of a shot that did not pass.
#[derive(Clone, Default)]
pub(super) struct Pictures {
    pub expected: Option<Vec<u8>>,
    pub actual: Option<Vec<u8>>,
    pub difference: Option<Vec<u8>>,
    pub worst_frame: Option<Vec<u8>>,
}

impl fmt::Debug for Pictures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pictures").finish_non_exhaustive()
    }
}

/// The clip that played in a shot, after stances.
#[derive(Clone, Debug)]
pub(crate) struct ShownClip {
    pub name: String,
    pub time: f64,
}

/// How one shot came out, and why.
#[derive(Clone, Debug)]
pub struct ShotResult {
    pub(super) name: String,
    pub(super) status: Status,
    pub(crate) causes: Vec<Cause>,
    pub(crate) reference: PathBuf,
    pub(crate) clip: Option<ShownClip>,
    /// When the whole clip is farthest from its reference, if that was compared and differs.
    pub(crate) worst_time: Option<f64>,
    /// How many pixels differ by more than the tolerance, if two pictures were compared.
    pub(crate) pixels: Option<usize>,
    pub(super) pictures: Pictures,
}

impl ShotResult {
    pub(super) fn new(name: &str, reference: PathBuf, setup: Option<&Setup>) -> Self {
        let clip = |setup: &Setup| {
            let name = setup.loaded.scene.clips[setup.moment.clip_id()?].name.clone();
            Some(ShownClip { name, time: setup.moment.time })
        };
        Self {
            name: name.to_owned(),
            status: Status::Passed,
            causes: Vec::new(),
            reference,
            clip: setup.and_then(clip),
            worst_time: None,
            pixels: None,
            pictures: Pictures::default(),
        }
    }

    pub(super) fn reject(&mut self, status: Status, cause: Cause) {
        self.status = status;
        self.causes.push(cause);
    }

    /// Fails a shot that cannot be taken or written.
    pub(super) fn break_down(&mut self, error: &Error) {
        self.status = Status::Failed;
        self.causes = vec![Cause::new(error.to_string().replace("\n  hint: ", "; "))];
    }

    /// The shot's name. Its reference is `references/NAME.png`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it came out.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Why it did not pass, for a person to read: "prop `bat` moved 12 mm". The wording may change.
    pub fn cause(&self) -> Option<String> {
        (!self.causes.is_empty()).then(|| brief(&self.causes))
    }
}
