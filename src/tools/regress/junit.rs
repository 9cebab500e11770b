//! A report as JUnit XML.

use super::cause::brief;
use super::{Report, ShotResult};
use crate::base::io::paths;
use crate::tools::reports::junit::{self, Case, Failure};

pub(super) fn document(report: &Report) -> String {
    let suite = paths::stem(&report.suite);
    let case = |shot: &ShotResult| {
        let mut case = Case { class: suite.clone(), name: shot.name.clone(), failure: None, lines: Vec::new() };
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
        cases.push(Case { class: suite.clone(), name: suite.clone(), failure: Some(failure), lines: Vec::new() });
    }
    junit::document(&suite, &cases)
}
