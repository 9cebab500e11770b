//! Screenshot regression tests whose failures name their cause, as `rigscope test` runs them.
//!
//! A suite is a TOML file that lists shots. Each shot is compared with its reference in `references/` beside the
//! suite: first the pose, in millimetres and degrees, and then the picture.
//!
//! ```no_run
//! use rigscope::regress::Suite;
//!
//! let report = Suite::open("tests/screenshots/suite.toml")?.update(std::env::var_os("UPDATE").is_some()).run()?;
//! report.write_html("target/screenshots")?;
//! report.assert_passed();
//! # Ok::<(), rigscope::Error>(())
//! ```

mod author;
mod cause;
mod contents;
mod curves;
mod html;
mod junit;
mod keys;
mod moves;
mod names;
mod pixels;
mod plan;
mod record;
mod report;
mod run;
mod schema;
mod stale;
mod trial;
mod variants;
mod whole_clip;

use std::path::Path;

pub(crate) use self::author::{add_shot, init};
pub use self::report::{Report, ShotResult, Status};
use self::schema::SuiteFile;
use crate::base::diagnostic::{Error, Result};
use crate::base::io::{paths, text};
use crate::picture::options::Shard;

/// A suite file, and how to run it.
#[derive(Clone, Debug)]
#[must_use = "a suite does nothing until it is run"]
pub struct Suite {
    file: SuiteFile,
    filters: Vec<String>,
    update: bool,
    poses_only: bool,
    shard: Shard,
}

impl Suite {
    /// Reads a suite file. No model is loaded yet.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if ["glb", "gltf", "vrm", "fbx"].contains(&paths::extension(path).as_str()) {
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

    /// Takes every shot, on one adapter and with each model loaded once.
    ///
    /// Shots that fail, or cannot be taken at all, are in the report. It is an error only if there is no working
    /// adapter, if a filter fits no shot, or if there are more shots than the limit.
    pub fn run(&self) -> Result<Report> {
        self.run_with_progress(&|_, _| {})
    }

    /// As [`Suite::run`]. `progress` hears how many shots of how many are done.
    pub(crate) fn run_with_progress(&self, progress: &dyn Fn(usize, usize)) -> Result<Report> {
        run::run(self, progress)
    }
}
