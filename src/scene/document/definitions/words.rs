//! A definition that is not in columns, read by this grammar:
//!
//! ```text
//! line   = [bullet] ( name range remark* | range ["loop"] name ["(loop)"] )
//! range  = ["from"] ["frames"] number [joint] number          0 40, 0-40, 0..40, 0~40, 0 to 40
//! remark = "loop" | number "frames" | "(" … ")" | mark …
//! ```
//!
//! Marks such as a colon, a dash or a bracket may stand between the parts, and belong to none of them.

use std::ops::Range;

use super::definition::{Cut, Doubt};
use super::line::{folded, is_padding, number, quoted, tidied};
use super::marks;
use crate::base::diagnostic::{Error, Result};

/// They join two frames, and part a name from its frames.
const JOINTS: &str = "-‐–—−~〜→";
const SEPARATORS: &str = ":=,;|\t";
const OPENERS: &str = "([{【";
const CLOSERS: &str = ")]}】";
const BULLETS: &str = "-–—*+•·●○▪■‣◦・>";
/// Words that may follow the frames, and say nothing about where they lie.
const REMARKS: [&str; 9] = ["loop", "loops", "looped", "looping", "loopable", "cycle", "once", "no", "not"];
const FRAME_WORDS: [&str; 2] = ["frame", "frames"];
const UNITS: [&str; 4] = ["frame", "frames", "f", "fps"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Number(f64),
    Word,
    Joint,
    Separator,
    Opener,
    Closer,
}

#[derive(Clone, Debug)]
struct Token {
    kind: Kind,
    place: Range<usize>,
    /// Whether a space, or nothing, comes before it.
    is_apart: bool,
}

/// How firmly two numbers belong together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bond {
    Separator,
    Space,
    SpacedJoint,
    Joint,
}

/// Two numbers that may be the frames.
struct Pair {
    frames: [f64; 2],
    tokens: Range<usize>,
    bond: Bond,
}

/// Reads a name and its frames. `None` if the text has no such reading.
pub(super) fn read(text: &str) -> Result<Option<Cut>> {
    let text = without_bullet(text);
    match quoted(text) {
        // A spreadsheet that took the whole line for one cell has quoted it again.
        Some((whole, rest)) if rest.trim().is_empty() => read(&whole),
        Some((name, rest)) => {
            Ok(range(rest).map(|frames| Cut::new(tidied(&name), frames).looping(marks::remarks_say_loop(rest))))
        }
        None if text.starts_with(['"', '“', '„']) => Ok(None),
        None => Words::new(text).cut(),
    }
}

/// Reads frames that have no name before them, and at most remarks after them.
pub(super) fn range(text: &str) -> Option<[f64; 2]> {
    let text = text.replace('"', " ");
    let words = Words::new(&text);
    words.leading_pair().filter(|pair| words.are_remarks(pair.tokens.end)).map(|pair| pair.frames)
}

/// The cut whose name follows its frames. A mark such as `loop` may come before the name, or after it in brackets.
pub(super) fn named_last(text: &str, frames: [f64; 2]) -> Cut {
    let text = text.trim_matches(is_padding);
    let is_name = |text: &str| text.contains(char::is_alphabetic);
    let is_gap = |c: char| is_padding(c) || [JOINTS, SEPARATORS].iter().any(|marks| marks.contains(folded(c)));
    if let Some((name, remarks)) = quoted(text) {
        return Cut::new(tidied(&name), frames).looping(marks::remarks_say_loop(remarks));
    }
    let leading = text.match_indices(is_padding).take(2).map(|(at, _)| text.split_at(at));
    let trailing = text.rfind(|c: char| OPENERS.contains(folded(c))).map(|at| (&text[at..], &text[..at]));
    for (mark, name) in leading.chain(trailing).filter(|(_, name)| is_name(name)) {
        if let Some(loops) = marks::loop_mark(mark) {
            let name = name.trim_start_matches(is_gap);
            let name = quoted(name).map_or_else(|| bare_name(name), |(name, _)| tidied(&name));
            return Cut::new(name, frames).looping(loops);
        }
    }
    Cut::new(bare_name(text), frames)
}

/// A name that has no quotes, without the marks of the list or the sentence that it stands in.
pub(super) fn bare_name(text: &str) -> String {
    let is_litter =
        |c: char| is_padding(c) || [JOINTS, SEPARATORS, OPENERS].iter().any(|marks| marks.contains(folded(c)));
    let name = without_bullet(text).trim_end_matches(is_litter);
    let emphasised = ["**", "`"].iter().find_map(|mark| name.strip_prefix(mark)?.strip_suffix(mark));
    tidied(emphasised.unwrap_or(name))
}

