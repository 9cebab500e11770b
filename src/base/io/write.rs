//! Replacing a file so that a crash or a full disk leaves the old one or the new one, whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::paths;
use crate::base::diagnostic::{Error, Result};

/// Virus scanners, indexers and engines open each file that changes, for a moment. On Windows it cannot be replaced
/// meanwhile, so that is tried this many times, this far apart.
const ATTEMPTS: usize = 10;
const PAUSE: Duration = Duration::from_millis(50);
const TEMPORARY_START: &str = ".rigscope-";
const TEMPORARY_END: &str = ".tmp";

/// Replaces a file in one step. Missing folders are made, a symbolic link is followed, and the old file's permissions
/// are kept.
pub(super) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, bytes).map_err(|error| {
        let hint = if is_in_use(&error) {
            "close it in the program that has it open, or choose another place"
        } else {
            "check that the folder is writable and the disk has room, or choose another place"
        };
        Error::new(format!("cannot be written: {error}")).in_file(path).with_hint(hint)
    })
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = paths::settled(path);
    let existing = fs::metadata(&target).ok();
    match &existing {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        _ => {}
    }
    // The folders as they are written, so that `new/../file` can be opened by that name afterwards.
    fs::create_dir_all(paths::folder(path))?;
    let folder = paths::folder(&target);
    remove_leftovers(folder);
    let mut file = locked_temporary(folder)?;
    file.write_all(bytes)?;
    if let Some(old) = existing {
        file.as_file().set_permissions(old.permissions())?;
    }
    // Many network shares cannot flush. Some report a full disk only now, which is the one failure that counts.
    if let Err(error) = file.as_file().sync_data()
        && matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
    {
        return Err(error);
    }
    replace(&target, file.path(), bytes)
}

/// A new file that is locked for as long as this process lives to finish it.
fn locked_temporary(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        let file = tempfile::Builder::new()
            .prefix(TEMPORARY_START)
            .suffix(TEMPORARY_END)
            .make_in(folder, |path| File::options().write(true).create_new(true).open(path))?;
        // Where files cannot be locked, none is taken for a leftover. Else another process may just have done so.
        if file.as_file().lock().is_err() || file.path().exists() {
            return Ok(file);
        }
    }
}

/// Removes the temporary files of processes that were killed while they wrote. Each folder is searched once.
fn remove_leftovers(folder: &Path) {
    static SEARCHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SEARCHED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(TEMPORARY_START)
            && name.ends_with(TEMPORARY_END)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            // One that cannot be removed does no harm to this write.
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Uses the standard library's renaming, which unlike tempfile's takes paths of over 260 characters on Windows.
fn replace(target: &Path, temporary: &Path, bytes: &[u8]) -> io::Result<()> {
    for _ in 0..ATTEMPTS {
        match fs::rename(temporary, target) {
            Err(error) if is_in_use(&error) => std::thread::sleep(PAUSE),
            result => return result,
        }
    }
    // A program that keeps the file open may still let others write to it. The new text is on the disk by now.
    let mut file = File::options().write(true).open(target)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}

/// Whether Windows refuses because another program has the file open.
fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}
