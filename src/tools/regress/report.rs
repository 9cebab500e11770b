//! What a run found.

use std::fmt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Serialize;

use super::cause::{Cause, brief};
use super::plan::Setup;
use super::trial::PICTURE_ENDING;
use super::{html, junit};
use crate::base::diagnostic::{Error, Result, Warning};
use crate::base::io::Guard;

/// Up to this many shots with one cause are still told of one by one.
const LARGEST_UNGROUPED: usize = 2;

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
    pub(super) fn new(name: &str, references: &Path, setup: Option<&Setup>) -> Self {
        let clip = |setup: &Setup| {
            let name = setup.loaded.scene.clips[setup.moment.clip_id()?].name.clone();
            Some(ShownClip { name, time: setup.moment.time })
        };
        Self {
            name: name.to_owned(),
            status: Status::Passed,
            causes: Vec::new(),
            reference: references.join(format!("{name}{PICTURE_ENDING}")),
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

/// The results of a run. It displays as its failures and a line of totals.
#[derive(Clone, Debug)]
#[must_use = "a run that returns a report may still have failed; see `Report::assert_passed`"]
pub struct Report {
    pub(super) suite: PathBuf,
    pub(super) shots: Vec<ShotResult>,
    pub(super) stale: Vec<PathBuf>,
    pub(super) warnings: Vec<Warning>,
    /// `None` if nothing was drawn.
    pub(crate) adapter: Option<String>,
    pub(crate) filtered_out: usize,
    /// Knows the suite, what it loaded, and its references.
    pub(super) guard: Guard,
}

impl Report {
    /// Whether there were shots, and none failed or lacked its reference.
    pub fn passed(&self) -> bool {
        !self.is_of_empty_suite() && self.failures().next().is_none()
    }

    /// A shard may be left with no shots, and that is no fault of the suite.
    pub(crate) fn is_of_empty_suite(&self) -> bool {
        self.shots.is_empty() && self.filtered_out == 0
    }

    /// Panics with the failures and their causes, unless the suite [passed](Self::passed).
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{} did not pass\n{self}", self.suite.display());
    }

    /// Each shot that ran, in the suite's order.
    pub fn shots(&self) -> &[ShotResult] {
        &self.shots
    }

    /// The files in `references/` that no shot uses. They fail nothing, and are never deleted.
    pub fn stale(&self) -> &[PathBuf] {
        &self.stale
    }

    /// What was repaired, left out or assumed while loading the scenes.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Writes `index.html` into a folder. The page holds its pictures, and needs no other file.
    pub fn write_html(&self, folder: impl AsRef<Path>) -> Result<()> {
        html::page(self).write(folder.as_ref(), &self.guard)
    }

    /// Writes the results as JUnit XML.
    pub fn write_junit(&self, file: impl AsRef<Path>) -> Result<()> {
        self.guard.write(file.as_ref(), junit::document(self).as_bytes())
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &ShotResult> {
        self.shots.iter().filter(|shot| !shot.status.is_ok())
    }

    /// The shots that did not pass, failures first. Those whose first cause is the same are one group.
    pub(crate) fn groups(&self) -> Vec<Vec<&ShotResult>> {
        let mut groups = Vec::new();
        for status in [Status::Failed, Status::Missing, Status::Updated] {
            let mut by_gist = IndexMap::<Option<&str>, Vec<&ShotResult>>::new();
            for shot in self.shots.iter().filter(|shot| shot.status == status) {
                by_gist.entry(shot.causes.first().map(|cause| &*cause.gist)).or_default().push(shot);
            }
            for shots in by_gist.into_values() {
                let size = if shots.len() > LARGEST_UNGROUPED { shots.len() } else { 1 };
                groups.extend(shots.chunks(size).map(<[_]>::to_vec));
            }
        }
        groups
    }

    /// A line for each group of failures.
    pub(crate) fn failure_lines(&self) -> Vec<String> {
        let line = |group: &Vec<&ShotResult>| {
            let first = group[0];
            match group.len() - 1 {
                0 => format!("{}: {}", first.name, brief(&first.causes)),
                others => format!("{} and {others} more: {}", first.name, brief(&first.causes)),
            }
        };
        self.groups().iter().filter(|group| !group[0].status.is_ok()).map(line).collect()
    }

    /// Such as "3 passed; 1 failed; 0 missing; 0 updated; 0 filtered out".
    pub(crate) fn totals(&self) -> String {
        if self.is_of_empty_suite() {
            return "the suite has no shots".to_owned();
        }
        let count = |status| format!("{} {status}; ", self.shots.iter().filter(|shot| shot.status == status).count());
        let counts = [Status::Passed, Status::Failed, Status::Missing, Status::Updated].map(count);
        format!("{}{} filtered out", counts.concat(), self.filtered_out)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in self.failure_lines() {
            writeln!(f, "{line}")?;
        }
        f.write_str(&self.totals())
    }
}
