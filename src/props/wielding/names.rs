//! What a clip's name says of its purpose.

use super::purpose::{Action, Purpose};
use crate::base::words::Words;
use crate::props::shape::Armament;

const GUNS: &[&str] = &[
    "gun",
    "gunner",
    "gunplay",
    "pistol",
    "handgun",
    "revolver",
    "rifle",
    "shotgun",
    "smg",
    "sniper",
    "carbine",
    "musket",
    "crossbow",
    "launcher",
    "bazooka",
    "blaster",
    "machinegun",
];
const BOWS: &[&str] = &["bow", "arrow", "archer", "overdraw"];
const BLADES: &[&str] = &[
    "melee",
    "sword",
    "katana",
    "blade",
    "knife",
    "dagger",
    "axe",
    "bat",
    "club",
    "mace",
    "hammer",
    "spear",
    "staff",
    "halberd",
    "polearm",
    "dualwield",
    "pike",
    "lance",
    "javelin",
    "glaive",
    "naginata",
    "scythe",
    "rapier",
    "sabre",
    "saber",
    "scimitar",
    "machete",
];
const SHIELDS: &[&str] = &["shield", "buckler"];
/// What a weapon's name may be written together with, as in `swordsman` and `shortbow`.
const WITH_A_WEAPON: &[&str] = &["man", "men", "sman", "smen", "ist", "short", "long", "great", "battle", "war"];

const SPELLS: &[&str] = &["spell", "magic", "cast", "summon", "blast", "fireball"];
const AIMING: &[&str] = &["aim", "aims", "aiming", "aimed", "ads"];
const FIRING: &[&str] = &["shoot", "fire", "firing", "recoil", "gunplay"];
const LOOSING: &[&str] = &["release", "loose", "shot", "burst", "volley"];
const DRAWING: &[&str] = &["draw", "overdraw", "pull", "nock", "charge"];
const BLOCKING: &[&str] = &["block", "defend", "defence", "defense", "parry", "parries"];
const STRIKING: &[&str] =
    &["attack", "slash", "slice", "swing", "strike", "stab", "chop", "thrust", "smash", "cleave", "combo", "bash"];
const MOVING: &[&str] = &[
    "idle",
    "stand",
    "walk",
    "run",
    "running",
    "jog",
    "jogging",
    "sprint",
    "dash",
    "strafe",
    "crouch",
    "sneak",
    "jump",
    "land",
    "fall",
    "turn",
    "dodge",
    "hit",
    "impact",
    "march",
    "locomotion",
    "breathing",
    "stroll",
];
/// What a word too short for a stem may be written together with, as in `runcycle`.
const WITH_A_GAIT: &[&str] = &["cycle", "loop", "forward", "fwd", "back", "backward", "left", "right", "fast", "slow"];
/// A single pose. One that names a weapon may aim it.
const STILL: &[&str] = &["tpose", "pose", "static"];
/// One who is down there is not on the move, and may or may not be aiming.
const LOW: &[&str] = &["kneel", "prone"];
/// What leaves no hand for a weapon, whatever else the name says.
const ENDING: &[&str] = &["death", "die", "dies", "dying", "dead", "holster", "sheath", "unsheath", "equip", "unequip"];
const BUSY: &[&str] = &[
    "sit",
    "sitting",
    "lie",
    "lying",
    "sleep",
    "swim",
    "crawl",
    "climb",
    "hang",
    "roll",
    "flip",
    "backflip",
    "dance",
    "dancing",
    "drive",
    "driving",
    "push",
    "pickup",
    "picking",
    "throw",
    "cheer",
    "wave",
    "waving",
    "interact",
    "talk",
    "emote",
    "punch",
    "kick",
    "jab",
    "fight",
    "fly",
    "flying",
    "levitate",
    "wheelchair",
    "clap",
    "pray",
    "meditate",
    "fixing",
    "jacks",
    "salute",
    "item",
    "draw",
    "grab",
    "victory",
];

const TWO_HANDED: &[&str] = &["2h", "2handed", "twohand", "twohanded", "bothhands", "greatsword", "rifle", "shotgun"];
const ONE_HANDED: &[&str] = &["1h", "1handed", "onehand", "dualwield", "unarmed", "shield", "pistol"];

/// A clip's purpose as far as its name gives it.
pub(crate) struct Named {
    /// Its action is the likeliest, and `Other` if the name says nothing.
    pub purpose: Purpose,
    /// Whether the name is so plain that the motion cannot add to it.
    pub is_certain: bool,
}

impl Named {
    pub fn of(name: &str) -> Self {
        // What stands before Blender's bar is the armature's name.
        let words = Words::of(name.rsplit('|').find(|part| !part.starts_with("Layer")).unwrap_or(name));
        let made_for = armaments(&words);
        let action = action(&words, &made_for);
        let is_two_handed = match (words.has_stem(TWO_HANDED), words.has_stem(ONE_HANDED)) {
            (true, _) => Some(true),
            (false, is_one_handed) => is_one_handed.then_some(false),
        };
        // An idle or a walk may hold a weapon at the ready.
        let may_be_raised = action == Some(Action::Move) && made_for != [Armament::Melee];
        let may_be_loosed = action == Some(Action::Draw);
        Self {
            is_certain: action.is_some() && !may_be_raised && !may_be_loosed,
            purpose: Purpose {
                action: action.unwrap_or(Action::Other),
                is_named: action.is_some(),
                made_for,
                is_two_handed,
                aims_high_or_low: words.has_stem(&["up", "upward", "down", "high", "low", "sky"]),
                aims_aside: words.has(&["left", "right"]) && !words.has_stem(MOVING) && words.has_stem(AIMING),
                is_from_the_hip: words.has(&["hip", "hipfire"]),
            },
        }
    }
}

fn armaments(words: &Words) -> Vec<Armament> {
    let has = |weapons: &[&str]| words.has_noun(weapons, WITH_A_WEAPON);
    let is_gun = has(GUNS) || words.has(&["ranged"]) && !has(BOWS) && !has(BLADES);
    let named = [
        (Armament::Gun, is_gun),
        (Armament::Bow, has(BOWS) && !is_gun),
        (Armament::Melee, has(BLADES)),
        (Armament::Shield, has(SHIELDS)),
    ];
    named.into_iter().filter(|&(_, is_named)| is_named).map(|(armament, _)| armament).collect()
}

fn action(words: &Words, made_for: &[Armament]) -> Option<Action> {
    let has_bow = made_for.contains(&Armament::Bow);
    let shoots = has_bow || made_for.contains(&Armament::Gun);
    let is_shot = words.has_stem(FIRING) || shoots && (words.has_stem(LOOSING) || words.has_stem(&["attack"]));
    let is_spell = words.has_stem(SPELLS) && !words.has(GUNS);
    let is_moving = words.has_stem(MOVING) || words.has_noun(&["run", "jog"], WITH_A_GAIT);
    let by_precedence = [
        (Action::Other, is_spell || words.has_stem(ENDING)),
        (Action::Reload, words.has_stem(&["reload"])),
        (Action::Fire, is_shot),
        (Action::Draw, has_bow && words.has_stem(DRAWING)),
        (Action::Aim, words.has(AIMING)),
        (Action::Block, words.has_stem(BLOCKING)),
        (Action::Other, words.has_stem(BUSY) || words.has(&["pick"])),
        (Action::Other, words.has_stem(STILL) && made_for.is_empty()),
        (Action::Strike, words.has_stem(STRIKING)),
        (Action::Move, is_moving && !words.has_stem(LOW)),
    ];
    by_precedence.into_iter().find(|&(_, applies)| applies).map(|(action, _)| action)
}
