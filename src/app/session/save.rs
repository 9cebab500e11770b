//! Saving the scene file.

use std::path::{Path, PathBuf};

use super::Session;
use crate::base::diagnostic::Result;
use crate::base::io::{demo, text};
use crate::picture::options::SceneOptions;
use crate::scene::document::SceneFile;

/// Where a plain "save" would go.
pub(crate) enum SaveTarget {
    /// A model or a demo was opened, so the user has to name a scene file.
    Unnamed,
    /// Someone else has changed the scene file, so the user has to choose.
    Contested,
    File(PathBuf),
}

impl Session {
    pub fn is_modified(&self) -> bool {
        *self.document() != self.saved
    }

    /// Whether opening [`Session::path`] with no flags gives the scene as it is.
    pub fn is_all_on_disk(&self) -> bool {
        !self.is_modified() && self.options == SceneOptions::default()
    }

    /// The scene file that saving writes without asking.
    pub fn own_file(&self) -> Option<&SceneFile> {
        self.file.as_ref().filter(|file| demo::name(&file.path).is_none())
    }

    /// Whether someone else has changed the scene file since it was read or written here.
    pub(super) fn changed_on_disk(&self) -> bool {
        self.own_file().is_some_and(|file| text::read(&file.path).is_ok_and(|text| text != file.text))
    }

    pub fn save_target(&self) -> SaveTarget {
        match self.own_file() {
            None => SaveTarget::Unnamed,
            Some(_) if self.changed_on_disk() || self.overrules_file && self.is_modified() => SaveTarget::Contested,
            Some(file) => SaveTarget::File(file.path.clone()),
        }
    }

    /// Writes the scene file, which is the open file from now on.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        // Edits have pinned what they wrote, but flags have not.
        self.pin_since(&self.file.as_ref().map(|file| file.document.clone()).unwrap_or_default())?;
        self.file = Some(SceneFile::save(self.document(), path, self.file.as_ref())?);
        self.discard_recovery();
        if path != self.path {
            self.recovery.leave_found();
        }
        self.path = path.to_owned();
        self.overrules_file = false;
        self.saved = self.document().clone();
        // What the flags added is now in the file.
        self.options = SceneOptions::default();
        self.watch_sources();
        Ok(())
    }
}
