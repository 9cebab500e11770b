//! A scene that is being edited: its history, its file, and what happens when files change underneath it.
//!
//! Nothing here knows of the window. Slow work is handed out as a [`Reload`], to be run on any thread.

pub(crate) mod background;
mod combine;
mod definitions;
pub(crate) mod desktop;
mod filling;
mod history;
mod load;
mod recovery;
mod reload;
mod save;
pub(crate) mod settings;
#[cfg(test)]
mod tests;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::history::Gesture;
use self::history::History;
use self::load::without_early_problems;
pub(crate) use self::load::{Loaded, Pace, Report};
use self::recovery::Recovery;
pub(crate) use self::reload::{Reload, Reloaded};
pub(crate) use self::save::SaveTarget;
pub(crate) use self::watch::Changes;
use self::watch::Watcher;
use crate::anim::model::Model;
use crate::asset::{Asset, Parts};
use crate::base::diagnostic::Result;
use crate::base::io::{demo, paths};
use crate::picture::options::SceneOptions;
use crate::picture::render::DecodedTextures;
use crate::scene::document::{Document, SceneFile};
use crate::scene::{Library, Scene};

/// A scene with all its clips, and its covered skin hidden.
pub(crate) struct Finished {
    pub scene: Arc<Scene>,
    pub library: Library,
}

pub(crate) struct Session {
    pub scene: Arc<Scene>,
    /// The model or scene that was opened, or last saved.
    pub path: PathBuf,
    pub library: Library,
    file: Option<SceneFile>,
    /// The flags that it was opened with, which a reload applies again.
    options: SceneOptions,
    /// The document as it was opened or last saved.
    saved: Document,
    /// Whether restored edits replace something that was changed in the scene file after they were made.
    overrules_file: bool,
    history: History,
    recovery: Recovery,
    watcher: Watcher,
    /// The files that the document named when the watcher was last told.
    watched: Vec<PathBuf>,
    /// Decoded in the background, and waiting to be uploaded.
    textures: Vec<DecodedTextures>,
}

impl Session {
    /// A session with nothing in it. Unsaved edits are kept under `home`, and `wake` is called on another thread when
    /// one of the scene's files changes.
    pub fn empty(home: &Path, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let nowhere = Path::new("");
        let mut library = Library::default();
        library.insert(Model::new(nowhere, Asset::new(Parts::default())?));
        let scene = Scene::resolve(&Document::of_model(nowhere), &mut library)?;
        Ok(Self {
            saved: scene.document.clone(),
            overrules_file: false,
            scene: Arc::new(scene),
            path: PathBuf::new(),
            library,
            file: None,
            options: SceneOptions::default(),
            history: History::default(),
            recovery: Recovery::new(home),
            watcher: Watcher::new(wake),
            watched: Vec::new(),
            textures: Vec::new(),
        })
    }

    /// Leaves the open scene, with its history, for one that [`Loaded::open`] has loaded.
    pub fn open(&mut self, path: PathBuf, options: SceneOptions, loaded: Loaded) {
        self.saved = loaded.scene.document.clone();
        self.overrules_file = false;
        self.scene = Arc::new(without_early_problems(loaded.scene));
        self.path = path;
        self.library = loaded.library;
        self.file = loaded.file;
        self.options = options;
        self.history = History::default();
        self.textures = loaded.textures;
        self.look_for_recovered_edits();
        self.watch_sources();
    }

    pub fn document(&self) -> &Document {
        &self.scene.document
    }

    /// The document as it was opened or last saved.
    pub fn saved_document(&self) -> &Document {
        &self.saved
    }

    pub fn is_empty(&self) -> bool {
        self.path.as_os_str().is_empty()
    }

    /// Makes a model that was loaded elsewhere available to edits. Gives the one that they will use.
    pub fn add_model(&mut self, model: Arc<Model>, textures: DecodedTextures) -> Arc<Model> {
        self.textures.push(textures);
        self.library.insert(model)
    }

