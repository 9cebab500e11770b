//! Carrying a clip's own keys over, with as little change as glTF allows.

use glam::{Quat, Vec4};

use crate::anim::sample::value_at;
use crate::asset::{Interpolation, Property, Track};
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
