//! The kinds of prop, and the one table of what each does. Other files ask [`Kind::traits`], and match on no kind.
//!
//! A new kind is a variant, a row of the table, and a reader beside this file that finds its handle.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::body::anatomy::Side;

/// What a prop is, which decides how it is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A sword or a knife.
    Blade,
    /// A shaft with more at its far end, such as an axe or a club.
    Hafted,
    /// A spear or a staff.
    Pole,
    /// A bow.
    Bow,
    /// A gun for one hand.
    Pistol,
    /// A long gun or a crossbow.
    Rifle,
    /// A shield.
    Shield,
    /// Anything else.
    Other,
}

/// How the main hand takes a prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    /// By a hilt that slants through the fist.
    Hilt,
    /// The same, but anywhere along a shaft.
    Shaft,
    /// By a handle that stands nearly square to the forearm.
    Upright,
    /// With the barrel along the forearm, and a finger at the trigger.
    Gun,
    /// From behind, by a handle or by straps.
    Shield,
}

/// Where a second hand goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SecondHand {
    Nowhere,
    /// Below the first, if the handle is long.
    Below,
    /// Below or above it, if the prop is long or heavy.
    Beside,
    /// Well apart from it.
    Apart,
    UnderBarrel,
}

/// Which way up a prop is carried when it is not in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stowed {
    TipDown,
    /// A heavy head is carried uppermost.
    HeadUp,
    /// The muzzle is up on the back, and down at the hip.
    Slung,
    /// As `TipDown`, and at the hip it hangs by its grip.
    Holstered,
    FaceOut,
}

/// What a prop is used as, and so which clips were made for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Armament {
    Melee,
    Gun,
    Bow,
    Shield,
}

/// How a prop is carried in a clip that was made with empty hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Carried {
    /// It goes wherever the hand does.
    Freely,
    /// Ahead of the hand and low, if it is long.
    Lowered,
    Upright,
    /// In both hands, across the body.
    Across,
    /// On edge beside the body.
    OnEdge,
}

/// A place that a reader finds on a prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Base,
    Tip,
    Stock,
}

/// What a kind of prop does.
#[derive(Debug)]
pub(crate) struct Traits {
    /// As in files and flags, and as in a sentence.
    pub name: &'static str,
    pub noun: &'static str,
    /// The lengths that such things have in life, in metres.
    pub life_sizes: RangeInclusive<f32>,
    /// A model keeps its own size up to this many times the size that its proportions suggest.
    pub size_leeway: f32,
    /// How far its size may follow outsize hands rather than the body, from 0 to 1.
    pub follows_hand: f32,
    pub hold: Hold,
    pub hand: Side,
    /// Whether it goes to the other hand when its own is full.
    pub suits_either_hand: bool,
    pub second_hand: SecondHand,
    /// `None` for what is no weapon.
    pub armament: Option<Armament>,
    pub carried: Carried,
    pub stowed: Stowed,
    /// Whether it hangs straight down when stowed, and not at a slant.
    pub hangs_straight: bool,
    /// Whether its points look where it shoots, and not along its handle.
    pub shoots: bool,
    /// The points that games usually need.
    pub points: &'static [(&'static str, Feature)],
}

const BLADE: Traits = Traits {
    name: "blade",
    noun: "a blade",
    life_sizes: 0.18..=1.6,
    size_leeway: 2.0,
    follows_hand: 0.4,
    hold: Hold::Hilt,
    hand: Side::Right,
    suits_either_hand: true,
    second_hand: SecondHand::Below,
    armament: Some(Armament::Melee),
    carried: Carried::Lowered,
    stowed: Stowed::TipDown,
    hangs_straight: false,
    shoots: false,
    points: &[("blade_base", Feature::Base), ("blade_tip", Feature::Tip)],
};

const HAFTED: Traits = Traits {
    name: "hafted",
    noun: "a hafted weapon or tool",
    life_sizes: 0.25..=1.4,
    hold: Hold::Shaft,
    second_hand: SecondHand::Beside,
    stowed: Stowed::HeadUp,
    points: &[("head_base", Feature::Base), ("head_tip", Feature::Tip)],
    ..BLADE
};

const POLE: Traits = Traits {
    name: "pole",
    noun: "a pole",
    life_sizes: 1.0..=2.7,
    second_hand: SecondHand::Apart,
    carried: Carried::Upright,
    ..HAFTED
};

