//! BVH motion capture: a skeleton and one clip, converted to metres and +Y up.

mod motion;
mod space;
mod syntax;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use self::motion::Motion;
use self::space::Space;
use self::syntax::{Bvh, Joint, Quantity};
use crate::asset::{Clip, Interpolation, Node, NodeId, Parts, Property, Track};
use crate::base::diagnostic::{Result, Warnings, bail};
use crate::base::io::{paths, text};
use crate::base::math::Transform;

/// A frame time such as 0.008333 is a rounded 1/120. This is the share by which it may be off.
const ROUNDING: f64 = 1e-4;

/// BVH has no place for the name of its writer, so our exports are known by the decimals of their frame time.
pub(crate) const EXPORTED_DECIMALS: usize = 13;

pub(crate) fn is_exported(bytes: &[u8]) -> bool {
    let time = bytes.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(b"Frame Time: "));
    let decimals = time.and_then(|time| time.trim_ascii().split(|&byte| byte == b'.').nth(1));
    bytes.starts_with(b"HIERARCHY") && decimals.is_some_and(|decimals| decimals.len() == EXPORTED_DECIMALS)
}

pub(super) fn import(bytes: &[u8], path: &Path) -> Result<Parts> {
    let mut warnings = Warnings::default();
    let bvh = Bvh::parse(&text::decode(bytes), &mut warnings)?;
    let motion = Motion::new(&bvh);
    let space = if is_exported(bytes) { Space::of_export(&motion) } else { Space::of(&motion) };
    let fps = frame_rate(bvh.frame_time);
    let mut clips = Vec::new();
    if bvh.frames > 0 {
        clips.push(Arc::new(clip(paths::stem(path), &motion, &space, fps)?));
    }
    Ok(Parts {
        nodes: bvh.joints.iter().map(|joint| node(joint, &space)).collect(),
        clips,
        declared_fps: Some(fps).filter(|fps| (0.1..=10_000.0).contains(fps)),
        has_unknown_floor: true,
        warnings: warnings.into_vec(),
        sources: vec![path.to_owned()],
        ..Parts::default()
    })
}

fn frame_rate(frame_time: f64) -> f64 {
    let exact = frame_time.recip();
    if (exact.round() / exact - 1.0).abs() < ROUNDING { exact.round() } else { exact }
}

fn node(joint: &Joint, space: &Space) -> Node {
    let mut translation = space.rest_turn * joint.offset * space.unit;
    // Most files have the hips at the origin until the motion places them.
    if joint.parent.is_none() && joint.has(Quantity::Position) {
        translation.y += space.sunk_by;
    }
    let rest = Transform { translation, ..Transform::IDENTITY };
    Node { joint: true, ..Node::new(joint.name.clone(), joint.parent, rest) }
}

fn clip(name: String, motion: &Motion, space: &Space, fps: f64) -> Result<Clip> {
    let frames = motion.bvh.frames;
    let times: Arc<[f32]> = (0..frames).map(|frame| (frame as f64 / fps) as f32).collect();
    let mut tracks = Vec::new();
    for (node, joint) in NodeId::enumerate(&motion.bvh.joints) {
        let properties = keyed_properties(joint, space);
        if properties.is_empty() {
            continue;
        }
        let keys: Vec<Transform> =
            (0..frames).map(|frame| converted(motion.local(joint, frame), joint, space)).collect();
        if !keys.iter().all(|key| key.is_finite()) {
            bail!("joint `{}` has a position that is too large", joint.name);
        }
        for property in properties {
            let values = match property {
                Property::Translation => keys.iter().flat_map(|key| key.translation.to_array()).collect(),
                Property::Rotation => rotations(&keys),
                _ => keys.iter().flat_map(|key| key.scale.to_array()).collect(),
            };
            tracks.push(Track { node, property, interpolation: Interpolation::Linear, times: times.clone(), values });
        }
    }
    Ok(Clip { name, start: 0.0, duration: (frames - 1) as f64 / fps, tracks })
}

fn keyed_properties(joint: &Joint, space: &Space) -> Vec<Property> {
    let is_turned_root = joint.parent.is_none() && space.motion_turn != space.rest_turn;
    let mut properties = Vec::new();
    if joint.has(Quantity::Position) || is_turned_root {
        properties.push(Property::Translation);
    }
    if joint.has(Quantity::Rotation) || is_turned_root {
        properties.push(Property::Rotation);
    }
    if joint.has(Quantity::Scale) {
        properties.push(Property::Scale);
    }
    properties
}

/// A local transform in the converted axes. A root's leads into the motion's world; all others stay in the offsets'.
fn converted(local: Transform, joint: &Joint, space: &Space) -> Transform {
    let turn = if joint.parent.is_none() { space.motion_turn } else { space.rest_turn };
    let scale_along = |axis: Vec3| (space.rest_turn.inverse() * axis).abs().round().dot(local.scale);
    Transform {
        translation: turn * local.translation * space.unit,
        rotation: (turn * local.rotation * space.rest_turn.inverse()).normalize(),
        scale: Vec3::AXES.map(scale_along).into(),
    }
}

/// Each with the sign that is nearer to the key before, which players that mix them plainly need.
fn rotations(keys: &[Transform]) -> Arc<[f32]> {
    let mut values = Vec::with_capacity(4 * keys.len());
    let mut previous = glam::Quat::IDENTITY;
    for key in keys {
        previous = if key.rotation.dot(previous) < 0.0 { -key.rotation } else { key.rotation };
        values.extend(previous.to_array());
    }
    values.into()
}
