//! References that no shot uses, and among them those of clips that have gone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::cause::Cause;
use super::plan::{Case, Setup, base_name};
use super::record::Record;
use super::trial::{PICTURE_ENDING, RECORD_ENDING};
use super::{ShotResult, Status};
use crate::base::io::Guard;

/// All the files in the folder of references.
pub(super) fn files_in(references: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        std::fs::read_dir(references).into_iter().flatten().flatten().map(|file| file.path()).collect();
    files.sort();
    files
}

/// The references that no shot uses. Those that a broken entry may have made are not among them.
pub(super) fn unused(cases: &[Case], references: &Path) -> Vec<PathBuf> {
    let used: HashSet<&str> = cases.iter().map(|case| case.name.as_str()).collect();
    let broken: Vec<String> =
        cases.iter().filter(|case| case.setup.is_err()).map(|case| case.name.clone() + "-").collect();
    let is_unused = |path: &PathBuf| {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let name = file.strip_suffix(PICTURE_ENDING).or_else(|| file.strip_suffix(RECORD_ENDING));
        name.is_some_and(|name| !used.contains(name) && !broken.iter().any(|start| name.starts_with(start)))
    };
    files_in(references).into_iter().filter(is_unused).collect()
}

/// A shot that the suite made of a whole clip, which its model no longer has.
pub(super) struct LostClip {
    pub name: String,
    clip: String,
    path: PathBuf,
    record: Record,
}

impl LostClip {
    pub fn among(unused: &[PathBuf], cases: &[Case]) -> Vec<Self> {
        let setups: Vec<&Setup> =
            cases.iter().flat_map(|case| &case.setup).filter(|setup| setup.is_of_whole_clip()).collect();
        let lost = |path: &PathBuf| {
            let name = path.file_name()?.to_str()?.strip_suffix(RECORD_ENDING).filter(|_| !setups.is_empty())?;
            let record = Record::read(path).ok()?;
            let kept = record.whole_clip.as_ref()?;
            let is_its_entry = |setup: &&&Setup| {
                setup.entry.file.as_ref() == Some(&kept.file) && base_name(&setup.entry) == kept.shots
            };
            let scene = &setups.iter().find(is_its_entry)?.loaded.scene;
            let clip = kept.clip.clone();
            scene.clips.iter().all(|other| other.name != clip).then(|| Self {
                name: name.to_owned(),
                clip,
                path: path.clone(),
                record,
            })
        };
        unused.iter().filter_map(lost).collect()
    }

    /// Fails, unless this is an update. That takes the clip's poses out of the reference, which is then only stale.
    pub fn settle(self, references: &Path, update: Option<&Guard>) -> ShotResult {
        let mut result = ShotResult::new(&self.name, references, None);
        result.reject(Status::Failed, Cause::new(format!("clip `{}` is missing", self.clip)));
        let accepted = Record { whole_clip: None, ..self.record };
        match update.map(|guard| guard.write(&self.path, accepted.to_string().as_bytes())) {
            Some(Ok(())) => result.status = Status::Updated,
            Some(Err(error)) => result.break_down(&error),
            None => {}
        }
        result
    }
}
