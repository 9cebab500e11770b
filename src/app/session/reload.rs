//! Loading again while a scene is open: because files changed, or because an edit names new ones.

use std::path::PathBuf;
use std::sync::Arc;

use super::combine::combine;
use super::recovery::Recovered;
use super::{Changes, Loaded, Pace, Report, Session, named_files};
use crate::base::diagnostic::Result;
use crate::base::io::paths;
use crate::picture::options::SceneOptions;
use crate::scene::document::{Document, SceneFile};
use crate::scene::{Library, Scene, Source};

enum Cause {
    /// These models, textures or definitions changed, and perhaps the scene file too.
    FilesChanged { files: Vec<PathBuf>, rereads_scene: bool },
    /// The user gives up their edits for what the scene file says.
    TakingTheirs,
    /// This document names files that are not loaded yet.
    Edit(Box<Document>),
    /// The user takes back edits from before a crash, which give this document.
    Restoring { recovered: Box<Recovered>, document: Box<Document> },
}

/// Loading that is yet to be done. It has its own copy of all that it needs, so it can run on another thread.
pub(crate) struct Reload {
    cause: Cause,
    before: Arc<Scene>,
    path: PathBuf,
    options: SceneOptions,
    library: Library,
}

/// What a [`Reload`] gave, for [`Session::take_over`].
pub(crate) struct Reloaded {
    reload: Reload,
    loaded: Loaded,
}

/// What is to be done about changed files.
pub(crate) struct Response {
    /// `None` if nothing needs loading.
    pub reload: Option<Reload>,
    /// Whether the scene file changed under unsaved edits, which are kept.
    pub is_contested: bool,
}

impl Reload {
    pub fn run(mut self, report: Report) -> Result<Reloaded> {
        let mut library = std::mem::take(&mut self.library);
        if self.before.unread_clip_files > 0 {
            library.forget_what_clips_decide();
        }
        let reread = || self.options.open(&self.path);
        let in_memory = |document: &Document| Source { document: document.clone(), file: None };
        let loaded = match &self.cause {
            Cause::FilesChanged { files, rereads_scene } => {
                let source = if *rereads_scene { reread()? } else { in_memory(&self.before.document) };
                Loaded::again(&self.before, source, library, files, report)?
            }
            Cause::TakingTheirs => Loaded::new(reread()?, library, Pace::AtOnce, report)?,
            Cause::Edit(document) => {
                Loaded::new(in_memory(document), library, Pace::Gradually, report)?.unless_worse_than(&self.before)?
            }
            // A file that they name and that has gone is a problem of the scene, and no reason to lose the rest.
            Cause::Restoring { document, .. } => Loaded::new(in_memory(document), library, Pace::AtOnce, report)?,
        };
        Ok(Reloaded { reload: self, loaded })
    }
}

impl Session {
    /// Which of the scene's files have changed on disk since this last said so.
    pub fn take_changes(&mut self) -> Changes {
        self.watcher.take_changes()
    }

    /// Plans to load these files again. The scene file is read again only if no edit would be lost.
    pub fn respond_to(&self, mut changed: Vec<PathBuf>) -> Response {
        let own = self.own_file().map(|file| paths::settled(&file.path));
        let scene_changed = own.as_ref().is_some_and(|own| changed.contains(own)) && self.changed_on_disk();
        changed.retain(|path| Some(path) != own.as_ref());
        let rereads_scene = scene_changed && !self.is_modified();
        let is_needed = rereads_scene || !changed.is_empty();
        Response {
            reload: is_needed.then(|| self.plan(Cause::FilesChanged { files: changed, rereads_scene })),
            is_contested: scene_changed && !rereads_scene,
        }
    }

    /// Plans to drop the edits for what the scene file now says. Undo brings them back.
    pub fn plan_to_take_theirs(&self) -> Reload {
        self.plan(Cause::TakingTheirs)
    }

    /// Plans to bring back the edits that are on offer from before a crash.
    pub fn plan_to_restore(&mut self) -> Option<Reload> {
        let recovered = Box::new(self.recovery.take_found()?);
        let document = Box::new(recovered.applied_to(self).document);
        Some(self.plan(Cause::Restoring { recovered, document }))
    }

    /// Plans an edit that has to wait for files to load. `None` if it names no new ones, and can be made at once.
    pub fn plan_edit(&self, document: &Document) -> Option<Reload> {
        let current = named_files(self.document());
        let is_new = |path: &PathBuf| !self.library.has(path) && !current.contains(path);
        named_files(document).iter().any(is_new).then(|| self.plan(Cause::Edit(Box::new(document.clone()))))
    }

    fn plan(&self, cause: Cause) -> Reload {
        Reload {
            cause,
            before: self.scene.clone(),
            path: self.path.clone(),
            options: self.options.clone(),
            library: self.library.clone(),
        }
    }

    /// Whether something else was opened while this was loading, so that it is of no use.
    pub fn has_left(&self, reloaded: &Reloaded) -> bool {
        let reload = &reloaded.reload;
        match reload.cause {
            Cause::Edit(_) => !Arc::ptr_eq(&reload.before.character.model, &self.scene.character.model),
            Cause::FilesChanged { .. } | Cause::TakingTheirs | Cause::Restoring { .. } => reload.path != self.path,
        }
    }

    /// Shows what was loaded. A change of the document becomes a step of the history.
    pub fn take_over(&mut self, reloaded: Reloaded) -> Result<()> {
        if self.has_left(&reloaded) {
            return Ok(());
        }
        let Loaded { scene, library, file, textures } = reloaded.loaded;
        let earlier = std::mem::replace(&mut self.library, library);
        // More clips may have been read in the meantime, and props fitted to them all.
        if matches!(reloaded.reload.cause, Cause::Edit(_)) && reloaded.reload.before.unread_clip_files > 0 {
            self.library.take_clip_files_of(&earlier);
            if !self.is_filling() {
                self.library.take_fits_of(&earlier);
            }
        }
        self.textures.extend(textures);
        match (reloaded.reload.cause, file) {
            (Cause::Edit(_), _) => self.edit_late(&reloaded.reload.before.document, &scene.document),
            (Cause::Restoring { recovered, .. }, _) => self.restore(*recovered),
            (Cause::TakingTheirs, Some(file)) => self.adopt(file, &scene.document),
            // The user may have gone on editing in the meantime.
            (Cause::FilesChanged { .. }, Some(file)) if !self.is_modified() => self.adopt(file, &scene.document),
            _ => self.refresh(),
        }?;
        // A folder of clips may have brought new files.
        self.watch_sources();
        Ok(())
    }

    /// Makes an edit of `before` that had to wait, and keeps what else has changed in the meantime.
    fn edit_late(&mut self, before: &Document, edited: &Document) -> Result<()> {
        if before == self.document() {
            return self.edit(edited, None);
        }
        let combined = combine(Some(before), edited, self.document(), &self.path);
        self.edit(&combined.document, None)
    }

    /// Replaces the document by what a scene file now says. The edits so far can be had back by undoing.
    fn adopt(&mut self, file: SceneFile, document: &Document) -> Result<()> {
        let before = self.document().clone();
        self.show(document)?;
        if before != *document {
            self.history.record(before, None);
        }
        self.file = Some(file);
        self.saved = document.clone();
        self.overrules_file = false;
        Ok(())
    }
}
