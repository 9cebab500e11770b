//! `rigscope check`

use std::path::{Path, PathBuf};

use super::command::{Input, Outcome};
use super::output::{self, BAD, DOUBTFUL, HEADING, styled, table};
use crate::base::diagnostic::Result;
use crate::base::io::Guard;
use crate::picture::options::MomentOptions;
use crate::scene::document::check::Severity;
use crate::scene::{ClipId, Moment, Scene};
use crate::tools::audit::{self, Finding};
use crate::tools::reports;
use crate::tools::reports::review::Review;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Write DIR/index.html, with a picture of each finding and the scene's notes
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let scene = arguments.input.load_quietly()?;
    output::check_reports(&scene.guard(), arguments.report.as_deref(), None)?;
    let moments: Vec<Moment> =
        whole_clips(&arguments.input.moment, &scene)?.into_iter().map(|(_, moment)| moment).collect();
    for warning in scene.warnings.iter().filter(|warning| !audit::is_a_finding(warning)) {
        output::warning(warning);
    }
    let progress = output::progress("checking clips");
    progress.set_length(moments.len() as u64);
    let findings = audit::check(&scene, &moments, || progress.inc(1));
    drop(progress);

    let summary = audit::summary(&findings, moments.len());
    let outcome = report(&findings, arguments.json, &summary)?;
    if let Some(folder) = &arguments.report {
        let review = Review::of_check(&file_name(&arguments.input.file), &summary, &scene, &findings)?;
        write_review(review, folder, &scene.guard())?;
    }
    Ok(outcome)
}

/// A report is sent to others, so it does not tell where its files lie.
pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn write_review(review: Review, folder: &Path, guard: &Guard) -> Result<()> {
    if let Some(lack) = review.write(folder, guard)? {
        output::note(format_args!("warning: the report has no pictures: {}", lack.message()));
    }
    output::note(format_args!("report: {}", output::plain(&reports::file_in(folder).to_string_lossy())));
    Ok(())
}

/// The chosen clip or else every clip, each with what plays for it after stances.
pub(super) fn whole_clips(options: &MomentOptions, scene: &Scene) -> Result<Vec<(ClipId, Moment)>> {
    if options.time.is_some() || options.frame.is_some() {
        output::note("note: clips are taken whole here, so --time and --frame change nothing");
    }
    options.whole_clips(scene)
}

/// Prints findings as JSON, or in groups by their code with a last line that sums them up.
pub(super) fn report(findings: &[Finding], as_json: bool, summary: &str) -> Result<Outcome> {
    if as_json {
        output::json(&std::collections::BTreeMap::from([("findings", findings)]))?;
    } else {
        let groups = findings.chunk_by(|a, b| (a.severity, &a.code) == (b.severity, &b.code));
        output::text(&format!("{}{summary}\n", groups.map(group).collect::<String>()))?;
    }
    let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
    Ok(if has_error { Outcome::FoundSomething } else { Outcome::Done })
}

fn group(findings: &[Finding]) -> String {
    let Finding { severity, code, .. } = &findings[0];
    let style = match severity {
        Severity::Error => BAD,
        Severity::Warning => DOUBTFUL,
        Severity::Note | Severity::Off => HEADING,
    };
    let columns = if findings.iter().any(|finding| finding.time.is_some()) { 3 } else { 0 };
    let row = |finding: &Finding| {
        let when = finding.clip.iter().zip(finding.frame.zip(finding.time));
        let when =
            when.flat_map(|(clip, (frame, time))| [clip.clone(), format!("frame {frame}"), format!("{time:.3} s")]);
        let mut cells: Vec<String> = when.collect();
        cells.resize(columns, String::new());
        cells.push(finding.summary());
        cells
    };
    let rows: Vec<Vec<String>> = findings.iter().map(row).collect();
    format!("{} {}\n{}\n", styled(style, severity), styled(HEADING, code), table(&rows, 2..2))
}
