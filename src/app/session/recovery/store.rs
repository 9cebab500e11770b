//! A window's copy of its own edits, and those that it has found.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::copy::{HeldCopy, Kept};

pub(in crate::app::session) struct Recovery {
    pub(super) folder: PathBuf,
    /// Whether the document has changed since it was last copied.
    pub is_behind: bool,
    pub(super) last_copied: Instant,
    pub(super) own: Option<HeldCopy>,
    /// The user has yet to answer for these.
    pub(super) found: VecDeque<Recovered>,
}

/// Edits from before a crash. If this is dropped, their copy stays, and is offered at the next opening.
pub(in crate::app::session) struct Recovered {
    pub(super) copy: HeldCopy,
    pub(super) kept: Kept,
}

impl Recovery {
    pub fn new(home: &Path) -> Self {
        let folder = home.join("recovery");
        Self { folder, is_behind: false, last_copied: Instant::now(), own: None, found: VecDeque::new() }
    }

    /// Leaves the edits that were found on offer for the next opening of their file.
    pub fn leave_found(&mut self) {
        self.found.clear();
    }

    pub fn take_found(&mut self) -> Option<Recovered> {
        self.found.pop_front()
    }
}
