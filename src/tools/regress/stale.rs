//! References that no shot uses, and among them those of files and clips that have gone.

use std::collections::HashSet;
use std::path::PathBuf;

use super::cause::Cause;
use super::listing::Listing;
use super::plan::{Case, Plan};
use super::record::Record;
use super::references::{ReferenceFiles, References};
use super::result::{ShotResult, Status};
use crate::base::io::{FileKind, Guard};

/// The files of this suite's references that no shot uses. Those that a broken entry may have made are not among them.
pub(super) fn unused(cases: &[Case], references: &References) -> Vec<PathBuf> {
    let used: HashSet<PathBuf> = cases.iter().map(|case| references.to_read(&case.name).record).collect();
    let broken: Vec<String> =
        cases.iter().filter(|case| case.setup.is_err()).map(|case| case.name.clone() + "-").collect();
    let is_unused = |(shot, files): (String, ReferenceFiles)| {
        !used.contains(&files.record)
            && !broken.iter().any(|start| shot.starts_with(start))
            && !references.is_foreign(&shot, &files)
    };
    references.files().into_iter().filter(|file| ReferenceFiles::of_file(file).is_some_and(is_unused)).collect()
}

/// A shot that the suite made of a file or a clip, which its `*` no longer finds.
pub(super) struct LostShot {
    pub name: String,
    cause: Cause,
    files: ReferenceFiles,
    record: Record,
}

impl LostShot {
    pub fn among(unused: &[PathBuf], plan: &Plan) -> Vec<Self> {
        if plan.listings.is_empty() {
            return Vec::new();
        }
        let taken: HashSet<&String> = plan.cases.iter().map(|case| &case.name).collect();
        let lost = |file: &PathBuf| {
            let (name, files) = ReferenceFiles::of_file(file)?;
            if files.record != *file || taken.contains(&name) {
                return None;
            }
            let record = Record::read(file).ok().filter(|record| !record.given_up)?;
            let cause = loss(plan, &name, &record)?;
            Some(Self { name, cause, files, record })
        };
        unused.iter().filter_map(lost).collect()
    }

    /// Fails, unless this is an update. That marks the reference as given up, after which it is only stale.
    pub fn settle(self, update: Option<&Guard>) -> ShotResult {
        let mut result = ShotResult::new(&self.name, self.files.picture, None);
        result.reject(Status::Failed, self.cause);
        let accepted = Record { given_up: true, ..self.record };
        match update.map(|guard| guard.write(&self.files.record, FileKind::KNOWN, accepted.to_string().as_bytes())) {
            Some(Ok(())) => result.status = Status::Updated,
            Some(Err(error)) => result.break_down(&error),
            None => {}
        }
        result
    }
}

fn loss(plan: &Plan, name: &str, record: &Record) -> Option<Cause> {
    let missing = |listing: &Listing, value: &str| Cause::new(format!("{} `{value}` is missing", listing.list.noun()));
    if let Some(origin) = &record.origin {
        return plan.listings.values().find_map(|listing| Some(missing(listing, listing.lost_value(origin)?)));
    }
    if record.version.is_some() {
        return None;
    }
    // `held-knight-red-axe` is a shot of `knight-red` if there is such a file, and else one of `knight`.
    let fitting = || plan.listings.values().filter(|listing| name.starts_with(&listing.start));
    let longest = fitting().map(|listing| listing.start.len()).max()?;
    let clip = record.poses.first().and_then(|pose| pose.clip.as_deref());
    let mut nearest = fitting().filter(|listing| listing.start.len() == longest);
    nearest.find_map(|listing| Some(missing(listing, listing.lost_by_name(name, clip)?)))
}
