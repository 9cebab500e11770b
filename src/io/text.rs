//! Text files as editors and spreadsheets save them.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::diagnostic::Result;
use crate::limits;

/// Reads a text file; see [`decode`].
pub(crate) fn read(path: &Path) -> Result<String> {
    super::read(path, limits::TEXT_BYTES).map(|bytes| decode(&bytes))
}

/// Decodes UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark. Lone carriage returns become
/// line feeds; a carriage return before a line feed is kept.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let encoding = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        (None, _) if std::str::from_utf8(bytes).is_ok() => UTF_8,
        (None, _) => WINDOWS_1252,
    };
    let (text, _) = encoding.decode_with_bom_removal(bytes);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    text.replace("\r\r\n", "\r\n").split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}

/// The line, counted from 1, that holds a byte offset.
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Whether `name` fits a pattern in which `*` stands for any run of characters.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    let found = |inner| middle.split('*').try_fold(inner, |left: &str, part| Some(left.split_once(part)?.1));
    inner.and_then(found).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_match_whole_names() {
        for (pattern, name) in [("*Sword*", "2H_Sword"), ("a*b*c", "abc"), ("*", ""), ("a[1]", "a[1]")] {
            assert!(matches(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [("Sword", "2H_Sword"), ("a*a", "a"), ("*b*a*", "ab"), ("a?", "ab")] {
            assert!(!matches(pattern, name), "{pattern} {name}");
        }
    }
}
