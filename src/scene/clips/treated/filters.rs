//! Taking spikes and jitter out of a capture.

use glam::Vec4;

use crate::asset::{Clip, Property};
use crate::base::math::percentile;
use crate::body::character::Character;

/// In seconds: what stays away for longer than this, and than two frames, is a move and no spike.
const LONGEST_SPIKE: f64 = 0.05;
/// A spike's way there and its way back are each this many times the steps around it.
const SUDDENNESS: f32 = 2.5;
/// How many steps on each side those are.
const NEIGHBOURS: usize = 2;
/// The least that a spike turns a bone, in radians, and moves it, in parts of the height.
const LEAST_TURN: f32 = 0.05;
const LEAST_MOVE: f32 = 0.005;
/// Smoothing changes a frame by at most this many times what it changes the usual one by. A hit would take more.
const LARGEST_CORRECTION: f32 = 2.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Filters {
    pub despike: bool,
    /// In seconds on each side.
    pub smooth: f64,
}

impl Filters {
    /// `clip` has a key on each frame.
    pub fn apply(self, character: &Character, mut clip: Clip, fps: f64) -> Clip {
        let anatomy = character.anatomy();
        for track in clip.tracks.iter_mut().filter(|track| !track.is_constant()) {
            let (mut values, least): (Vec<Vec4>, f32) = match track.property {
                Property::Rotation => (on_one_side(track.values.chunks(4).map(Vec4::from_slice)), LEAST_TURN / 2.0),
                Property::Translation => {
                    let unit = anatomy.world.above(character.asset(), track.node).matrix3.x_axis.length();
                    let values = track.values.chunks(3).map(|place| Vec4::new(place[0], place[1], place[2], 0.0));
                    (values.collect(), LEAST_MOVE * anatomy.height / unit)
                }
                _ => continue,
            };
            let is_rotation = track.property == Property::Rotation;
            if self.despike {
                despike(&mut values, ((LONGEST_SPIKE * fps) as usize).max(2), least, is_rotation);
            }
            if self.smooth > 0.0 {
                smooth(&mut values, ((self.smooth * fps).round() as usize).max(2));
            }
            let width = track.property.width();
            let finished =
                values.into_iter().map(|value| if is_rotation { value.normalize_or(Vec4::W) } else { value });
            track.values = finished.flat_map(|value| value.to_array().into_iter().take(width)).collect();
        }
        clip
    }
}

fn nearer_sign(rotation: Vec4, other: Vec4) -> Vec4 {
    if rotation.dot(other) < 0.0 { -rotation } else { rotation }
}

/// Each rotation with the sign that is nearer to the one before.
fn on_one_side(rotations: impl Iterator<Item = Vec4>) -> Vec<Vec4> {
    let mut chosen: Vec<Vec4> = Vec::new();
    for rotation in rotations {
        chosen.push(nearer_sign(rotation, chosen.last().copied().unwrap_or(rotation)));
    }
    chosen
}

/// Replaces each run of up to `longest` frames that jumps away by more than `least`, and straight back.
fn despike(values: &mut Vec<Vec4>, longest: usize, least: f32, is_rotation: bool) {
    let near = |value: Vec4, other: Vec4| if is_rotation { nearer_sign(value, other) } else { value };
    for first in 1..values.len().saturating_sub(1) {
        let step = |to: usize| near(values[to], values[to - 1]).distance(values[to - 1]);
        let before = values[first - 1];
        let comes_back = |&after: &usize| {
            let jump = step(first).min(step(after));
            let later = after + 1..values.len().min(after + 1 + NEIGHBOURS);
            let around = (first.saturating_sub(NEIGHBOURS).max(1)..first).chain(later).map(step);
            // Another spike may be near, so the longest step around does not count.
            let usual = percentile(around, 0.6).unwrap_or(0.0);
            let skipped = near(values[after], before).distance(before);
            jump > least.max(SUDDENNESS * usual) && skipped < 0.5 * jump + usual * (after - first + 1) as f32
        };
        if step(first) > least
            && let Some(after) = (first + 1..values.len().min(first + 1 + longest)).find(comes_back)
        {
            let end = near(values[after], before);
            for (count, value) in values[first..after].iter_mut().enumerate() {
                *value = before.lerp(end, (count + 1) as f32 / (after - first + 1) as f32);
            }
        }
    }
    if is_rotation {
        *values = on_one_side(values.iter().copied());
    }
}

/// Takes away what is left over from parabolas through the frames around, as far as that is no more than noise.
fn smooth(values: &mut [Vec4], radius: usize) {
    let fitted = parabolas(&parabolas(values, radius), radius);
    let noise = percentile(values.iter().zip(&fitted).map(|(value, fit)| value.distance(*fit)), 0.5).unwrap_or(0.0);
    for (value, fit) in values.iter_mut().zip(fitted) {
        *value += (fit - *value).clamp_length_max(LARGEST_CORRECTION * noise);
    }
}

/// Savitzky and Golay's filter. The values are continued beyond each end by their image in it, so both ends stay.
fn parabolas(values: &[Vec4], radius: usize) -> Vec<Vec4> {
    let last = values.len() as isize - 1;
    let radius = (radius as isize).min(last);
    let value = |frame: isize| {
        let end = frame.clamp(0, last);
        if end == frame {
            values[frame as usize]
        } else {
            2.0 * values[end as usize] - values[(2 * end - frame) as usize]
        }
    };
    let weight = |step: isize| (3 * radius * (radius + 1) - 1 - 5 * step * step) as f32;
    let whole: f32 = (-radius..=radius).map(weight).sum();
    let fit = |frame: isize| {
        let own = value(frame);
        own + (-radius..=radius).map(|step| (value(frame + step) - own) * weight(step)).sum::<Vec4>() / whole
    };
    (0..=last).map(fit).collect()
}
