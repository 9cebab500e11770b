//! Turning the draft into edits, and keeping the selection and the playhead in place when the scene changes.

use std::sync::Arc;

use super::{Quitting, Workbench};
use crate::app::session::{Gesture, Session};
use crate::app::ui::dialogs::Dialog;
use crate::app::ui::modes::Picking;
use crate::app::ui::pages::Inspect;
use crate::app::ui::panel::Wanted;
use crate::base::diagnostic::Result;
use crate::picture::view::Subject;
use crate::scene::{ClipId, Scene};

impl Workbench {
    pub(in crate::app::ui) fn scene(&self) -> Arc<Scene> {
        self.session.scene.clone()
    }

    /// Shows an error, if there is one.
    pub(super) fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.dialog = Some(Dialog::Failure(error));
            self.quitting = Quitting::No;
            self.session.renew_recovery();
        }
    }

    pub(in crate::app::ui) fn select(&mut self, subject: Option<Subject>) {
        // With the command key, a bone joins those that are selected.
        match (self.look.subject, subject) {
            (Some(Subject::Bone(before)), Some(Subject::Bone(bone)))
                if self.context.input(|input| input.modifiers.command) =>
            {
                self.more_bones.push(before);
                self.more_bones.retain(|&other| other != bone);
            }
            _ => self.more_bones.clear(),
        }
        self.look.subject = subject;
        self.viewport.gizmo.part = Default::default();
        self.viewport.vertex = None;
        if self.viewport.picking.take() == Some(Picking::Bone)
            && let Some(Subject::Bone(bone)) = subject
        {
            self.lend(|panels, view, edits| panels.pages.open_mut().bone_picked(view, edits, bone));
        }
        if subject.is_some() && !self.panels.pages.open().uses_selection() {
            self.panels.pages.turn_to::<Inspect>();
        }
        self.panels.outliner.reveal(subject, self.panels.pages.workspace());
    }

    /// What the user is in the middle of, if anything.
    fn gesture(&self) -> Option<Gesture> {
        let focused = self.context.memory(|memory| memory.focused());
        if let Some(field) = focused.filter(|_| self.context.egui_wants_keyboard_input()) {
            return Some(Gesture::Typing(field.value()));
        }
        self.context.input(|input| {
            let holds_button = input.pointer.any_down() || input.pointer.any_released();
            let holds_key = !input.keys_down.is_empty() && !input.modifiers.command;
            (holds_button || holds_key).then_some(Gesture::Holding)
        })
    }

    pub(super) fn commit_draft(&mut self) {
        let gesture = self.gesture();
        if self.draft != *self.session.document() {
            let mut draft = std::mem::replace(&mut self.draft, self.session.document().clone());
            draft.keep_wielding(&self.draft);
            match self.session.plan_edit(&draft) {
                Some(reload) => self.load("Loading", reload),
                None => self.change(|session| session.edit(&draft, gesture)),
            }
        }
        let is_over = match gesture {
            None => true,
            Some(Gesture::Holding) => self.context.input(|input| input.pointer.any_released()),
            Some(Gesture::Typing(_)) => false,
        };
        let kept = match self.session.recovery_due_in() {
            _ if is_over => self.session.end_gesture(),
            Some(wait) if wait.is_zero() => self.session.keep_recovery(),
            Some(wait) => return self.context.request_repaint_after(wait),
            None => return,
        };
        if let Err(error) = kept {
            self.status.warn(format!("No copy of your edits could be kept: {}", error.message()));
        }
    }

    /// Does something to the session, and then finds again, by name, what was selected and playing.
    pub(super) fn change(&mut self, act: impl FnOnce(&mut Session) -> Result<()>) {
        let old = self.scene();
        let outcome = act(&mut self.session);
        let scene = self.scene();
        self.draft = scene.document.clone();
        self.player.carry_over(&old, &scene);
        self.look.subject = self.look.subject.and_then(|subject| find_again(subject, &old, &scene));
        if !Arc::ptr_eq(old.model(), scene.model()) {
            self.look.bends.clear();
            self.more_bones.clear();
        }
        match self.wanted.take() {
            Some(Wanted::Socket(name)) => self.select(scene.socket_named(&name).ok().map(Subject::Socket)),
            Some(Wanted::Prop(name)) => self.select(scene.prop_named(&name).ok().map(Subject::Prop)),
            Some(Wanted::ClipsOf(path)) => {
                let is_of_file = |&clip: &ClipId| {
                    scene.clips[clip].origin.added_file().is_some_and(|file| file.path().starts_with(&path))
                };
                if let Some(clip) = scene.clip_ids().filter(is_of_file).min_by_key(|&clip| !scene.clips[clip].moves()) {
                    self.player.play(Some(clip));
                    self.player.is_playing = true;
                }
            }
            Some(Wanted::Clip(name)) => {
                if let Ok(clip) = scene.clip_named(&name) {
                    self.player.play(Some(clip));
                }
            }
            Some(Wanted::NewCut(name)) => {
                if let Ok(clip) = scene.clip_named(&name) {
                    self.player.play(Some(clip));
                    self.player.is_playing = true;
                }
            }
            None => {}
        }
        self.pose();
        // An edit calls off a quit that is waiting for an export.
        if scene.document != old.document {
            self.quitting = Quitting::No;
        }
        self.context.request_repaint();
        self.report(outcome);
    }
}

fn find_again(subject: Subject, old: &Scene, new: &Scene) -> Option<Subject> {
    let name = subject.name(old);
    match subject {
        Subject::Bone(_) if Arc::ptr_eq(old.model(), new.model()) => Some(subject),
        Subject::Bone(_) => new.asset().find_node(name).ok().map(Subject::Bone),
        Subject::Socket(_) => new.socket_named(name).ok().map(Subject::Socket),
        Subject::Prop(_) => new.prop_named(name).ok().map(Subject::Prop),
    }
}
