//! Text files as editors and spreadsheets save them.

use std::borrow::Cow;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub(crate) use super::names::{composed, matches, same};
use crate::base::diagnostic::{Error, Result};
use crate::base::limits;

/// Reads a text file; see [`decode`].
pub(crate) fn read(path: &Path) -> Result<String> {
    let text = decode(&super::reading::read(path, limits::TEXT_BYTES)?).into_owned();
    if let Some(zero) = text.find('\0') {
        let error = Error::new("it is not text, or is UTF-16 without a byte-order mark");
        return Err(error.at_line(line_of(&text, zero)).in_file(path).with_hint("save it as UTF-8"));
    }
    Ok(text)
}

/// Decodes text in the encoding that its byte-order mark states, or else in the one that chardetng finds.
/// Lone carriage returns become line feeds; a carriage return before a line feed is kept.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and megabytes of numbers tell it nothing.
    let past_ascii = &bytes[encoding_rs::Encoding::ascii_valid_up_to(bytes).saturating_sub(1)..];
    for part in past_ascii.split_inclusive(|byte| b"\n,".contains(byte)).filter(|part| !part.is_ascii()) {
        detector.feed(part, false);
    }
    detector.feed(b"\n", true);
    match detector.guess(None, Utf8Detection::Allow).decode(bytes).0 {
        Cow::Borrowed(text) => tidied(text),
        Cow::Owned(text) => tidied(&text).into_owned().into(),
    }
}

fn tidied(text: &str) -> Cow<'_, str> {
    // DOS ends a file with Ctrl+Z, and some writers pad theirs with zeros.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\r') { with_line_feeds(text).into() } else { text.into() }
}

fn with_line_feeds(text: &str) -> String {
    let mut pieces = text.split('\r');
    let mut mended = pieces.next().unwrap_or_default().to_owned();
    let mut pieces = pieces.peekable();
    while let Some(piece) = pieces.next() {
        if piece.starts_with('\n') {
            mended.push('\r');
        } else if !(piece.is_empty() && pieces.peek().is_some_and(|next| next.starts_with('\n'))) {
            mended.push('\n');
        }
        mended += piece;
    }
    mended
}

/// The line, counted from 1, that holds a byte offset.
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_match_whole_names() {
        for (pattern, name) in
            [("*Sword*", "2H_Sword"), ("a*b*c", "abc"), ("*", ""), ("a[1]", "a[1]"), ("caf\u{e9}*", "cafe\u{301} 2")]
        {
            assert!(matches(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [("Sword", "2H_Sword"), ("a*a", "a"), ("*b*a*", "ab"), ("a?", "ab")] {
            assert!(!matches(pattern, name), "{pattern} {name}");
        }
    }

    #[test]
    fn every_line_ending_ends_one_line() {
        assert_eq!(decode(b"a\rb\r\nc\r\r\nd\r\re\n\r"), "a\nb\r\nc\r\nd\n\ne\n\n");
    }
}
