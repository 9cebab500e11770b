//! Tracks as FBX's linear keys, with rotations as three angles.

use glam::{DQuat, DVec3, Quat};

use crate::anim::sample::value_at;
use crate::asset::{Interpolation, Node, Property, RotationSpace, Track};
use crate::base::math::angle_between;
use crate::scene::SAME_TIME;
use crate::tools::export::angles::Euler;
use crate::tools::export::keys::is_curved;

const TICKS_A_SECOND: f64 = 46_186_158_000.0;
/// Blender knows no steps, so a step becomes a ramp of this many seconds that ends on its key.
const RAMP: f32 = 1e-3;
/// A cubic curve is followed to this share of its range.
const CURVE_TOLERANCE: f32 = 1e-3;

/// A time in single precision, at which a track is read, and the same time as FBX counts it.
#[derive(Clone, Copy)]
pub(super) struct Instant {
    seconds: f32,
    pub ticks: i64,
}

impl Instant {
    pub fn at(seconds: f64) -> Self {
        Self { seconds: seconds as f32, ticks: (seconds * TICKS_A_SECOND).round() as i64 }
    }

    /// On the frame that rounding has moved it from, if there is one. `frames` are in rising order.
    pub fn snapped(seconds: f32, frames: &[Self]) -> Self {
        let slack = SAME_TIME.min(RAMP / 100.0) + seconds * 4.0 * f32::EPSILON;
        let next = frames.get(frames.partition_point(|frame| frame.seconds < seconds - slack));
        let frame = next.filter(|frame| frame.seconds <= seconds + slack).copied();
        Self { seconds, ticks: frame.unwrap_or_else(|| Self::at(seconds.into())).ticks }
    }
}

/// How a node's rotation is written.
#[derive(Clone, Copy)]
pub(super) struct Angles {
    euler: Euler,
    before: DQuat,
    after: DQuat,
}

impl Angles {
    pub fn new(space: RotationSpace) -> Self {
        let turn = |degrees: DVec3| Euler::XYZ.rotation(degrees.map(f64::to_radians));
        Self { euler: Euler::ALL[usize::from(space.order)], before: turn(space.before), after: turn(space.after) }
    }

    /// In radians.
    fn nearest(&self, rotation: Quat, previous: DVec3) -> DVec3 {
        self.euler.nearest(self.before.conjugate() * rotation.as_dquat() * self.after, previous)
    }

    fn rotation(&self, radians: DVec3) -> Quat {
        (self.before * self.euler.rotation(radians) * self.after.conjugate()).as_quat()
    }

    pub fn degrees_at_rest(&self, node: &Node) -> DVec3 {
        self.nearest(node.rest.rotation, DVec3::ZERO).map(f64::to_degrees)
    }
}

/// Keys that share their times.
pub(super) struct Curves {
    pub ticks: Vec<i64>,
    /// One list for each number of a value.
    pub values: Vec<Vec<f32>>,
}

/// Where keys go, besides where the track has them.
pub(super) struct Timing<'a> {
    /// The frames at which importers look, from the start to the end.
    pub frames: &'a [Instant],
    /// Whether whatever does not change in a straight line gets a key on each of them.
    pub is_dense: bool,
    /// How far angles may stray between keys, in radians.
    pub tolerance: f32,
}

struct Key {
    at: Instant,
    /// A rotation's is in radians.
    value: Vec<f64>,
}

struct Tracer<'a> {
    track: &'a Track,
    timing: &'a Timing<'a>,
    angles: Angles,
    tolerance: f32,
    keys: Vec<Key>,
}

