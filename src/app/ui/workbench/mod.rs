//! The workbench: it lays the panels out, lends each a view of the rest, and carries out what they ask for.

mod chores;
mod comparing;
mod editing;
mod exporting;
mod files;
mod layout;
mod opening;
mod props;
mod requests;

use std::path::PathBuf;
use std::sync::Weak;
use std::time::Duration;

use egui::{Theme, Ui};

use super::clips::ClipBrowser;
use super::dialogs::Dialog;
use super::jobs::Jobs;
use super::outliner::Outliner;
use super::pages::Pages;
use super::pane::Pane;
use super::panel::{Edits, View, Wanted};
use super::player::Player;
use super::status::Status;
use super::timeline::Timeline;
use super::viewport::Viewport;
use super::workspace::Workspace;
use super::{stances, theme};
use crate::app::session::settings::Settings;
use crate::app::session::{Session, desktop};
use crate::asset::NodeId;
use crate::base::diagnostic::Result;
use crate::picture::render::Gpu;
use crate::picture::view::{Highlight, Look, Overlay, Quality};
use crate::scene::Scene;
use crate::scene::document::Document;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quitting {
    No,
    AfterExports,
    Now,
}

/// Which of the jobs that start unasked are under way. One that has failed counts as such, and is not started again.
#[derive(Default)]
struct Chores {
    is_retargeting: bool,
    is_reading_clips: bool,
    is_hiding_skin: bool,
    /// The scene whose covered skin was last looked for.
    searched: Weak<Scene>,
}

/// The panels that have a state of their own.
#[derive(Default)]
pub(super) struct Panels {
    clips: ClipBrowser,
    outliner: Outliner,
    timeline: Timeline,
    pub pages: Pages,
}

pub(crate) struct Workbench {
    context: egui::Context,
    /// The folder for settings and unsaved edits.
    home: PathBuf,
    pub settings: Settings,
    pub session: Session,
    /// The document as the panels have changed it during this frame.
    pub(super) draft: Document,
    wanted: Option<Wanted>,
    pub(super) player: Player,
    pub look: Look,
    /// Selected together with the look's subject.
    more_bones: Vec<NodeId>,
    /// For each workspace, whether the user wants the curves there.
    curves: [Option<bool>; Workspace::ALL.len()],
    /// What a flag or the user has asked for, and what suits the adapter otherwise.
    chosen_quality: Option<Quality>,
    usual_quality: Quality,
    pub viewport: Viewport,
    pub(super) panels: Panels,
    pub(super) status: Status,
    dialog: Option<Dialog>,
    /// Whether the page for a first start is shown.
    welcomes: bool,
    jobs: Jobs<Self>,
    chores: Chores,
    quitting: Quitting,
}

impl Workbench {
    pub fn new(context: &egui::Context, home: PathBuf) -> Result<Self> {
        let settings = Settings::load(&home);
        let waker = context.clone();
        let session = Session::empty(&home, move || waker.request_repaint())?;
        theme::install(context);
        let mut bench = Self {
            context: context.clone(),
            draft: session.document().clone(),
            wanted: None,
            player: Player::default(),
            look: Look::default(),
            chosen_quality: settings.chosen_quality,
            usual_quality: Quality::default(),
            viewport: Viewport::default(),
            panels: Panels::default(),
            status: Status::default(),
            dialog: None,
            welcomes: false,
            jobs: Jobs::new(context),
            chores: Chores::default(),
            more_bones: Vec::new(),
            curves: Default::default(),
            quitting: Quitting::No,
            home,
            settings,
            session,
        };
        bench.set_light_theme(bench.settings.light_theme);
        Ok(bench)
    }

    /// Says which textures the viewport and the thumbnails are drawn into, and what draws them.
    pub fn connect(&mut self, pictures: &[egui::TextureId], gpu: &Gpu) {
        if let Some((&viewport, thumbnails)) = pictures.split_first_chunk() {
            self.viewport.connect(viewport);
            self.panels.clips.connect(thumbnails, gpu.is_software());
        }
        self.status.adapter = gpu.name();
        self.usual_quality = if gpu.is_software() { Quality::Medium } else { Quality::High };
        self.look.quality = self.chosen_quality.unwrap_or(self.usual_quality);
    }

    /// Every picture of a scene that the window has.
    pub fn panes(&mut self) -> impl Iterator<Item = &mut Pane> {
        self.viewport.panes.iter_mut().chain(self.panels.clips.panes())
    }

    /// The file, the clip and the selection, after a dot if something is unsaved.
    pub fn title(&self) -> String {
        let scene = &self.session.scene;
        let mirrored = if self.player.chosen.mirror { ", mirrored" } else { "" };
        let parts = [
            self.session.path.file_name().map(|name| name.to_string_lossy().into_owned()),
            self.player.clip(scene).map(|clip| format!("{}{mirrored}", clip.name)),
            self.look.subject.map(|subject| subject.name(scene).to_owned()),
            Some("rigscope".to_owned()),
        ];
        let title = parts.into_iter().flatten().collect::<Vec<_>>().join(" – ").replace(char::is_control, " ");
        if self.session.is_modified() { format!("• {title}") } else { title }
    }

