//! The workbench: it lays the panels out, lends each a view of the rest, and carries out what they ask for.

mod editing;
mod exporting;
mod files;
mod jobs;
mod opening;
mod props;
mod requests;

use std::path::PathBuf;
use std::time::Duration;

use egui::{CentralPanel, Frame, Margin, Panel, Theme, Ui};

use self::jobs::Jobs;
use super::clips::ClipList;
use super::dialogs::Dialog;
use super::outliner::Outliner;
use super::pages::Pages;
use super::panel::{Edits, View, Wanted};
use super::player::Player;
use super::status::Status;
use super::timeline::Timeline;
use super::viewport::Viewport;
use super::{menu, stances, theme, toolbar, transport, welcome, widgets};
use crate::app::session::settings::Settings;
use crate::app::session::{Session, desktop};
use crate::base::diagnostic::Result;
use crate::picture::render::Gpu;
use crate::picture::view::{Highlight, Look, Overlay};
use crate::scene::document::Document;

/// The most of the window's width that a side panel can take.
const WIDEST_SHARE: f32 = 0.4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quitting {
    No,
    AfterExports,
    Now,
}

/// The panels that have a state of their own.
#[derive(Default)]
pub(super) struct Panels {
    clips: ClipList,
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
    pub viewport: Viewport,
    pub(super) panels: Panels,
    pub(super) status: Status,
    dialog: Option<Dialog>,
    /// Whether the card for a first start is shown.
    welcomes: bool,
    jobs: Jobs,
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
            look: Look { quality: settings.quality, ..Look::default() },
            viewport: Viewport::default(),
            panels: Panels::default(),
            status: Status::default(),
            dialog: None,
            welcomes: false,
            jobs: Jobs::default(),
            quitting: Quitting::No,
            home,
            settings,
            session,
        };
        bench.set_light_theme(bench.settings.light_theme);
        Ok(bench)
    }

    /// Says which textures the viewport is drawn into, and what draws it.
    pub fn connect(&mut self, pictures: [egui::TextureId; 2], gpu: &Gpu) {
        self.viewport.connect(pictures);
        self.status.adapter = gpu.name();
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

        let widest = ui.available_width() * WIDEST_SHARE;
        self.settings.window = ui.max_rect().size().into();
        Panel::top("menu").frame(padded(6, 3)).show(ui, |ui| self.lend(|_, view, edits| menu::bar(view, edits, ui)));
        Panel::bottom("status").frame(padded(10, 2)).show(ui, |ui| {
            let clip = self.player.moment(&self.session.scene).clip_id();
            self.status.show(&self.session, clip, &self.look, self.jobs.progress(), ui);
        });
        Panel::bottom("time").frame(padded(10, 6)).show(ui, |ui| {
            self.lend(|_, view, edits| transport::bar(view, edits, ui));
            self.lend(|panels, view, edits| panels.timeline.show(view, edits, &panels.pages, ui));
        });
        let left = Panel::left("browse")
            .frame(Frame::NONE)
            .default_size(self.settings.left_panel)
            .size_range(170.0..=widest.max(170.0))
            .show(ui, |ui| widgets::confined(ui, |ui| self.show_lists(ui)));
        self.settings.left_panel = left.response.rect.width();
        let right = Panel::right("edit")
            .frame(padded(10, 6))
            .default_size(self.settings.right_panel)
            .size_range(300.0..=widest.max(300.0))
            .show(ui, |ui| {
                widgets::confined(ui, |ui| self.lend(|panels, view, edits| panels.pages.show(view, edits, ui)))
            });
        self.settings.right_panel = right.response.rect.width();
        Panel::top("tools").frame(padded(8, 5)).show(ui, |ui| {
            self.lend(|_, view, edits| toolbar::show(view, edits, ui));
        });
        CentralPanel::no_frame().show(ui, |ui| self.show_viewport(ui));
        self.show_welcome(ui);
        self.show_dialog(ui);
        self.commit_draft();
        self.retarget_awaited_clip();
        self.hide_covered_skin();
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

    fn show_lists(&mut self, ui: &mut Ui) {
        let tallest = (ui.available_height() - 110.0).max(90.0);
        let top = Panel::top("clips")
            .frame(padded(8, 6))
            .resizable(true)
            .default_size(self.settings.clip_list)
            .size_range(90.0..=tallest)
            .show(ui, |ui| {
                widgets::confined(ui, |ui| self.lend(|panels, view, edits| panels.clips.show(view, edits, ui)))
            });
        self.settings.clip_list = top.response.rect.height();
        CentralPanel::no_frame().frame(padded(8, 6)).show(ui, |ui| {
            self.lend(|panels, view, edits| panels.outliner.show(view, edits, ui));
        });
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
            Some("Drop a character to open it, a prop to attach it, or clips or definitions to add them".to_owned())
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

    /// The card goes with the first edit, as its work is then done.
    fn show_welcome(&mut self, ui: &Ui) {
        self.welcomes &= !self.session.is_modified();
        if let Some(viewport) = self.viewport.rect.filter(|_| self.welcomes) {
            self.welcomes = !self.lend(|_, view, edits| welcome::show(view, edits, viewport, ui));
        }
    }

    fn show_dialog(&mut self, ui: &Ui) {
        if self.dialog.is_none() && self.session.has_recovered_edits() && self.is_idle() {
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

fn padded(x: i8, y: i8) -> Frame {
    Frame::NONE.inner_margin(Margin::symmetric(x, y))
}
