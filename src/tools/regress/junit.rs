//! A report as JUnit XML.

use std::path::Path;

use super::cause::brief;
use super::report::Report;
use super::result::ShotResult;
use crate::base::diagnostic::Result;
use crate::base::io::paths;
use crate::tools::reports::junit::{self, Case, Failure};

impl Report {
    /// Writes the results as JUnit XML. It replaces only such a file that rigscope wrote.
    pub fn write_junit(&self, file: impl AsRef<Path>) -> Result<()> {
        let suite = paths::stem(&self.suite);
        junit::write(file.as_ref(), &self.guard, &suite, &cases(self, &suite))
    }
}

fn cases(report: &Report, suite: &str) -> Vec<Case> {
    let case = |shot: &ShotResult| {
        let mut case = Case { class: suite.to_owned(), name: shot.name.clone(), failure: None, lines: Vec::new() };
        if !shot.status.is_ok() {
            case.failure = Some(Failure { kind: shot.status.to_string(), message: brief(&shot.causes) });
            case.lines = shot.causes.iter().map(ToString::to_string).collect();
        }
        case
    };
    let mut cases: Vec<Case> = report.shots.iter().map(case).collect();
    if report.is_of_empty_suite() {
        // A suite with no shots fails, which a reader of this file can tell only from a case that does.
        let failure = Failure { kind: "failed".to_owned(), message: report.totals() };
        cases.push(Case { class: suite.to_owned(), name: suite.to_owned(), failure: Some(failure), lines: Vec::new() });
    }
    cases
}
