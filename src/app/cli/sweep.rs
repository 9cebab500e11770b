//! `rigscope sweep`

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use super::command::Outcome;
use super::output::{self, BAD, DOUBTFUL, FAINT, HEADING, plain, styled, table};
use crate::app::ui::Start;
use crate::app::window;
use crate::base::diagnostic::{Result, Warning, counted};
use crate::base::io::{Guard, paths};
use crate::base::redact;
use crate::picture::headless::Headless;
use crate::picture::options::{MomentOptions, SceneOptions, Shard};
use crate::props::shape::Kind;
use crate::scene::document::WhichHand;
use crate::tools::audit::Finding;
use crate::tools::reports;
use crate::tools::sweep::{Pair, Results, Sweep, Verdict};

/// The most reasons that are printed for a pair. The report and the JSON have them all.
const FEW_REASONS: usize = 3;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rigscope sweep knight.glb mage.glb --props sword.fbx axe.prop.toml --report report
  rigscope sweep characters/*.glb --props weapons/*.prop.toml --clips '*Attack*' --junit junit.xml --shard 1/4")]
pub(super) struct Arguments {
    /// The characters: models or scenes
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The props to fit to each: models or prop files
    #[arg(long, required = true, num_args = 1.., value_name = "PROP")]
    props: Vec<PathBuf>,
    /// Audit the clips that match (* is a wildcard, and ! in front means "not"); repeatable [default: those that suit each prop]
    #[arg(long, value_name = "PATTERN")]
    clips: Vec<String>,
    /// Try only the K-th of N parts of the pairs, so that N jobs share the sweep
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Write DIR/index.html, with a picture of each pair
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Show the results in the window, where a click opens a pair
    #[arg(long, conflicts_with_all = ["report", "junit", "json"])]
    window: bool,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    moment: MomentOptions,
}

pub(super) fn run(arguments: Arguments) -> Result<Outcome> {
    let sweep = Sweep {
        characters: paths::expanded(&arguments.files),
        props: paths::expanded(&arguments.props),
        clips: arguments.clips,
        scene: arguments.scene,
        moment: arguments.moment,
        shard: arguments.shard.unwrap_or_default(),
    };
    if arguments.window {
        let mut start = Start { file: sweep.characters[0].clone(), scene: sweep.scene.clone(), ..Start::default() };
        // Paused, the window leaves the processor to the sweep.
        start.moment.time = Some(0.0);
        window::run(Start { sweep: Some(sweep), ..start })?;
        return Ok(Outcome::Done);
    }
    let page = arguments.report.as_deref().map(reports::file_in);
    let guard = Guard::of(sweep.characters.iter().chain(&sweep.props));
    output::check_reports(&guard, arguments.report.as_deref(), arguments.junit.as_deref())?;

    let mut headless = page.is_some().then(Headless::new).transpose()?;
    let bar = output::progress("sweeping");
    let results = sweep.run(headless.as_mut(), |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    drop(bar);
    let results = results?;
    // With nothing to sweep at all, the command itself is wrong.
    if arguments.shard.is_none()
        && results.pairs.iter().all(|pair| pair.trial.is_err())
        && let Some(Pair { trial: Err(error), .. }) = results.pairs.first()
    {
        return Err(error.clone());
    }

    for warning in &results.warnings {
        output::warning(warning);
    }
    if arguments.json {
        let pairs = results.pairs.iter().map(|pair| pair_entry(&results, pair)).collect();
        output::json(&Document { passed: !results.has_failed(), pairs, warnings: &results.warnings })?;
    } else {
        output::text(&summary(&results))?;
    }
    if let Some(file) = &arguments.junit {
        results.write_junit(file)?;
    }
    if let Some((folder, page)) = arguments.report.zip(page) {
        results.write_html(&folder)?;
        output::note(format_args!("report: {}", plain(&page.to_string_lossy())));
    }
    Ok(if results.has_failed() { Outcome::FoundSomething } else { Outcome::Done })
}

#[derive(Serialize)]
struct Document<'a> {
    passed: bool,
    pairs: Vec<PairEntry<'a>>,
    warnings: &'a [Warning],
}

#[derive(Serialize)]
struct PairEntry<'a> {
    character: String,
    prop: String,
    sure: bool,
    kind: Option<Kind>,
    hand: Option<WhichHand>,
    length: Option<f32>,
    clips: &'a [String],
    findings: Findings<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Findings<'a> {
    Audited(&'a [Finding]),
    Broken([Value; 1]),
}

fn pair_entry<'a>(results: &'a Results, pair: &'a Pair) -> PairEntry<'a> {
    let Sweep { characters, props, .. } = &results.sweep;
    let prop = &props[pair.prop];
    let fit = pair.trial.as_ref().ok().map(|trial| &trial.fit);
    let findings = match &pair.trial {
        Ok(trial) => Findings::Audited(&trial.findings),
        Err(error) => Findings::Broken([json!({
            "code": "broken-pair",
            "severity": "error",
            "clip": null,
            "time": null,
            "subject": redact::path(error.file().unwrap_or(prop)),
            "metres": null,
            "message": redact::text(&pair.reasons().concat()),
        })]),
    };
    PairEntry {
        character: redact::path_among(&characters[pair.character], characters),
        prop: redact::path_among(prop, props),
        sure: fit.is_some_and(|fit| fit.doubt.is_none()),
        kind: fit.map(|fit| fit.kind),
        hand: fit.and_then(|fit| fit.hand),
        length: fit.map(|fit| fit.length),
        clips: pair.trial.as_ref().map_or(&[], |trial| &trial.clips),
        findings,
    }
}

/// The pairs that have something to say, worst first, and then a table of all. Its rows are the props, as there are
/// usually more of those.
fn summary(results: &Results) -> String {
    let mut text = String::new();
    for pair in results.worst_first().into_iter().filter(|pair| pair.verdict() != Verdict::Fine) {
        let label = styled(if pair.has_failed() { BAD } else { DOUBTFUL }, pair.label());
        text += &format!("{}: {label}\n", styled(HEADING, plain(&results.title(pair))));
        let reasons = pair.reasons();
        for reason in reasons.iter().take(FEW_REASONS) {
            text += &format!("  {}\n", plain(reason));
        }
        if reasons.len() > FEW_REASONS {
            text += &format!("  {}\n", styled(FAINT, format!("and {} more", reasons.len() - FEW_REASONS)));
        }
    }
    let grid = results.grid();
    for &character in &grid.characters {
        let count = results.character_findings(character).len();
        if count > 0 {
            let name = plain(&results.character_name(character));
            text += &format!("{name} has {} with any prop; `rigscope check` lists them\n", counted(count, "finding"));
        }
    }
    let names = grid.characters.iter().map(|&character| results.character_name(character));
    let mut rows = vec![[String::new()].into_iter().chain(names).collect::<Vec<_>>()];
    for &prop in &grid.props {
        let labels = grid.characters.iter().map(|&character| results.pair(character, prop).map(Pair::label));
        rows.push([results.prop_name(prop)].into_iter().chain(labels.map(Option::unwrap_or_default)).collect());
    }
    format!("{text}\n{}\n{}\n", table(&rows, 0..0), results.totals())
}
