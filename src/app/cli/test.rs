//! `rigscope test`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};

use super::command::Outcome;
use super::output::{self, BAD, DOUBTFUL, FAINT, plain, styled};
use crate::base::diagnostic::Result;
use crate::base::io::Guard;
use crate::base::redact;
use crate::picture::options::Shard;
use crate::tools::regress::{self, Report, ShotResult, Status, Suite};
use crate::tools::reports;

const GOOD: Style = AnsiColor::Green.on_default();

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rigscope test --init knight.rig.toml         write suite.toml
  rigscope test suite.toml --update            write the references that changed
  rigscope test suite.toml --report report --junit junit.xml
  rigscope test suite.toml '*Attack*' --poses-only")]
pub(super) struct Arguments {
    /// The suite file; its references are in references/ beside it
    #[arg(default_value = "suite.toml")]
    suite: PathBuf,
    /// Run only the shots whose name contains this, or fits it if it has a *
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Write the references of the shots that have none or would fail
    #[arg(long)]
    update: bool,
    /// Compare only the poses, which needs no graphics adapter
    #[arg(long)]
    poses_only: bool,
    /// Run only the K-th of N parts, so that N jobs share the suite
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Write DIR/index.html, with the pictures and the causes
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Write a first suite for this model or scene; with --update, its references too
    #[arg(long, value_name = "FILE", conflicts_with = "filters")]
    init: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let started = Instant::now();
    let path = &arguments.suite;
    output::check_reports(&Guard::of([path]), arguments.report.as_deref(), arguments.junit.as_deref())?;
    if let Some(file) = &arguments.init {
        regress::init(path, file)?;
        if !arguments.update {
            let name = plain(&path.to_string_lossy());
            return match arguments.json {
                true => output::json(&json!({ "suite": redact::path(path), "shots": [] })),
                false => output::text(&format!("wrote {name}\nnext: rigscope test {name} --update\n")),
            }
            .map(|()| Outcome::Done);
        }
    }
    let suite = Suite::open(path)?
        .update(arguments.update)
        .poses_only(arguments.poses_only)
        .shard(arguments.shard.unwrap_or_default());
    let bar = output::progress("testing");
    let report = arguments.filters.iter().fold(suite, Suite::filter).run_with_progress(&|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    drop(bar);
    let report = report?;

    for warning in report.warnings() {
        output::warning(warning);
    }
    if arguments.json {
        output::json(&document(&report))?;
    } else {
        output::text(&summary(&report, started.elapsed()))?;
    }
    if let Some(file) = &arguments.junit {
        report.write_junit(file)?;
    }
    if let Some(folder) = &arguments.report {
        report.write_html(folder)?;
        output::note(format_args!("report: {}", plain(&reports::file_in(folder).to_string_lossy())));
    }
    if report.is_of_empty_suite() {
        output::note(format_args!("{}: the suite has no shots; add a [[shots]] table", styled(BAD, "error")));
    }
    Ok(if report.passed() { Outcome::Done } else { Outcome::FoundSomething })
}

fn document(report: &Report) -> Value {
    let cause = |shot: &ShotResult| shot.cause().map(|cause| redact::text(&cause).into_owned());
    let shot = |shot: &ShotResult| {
        json!({
            "name": shot.name(),
            "status": shot.status(),
            "cause": cause(shot),
            "causes": shot.causes.iter().map(|cause| redact::text(&cause.text)).collect::<Vec<_>>(),
            "clip": shot.clip.as_ref().map(|clip| &clip.name),
            "time": shot.clip.as_ref().map(|clip| clip.time),
            "worst_time": shot.worst_time,
            "pixels": shot.pixels,
            "reference": report.shown(&shot.reference),
        })
    };
    let group = |shots: Vec<&ShotResult>| json!({ "cause": cause(shots[0]), "shots": shots.iter().map(|shot| shot.name()).collect::<Vec<_>>() });
    json!({
        "passed": report.passed(),
        "adapter": report.adapter,
        "shots": report.shots().iter().map(shot).collect::<Vec<_>>(),
        "groups": report.groups().into_iter().map(group).collect::<Vec<_>>(),
        "filtered_out": report.filtered_out,
        "stale": report.stale().iter().map(|path| report.shown(path)).collect::<Vec<_>>(),
        "warnings": report.warnings(),
    })
}

/// The results in the manner of `cargo test`.
fn summary(report: &Report, elapsed: Duration) -> String {
    let count = report.shots().len();
    let path = |path: &Path| plain(&path.to_string_lossy());
    let adapter = report.adapter.as_ref().map_or(String::new(), |adapter| format!(" on {adapter}"));
    let mut text = format!("running {count} shot{}{adapter}\n", if count == 1 { "" } else { "s" });
    let cause = |shot: &ShotResult| plain(&shot.cause().unwrap_or_default());
    for shot in report.shots() {
        let status = match shot.status() {
            Status::Passed => styled(GOOD, "ok"),
            Status::Failed => styled(BAD, "FAILED"),
            Status::Missing => styled(BAD, "MISSING"),
            Status::Updated => {
                format!("{} {}", styled(DOUBTFUL, "updated"), styled(FAINT, format!("({})", cause(shot))))
            }
        };
        text += &format!("test {} ... {status}\n", shot.name());
    }
    let mut list = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            text += &format!("\n{title}:\n    {}\n", lines.join("\n    "));
        }
    };
    list("failures", report.failure_lines().iter().map(|line| plain(line)).collect());
    list("stale references, which no shot uses", report.stale().iter().map(|file| path(file)).collect());
    if report.failures().any(|shot| shot.status() == Status::Missing) {
        text += "\n`--update` writes the missing references.\n";
    }
    let verdict = if report.passed() { styled(GOOD, "ok") } else { styled(BAD, "FAILED") };
    text + &format!("\ntest result: {verdict}. {}; finished in {:.2}s\n", report.totals(), elapsed.as_secs_f64())
}