    /// The textures that have been decoded since this was last asked.
    pub fn take_textures(&mut self) -> Vec<DecodedTextures> {
        std::mem::take(&mut self.textures)
    }

    /// Applies an edit. Edits with the same `gesture`, such as those of one drag, make one step of the history.
    pub fn edit(&mut self, document: &Document, gesture: Option<Gesture>) -> Result<()> {
        let before = self.document().clone();
        self.show(document)?;
        self.pin_since(&before)?;
        self.history.record(before, gesture);
        Ok(())
    }

    /// Pins the clips whose names or frame numbers `before` did not have.
    fn pin_since(&mut self, before: &Document) -> Result<()> {
        let pinned = self.scene.pinned_since(before);
        if pinned == *self.document() { Ok(()) } else { self.show(&pinned) }
    }

    /// Closes the history's last step, and copies unsaved edits for recovery. Fails if they cannot be copied.
    pub fn end_gesture(&mut self) -> Result<()> {
        self.history.end_gesture(&self.scene.document);
        if self.recovery.is_behind && self.watched != named_files(self.document()) {
            self.watch_sources();
        }
        self.keep_recovery()
    }

    /// Takes back the gesture in progress, leaving nothing to redo.
    pub fn cancel_gesture(&mut self) -> Result<()> {
        self.history.cancel_gesture().map_or(Ok(()), |document| self.show(&document))
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) -> Result<()> {
        self.history.undo(&self.scene.document).map_or(Ok(()), |document| self.show(&document))
    }

    pub fn redo(&mut self) -> Result<()> {
        self.history.redo(&self.scene.document).map_or(Ok(()), |document| self.show(&document))
    }

    /// Resolves the document again, after the library has changed.
    pub fn refresh(&mut self) -> Result<()> {
        self.show(&self.document().clone())
    }

    fn show(&mut self, document: &Document) -> Result<()> {
        self.scene = Arc::new(without_early_problems(Scene::resolve_at_once(document, &mut self.library)?));
        self.recovery.is_behind = true;
        Ok(())
    }

    /// Work for another thread, which gives the scene finished. Edits do not wait for that.
    pub fn finished_scene(&self) -> impl FnOnce() -> Result<Finished> + Send + use<> {
        let is_finished = !self.scene.has_skin_to_hide() && !self.is_filling();
        let finished = is_finished.then(|| Finished { scene: self.scene.clone(), library: self.library.clone() });
        let resolve = self.finished_version(self.document().clone());
        move || finished.map_or_else(resolve, Ok)
    }

    /// The same for another version of the document.
    pub fn finished_version(&self, document: Document) -> impl FnOnce() -> Result<Finished> + Send + use<> {
        let mut library = self.library.clone();
        library.clip_allowance = None;
        if self.is_filling() {
            library.forget_what_clips_decide();
        }
        move || Ok(Finished { scene: Arc::new(Scene::resolve(&document, &mut library)?), library })
    }

    /// Takes the hidden skin of what [`Session::finished_scene`] gave, unless the scene has changed too much since.
    pub fn hide_skin_as(&mut self, finished: &Scene) -> Result<()> {
        finished.share_hidden_skin(&mut self.library);
        self.scene = Arc::new(Scene::resolve_at_once(&self.scene.document, &mut self.library)?);
        Ok(())
    }

    /// Every file that the scene is made from, or would be if it existed.
    pub fn sources(&self) -> Vec<PathBuf> {
        let mut sources = named_files(self.document());
        sources.extend(self.library.sources().cloned());
        sources.push(self.path.clone());
        sources.retain(|path| demo::name(path).is_none() && !path.as_os_str().is_empty());
        sources.iter().map(|path| paths::settled(path)).collect()
    }

    fn watch_sources(&mut self) {
        self.watched = named_files(self.document());
        let folders = self.document().animations.iter().filter(|entry| entry.is_dir());
        self.watcher.watch(self.sources(), folders.map(|folder| paths::settled(folder)).collect());
    }
}

fn named_files(document: &Document) -> Vec<PathBuf> {
    document.clone().paths_mut().map(|path| path.clone()).collect()
}