const BOW: Traits = Traits {
    name: "bow",
    noun: "a bow",
    life_sizes: 0.85..=1.9,
    hold: Hold::Upright,
    hand: Side::Left,
    suits_either_hand: false,
    second_hand: SecondHand::Nowhere,
    armament: Some(Armament::Bow),
    carried: Carried::Freely,
    shoots: true,
    points: &[("arrow_rest", Feature::Tip)],
    ..BLADE
};

const PISTOL: Traits = Traits {
    name: "pistol",
    noun: "a pistol",
    life_sizes: 0.14..=0.48,
    size_leeway: 2.0,
    follows_hand: 1.0,
    hold: Hold::Gun,
    hand: Side::Right,
    suits_either_hand: true,
    second_hand: SecondHand::Nowhere,
    armament: Some(Armament::Gun),
    carried: Carried::Freely,
    stowed: Stowed::Holstered,
    hangs_straight: true,
    shoots: true,
    points: &[("muzzle", Feature::Tip)],
};

const RIFLE: Traits = Traits {
    name: "rifle",
    noun: "a rifle",
    life_sizes: 0.55..=1.5,
    follows_hand: 0.4,
    suits_either_hand: false,
    second_hand: SecondHand::UnderBarrel,
    carried: Carried::Across,
    stowed: Stowed::Slung,
    hangs_straight: false,
    points: &[("muzzle", Feature::Tip), ("stock", Feature::Stock)],
    ..PISTOL
};

const SHIELD: Traits = Traits {
    name: "shield",
    noun: "a shield",
    life_sizes: 0.35..=1.3,
    // One that is twice as long covers four times as much.
    size_leeway: 1.7,
    hold: Hold::Shield,
    armament: Some(Armament::Shield),
    carried: Carried::OnEdge,
    stowed: Stowed::FaceOut,
    hangs_straight: true,
    shoots: false,
    points: &[],
    ..BOW
};

const OTHER: Traits = Traits {
    name: "other",
    noun: "an object",
    life_sizes: 0.06..=0.6,
    follows_hand: 1.0,
    hold: Hold::Upright,
    second_hand: SecondHand::Nowhere,
    armament: None,
    carried: Carried::Freely,
    stowed: Stowed::HeadUp,
    hangs_straight: true,
    points: &[],
    ..BLADE
};

impl Traits {
    /// The name of its point that is the muzzle, the arrow's rest or the end of the blade.
    pub fn tip_point(&self) -> Option<&'static str> {
        self.points.iter().find(|(_, feature)| *feature == Feature::Tip).map(|&(name, _)| name)
    }
}

impl Kind {
    /// What anything is taken for that has a muzzle, and no other sign of being a gun.
    pub(crate) const SMALLEST_GUN: Self = Self::Pistol;
    pub(crate) const ALL: [Self; 8] =
        [Self::Blade, Self::Hafted, Self::Pole, Self::Bow, Self::Pistol, Self::Rifle, Self::Shield, Self::Other];

    pub(crate) fn traits(self) -> &'static Traits {
        match self {
            Self::Blade => &BLADE,
            Self::Hafted => &HAFTED,
            Self::Pole => &POLE,
            Self::Bow => &BOW,
            Self::Pistol => &PISTOL,
            Self::Rifle => &RIFLE,
            Self::Shield => &SHIELD,
            Self::Other => &OTHER,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.traits().name
    }

    pub(crate) fn noun(self) -> &'static str {
        self.traits().noun
    }

    pub(crate) fn life_sizes(self) -> RangeInclusive<f32> {
        self.traits().life_sizes.clone()
    }

    pub(crate) fn hold(self) -> Hold {
        self.traits().hold
    }

    pub(crate) fn is_gun(self) -> bool {
        self.hold() == Hold::Gun
    }

    /// Whether anything is known of how it is used, and so of where its handle and its size should be.
    pub(crate) fn is_familiar(self) -> bool {
        self != Self::Other
    }

    /// Whether it would be another hold altogether if the prop were rolled about its handle.
    pub(crate) fn has_front(self) -> bool {
        !matches!(self.hold(), Hold::Hilt | Hold::Shaft)
    }

    /// Whether the two are the same, or differ only in size.
    pub(crate) fn is_akin_to(self, other: Self) -> bool {
        self == other || self.hold() == other.hold() && matches!(self.hold(), Hold::Gun | Hold::Shaft)
    }
}
