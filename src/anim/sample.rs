//! The plain way to sample a track, as the glTF specification words it.

use glam::{Quat, Vec4};

use super::pose::{Pose, ROTATION, SCALE, TRANSLATION};
use crate::asset::{Asset, Interpolation, Property, Track};
use crate::base::math::slerp;

/// The last key at or before a time, the key after it, and how far the time is between them.
/// Outside the keys, both are the nearest end.
pub(super) type Place = (usize, usize, f32);

#[inline(always)]
pub(super) fn locate(times: &[f32], time: f32) -> Place {
    match times.partition_point(|&key| key <= time) {
        0 => (0, 0, 0.0),
        next if next == times.len() => (next - 1, next - 1, 0.0),
        next => (next - 1, next, (time - times[next - 1]) / (times[next] - times[next - 1])),
    }
}

/// Writes a track's value at `time` to `out`, which is as long as one value.
pub(crate) fn value_at(track: &Track, time: f32, out: &mut [f32]) {
    value_in(track, locate(&track.times, time), out);
}

pub(super) fn value_in(track: &Track, (key, next, amount): Place, out: &mut [f32]) {
    let from = track.value(key);
    let to = track.value(next);
    let is_rotation = track.property == Property::Rotation;
    match track.interpolation {
        _ if amount == 0.0 => out.copy_from_slice(from),
        Interpolation::Step => out.copy_from_slice(from),
        Interpolation::Linear if is_rotation => slerp(unit(from), unit(to), amount).write_to_slice(out),
        Interpolation::Linear => {
            for (out, (from, to)) in out.iter_mut().zip(from.iter().zip(to)) {
                *out = from + (to - from) * amount;
            }
        }
        Interpolation::Cubic => {
            let width = out.len();
            let span = track.times[next] - track.times[key];
            let leaving = &track.values[(key * 3 + 2) * width..];
            let arriving = &track.values[next * 3 * width..];
            let t = amount;
            let rest = 1.0 - amount;
            for (i, out) in out.iter_mut().enumerate() {
                *out = rest * rest * ((1.0 + 2.0 * t) * from[i] + t * span * leaving[i])
                    + t * t * ((1.0 + 2.0 * rest) * to[i] - rest * span * arriving[i]);
            }
        }
    }
    if is_rotation {
        unit(out).write_to_slice(out);
    }
}

fn unit(rotation: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(rotation).normalize_or(Vec4::W))
}

/// The first of the pose's rows that a transform track writes.
pub(super) fn first_row(property: Property) -> Option<usize> {
    match property {
        Property::Translation => Some(TRANSLATION),
        Property::Rotation => Some(ROTATION),
        Property::Scale => Some(SCALE),
        Property::Weights { .. } => None,
    }
}

/// Overwrites the part of `pose` that a track drives.
pub(crate) fn apply(asset: &Asset, track: &Track, time: f32, pose: &mut Pose) {
    apply_in(asset, track, locate(&track.times, time), pose);
}

pub(super) fn apply_in(asset: &Asset, track: &Track, place: Place, pose: &mut Pose) {
    if let Property::Weights { first, count } = track.property {
        value_in(track, place, &mut pose.weights[asset.weight_range(track.node)][first..first + count]);
    } else if let Some(row) = first_row(track.property) {
        let value = &mut [0.0; 4][..track.property.width()];
        value_in(track, place, value);
        pose.write(track.node, row, value);
    }
}
