//! The one way to write a file, which knows what must not be written over.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{demo, paths, write};
use crate::base::diagnostic::{Error, Result};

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

    /// Refuses an output that is one of the inputs, by whatever path or link. [`Guard::write`] does so too; this is
    /// for hearing of it before long work.
    pub fn check(&self, output: &Path) -> Result<()> {
        let target = paths::settled(output);
        if self.inputs.contains(&target) && target.exists() {
            let error = Error::new("is an input, and is not overwritten");
            return Err(error.in_file(output).with_hint("choose another name for the output"));
        }
        Ok(())
    }

    /// Replaces a file in one step, unless it is an input.
    pub fn write(&self, output: &Path, bytes: &[u8]) -> Result<()> {
        self.check(output)?;
        write::write_atomically(output, bytes)
    }
}
