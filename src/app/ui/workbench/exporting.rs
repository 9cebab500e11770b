//! Writing what the Export menu offers.

use std::path::{Path, PathBuf};

use super::Workbench;
use crate::app::session::Report;
use crate::app::ui::dialogs::Dialog;
use crate::app::ui::export_kind::Export;
use crate::app::ui::exports::{self};
use crate::base::diagnostic::{Error, Result};
use crate::picture::headless::{Headless, Output};
use crate::picture::options::ShotOptions;
use crate::tools::export;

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
        let library = self.session.library.clone();
        let bends = self.look.bends.clone();
        let highlight = self.look.highlight.clone().filter(|_| export == Export::Picture);
        let finished = self.session.finished_scene();
        let work = move |report: Report| {
            let scene = finished()?;
            if let Export::Game(_, options) = export {
                let written =
                    export::write(&scene, &library, &path, &export::Request { options, ..Default::default() })?;
                return Ok((written.summary(), written.warnings));
            }
            let output = Output::new(&path)?;
            let progress = |done: usize, total: usize| report("Drawing", done as f32 / total as f32);
            let mut plan = output.plan(&scene, moment, &options)?;
            plan.0.look.bends = bends;
            plan.0.look.highlight = highlight;
            output.write(&plan, &mut Headless::new()?, progress)?;
            Ok((path.display().to_string(), Vec::new()))
        };
        let job = self.spawn("Exporting", work, move |bench, (files, warnings)| {
            bench.carry_out(vec![exports::announcement(format!("Wrote {files}"), &warnings)]);
            Ok(())
        });
        job.is_export = true;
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
