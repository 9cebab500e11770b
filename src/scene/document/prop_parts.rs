//! The keys that move a prop's own parts: which of its clips plays when, and what a hand takes hold of. And its sights.

use serde::{Deserialize, Serialize};

use super::{FrameNumber, Triple};

/// Pairs one of the character's clips with one of the prop's, whatever their names say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Play {
    /// The character's.
    pub clip: String,
    /// The prop's. An empty name means none.
    pub own: String,
    /// The character's frame at which the prop's clip starts; by default the first.
    pub frame: Option<FrameNumber>,
    /// In place of `frame`: the prop's clip is sped up or slowed down to fill these.
    pub frames: Option<[FrameNumber; 2]>,
}

/// For some frames of a clip, the hand that does not hold the prop has a part of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grab {
    pub clip: String,
    pub frames: [FrameNumber; 2],
    /// A bone or a mesh of the prop. By default a bow's string, or else the magazine.
    pub part: Option<String>,
    /// How many frames the part takes to get into the hand, and back.
    pub blend: Option<FrameNumber>,
}

/// How the first-person camera looks down a gun's sights. What is left out is worked out at each load.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sights {
    /// The clip in which they are lined up. Without it each clip is, at its first frame.
    pub clip: Option<String>,
    pub frame: Option<FrameNumber>,
    /// Metres from the eye to the rear sight.
    pub relief: Option<f64>,
    /// Vertical, in degrees, in place of the camera's.
    pub fov: Option<f64>,
    /// With `rotation`, how the arms are moved in the camera's frame, in place of lining the sights up.
    pub translation: Option<Triple>,
    pub rotation: Option<Triple>,
    /// Patterns for the clips in which the player aims. By default their names decide.
    pub clips: Option<Vec<String>>,
}
