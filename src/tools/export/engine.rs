//! The engines that text is written for, and what each is told of a prop.

use std::fmt;

use crate::base::math::Transform;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Engine {
    Godot,
    Unity,
    Unreal,
    Bevy,
    Three,
    Babylon,
    Json,
}

impl Engine {
    pub const ALL: [Self; 7] =
        [Self::Godot, Self::Unity, Self::Unreal, Self::Bevy, Self::Three, Self::Babylon, Self::Json];

    /// As it is written after a flag.
    pub fn flag(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Godot => "Godot 4",
            Self::Unity => "Unity",
            Self::Unreal => "Unreal",
            Self::Bevy => "Bevy",
            Self::Three => "three.js",
            Self::Babylon => "Babylon.js",
            Self::Json => "JSON",
        })
    }
}

/// Where a prop's model lies in its bone's own frame.
pub(super) struct Offset<'a> {
    pub prop: &'a str,
    /// As the engine names it.
    pub bone: String,
    pub is_joint: bool,
    pub local: Transform,
    /// The metres that one unit along the bone's axes measures.
    pub unit: f32,
}

/// Through text, so that a single-precision 0.1 stays 0.1.
pub(super) fn short(numbers: &[f32]) -> Vec<f64> {
    numbers.iter().flat_map(|number| (number + 0.0).to_string().parse()).collect()
}