    /// Counts a frame in which the viewport was drawn towards the frame time.
    pub fn frame_took(&mut self, time: Duration) {
        if self.viewport.was_drawn {
            self.status.count_frame(time);
        }
    }

    pub fn has_quit(&self) -> bool {
        match self.quitting {
            Quitting::No => false,
            Quitting::AfterExports => !self.jobs.is_exporting(),
            Quitting::Now => true,
        }
    }

    pub fn shut_down(&mut self) {
        if self.quitting == Quitting::No {
            // There is no window left to show a failure in.
            _ = self.session.keep_recovery();
        }
        self.settings.store(&self.home);
    }

    pub(super) fn set_light_theme(&mut self, is_light: bool) {
        self.settings.light_theme = is_light;
        self.look.background = theme::background(is_light);
        self.context.set_theme(if is_light { Theme::Light } else { Theme::Dark });
    }

    /// Lends a panel its view, and then carries out what it asked for.
    pub(super) fn lend<T>(&mut self, show: impl FnOnce(&mut Panels, &View, &mut Edits) -> T) -> T {
        let view = View {
            scene: &self.session.scene,
            frame: self.viewport.cast.lead(),
            selection: self.look.subject,
            more_bones: &self.more_bones,
            workspace: self.panels.pages.workspace(),
            shows_curves: self.shows_curves(),
            player: &self.player,
            look: &self.look,
            viewport: &self.viewport,
            session: &self.session,
            settings: &self.settings,
        };
        let mut edits = Edits { draft: &mut self.draft, requests: Vec::new() };
        let shown = show(&mut self.panels, &view, &mut edits);
        let requests = edits.requests;
        self.carry_out(requests);
        shown
    }

    /// Runs one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        self.finish_jobs();
        self.panels.pages.update();
        self.notice_files(ui);
        self.read_keys(ui);
        self.player.advance(&self.session.scene, ui);
        self.pose();
        self.lay_out(ui);
        self.show_dialog(ui);
        self.commit_draft();
        self.start_chores();
    }

    /// Poses the viewport's cast. A change of clip lets go of what was bent by hand.
    fn pose(&mut self) {
        let scene = &self.session.scene;
        let moment = self.player.moment(scene);
        let before = self.viewport.cast.lead().moment;
        if moment.clip != before.clip || moment.bind_pose != before.bind_pose {
            self.look.bends.clear();
        }
        self.viewport.cast.pose(scene, moment, &self.look);
    }

    fn show_viewport(&mut self, ui: &mut Ui) {
        self.look.highlight = self.lend(|panels, view, _| {
            let of_page = panels.pages.iter().find_map(|page| page.highlight(view));
            of_page.or_else(|| view.viewport.vertex?.position(view.scene, view.frame).map(Highlight::at))
        });
        // The panels may have changed the moment since the frame began.
        self.pose();
        let banner = self.banner(ui);
        let mut edits = Edits { draft: &mut self.draft, requests: Vec::new() };
        let elapsed = self.player.laps + self.player.chosen.time;
        self.viewport.show(&self.session.scene, &self.look, elapsed, banner, &mut edits, ui);
        let requests = edits.requests;
        self.carry_out(requests);
    }

    /// The most pressing thing to say across the top of the viewport.
    fn banner(&self, ui: &Ui) -> Option<String> {
        let scene = &self.session.scene;
        if let Some(error) = &self.viewport.failure {
            Some(error.to_string())
        } else if self.quitting != Quitting::No {
            Some("Closing when the export is written. Quit again to cut it short.".to_owned())
        } else if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            Some("Drop a character to open it, a prop to attach it, or clips or a folder to add them".to_owned())
        } else if let Some(picking) = self.viewport.picking {
            Some(picking.prompt().to_owned())
        } else if !self.look.bends.is_empty() {
            let bones: Vec<&str> = self.look.bends.iter().map(|bend| scene.asset().label(bend.bone)).collect();
            Some(format!(
                "Bent to try the weights: {}. Esc lets go. In a clip, a bend is kept as a fix.",
                bones.join(", ")
            ))
        } else if self.session.is_empty() {
            let loading = self.jobs.progress().map(|progress| progress.doing + "…");
            let hint =
                desktop::invitation("Drop a model or a scene here", "Open a model or a scene from the File menu");
            Some(loading.unwrap_or_else(|| hint.to_owned()))
        } else if self.look.shows(Overlay::Weights) && self.look.subject.is_none() {
            Some("Select a bone to see its weights".to_owned())
        } else if let Some(problem) = scene.problems.first() {
            Some(problem.error.message().to_owned())
        } else if scene.document.as_authored {
            Some("Clips play as authored, without contacts, grips, off hands and fixes. Exports do too.".to_owned())
        } else {
            stances::summary(&self.player, scene)
        }
    }

    fn show_dialog(&mut self, ui: &Ui) {
        if self.dialog.is_none() && self.session.has_recovered_edits() && (self.is_idle() || self.session.is_filling())
        {
            self.dialog = Some(Dialog::Recover);
        }
        let Some(mut dialog) = self.dialog.take() else { return };
        let is_closed = self.lend(|_, view, edits| dialog.show(view, edits, ui));
        if is_closed {
            ui.ctx().request_repaint();
        } else {
            self.dialog.get_or_insert(dialog);
        }
    }
}
