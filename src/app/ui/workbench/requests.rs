//! Carrying out what panels and keys ask for.

use std::any::Any;

use egui::{Key, Ui};
use glam::Vec3;

use super::Workbench;
use crate::app::session::Session;
use crate::app::ui::actions::{self, Action};
use crate::app::ui::comparison::Legend;
use crate::app::ui::dialogs::Dialog;
use crate::app::ui::pages::{self, Inspect};
use crate::app::ui::panel::Request;
use crate::app::ui::purpose::Purpose;
use crate::app::ui::workspace::Workspace;
use crate::app::ui::{nudging, widgets};
use crate::picture::view::{NamedView, Overlay, Subject};

/// How far above the front the camera goes to show a pose beside its mirror image, as a slope.
const SIDE_BY_SIDE_RISE: f32 = 0.2;

impl Workbench {
    pub(super) fn carry_out(&mut self, requests: Vec<Request>) {
        for request in requests {
            match request {
                Request::Perform(action) => self.perform(action),
                Request::Cue(cue) => self.player.follow(&self.session.scene, cue),
                Request::Select(subject) => self.select(subject),
                Request::Inspect(subject) => {
                    self.panels.pages.turn_to::<Inspect>();
                    self.select(subject);
                }
                Request::SelectVertex { subject, vertex } => {
                    self.select(Some(subject));
                    self.viewport.vertex = Some(vertex);
                }
                Request::Want(wanted) => self.wanted = Some(wanted),
                Request::Pick(picking) => self.viewport.picking = picking,
                Request::Bend(bend) => {
                    self.look.bends.retain(|other| other.bone != bend.bone);
                    self.look.bends.push(bend);
                }
                Request::Grab(part) => self.viewport.gizmo.part = part,
                Request::Keying(keying) => self.viewport.gizmo.keying = keying,
                Request::Compare { title, scene } => self.compare(scene, Legend::of_state(title)),
                Request::CompareWith { title, document } => self.compare_with_state(title, *document),
                Request::Favourite(key) => self.settings.toggle_favourite(key, &self.home),
                Request::CopyFor { engine, prop } => self.copy_for(engine, prop),
                Request::FirstPerson(is_on) => {
                    self.look.first_person = is_on;
                    self.look.split = false;
                }
                Request::Light(source) => self.open_light(source),
                Request::TurnLight(degrees) => self.look.light_turn = degrees,
                Request::File(request) => self.handle_file(request),
                Request::Say(text) => self.status.say(text),
                Request::Warn(text) => self.status.warn(text),
                Request::Fail(error) => self.report(Err(error)),
                Request::Run { label, work } => self.jobs.spawn(&label, work, |_, ()| Ok(())),
            }
        }
    }

