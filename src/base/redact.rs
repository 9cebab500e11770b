//! Taking absolute paths out of reports. Those are sent to others and kept by CI services, so they do not tell where a
//! user's files lie.

use std::borrow::Cow;
use std::path::Path;

use serde::Serializer;

/// Of this machine or of another, since models name their textures as their authors' machines did.
const SEPARATORS: [char; 2] = ['/', '\\'];
/// What stands before a path in a message.
const OPENERS: [char; 5] = [' ', '`', '"', '(', '\n'];
/// What follows one. A space does not end a path.
const CLOSERS: [&str; 6] = [": ", ", line ", "; ", "`", "\"", "\n"];

fn is_absolute(text: &str) -> bool {
    match text.as_bytes() {
        [b'/' | b'\\', next, ..] => !next.is_ascii_whitespace(),
        [drive, b':', b'/' | b'\\', ..] => drive.is_ascii_alphabetic(),
        _ => text.starts_with("file:/"),
    }
}

/// A relative path as it is, and the file's name for an absolute one.
pub(crate) fn name(path: &str) -> &str {
    if is_absolute(path) { path.rsplit(SEPARATORS).next().unwrap_or(path) } else { path }
}

/// As [`name`], but a file in or below the current folder keeps its path from there.
pub(crate) fn path(path: &Path) -> String {
    let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
    let from_here = here.and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    name(&from_here.to_string_lossy()).to_owned()
}

/// As [`path`], with as many of its folders as tell the file from `others`.
#[cfg(feature = "app")]
pub(crate) fn path_among(file: &Path, others: &[std::path::PathBuf]) -> String {
    let shown = path(file);
    let is_namesake = |other: &&std::path::PathBuf| *other != file && other.file_name() == file.file_name();
    let shared =
        |other: &std::path::PathBuf| file.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    match others.iter().filter(is_namesake).map(shared).max() {
        Some(shared) if file.is_absolute() && Path::new(&shown).iter().count() <= shared => {
            // The root is never kept.
            let skipped = file.iter().count().saturating_sub(shared + 1).max(1);
            file.iter().skip(skipped).collect::<std::path::PathBuf>().to_string_lossy().into_owned()
        }
        _ => shown,
    }
}

/// A message with [`path`] in place of each absolute path.
pub(crate) fn text(message: &str) -> Cow<'_, str> {
    let mut redacted = String::new();
    let mut copied = 0;
    for start in [0].into_iter().chain(message.match_indices(OPENERS).map(|(at, _)| at + 1)) {
        let rest = &message[start..];
        if start < copied || !is_absolute(rest) {
            continue;
        }
        let found = &rest[..CLOSERS.iter().filter_map(|closer| rest.find(closer)).min().unwrap_or(rest.len())];
        // With one slash it has no folder to tell of, and is more likely the name of a bone or a clip.
        if found.matches(SEPARATORS).count() > 1 {
            redacted += &message[copied..start];
            redacted += &path(Path::new(found));
            copied = start + found.len();
        }
    }
    if copied == 0 { message.into() } else { (redacted + &message[copied..]).into() }
}

/// For `#[serde(serialize_with)]` on a message.
pub(crate) fn serialize<S: Serializer>(message: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&text(message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_of_any_system_lose_their_folders_and_names_keep_their_slashes() {
        for (message, expected) in [
            ("/home/ann lee/a.toml, line 3: bad", "a.toml, line 3: bad"),
            ("/a/b.glb: no such file (named in /c d/e.toml, line 2)", "b.glb: no such file (named in e.toml, line 2)"),
            (r"texture `C:\Program Files (x86)\skin.png` is missing", "texture `skin.png` is missing"),
            (r"`\\server\art\a.png` or `file:///art/b.png`", "`a.png` or `b.png`"),
        ] {
            assert_eq!(text(message), expected);
        }
        for message in ["bone `hips/spine/head` and clip `/root`", "../art/a.png: 1 / 2 / 3", "https://a.example/b/c"] {
            assert_eq!(text(message), message);
        }
    }
}
