//! The keys that move a prop's own parts: which of its clips plays when, and what a hand takes hold of.

use serde::{Deserialize, Serialize};

use super::schema::FrameNumber;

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
