//! Names as people type them.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};
use wildmatch::WildMatchPattern;

/// The spelling in which each accent is one character with its letter, as keyboards type it. macOS stores them apart.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

/// Whether two names are the same, however their accents are stored.
pub(crate) fn same(name: &str, other: &str) -> bool {
    composed(name) == composed(other)
}

/// Whether `name` fits a pattern in which `*` stands for any run of characters.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    // No name holds a zero, so there is no wildcard for one character, and `?` is itself.
    WildMatchPattern::<'*', '\0'>::new(&composed(pattern)).matches(&composed(name))
}
