//! Which of a prop's clips goes with a character's clip, by their names.

use super::shape::Armament;
use super::wielding::{Action, Named};
use crate::anim::model::Model;
use crate::base::io::paths;
use crate::base::words::Words;
use crate::body::anatomy::Anatomy;

/// Words before a clip's name that say whose it is or what kind of file, and not what happens in it.
const PREFIXES: [&str; 34] = [
    "a",
    "am",
    "an",
    "as",
    "anim",
    "animation",
    "armature",
    "rig",
    "sk",
    "fp",
    "fps",
    "fpp",
    "tp",
    "tps",
    "tpp",
    "1",
    "3",
    "p",
    "v",
    "vm",
    "w",
    "arm",
    "arms",
    "hands",
    "ch",
    "char",
    "character",
    "player",
    "wep",
    "wpn",
    "weapon",
    "gun",
    "prop",
    "pch",
];

/// How well two names agree, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    /// But for an armature's name, case and punctuation.
    Identical,
    /// But for prefixes.
    Same,
    /// The character's has more words in front, as `Pistol_Reload` has of `Reload`.
    Ending,
    /// Both fire a gun, or both reload one.
    Action,
}

struct OwnClip {
    whole: Vec<String>,
    bare: Vec<String>,
    action: Option<Action>,
    duration: f64,
    moving_tracks: usize,
}

/// A prop's clips, ready to be looked up.
pub(crate) struct ClipNames {
    clips: Vec<OwnClip>,
    /// The words of the prop's file's name, which its clips and the character's may begin with.
    own_words: Vec<String>,
    is_gun: bool,
}

impl ClipNames {
    pub fn of(model: &Model, is_gun: bool) -> Self {
        let own_words = words_of(&paths::stem(&model.path));
        let names: Vec<Vec<String>> = model.asset.clips.iter().map(|clip| words_of(&clip.name)).collect();
        let shared = shared_start(&names);
        let mut clips = Vec::new();
        for (whole, clip) in names.into_iter().zip(&model.asset.clips) {
            clips.push(OwnClip {
                bare: without_prefixes(&whole[shared..], &own_words).to_vec(),
                action: gun_action(&clip.name),
                duration: clip.duration,
                moving_tracks: clip.tracks.iter().filter(|track| !track.is_constant()).count(),
                whole,
            });
        }
        Self { clips, own_words, is_gun }
    }

    /// The place of the prop's clip that goes with a character's. Of two alike, it is the one that is nearer to
    /// that in length, and then the one that moves more.
    pub fn partner(&self, name: &str, duration: f64) -> Option<(usize, Likeness)> {
        let whole = words_of(name);
        let bare = without_prefixes(&whole, &self.own_words);
        let action = gun_action(name).filter(|_| self.is_gun);
        let mut found = Vec::new();
        for (place, own) in self.clips.iter().enumerate().filter(|(_, own)| !own.whole.is_empty()) {
            // Among endings the longest says most, and among actions the plainest name.
            let (likeness, distance) = if own.whole == whole {
                (Likeness::Identical, 0)
            } else if own.bare == bare || without_prefixes(&own.whole, &self.own_words) == bare {
                (Likeness::Same, 0)
            } else if whole.ends_with(&own.bare) {
                (Likeness::Ending, whole.len() - own.bare.len())
            } else if action.is_some() && action == own.action {
                (Likeness::Action, own.bare.len())
            } else {
                continue;
            };
            let milliseconds = ((own.duration - duration).abs() * 1000.0).round() as u64;
            let fit = (own.moving_tracks == 0, milliseconds, std::cmp::Reverse(own.moving_tracks));
            found.push((likeness, distance, fit, place));
        }
        found.into_iter().min().map(|(likeness, _, _, place)| (place, likeness))
    }
}

/// Whether a model with bones or clips is a weapon and no character: it has no limbs, and its file is named after a
/// weapon or one of its clips fires or reloads.
pub(crate) fn is_a_rigged_weapon(model: &Model) -> bool {
    let asset = &model.asset;
    let is_rigged = asset.mesh_nodes().next().is_some() && !(asset.skins.is_empty() && asset.clips.is_empty());
    let is_named = !Named::of(&paths::stem(&model.path)).purpose.made_for.is_empty();
    let has_no_limbs = || {
        let anatomy = Anatomy::new(asset, &[]);
        anatomy.arms.is_empty() && anatomy.legs.is_empty()
    };
    is_rigged && (is_named || asset.clips.iter().any(|clip| gun_action(&clip.name).is_some())) && has_no_limbs()
}

/// What a gun does by itself in a clip of this name: firing or reloading.
fn gun_action(name: &str) -> Option<Action> {
    let purpose = Named::of(name).purpose;
    Some(purpose.action)
        .filter(|action| matches!(action, Action::Fire | Action::Reload) && purpose.is_for(Armament::Gun))
}

/// Blender puts `Armature|` before a take's name, and Unity `Model@`.
fn words_of(name: &str) -> Vec<String> {
    let own = name.rsplit(['|', '@']).find(|part| !part.trim().is_empty()).unwrap_or_default();
    Words::of(own).iter().map(str::to_owned).collect()
}

/// The last word always stays.
fn without_prefixes<'a>(words: &'a [String], own_words: &[String]) -> &'a [String] {
    let is_prefix = |word: &&String| PREFIXES.contains(&word.as_str()) || own_words.contains(word);
    &words[words.iter().take_while(is_prefix).count().min(words.len().saturating_sub(1))..]
}

/// How many words all of several names begin with, short of one that says what a gun does.
fn shared_start(names: &[Vec<String>]) -> usize {
    let [first, others @ ..] = names else { return 0 };
    let Some(shortest) = others.iter().map(Vec::len).min() else { return 0 };
    let is_shared =
        |&place: &usize| gun_action(&first[place]).is_none() && others.iter().all(|other| other[place] == first[place]);
    (0..shortest.min(first.len()).saturating_sub(1)).take_while(is_shared).count()
}
