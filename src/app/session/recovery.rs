//! A copy of unsaved edits, kept so that they can be offered back after a crash.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Session;
use crate::base::diagnostic::Result;
use crate::base::io::{demo, paths};
use crate::scene::document::{Document, SceneFile};

/// While a drag or typing goes on, edits are copied this often.
const INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Recovery {
    folder: PathBuf,
    /// Whether the document has changed since it was last copied.
    pub is_behind: bool,
    last_copied: Instant,
    /// Edits from before a crash. Their copy stays until the user has answered for them.
    found: Option<Document>,
}

impl Recovery {
    pub fn new(home: &Path) -> Self {
        Self { folder: home.join("recovery"), is_behind: false, last_copied: Instant::now(), found: None }
    }

    /// Where the edits of one model or scene are kept.
    fn file(&self, opened: &Path) -> PathBuf {
        let identity = if demo::name(opened).is_some() { opened.to_owned() } else { paths::settled(opened) };
        // FNV-1a, because the standard hasher may change between releases.
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for &byte in identity.as_os_str().as_encoded_bytes() {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        self.folder.join(format!("{hash:016x}.rig.toml"))
    }

    /// Reads the edits that were left behind for a file that has just been opened.
    pub fn look_for(&mut self, opened: &Path, as_opened: &Document) {
        self.is_behind = false;
        let found = SceneFile::open(&self.file(opened)).ok().map(|file| with_settled_paths(file.document));
        self.found = found.filter(|found| *found != with_settled_paths(as_opened.clone()));
    }
}

fn with_settled_paths(mut document: Document) -> Document {
    for path in document.paths_mut().filter(|path| demo::name(path).is_none()) {
        *path = paths::settled(path);
    }
    document
}

impl Session {
    /// Whether there are edits from before a crash, which the user has neither taken nor discarded.
    pub fn has_recovered_edits(&self) -> bool {
        self.recovery.found.is_some()
    }

    pub fn take_recovered_edits(&mut self) -> Option<Document> {
        self.recovery.found.take()
    }

    /// Brings the copy of unsaved edits up to date.
    pub fn keep_recovery(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.recovery.is_behind) || self.has_recovered_edits() {
            return Ok(());
        }
        self.recovery.last_copied = Instant::now();
        if self.is_modified() {
            SceneFile::save(self.document(), &self.recovery.file(&self.path), None)?;
        } else {
            self.discard_recovery();
        }
        Ok(())
    }

    /// How long [`Session::keep_recovery`] may wait for a gesture to end. `None` if there is nothing to copy.
    ///
    /// A gesture may never end: a field keeps the focus, or a key's release goes to another window.
    pub fn recovery_due_in(&self) -> Option<Duration> {
        self.recovery.is_behind.then(|| INTERVAL.saturating_sub(self.recovery.last_copied.elapsed()))
    }

    /// Has the edits copied again, after the user gave them up for something that then failed.
    pub fn renew_recovery(&mut self) {
        self.recovery.is_behind = true;
    }

    pub fn discard_recovery(&mut self) {
        self.recovery.found = None;
        // Usually there is none.
        _ = std::fs::remove_file(self.recovery.file(&self.path));
    }
}
