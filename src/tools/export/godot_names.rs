//! What Godot's importer calls an animation.

/// What it writes as `_`.
const REPLACED: [char; 8] = ['.', ':', '@', '/', '"', '%', ',', '['];
/// A name that ends in one of these, after `_` or `-`, is a loop, and loses that ending. They are tried in this order.
const LOOP_WORDS: [&str; 3] = ["loop_mode", "loop", "cycle"];

/// The imported name of each animation of a file, from its own.
pub(super) fn imported<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut given: Vec<String> = Vec::new();
    for name in names {
        let plain = name.replace(REPLACED, "_");
        let mut spellings = [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain}{number}")));
        given.extend(spellings.find(|name| !given.contains(name)));
    }
    for index in 0..given.len() {
        // A renaming fails if that name is taken.
        if let Some(short) = without_loop_word(&given[index]).filter(|short| !given.contains(short)) {
            given[index] = short;
        }
    }
    given
}

/// A name with which Godot imports an animation as a loop.
pub(super) fn marked_as_loop(name: &str) -> String {
    if without_loop_word(name).is_some() { name.to_owned() } else { format!("{name}-loop") }
}

/// `None` if it has no such word. A number at the end, as Blender adds to a copy, is looked past and stays.
fn without_loop_word(name: &str) -> Option<String> {
    let body = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter <= ' ' || letter == '_');
    let number = &name[body.len()..];
    let lower = body.to_ascii_lowercase();
    LOOP_WORDS.into_iter().find_map(|word| {
        let tagged = format!("${word}");
        if lower.contains(&tagged) {
            return Some(body.replace(&tagged, "") + number);
        }
        let kept = lower.strip_suffix(word)?.strip_suffix(['-', '_'])?.len();
        Some(format!("{}{number}", &body[..kept]))
    })
}
