//! The keys that correct a clip: its fixes, and the cleaning of a capture.

use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, Value};

use super::{FrameNumber, Triple, is_default};
use crate::base::diagnostic::{Error, Result};

/// A list of keys that is longer than this, in characters, is written with a key on each line.
const LONGEST_LINE: usize = 100;

/// A correction of one bone, in some clips.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fix {
    /// Patterns.
    #[serde(deserialize_with = "super::one_or_many")]
    pub clips: Vec<String>,
    /// A role, or a bone's name. Only a bridge may leave it out, and is then of the whole body.
    pub bone: Option<String>,
    /// What the bone is held to, as far as the keys' `hold` says: [`Fix::FLOOR`], [`Fix::FOOTPRINTS`], a role, a bone
    /// or a prop.
    pub pin: Option<String>,
    /// Whether the frames between the keys give way to a smooth passage from one to the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bridge: bool,
    /// Whether the feet go along with the hips.
    #[serde(default, skip_serializing_if = "is_default")]
    pub whole_body: bool,
    /// Whether keys beyond one end of a loop count at its other end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wrap: bool,
    pub keys: Vec<FixKey>,
}

impl Fix {
    pub const FLOOR: &str = "floor";
    /// What a foot is pinned to that goes on stepping.
    pub const FOOTPRINTS: &str = "footprints";

    /// What a message calls it.
    pub fn title(&self) -> String {
        self.bone.as_ref().map_or("fix".to_owned(), |bone| format!("fix of `{bone}`"))
    }

    /// The keys in the order of their frames, once it is sure that they make sense together.
    pub fn ordered_keys(&self) -> Result<Vec<FixKey>> {
        let mut keys = self.keys.clone();
        let frame = |key: &FixKey| key.frame.map_or(0.0, |frame| frame.0);
        keys.sort_by(|a, b| frame(a).total_cmp(&frame(b)));
        let refuse = |message: &str, hint: &str| Err(Error::new(message).with_hint(hint));
        if keys.is_empty() {
            return refuse("it has no keys", "try keys = [{ move = [0.0, 0.05, 0.0] }]");
        }
        if keys.len() > 1 && keys.iter().any(|key| key.frame.is_none()) {
            return refuse(
                "one of its keys has no `frame`",
                "only a key that stands alone can hold for the whole clip",
            );
        }
        if let Some(pair) = keys.windows(2).find(|pair| pair[0].frame == pair[1].frame) {
            return refuse(&format!("it has two keys at frame {}", frame(&pair[0])), "join them, or move one");
        }
        if keys.iter().any(|key| !(0.0..=1.0).contains(&key.hold)) {
            return refuse("`hold` lies between 0 and 1", "1 holds the bone fast");
        }
        if self.pin.is_none() && keys.iter().any(|key| key.hold > 0.0) {
            return refuse("a key has `hold`, but there is no `pin`", "add pin = \"floor\", or a bone or a prop");
        }
        if self.bridge && (keys.len() < 2 || self.pin.is_some() || !keys.iter().all(FixKey::changes_nothing)) {
            return refuse("a bridge has two keys or more, with only a `frame`", "put moves and turns in another fix");
        }
        Ok(keys)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FixKey {
    /// `None` means the whole clip.
    pub frame: Option<FrameNumber>,
    #[serde(rename = "move", skip_serializing_if = "is_default")]
    pub shift: Triple,
    #[serde(skip_serializing_if = "is_default")]
    pub turn: Triple,
    /// How firmly a pin holds, from 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub hold: f64,
}

impl FixKey {
    /// A key that changes nothing.
    pub fn at(frame: f64) -> Self {
        Self { frame: Some(FrameNumber(frame)), ..Self::default() }
    }

    pub fn changes_nothing(&self) -> bool {
        Self { frame: None, ..*self } == Self::default()
    }
}

/// What is done to a take or a cut before anything else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Cleaning {
    /// Whether frames that leave the motion and come straight back are taken out.
    #[serde(skip_serializing_if = "is_default")]
    pub despike: bool,
    /// Over how many seconds on each side jitter is smoothed.
    #[serde(skip_serializing_if = "is_default")]
    pub smooth: f64,
    /// Whether it is raised or lowered until it stands on the floor.
    #[serde(skip_serializing_if = "is_default")]
    pub ground: bool,
    /// As a cut's own `close_loop`, for a take or a cut of a definitions file.
    pub close_loop: Option<FrameNumber>,
}

/// Lays out the keys of each long fix of a serialised document one below the other.
pub(super) fn break_long_keys(document: &mut DocumentMut) {
    let fixes = document.get_mut("fixes").and_then(Item::as_array_mut);
    for fix in fixes.into_iter().flat_map(|fixes| fixes.iter_mut()).filter_map(Value::as_inline_table_mut) {
        let keys = fix.get_mut("keys").and_then(Value::as_array_mut);
        let Some(keys) = keys.filter(|keys| keys.to_string().len() > LONGEST_LINE) else { continue };
        for key in keys.iter_mut() {
            key.decor_mut().set_prefix("\n    ");
        }
        keys.set_trailing_comma(true);
        keys.set_trailing("\n");
    }
}
