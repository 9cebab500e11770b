//! Where the references of a suite lie.
//!
//! They are in `references/` beside it. Where a name there is taken by another suite of that folder, this suite's
//! reference goes into a folder below, which is called after the suite.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::names;
use super::record::Record;
use super::schema::SuiteFile;
use crate::base::io::{paths, text};

const PICTURE_ENDING: &str = ".png";
const RECORD_ENDING: &str = ".pose.toml";

/// The two files of one reference.
#[derive(Clone, Debug)]
pub(super) struct ReferenceFiles {
    pub picture: PathBuf,
    pub record: PathBuf,
}

impl ReferenceFiles {
    fn new(folder: &Path, shot: &str) -> Self {
        let file = |ending: &str| folder.join(format!("{shot}{ending}"));
        Self { picture: file(PICTURE_ENDING), record: file(RECORD_ENDING) }
    }

    /// The name of the shot and both files of the reference that a file is part of.
    pub fn of_file(file: &Path) -> Option<(String, Self)> {
        let name = file.file_name()?.to_string_lossy();
        let shot = name.strip_suffix(PICTURE_ENDING).or_else(|| name.strip_suffix(RECORD_ENDING))?;
        Some((shot.to_owned(), Self::new(paths::folder(file), shot)))
    }
}

pub(super) struct References {
    suite: PathBuf,
    /// The other suites of its folder.
    neighbours: OnceLock<Vec<SuiteFile>>,
}

impl References {
    pub fn of(suite: &Path) -> Self {
        Self { suite: suite.to_owned(), neighbours: OnceLock::new() }
    }

    /// What a record calls this suite.
    pub fn suite_name(&self) -> String {
        self.suite.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn common_folder(&self) -> PathBuf {
        self.suite.with_file_name("references")
    }

    fn folder_of(&self, suite: &Path) -> PathBuf {
        self.common_folder().join(suite.file_stem().unwrap_or_default())
    }

    /// The reference that a shot is compared with. It may be another suite's.
    pub fn to_read(&self, shot: &str) -> ReferenceFiles {
        let own = ReferenceFiles::new(&self.folder_of(&self.suite), shot);
        if own.record.exists() { own } else { ReferenceFiles::new(&self.common_folder(), shot) }
    }

    /// The reference that an update may write.
    pub fn to_write(&self, shot: &str) -> ReferenceFiles {
        let found = self.to_read(shot);
        if self.is_foreign(shot, &found) { ReferenceFiles::new(&self.folder_of(&self.suite), shot) } else { found }
    }

    /// The other suite that a record names. If that is gone, it was this one under an earlier name.
    pub fn other_suite<'a>(&self, record: &'a Record) -> Option<&'a String> {
        record.suite.as_ref().filter(|&name| {
            let named = paths::folder(&self.suite).join(name);
            *name != self.suite_name() && named.is_file() && paths::settled(&named) != paths::settled(&self.suite)
        })
    }

    /// Whether a reference is another suite's or, if its record does not tell, may be.
    pub fn is_foreign(&self, shot: &str, files: &ReferenceFiles) -> bool {
        if !files.record.exists() || paths::folder(&files.record) != self.common_folder() {
            return false;
        }
        match Record::read(&files.record) {
            Ok(record) if record.suite.is_some() => self.other_suite(&record).is_some(),
            _ => self.neighbours().iter().any(|other| {
                may_have(other, shot) && !ReferenceFiles::new(&self.folder_of(&other.path), shot).record.exists()
            }),
        }
    }

    fn neighbours(&self) -> &[SuiteFile] {
        self.neighbours.get_or_init(|| {
            let own = paths::settled(&self.suite);
            let files = files_in(paths::folder(&self.suite)).into_iter();
            let others = files.filter(|file| paths::extension(file) == "toml" && paths::settled(file) != own);
            others.filter_map(|file| SuiteFile::parse(&file, text::read(&file).ok()?).ok()).collect()
        })
    }

    /// Every file among which this suite's references are.
    pub fn files(&self) -> Vec<PathBuf> {
        [files_in(&self.common_folder()), files_in(&self.folder_of(&self.suite))].concat()
    }
}

/// Whether a suite may make a shot of this name. Only loading its models would tell for sure.
fn may_have(suite: &SuiteFile, shot: &str) -> bool {
    suite.entries.iter().any(|entry| {
        let is_named_after_any_file = entry.given_name().is_none() && !entry.lists.files.is_empty();
        let rest = shot.strip_prefix(&names::safe(&entry.base_name()));
        is_named_after_any_file || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    })
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path()).collect();
    files.sort();
    files
}
