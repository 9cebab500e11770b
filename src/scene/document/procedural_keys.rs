//! The `[procedural.NAME]` and `[first_person]` tables.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Triple, is_default};
use crate::anim::procedural::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Walk,
    Idle,
    Swing,
    Row,
    Hand,
    Range,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// The axis of its own space that a model faces along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Facing {
    #[serde(rename = "+z")]
    PlusZ,
    #[serde(rename = "+x")]
    PlusX,
    #[serde(rename = "-z")]
    MinusZ,
    #[serde(rename = "-x")]
    MinusX,
}

/// How many times in a stride a foot of a four-legged walk lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub(crate) enum Beats {
    /// Diagonal legs move together, as in a trot.
    Two = 2,
    Four = 4,
}

impl TryFrom<u32> for Beats {
    type Error = &'static str;

    fn try_from(count: u32) -> Result<Self, Self::Error> {
        match count {
            2 => Ok(Self::Two),
            4 => Ok(Self::Four),
            _ => Err("`beats` is 2 or 4"),
        }
    }
}

impl From<Beats> for u32 {
    fn from(beats: Beats) -> Self {
        beats as Self
    }
}

/// What is known of a [`Knob`].
pub(crate) struct KnobInfo {
    pub key: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    /// Other values are an error.
    pub allowed: RangeInclusive<f64>,
    /// The span of its slider.
    pub usual: RangeInclusive<f64>,
    pub meaning: &'static str,
}

/// Declares the table and its numbers together, so that checks and sliders cannot miss one.
macro_rules! procedural_table {
    ($($knob:ident $key:ident $label:literal $unit:literal $allowed:expr, $usual:expr, $meaning:literal;)*) => {
        /// One flat table serves every kind, because serde's tagged enums lose the line of an unknown key.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct Procedural {
            pub kind: Kind,
            /// The clip that this one is layered over.
            pub base: Option<String>,
            $(pub $key: Option<f64>,)*
            /// Whether a foot on the ground moves exactly with the floor.
            #[serde(default, skip_serializing_if = "is_default")]
            pub plant: bool,
            pub beats: Option<Beats>,
            pub facing: Option<Facing>,
            pub legs: Option<Vec<Leg>>,
            pub arms: Option<Vec<String>>,
            /// An empty name means none.
            pub head: Option<String>,
            pub tail: Option<String>,
            /// The right paddle's pivot.
            pub oarlock: Option<Triple>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub timers: Vec<Timer>,
        }

        /// A number of a [`Procedural`] table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Knob {
            $($knob,)*
        }

        impl Knob {
            pub const ALL: &[Self] = &[$(Self::$knob,)*];

            pub fn info(self) -> KnobInfo {
                match self {
                    $(Self::$knob => KnobInfo {
                        key: stringify!($key),
                        label: $label,
                        unit: $unit,
                        allowed: $allowed,
                        usual: $usual,
                        meaning: $meaning,
                    },)*
                }
            }
        }

        impl Procedural {
            pub fn new(kind: Kind) -> Self {
                Self {
                    kind,
                    base: None,
                    $($key: None,)*
                    plant: false,
                    beats: None,
                    facing: None,
                    legs: None,
                    arms: None,
                    head: None,
                    tail: None,
                    oarlock: None,
                    timers: Vec::new(),
                }
            }

            pub fn get(&self, knob: Knob) -> Option<f64> {
                match knob {
                    $(Knob::$knob => self.$key,)*
                }
            }

            pub fn set(&mut self, knob: Knob, value: Option<f64>) {
                match knob {
                    $(Knob::$knob => self.$key = value,)*
                }
            }
        }
    };
}

const LENGTH: RangeInclusive<f64> = 0.0001..=1e6;
const SECONDS: RangeInclusive<f64> = 0.01..=600.0;
const SHARE: RangeInclusive<f64> = 0.0..=1.0;

