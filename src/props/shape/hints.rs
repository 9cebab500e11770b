//! What a prop's names, origin and axes suggest. They are often wrong, so they only tip the balance.

use glam::Vec3;

use super::{Kind, PropShape, Purpose, SecondHand};
use crate::base::math::Bounds;
use crate::base::words::Words;

/// How many times likelier a reading is for agreeing with a hint. Generated props cannot teach how authors name and
/// place their models, so these are not fitted.
const NAMED_KIND: f32 = 150.0;
const NAMED_HANDLE: f32 = 20.0;
const ORIGIN_ON_HANDLE: f32 = 3.0;
const UPRIGHT: f32 = 4.0;
/// The same for a gun that lies on its side, or upside down or askew, in its model, if it could also be read as standing upright there.
const ON_ITS_SIDE: f32 = 1.0 / 8.0;
const ASKEW: f32 = 1.0 / 60.0;

/// In lengths: an origin this near to a model's middle was put there with no hand in mind. Nor is a bottle's at its foot.
const CENTRED: f32 = 0.08;

/// What a word in a name says.
struct Meaning {
    kind: Kind,
    /// The lengths that the word implies, in metres.
    sizes: Option<[f32; 2]>,
    words: &'static [&'static str],
}

const fn meaning(kind: Kind, sizes: Option<[f32; 2]>, words: &'static [&'static str]) -> Meaning {
    Meaning { kind, sizes, words }
}

