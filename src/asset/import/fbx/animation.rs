//! FBX takes, baked to linear keys on the file's frames.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::mesh::blend_channels;
use super::values::{allocator, failure, id_of, node_id, quat, vec3};
use crate::asset::{Clip, Interpolation, NodeId, Property, Track};
use crate::base::diagnostic::{Result, WarningCode, Warnings};
use crate::base::limits;

/// ufbx's default halves the rate until a curve segment has 32 samples, which flattens slow moves.
const MOST_SAMPLES_A_SEGMENT: usize = 1024;
/// How many of the latest tracks are searched for a list of times that a new one can share.
const TRACKS_SEARCHED: usize = 8;

/// A morph weight that a blend channel drives.
struct MorphWeight {
    node: NodeId,
    channel: usize,
}

/// By the blend channel's element id.
type MorphWeights = HashMap<u32, Vec<MorphWeight>>;

pub(super) fn read(scene: &ufbx::Scene, warnings: &mut Warnings) -> Result<Vec<Arc<Clip>>> {
    limits::CLIPS.check(scene.anim_stacks.len())?;
    let mut morphs = MorphWeights::new();
    for holder in &scene.nodes {
        let Some((node, mesh)) = id_of(holder).zip(holder.mesh.as_deref()) else { continue };
        for (channel, source) in blend_channels(mesh).enumerate() {
            morphs.entry(source.element.element_id).or_default().push(MorphWeight { node, channel });
        }
    }
    scene.anim_stacks.iter().map(|stack| take(scene, stack, &morphs, warnings).map(Arc::new)).collect()
}

fn take(scene: &ufbx::Scene, stack: &ufbx::AnimStack, morphs: &MorphWeights, warnings: &mut Warnings) -> Result<Clip> {
    let name = stack.element.name.to_string();
    let memory = limits::DECODED_BYTES.most as usize;
    let options = ufbx::BakeOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        resample_rate: scene.settings.frames_per_second.clamp(1.0, 240.0),
        max_keyframe_segments: MOST_SAMPLES_A_SEGMENT,
        ..Default::default()
    };
    let baked =
        ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| failure(&format!("take `{name}`"), &error))?;
    let played = baked.playback_time_begin..baked.playback_time_end;
    // An open-ended take has the largest time that FBX can hold.
    let is_usable = !played.is_empty() && played.end - played.start < limits::SECONDS.most as f64;
    let range = if is_usable { played } else { keyed_range(stack).unwrap_or_default() };

    let clip = Clip { name, start: range.start, duration: range.end - range.start, tracks: Vec::new() };
    let mut take = Take { clip, warnings };
    let vector = |key: &ufbx::BakedVec3| (key.time, vec3(key.value).to_array());
    let rotation = |key: &ufbx::BakedQuat| (key.time, quat(key.value).to_array());
    let share = |key: &ufbx::BakedVec3| (key.time, [key.value.x as f32 / 100.0]);
    for keys in &baked.nodes {
        let Some(node) = node_id(keys.typed_id) else { continue };
        take.add(node, Property::Translation, keys.translation_keys.iter().map(vector));
        take.add(node, Property::Rotation, keys.rotation_keys.iter().map(rotation));
        take.add(node, Property::Scale, keys.scale_keys.iter().map(vector));
    }
    for element in &baked.elements {
        let Some(percent) = element.props.iter().find(|prop| &*prop.name == "DeformPercent") else { continue };
        for weight in morphs.get(&element.element_id).into_iter().flatten() {
            let property = Property::Weights { first: weight.channel, count: 1 };
            take.add(weight.node, property, percent.keys.iter().map(share));
        }
    }
    Ok(take.clip)
}

/// From a take's first key to its last.
fn keyed_range(stack: &ufbx::AnimStack) -> Option<Range<f64>> {
    let values = stack.layers.iter().flat_map(|layer| layer.anim_values.iter());
    let curves = values.flat_map(|value| value.curves.iter().flatten()).filter(|curve| !curve.keyframes.is_empty());
    curves.map(|curve| curve.min_time..curve.max_time).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

struct Take<'a> {
    clip: Clip,
    warnings: &'a mut Warnings,
}

impl Take<'_> {
    /// Adds a track from keys that are a time on the file's timeline and a value.
    fn add<const N: usize>(&mut self, node: NodeId, property: Property, keys: impl Iterator<Item = (f64, [f32; N])>) {
        let mut times = Vec::new();
        let mut values = Vec::new();
        for (time, value) in keys {
            times.push((time - self.clip.start) as f32);
            values.extend(value);
        }
        if times.is_empty() {
            return;
        }
        if !times.is_sorted() || !times.iter().chain(&values).all(|number| number.is_finite()) {
            let message = format!("take `{}`: a curve with invalid keys is ignored", self.clip.name);
            self.warnings.add(WarningCode::RepairedData, message);
            return;
        }
        let tracks = &mut self.clip.tracks;
        let alike = tracks.iter().rev().take(TRACKS_SEARCHED).find(|track| *track.times == *times);
        let times = alike.map_or_else(|| times.into(), |track| track.times.clone());
        tracks.push(Track { node, property, interpolation: Interpolation::Linear, times, values: values.into() });
    }
}
