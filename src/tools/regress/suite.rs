//! A suite, and the choices for a run of it.

use std::path::Path;

use super::schema::SuiteFile;
use crate::asset::import;
use crate::base::diagnostic::{Error, Result};
use crate::base::io::text;
use crate::picture::options::Shard;

/// A suite file, and how to run it.
#[derive(Clone, Debug)]
#[must_use = "a suite does nothing until it is run"]
pub struct Suite {
    pub(super) file: SuiteFile,
    pub(super) filters: Vec<String>,
    pub(super) update: bool,
    pub(super) poses_only: bool,
    pub(super) shard: Shard,
}

impl Suite {
    /// Reads a suite file. No model is loaded yet.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if import::is_model(path) {
            let hint = "`rigscope test --init FILE` writes a suite for it";
            return Err(Error::new("is a model, where a suite is needed").in_file(path).with_hint(hint));
        }
        let file = SuiteFile::parse(path, text::read(path)?)?;
        Ok(Self { file, filters: Vec::new(), update: false, poses_only: false, shard: Shard::default() })
    }

    /// Runs only the shots whose name contains `filter`, or fits it if it has a `*`. Each call adds more shots.
    pub fn filter(mut self, filter: impl Into<String>) -> Self {
        self.filters.push(filter.into());
        self
    }

    /// Writes the references of the shots that have none or would fail. Otherwise a run writes nothing.
    pub fn update(self, update: bool) -> Self {
        Self { update, ..self }
    }

    /// Compares only the poses, which needs no graphics adapter.
    pub fn poses_only(self, poses_only: bool) -> Self {
        Self { poses_only, ..self }
    }

    /// Runs only a part of the shots that the filters choose.
    #[cfg(feature = "app")]
    pub(crate) fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }
}
