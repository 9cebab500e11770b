//! Words of a frame list that name no cut: those that say whether it loops, and those of a row that sums the others up.

use super::line::unquoted;

const LOOPING: [&str; 5] = ["loop", "loops", "looped", "looping", "loopable"];
const NEGATIONS: [&str; 3] = ["no", "not", "non"];
const ONCE: [&str; 3] = ["once", "noloop", "oneshot"];
/// What a column called `loop` has for a cut that does.
const AFFIRMATIONS: [&str; 8] = ["yes", "y", "true", "1", "x", "on", "✓", "✔"];
const TOTALS: [&str; 12] =
    ["total", "totals", "subtotal", "sum", "totale", "totaal", "summe", "gesamt", "итого", "合計", "合计", "总计"];
/// Words that may stand beside those.
const TOTALLED: [&str; 12] =
    ["grand", "sub", "frame", "frames", "length", "count", "clips", "animations", "seconds", "fps", "at", "to"];

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_among(word: &str, known: &[&str]) -> bool {
    known.contains(&word)
}

/// Whether a cut loops, if a text is a mark such as `loop`, `(no loop)` or `once`, and nothing more.
pub(super) fn loop_mark(text: &str) -> Option<bool> {
    match &words(text)[..] {
        _ if text.contains(char::is_numeric) => None,
        [word] if is_among(word, &LOOPING) => Some(true),
        [word] if is_among(word, &ONCE) => Some(false),
        [negation, word] if is_among(negation, &NEGATIONS) && is_among(word, &LOOPING) => Some(false),
        _ => None,
    }
}

/// Whether the remarks after a cut's frames say that it loops.
pub(super) fn remarks_say_loop(remarks: &str) -> bool {
    let words = words(remarks);
    // The `t` of "doesn't".
    let denies =
        |word: &String| [&NEGATIONS[..], &ONCE, &["t", "false", "off"]].iter().any(|known| is_among(word, known));
    words.iter().any(|word| is_among(word, &LOOPING) || word == "cycle") && !words.iter().any(denies)
}

/// Whether a field of a column about looping says yes.
pub(super) fn affirms(field: &str) -> bool {
    is_among(&unquoted(field).to_lowercase(), &AFFIRMATIONS) || loop_mark(field) == Some(true)
}

/// Whether a row says `Total`, and beside it only numbers and their units.
pub(super) fn is_total(row: &str) -> bool {
    let words = words(row);
    let fits = |word: &String| is_among(word, &TOTALS) || is_among(word, &TOTALLED);
    words.iter().any(|word| is_among(word, &TOTALS)) && words.iter().all(fits)
}
