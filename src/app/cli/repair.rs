//! `rigscope repair`

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::check::{file_name, write_review};
use super::command::{Input, Outcome};
use super::fit::{ensure_replaceable, save_scene};
use super::output::{self, DOUBTFUL, HEADING, styled, table};
use crate::base::diagnostic::{Error, Result, counted, listing};
use crate::scene::document::PropFile;
use crate::scene::document::check::Severity;
use crate::scene::{ClipId, Library, Scene};
use crate::tools::audit::{self, Finding};
use crate::tools::diff::Versions;
use crate::tools::repair::{self, Repair};
use crate::tools::reports::review::{Review, Reviewed};

/// The steps of the progress bar.
const STEPS: u64 = 100;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The scene (NAME.rig.toml) to write; it must be new, or be FILE itself
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Write DIR/index.html, with pictures of each finding before and after
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Report<'a> {
    cleared: &'a [repair::Outcome],
    /// Those that are left.
    findings: &'a [repair::Outcome],
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let Arguments { output: path, input, .. } = arguments;
    ensure_replaceable(path, &input.file)?;
    if PropFile::is_named_as_one(path) {
        return Err(Error::new("is named as a prop file").in_file(path).with_hint("name it NAME.rig.toml"));
    }
    let library = &mut Library::default();
    let mut source = input.scene.open(&input.file)?;
    let before = Arc::new(source.resolve(library)?);
    output::check_reports(&before.guard(), arguments.report.as_deref(), None)?;
    for warning in before.warnings.iter().filter(|warning| !audit::is_a_finding(warning)) {
        output::warning(warning);
    }
    let clips: Vec<ClipId> = match input.moment.chosen_clip(&before)? {
        Some(clip) => vec![clip],
        None => before.clip_ids().filter(|&clip| before.is_exported(clip)).collect(),
    };
    let progress = output::progress("repairing clips");
    progress.set_length(STEPS);
    let advance = |share: f32| progress.set_position((share * STEPS as f32) as u64);
    let Repair { document, cleared, left, other_codes } =
        repair::repair(&before, library, &clips, &|_| true, &advance)?;
    drop(progress);
    source.document = document;
    let after = Arc::new(source.resolve(library)?);
    save_scene(&source, &after, &input.file, path)?;

    let summary = match cleared.len() + left.len() {
        0 => format!("{} checked: nothing to repair", counted(clips.len(), "clip")),
        all => format!("{} of the motion: {} cleared, {} left", counted(all, "finding"), cleared.len(), left.len()),
    };
    if arguments.json {
        output::json(&Report { cleared: &cleared, findings: &left })?;
    } else {
        let lists = [list(styled(HEADING, "cleared"), &cleared), list(styled(DOUBTFUL, "left"), &left)];
        output::text(&format!("{}{summary}\n", lists.concat()))?;
    }
    if !other_codes.is_empty() {
        output::note(format_args!("note: `check` also finds {}, which keys cannot mend", listing(&other_codes, 8)));
    }
    output::note(format_args!("wrote {}", path.display()));
    if let Some(folder) = &arguments.report {
        let review =
            review(&file_name(&input.file), &summary, Versions { old: &before, new: &after }, &cleared, &left)?;
        write_review(review, folder, &before.guard())?;
    }
    Ok(if left.is_empty() { Outcome::Done } else { Outcome::FoundSomething })
}

fn list(heading: String, outcomes: &[repair::Outcome]) -> String {
    let mut rows = Vec::new();
    for repair::Outcome { finding, repair } in outcomes {
        let clip = finding.clip.clone().unwrap_or_default();
        let frame = format!("frame {}", finding.frame.unwrap_or_default());
        rows.push(vec![clip, frame, finding.code.clone(), finding.message.clone()]);
        rows.push(vec![String::new(), String::new(), String::new(), format!("  {repair}")]);
    }
    if rows.is_empty() { String::new() } else { format!("{heading}\n{}\n", table(&rows, 0..0)) }
}

fn review(
    title: &str,
    summary: &str,
    scenes: Versions<&Arc<Scene>>,
    cleared: &[repair::Outcome],
    left: &[repair::Outcome],
) -> Result<Review> {
    let told = |outcomes: &[repair::Outcome], verdict: &str| -> Vec<Finding> {
        let tell = |repair::Outcome { finding, repair }: &repair::Outcome| Finding {
            message: format!("{}. {verdict} {repair}", finding.message),
            ..finding.clone()
        };
        outcomes.iter().map(tell).collect()
    };
    let left = told(left, "Left:");
    let mut cleared = told(cleared, "Cleared by");
    for finding in &mut cleared {
        finding.severity = Severity::Note;
    }
    let mut review = Review::new(title, summary, &left);
    review.add(Reviewed::One(scenes.new), &left)?;
    review.add(Reviewed::Two(scenes), &cleared)?;
    Ok(review)
}