/// The first match counts, so a compound comes before the word that it ends in.
const MEANINGS: &[Meaning] = &[
    meaning(Kind::Rifle, Some([0.65, 0.95]), &["crossbow"]),
    meaning(
        Kind::Rifle,
        None,
        &["rifle", "shotgun", "sniper", "musket", "carbine", "machinegun", "smg", "launcher", "bazooka"],
    ),
    meaning(Kind::Rifle, None, &["blunderbuss", "flamethrower", "minigun", "bullpup", "ak47", "m16", "rpg"]),
    meaning(Kind::Rifle, None, &["chaingun", "gatling", "railgun", "flamer", "lmg"]),
    meaning(Kind::Pistol, None, &["pistol", "revolver", "handgun", "glock", "flintlock", "uzi"]),
    meaning(Kind::Shield, Some([0.35, 0.45]), &["buckler"]),
    meaning(Kind::Shield, None, &["shield", "targe"]),
    meaning(Kind::Blade, Some([1.3, 1.5]), &["claymore", "greatsword", "zweihander", "nodachi"]),
    meaning(Kind::Blade, Some([0.25, 0.42]), &["dagger", "knife", "kunai", "dirk", "tanto", "bayonet", "shiv"]),
    meaning(
        Kind::Pole,
        None,
        &[
            "spear", "staff", "halberd", "poleaxe", "polearm", "glaive", "pike", "lance", "trident", "scythe",
            "javelin", "naginata", "bardiche", "guandao", "voulge",
        ],
    ),
    meaning(
        Kind::Pole,
        Some([1.15, 1.45]),
        &["shovel", "spade", "broom", "rake", "pitchfork", "paddle", "oar", "mop", "hoe"],
    ),
    meaning(
        Kind::Blade,
        Some([0.85, 1.45]),
        &["sword", "katana", "sabre", "saber", "rapier", "scimitar", "cutlass", "falchion"],
    ),
    meaning(Kind::Blade, None, &["machete", "cleaver", "blade"]),
    meaning(Kind::Hafted, Some([0.5, 0.9]), &["bat", "torch", "racket", "crowbar"]),
    meaning(Kind::Hafted, Some([0.3, 0.45]), &["hatchet", "tomahawk", "wand", "wrench", "spanner"]),
    meaning(Kind::Hafted, None, &["axe", "ax", "hammer", "mace", "club", "mallet", "maul", "pick", "flail", "pan"]),
    meaning(Kind::Bow, None, &["bow", "longbow", "shortbow", "recurve"]),
    meaning(
        Kind::Other,
        None,
        &["mug", "cup", "tankard", "lantern", "bucket", "bottle", "potion", "book", "grenade", "briefcase"],
    ),
    meaning(
        Kind::Other,
        None,
        &["phone", "smartphone", "cellphone", "radio", "flashlight", "flask", "remote", "microphone"],
    ),
];
/// Words for a weapon that takes both hands, and the least length that they imply.
const TWO_HANDED_WORDS: &[&str] = &["2handed", "twohanded", "twohand"];
const TWO_HANDED_SIZE: f32 = 1.15;
/// These say that it shoots, but not how long it is.
const GUN_WORDS: &[&str] = &["gun", "blaster", "firearm", "cannon", "phaser", "taser"];
/// These say that a handle is not the main hand's.
const OTHER_HANDLES: &[&str] = &["foregrip", "fore", "front", "carry", "charging", "bolt"];
/// What the name of a part says. The first match counts, so a `Sword_Scabbard` is a scabbard.
const PURPOSES: &[(Purpose, &[&str])] = &[
    // These hold such a thing, and are of the weapon.
    (Purpose::Weapon, &["well", "magwell", "release", "catch", "rest", "holder", "sight", "launcher", "with", "and"]),
    (Purpose::Scabbard, &["scabbard", "sheath", "sheathe", "saya", "holster"]),
    (Purpose::Magazine, &["magazine", "mag", "ammobox", "ammobag", "ammoclip"]),
    (Purpose::String, &["string", "bowstring"]),
    (Purpose::Extra, &["bullet", "cartridge", "casing", "projectile", "arrow", "quiver", "speedloader"]),
    (
        Purpose::Extra,
        &["stand", "pedestal", "floor", "ground", "backdrop", "muzzleflash", "collider", "collision", "ucx"],
    ),
    (Purpose::Weapon, &["hilt", "handle", "grip", "guard", "pommel", "barrel", "stock", "slide", "trigger", "gun"]),
];
/// Words that are written as one with the name of a thing, as in `longsword` and `swordgold`.
const QUALIFIERS: &[&str] = &[
    "long", "short", "great", "broad", "bastard", "big", "small", "large", "heavy", "light", "double", "twin", "hand",
    "battle", "war", "combat", "assault", "hunting", "throwing", "pocket", "kitchen", "butcher", "pick", "sledge",
    "quarter", "kite", "round", "tower", "heater", "sniper", "pump", "rocket", "grenade", "laser", "plasma", "ray",
    "rail", "beam", "nail", "coil", "gauss", "pulse", "auto", "flare", "stun", "tommy", "sub", "machine", "magic",
    "wizard", "fire", "ice", "dark", "holy", "old", "rusty", "wood", "wooden", "stone", "bone", "iron", "steel",
    "bronze", "silver", "gold", "golden", "diamond", "sword", "axe", "pistol", "gun", "weapon", "low", "high", "poly",
    "lowpoly",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    /// The file's name first, and then those of its parts.
    pub names: Vec<String>,
    /// The middle of a part that is named as a handle.
    pub handle: Option<Vec3>,
    /// Whether the file holds something else that could be the prop.
    pub has_rival: bool,
}

impl Hints {
    pub fn names_a_handle(name: &str) -> bool {
        has_noun(name, &["handle", "grip", "handgrip"]) && !has_noun(name, OTHER_HANDLES)
    }

    /// What the name of a mesh or a bone says that it is.
    pub fn purpose_of(name: &str) -> Option<Purpose> {
        let words = Words::of(name);
        let of_part = PURPOSES.iter().find(|(_, nouns)| words.has_noun(nouns, QUALIFIERS)).map(|&(purpose, _)| purpose);
        let names_a_weapon = || MEANINGS.iter().any(|meaning| words.has_noun(meaning.words, QUALIFIERS));
        of_part.or_else(|| names_a_weapon().then_some(Purpose::Weapon))
    }

