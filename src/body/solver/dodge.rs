//! A plain move of a whole arm, which takes it to another side of what is in its way.

use std::ops::{Add, Mul};

use glam::{Quat, Vec3};

use crate::base::math::arc;
use crate::body::anatomy::Side;

/// In degrees: the plain turns at the shoulder and at the wrist.
const AT_THE_SHOULDER: [f32; 3] = [12.0, 25.0, 40.0];
const AT_THE_WRIST: [f32; 3] = [20.0, 40.0, 65.0];
/// In degrees: how far the arm is taken towards lying straight out to the side, where it is free in any pose.
const OPENINGS: [f32; 3] = [25.0, 50.0, 80.0];
/// In radians: the most that each number of a mixed move may be.
const LARGEST: f32 = 1.3;
/// How much a turn of the wrist, and one of the elbow, counts against one of the shoulder.
const WRIST_SHARE: f32 = 0.6;
const ELBOW_SHARE: f32 = 0.6;

/// All are in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Dodge {
    /// Scaled axes on those of the chest.
    shoulder: Vec3,
    wrist: Vec3,
    /// A further turn at the shoulder, out to the side.
    opening: f32,
    /// How far the elbow is unbent.
    straightening: f32,
}

/// The turns of an arm's joints in the upright space. They are made from the wrist inwards.
#[derive(Clone, Copy)]
pub(crate) struct ArmTurns {
    pub wrist: Quat,
    pub elbow: Quat,
    pub shoulder: Quat,
}

impl ArmTurns {
    /// What they do to the hand.
    pub fn together(self) -> Quat {
        self.shoulder * self.elbow * self.wrist
    }
}

impl Dodge {
    const NUMBERS: usize = 8;

    fn from_numbers([sx, sy, sz, wx, wy, wz, opening, straightening]: [f32; Self::NUMBERS]) -> Self {
        Self { shoulder: Vec3::new(sx, sy, sz), wrist: Vec3::new(wx, wy, wz), opening, straightening }
    }

    /// The moves that are always tried. The first is none.
    pub(super) fn plain() -> Vec<Self> {
        let axes = || Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let turns = |degrees: [f32; 3]| axes().flat_map(move |axis| degrees.map(|angle| axis * angle.to_radians()));
        let none = Self::default();
        let mut all = vec![none];
        all.extend(turns(AT_THE_SHOULDER).map(|shoulder| Self { shoulder, ..none }));
        all.extend(turns(AT_THE_WRIST).map(|wrist| Self { wrist, ..none }));
        // The hand goes aside, and points as it did.
        all.extend(turns(AT_THE_SHOULDER).map(|shoulder| Self { shoulder, wrist: -shoulder, ..none }));
        for opening in OPENINGS.map(f32::to_radians) {
            let wrists = axes().map(|axis| axis * AT_THE_WRIST[1].to_radians()).chain([Vec3::ZERO]);
            all.extend(wrists.map(|wrist| Self { wrist, opening, ..none }));
        }
        all
    }

    /// Moves of all joints at once, spread evenly over those that are possible, from small to large.
    pub(super) fn mixed(count: usize) -> impl Iterator<Item = Self> {
        // Multiples of such roots have fractions that neither repeat nor line up.
        let strides = [2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0].map(f32::sqrt);
        (1..=count).map(move |place| {
            let size = LARGEST * (place as f32 / count as f32).sqrt();
            Self::from_numbers(strides.map(|stride| (2.0 * (stride * place as f32).fract() - 1.0) * size)).possible()
        })
    }

    /// The moves that differ from it by a step in one number.
    pub(super) fn neighbours(self, step: f32) -> impl Iterator<Item = Self> {
        (0..Self::NUMBERS).flat_map(move |changed| {
            let unit = Self::from_numbers(std::array::from_fn(|number| f32::from(number == changed)));
            [step, -step].map(|step| (self + unit * step).possible())
        })
    }

    fn possible(self) -> Self {
        Self {
            shoulder: self.shoulder.clamp_length_max(LARGEST),
            wrist: self.wrist.clamp_length_max(LARGEST),
            opening: self.opening.max(0.0),
            straightening: self.straightening.max(0.0),
        }
    }

    pub(super) fn distance_squared(self, other: Self) -> f32 {
        self.shoulder.distance_squared(other.shoulder)
            + WRIST_SHARE * self.wrist.distance_squared(other.wrist)
            + (self.opening - other.opening).powi(2)
            + ELBOW_SHARE * (self.straightening - other.straightening).powi(2)
    }

    /// The square of the angle by which it turns the arm, and about that by which it turns the hand.
    pub fn sizes(self) -> (f32, f32) {
        let of_hand = (self.shoulder + self.wrist).length_squared() + self.opening.powi(2) + self.straightening.powi(2);
        (self.distance_squared(Self::default()), of_hand)
    }

    /// For a chest that is turned so, and an arm whose joints are there.
    pub fn turns(self, chest: Quat, side: Side, [shoulder, elbow, wrist]: [Vec3; 3]) -> ArmTurns {
        let towards = |from: Vec3, to: Vec3, most: f32| {
            Quat::from_scaled_axis(arc(from, to).to_scaled_axis().clamp_length_max(most))
        };
        ArmTurns {
            wrist: Quat::from_scaled_axis(chest * self.wrist),
            elbow: towards(wrist - elbow, elbow - shoulder, self.straightening),
            shoulder: towards(wrist - shoulder, chest * Vec3::X * side.sign(), self.opening)
                * Quat::from_scaled_axis(chest * self.shoulder),
        }
    }
}

impl Add for Dodge {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            shoulder: self.shoulder + other.shoulder,
            wrist: self.wrist + other.wrist,
            opening: self.opening + other.opening,
            straightening: self.straightening + other.straightening,
        }
    }
}

impl Mul<f32> for Dodge {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self {
            shoulder: self.shoulder * factor,
            wrist: self.wrist * factor,
            opening: self.opening * factor,
            straightening: self.straightening * factor,
        }
    }
}
