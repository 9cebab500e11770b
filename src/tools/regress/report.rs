//! What a run found.

use std::fmt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::cause::brief;
use super::result::{ShotResult, Status};
use crate::base::diagnostic::Warning;
use crate::base::io::Guard;
use crate::base::redact;

/// Up to this many shots with one cause are still told of one by one.
const LARGEST_UNGROUPED: usize = 2;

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

    /// The path of the suite or of a reference, as a report for others gives it.
    pub(crate) fn shown(&self, file: &Path) -> String {
        let from_suite = file.strip_prefix(self.suite.with_file_name("")).unwrap_or(file);
        Path::new(&redact::path(&self.suite)).with_file_name(from_suite).to_string_lossy().into_owned()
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
