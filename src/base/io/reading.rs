//! Reading a whole file, or saying why not.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;

use super::{demo, paths};
use crate::base::diagnostic::{Error, Result, nearest};
use crate::base::limits::Limit;

/// Reads a regular file, or a built-in one, that is no longer than `limit`.
pub(crate) fn read(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    if let Some(name) = demo::name(path) {
        return demo::file(name).map(<[u8]>::to_vec);
    }
    let failed = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::InvalidFilename => not_found(path),
        _ => Error::new(format!("cannot be read: {error}")).with_hint("check the path and its permissions"),
    };
    let attempt = || {
        // Opening a pipe would block, so the kind is checked first.
        let metadata = fs::metadata(path).map_err(failed)?;
        if !metadata.is_file() {
            let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
            return Err(Error::new(format!("is {kind}, not a regular file")).with_hint("name a file"));
        }
        limit.check(metadata.len())?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes)).map_err(failed)?;
        Ok(bytes)
    };
    attempt().map_err(|error| error.in_file(path))
}

pub(super) fn not_found(path: &Path) -> Error {
    if path.to_string_lossy().contains(char::is_control) {
        let hint = "between \"double quotes\" a backslash starts an escape; write paths with forward slashes";
        return Error::new("no such file").with_hint(hint);
    }
    let entries = fs::read_dir(paths::folder(path)).into_iter().flatten().flatten().take(5_000);
    let neighbours: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    Error::new("no such file").with_hint(match nearest(&wanted, neighbours.iter().map(String::as_str)) {
        Some((name, likeness)) if likeness > 0.6 => format!("did you mean `{name}`?"),
        _ => "check the path; inside a scene or a model, paths are relative to that file".to_owned(),
    })
}