    /// Only a file's name or its first part's names the whole: an axe has a part called "blade".
    fn says(&self, words: &[&str]) -> bool {
        self.names.iter().take(2).any(|name| has_noun(name, words))
    }

    fn meaning(&self) -> Option<&'static Meaning> {
        let of = |name: &String| MEANINGS.iter().find(|meaning| has_noun(name, meaning.words));
        self.names.iter().take(2).find_map(of)
    }

    pub(super) fn named_kind(&self) -> Option<Kind> {
        self.meaning().map(|meaning| meaning.kind)
    }

    /// A shape's life size, brought within what its name implies.
    pub(super) fn life_size(&self, shape: &PropShape) -> f32 {
        let sizes = self.meaning().filter(|meaning| meaning.kind == shape.kind).and_then(|meaning| meaning.sizes);
        let size = sizes.map_or(shape.life_size, |[least, most]| shape.life_size.clamp(least, most));
        let is_long = matches!(shape.kind.traits().second_hand, SecondHand::Below | SecondHand::Beside)
            && self.says(TWO_HANDED_WORDS);
        if is_long { size.max(TWO_HANDED_SIZE) } else { size }
    }

    /// What the hints add to the score of each of some readings in the model's space. `bounds` are the prop's there.
    pub(super) fn favours(&self, shapes: &[&PropShape], bounds: Bounds) -> Vec<f32> {
        let is_centred = bounds.centre().length() < CENTRED * bounds.size().max_element();
        let has_origin =
            |shape: &&PropShape| !is_centred && shape.kind != Kind::Other && is_on_handle(shape, Vec3::ZERO);
        let at_origin: Vec<&PropShape> = shapes.iter().copied().filter(has_origin).collect();
        let named_kind = self.named_kind();
        let names_a_gun = named_kind.is_none() && self.says(GUN_WORDS);
        let is_square =
            |shape: &PropShape| [shape.front, shape.side()].iter().all(|axis| axis.abs().max_element() > 0.999);
        // A gun is modelled with its sights up, and a mug with its mouth.
        let is_upright = |shape: &PropShape| match shape.kind.is_gun() {
            true => is_square(shape) && shape.top().y > 0.98,
            false => shape.kind == Kind::Other && shape.thumb.y > 0.98 && shape.doubt.is_none(),
        };
        let may_stand = shapes.iter().any(|shape| shape.kind.is_gun() && is_upright(shape));
        let favour = |&shape: &&PropShape| {
            let is_named =
                named_kind.is_some_and(|kind| kind.is_akin_to(shape.kind)) || (names_a_gun && shape.kind.is_gun());
            // The origin says which handle it is, but not which of the readings of that is the most exact.
            let is_at_origin = at_origin.iter().any(|other| other.kind == shape.kind && shape.is_held_like(other));
            let is_fallen = may_stand && shape.kind.is_gun() && !is_upright(shape);
            let hints = [
                (NAMED_KIND, is_named),
                (NAMED_HANDLE, self.handle.is_some_and(|handle| is_on_handle(shape, handle))),
                (ORIGIN_ON_HANDLE, is_at_origin),
                (UPRIGHT, is_upright(shape)),
                (if is_square(shape) && shape.top().y > -0.5 { ON_ITS_SIDE } else { ASKEW }, is_fallen),
            ];
            hints.into_iter().filter(|&(_, holds)| holds).map(|(odds, _)| odds.ln()).sum()
        };
        shapes.iter().map(favour).collect()
    }
}

fn is_on_handle(shape: &PropShape, point: Vec3) -> bool {
    shape.handle.distance(point) < shape.girth.max(0.02 * shape.length)
}

fn has_noun(name: &str, nouns: &[&str]) -> bool {
    Words::of(name).has_noun(nouns, QUALIFIERS)
}
