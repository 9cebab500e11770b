//! Carrying a clip's own keys over, with as little change as glTF allows.

use std::sync::Arc;

use glam::{Quat, Vec4};

use crate::anim::sample::value_at;
use crate::asset::{Interpolation, NodeId, Property, Track};
use crate::base::math::angle_between;
use crate::scene::SAME_TIME;

/// Up to this many radians between keys, blending quaternions by their parts stays within 0.001 radians of the arc.
pub(super) const WIDEST_TURN: f32 = 0.6;

/// The part of a track that lies in a clip which starts at `offset`, with keys added where an end falls between two.
/// `None` if that cannot be said with the track's own kind of keys.
pub(super) fn window(track: &Track, offset: f64, duration: f64) -> Option<Track> {
    let end = duration as f32;
    let width = track.property.width();
    let is_cubic = track.interpolation == Interpolation::Cubic;
    let per_key = track.values.len() / track.times.len();
    let mut times = Vec::new();
    let mut values = Vec::new();
    let mut cut = [false; 2];
    for (&time, value) in track.times.iter().zip(track.values.chunks(per_key)) {
        match (f64::from(time) - offset) as f32 {
            time if time < -SAME_TIME => cut[0] = true,
            time if time > end + SAME_TIME => cut[1] = true,
            time => {
                times.push(if time < SAME_TIME { 0.0 } else { time.min(end) });
                values.extend(value);
            }
        }
    }
    for (is_cut, at) in cut.into_iter().zip([0.0, end]) {
        let place = times.partition_point(|&time| time < at - SAME_TIME);
        if is_cut && times.get(place).is_none_or(|&time| time > at + SAME_TIME) {
            if is_cubic {
                return None;
            }
            let mut value = vec![0.0; width];
            value_at(track, (offset + f64::from(at)) as f32, &mut value);
            times.insert(place, at);
            values.splice(place * width..place * width, value);
        }
    }
    if track.property == Property::Rotation {
        for key in values.chunks_mut(per_key) {
            let rotation = &mut key[if is_cubic { 4..8 } else { 0..4 }];
            match Vec4::from_slice(rotation) {
                stored if (stored.length() - 1.0).abs() < 1e-4 => {}
                _ if is_cubic => return None,
                stored => stored.normalize_or(Vec4::W).write_to_slice(rotation),
            }
        }
    }
    let is_valid = times.is_sorted_by(|a, b| a < b) && times.len() > usize::from(is_cubic);
    is_valid.then(|| Track { times: times.into(), values: values.into(), ..track.clone() })
}

/// Whether a track shows other frames in a player that drops tangents and blends quaternions by their parts.
pub(super) fn is_sparse(track: &Track, fps: f64) -> bool {
    let skips_frames = |&key: &usize| f64::from(track.times[key] - track.times[key - 1]) * fps > 1.5;
    let mut gaps = (1..track.times.len()).filter(skips_frames);
    let rotation = |key: usize| Quat::from_slice(track.value(key));
    match (track.interpolation, track.property) {
        (Interpolation::Cubic, _) => gaps.next().is_some(),
        (Interpolation::Linear, Property::Rotation) => {
            gaps.any(|key| angle_between(rotation(key - 1), rotation(key)) > WIDEST_TURN)
        }
        _ => false,
    }
}

/// Adds a key that holds the track's last value until `end`.
pub(super) fn hold_until(track: &mut Track, end: f32) {
    let last = track.value(track.times.len() - 1).to_vec();
    let mut values = track.values.to_vec();
    if track.interpolation == Interpolation::Cubic {
        let flat = vec![0.0; last.len()];
        values.truncate(values.len() - last.len());
        values.extend([&flat[..], &flat, &last, &flat].concat());
    } else {
        values.extend(last);
    }
    track.values = values.into();
    track.times = track.times.iter().copied().chain([end]).collect();
}

/// A track of one key.
pub(super) fn still(node: NodeId, property: Property, value: &[f32]) -> Track {
    Track { node, property, interpolation: Interpolation::Linear, times: [0.0].into(), values: value.into() }
}

/// Whether a track can leave the straight lines between its keys.
pub(super) fn is_curved(track: &Track) -> bool {
    track.interpolation == Interpolation::Cubic && track.times.len() > 1
}

/// The track's values at other times. Steps stay steps.
pub(super) fn sampled(track: &Track, times: Arc<[f32]>) -> Track {
    let width = track.property.width();
    let is_stepped = track.interpolation == Interpolation::Step;
    let mut values = vec![0.0; times.len() * width];
    for (&time, value) in times.iter().zip(values.chunks_mut(width)) {
        // A step that rounding has put just after its frame must not wait for the next.
        value_at(track, if is_stepped { time + SAME_TIME } else { time }, value);
    }
    let interpolation = if is_stepped { Interpolation::Step } else { Interpolation::Linear };
    let mut sampled = Track { interpolation, times, values: values.into(), ..*track };
    align_rotations(&mut sampled);
    sampled
}

/// Gives each key of a rotation the sign that is nearer to the key before, for players that blend by parts.
pub(super) fn align_rotations(track: &mut Track) {
    if track.property != Property::Rotation || track.interpolation != Interpolation::Linear {
        return;
    }
    let mut previous = Vec4::ZERO;
    let mut aligned = |key: &[f32]| {
        let key = Vec4::from_slice(key);
        previous = if key.dot(previous) < 0.0 { -key } else { key };
        previous.to_array()
    };
    track.values = track.values.chunks(4).flat_map(&mut aligned).collect();
}

/// Changes each value of a track, and each tangent in the same way, so `change` has to be linear.
pub(super) fn change_values(track: &mut Track, change: impl Fn(&mut [f32])) {
    let mut values = track.values.to_vec();
    for value in values.chunks_mut(track.property.width()) {
        change(value);
    }
    track.values = values.into();
}