fn without_bullet(text: &str) -> &str {
    let text = text.trim_start_matches(is_padding);
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_digits.len() < text.len() {
        after_digits.strip_prefix(['.', ')'])
    } else {
        text.strip_prefix(|c| BULLETS.contains(c))
    };
    // A sign that a keyboard has may also start a name or a number, so a space must follow it.
    let is_bullet = |rest: &&str| rest.starts_with(is_padding) || !text.starts_with(|c: char| c.is_ascii());
    rest.filter(is_bullet).map_or(text, |rest| rest.trim_start_matches(is_padding))
}

struct Words<'a> {
    text: &'a str,
    tokens: Vec<Token>,
}

impl<'a> Words<'a> {
    fn new(text: &'a str) -> Self {
        let mut tokens: Vec<Token> = Vec::new();
        let mut at = 0;
        while let Some(character) = text[at..].chars().next() {
            if is_padding(character) && character != '\t' {
                at += character.len_utf8();
                continue;
            }
            let touched = tokens.last().filter(|token| token.place.end == at).map(|token| token.kind);
            let may_have_sign = !matches!(touched, Some(Kind::Number(_) | Kind::Word | Kind::Closer));
            let (kind, length) = next_token(&text[at..], may_have_sign);
            tokens.push(Token { kind, place: at..at + length, is_apart: touched.is_none() });
            at += length;
        }
        Self { text, tokens }
    }

    fn kind(&self, token: usize) -> Option<Kind> {
        self.tokens.get(token).map(|token| token.kind)
    }

    fn is_one_of(&self, token: usize, words: &[&str]) -> bool {
        words.iter().any(|word| word.eq_ignore_ascii_case(self.written(token)))
    }

    fn written(&self, token: usize) -> &str {
        self.tokens.get(token).map_or("", |token| &self.text[token.place.clone()])
    }

    /// Whether a word is a unit, alone or run together with its number, as in `30fps`.
    fn is_measure(&self, token: usize) -> bool {
        let unit = self.written(token).trim_start_matches(|c: char| c.is_ascii_digit());
        UNITS.iter().any(|known| known.eq_ignore_ascii_case(unit))
    }

    fn pair_at(&self, start: usize) -> Option<Pair> {
        let Kind::Number(first) = self.kind(start)? else { return None };
        let between = self.tokens.get(start + 1)?;
        let (bond, end) = match between.kind {
            Kind::Number(_) => (Bond::Space, start + 1),
            Kind::Separator => (Bond::Separator, start + 2),
            Kind::Joint if !between.is_apart => (Bond::Joint, start + 2),
            Kind::Joint => (Bond::SpacedJoint, start + 2),
            _ if self.is_one_of(start + 1, &["to"]) => {
                (Bond::SpacedJoint, start + 2 + usize::from(self.is_one_of(start + 2, &FRAME_WORDS)))
            }
            _ => return None,
        };
        let Kind::Number(last) = self.kind(end)? else { return None };
        Some(Pair { frames: [first, last], tokens: start..end + 1, bond })
    }

    /// Whether a token only leads up to the frames.
    fn is_lead_in(&self, token: usize) -> bool {
        matches!(self.kind(token), Some(Kind::Joint | Kind::Separator | Kind::Opener))
            || self.is_one_of(token, &FRAME_WORDS)
            || self.is_one_of(token, &["from"])
    }

    fn leading_pair(&self) -> Option<Pair> {
        self.pair_at((0..).find(|&token| !self.is_lead_in(token))?)
    }

    /// Whether everything from a token on is a remark.
    fn are_remarks(&self, mut token: usize) -> bool {
        loop {
            let starts_comment = |token: &Token| self.text[token.place.start..].starts_with(['#', '/']);
            token += match self.kind(token) {
                None | Some(Kind::Opener) => return true,
                Some(Kind::Closer) => 1,
                Some(Kind::Number(_)) if self.is_one_of(token + 1, &UNITS) => 2,
                Some(Kind::Joint | Kind::Separator) if self.kind(token + 1) == Some(Kind::Word) => return true,
                Some(Kind::Joint | Kind::Separator) => 1,
                Some(Kind::Word) if self.is_one_of(token, &REMARKS) || self.is_measure(token) => 1,
                Some(_) => return starts_comment(&self.tokens[token]),
            };
        }
    }

