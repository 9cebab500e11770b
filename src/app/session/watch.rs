//! Noticing that files have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecursiveMode, Watcher as _};

use crate::asset::import;

/// How long files must have been left alone before they are read.
const QUIET: Duration = Duration::from_millis(200);

pub(crate) enum Changes {
    None,
    /// Files are being written. Ask again after this long.
    Unsettled(Duration),
    Files(Vec<PathBuf>),
}

#[derive(Default)]
struct Shared {
    files: BTreeSet<PathBuf>,
    /// Folders that stand for every file of clips in or below them.
    clip_folders: BTreeSet<PathBuf>,
    changed: BTreeSet<PathBuf>,
    last_change: Option<Instant>,
}

impl Shared {
    /// Says whether the event is about a watched file, or about a folder above one that comes or goes.
    fn note(&mut self, event: &Event) -> bool {
        let comes_or_goes =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let mut is_relevant = false;
        for path in event.paths.iter().filter(|_| !event.kind.is_access()) {
            let files = self.files.iter().filter(|&file| file == path || comes_or_goes && file.starts_with(path));
            let is_new = !self.files.contains(path) && (import::may_hold_clips(path) || comes_or_goes && path.is_dir());
            let folders = || self.clip_folders.iter().filter(|folder| is_new && path.starts_with(folder));
            // A file that is not watched yet may have been read all the same, while its folder was filling in.
            let itself = folders().next().map(|_| path);
            for file in files.chain(folders()).chain(itself) {
                self.changed.insert(file.clone());
                self.last_change = Some(Instant::now());
                is_relevant = true;
            }
        }
        is_relevant
    }
}

/// Watches folders rather than files, because many programs save by replacing a file.
pub(super) struct Watcher {
    inner: Option<notify::RecommendedWatcher>,
    /// Each with whether the folders below it are watched too.
    folders: BTreeSet<(PathBuf, bool)>,
    shared: Arc<Mutex<Shared>>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// `wake` is called on another thread when a watched file changes.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let shared = Arc::new(Mutex::new(Shared::default()));
        let seen = Arc::clone(&shared);
        let handle = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| lock(&seen).note(&event)) {
                wake();
            }
        };
        Self { inner: notify::recommended_watcher(handle).ok(), folders: BTreeSet::new(), shared }
    }

    /// Watches these absolute paths and no others, and some folders for new files of clips. A folder that cannot be
    /// watched is passed over.
    pub fn watch(&mut self, files: Vec<PathBuf>, clip_folders: Vec<PathBuf>) {
        lock(&self.shared).files = files.into_iter().collect();
        lock(&self.shared).clip_folders = clip_folders.into_iter().collect();
        self.follow_folders();
    }

    /// Watches each file's folder or, while that is missing, the nearest one above it.
    fn follow_folders(&mut self) {
        let Some(inner) = &mut self.inner else { return };
        let files = lock(&self.shared).files.clone();
        let nearest = |file: &PathBuf| file.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned);
        let mut whole = lock(&self.shared).clip_folders.clone();
        whole.retain(|folder| folder.is_dir());
        let is_apart = |folder: &PathBuf| !whole.iter().any(|top| folder.starts_with(top));
        let mut folders: BTreeSet<_> =
            files.iter().filter_map(nearest).filter(is_apart).map(|it| (it, false)).collect();
        folders.extend(whole.into_iter().map(|folder| (folder, true)));
        for (folder, _) in self.folders.difference(&folders) {
            _ = inner.unwatch(folder);
        }
        for (folder, is_whole) in folders.difference(&self.folders) {
            _ = inner.watch(folder, if *is_whole { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive });
        }
        self.folders = folders;
    }

    /// The files that changed, once they have been quiet for a moment.
    pub fn take_changes(&mut self) -> Changes {
        let mut shared = lock(&self.shared);
        if let Some(wait) = shared.last_change.and_then(|last| QUIET.checked_sub(last.elapsed())) {
            return Changes::Unsettled(wait);
        }
        let changed: Vec<PathBuf> = std::mem::take(&mut shared.changed).into_iter().collect();
        drop(shared);
        if changed.is_empty() {
            return Changes::None;
        }
        // Exporters delete a folder and make it again, and a watch stays with the old one.
        for (folder, _) in
            self.folders.extract_if(.., |(folder, _)| changed.iter().any(|file| file.starts_with(folder)))
        {
            if let Some(inner) = &mut self.inner {
                _ = inner.unwatch(&folder);
            }
        }
        self.follow_folders();
        Changes::Files(changed)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[track_caller]
    fn assert_reports(watcher: &mut Watcher, file: &Path) {
        for _ in 0..600 {
            if let Changes::Files(files) = watcher.take_changes() {
                return assert_eq!(files, [file]);
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("no change was reported");
    }

    #[test]
    fn a_folder_that_is_deleted_and_made_again_is_still_watched() {
        let root = tempfile::tempdir().unwrap();
        let exports = crate::base::io::paths::settled(root.path()).join("exports");
        let file = exports.join("hero").join("hero.glb");
        let export = || {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, "model").unwrap();
        };
        export();
        let mut watcher = Watcher::new(|| ());
        watcher.watch(vec![file.clone()], Vec::new());
        for is_slow in [false, true] {
            fs::remove_dir_all(&exports).unwrap();
            if is_slow {
                assert_reports(&mut watcher, &file);
            }
            for _ in 0..2 {
                export();
                assert_reports(&mut watcher, &file);
            }
        }
    }
}
