//! The `[check]` table, with its thresholds, severities and exceptions, and the `[[notes]]` of a review.

use std::fmt;

use indexmap::IndexMap;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};

use super::{FrameNumber, Triple, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CheckSettings {
    /// The height of the floor. By default 0, or the model's lowest point at rest if that is below.
    pub floor: Option<f64>,
    /// Patterns for the clips that are played in a loop. By default their names decide.
    pub loops: Option<Vec<String>>,
    /// Patterns for the clips that have no floor under them. By default their names decide.
    pub airborne: Option<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub thresholds: Thresholds,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "severities")]
    pub severities: IndexMap<Rule, Severity>,
    #[serde(skip_serializing_if = "is_default")]
    pub exceptions: Vec<Exception>,
}

/// Reads each rule as text first, since only a key that is read as text gives an error its line.
fn severities<'de, D: Deserializer<'de>>(table: D) -> Result<IndexMap<Rule, Severity>, D::Error> {
    #[derive(PartialEq, Eq, Hash)]
    struct Key(Rule);

    impl<'de> Deserialize<'de> for Key {
        fn deserialize<D: Deserializer<'de>>(key: D) -> Result<Self, D::Error> {
            Rule::deserialize(String::deserialize(key)?.into_deserializer()).map(Self)
        }
    }

    let severities = IndexMap::<Key, Severity>::deserialize(table)?;
    Ok(severities.into_iter().map(|(Key(rule), severity)| (rule, severity)).collect())
}

/// What `check` looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Rule {
    OffHandGap,
    AimError,
    ShieldFacing,
    NotHeld,
    OddSize,
    StalePropFile,
    PropClipping,
    SelfClipping,
    MissedContact,
    PokeThrough,
    SightOffCentre,
    SightBlocked,
    NearPlaneCut,
    PropClipLength,
    LoopPop,
    FootSlide,
    BoneFlip,
    BoneJump,
    ThroughFloor,
    BoneLeftBehind,
    StrayWeights,
    BleedingWeights,
    UnevenWeights,
    StretchedTriangles,
    ScrambledNormals,
    MissingSkin,
    MissingTexture,
    UnweightedVertices,
    WeightSum,
    DroppedInfluences,
    OddScale,
    UnpairedBone,
    MissingTwin,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
    Note,
    /// Not looked for.
    Off,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The most that passes without a finding: metres, or degrees for an angle. The defaults follow the character's size.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Thresholds {
    pub off_hand_gap: Option<Threshold>,
    pub aim_error: Option<Threshold>,
    pub shield_facing: Option<Threshold>,
    pub prop_clipping: Option<Threshold>,
    pub self_clipping: Option<Threshold>,
    pub poke_through: Option<Threshold>,
    pub sight_off_centre: Option<Threshold>,
    pub loop_pop: Option<Threshold>,
    pub foot_slide: Option<Threshold>,
    pub bone_flip: Option<Threshold>,
    pub bone_jump: Option<Threshold>,
    pub through_floor: Option<Threshold>,
    pub bone_left_behind: Option<Threshold>,
    pub stray_weights: Option<Threshold>,
    pub bleeding_weights: Option<Threshold>,
    pub uneven_weights: Option<Threshold>,
    pub stretched_triangles: Option<Threshold>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Threshold(pub f64);

impl TryFrom<f64> for Threshold {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        if value >= 0.0 { Ok(Self(value)) } else { Err("a threshold cannot be negative") }
    }
}

/// Findings that are accepted. A key that is left out matches everything; `clip` and `subject` are patterns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Exception {
    pub code: Option<Rule>,
    pub clip: Option<String>,
    pub subject: Option<String>,
}

/// Someone's remark, pinned to a frame and a place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Note {
    pub text: String,
    /// Without one, it is about the rest pose.
    pub clip: Option<String>,
    pub frame: Option<FrameNumber>,
    /// In the world. By default, the hips.
    pub place: Option<Triple>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirror: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_place: bool,
}
