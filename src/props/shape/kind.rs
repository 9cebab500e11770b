//! The kinds of prop, which differ in how they are held and in how large they can be.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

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

impl Kind {
    pub(crate) const ALL: [Self; 8] =
        [Self::Blade, Self::Hafted, Self::Pole, Self::Bow, Self::Pistol, Self::Rifle, Self::Shield, Self::Other];

    /// As in files and flags.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Blade => "blade",
            Self::Hafted => "hafted",
            Self::Pole => "pole",
            Self::Bow => "bow",
            Self::Pistol => "pistol",
            Self::Rifle => "rifle",
            Self::Shield => "shield",
            Self::Other => "other",
        }
    }

    /// As in a sentence.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Blade => "a blade",
            Self::Hafted => "a hafted weapon or tool",
            Self::Pole => "a pole",
            Self::Bow => "a bow",
            Self::Pistol => "a pistol",
            Self::Rifle => "a rifle",
            Self::Shield => "a shield",
            Self::Other => "an object",
        }
    }

    pub(crate) fn is_gun(self) -> bool {
        matches!(self, Self::Pistol | Self::Rifle)
    }

    /// Whether it would be another hold altogether if the prop were rolled about its handle.
    pub(super) fn has_front(self) -> bool {
        !matches!(self, Self::Blade | Self::Hafted | Self::Pole)
    }

    /// Whether the two are the same, or differ only in size.
    pub(crate) fn is_akin_to(self, other: Self) -> bool {
        let has_shaft = |kind| matches!(kind, Self::Hafted | Self::Pole);
        self == other || (self.is_gun() && other.is_gun()) || (has_shaft(self) && has_shaft(other))
    }

    /// The lengths that such things have in life, in metres.
    pub(crate) fn life_sizes(self) -> RangeInclusive<f32> {
        match self {
            Self::Blade => 0.18..=1.6,
            Self::Hafted => 0.25..=1.4,
            Self::Pole => 1.0..=2.7,
            Self::Bow => 0.85..=1.9,
            Self::Pistol => 0.14..=0.48,
            Self::Rifle => 0.55..=1.5,
            Self::Shield => 0.35..=1.3,
            Self::Other => 0.06..=0.6,
        }
    }
}
