//! The words in a name, whether it is a bone's, a clip's or a file's. Whatever reads a meaning into a name asks here.

use std::ops::Range;

/// A shorter word may be a piece of a longer one only beside a number, as in `2H` or `AK-47`.
const SHORTEST_PIECE: usize = 3;
/// A shorter stem would begin too many other words, so it counts only when it stands alone.
const SHORTEST_STEM: usize = 4;
/// How many words in a row may spell one, as those of `two-hand` do.
const MOST_PIECES: usize = 3;

/// Where the words of a name lie: it is split at punctuation, around numbers, and where camel case begins a word.
pub(crate) fn ranges(name: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    let mut characters = name.char_indices().peekable();
    while let Some((at, current)) = characters.next() {
        let next_is_lower = characters.peek().is_some_and(|(_, next)| next.is_lowercase());
        let starts = !previous.is_alphanumeric()
            || previous.is_numeric() != current.is_numeric()
            || current.is_uppercase() && (!previous.is_uppercase() || next_is_lower)
            || [previous, current].iter().any(|c| matches!(c, '左' | '右'));
        match words.last_mut() {
            _ if !current.is_alphanumeric() => {}
            Some(word) if !starts => word.end = at + current.len_utf8(),
            _ => words.push(at..at + current.len_utf8()),
        }
        previous = current;
    }
    words
}

/// A name's words in lower case. What is looked for in them is given in lower case too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Words {
    /// All of them, with nothing between.
    letters: String,
    places: Vec<Range<usize>>,
}

impl<'a> FromIterator<&'a str> for Words {
    fn from_iter<T: IntoIterator<Item = &'a str>>(words: T) -> Self {
        let mut all = Self::default();
        for word in words {
            let start = all.letters.len();
            all.letters.extend(word.chars().flat_map(char::to_lowercase));
            all.places.push(start..all.letters.len());
        }
        all
    }
}

impl Words {
    pub fn of(name: &str) -> Self {
        ranges(name).into_iter().map(|word| &name[word]).collect()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.places.iter().map(|place| &self.letters[place.clone()])
    }

    /// The same without some words.
    pub fn without(&self, unwanted: &[&str]) -> Self {
        self.iter().filter(|word| !unwanted.contains(word)).collect()
    }

    /// Whether one of `known` is there whole. It may be written in pieces, as `crossbow` is in `Cross_Bow`.
    pub fn has(&self, known: &[&str]) -> bool {
        self.any_spelling(|word| known.contains(&word))
    }

    /// Whether one of `stems` is there with or without an ending, as `walk` is in `Walking`.
    pub fn has_stem(&self, stems: &[&str]) -> bool {
        let grows_from = |word: &str, stem: &str| word == stem || stem.len() >= SHORTEST_STEM && word.starts_with(stem);
        self.any_spelling(|word| stems.iter().any(|stem| grows_from(word, stem)))
    }

    /// Whether one of `nouns` is there: whole, in the plural, or in one word with one of `qualifiers`.
    /// With the qualifier `long`, a `longsword` is a `sword`, and a `password` is none.
    pub fn has_noun(&self, nouns: &[&str], qualifiers: &[&str]) -> bool {
        let is_form_of = |word: &str, noun: &str| {
            let Some((before, after)) = word.split_once(noun) else { return false };
            let is_beside_it = |rest: &str| rest.is_empty() || qualifiers.contains(&rest);
            is_beside_it(before) && (after == "s" || is_beside_it(after))
        };
        self.any_spelling(|word| nouns.iter().any(|noun| is_form_of(word, noun)))
    }

    /// Whether a word begins or ends with one of `parts`, as `upperleg` and `legs` do with `leg`.
    pub fn has_affix(&self, parts: &[&str]) -> bool {
        self.iter().any(|word| parts.iter().any(|part| word.starts_with(part) || word.ends_with(part)))
    }

    /// Whether one of `parts` stands anywhere in a word, as `hand` does in `lefthandindex`, or is written in pieces.
    pub fn has_part(&self, parts: &[&str]) -> bool {
        self.iter().any(|word| parts.iter().any(|part| word.contains(part))) || self.has(parts)
    }

    /// Tries each word, and each few in a row as one.
    fn any_spelling(&self, test: impl Fn(&str) -> bool) -> bool {
        let is_number = |word: &Range<usize>| self.letters[word.clone()].starts_with(char::is_numeric);
        let may_join =
            |pair: &[Range<usize>]| pair.iter().all(|word| word.len() >= SHORTEST_PIECE) || pair.iter().any(is_number);
        let rows = (1..=MOST_PIECES).flat_map(|count| self.places.windows(count));
        let mut joined = rows.filter(|row| row.windows(2).all(may_join));
        joined.any(|row| test(&self.letters[row[0].start..row[row.len() - 1].end]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_may_be_written_in_pieces_but_is_not_found_across_other_words() {
        for (name, word) in [("2H_Melee", "2h"), ("Two-hand Blast", "twohand"), ("SM_AK-47", "ak47")] {
            assert!(Words::of(name).has(&[word]), "{name}");
        }
        for (name, word) in [("Cross_Word", "sword"), ("king's word", "sword"), ("Hit_12H", "2h")] {
            assert!(!Words::of(name).has_part(&[word]), "{name}");
        }
    }

    #[test]
    fn a_noun_is_found_in_a_compound_and_not_inside_another_word() {
        let has = |name: &str, noun: &str| Words::of(name).has_noun(&[noun], &["long", "battle"]);
        assert!(has("longsword", "sword") && has("SM_BattleAxe01", "axe") && has("battleaxes", "axe"));
        assert!(
            !has("balanced", "lance") && !has("password", "sword") && !has("elbow", "bow") && !has("combat", "bat")
        );
    }

    #[test]
    fn only_a_long_stem_takes_an_ending() {
        assert!(Words::of("Walking_A").has_stem(&["walk"]) && !Words::of("Torch").has_stem(&["to"]));
    }
}
