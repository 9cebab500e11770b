//! `rigscope diff`

use std::path::PathBuf;
use std::sync::Arc;

use super::check::{file_name, report, whole_clips, write_review};
use super::command::Outcome;
use super::output;
use crate::base::diagnostic::{Error, Result, counted};
use crate::picture::options::{MomentOptions, SceneOptions};
use crate::scene::{Library, Scene};
use crate::tools::audit::{self, Finding};
use crate::tools::diff::{Versions, diff, in_telling_pose};
use crate::tools::reports::review::{Review, Reviewed};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The earlier model or scene
    a: PathBuf,
    /// The later one
    b: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Write DIR/index.html, with pictures of each difference before and after
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// The largest movement that is no change [default: a ten-thousandth of the character's size]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    tolerance: Option<f32>,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    moment: MomentOptions,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    if arguments.tolerance.is_some_and(|tolerance| !(0.0..f32::INFINITY).contains(&tolerance)) {
        return Err(Error::new("the tolerance must be a finite length, not below 0")
            .with_hint("for example: --tolerance 0.001"));
    }
    let mut library = Library::default();
    let old = arguments.scene.open(&arguments.a)?.resolve(&mut library)?;
    let new = arguments.scene.open(&arguments.b)?.resolve(&mut library)?;
    for warning in old.warnings.iter().chain(new.warnings.iter().filter(|warning| !old.warnings.contains(warning))) {
        output::warning(warning);
    }
    let mut guard = old.guard();
    guard.merge(new.guard());
    output::check_reports(&guard, arguments.report.as_deref(), None)?;
    let scenes = Versions { old: &old, new: &new };
    // A chosen clip that only one side has was added or removed.
    let clips = match scenes.map(|scene| whole_clips(&arguments.moment, scene)) {
        Versions { old: Err(error), new: Err(_) } => return Err(error),
        clips => clips.map(Result::unwrap_or_default),
    };
    let findings = diff(scenes, clips.as_ref().map(Vec::as_slice), arguments.tolerance);
    let summary = if findings.is_empty() { "no differences".to_owned() } else { counted(findings.len(), "difference") };
    let outcome = report(&findings, arguments.json, &summary)?;
    if let Some(folder) = &arguments.report {
        let mut with_range_of_motion = |scene: &Scene| {
            let mut document = scene.document.clone();
            document.add_range_of_motion();
            Scene::resolve(&document, &mut library).map(Arc::new)
        };
        let scenes = Versions { old: with_range_of_motion(&old)?, new: with_range_of_motion(&new)? };
        let told = |finding: Finding| in_telling_pose(scenes.as_ref().map(Arc::as_ref), &finding).unwrap_or(finding);
        let mut worst_first: Vec<Finding> = findings.into_iter().map(told).collect();
        worst_first.sort_by(|a, b| b.metres.unwrap_or(f32::INFINITY).total_cmp(&a.metres.unwrap_or(f32::INFINITY)));
        let title = format!("{} → {}", file_name(&arguments.a), file_name(&arguments.b));
        let mut review = Review::new(&title, &summary, &worst_first);
        review.add(Reviewed::Two(scenes.as_ref()), &worst_first)?;
        review.add_notes(&scenes.new, &audit::notes(&scenes.new))?;
        write_review(review, folder, &guard)?;
    }
    Ok(outcome)
}