procedural_table! {
    Speed speed "Speed" "m/s" 0.0..=1e6, 0.0..=6.0, "Speed along the ground";
    LegLength leg_length "Leg length" "m" LENGTH, 0.05..=2.0, "A stride cycle covers 1.8 of these";
    MaxLegSwing max_leg_swing "Max swing" "°" 0.0..=180.0, 0.0..=90.0, "The widest swing of a leg";
    FullSwingSpeed full_swing_speed "Full at speed" "m/s" LENGTH, 0.1..=6.0, "The speed at which the swing is widest";
    FootGap foot_gap "Foot gap" "m" 0.0..=1e6, 0.0..=2.0, "The room between a front foot and the hind foot behind it";
    ArmSwing arm_swing "Arm swing" "" 0.0..=10.0, 0.0..=2.0, "The arms' swing, as a share of the legs'";
    KneeBend knee_bend "Knee bend" "°" 0.0..=85.0, 0.0..=85.0, "How far a thigh rises to lift its foot, at full swing";
    Bob bob "Bob" "" 0.0..=10.0, 0.0..=2.0, "How much the body sinks, or the first-person hand bobs, with each step";
    Sway sway "Sway" "°" -45.0..=45.0, 0.0..=10.0, "How far the body rolls from side to side, at full swing";
    Twist twist "Twist" "°" -45.0..=45.0, 0.0..=20.0, "How far the hips turn with each step, against the shoulders";
    Lift lift "Foot lift" "" 0.0..=10.0, 0.0..=3.0, "How high a planted walk lifts its feet, as a share of the usual";
    Duration duration "Duration" "s" SECONDS, 0.1..=8.0,
        "The length of a breath, a swing or a stroke, or the least of a hand clip";
    SwingTop swing_top "Top at" "" 0.01..=0.98, 0.01..=0.98, "The progress at which the arm is highest";
    SwingBottom swing_bottom "Bottom at" "" 0.02..=0.99, 0.02..=0.99, "The progress at which the strike lands";
    SwingAngle swing_angle "Angle" "°" 0.0..=360.0, 0.0..=170.0,
        "The angle between the top and the bottom of the strike";
    Inboard inboard "Inboard" "m" LENGTH, 0.05..=1.0, "The length of shaft from the oarlock to the grip";
    PaddleSweep paddle_sweep "Sweep" "°" -90.0..=90.0, 0.0..=60.0, "How far the paddles swing fore and aft";
    PaddleTilt paddle_tilt "Tilt" "°" -90.0..=90.0, 0.0..=60.0, "How far the paddles slope down to their blades";
    PaddleDip paddle_dip "Dip" "°" -90.0..=90.0, 0.0..=30.0, "How much lower the blades are in the pull";
    LookYaw look_yaw "Look left" "°" -180.0..=180.0, -90.0..=90.0, "How far the head looks to its left";
    LookPitch look_pitch "Look up" "°" -90.0..=90.0, -90.0..=90.0, "How far the head looks up";
    Crouch crouch "Crouch" "" SHARE, SHARE, "How deep the crouch is";
    Sit sit "Sit" "" SHARE, SHARE, "How far the body has sat down";
    ArmSpread arm_spread "Arm spread" "°" -45.0..=180.0, 0.0..=90.0, "How far the arms hang out from the body";
    MineTime mine_time "Mine time" "s" SECONDS, 0.1..=2.0, "One mining swing";
    ClickTime click_time "Click time" "s" SECONDS, 0.1..=2.0, "A click's swing";
    SwitchTime switch_time "Switch time" "s" SECONDS, 0.1..=2.0, "Lowering and raising the item";
    LandTime land_time "Land time" "s" SECONDS, 0.1..=2.0, "The dip on landing";
    PlaceTime place_time "Place time" "s" SECONDS, 0.1..=2.0, "The push that places something";
    BiteTime bite_time "Bite time" "s" SECONDS, 0.1..=2.0, "One bite";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Leg {
    pub bone: String,
    /// By default, legs alternate from side to side and from front to back.
    pub phase: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Action", rename_all = "lowercase")]
enum ActionName {
    Mine,
    Click,
    Switch,
    Land,
    Place,
    Eat,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Timer {
    #[serde(with = "ActionName")]
    pub action: Action,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hold: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FirstPerson {
    /// Vertical, in degrees.
    pub fov: Option<f64>,
    pub near: Option<f64>,
    /// Where the camera is, from the floor under the standing figure.
    pub eye: Option<Triple>,
    /// The point that the arm is aimed at, in the camera's frame.
    pub hand: Option<Triple>,
    /// The arm's top bone.
    pub arm: Option<String>,
    /// A node that the camera turns with.
    pub bone: Option<String>,
    pub facing: Option<Facing>,
    /// Patterns for meshes that are seen besides the arm's.
    #[serde(skip_serializing_if = "is_default")]
    pub show: Vec<String>,
}