    fn cut(&self) -> Result<Option<Cut>> {
        let pairs = (1..self.tokens.len()).filter_map(|token| self.pair_at(token));
        let name_first =
            pairs.filter(|pair| self.are_remarks(pair.tokens.end)).filter_map(|pair| self.name_first(&pair));
        let mut readings = self.range_first().into_iter().chain(name_first);
        match (readings.next(), readings.next()) {
            (Some(one), Some(other)) => Err(two_ways(&one, &other)),
            (only, _) => Ok(only),
        }
    }

    fn name_first(&self, pair: &Pair) -> Option<Cut> {
        let name = self.name_before(pair.tokens.start)?;
        let remarks = &self.text[self.tokens[pair.tokens.end - 1].place.end..];
        Some(Cut { doubt: self.doubt(pair), ..Cut::new(name, pair.frames).looping(marks::remarks_say_loop(remarks)) })
    }

    fn name_before(&self, token: usize) -> Option<String> {
        let last = (0..token).rfind(|&token| !self.is_lead_in(token))?;
        Some(bare_name(&self.text[..self.tokens[last].place.end]))
    }

    /// Whether the name's last number could as well be the first frame, as in `Idle 0 20 30`.
    fn doubt(&self, pair: &Pair) -> Option<Doubt> {
        let pair_into = |token: usize| {
            let starts = (token.saturating_sub(2).max(1)..token).filter(|&start| self.tokens[start].is_apart);
            starts.filter_map(|start| self.pair_at(start)).find(|earlier| earlier.tokens.end == token + 1)
        };
        let earlier = pair_into(pair.tokens.start).filter(|earlier| earlier.bond >= pair.bond.max(Bond::Space))?;
        let other = Box::new(Cut::new(self.name_before(earlier.tokens.start)?, earlier.frames));
        if earlier.bond > pair.bond.max(Bond::Space) || pair_into(earlier.tokens.start).is_some() {
            return Some(Doubt::TooManyNumbers);
        }
        (earlier.frames[0] <= earlier.frames[1]).then_some(Doubt::Or(other))
    }

    fn range_first(&self) -> Option<Cut> {
        let pair = self.leading_pair()?;
        let is_mark = |token: usize| matches!(self.kind(token), Some(Kind::Joint | Kind::Separator | Kind::Closer));
        let first =
            (pair.tokens.end..self.tokens.len()).find(|&token| !is_mark(token) && !self.is_one_of(token, &UNITS))?;
        if pair.bond <= Bond::Space && matches!(self.kind(first), Some(Kind::Number(_))) {
            return None;
        }
        // Brackets may be part of a name that comes last, but a count of its frames is not.
        let is_count =
            |&token: &usize| matches!(self.kind(token), Some(Kind::Number(_))) && self.is_one_of(token + 1, &UNITS);
        let end =
            (first..self.tokens.len()).find(is_count).map_or(self.text.len(), |token| self.tokens[token].place.start);
        let cut = named_last(&self.text[self.tokens[first].place.start..end], pair.frames);
        Some(cut.looping(marks::remarks_say_loop(&self.text[end..])))
    }
}

/// The kind and the length in bytes of the token that `text` starts with.
fn next_token(text: &str, may_have_sign: bool) -> (Kind, usize) {
    let mark = |text: &str| {
        let character = text.chars().next()?;
        let kinds =
            [(JOINTS, Kind::Joint), (SEPARATORS, Kind::Separator), (OPENERS, Kind::Opener), (CLOSERS, Kind::Closer)];
        if let Some(long) = ["...", "..", "->", "…"].iter().find(|long| text.starts_with(**long)) {
            return Some((Kind::Joint, long.len()));
        }
        kinds.iter().find(|(marks, _)| marks.contains(folded(character))).map(|&(_, kind)| (kind, character.len_utf8()))
    };
    let word_end = |from: usize| {
        let mut places = text[from..].char_indices().map(|(at, _)| from + at);
        places.find(|&at| text[at..].starts_with(is_padding) || mark(&text[at..]).is_some()).unwrap_or(text.len())
    };
    let unsigned = text.strip_prefix(['-', '−']).filter(|_| may_have_sign).unwrap_or(text);
    let end = word_end(text.len() - unsigned.len());
    match number(&text[..end]) {
        Ok(number) => (Kind::Number(number), end),
        Err(_) => mark(text).unwrap_or_else(|| (Kind::Word, word_end(0))),
    }
}

pub(super) fn two_ways(one: &Cut, other: &Cut) -> Error {
    Error::new(format!("it reads in two ways, as {one} or as {other}"))
        .with_hint("put the name in quotes, and leave only the first and the last frame beside it")
}
