//! Results as JUnit XML, which CI services show.

use super::Escaped;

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

pub(crate) fn document(suite: &str, cases: &[Case]) -> String {
    let failures = cases.iter().filter(|case| case.failure.is_some()).count();
    let counts = format!(r#"tests="{}" failures="{failures}" errors="0""#, cases.len());
    let mut text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"rigscope\" {counts}>\n");
    text += &format!("  <testsuite name=\"{}\" {counts}>\n", Escaped(suite));
    for case in cases {
        text += &format!(r#"    <testcase classname="{}" name="{}""#, Escaped(&case.class), Escaped(&case.name));
        let lines: String = case.lines.iter().map(|line| format!("{}\n", Escaped(line))).collect();
        let inner = match &case.failure {
            Some(Failure { kind, message }) => {
                format!(r#"<failure type="{}" message="{}">{lines}</failure>"#, Escaped(kind), Escaped(message))
            }
            None if lines.is_empty() => {
                text += "/>\n";
                continue;
            }
            None => format!("<system-out>{lines}</system-out>"),
        };
        text += &format!(">\n      {inner}\n    </testcase>\n");
    }
    text + "  </testsuite>\n</testsuites>\n"
}
