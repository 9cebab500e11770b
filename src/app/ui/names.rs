//! Shortening names by what they share with their neighbours.

use crate::anim::mirror::sides;
use crate::base::words;

/// The longest run of whole words with which most of the names begin, such as `Bip01 ` or `DEF-`.
pub(super) fn shared_prefix<'a>(names: &[&'a str]) -> &'a str {
    const FEWEST_NAMES: usize = 5;
    let mut sorted = names.to_vec();
    sorted.sort_unstable();
    // What more than half of them begin with, the middle one does.
    let Some(middle) = sorted.get(sorted.len() / 2).filter(|_| names.len() >= FEWEST_NAMES) else { return "" };
    let starts = words::ranges(middle).into_iter().map(|word| word.start);
    let prefixes =
        starts.filter(|&start| middle[start..].starts_with(char::is_alphabetic)).map(|start| &middle[..start]);
    let is_shared = |prefix: &&str| {
        sides::side(prefix).is_none()
            && 3 * names.iter().filter(|name| name.starts_with(prefix)).count() > 2 * names.len()
    };
    prefixes.rev().find(is_shared).unwrap_or_default()
}

/// A clip's own name. Blender puts the armature's name before a bar, and Unity's packs the model's before an `@`.
pub(super) fn without_owner(name: &str) -> &str {
    let parts = name.rsplit_once(['|', '@']).filter(|(_, own)| own.starts_with(char::is_alphanumeric));
    parts.map_or(name, |(_, own)| own)
}

#[cfg(test)]
mod tests {
    use super::shared_prefix;

    #[test]
    fn only_whole_words_that_most_bones_share_are_dropped() {
        for (names, prefix) in [
            ("Bip01,Bip01 Pelvis,Bip01 L Thigh,Bip01 L Calf,Bip01 L Foot,Bip01 R Thigh", "Bip01 "),
            ("root,DEF-hips,DEF-spine,DEF-shin.L,DEF-shin.R", "DEF-"),
            ("mixamorigHips,mixamorigHead,mixamorigHand,mixamorigHeel,mixamorigSpine", "mixamorig"),
            ("joint1,joint2,joint3,joint4,joint5", ""),
            ("hips,head,hand.L,hand.R,heel.L", ""),
        ] {
            assert_eq!(shared_prefix(&names.split(',').collect::<Vec<_>>()), prefix);
        }
    }
}
