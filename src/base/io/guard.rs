//! The one way to write a file, which knows what must not be written over.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{demo, paths, write};
use crate::base::diagnostic::{Error, Result};
use crate::base::limits;

/// What an output is. It replaces only a file of the same kind, so each writer says how its files are known.
#[derive(Clone, Copy)]
pub(crate) struct FileKind {
    /// Such as "a PNG picture".
    pub noun: &'static str,
    /// Whether these are the bytes of such a file.
    pub fits: fn(&[u8]) -> bool,
}

impl FileKind {
    /// For a file whose kind is known already: it was just read as what it is, or it lies where only rigscope writes.
    pub const KNOWN: Self = Self { noun: "rigscope's own", fits: |_| true };

    /// Refuses an output that would replace a file of another kind. An empty file, as `mktemp` leaves, is of any kind.
    pub fn check(self, output: &Path) -> Result<()> {
        let target = paths::settled(output);
        if !target.is_file() {
            return Ok(());
        }
        let mut old = Vec::new();
        let read = File::open(target).and_then(|file| file.take(limits::FILE_BYTES.most).read_to_end(&mut old));
        let reason = match read {
            Ok(_) if old.trim_ascii().is_empty() || (self.fits)(&old) => return Ok(()),
            Ok(_) => format!("is not {}", self.noun),
            Err(error) => format!("cannot be read ({error})"),
        };
        let error = Error::new(format!("{reason}, and is not overwritten")).in_file(output);
        Err(error.with_hint("choose another name for the output, or delete that file if it is not needed"))
    }
}

/// The files that a piece of work has read, and so must not replace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    /// With links and `..` resolved.
    inputs: BTreeSet<PathBuf>,
}

impl Guard {
    pub fn of(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut guard = Self::default();
        guard.add(inputs);
        guard
    }

    pub fn add(&mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) {
        let files = inputs.into_iter().filter(|input| demo::name(input.as_ref()).is_none());
        self.inputs.extend(files.map(|file| paths::settled(file.as_ref())));
    }

    pub fn merge(&mut self, other: Self) {
        self.inputs.extend(other.inputs);
    }

    /// Lets one input be replaced, as a scene is when it is saved.
    pub fn except(mut self, input: &Path) -> Self {
        self.inputs.remove(&paths::settled(input));
        self
    }

    /// Refuses an output that is one of the inputs, by whatever path or link, or that would replace a file of another
    /// kind. [`Guard::write`] does so too; this is for hearing of it before long work.
    pub fn check(&self, output: &Path, kind: FileKind) -> Result<()> {
        let target = paths::settled(output);
        if self.inputs.contains(&target) && target.exists() {
            let error = Error::new("is an input, and is not overwritten");
            return Err(error.in_file(output).with_hint("choose another name for the output"));
        }
        kind.check(output)
    }

    /// Replaces a file in one step, unless it is an input or of another kind.
    pub fn write(&self, output: &Path, kind: FileKind, bytes: &[u8]) -> Result<()> {
        self.check(output, kind)?;
        write::write_atomically(output, bytes)
    }
}
