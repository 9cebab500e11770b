//! Opening a scene, leaving it, saving it and reloading it: the session's work, with the questions that it raises.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use super::{Panels, Quitting, Workbench};
use crate::app::session::{Loaded, Pace, Reload, Reloaded, Report, SaveTarget};
use crate::app::ui::comparison::Legend;
use crate::app::ui::dialogs::Dialog;
use crate::app::ui::panel::Leaving;
use crate::app::ui::purpose::Purpose;
use crate::app::ui::{Start, pages, theme};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::paths;
use crate::picture::view::{Look, Overlay, Subject};
use crate::scene::Moment;

/// A start whose files are loaded and whose options are known to be good.
struct Opened {
    start: Start,
    loaded: Loaded,
    moment: Moment,
    look: Look,
}

impl Start {
    /// An option that fails with the first few files of clips may name a clip of the others.
    fn load(self, report: Report) -> Result<Opened> {
        self.clone().load_at(Pace::Gradually, report).or_else(|_| self.load_at(Pace::AtOnce, report))
    }

    fn load_at(self, pace: Pace, report: Report) -> Result<Opened> {
        let loaded = Loaded::open(&self.file, &self.scene, pace, report)?;
        let scene = &loaded.scene;
        self.look.camera(scene, 1.0, Vec::new)?;
        if let Some(name) = &self.look.focus {
            Subject::find(scene, name)?;
        }
        let mut look = self.look.look(scene)?;
        let is_open = self.look.view.is_none() && self.look.eye.is_none() && self.look.focus.is_none() && !look.split;
        look.first_person |= is_open && scene.is_first_person() && scene.viewpoint().is_some();
        look.compare_beside = look.compare.is_some() && !look.split;
        Ok(Opened { moment: self.moment.chosen(scene)?, look, loaded, start: self })
    }
}

impl Workbench {
    /// Starts loading. The receiver hears whether the file and the options were good.
    pub fn start(&mut self, start: Start) -> Receiver<Result<()>> {
        let (sender, receiver) = channel();
        let label = format!("Opening {}", paths::stem(&start.file));
        let load = move |report: Report| {
            let opened = start.load(report);
            _ = sender.send(opened.as_ref().map(drop).map_err(Error::clone));
            opened
        };
        self.jobs.spawn(&label, load, |bench, opened| {
            bench.show_opened(opened);
            Ok(())
        });
        receiver
    }

    fn show_opened(&mut self, opened: Opened) {
        let Opened { start, loaded, moment, look } = opened;
        self.session.open(start.file, start.scene, loaded);
        self.draft = self.session.document().clone();
        self.wanted = None;
        self.chosen_quality = start.look.quality.or(self.chosen_quality);
        self.look = Look {
            quality: self.chosen_quality.unwrap_or(self.usual_quality),
            light: if start.look.light.is_some() { look.light.clone() } else { self.look.light.clone() },
            light_turn: if start.look.light_turn.is_some() { look.light_turn } else { self.look.light_turn },
            background: start.look.background.unwrap_or(theme::background(self.settings.light_theme)),
            ..look
        };
        self.look.overlays.extend([Overlay::Treadmill, Overlay::Buried]);
        self.player.start(&self.session.scene, moment, &start.moment);
        let legend = start.look.compare.as_ref().map(|other| Legend::of_files(&self.session.path, other));
        self.viewport.start(start.look);
        self.viewport.legend = legend.unwrap_or_default();
        self.more_bones.clear();
        self.pose();
        let mut pages = std::mem::take(&mut self.panels.pages);
        pages.reset();
        let scene = &self.session.scene;
        let stays = pages.open().outlives_the_file();
        if !stays && self.look.subject.is_some() {
            pages.turn_to::<pages::Inspect>();
        } else if !stays && scene.models().any(|model| model.asset.lacks_textures()) {
            pages.turn_to::<pages::ModelPage>();
        }
        if let Some(sweep) = start.sweep
            && let Some(page) = pages.get_mut::<pages::Sweep>()
        {
            page.start(sweep);
            pages.turn_to::<pages::Sweep>();
        }
        self.panels = Panels { pages, clips: self.panels.clips.emptied(), ..Panels::default() };
        self.dialog = None;
        self.welcomes = start.welcomes;
        self.remember_file();
    }

    fn remember_file(&mut self) {
        self.settings.remember(&self.session.path);
        self.settings.store(&self.home);
    }

    pub fn ask_to_quit(&mut self) {
        self.leave(Leaving::Quit);
    }

    /// Goes on at once if nothing is unsaved, and otherwise asks.
    pub(super) fn leave(&mut self, leaving: Leaving) {
        match leaving {
            // Asked twice, it no longer waits for exports.
            Leaving::Quit if self.quitting != Quitting::No => self.quitting = Quitting::Now,
            _ if self.session.is_modified() => self.dialog = Some(Dialog::Unsaved(leaving)),
            _ => self.leave_now(leaving),
        }
    }

    pub(super) fn leave_now(&mut self, leaving: Leaving) {
        let start = match leaving {
            Leaving::Open(file) => Start { file, ..Start::default() },
            Leaving::Start(start) => *start,
            Leaving::Quit => return self.quitting = Quitting::AfterExports,
        };
        self.start(start);
    }

    /// Saves, asking for a name or about someone else's changes where needed, and then leaves if that was asked for.
    pub(super) fn save(&mut self, then: Option<Leaving>) {
        match self.session.save_target() {
            SaveTarget::Unnamed => self.browse(Purpose::SaveScene(then)),
            SaveTarget::Contested => self.dialog = Some(Dialog::Conflict(then)),
            SaveTarget::File(path) => self.save_as(&path, then),
        }
    }

    pub(super) fn save_as(&mut self, path: &Path, then: Option<Leaving>) {
        if let Err(error) = self.session.save_as(path) {
            return self.report(Err(error));
        }
        self.status.say(format!("Saved {}", path.display()));
        self.remember_file();
        if let Some(leaving) = then {
            self.leave_now(leaving);
        }
    }

    /// Runs a reload that the user asked for. Its failure is shown as an error.
    pub(super) fn load(&mut self, label: &str, reload: Reload) {
        self.jobs.spawn(
            label,
            |report| reload.run(report),
            |bench, reloaded| {
                bench.change(|session| session.take_over(reloaded));
                Ok(())
            },
        );
    }

    /// Loads changed files again. A failure is only a warning, since a file may still be being written.
    pub(super) fn reload(&mut self, changed: Vec<PathBuf>) {
        let response = self.session.respond_to(changed);
        if response.is_contested {
            self.status.warn("The scene file has changed on disk. Your edits are kept, and saving will ask.");
        }
        let Some(reload) = response.reload else { return };
        self.jobs.spawn(
            "Reloading",
            |report| Ok(reload.run(report)),
            |bench, outcome| {
                bench.show_reloaded(outcome);
                Ok(())
            },
        );
    }

    fn show_reloaded(&mut self, outcome: Result<Reloaded>) {
        match outcome {
            Ok(reloaded) if self.session.has_left(&reloaded) => {}
            Ok(reloaded) => {
                self.change(|session| session.take_over(reloaded));
                self.status.say("Reloaded");
            }
            Err(error) => {
                let reason = error.to_string();
                self.status.warn(format!("Kept the last good state. {}", reason.lines().next().unwrap_or_default()));
            }
        }
    }
}
