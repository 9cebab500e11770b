//! What a panel asks of the workbench.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use super::actions::Action;
use super::export_kind::Export;
use super::keying::Keying;
use super::modes::Picking;
use super::player::Cue;
use super::purpose::Purpose;
use super::start::Leaving;
use crate::app::session::Report;
use crate::base::diagnostic::{Error, Result};
use crate::picture::view::vertex::VertexId;
use crate::picture::view::{LightSource, Subject};
use crate::scene::document::Document;
use crate::scene::fit::edits::Part;
use crate::scene::{Bend, PropId, Scene};
use crate::tools::export::Engine;

/// What a panel wants changed.
pub(super) struct Edits<'a> {
    /// The document as the panels have changed it so far. When the frame ends it becomes one edit, which can be undone.
    pub draft: &'a mut Document,
    /// Carried out, in order, as soon as the panel has been shown.
    pub requests: Vec<Request>,
}

/// Something to select, or to play, as soon as the draft has become a scene that has it.
pub(super) enum Wanted {
    Socket(String),
    Prop(String),
    Clip(String),
    /// Plays, also if the player was paused.
    NewCut(String),
    /// The first clip that moves of an added file.
    ClipsOf(PathBuf),
}

type Work = Box<dyn FnOnce(Report) -> Result<()> + Send>;

/// A change to anything but the document.
pub(super) enum Request {
    Perform(Action),
    Cue(Cue),
    Select(Option<Subject>),
    /// Selects, and turns to the Inspect page whichever page is open.
    Inspect(Option<Subject>),
    SelectVertex {
        subject: Subject,
        vertex: VertexId,
    },
    Want(Wanted),
    /// Says what the next click in the viewport is for.
    Pick(Option<Picking>),
    /// Bends a bone by hand, in place of how it was bent before.
    Bend(Bend),
    /// Puts the handles on a part of the selected prop.
    Grab(Part),
    /// Says where the fixes hold that dragging a bone writes.
    Keying(Keying),
    /// Shows an earlier state of the scene with it, under a title.
    Compare {
        title: &'static str,
        scene: Arc<Scene>,
    },
    /// The same for a version of the document, which is first resolved.
    CompareWith {
        title: &'static str,
        document: Box<Document>,
    },
    /// Stars the clip with this key, or takes its star away.
    Favourite(String),
    /// Copies an engine's text for one prop, or for all.
    CopyFor {
        engine: Engine,
        prop: Option<PropId>,
    },
    FirstPerson(bool),
    Light(LightSource),
    /// To so many degrees.
    TurnLight(f32),
    File(FileRequest),
    Say(String),
    Warn(String),
    Fail(Error),
    Run {
        label: String,
        work: Work,
    },
}

pub(super) enum FileRequest {
    /// Asks the user for a file, and then uses it.
    Browse(Purpose),
    Use {
        path: PathBuf,
        purpose: Purpose,
    },
    /// Asks about unsaved edits first.
    Leave(Leaving),
    LeaveUnsaved(Leaving),
    Save {
        then: Option<Leaving>,
    },
    TakeTheirs,
    Restore,
    DiscardRecovered,
    /// Writes an export, over whatever is there.
    Export {
        export: Export,
        path: PathBuf,
    },
    /// Changes the line of a definitions file that has the name `old`.
    Redefine {
        path: PathBuf,
        old: String,
        name: String,
        frames: [f64; 2],
    },
}

/// The result of work that a panel has started, once there is one.
pub(super) struct Task<T>(Receiver<T>);

impl<T> Task<T> {
    /// Gives the result once. Work that fails gives none: the workbench shows its error.
    pub fn take(&self) -> Option<T> {
        self.0.try_recv().ok()
    }
}

impl Edits<'_> {
    pub fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn perform(&mut self, action: Action) {
        self.ask(Request::Perform(action));
    }

    pub fn cue(&mut self, cue: Cue) {
        self.ask(Request::Cue(cue));
    }

    pub fn select(&mut self, subject: Subject) {
        self.ask(Request::Select(Some(subject)));
    }

    pub fn want(&mut self, wanted: Wanted) {
        self.ask(Request::Want(wanted));
    }

    pub fn file(&mut self, request: FileRequest) {
        self.ask(Request::File(request));
    }

    pub fn browse(&mut self, purpose: Purpose) {
        self.file(FileRequest::Browse(purpose));
    }

    /// Shows a message in the status bar for a while.
    pub fn say(&mut self, text: impl Into<String>) {
        self.ask(Request::Say(text.into()));
    }

    /// Shows a warning in the status bar until the next message.
    pub fn warn(&mut self, text: impl Into<String>) {
        self.ask(Request::Warn(text.into()));
    }

    /// Runs `work` on another thread, with its progress in the status bar.
    pub fn start<T: Send + 'static>(
        &mut self,
        label: &str,
        work: impl FnOnce(Report) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        let (sender, receiver) = channel();
        let work = move |report: Report| {
            // The panel may have lost interest in the meantime.
            _ = sender.send(work(report)?);
            Ok(())
        };
        self.ask(Request::Run { label: label.to_owned(), work: Box::new(work) });
        Task(receiver)
    }
}
