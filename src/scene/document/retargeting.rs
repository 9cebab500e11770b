//! The keys that say how the clips of other files are played.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{BodyTable, Document, is_default};

/// How the clips of another file are played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum RetargetRule {
    /// By name between copies of one rig, and otherwise retargeted
    #[default]
    Auto,
    /// Retargeted wherever both files hold a humanoid
    Always,
    /// By name: each bone plays the keys of the bone of its name
    Never,
}

/// How one file's clips are retargeted, or without `file` how all are. What a file's table leaves out, that one gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Retargeting {
    pub file: Option<PathBuf>,
    pub arm_spacing: Option<f64>,
    pub stride: Option<f64>,
    pub planting: Option<f64>,
    /// Corrections to the body in `file`.
    #[serde(skip_serializing_if = "is_default")]
    pub body: BodyTable,
    #[serde(skip_serializing_if = "is_default")]
    pub release: Vec<Release>,
}

/// A contact that is not to be carried over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Release {
    /// A pattern for what the clip is called in its own file.
    pub clip: String,
    pub part: String,
    /// Seconds from the clip's start, within the contact. Without it, all of that part's contacts are meant.
    pub time: Option<f64>,
}

impl Document {
    /// The place in `retargeting` of the table for one file, or of the one for all.
    pub fn retargeting_place(&self, file: Option<&Path>) -> Option<usize> {
        let is_for_it = |table: &Retargeting| match (&table.file, file) {
            (Some(own), Some(file)) => {
                own == file || crate::base::io::paths::settled(own) == crate::base::io::paths::settled(file)
            }
            (own, file) => own.is_none() && file.is_none(),
        };
        self.retargeting.iter().position(is_for_it)
    }

    /// Replaces the table for `table.file`. One that says nothing is left out.
    pub fn set_retargeting(&mut self, table: Retargeting) {
        let is_empty = table == Retargeting { file: table.file.clone(), ..Retargeting::default() };
        match self.retargeting_place(table.file.as_deref()) {
            Some(place) if is_empty => drop(self.retargeting.remove(place)),
            Some(place) => self.retargeting[place] = table,
            None if is_empty => {}
            None => self.retargeting.push(table),
        }
    }
}
