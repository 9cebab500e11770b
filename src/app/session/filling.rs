//! Reading a large library of clips a few files at a time, while the scene is already shown.

use std::sync::Arc;

use super::Session;
use super::background::LONG_WORK;
use super::load::without_early_problems;
use crate::base::diagnostic::Result;
use crate::scene::{Library, Moment, Scene};

/// So many files are read between two changes of the scene.
const BATCH: usize = 32;

/// A scene with more of its files of clips read.
pub(crate) struct Filled {
    before: Arc<Scene>,
    scene: Scene,
    library: Library,
}

impl Session {
    /// Whether files of clips are still to be read.
    pub fn is_filling(&self) -> bool {
        self.scene.unread_clip_files > 0
    }

    /// Work for another thread, which reads the next files. It also works out what showing `playing` takes.
    pub fn plan_to_fill(&self, playing: Moment) -> impl FnOnce() -> Result<Filled> + Send + use<> {
        let before = self.scene.clone();
        let mut library = self.library.clone();
        move || {
            let is_last = before.unread_clip_files <= BATCH;
            if is_last {
                library.forget_what_clips_decide();
            }
            library.clip_allowance = Some(BATCH);
            let scene = LONG_WORK.run(|| Scene::resolve_at_once(&before.document, &mut library))?;
            let same_clip = playing.clip_id().and_then(|clip| scene.clip_named(&before.clips[clip].name).ok());
            scene.contacts(scene.evaluate(playing.with_clip(same_clip)).moment);
            Ok(Filled { before, scene, library })
        }
    }

    /// Shows the clips that were read. That is no edit.
    pub fn take_filled(&mut self, filled: Filled) -> Result<()> {
        if !Arc::ptr_eq(&filled.before.character.model, &self.scene.character.model) {
            return Ok(());
        }
        let was_modified = self.is_modified();
        self.library.take_clip_files_of(&filled.library);
        self.library.take_fits_of(&filled.library);
        if Arc::ptr_eq(&filled.before, &self.scene) {
            self.scene = Arc::new(without_early_problems(filled.scene));
        } else {
            self.refresh()?;
        }
        // A pinned clip is followed to its name once it is there.
        if !was_modified {
            self.saved = self.document().clone();
        }
        if !self.is_filling() {
            self.watch_sources();
        }
        Ok(())
    }
}
