//! The pose in which a change of skin weights matters most. At rest it does not show at all.

use std::collections::HashMap;

use glam::Vec3;

use super::Versions;
use crate::asset::NodeId;
use crate::base::math::Bounds;
use crate::picture::view::Evidence;
use crate::picture::view::vertex::VertexId;
use crate::scene::{Frame, Moment, Scene};
use crate::tools::audit::Finding;
use crate::tools::audit::finding::length;

/// A weight that changes by less than this is as it was.
const SAME_WEIGHT: f32 = 0.01;
/// So many of the changed vertices are tried, at so many moments of each clip.
const TRIED_VERTICES: usize = 256;
const TRIED_MOMENTS: usize = 96;

/// A vertex of the old mesh, with how much weight each of its bones has gained.
struct Repainted {
    vertex: VertexId,
    gains: Vec<(NodeId, f32)>,
}

/// The finding at the moment of the old scene at which its mesh's new weights move a vertex furthest. `None` unless it is
/// of a mesh with other weights, which some clip that both scenes have shows.
pub(crate) fn in_telling_pose(scenes: Versions<&Scene>, finding: &Finding) -> Option<Finding> {
    let old = scenes.old;
    let repainted = (finding.code == "mesh-changed").then(|| repainted(scenes, &finding.subject))??;
    let tried: Vec<&Repainted> = repainted.iter().step_by(repainted.len() / TRIED_VERTICES + 1).collect();
    let mut worst = None;
    let mut farthest = 0.0;
    let mut frame = Frame::default();
    for id in old.clip_ids().filter(|&clip| scenes.new.clip_named(&old.clips[clip].name).is_ok()) {
        let clip = &old.clips[id];
        for step in (0..=clip.steps()).step_by(clip.steps() / TRIED_MOMENTS + 1) {
            old.evaluate_into(Moment::during(id, clip.time_at_step(step)), &mut frame);
            for change in &tried {
                let moved = change.movement(old, &frame).map_or(0.0, Vec3::length);
                if moved > farthest {
                    farthest = moved;
                    worst = Some((frame.moment, change.vertex));
                }
            }
        }
    }
    let (moment, vertex) = worst?;
    let told = Finding {
        message: format!("{}; that moves them by up to {}", finding.message, length(farthest)),
        evidence: Evidence::Vertices(repainted.iter().map(|change| change.vertex).collect()),
        ..finding.clone()
    };
    Some(told.at(old, moment, vertex.position(old, &old.evaluate(moment))?))
}

impl Repainted {
    fn movement(&self, scene: &Scene, frame: &Frame) -> Option<Vec3> {
        let asset = scene.asset();
        let VertexId { node, primitive, vertex } = self.vertex;
        let skin = asset.nodes[node].skin?;
        let point = asset.meshes[asset.nodes[node].mesh?].primitives[primitive].positions[vertex];
        let pull = |&(bone, gain): &(NodeId, f32)| {
            let joint = asset.skins[skin].joints.iter().position(|&joint| joint == bone)?;
            Some(frame.palette()[asset.palette_range(skin).start + joint].transform_point3(point) * gain)
        };
        self.gains.iter().map(pull).sum()
    }
}

/// Each vertex of a node's mesh, with its place in that mesh.
fn vertices(scene: &Scene, node: NodeId) -> impl Iterator<Item = (VertexId, Vec3)> + '_ {
    let asset = scene.asset();
    let primitives = asset.nodes[node].mesh.iter().flat_map(|&mesh| &asset.meshes[mesh].primitives);
    primitives.enumerate().flat_map(move |(primitive, part)| {
        part.positions.iter().enumerate().map(move |(vertex, &place)| (VertexId { node, primitive, vertex }, place))
    })
}

/// The vertices of a mesh that are where they were, and have other weights.
fn repainted(scenes: Versions<&Scene>, mesh: &str) -> Option<Vec<Repainted>> {
    let Versions { old, new } = scenes;
    let nodes = Versions { old: old.asset().find_node(mesh).ok()?, new: new.asset().find_node(mesh).ok()? };
    let grain = 1e-4 * Bounds::of(vertices(old, nodes.old).map(|(_, place)| place)).diagonal();
    let cell = |place: Vec3| (place / grain).round().to_array().map(|part| part as i32);
    let mut by_cell = HashMap::<_, Vec<VertexId>>::new();
    for (vertex, place) in vertices(new, nodes.new) {
        by_cell.entry(cell(place)).or_default().push(vertex);
    }
    let old_bones: Vec<Option<NodeId>> =
        new.asset().node_ids().map(|bone| old.asset().find_node(new.asset().label(bone)).ok()).collect();
    let gains = |vertex: VertexId, successor: VertexId| {
        let mut gains: Vec<(NodeId, f32)> =
            vertex.influences(old)?.into_iter().map(|(bone, weight)| (bone, -weight)).collect();
        for (bone, weight) in successor.influences(new)? {
            let bone = old_bones[bone]?;
            match gains.iter_mut().find(|(other, _)| *other == bone) {
                Some((_, gain)) => *gain += weight,
                None => gains.push((bone, weight)),
            }
        }
        Some(gains)
    };
    let size = |gains: &Vec<(NodeId, f32)>| gains.iter().map(|(_, gain)| gain.abs()).fold(0.0, f32::max);
    let change = |(vertex, place): (VertexId, Vec3)| {
        let successors = by_cell.get(&cell(place))?.iter().filter_map(|&successor| gains(vertex, successor));
        let gains = successors.min_by(|a, b| size(a).total_cmp(&size(b))).filter(|gains| size(gains) > SAME_WEIGHT)?;
        Some(Repainted { vertex, gains })
    };
    Some(vertices(old, nodes.old).filter_map(change).collect::<Vec<_>>()).filter(|changes| !changes.is_empty())
}
