//! What a clip does, and with what.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::props::shape::Armament;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Action {
    Aim,
    Fire,
    Reload,
    /// Of a bow.
    Draw,
    Block,
    Strike,
    /// Stands, walks, runs, crouches or jumps, and leaves the hands free to carry something.
    Move,
    /// The hands are busy with something else, or the body is off its feet.
    Other,
}

impl Action {
    pub const ALL: [Self; 8] =
        [Self::Aim, Self::Fire, Self::Reload, Self::Draw, Self::Block, Self::Strike, Self::Move, Self::Other];

    /// As in "this clip aims".
    pub fn verb(self) -> &'static str {
        match self {
            Self::Aim => "aims",
            Self::Fire => "fires",
            Self::Reload => "reloads",
            Self::Draw => "draws a bow",
            Self::Block => "blocks",
            Self::Strike => "strikes",
            Self::Move => "moves",
            Self::Other => "other",
        }
    }

    /// What it makes of a weapon, as a sentence.
    pub fn effect(self) -> &'static str {
        match self {
            Self::Aim => "A gun or a bow is held steadily on its line.",
            Self::Fire => "A gun or a bow is on its line at the shot, and keeps its recoil.",
            Self::Reload => "The off hand leaves the gun and comes back.",
            Self::Draw => "A bow comes onto its line as it is drawn.",
            Self::Block => "A shield faces the front.",
            Self::Strike => "A blade's edge leads its swing.",
            Self::Move => "A weapon is carried as a person would.",
            Self::Other => "A weapon is only kept out of the body and the floor.",
        }
    }

    /// Whether it points a gun or a bow at something.
    pub fn aims(self) -> bool {
        matches!(self, Self::Aim | Self::Fire | Self::Draw)
    }

    /// Whether it holds a gun, a bow or a shield up.
    pub fn raises(self) -> bool {
        self.aims() || matches!(self, Self::Reload | Self::Block)
    }

    /// The actions that show such a weapon in use, the best first.
    #[cfg(feature = "render")]
    pub fn most_telling(armament: Option<Armament>) -> &'static [Self] {
        match armament {
            Some(Armament::Melee) => &[Self::Strike, Self::Move],
            Some(Armament::Gun | Armament::Bow) => &[Self::Aim, Self::Fire, Self::Draw, Self::Move],
            Some(Armament::Shield) => &[Self::Block, Self::Move],
            None => &[Self::Move],
        }
    }

    /// The weapons that can do it.
    fn armaments(self) -> &'static [Armament] {
        match self {
            Self::Aim | Self::Fire => &[Armament::Gun, Armament::Bow],
            Self::Reload => &[Armament::Gun],
            Self::Draw => &[Armament::Bow],
            Self::Block => &[Armament::Shield, Armament::Melee],
            Self::Strike => &[Armament::Melee, Armament::Shield],
            Self::Move => &[Armament::Melee, Armament::Gun, Armament::Bow, Armament::Shield],
            Self::Other => &[],
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Purpose {
    pub action: Action,
    /// Whether the clip's name or the scene says so, and not only the motion.
    pub is_named: bool,
    /// The weapons that it was made for, as far as it shows. Empty if it was made with empty hands, or does not say.
    pub made_for: Vec<Armament>,
    /// Whether both hands are on one weapon, if its name says.
    pub is_two_handed: Option<bool>,
    /// Whether its name says that it aims up or down, and to one side.
    pub aims_high_or_low: bool,
    pub aims_aside: bool,
    pub is_from_the_hip: bool,
}

impl Purpose {
    /// Whether such a weapon would be in the hand in this clip. One that is no weapon is only carried.
    pub fn suits(&self, armament: Option<Armament>) -> bool {
        armament.map_or(self.action == Action::Move && self.made_for.is_empty(), |armament| self.is_for(armament))
    }

    /// Whether it shows that it was made with a blade or a shaft in the hand.
    pub fn is_melee(&self) -> bool {
        self.made_for.contains(&Armament::Melee)
    }

    /// Whether it is a walk or the like that has nothing to do with a blade or a shaft, which is then carried.
    pub fn is_empty_handed(&self) -> bool {
        self.action == Action::Move && !self.is_melee()
    }

    /// Whether both hands may stay on such a weapon all through the clip, if the clip has them together.
    pub fn may_hold(&self, armament: Option<Armament>) -> bool {
        let is_foreign = |armament| !self.made_for.is_empty() && !self.made_for.contains(&armament);
        !matches!(self.action, Action::Other | Action::Reload) && !armament.is_some_and(is_foreign)
    }

    /// Whether such a weapon can do what the clip does.
    pub fn is_for(&self, armament: Armament) -> bool {
        // A swordsman's other hand may have a shield, and either of the two may block.
        let companion = match armament {
            Armament::Shield if self.is_two_handed != Some(true) => Armament::Melee,
            Armament::Melee => Armament::Shield,
            _ => armament,
        };
        self.action.armaments().contains(&armament)
            && (self.made_for.is_empty() || self.made_for.iter().any(|&own| own == armament || own == companion))
    }
}
