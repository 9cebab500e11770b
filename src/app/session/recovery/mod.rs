//! A copy of unsaved edits, kept so that they can be offered back after a crash.

mod copy;
mod store;

use std::time::{Duration, Instant};

use self::copy::{HeldCopy, Kept};
pub(super) use self::store::{Recovered, Recovery};
use super::Session;
use super::combine::{Combined, combine};
use crate::base::diagnostic::Result;
use crate::scene::document::Document;

/// While a drag or typing goes on, edits are copied this often.
const INTERVAL: Duration = Duration::from_secs(1);

impl Recovered {
    /// The session's document with these edits, and with whatever has changed in it since they were made.
    pub fn applied_to(&self, session: &Session) -> Combined {
        combine(self.kept.base.as_ref(), &self.kept.edited, session.document(), &session.path)
    }
}

impl Session {
    /// Reads the edits that were left behind for the file that has just been opened.
    pub(super) fn look_for_recovered_edits(&mut self) {
        self.recovery.is_behind = false;
        self.recovery.own = None;
        self.recovery.leave_found();
        for copy in HeldCopy::abandoned(&self.recovery.folder, &self.path) {
            let Ok(kept) = copy.read() else { continue };
            let recovered = Recovered { copy, kept };
            if recovered.applied_to(self).document != *self.document() {
                self.recovery.found.push_back(recovered);
            } else if self.is_all_on_disk() {
                recovered.copy.delete();
            }
        }
    }

    /// Whether there are edits from before a crash, which the user has neither taken nor discarded.
    pub fn has_recovered_edits(&self) -> bool {
        !self.recovery.found.is_empty()
    }

    /// The keys that the recovered edits change, and that have also been changed since.
    pub fn recovered_clashes(&self) -> Vec<String> {
        self.recovery.found.front().map_or(Vec::new(), |recovered| recovered.applied_to(self).clashes)
    }

    pub fn discard_recovered_edits(&mut self) {
        if let Some(recovered) = self.recovery.take_found() {
            recovered.copy.delete();
        }
    }

    /// Makes recovered edits this window's own, as one step of the history.
    pub(super) fn restore(&mut self, recovered: Recovered) -> Result<()> {
        let Combined { document, clashes } = recovered.applied_to(self);
        self.edit(&document, None)?;
        self.overrules_file |= recovered.kept.overrules_file || !clashes.is_empty();
        self.keep_recovery()?;
        recovered.copy.delete();
        Ok(())
    }

    /// Brings the copy of unsaved edits up to date.
    pub fn keep_recovery(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.recovery.is_behind) {
            return Ok(());
        }
        self.recovery.last_copied = Instant::now();
        if !self.is_modified() {
            self.discard_recovery();
            return Ok(());
        }
        // Without what the flags added, since the next opening may have other flags.
        let base = self.file.as_ref().map_or_else(|| Document::of_model(&self.path), |file| file.document.clone());
        let kept = Kept { edited: self.document().clone(), base: Some(base), overrules_file: self.overrules_file };
        let copy = self.recovery.own.take().map_or_else(|| HeldCopy::new(&self.recovery.folder, &self.path), Ok)?;
        self.recovery.own.insert(copy).write(&kept)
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

    /// Deletes the copy of this window's own edits.
    pub fn discard_recovery(&mut self) {
        if let Some(copy) = self.recovery.own.take() {
            copy.delete();
        }
    }
}
