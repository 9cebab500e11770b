//! What a fix does to its bone, and how that eases from key to key.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec3};

use crate::base::math::{degrees_from_rotation, short_way};
use crate::scene::document::{FixKey, FrameNumber, rotation, rounded, vector};

/// A time in single precision may miss its frame by this share of one.
const SAME_FRAME: f64 = 1e-4;

/// On the character's own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Change {
    /// In metres.
    pub shift: Vec3,
    /// An axis, scaled by its angle in radians.
    pub turn: Vec3,
    /// How firmly a pin holds.
    pub hold: f32,
}

impl Change {
    pub const NONE: Self = Self { shift: Vec3::ZERO, turn: Vec3::ZERO, hold: 0.0 };

    pub fn moving(shift: Vec3) -> Self {
        Self { shift, ..Self::NONE }
    }

    pub fn turning(turn: Vec3) -> Self {
        Self { turn, ..Self::NONE }
    }

    pub fn of_key(key: &FixKey) -> Self {
        // About one axis a turn goes the way that it is written, even beyond half a round.
        let is_about_one_axis = key.turn.iter().filter(|&&angle| angle != 0.0).count() <= 1;
        let turn =
            if is_about_one_axis { vector(key.turn.map(f64::to_radians)) } else { short_way(rotation(key.turn)) };
        Self { shift: vector(key.shift), turn, hold: key.hold as f32 }
    }

    /// Rounded to a tenth of a millimetre and a hundredth of a degree.
    pub fn as_key(self, frame: Option<f64>) -> FixKey {
        FixKey {
            frame: frame.map(FrameNumber),
            shift: rounded(self.shift, 4),
            turn: rounded(degrees_from_rotation(self.rotation()), 2),
            hold: (f64::from(self.hold) * 1e3).round() / 1e3,
        }
    }

    pub fn rotation(self) -> Quat {
        Quat::from_scaled_axis(self.turn)
    }

    /// This change, and then a further move and turn.
    pub fn then(self, further: Self) -> Self {
        let turn = short_way(further.rotation() * self.rotation());
        Self { shift: self.shift + further.shift, turn, hold: self.hold }
    }

    /// The same change of a body that has been turned.
    pub fn turned(self, by: Quat) -> Self {
        Self { shift: by * self.shift, turn: by * self.turn, hold: self.hold }
    }

    fn zip(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        let each = |a: Vec3, b: Vec3| Vec3::new(combine(a.x, b.x), combine(a.y, b.y), combine(a.z, b.z));
        Self {
            shift: each(self.shift, other.shift),
            turn: each(self.turn, other.turn),
            hold: combine(self.hold, other.hold),
        }
    }
}

impl Add for Change {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl Sub for Change {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }
}

impl Mul<f32> for Change {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        self.zip(self, |a, _| a * factor)
    }
}

/// A cubic through some keys that never overshoots them, and is flat at the first and the last.
#[derive(Clone, Debug, Default)]
pub(crate) struct Curve {
    /// Rising.
    frames: Vec<f64>,
    values: Vec<Change>,
    /// For each frame.
    slopes: Vec<Change>,
}

impl Curve {
    /// The keys' frames must rise. A first or last key that changes something is eased from the whole frame beside it.
    pub fn new(keys: impl IntoIterator<Item = (f64, Change)>) -> Self {
        let mut keys: Vec<(f64, Change)> = keys.into_iter().collect();
        let real = keys.len();
        let mut slopes = vec![Change::NONE; real];
        for (place, around) in keys.windows(3).enumerate() {
            let [before, after] = [0, 1].map(|step| (around[step + 1].0 - around[step].0) as f32);
            let arriving = (around[1].1 - around[0].1) * before.recip();
            let leaving = (around[2].1 - around[1].1) * after.recip();
            // A weighted harmonic mean is never steep enough to overshoot.
            let [first, second] = [2.0 * after + before, after + 2.0 * before];
            let mean = |a: f32, b: f32| if a * b > 0.0 { (first + second) / (first / a + second / b) } else { 0.0 };
            slopes[place + 1] = arriving.zip(leaving, mean);
        }
        if let (Some(&(first, _)), Some(&(last, _))) = (keys.first(), keys.last()) {
            keys.insert(0, (first.ceil() - 1.0, Change::NONE));
            keys.push((last.floor() + 1.0, Change::NONE));
            slopes.insert(0, Change::NONE);
            slopes.push(Change::NONE);
        }
        let (frames, values) = keys.into_iter().unzip();
        Self { frames, values, slopes }
    }

    pub fn at(&self, frame: f64) -> Change {
        let next = self.frames.partition_point(|&key| key <= frame + SAME_FRAME);
        if next == 0 || next == self.frames.len() {
            return Change::NONE;
        }
        let last = next - 1;
        let since = frame - self.frames[last];
        if since <= SAME_FRAME {
            return self.values[last];
        }
        let span = self.frames[next] - self.frames[last];
        let share = (since / span) as f32;
        let rest = 1.0 - share;
        let rise = (self.values[next] - self.values[last]) * (share * share * (3.0 - 2.0 * share));
        let bow = (self.slopes[last] * rest - self.slopes[next] * share) * (share * rest * span as f32);
        self.values[last] + rise + bow
    }
}
