//! Results as JUnit XML, which CI services show.

use std::path::Path;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::base::diagnostic::{Error, Result};
use crate::base::io::{FileKind, Guard};
use crate::base::redact;

pub(crate) const JUNIT: FileKind = FileKind {
    noun: "a JUnit file that rigscope wrote",
    fits: |bytes| {
        bytes.starts_with(b"<?xml") && String::from_utf8_lossy(bytes).contains("<testsuites name=\"rigscope\"")
    },
};

pub(crate) struct Case {
    pub class: String,
    pub name: String,
    pub failure: Option<Failure>,
    /// The details of its failure, or else its output.
    pub lines: Vec<String>,
}

pub(crate) struct Failure {
    pub kind: String,
    pub message: String,
}

impl Case {
    fn to_junit(&self) -> TestCase {
        let details: String = self.lines.iter().map(|line| shown(line) + "\n").collect();
        let mut case = TestCase::new(shown(&self.name), TestCaseStatus::success());
        case.set_classname(shown(&self.class));
        if let Some(Failure { kind, message }) = &self.failure {
            case.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            case.status.set_type(kind).set_message(shown(message)).set_description(details);
        } else if !details.is_empty() {
            case.set_system_out(details);
        }
        case
    }
}

/// XML cannot hold these characters. quick-junit drops the first kind without a trace, and keeps the second.
fn shown(text: &str) -> String {
    redact::text(text).replace(|letter: char| letter.is_control() || "\u{fffe}\u{ffff}".contains(letter), "\u{fffd}")
}

pub(crate) fn write(file: &Path, guard: &Guard, name: &str, cases: &[Case]) -> Result<()> {
    let mut suite = TestSuite::new(shown(name));
    suite.add_test_cases(cases.iter().map(Case::to_junit));
    let mut bytes = Vec::new();
    let written = Report::new("rigscope").add_test_suite(suite).serialize(&mut bytes);
    written.map_err(|error| Error::new(format!("cannot be written: {error}")).in_file(file))?;
    guard.write(file, JUNIT, &bytes)
}
