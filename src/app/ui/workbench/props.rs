//! Adding props, swapping their models, and saving them to prop files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Workbench;
use crate::app::session::Report;
use crate::app::session::background::LONG_WORK;
use crate::app::ui::panel::Wanted;
use crate::base::diagnostic::Result;
use crate::base::io::FileKind;
use crate::picture::view::Subject;
use crate::scene::document::{Prop, PropFile, Socket, WhichHand};
use crate::scene::fit::edits::{self, Correction, Request};

impl Workbench {
    /// Reads a model or a prop file in the background, and then adds it at `at`.
    pub(super) fn load_prop(&mut self, path: PathBuf, at: Option<Subject>) {
        let model = match PropFile::is_prop_file(&path).then(|| PropFile::open(&path)) {
            Some(Ok(file)) => file.description.model,
            Some(Err(error)) => return self.report(Err(error)),
            None => path.clone(),
        };
        let scene = self.scene();
        self.with_model(model, move |bench, _| {
            // The selection counts only in the scene where it was made.
            let is_same_scene = Arc::ptr_eq(&scene, &bench.session.scene);
            bench.add_prop(&path, at.filter(|_| is_same_scene));
        });
    }

    /// Fits a prop whose model is loaded: at `at`, or else to the hand that it belongs in.
    pub(super) fn add_prop(&mut self, path: &Path, at: Option<Subject>) {
        let scene = self.scene();
        if scene.clip_ids().all(|clip| scene.is_retargeted_already(clip)) {
            return self.add_prop_at_once(path, at);
        }
        // A fit may look at every clip. A rehearsal leaves those that it needs retargeted.
        let path = path.to_owned();
        let request = Request::new(&path);
        let mut draft = self.draft.clone();
        let mut library = self.session.library.clone();
        let rehearse = move |_: Report| Ok(LONG_WORK.run(|| edits::add(&mut draft, request, &mut library).is_ok()));
        self.jobs.spawn("Fitting", rehearse, move |bench, _| {
            let at = at.filter(|_| scene.document == bench.session.scene.document);
            bench.add_prop_at_once(&path, at);
            Ok(())
        });
    }

    fn add_prop_at_once(&mut self, path: &Path, at: Option<Subject>) {
        let scene = self.scene();
        let anatomy = scene.anatomy();
        let mut request = Request::new(path);
        let mut bare_bone = None;
        match at {
            Some(Subject::Socket(socket)) => request.socket = Some(scene.sockets[socket].name.clone()),
            Some(Subject::Bone(bone)) => match anatomy.hand_of(scene.asset(), bone) {
                Some(hand) => request.hand = Some(WhichHand::on(hand.side)),
                None => bare_bone = Some(bone),
            },
            _ if anatomy.hands.is_empty() => bare_bone = anatomy.trunk.hips.or(scene.asset().order.first().copied()),
            _ => {}
        }
        if let Some(bone) = bare_bone {
            // A helmet on a head or a saddle on a back is placed as it was modelled.
            let label = scene.asset().label(bone);
            let socket = edits::add_socket(&scene, &mut self.draft, Socket::on(label));
            let prop = if PropFile::is_prop_file(path) {
                Prop { socket, ..Prop::using(path) }
            } else {
                Prop::new(path, socket)
            };
            let name = self.draft.add_prop(prop);
            self.status.say(format!("Attached {name} to {label}"));
            self.wanted = Some(Wanted::Prop(name));
            return;
        }
        match edits::add(&mut self.draft, request, &mut self.session.library) {
            Ok(fit) => {
                let was_equipped =
                    |name: &&String| scene.outfit.document.props.get(*name).is_some_and(Prop::is_equipped);
                let put_away = self.draft.props.iter().filter(|(_, prop)| !prop.is_equipped()).map(|(name, _)| name);
                let mut fitted = format!("Fitted {} as {} of {:.2} m", fit.name, fit.kind.noun(), fit.length);
                for name in put_away.filter(was_equipped) {
                    fitted += &format!(", in place of {name}");
                }
                match fit.doubt {
                    Some(doubt) => self.status.warn(format!("{fitted}, but {doubt}")),
                    None => self.status.say(fitted),
                }
                self.wanted = Some(Wanted::Prop(fit.name));
            }
            Err(error) => self.report(Err(error)),
        }
    }

    /// Gives a prop another model, which is loaded, and fits it anew.
    pub(super) fn swap_prop(&mut self, name: &str, model: &Path) {
        let scene = self.scene();
        let swapped = scene.prop_named(name).and_then(|prop| {
            let geometry = self.session.library.prop_geometry(model)?;
            edits::correct(&scene, &mut self.draft, prop, Correction::Model(geometry))
        });
        self.report(swapped);
    }

    /// Writes how a prop is held to a prop file, which the scene then uses.
    pub(super) fn save_prop(&mut self, name: &str, path: &Path) -> Result<()> {
        let scene = self.scene();
        let mut draft = self.draft.clone();
        let description = edits::use_prop_file(&scene, &mut draft, scene.prop_named(name)?, path)?;
        // It is read afresh, so that a comment that was typed a moment ago is kept. What is no prop file is left alone.
        let original = path.exists().then(|| PropFile::open(path)).transpose()?;
        let text = PropFile::render(&description, path, original.as_ref())?;
        scene.guard().except(path).write(path, FileKind::KNOWN, text.as_bytes())?;
        self.session.library.forget(|known| known == path);
        self.session.library.prop_file(path)?;
        self.status.say(format!("Wrote {}", path.display()));
        if draft == self.draft {
            self.change(crate::app::session::Session::refresh);
        } else {
            self.draft = draft;
        }
        Ok(())
    }

    /// A prop in a hand is framed on that hand, where the work is.
    pub(super) fn frame_selection(&mut self) {
        let scene = self.scene();
        let subject = match self.look.subject {
            Some(Subject::Prop(prop))
                if scene.fitter().side_of(&scene.outfit.document, &scene.written(prop).socket).is_some() =>
            {
                Some(Subject::Socket(scene.props[prop].socket))
            }
            subject => subject,
        };
        self.viewport.frame(subject);
    }
}