    fn perform(&mut self, action: Action) {
        let scene = self.scene();
        match action {
            Action::Open => self.browse(Purpose::Open),
            Action::Attach => self.browse(Purpose::Attach(None)),
            Action::AddClips => self.browse(Purpose::AddClips),
            Action::Wear => self.browse(Purpose::Wear),
            Action::AddFolder => self.browse(Purpose::AddFolder),
            Action::Enter(workspace) => self.enter(workspace),
            Action::SearchClips => self.panels.clips.start_searching(),
            Action::Favourite => self.lend(|panels, view, edits| panels.clips.star(view, edits)),
            Action::ListClips(is_list) => self.settings.lists_clips = is_list,
            Action::Curves => self.curves[self.panels.pages.workspace() as usize] = Some(!self.shows_curves()),
            Action::Overlaid(is_overlaid) => self.lay_compared(is_overlaid),
            Action::StopComparing => self.stop_comparing(),
            Action::Reload => self.reload(self.session.sources()),
            Action::Save => self.save(None),
            Action::SaveAs => self.browse(Purpose::SaveScene(None)),
            Action::Quit => self.ask_to_quit(),
            Action::Undo => {
                self.status.say("Undid the last change");
                self.change(Session::undo);
            }
            Action::Redo => {
                self.status.say("Made the change again");
                self.change(Session::redo);
            }
            Action::Remove => self.lend(|_, view, edits| pages::remove_selection(view, edits)),
            Action::Play => self.player.toggle(&scene),
            Action::Step { forwards } => self.player.step(&scene, forwards),
            Action::Jump(end) => self.player.seek(&scene, end.of(self.player.span(&scene))),
            Action::RangeEnd(end) => self.player.end_range_here(&scene, end),
            Action::Clip { next } => self.lend(|panels, view, edits| panels.clips.step(view, edits, next)),
            Action::Mirror => self.player.chosen.mirror ^= true,
            Action::SideBySide => {
                self.look.beside_mirror ^= true;
                if self.look.beside_mirror {
                    self.viewport.look_from(NamedView::Front.of(&scene) + SIDE_BY_SIDE_RISE * Vec3::Y);
                }
                self.viewport.frame(None);
            }
            Action::Tool(tool) => self.viewport.gizmo.tool = tool,
            Action::WorldAxes => self.viewport.gizmo.is_global ^= true,
            Action::Snap => self.viewport.gizmo.snaps ^= true,
            Action::Show(overlay) => {
                widgets::flip(&mut self.look.overlays, overlay);
                if overlay == Overlay::Source {
                    self.viewport.frame(None);
                }
            }
            Action::Shade(shading) => self.look.shading = shading,
            Action::Quality(quality) => {
                self.look.quality = quality;
                self.chosen_quality = Some(quality);
                self.settings.chosen_quality = Some(quality);
            }
            Action::Theme { light } => self.set_light_theme(light),
            Action::View(side) if side.is_first_person() => {
                self.look.first_person = !self.look.split;
                self.look.fov = None;
                self.look.down_sights = side == NamedView::Sights;
            }
            Action::View(side) => {
                self.look.first_person = false;
                self.viewport.look_from(side.of(&scene));
                if self.look.shows(Overlay::Source) {
                    self.viewport.frame(None);
                }
            }
            Action::SplitView => {
                self.look.split ^= true;
                self.look.compare_beside = false;
                self.look.first_person = false;
                self.viewport.frame(None);
            }
            Action::Orthographic => self.viewport.camera.orthographic ^= true,
            Action::Follow(follow) => self.viewport.set_follow(follow, self.look.subject),
            Action::FrameAll => self.viewport.frame(None),
            Action::FrameSelection => self.frame_selection(),
            Action::Help => self.dialog = Some(Dialog::Help),
        }
    }

    /// The Weapons workspace starts on the prop that is held, and its handles go when it is left.
    fn enter(&mut self, workspace: Workspace) {
        if workspace != self.panels.pages.workspace() && matches!(self.look.subject, Some(Subject::Prop(_))) {
            self.select(None);
        }
        self.panels.pages.enter(workspace);
        self.panels.outliner.reveal(self.look.subject, workspace);
        self.context.request_repaint();
        let scene = self.scene();
        let held = scene.prop_ids().find(|&prop| scene.written(prop).is_equipped());
        let is_inspecting = (self.panels.pages.open() as &dyn Any).is::<Inspect>();
        if is_inspecting && self.look.subject.is_none() {
            self.select(held.map(Subject::Prop));
        }
    }

    pub(super) fn read_keys(&mut self, ui: &Ui) {
        let context = ui.ctx();
        if self.dialog.is_some() {
            return;
        }
        let is_for_a_widget = context.text_edit_focused() || egui::Popup::is_any_open(context);
        if !is_for_a_widget && context.input(|input| input.key_pressed(Key::Escape)) {
            self.escape();
        }
        if !actions::has_focus(context) {
            self.lend(|_, view, edits| nudging::nudge(view, edits, ui));
        }
        for action in actions::pressed(context) {
            self.lend(|_, view, edits| {
                if action.is_possible(view) {
                    edits.perform(action);
                }
            });
        }
    }

    /// Backs out of one thing: a drag, or else picking, or else the bends, or else the selection.
    fn escape(&mut self) {
        if self.context.input(|input| input.pointer.any_down()) {
            self.context.stop_dragging();
            self.viewport.gizmo.cancel();
            self.look.bends.clear();
            self.change(Session::cancel_gesture);
        } else if self.viewport.picking.is_some() {
            self.viewport.picking = None;
        } else if !self.look.bends.is_empty() {
            self.look.bends.clear();
        } else {
            self.select(None);
        }
    }
}
