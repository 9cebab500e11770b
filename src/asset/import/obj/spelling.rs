//! Keywords in any letter case, and numbers with a decimal comma, as exporters in .NET write them in much of the world.

use std::borrow::Cow;

/// Those of an OBJ file that matter.
const KEYWORDS: [&str; 9] = ["v", "vt", "vn", "f", "o", "g", "s", "usemtl", "mtllib"];
/// The statements that have nothing but numbers.
const NUMERIC: [&str; 3] = ["v", "vt", "vn"];

/// A number with a decimal point, and without the comma that may part it from the next.
fn with_point(word: &str) -> String {
    word.trim_end_matches(',').replacen(',', ".", 1)
}

pub(super) fn number(word: &str) -> Option<f32> {
    with_point(word).parse().ok().filter(|number: &f32| number.abs() < 1e9)
}

/// The text of an OBJ file as ufbx reads it, line for line.
pub(super) fn usual(text: &str) -> Cow<'_, str> {
    if text.lines().all(|line| respelled(line).is_none()) {
        return text.into();
    }
    let mut usual = String::with_capacity(text.len());
    for line in text.lines() {
        usual += respelled(line).as_deref().unwrap_or(line);
        usual.push('\n');
    }
    usual.into()
}

/// `None` for a line that is as usual.
fn respelled(line: &str) -> Option<String> {
    let (written, rest) = line.trim_start().split_once([' ', '\t'])?;
    let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(written))?;
    if NUMERIC.contains(&keyword) && rest.contains(',') {
        let numbers: Vec<String> = rest.split_whitespace().map(with_point).collect();
        return Some(format!("{keyword} {}", numbers.join(" ")));
    }
    (keyword != written).then(|| format!("{keyword} {rest}"))
}
