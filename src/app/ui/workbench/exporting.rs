//! Writing what the Export menu offers.

use std::path::{Path, PathBuf};

use super::Workbench;
use crate::app::session::{Finished, Report};
use crate::app::ui::dialogs::Dialog;
use crate::app::ui::export_kind::Export;
use crate::app::ui::exports::{self};
use crate::base::diagnostic::{Error, Result, Warning};
use crate::picture::headless::{Headless, Output};
use crate::picture::options::ShotOptions;
use crate::picture::view::moment_in;
use crate::scene::{PropId, Scene};
use crate::tools::export::{self, Engine};
use crate::tools::reports::review::Review;
use crate::tools::{audit, reports};

impl Workbench {
    /// Asks first if numbered pictures would be replaced, which a file dialog cannot know.
    pub(super) fn ask_to_export(&mut self, export: Export, path: PathBuf) {
        let first = self.player.clip(&self.session.scene).map_or(0.0, |clip| clip.frame_at(0.0));
        match Output::new(&path).ok().and_then(|output| output.numbered(first.round() as usize)) {
            Some(file) if file.exists() => self.dialog = Some(Dialog::Replace { export, path }),
            _ => self.export(export, path),
        }
    }

    pub(in crate::app::ui) fn export(&mut self, export: Export, path: PathBuf) {
        let scene = self.scene();
        let moment = self.player.moment(&scene);
        let pixels_per_point = self.context.pixels_per_point();
        let options = self.lend(|_, view, _| export.shot_options(view, pixels_per_point));
        if export == Export::Suite {
            let added = self.add_to_suite(&path, &options);
            return self.report(added);
        }
        let bends = self.look.bends.clone();
        let compare = self.look.compare.clone();
        let titles = [self.viewport.legend.own.clone(), self.viewport.legend.other.clone()];
        let highlight = self.look.highlight.clone().filter(|_| export == Export::Picture);
        let title = self.session.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let finished = self.session.finished_scene();
        let work = move |report: Report| {
            let shown = scene;
            let Finished { scene, library } = finished()?;
            if export == Export::Review {
                return write_review(&scene, &title, &path, report);
            }
            if let Export::Game(_, options) = export {
                let written =
                    export::write(&scene, &library, &path, &export::Request { options, ..Default::default() })?;
                return Ok((written.summary(), written.warnings));
            }
            let output = Output::new(&path)?;
            let progress = |done: usize, total: usize| report("Drawing", done as f32 / total as f32);
            let mut plan = output.plan(&scene, moment_in(&scene, &shown, moment), &options)?;
            plan.0.look.bends = bends;
            plan.0.look.compare = compare;
            plan.0.titles = Some(titles);
            plan.0.look.highlight = highlight;
            output.write(&plan, &mut Headless::new()?, progress)?;
            Ok((path.display().to_string(), Vec::new()))
        };
        self.jobs.spawn("Exporting", work, move |bench, (files, warnings)| {
            bench.carry_out(vec![exports::announcement(format!("Wrote {files}"), &warnings)]);
            Ok(())
        });
        self.jobs.mark_as_export();
    }

    /// Puts an engine's text on the clipboard. Working it out may solve every clip.
    pub(super) fn copy_for(&mut self, engine: Engine, prop: Option<PropId>) {
        let finished = self.session.finished_scene();
        let work = move |_: Report| {
            let Finished { scene, library } = finished()?;
            export::engine_text(&scene, &library, engine, prop)
        };
        self.jobs.spawn(&format!("Writing the text for {engine}"), work, move |bench, (text, warnings)| {
            bench.context.copy_text(text);
            bench.carry_out(vec![exports::announcement(format!("Copied for {engine}"), &warnings)]);
            Ok(())
        });
    }

    fn add_to_suite(&mut self, suite: &Path, options: &ShotOptions) -> Result<()> {
        // The window goes on taking edits while the system's file dialog is open.
        if !self.session.is_all_on_disk() {
            let error = Error::new("a suite names a scene file, and this scene has not been saved");
            return Err(error.with_hint("save it first"));
        }
        let moment = self.player.options(&self.session.scene);
        let name = crate::tools::regress::add_shot(suite, &self.session.path, &moment, options)?;
        let command = format!("rigscope test {} --update", suite.display());
        self.status.say(format!("Added the shot {name}. `{command}` makes its reference."));
        Ok(())
    }
}

/// Does what `check --report` does. Gives what was written, in words.
fn write_review(scene: &Scene, title: &str, folder: &Path, report: Report) -> Result<(String, Vec<Warning>)> {
    let findings = audit::check_every_clip(scene, |share| report("Checking", share));
    let summary = audit::summary(&findings, scene.clips.len());
    report("Drawing the findings", 1.0);
    Review::of_check(title, &summary, scene, &findings)?.write(folder, &scene.guard())?;
    Ok((format!("{}. {summary}", reports::file_in(folder).display()), Vec::new()))
}
