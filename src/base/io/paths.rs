//! Turning the paths written inside files into paths on this machine, and back.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf, Prefix};

use walkdir::{DirEntry, WalkDir};

use super::{demo, names};

/// A folder that has more than this in it and below it, such as a whole disk, is not listed to its end.
const MOST_ENTRIES: usize = 200_000;

/// The folder that holds a file.
pub(crate) fn folder(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file's name up to its last dot, without `demo:`, `.rig` or `.prop`.
pub(crate) fn stem(file: &Path) -> String {
    let file = demo::name(file).map_or(file, Path::new);
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".rig").or(stem.strip_suffix(".prop")).unwrap_or(&stem).to_owned()
}

/// A file's extension in lower case.
pub(crate) fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Where a path that is written in `file` leads. Windows separators and letter case are forgiven.
pub(crate) fn beside(file: &Path, written: &Path) -> PathBuf {
    if demo::name(written).is_some() {
        return written.to_owned();
    }
    if demo::name(file).is_some() {
        return demo::path(&written.to_string_lossy());
    }
    let base = file.parent().unwrap_or(Path::new(""));
    let exact = base.join(written);
    if exact.exists() { exact } else { ignoring_case(base, &written.to_string_lossy()).unwrap_or(exact) }
}

/// How to write `path` in `file` so that [`beside`] finds it, with forward slashes.
pub(crate) fn relative_to(file: &Path, path: &Path) -> PathBuf {
    if demo::name(path).is_some() {
        return path.to_owned();
    }
    let base = settled(folder(file));
    let target = settled(folder(path)).join(path.file_name().unwrap_or_default());
    // No relative path leads from one of Windows' drives to another.
    let is_on_one_drive = base.components().next() == target.components().next();
    match pathdiff::diff_paths(&target, base).filter(|_| is_on_one_drive) {
        Some(relative) => relative.iter().collect::<Vec<_>>().join("/".as_ref()).into(),
        None => target,
    }
}

/// The files that each path stands for, where a `*` in any of its parts is a wildcard. Windows' shells leave those to the
/// program. A path that exists, or that matches nothing, stands for itself.
pub(crate) fn expanded(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in paths {
        let found = if path.exists() { Vec::new() } else { matching(path) };
        if found.is_empty() { files.push(path.clone()) } else { files.extend(found) }
    }
    files
}

fn matching(pattern: &Path) -> Vec<PathBuf> {
    let mut found = vec![PathBuf::new()];
    for part in pattern.components() {
        let wanted = part.as_os_str().to_string_lossy().to_lowercase();
        let mut deeper = Vec::new();
        for folder in found {
            if !wanted.contains('*') {
                deeper.push(folder.join(part));
                continue;
            }
            for entry in fs::read_dir(folder.join(".")).into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().to_lowercase();
                // As in a shell, hidden files are passed over, such as the `._run.fbx` that macOS leaves in archives.
                if !name.starts_with('.') && names::matches(&wanted, &name) {
                    deeper.push(folder.join(entry.file_name()));
                }
            }
        }
        found = deeper;
    }
    found.retain(|path| path.is_file());
    found.sort();
    found
}

/// An absolute path with links resolved as far as it exists, spelt as a user would spell it.
pub(crate) fn settled(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = |path: &Path| fs::canonicalize(path).ok().map(|existing| without_verbatim_prefix(&existing));
    if let Some(existing) = resolved(&absolute) {
        return existing;
    }
    // Part by part, since `..` may lead out of a folder that does not exist yet, and on to a link that does.
    let mut settled = PathBuf::new();
    for component in absolute.components() {
        match component {
            Component::ParentDir => _ = settled.pop(),
            Component::Normal(name) => {
                settled.push(name);
                settled = resolved(&settled).unwrap_or(settled);
            }
            start => settled.push(start),
        }
    }
    settled
}

/// Whether writing to a path would meet a file or a link, also by way of a folder that does not exist yet.
pub(crate) fn is_taken(path: &Path) -> bool {
    settled(path).symlink_metadata().is_ok()
}

/// Windows resolves a path to the form `\\?\C:\art`, in which neither `/` nor `..` works. The standard library
/// adds that prefix again where a path is too long without it.
fn without_verbatim_prefix(path: &Path) -> PathBuf {
    let mut components = path.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return path.to_owned() };
    let plain = match prefix.kind() {
        Prefix::VerbatimDisk(letter) => OsString::from(format!("{}:", char::from(letter))),
        Prefix::VerbatimUNC(server, share) => [OsStr::new(r"\"), server, share].join(OsStr::new(r"\")),
        _ => return path.to_owned(),
    };
    let mut plain = PathBuf::from(plain);
    plain.extend(components);
    plain
}

/// The files in a folder and below it, in the order of their paths. As in a shell, hidden ones are passed over.
pub(crate) fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown);
    entries.take(MOST_ENTRIES).flatten().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
}

/// A file's name as it is compared: whatever the letter case, and however accents are stored.
pub(crate) fn folded(name: &str) -> String {
    names::composed(name).to_lowercase()
}

/// Follows a path with either separator, by [`folded`] names.
pub(crate) fn ignoring_case(base: &Path, relative: &str) -> Option<PathBuf> {
    let mut path = if relative.starts_with('/') { PathBuf::from("/") } else { base.to_owned() };
    for part in relative.split(['/', '\\']).filter(|part| !part.is_empty()) {
        if path.join(part).exists() {
            path.push(part);
            continue;
        }
        let wanted = folded(part);
        let names = fs::read_dir(path.join(".")).ok()?.flatten().map(|entry| entry.file_name());
        path.push(names.filter(|name| folded(&name.to_string_lossy()) == wanted).min()?);
    }
    Some(path)
}
