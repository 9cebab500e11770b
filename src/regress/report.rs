//! What a run found.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::plan::Setup;
use super::trial::PICTURE_ENDING;
use super::{html, junit};
use crate::diagnostic::{Error, Result, Warning};
use crate::io;

/// How many causes fit in one sentence.
const CAUSES_IN_BRIEF: usize = 3;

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
}

impl fmt::Debug for Pictures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pictures").finish_non_exhaustive()
    }
}

/// How one shot came out, and why.
#[derive(Clone, Debug)]
pub struct ShotResult {
    pub(super) name: String,
    pub(super) status: Status,
    pub(crate) causes: Vec<String>,
    pub(crate) reference: PathBuf,
    /// The clip that played, after stances, and the time in it.
    pub(crate) moment: Option<(String, f64)>,
    /// How many pixels differ by more than the tolerance, if two pictures were compared.
    pub(crate) pixels: Option<usize>,
    pub(super) pictures: Pictures,
}

impl ShotResult {
    pub(super) fn new(name: &str, references: &Path, setup: Option<&Setup>) -> Self {
        let moment =
            |setup: &Setup| Some((setup.loaded.scene.clips[setup.moment.clip?].name.clone(), setup.moment.time));
        Self {
            name: name.to_owned(),
            status: Status::Passed,
            causes: Vec::new(),
            reference: references.join(format!("{name}{PICTURE_ENDING}")),
            moment: setup.and_then(moment),
            pixels: None,
            pictures: Pictures::default(),
        }
    }

    /// Notes a cause. Gives `None`, to stand for what could not be had.
    pub(super) fn reject<T>(&mut self, status: Status, cause: String) -> Option<T> {
        self.status = status;
        self.causes.push(cause);
        None
    }

    /// Fails a shot that cannot be taken or written.
    pub(super) fn break_down(&mut self, error: &Error) {
        self.status = Status::Failed;
        self.causes = vec![error.to_string().replace("\n  hint: ", "; ")];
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

/// The first few of some clauses, and how many more there are.
pub(super) fn brief(clauses: &[String]) -> String {
    match clauses.split_at_checked(CAUSES_IN_BRIEF) {
        Some((first, more @ [_, ..])) => format!("{}; and {} more", first.join("; "), more.len()),
        _ => clauses.join("; "),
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
}

impl Report {
    pub(super) fn new(suite: &Path, stale: Vec<PathBuf>, filtered_out: usize) -> Self {
        Self { suite: suite.to_owned(), shots: Vec::new(), stale, warnings: Vec::new(), adapter: None, filtered_out }
    }

    /// Whether there were shots, and none failed or lacked its reference.
    pub fn passed(&self) -> bool {
        !self.shots.is_empty() && self.failures().next().is_none()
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
        io::write_atomically(&folder.as_ref().join(html::FILE), html::Page(self).to_string().as_bytes())
    }

    /// Writes the results as JUnit XML.
    pub fn write_junit(&self, file: impl AsRef<Path>) -> Result<()> {
        io::write_atomically(file.as_ref(), junit::Results(self).to_string().as_bytes())
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &ShotResult> {
        self.shots.iter().filter(|shot| !shot.status.is_ok())
    }

    /// Such as "3 passed; 1 failed; 0 missing; 0 updated; 0 filtered out".
    pub(crate) fn totals(&self) -> String {
        if self.shots.is_empty() {
            return "the suite has no shots".to_owned();
        }
        let count = |status| format!("{} {status}; ", self.shots.iter().filter(|shot| shot.status == status).count());
        let counts = [Status::Passed, Status::Failed, Status::Missing, Status::Updated].map(count);
        format!("{}{} filtered out", counts.concat(), self.filtered_out)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.failures().try_for_each(|shot| writeln!(f, "{}: {}", shot.name, brief(&shot.causes)))?;
        f.write_str(&self.totals())
    }
}

/// Text as it stands in HTML or XML, between tags or in a quoted attribute.
pub(super) struct Escaped<T>(pub T);

impl<T: fmt::Display> fmt::Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|letter| match letter {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            // XML cannot hold these, even as references.
            _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => f.write_str("\u{fffd}"),
            _ => write!(f, "{letter}"),
        })
    }
}
