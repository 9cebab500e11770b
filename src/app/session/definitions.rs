//! Writing cuts into a definitions file.

use std::path::Path;

use super::Session;
use crate::base::diagnostic::Result;
use crate::base::io::{FileKind, paths, text};
use crate::scene::document::definitions;

impl Session {
    /// Changes a definitions file as it is on disk now. It is read again with the next edit.
    pub fn rewrite_definitions(&mut self, path: &Path, change: impl FnOnce(String) -> String) -> Result<()> {
        let before = if crate::base::io::paths::is_taken(path) { text::read(path)? } else { String::new() };
        if !before.trim().is_empty() {
            // Whatever else this file is, it is not ours to add to.
            definitions::parse(&before).map_err(|error| error.in_file(path))?;
        }
        self.scene.guard().except(path).write(path, FileKind::KNOWN, change(before).as_bytes())?;
        self.library.forget(|other| paths::settled(other) == paths::settled(path));
        Ok(())
    }
}
