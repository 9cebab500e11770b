//! From a scene and its takes to an [`Assembly`].

use indexmap::IndexSet;
use rayon::prelude::*;

use super::assembly::{Animation, Assembly, Part};
use super::bake::Baker;
use super::graph::Graph;
use super::numbering::Numbering;
use super::{Take, events};
use crate::anim::frame_rate::RateSource;
use crate::asset::{NodeId, Provenance};
use crate::base::diagnostic::{Result, WarningCode, Warnings, bail};
use crate::base::io::paths;
use crate::scene::Scene;

/// Bakes the takes, and warns of sockets that their keys miss.
pub(super) fn assemble<'a>(scene: &'a Scene, takes: &[Take], warnings: &mut Warnings) -> Result<Assembly<'a>> {
    if scene.asset().nodes.is_empty() {
        bail!("it has no nodes, so there is nothing to export");
    }
    let graph = Graph::new(scene, takes);
    let numbering = Numbering::new(scene, &graph);
    let bake = |take: &Take| Baker::new(take.scene(scene), &graph, &numbering).bake(take);
    let mut baked = takes.par_iter().map(bake).collect::<Result<Vec<_>>>()?;
    Baker::new(scene, &graph, &numbering).settle(&mut baked);
    let mut strayed = graph.strayed.clone();
    strayed.extend(baked.iter().flat_map(|baked| &baked.strayed));
    for socket in strayed {
        let message = format!(
            "socket `{}` is not exact where its bone is scaled to nothing, or stretched by several bones",
            scene.sockets[socket].name
        );
        warnings.add(WarningCode::LossyExport, message);
    }

    let mut animations = Vec::new();
    for (take, baked) in takes.iter().zip(baked) {
        animations.push(Animation {
            name: take.name.clone(),
            duration: baked.duration,
            fps: scene.clips[take.moment.clip.unwrap_or_default()].fps,
            tracks: baked.tracks,
            is_difference: false,
            extras: events::extras(take.scene(scene), take),
        });
    }
    let mut parts = Vec::new();
    for shape in &graph.shapes {
        // The graph has put that joint last.
        let rigid_joint = graph.nodes[shape.node].skin.map(|skin| (graph.skins[skin].joints.len() - 1) as u16);
        parts.push(Part { node: shape.node, asset: shape.asset, mesh: shape.mesh, rigid_joint });
    }
    let is_kept: Vec<bool> = NodeId::all(&graph.nodes).map(|node| numbering.keeps(node)).collect();
    let rate = scene.frame_rate;
    let mut assembly = Assembly {
        nodes: graph.nodes,
        character_nodes: scene.asset().nodes.len(),
        skins: graph.skins,
        parts,
        animations,
        provenance: provenance(scene),
        size: scene.model().bounds().transformed(scene.placement).diagonal().max(1e-6),
        fps: rate.fps,
        slack: Vec::new(),
        is_one_rate: rate.source != RateSource::Assumed && scene.clips.iter().all(|clip| clip.fps == rate.fps),
    };
    assembly.keep_only(&is_kept);
    if let Some(node) = assembly.nodes.iter().find(|node| !node.rest.is_finite()) {
        bail!("node `{}` is scaled or moved beyond what numbers can hold", node.name);
    }
    for animation in &assembly.animations {
        if !animation.tracks.iter().flat_map(|track| track.values.iter()).all(|value| value.is_finite()) {
            bail!("clip `{}`: a value is beyond what numbers can hold", animation.name);
        }
    }
    Ok(assembly)
}

/// The character's, with the notices of its props and of the files that its clips come from.
fn provenance(scene: &Scene) -> Provenance {
    let added = scene.clips.iter().filter_map(|clip| clip.origin.added_file()).map(|file| file.source.asset());
    let assets = scene.models().map(|model| &model.asset).chain(added);
    let notices: IndexSet<&String> = assets.flat_map(|asset| &asset.provenance.notices).collect();
    Provenance { notices: notices.into_iter().cloned().collect(), ..scene.asset().provenance.clone() }
}

/// Warns of what the models' files have and no export holds.
pub(super) fn warn_of_unread(scene: &Scene, warnings: &mut Warnings) {
    for model in scene.models() {
        let lost = &model.asset.provenance.unread;
        if !lost.is_empty() {
            let message = format!("`{}` has what is not exported: {}", paths::stem(&model.path), lost.join(", "));
            warnings.add(WarningCode::LossyExport, message);
        }
    }
}
