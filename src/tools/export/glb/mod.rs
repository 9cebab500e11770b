//! An assembly as one GLB that requires no extension.

mod container;
mod material;
mod mesh;

use gltf::json::accessor::Type;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, animation};
use serde_json::Value;

pub(super) use self::container::EXPORT;
use self::container::{Glb, Usage, extras, node_index};
use super::assembly::{Animation, Assembly};
use super::keys::{hold_until, is_sparse, still};
use crate::asset::import::level_of_detail;
use crate::asset::{Interpolation, NodeId, Property, Track};
use crate::base::diagnostic::{Error, Result, WarningCode, Warnings, listing};
use crate::base::math::Transform;

/// Says in glTF's way what it has no word for.
pub(super) fn prepare(assembly: &mut Assembly) {
    assembly.bind_loose_joints();
    // Engines know the levels of an FBX's group by their names.
    for (group, levels) in NodeId::enumerate(&assembly.children()) {
        let is_group = assembly.nodes[group].kept.as_ref().is_some_and(|kept| kept.levels.is_some());
        if is_group && !levels.iter().all(|&level| level_of_detail(&assembly.nodes[level].name).is_some()) {
            for (number, &level) in levels.iter().enumerate() {
                assembly.nodes[level].name = format!("{}_LOD{number}", assembly.nodes[group].name);
            }
        }
    }
}

/// `animations` are some of the assembly's.
pub(super) fn write(assembly: &Assembly, animations: &[Animation], warnings: &mut Warnings) -> Result<Vec<u8>> {
    let mut glb = Glb::default();
    let mut details = assembly.provenance.details.clone();
    if assembly.is_one_rate {
        // Keys between frames would hide the rate.
        details.insert("fps".into(), assembly.fps.into());
    }
    glb.root.asset.extras = if details.is_empty() { None } else { extras(&Value::Object(details)) };
    glb.root.asset.copyright = Some(assembly.provenance.notices.join("\n")).filter(|notices| !notices.is_empty());
    glb.root.nodes = node_list(assembly);
    mesh::write(assembly, &mut glb, warnings)?;
    let nodes = assembly.node_ids().filter(|&node| assembly.nodes[node].parent.is_none()).map(node_index).collect();
    glb.root.scene = Some(glb.root.push(json::Scene { nodes, name: None, extensions: None, extras: None }));
    for source in animations {
        let written = animation(source, &lasting(assembly, source), &mut glb)?;
        glb.root.push(written);
    }
    let has_sparse_keys = |source: &&Animation| source.tracks.iter().any(|track| is_sparse(track, source.fps));
    let sparse: Vec<_> = animations.iter().filter(has_sparse_keys).map(|source| &source.name).collect();
    if !sparse.is_empty() {
        let message = format!(
            "Blender strays between the cubic keys or wide turns of {}; `export --resample` keys them on each frame",
            listing(sparse, 3)
        );
        warnings.add(WarningCode::LossyExport, message);
    }
    glb.finish()
}

fn node_list(assembly: &Assembly) -> Vec<json::Node> {
    let mut list = Vec::new();
    for (node, children) in assembly.nodes.iter().zip(assembly.children()) {
        let Transform { translation, rotation, scale } = node.rest;
        let plain = Transform::IDENTITY;
        let unit = json::scene::UnitQuaternion(rotation.to_array().map(|part| part.clamp(-1.0, 1.0)));
        list.push(json::Node {
            name: (!node.name.is_empty()).then(|| node.name.clone()),
            translation: (translation != plain.translation).then_some(translation.to_array()),
            rotation: (rotation != plain.rotation).then_some(unit),
            scale: (scale != plain.scale).then_some(scale.to_array()),
            children: (!children.is_empty()).then(|| children.into_iter().map(node_index).collect()),
            extras: node.kept.as_ref().and_then(|kept| extras(kept.extras.as_ref()?)),
            ..json::Node::default()
        });
    }
    list
}

/// An animation's tracks, with a key at its end. A glTF clip lasts only until its last key.
fn lasting(assembly: &Assembly, source: &Animation) -> Vec<Track> {
    let mut tracks = source.tracks.clone();
    if tracks.is_empty() {
        let first = NodeId::new(0);
        let mut value = assembly.rest_value(first, Property::Translation);
        if source.is_difference {
            value.fill(0.0);
        }
        tracks.push(still(first, Property::Translation, &value));
    }
    let end = source.duration as f32;
    if tracks.iter().all(|track| track.times[track.times.len() - 1] < end)
        && let Some(track) = tracks.iter_mut().min_by_key(|track| track.times.len())
    {
        hold_until(track, end);
    }
    tracks
}

fn animation(source: &Animation, tracks: &[Track], glb: &mut Glb) -> Result<json::Animation> {
    let mut channels = Vec::new();
    let mut samplers = Vec::new();
    for track in tracks {
        let (path, element) = match track.property {
            Property::Translation => (animation::Property::Translation, Type::Vec3),
            Property::Rotation => (animation::Property::Rotation, Type::Vec4),
            Property::Scale => (animation::Property::Scale, Type::Vec3),
            Property::Weights { .. } => (animation::Property::MorphTargetWeights, Type::Scalar),
        };
        let interpolation = Valid(match track.interpolation {
            Interpolation::Step => animation::Interpolation::Step,
            Interpolation::Linear => animation::Interpolation::Linear,
            Interpolation::Cubic => animation::Interpolation::CubicSpline,
        });
        let about = |error: Error| error.about(format!("clip `{}`", source.name));
        let input = glb.floats(&track.times, Type::Scalar, Usage::Times).map_err(about)?;
        let output = glb.floats(&track.values, element, Usage::Data).map_err(about)?;
        let sampler = animation::Sampler { input, output, interpolation, extensions: None, extras: None };
        let sampler = Index::push(&mut samplers, sampler);
        let node = node_index(track.node);
        let target = animation::Target { node, path: Valid(path), extensions: None, extras: None };
        channels.push(animation::Channel { sampler, target, extensions: None, extras: None });
    }
    let name = Some(source.name.clone());
    Ok(json::Animation { name, channels, samplers, extensions: None, extras: extras(&source.extras) })
}
