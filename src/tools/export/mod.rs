//! Taking a scene into a game: one GLB with everything baked in, or each prop's offset in an engine's terms.

mod bake;
mod bone_names;
mod container;
mod engine;
mod engine_text;
mod events;
mod graph;
mod hold;
mod keys;
mod material;
mod mesh;
mod numbering;
mod sights;
mod snippets;
mod takes;

use std::path::Path;

use gltf::json::accessor::Type;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, animation};
use rayon::prelude::*;
use serde_json::json;

use self::bake::Baker;
use self::container::{EXPORT, Glb, Usage, extras};
pub(crate) use self::engine::Engine;
pub(crate) use self::engine_text::{engine_text, engine_text_at};
use self::graph::Graph;
use self::numbering::Numbering;
pub(crate) use self::sights::sights_text;
pub(crate) use self::takes::{Request, Take, exported_name, is_exported_as_loop};
use crate::anim::frame_rate::RateSource;

use crate::asset::{Interpolation, NodeId, Property, Track};
use crate::base::diagnostic::{Error, Result, Warning, WarningCode, Warnings, bail, listing};

use crate::asset::import;
use crate::base::io::paths;
use crate::base::limits;
use crate::base::math::Transform;
use crate::scene::Scene;

/// Writes the scene with the clips that it chooses to a GLB, and says what could not be carried exactly.
pub(crate) fn write_glb(scene: &Scene, path: &Path, with_mirrored: bool) -> Result<Vec<Warning>> {
    write_takes(scene, path, &Request { with_mirrored, ..Request::default() }.takes(scene)?)
}

/// As [`write_glb`], with these animations.
pub(crate) fn write_takes(scene: &Scene, path: &Path, takes: &[Take]) -> Result<Vec<Warning>> {
    let guard = scene.guard();
    guard.check(path, EXPORT)?;
    if paths::extension(path) != "glb" {
        return Err(Error::new("an export is a GLB file").in_file(path).with_hint("end its name with .glb"));
    }
    limits::CLIPS.check(takes.len()).map_err(|error| unreadable(&error, path))?;
    let mut warnings = Warnings::default();
    let bytes = build(scene, takes, &mut warnings).map_err(|error| error.in_file(&scene.model().path))?;
    // Baking adds nodes and keys, so the result may be over any of the limits that its inputs were under.
    let read_again = limits::FILE_BYTES.check(bytes.len()).and_then(|()| import::from_bytes(&bytes, path));
    read_again.map_err(|error| unreadable(&error, path))?;
    guard.write(path, EXPORT, &bytes)?;
    Ok(warnings.into_vec())
}

fn unreadable(error: &Error, path: &Path) -> Error {
    Error::new(format!("is not written, since it could not be read again: {}", error.message()))
        .in_file(path)
        .with_hint("export fewer clips at a time, with `--only`")
}

fn build(scene: &Scene, takes: &[Take], warnings: &mut Warnings) -> Result<Vec<u8>> {
    if scene.asset().nodes.is_empty() {
        bail!("it has no nodes, so there is nothing to export");
    }
    let graph = Graph::new(scene, takes);
    let numbering = Numbering::new(scene, &graph);
    let baker = Baker::new(scene, &graph, &numbering);
    let mut baked = takes.par_iter().map(|take| baker.bake(take)).collect::<Result<Vec<_>>>()?;
    baker.settle(&mut baked);

    let mut glb = Glb::default();
    let rate = scene.frame_rate;
    let is_shared = scene.clips.iter().all(|clip| clip.fps == rate.fps);
    if is_shared && rate.source != RateSource::Assumed {
        // Keys between frames would hide the rate.
        glb.root.asset.extras = extras(&json!({ "fps": rate.fps }));
    }
    glb.root.nodes = node_list(&graph, &numbering)?;
    mesh::write(&graph, &numbering, &mut glb, warnings)?;
    let roots = NodeId::all(&graph.nodes).filter(|&node| graph.nodes[node].parent.is_none());
    let nodes = roots.filter_map(|root| numbering.of(root)).collect();
    glb.root.scene = Some(glb.root.push(json::Scene { nodes, name: None, extensions: None, extras: None }));
    let mut strayed = graph.strayed.clone();
    for (take, baked) in takes.iter().zip(&baked) {
        let mut written = animation(&take.name, &baked.tracks, &numbering, &mut glb)?;
        written.extras = extras(&events::extras(scene, take));
        glb.root.push(written);
        strayed.extend(&baked.strayed);
    }
    for socket in strayed {
        let message = format!(
            "socket `{}` is not exact where its bone is scaled to nothing, or stretched by several bones",
            scene.sockets[socket].name
        );
        warnings.add(WarningCode::LossyExport, message);
    }
    let sparse: Vec<_> =
        takes.iter().zip(&baked).filter(|(_, baked)| baked.is_sparse).map(|(take, _)| &take.name).collect();
    if !sparse.is_empty() {
        let message = format!(
            "Blender strays between the cubic keys or wide turns of {}; `export --resample` keys them on each frame",
            listing(sparse, 3)
        );
        warnings.add(WarningCode::LossyExport, message);
    }
    glb.finish()
}

fn node_list(graph: &Graph, numbering: &Numbering) -> Result<Vec<json::Node>> {
    let mut list = Vec::new();
    let mut children = vec![Vec::new(); graph.nodes.len()];
    for (index, node) in NodeId::enumerate(&graph.nodes) {
        if let Some(parent) = node.parent {
            children[parent].extend(numbering.of(index));
        }
    }
    for ((index, node), children) in NodeId::enumerate(&graph.nodes).zip(children) {
        if numbering.of(index).is_none() {
            continue;
        }
        if !node.rest.is_finite() {
            bail!("node `{}` is scaled or moved beyond what numbers can hold", node.name);
        }
        let Transform { translation, rotation, scale } = node.rest;
        let plain = Transform::IDENTITY;
        let unit = json::scene::UnitQuaternion(rotation.to_array().map(|part| part.clamp(-1.0, 1.0)));
        list.push(json::Node {
            name: (!node.name.is_empty()).then(|| node.name.clone()),
            translation: (translation != plain.translation).then_some(translation.to_array()),
            rotation: (rotation != plain.rotation).then_some(unit),
            scale: (scale != plain.scale).then_some(scale.to_array()),
            children: (!children.is_empty()).then_some(children),
            ..json::Node::default()
        });
    }
    Ok(list)
}

fn animation(name: &str, tracks: &[Track], numbering: &Numbering, glb: &mut Glb) -> Result<json::Animation> {
    let mut channels = Vec::new();
    let mut samplers = Vec::new();
    for track in tracks {
        let Some(node) = numbering.of(track.node) else { continue };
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
        let about = |error: Error| error.about(format!("clip `{name}`"));
        let input = glb.floats(&track.times, Type::Scalar, Usage::Times).map_err(about)?;
        let output = glb.floats(&track.values, element, Usage::Data).map_err(about)?;
        let sampler = animation::Sampler { input, output, interpolation, extensions: None, extras: None };
        let sampler = Index::push(&mut samplers, sampler);
        let target = animation::Target { node, path: Valid(path), extensions: None, extras: None };
        channels.push(animation::Channel { sampler, target, extensions: None, extras: None });
    }
    Ok(json::Animation { name: Some(name.to_owned()), channels, samplers, extensions: None, extras: None })
}
