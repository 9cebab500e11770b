//! One fix of a document, with its names resolved.

use super::curve::{Change, Curve};
use super::naming::find_bone;
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result};
use crate::body::character::Character;
use crate::scene::document::{self, FixKey};
use crate::scene::{Prop, PropId, SceneClip};

/// What a pin holds its bone to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Anchor {
    Floor,
    /// Each place where the foot of this leg comes down.
    Footprints(usize),
    Bone(NodeId),
    Prop(PropId),
}

#[derive(Debug)]
enum Keys {
    WholeClip(Change),
    Eased(Curve),
}

#[derive(Debug)]
pub(super) struct Fix {
    /// Its place among the document's fixes.
    pub entry: usize,
    pub bone: NodeId,
    pub pin: Option<Anchor>,
    pub is_of_whole_body: bool,
    /// The frame of the first of the keys that hold most firmly. `None` means the clip's first.
    pub pinned_at: Option<f64>,
    wraps: bool,
    keys: Keys,
}

impl Fix {
    pub fn new(source: &document::Fix, entry: usize, character: &Character, props: &[Prop]) -> Result<Self> {
        let name = source.bone.as_ref();
        let name = name.ok_or_else(|| Error::new("the key `bone` is missing").with_hint("try bone = \"rightHand\""))?;
        let bone = find_bone(character, name)?;
        let keys = source.ordered_keys()?;
        let pin = source.pin.as_ref().map(|name| anchor(name, bone, character, props)).transpose()?;
        if matches!(pin, Some(Anchor::Bone(other)) if character.asset().is_within(other, bone)) {
            return Err(Error::new("a bone cannot be pinned to itself, or to what it carries")
                .with_hint("pin it to \"floor\", or to another part of the body"));
        }
        let firmest = keys.iter().rev().max_by(|a, b| a.hold.total_cmp(&b.hold));
        let framed = |key: &FixKey| Some((key.frame?.0, Change::of_key(key)));
        Ok(Self {
            entry,
            bone,
            pin,
            is_of_whole_body: source.whole_body,
            pinned_at: firmest.and_then(|key| key.frame).map(|frame| frame.0),
            wraps: source.wrap,
            keys: match keys[0].frame {
                None => Keys::WholeClip(Change::of_key(&keys[0])),
                Some(_) => Keys::Eased(Curve::new(keys.iter().filter_map(framed))),
            },
        })
    }

    /// What its keys say at a frame of a clip that it names.
    pub fn at(&self, clip: &SceneClip, frame: f64) -> Change {
        let length = clip.duration * clip.fps;
        match &self.keys {
            Keys::WholeClip(change) => *change,
            Keys::Eased(curve) if self.wraps && length > 0.0 => {
                curve.at(frame - length) + curve.at(frame) + curve.at(frame + length)
            }
            Keys::Eased(curve) => curve.at(frame),
        }
    }
}

fn anchor(name: &str, bone: NodeId, character: &Character, props: &[Prop]) -> Result<Anchor> {
    if name == document::Fix::FLOOR {
        return Ok(Anchor::Floor);
    }
    if name == document::Fix::FOOTPRINTS {
        let leg = character.anatomy().legs.iter().position(|leg| leg.limb.end == Some(bone));
        let error = || Error::new("only a foot can be pinned to its footprints").with_hint("try bone = \"leftFoot\"");
        return leg.map(Anchor::Footprints).ok_or_else(error);
    }
    match props.iter().position(|prop| prop.name == name) {
        Some(prop) => Ok(Anchor::Prop(PropId::new(prop))),
        None => find_bone(character, name).map(Anchor::Bone).map_err(|error| error.about("`pin`")),
    }
}
