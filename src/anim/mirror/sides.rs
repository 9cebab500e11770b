//! Left and right in names.

use std::ops::Range;

use crate::base::words::{self, Words};

const SIDES: [[&str; 2]; 5] = [["left", "right"], ["l", "r"], ["lft", "rgt"], ["lt", "rt"], ["左", "右"]];
/// Words that begin with a side, and name none.
const LOOKALIKES: [&str; 6] = ["leftover", "leftovers", "righteous", "righteousness", "rightful", "rights"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }

    /// 1 on the left, and -1 on the right.
    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }
}

/// Each place where a name says a side, with the word for the other side.
fn mentions(name: &str) -> impl Iterator<Item = (Range<usize>, Side, &'static str)> + '_ {
    words::ranges(name).into_iter().filter_map(move |word| {
        let text = &name[word.clone()];
        if LOOKALIKES.iter().any(|lookalike| text.eq_ignore_ascii_case(lookalike)) {
            return None;
        }
        let spellings = SIDES.iter().flat_map(|&[left, right]| [(left, Side::Left, right), (right, Side::Right, left)]);
        // Only the full words may run into the next one, as in `lefthand`.
        let found = |own: &str| {
            text.get(..own.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(own) && (own.len() > 3 || start == text))
        };
        spellings
            .into_iter()
            .find(|(own, ..)| found(own))
            .map(|(own, side, other)| (word.start..word.start + own.len(), side, other))
    })
}

/// The side that a name gives, preferring a full word to a letter and a later mention to an earlier one.
pub(crate) fn side(name: &str) -> Option<Side> {
    mentions(name).max_by_key(|(place, ..)| place.len() > 3).map(|(_, side, _)| side)
}

/// The name with left and right exchanged, in the same letter case. `None` if it names no side.
pub(crate) fn swapped(name: &str) -> Option<String> {
    let mut result = String::new();
    let mut copied = 0;
    for (place, _, other) in mentions(name) {
        result += &name[copied..place.start];
        let own = &name[place.clone()];
        let capitals = match (own.starts_with(char::is_uppercase), own.ends_with(char::is_uppercase)) {
            (true, true) => usize::MAX,
            (first, _) => usize::from(first),
        };
        result.extend(other.chars().enumerate().map(|(i, c)| if i < capitals { c.to_ascii_uppercase() } else { c }));
        copied = place.end;
    }
    (copied > 0).then(|| result + &name[copied..])
}

/// What is left of a name without its namespace, sides, punctuation and letter case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stem {
    pub side: Side,
    pub text: String,
    /// The length of `text` without a final number, which exporters make different on each side.
    unnumbered: usize,
}

impl Stem {
    pub fn of(name: &str) -> Option<Self> {
        let local = name.rsplit([':', '|']).next().filter(|local| side(local).is_some()).unwrap_or(name);
        let side = side(local)?;
        let mut plain = local.to_owned();
        for (place, ..) in mentions(local) {
            plain.replace_range(place.clone(), &" ".repeat(place.len()));
        }
        let text = Words::of(&plain).iter().collect::<Vec<_>>().join(" ");
        let unnumbered = text.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end().len();
        Some(Self { side, text, unnumbered })
    }

    /// Whether the two name one thing on opposite sides, whatever their final numbers.
    pub fn pairs_with(&self, other: &Self) -> bool {
        self.side != other.side && self.unnumbered() == other.unnumbered()
    }

    pub fn unnumbered(&self) -> &str {
        &self.text[..self.unnumbered]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_are_swapped_wherever_they_stand() {
        for (left, right) in [
            ("hand.L", "hand.R"),
            ("thigh_l", "thigh_r"),
            ("L_Arm", "R_Arm"),
            ("mixamorig:LeftHand", "mixamorig:RightHand"),
            ("hand_l_01", "hand_r_01"),
            ("Bip01 L Hand", "Bip01 R Hand"),
            ("J_Bip_L_Hand", "J_Bip_R_Hand"),
            ("lHand", "rHand"),
            ("LShoulder", "RShoulder"),
            ("LEFT_FOOT", "RIGHT_FOOT"),
            ("lefthand", "righthand"),
            ("eyeBlinkLeft", "eyeBlinkRight"),
            ("左腕", "右腕"),
        ] {
            assert_eq!((swapped(left).as_deref(), swapped(right).as_deref()), (Some(right), Some(left)));
            assert_eq!((side(left), side(right)), (Some(Side::Left), Some(Side::Right)));
        }
    }

    #[test]
    fn letters_inside_words_are_no_side() {
        for name in ["Bright", "upright", "Leg", "Root", "tail", "HAIR", "Lower", "leftover", "RighteousFury", ""] {
            assert_eq!(swapped(name), None, "{name}");
        }
    }

    #[test]
    fn final_numbers_may_differ() {
        let left = Stem::of("b_LeftHand_011").unwrap();
        let right = Stem::of("b_RightHand_08").unwrap();
        assert_eq!(left.unnumbered(), right.unnumbered());
        assert_ne!(left.text, right.text);
    }
}
