//! Results go to stdout; progress, warnings and errors go to stderr. Colour follows the terminal and `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::base::diagnostic::{Error, Result, Warning};
use crate::base::io::Guard;
use crate::tools::reports::{self, junit};

pub(super) const HEADING: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();

pub(super) fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A name from a file, with its control characters made harmless to the terminal.
pub(super) fn plain(name: &str) -> String {
    name.chars().map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect()
}

/// A reader that has gone away, such as `head`, is no error.
fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn text(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    written(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// Prints `body`'s fields as one JSON document, after `"format": 1`.
pub(super) fn json(body: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<T> {
        format: u32,
        #[serde(flatten)]
        body: T,
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let serialised = serde_json::to_writer(&mut out, &Versioned { format: 1, body }).map_err(io::Error::from);
    written(serialised.and_then(|()| writeln!(out)).and_then(|()| out.flush()))
}

/// A line on stderr. If that is closed, there is nowhere left to say so.
pub(super) fn note(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub(super) fn warning(warning: &Warning) {
    note(format_args!("{}: {}", styled(DOUBTFUL, "warning"), plain(&warning.to_string())));
}

pub(super) fn error(error: &Error) {
    let lines: Vec<String> = error.to_string().lines().map(plain).collect();
    note(format_args!("{}: {}", styled(BAD, "error"), lines.join("\n")));
}

/// Refuses a `--report` or a `--junit` that cannot be written, before the work that it would tell of.
pub(super) fn check_reports(guard: &Guard, report: Option<&Path>, junit: Option<&Path>) -> Result<()> {
    report.map_or(Ok(()), |folder| guard.check(&reports::file_in(folder), reports::PAGE))?;
    junit.map_or(Ok(()), |file| guard.check(file, junit::JUNIT))
}

/// A progress bar on stderr, hidden unless that is a terminal.
pub(super) fn progress(label: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} [{bar:32}] {pos}/{len}").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(0)
        .with_style(style.progress_chars("=> "))
        .with_message(label)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// Lines up cells in columns. The columns in `numeric` are aligned to the right.
pub(super) fn table(rows: &[Vec<String>], numeric: std::ops::Range<usize>) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).map(|width| width.min(80)).collect();
    let line = |row: &Vec<String>| {
        let cell = |(column, cell): (usize, &String)| match (plain(cell), widths[column]) {
            (cell, width) if numeric.contains(&column) => format!("  {cell:>width$}"),
            (cell, width) => format!("  {cell:<width$}"),
        };
        row.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A number with a fixed count of decimals, and no minus before a zero.
pub(super) fn fixed(value: impl Into<f64>, decimals: usize) -> String {
    let unit = 10_f64.powi(decimals as i32);
    format!("{:.decimals$}", (value.into() * unit).round() / unit + 0.0)
}
