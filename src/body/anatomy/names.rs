//! What the names of bones suggest. This is the only list of such words.

use std::collections::HashMap;

use super::role::Digit;
use crate::anim::mirror::sides;
use crate::asset::{Asset, NodeId};
use crate::base::words::Words;

pub(super) const HIPS: &[&str] = &["hips", "pelvis", "下半身"];
pub(super) const TORSO: &[&str] = &["torso", "body"];
pub(super) const NECK: &[&str] = &["neck", "首"];
pub(super) const HEAD: &[&str] = &["head", "skull", "頭"];
pub(super) const HAIR: &[&str] = &["hair"];
pub(super) const JAW: &[&str] = &["jaw", "chin", "mouth"];
pub(super) const EAR: &[&str] = &["ear"];
pub(super) const TAIL: &[&str] = &["tail"];
/// Bones that lead from the trunk to a limb, and do not swing with it.
pub(super) const GIRDLE: &[&str] = &["clavicle", "collar", "shoulder", "scapula", "肩"];
pub(super) const ARM: &[&str] = &["arm", "腕"];
pub(super) const LOWER_ARM: &[&str] = &["fore", "lower", "elbow", "ひじ"];
pub(super) const HAND: &[&str] = &["hand", "wrist", "手首"];
pub(super) const LEG: &[&str] = &["leg", "thigh", "足"];
pub(super) const UPPER_LIMB: &[&str] = &["thigh", "upper", "femur", "humerus"];
pub(super) const LOWER_LEG: &[&str] = &["shin", "calf", "knee", "lower", "ひざ"];
pub(super) const FOOT: &[&str] = &["foot", "ankle", "足首"];
pub(super) const PAW: &[&str] = &["paw", "hoof"];
pub(super) const TOES: &[&str] = &["toe", "ball"];
pub(super) const NO_LIMB: &[&str] = &["wing", "hair", "skirt", "cape", "coat", "cloth", "ear", "tail"];
pub(super) const CAMERA: &[&str] = &["camera", "cam"];

const WEAPON: &[&str] = &["weapon", "wpn", "gun", "rifle", "pistol", "sword", "knife"];
const FINGER: &[&str] = &["thumb", "index", "middle", "ring", "pinky", "little", "finger"];
const PROP: &[&str] = &["slot", "socket", "weapon", "prop", "attach", "anchor", "item", "hold"];
/// Bones that help a limb deform or be controlled, and are not its main bones.
const AUXILIARY: &[&str] = &[
    "twist", "roll", "ik", "pole", "target", "control", "ctrl", "slot", "socket", "weapon", "prop", "attach", "anchor",
];
/// Nodes that only mark where the bone above them ends.
const END: &[&str] = &["end", "nub", "leaf", "tip", "site", "endsite"];
/// Words that begin or end with the name of a part, and are something else.
const LOOKALIKES: &[&str] = &["armature", "armor", "armour", "detail", "rear", "handle", "footstep", "footsteps"];

/// The words of a node's name, without its namespace.
fn words(asset: &Asset, node: NodeId) -> Words {
    Words::of(asset.nodes[node].name.rsplit(':').next().unwrap_or_default())
}

/// Whether a word of a node's name is one of `known`.
pub(super) fn has_word(asset: &Asset, node: NodeId, known: &[&str]) -> bool {
    words(asset, node).has(known)
}

/// Whether a word of a node's name begins or ends with one of `parts`, and is no lookalike.
pub(super) fn is_called(asset: &Asset, node: NodeId, parts: &[&str]) -> bool {
    words(asset, node).without(LOOKALIKES).has_affix(parts)
}

/// Whether one of `parts` stands anywhere in a word of a node's name.
pub(super) fn contains(asset: &Asset, node: NodeId, parts: &[&str]) -> bool {
    words(asset, node).has_part(parts)
}

/// Whether two names are the same but for the numbers at their ends.
pub(super) fn differ_in_number(asset: &Asset, one: NodeId, other: NodeId) -> bool {
    let [one, other] =
        [one, other].map(|node| asset.nodes[node].name.trim_end_matches(|end: char| !end.is_alphabetic()));
    one == other
}

pub(super) fn is_auxiliary(asset: &Asset, node: NodeId) -> bool {
    asset.nodes[node].helper || contains(asset, node, &["slot", "twist"]) || has_word(asset, node, AUXILIARY)
}

pub(super) fn is_end(asset: &Asset, node: NodeId) -> bool {
    has_word(asset, node, END)
}

pub(super) fn is_for_props(asset: &Asset, node: NodeId) -> bool {
    contains(asset, node, PROP)
}

pub(super) fn is_weapon(asset: &Asset, node: NodeId) -> bool {
    contains(asset, node, WEAPON)
}

pub(super) fn is_finger(asset: &Asset, node: NodeId) -> bool {
    contains(asset, node, FINGER)
}

pub(super) fn is_hand(asset: &Asset, node: NodeId) -> bool {
    contains(asset, node, HAND)
        && !contains(asset, node, &["handle"])
        && !is_finger(asset, node)
        && !is_auxiliary(asset, node)
}

pub(super) fn digit(asset: &Asset, node: NodeId) -> Option<Digit> {
    // The little finger comes before the ring finger, since some rigs call it `RingPinky`.
    let spellings: [(Digit, &[&str]); 5] = [
        (Digit::Thumb, &["thumb", "親指"]),
        (Digit::Little, &["pinky", "pinkie", "little", "小指"]),
        (Digit::Index, &["index", "人指", "人差指"]),
        (Digit::Middle, &["middle", "中指"]),
        (Digit::Ring, &["ring", "薬指"]),
    ];
    spellings.into_iter().find(|(_, parts)| contains(asset, node, parts)).map(|(digit, _)| digit)
}

/// Whether a name's last word, apart from sides and numbers, is `part`: `LEye` is an eye, and `LEyeBlink` is not.
pub(super) fn ends_in(asset: &Asset, node: NodeId, part: &str) -> bool {
    let is_plain = |word: &&str| !word.starts_with(char::is_numeric) && sides::side(word).is_none();
    words(asset, node).iter().rfind(is_plain) == Some(part)
}

/// The bones whose names differ only in their side, as `[left, right]`.
pub(super) fn pairs(asset: &Asset) -> Vec<[NodeId; 2]> {
    let is_bone = asset.bones();
    let bones = || asset.node_ids().filter(|&node| is_bone[node]).map(|node| (asset.nodes[node].name.as_str(), node));
    let by_name: HashMap<&str, NodeId> = bones().collect();
    let lefts = bones().filter(|(name, _)| sides::side(name) == Some(sides::Side::Left));
    lefts.filter_map(|(name, left)| Some([left, *by_name.get(sides::swapped(name)?.as_str())?])).collect()
}
