//! Keyframed animation, as the file stores it.

use super::NodeId;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Clip {
    pub name: String,
    /// Where the clip starts on its file's timeline, in seconds. Key times count from there.
    pub start: f64,
    pub duration: f64,
    pub tracks: Vec<Track>,
}

/// What a file says of a clip besides its keys.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub(crate) struct ClipMarks {
    pub events: Vec<ClipEvent>,
    /// Whether it is to be played in a loop.
    #[serde(rename = "loop")]
    pub loops: bool,
}

impl ClipMarks {
    /// Extras are anyone's to use, so what has another shape, or lies outside the clip, is passed over.
    pub fn from_json(text: &str, duration: f64) -> Self {
        let mut marks: Self = serde_json::from_str(text).unwrap_or_default();
        // The clip's own times are in single precision.
        let end = duration * (1.0 + 1e-6);
        marks
            .events
            .retain(|event| (0.0..=end).contains(&event.time) && event.until.is_none_or(|until| until >= event.time));
        marks
    }
}

/// A named instant or range that a file gives a clip, in seconds from its start.
#[derive(Clone, Debug, serde::Deserialize)]
pub(crate) struct ClipEvent {
    pub name: String,
    pub time: f64,
    pub until: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    /// `count` of the node's morph weights, from `first` on.
    Weights {
        first: usize,
        count: usize,
    },
}

impl Property {
    /// The numbers in one value.
    pub fn width(self) -> usize {
        match self {
            Self::Translation | Self::Scale => 3,
            Self::Rotation => 4,
            Self::Weights { count, .. } => count,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key holds an in-tangent, a value and an out-tangent.
    Cubic,
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub node: NodeId,
    pub property: Property,
    pub interpolation: Interpolation,
    /// At least one; finite and never falling.
    pub times: Arc<[f32]>,
    /// Finite. Rotations need not have unit length.
    pub values: Arc<[f32]>,
}

impl Track {
    /// The value at a key, without its tangents.
    pub fn value(&self, key: usize) -> &[f32] {
        let width = self.property.width();
        let slot = if self.interpolation == Interpolation::Cubic { key * 3 + 1 } else { key };
        &self.values[slot * width..][..width]
    }

    /// Whether the track has one value at all times.
    pub fn is_constant(&self) -> bool {
        let flat = self.interpolation != Interpolation::Cubic || self.times.len() == 1;
        flat && (1..self.times.len()).all(|key| self.value(key) == self.value(0))
    }
}
