//! The files in which unsaved edits are kept: one for each window that has some.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Error, Result};
use crate::base::io::{FileKind, Guard, demo, paths, text};
use crate::scene::document::{Document, SceneFile};

/// Starts a copy's last line, a comment that holds the scene as it was before the edits, as a JSON string.
const BASE_MARK: &str = "# Edited from: ";
/// A comment that says that the edits replace a later change of the scene file.
const OVERRULING_MARK: &str = "# Saving these edits has to ask first.";

/// Unsaved edits.
pub(super) struct Kept {
    pub edited: Document,
    /// What the scene file said when they were made, if the copy tells.
    pub base: Option<Document>,
    pub overrules_file: bool,
}

/// A copy that this window holds, by a lock on a file beside it. The system lets go of that when a window dies, so a
/// copy that nobody holds was left by a crash.
pub(super) struct HeldCopy {
    path: PathBuf,
    lock: File,
}

impl HeldCopy {
    /// A new place in `folder` for the edits of a model or a scene.
    pub fn new(folder: &Path, opened: &Path) -> Result<Self> {
        let create = || {
            fs::create_dir_all(folder)?;
            let prefix = format!("{}-", key(opened));
            let lock = tempfile::Builder::new().prefix(&prefix).suffix(".rig.lock").tempfile_in(folder)?;
            lock.keep().map_err(std::io::Error::from)
        };
        let (lock, path) =
            create().map_err(|error| Error::new(format!("cannot be written: {error}")).in_file(folder))?;
        // Where files cannot be locked, the copy is still worth having.
        _ = lock.try_lock();
        Ok(Self { path: path.with_extension("toml"), lock })
    }

    /// Takes hold of the copies that no window holds, the newest first.
    pub fn abandoned(folder: &Path, opened: &Path) -> Vec<Self> {
        let key = key(opened);
        let mut found = Vec::new();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_name().to_string_lossy().starts_with(&key)
                && paths::extension(&path) == "toml"
                && let Ok(lock) = File::options().create(true).append(true).read(true).open(path.with_extension("lock"))
                && !matches!(lock.try_lock(), Err(TryLockError::WouldBlock))
            {
                found.push(Self { path, lock });
            }
        }
        found.sort_by_cached_key(|copy| {
            std::cmp::Reverse(fs::metadata(&copy.path).and_then(|file| file.modified()).ok())
        });
        found
    }

    /// The copy is an ordinary scene file, so it can also be opened by hand.
    pub fn write(&self, kept: &Kept) -> Result<()> {
        let mut text = SceneFile::render(&kept.edited, &self.path, None)?;
        if kept.overrules_file {
            text += &format!("\n{OVERRULING_MARK}\n");
        }
        if let Some(base) = &kept.base {
            let base = serde_json::Value::from(SceneFile::render(base, &self.path, None)?);
            text += &format!("\n{BASE_MARK}{base}\n");
        }
        Guard::default().write(&self.path, FileKind::KNOWN, text.as_bytes())
    }

    pub fn read(&self) -> Result<Kept> {
        let parse = |text: String| SceneFile::parse(&self.path, text).map(|file| file.document);
        let text = text::read(&self.path)?;
        let quoted = text.lines().last().and_then(|line| line.strip_prefix(BASE_MARK));
        let base = quoted.and_then(|quoted| parse(serde_json::from_str(quoted).ok()?).ok());
        let overrules_file = text.lines().any(|line| line == OVERRULING_MARK);
        Ok(Kept { edited: parse(text)?, base, overrules_file })
    }

    pub fn delete(self) {
        // One that stays is only offered once more.
        _ = fs::remove_file(&self.path);
        _ = fs::remove_file(self.path.with_extension("lock"));
    }
}

impl Drop for HeldCopy {
    /// A child process that is being started would otherwise hold the lock a moment longer.
    fn drop(&mut self) {
        _ = self.lock.unlock();
    }
}

/// How the names of the copies of one model or scene begin.
fn key(opened: &Path) -> String {
    let identity = if demo::name(opened).is_some() { opened.to_owned() } else { paths::settled(opened) };
    // FNV-1a, because the standard hasher may change between releases.
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for &byte in identity.as_os_str().as_encoded_bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    format!("{hash:016x}")
}
