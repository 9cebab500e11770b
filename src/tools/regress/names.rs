//! Shot names, which are file names too: safe on every system, and distinct even where letter case is not.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::contents::Fingerprint;

/// Leaves room for the endings within the 255 bytes of a file name, and for folders within Windows' 260 characters.
const LONGEST: usize = 120;
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

/// `name` if it can be a file's name anywhere, else something like it that can.
pub(super) fn safe(name: &str) -> String {
    let allowed = |letter: char| letter.is_alphanumeric() || is_combining_mark(letter) || "-_.+ ".contains(letter);
    let replaced: String = name.nfc().map(|letter| if allowed(letter) { letter } else { '_' }).collect();
    let mut safe = replaced.replace("..", "_").trim_start_matches(['.', ' ', '-']).to_owned();
    if safe.len() > LONGEST {
        safe = marked(&safe[..safe.floor_char_boundary(LONGEST)], name);
    }
    let safe = safe.trim_end_matches(['.', ' ']);
    let first = safe.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = ["com", "lpt"]
        .iter()
        .filter_map(|port| first.strip_prefix(port))
        .any(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric));
    if safe.is_empty() || is_port || DEVICES.contains(&first.as_str()) { format!("_{safe}") } else { safe.to_owned() }
}

fn marked(name: &str, original: &str) -> String {
    format!("{name}-{}", Fingerprint::default().add(original.as_bytes()))
}

/// A distinct name for each pair of a wanted name and the text that it was made from.
///
/// Where two texts want one name, they are told apart by their fingerprints, so that reordering clips does not
/// exchange their references. Only equal texts are numbered.
pub(super) fn distinct(wanted: &[(String, String)]) -> Vec<String> {
    let texts: HashSet<(String, &str)> = wanted.iter().map(|(name, text)| (name.to_lowercase(), &**text)).collect();
    let mut seen = HashSet::new();
    let contested: HashSet<&String> = texts.iter().map(|(name, _)| name).filter(|&name| !seen.insert(name)).collect();
    let mut taken = HashSet::new();
    let mut numbers = HashMap::new();
    let choose = |(name, text): &(String, String)| {
        let name = if contested.contains(&name.to_lowercase()) { marked(name, text) } else { name.clone() };
        // Each name counts on from its last number; `unique_name` would take quadratic time over equal names.
        let numbered = numbers.entry(name.clone()).or_insert(2..).map(|number: usize| format!("{name}_{number}"));
        std::iter::once(name.clone()).chain(numbered).find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    wanted.iter().map(choose).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_a_system_would_misread_are_changed() {
        for (name, expected) in [
            ("chop 1.5", "chop 1.5"),
            ("歩く", "歩く"),
            ("cafe\u{301}", "caf\u{e9}"),
            ("วิ่ง", "วิ่ง"),
            ("../../etc/x", "____etc_x"),
            ("C:\\x", "C__x"),
            ("NUL.walk", "_NUL.walk"),
            ("com1", "_com1"),
            ("combo", "combo"),
            (".hidden.", "hidden"),
            ("", "_"),
        ] {
            assert_eq!(safe(name), expected);
        }
        let [a, b] = ["a", "b"].map(|end| safe(&("歩".repeat(200) + end)));
        assert!(a != b && a.len() < 140);
    }

    #[test]
    fn reordering_does_not_exchange_names() {
        let wanted = |texts: [&str; 3]| distinct(&texts.map(|text| (safe(text), text.to_owned())));
        let forwards = wanted(["a/b", "a:b", "A_B"]);
        let mut backwards = wanted(["A_B", "a:b", "a/b"]);
        backwards.reverse();
        assert_eq!(forwards, backwards);
        assert_eq!(wanted(["a", "a", "b"]), ["a", "a_2", "b"]);
    }
}