pub(super) fn trace(track: &Track, node: &Node, angles: Angles, timing: &Timing) -> Curves {
    let is_rotation = track.property == Property::Rotation;
    let mut tolerance = timing.tolerance;
    if !is_rotation {
        let largest = track.values.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
        tolerance = CURVE_TOLERANCE * largest;
    }
    let mut tracer = Tracer { track, timing, angles, tolerance, keys: Vec::new() };
    let instants = tracer.instants();
    let at_rest = angles.nearest(node.rest.rotation, DVec3::ZERO).to_array();
    tracer.keys.push(tracer.key(instants[0], &at_rest));
    let is_straight = track.is_constant() || !is_rotation && !is_curved(track);
    for &at in &instants[1..] {
        tracer.extend(at, is_straight || track.interpolation == Interpolation::Step);
    }
    let keys = tracer.keys;
    let unit = match track.property {
        Property::Rotation => 1.0_f64.to_degrees(),
        Property::Weights { .. } => 100.0,
        Property::Translation | Property::Scale => 1.0,
    };
    let column = |part: usize| keys.iter().map(|key| (key.value[part] * unit) as f32).collect();
    Curves {
        ticks: keys.iter().map(|key| key.at.ticks).collect(),
        values: (0..keys[0].value.len()).map(column).collect(),
    }
}

impl Tracer<'_> {
    /// The ends, the track's own keys and the frames that it needs, in rising order.
    fn instants(&self) -> Vec<Instant> {
        let Self { track, timing, .. } = *self;
        let frames = timing.frames;
        let ends = [frames[0], frames[frames.len() - 1]];
        let mut instants = Vec::new();
        if !track.is_constant() {
            let is_stepped = track.interpolation == Interpolation::Step;
            for (key, &time) in track.times.iter().enumerate() {
                if is_stepped && key > 0 && time - RAMP > track.times[key - 1] {
                    instants.push(Instant::at(f64::from(time - RAMP)));
                }
                instants.push(Instant::snapped(time, frames));
            }
            // Blender takes each key of a scale apart again, which near 0 loses the rotation until the next.
            let is_bent = matches!(track.property, Property::Rotation | Property::Scale) && !is_stepped;
            if timing.is_dense && is_bent || is_curved(track) {
                instants.extend(frames);
            }
        }
        instants.extend(ends);
        instants.sort_by_key(|instant| instant.ticks);
        instants.dedup_by_key(|instant| instant.ticks);
        instants
    }

    fn key(&self, at: Instant, previous: &[f64]) -> Key {
        let mut value = vec![0.0; self.track.property.width()];
        value_at(self.track, at.seconds, &mut value);
        let value = match self.track.property {
            Property::Rotation => {
                self.angles.nearest(Quat::from_slice(&value), DVec3::from_slice(previous)).to_array().to_vec()
            }
            _ => value.into_iter().map(f64::from).collect(),
        };
        Key { at, value }
    }

    /// Adds the keys up to `to`, halving the span while a straight line strays from the track.
    fn extend(&mut self, to: Instant, is_straight: bool) {
        let from = &self.keys[self.keys.len() - 1];
        let end = self.key(to, &from.value);
        let frames = self.timing.frames;
        let first = frames.partition_point(|frame| frame.ticks <= from.at.ticks);
        let inside = &frames[first..frames.partition_point(|frame| frame.ticks < to.ticks).max(first)];
        let halfway = Instant::at((from.at.ticks + to.ticks) as f64 / 2.0 / TICKS_A_SECOND);
        let is_short = to.seconds - from.at.seconds < 2.0 * RAMP + to.seconds * 8.0 * f32::EPSILON;
        if is_straight || is_short || inside.iter().chain([&halfway]).all(|&at| self.is_near(from, &end, at)) {
            return self.keys.push(end);
        }
        self.extend(inside.get(inside.len() / 2).copied().unwrap_or(halfway), false);
        self.extend(to, false);
    }

    fn is_near(&self, from: &Key, to: &Key, at: Instant) -> bool {
        let amount = (at.ticks - from.at.ticks) as f64 / (to.at.ticks - from.at.ticks) as f64;
        let between = |part: usize| from.value[part] + (to.value[part] - from.value[part]) * amount;
        let mut wanted = vec![0.0; self.track.property.width()];
        value_at(self.track, at.seconds, &mut wanted);
        let miss = match self.track.property {
            Property::Rotation => {
                angle_between(self.angles.rotation(DVec3::from([0, 1, 2].map(between))), Quat::from_slice(&wanted))
            }
            _ => (0..wanted.len()).map(|part| (between(part) as f32 - wanted[part]).abs()).fold(0.0, f32::max),
        };
        miss <= self.tolerance || miss.is_nan()
    }
}
