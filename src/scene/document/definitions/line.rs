//! One line of a definitions file: its quotes, fields, comment and numbers.

use unicode_normalization::UnicodeNormalization;

use crate::base::diagnostic::{Error, Result};

/// Opening quotes, and the quotes that may close them.
const QUOTES: [(&str, &str); 5] = [("\"", "\""), ("\"", "”“"), ("“”„", "”“\""), ("'‘’", "'’‘"), ("«", "»")];
const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];

pub(super) struct Line<'a> {
    /// Everything before the comment.
    pub data: &'a str,
    /// With the space before it.
    pub comment: &'a str,
    pub separator: Option<char>,
    /// As written, with their quotes and padding. Some may be blank.
    pub fields: Vec<&'a str>,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Self {
        let bare = outside_quotes(text);
        let comment = bare.iter().map(|&(at, _)| at).find(|&at| starts_comment(&text[..at], &text[at..]));
        let (data, comment) = text.split_at(comment.map_or(text.len(), |at| text[..at].trim_end_matches(' ').len()));
        let places = |separator: char| bare.iter().filter(move |&&(at, c)| c == separator && at < data.len());
        // A name may hold one of the other separators, and a number a decimal comma.
        let most_used = SEPARATORS.into_iter().rev().max_by_key(|&separator| places(separator).count());
        let separator = most_used.filter(|&separator| places(separator).next().is_some());
        let mut fields = Vec::new();
        let mut start = 0;
        for &(end, _) in separator.into_iter().flat_map(places) {
            fields.push(&data[start..end]);
            start = end + 1;
        }
        fields.push(&data[start..]);
        Self { data, comment, separator, fields }
    }

    /// The places of the fields that are not blank.
    pub fn filled(&self) -> Vec<usize> {
        (0..self.fields.len()).filter(|&place| !unquoted(self.fields[place]).is_empty()).collect()
    }

    /// Whether the line is empty, a comment (even one that a spreadsheet has quoted) or Excel's `sep=;`.
    pub fn is_blank(&self) -> bool {
        match self.filled()[..] {
            [] => true,
            [only] => {
                let field = self.fields[only];
                let is_whole = quoted(field).is_none_or(|(_, rest)| rest.trim().is_empty());
                is_whole && ["#", "//", "sep="].iter().any(|start| unquoted(field).starts_with(start))
            }
            _ => false,
        }
    }
}

pub(super) fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

/// The text between the quotes that `text` starts with, and what follows them.
pub(super) fn quoted(text: &str) -> Option<(String, &str)> {
    let text = text.trim_start_matches(is_padding);
    let opening = text.chars().next()?;
    let mut kinds = QUOTES.iter().filter(|(openers, _)| openers.contains(opening));
    kinds.find_map(|(_, closers)| up_to_closer(&text[opening.len_utf8()..], closers))
}

fn up_to_closer<'a>(text: &'a str, closers: &str) -> Option<(String, &'a str)> {
    let mut characters = text.char_indices().peekable();
    let mut inside = String::new();
    while let Some((at, character)) = characters.next() {
        let is_doubled = character == '"' && characters.next_if(|&(_, next)| next == '"').is_some();
        // An apostrophe inside a word closes nothing.
        let ends_word = characters.peek().is_none_or(|(_, next)| !next.is_alphabetic());
        if closers.contains(character) && !is_doubled && ends_word {
            return Some((inside, &text[at + character.len_utf8()..]));
        }
        inside.push(character);
    }
    None
}

/// A field without its padding and quotes, and with plain spaces.
pub(super) fn unquoted(field: &str) -> String {
    let inside = |text: &str| quoted(text).filter(|(_, rest)| rest.chars().all(is_padding)).map(|(inside, _)| inside);
    // A spreadsheet quotes a name again if it was typed with quotes.
    let once = inside(field).unwrap_or_else(|| field.to_owned());
    tidied(&inside(&once).unwrap_or(once))
}

pub(super) fn tidied(text: &str) -> String {
    text.trim_matches(is_padding).replace(char::is_whitespace, " ")
}

/// The characters of a line that are not quoted, with their places.
fn outside_quotes(line: &str) -> Vec<(usize, char)> {
    let mut found = Vec::new();
    let mut rest = line;
    let mut may_open = true;
    while let Some(character) = rest.chars().next() {
        let skipped = (may_open && !is_padding(character)).then(|| quoted(rest)).flatten();
        found.extend(skipped.is_none().then_some((line.len() - rest.len(), character)));
        rest = skipped.map_or(&rest[character.len_utf8()..], |(_, after)| after);
        may_open = is_padding(character) || SEPARATORS.contains(&character);
    }
    found
}

/// A comment fills a line or follows the frames, so that a name such as `kick #2` needs no quotes.
fn starts_comment(before: &str, rest: &str) -> bool {
    let starts_with = |markers: &[&str]| markers.iter().any(|marker| rest.starts_with(marker));
    if before.chars().all(is_padding) {
        return starts_with(&["#", "//", "-- ", "; "]);
    }
    let is_gap = |c: char| c.is_whitespace() || ",;\"".contains(c);
    let follows_number = before.ends_with(is_gap) && before.trim_end_matches(is_gap).ends_with(char::is_numeric);
    starts_with(&["#", "-- "]) && follows_number || starts_with(&["//", "# "]) && before.contains(char::is_numeric)
}

/// The ASCII character of which Chinese and Japanese text has a full-width form, or else the character itself.
pub(super) fn folded(character: char) -> char {
    let mut plain = character.nfkc();
    plain.next().filter(|first| first.is_ascii() && plain.next().is_none()).unwrap_or(character)
}

pub(super) fn number(field: &str) -> Result<f64> {
    let plain = |character: char| match character {
        '−' => '-',
        ',' => '.',
        _ => folded(character),
    };
    let written = unquoted(field);
    let text: String = written.chars().map(plain).collect();
    let Some(number) = text.parse::<f64>().ok().filter(|number| number.abs() < 1e9) else {
        let missing = written.is_empty().then(|| "a frame number is missing".to_owned());
        return Err(Error::new(missing.unwrap_or_else(|| format!("`{written}` is not a frame number"))));
    };
    // 1.200 is twelve hundred in much of the world, and 1,200 in the rest.
    if (1.0..1000.0).contains(&number.abs()) && text.split_once('.').is_some_and(|(_, fraction)| fraction.len() == 3) {
        return Err(Error::new(format!("`{written}` could be a whole number or a fraction"))
            .with_hint("write frames without separators"));
    }
    Ok(number)
}
