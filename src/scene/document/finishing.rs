//! The keys that make a clip ready for a game: its events, its props' moves, its root motion and its export.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Document, FrameNumber, Triple, is_default};

/// A named instant of a clip, with `frame`, or a named range, with `frames`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Event {
    pub clip: String,
    pub name: String,
    pub frame: Option<FrameNumber>,
    pub frames: Option<[FrameNumber; 2]>,
}

impl Event {
    /// Makes it a range if there is a last frame, and else an instant.
    pub fn set_frames(&mut self, first: f64, last: Option<f64>) {
        self.frame = last.is_none().then_some(FrameNumber(first));
        self.frames = last.map(|last| [first, last].map(FrameNumber));
    }
}

/// From a frame to the end of a clip, a prop is in another socket. What is left out is as the prop has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Move {
    pub clip: String,
    /// `None` means the whole clip.
    pub frame: Option<FrameNumber>,
    pub socket: String,
    pub pivot: Option<Triple>,
    pub rotation: Option<Triple>,
    /// The grip that closes on it there. An empty name means none.
    pub grip: Option<String>,
    /// How many frames it takes to get there.
    pub blend: Option<FrameNumber>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RootMode {
    /// The clip travels as its file has it.
    #[default]
    Keep,
    /// The clip plays on the spot.
    Remove,
    /// The root bone travels, and the body stays over it.
    Root,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RootMotion {
    #[serde(default)]
    pub mode: RootMode,
    /// Whether the body's turn about the vertical goes with its travel.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: bool,
    pub heading: Option<Heading>,
}

/// How a clip is turned about the vertical.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected \"travel\", \"body\" or a number of degrees")]
pub(crate) enum Heading {
    Named(NamedHeading),
    Degrees(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum NamedHeading {
    /// So that it travels to the character's front.
    Travel,
    /// So that it faces there.
    Body,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ExportSettings {
    /// Patterns for the clips that are exported; by default all.
    pub only: Option<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub clips: IndexMap<String, ClipExport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ClipExport {
    /// What the animation is called in the export.
    pub name: Option<String>,
    /// Whether its mirror image is exported too.
    #[serde(skip_serializing_if = "is_default")]
    pub mirror: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub in_place: bool,
    /// Tells the game to play it in a loop.
    #[serde(rename = "loop", skip_serializing_if = "is_default")]
    pub loops: bool,
}

impl Document {
    /// Drops the events, moves, fixes, cleaning, root motion and export settings of a clip that is gone.
    pub fn remove_finishing(&mut self, clip: &str) {
        self.events.retain(|event| event.clip != clip);
        for prop in self.props.values_mut() {
            prop.moves.retain(|change| change.clip != clip);
            prop.plays.retain(|play| play.clip != clip);
            prop.grabs.retain(|grab| grab.clip != clip);
            if let Some(sights) = prop.sights.as_mut().filter(|sights| sights.clip.as_deref() == Some(clip)) {
                sights.clip = None;
                sights.frame = None;
            }
        }
        if let Some(only) = &mut self.export.only {
            only.retain(|name| name != clip);
        }
        self.fixes.retain(|fix| fix.clips != [clip]);
        for fix in &mut self.fixes {
            fix.clips.retain(|name| name != clip);
        }
        self.clean.shift_remove(clip);
        self.root_motion.shift_remove(clip);
        self.export.clips.shift_remove(clip);
    }
}
