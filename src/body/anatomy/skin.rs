//! Which bone each vertex belongs to.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use crate::anim::compose::World;
use crate::anim::{Pose, skinning};
use crate::asset::{Asset, NodeId};

/// A model without joints is a rig of groups if its meshes hang from at least this many bare nodes.
const LEAST_GROUPS: usize = 4;

/// For each vertex, the bone with the most weight on it, or the bone that carries its rigid mesh.
#[derive(Debug)]
pub(crate) struct VertexBones {
    /// By mesh node, primitive and vertex.
    meshes: BTreeMap<NodeId, Vec<Vec<NodeId>>>,
    /// For each node, whether it is the bone of a skinned vertex.
    is_skinned: Vec<bool>,
    /// For each node, whether any vertex follows it at all.
    pub is_weighted: Vec<bool>,
    /// For each node, whether it could be a joint of the body.
    pub(super) is_bone: Vec<bool>,
    /// Whether the model is a rig of groups.
    pub(super) is_of_groups: bool,
}

/// The parts of a rig of groups. Empty for any other model.
///
/// Such a rig, as Blockbench makes them, turns its groups. A part in a group may have its origin anywhere.
fn grouped_parts(asset: &Asset) -> Vec<NodeId> {
    if asset.nodes.iter().any(|node| node.joint) {
        return Vec::new();
    }
    let mut is_keyed = vec![false; asset.nodes.len()];
    for track in asset.clips.iter().flat_map(|clip| &clip.tracks) {
        is_keyed[track.node] = is_keyed[track.node] || !track.is_constant();
    }
    let group_of = |node: NodeId| {
        let is_part = asset.children[node].is_empty() && !is_keyed[node];
        asset.nodes[node].parent.filter(|&parent| is_part && asset.nodes[parent].mesh.is_none())
    };
    let (parts, groups): (Vec<NodeId>, BTreeSet<NodeId>) =
        asset.mesh_nodes().filter_map(|(node, _)| Some((node, group_of(node)?))).unzip();
    if groups.len() >= LEAST_GROUPS { parts } else { Vec::new() }
}

impl VertexBones {
    pub(super) fn new(asset: &Asset) -> Self {
        let parts = grouped_parts(asset);
        let mut is_bone = asset.bones();
        for &part in &parts {
            is_bone[part] = false;
        }
        let mut nearest_bone: Vec<NodeId> = asset.node_ids().collect();
        for &node in &asset.order {
            if let Some(parent) = asset.nodes[node].parent
                && (!is_bone[node] || asset.nodes[node].helper)
                && is_bone[nearest_bone[parent]]
            {
                nearest_bone[node] = nearest_bone[parent];
            }
        }

        let mut meshes = BTreeMap::new();
        let mut is_skinned = vec![false; asset.nodes.len()];
        let mut is_weighted = vec![false; asset.nodes.len()];
        for (node, mesh) in asset.mesh_nodes() {
            let mut primitives = Vec::new();
            for primitive in &mesh.primitives {
                let mut bones = vec![nearest_bone[node]; primitive.positions.len()];
                if let (Some(skin), Some(influences)) = (asset.nodes[node].skin, &primitive.influences) {
                    for (vertex, bone) in bones.iter_mut().enumerate() {
                        if let Some((joint, _)) = influences.of(vertex).next() {
                            *bone = nearest_bone[asset.skins[skin].joints[joint]];
                            is_skinned[*bone] = true;
                        }
                        for (joint, _) in influences.of(vertex) {
                            is_weighted[nearest_bone[asset.skins[skin].joints[joint]]] = true;
                        }
                    }
                } else {
                    is_weighted[nearest_bone[node]] = true;
                }
                primitives.push(bones);
            }
            meshes.insert(node, primitives);
        }
        Self { meshes, is_skinned, is_weighted, is_bone, is_of_groups: !parts.is_empty() }
    }

    /// The bone of each vertex of a primitive. Empty for a mesh that the file does not show.
    pub fn of(&self, mesh_node: NodeId, primitive: usize) -> &[NodeId] {
        self.meshes.get(&mesh_node).map_or(&[], |primitives| &primitives[primitive])
    }

    /// Whether any of a mesh's vertices belongs to a bone that passes a test.
    pub fn any(&self, mesh_node: NodeId, test: impl Fn(NodeId) -> bool) -> bool {
        let primitives = self.meshes.get(&mesh_node).into_iter().flatten();
        primitives.flat_map(|bones| bones.chunk_by(|a, b| a == b)).any(|run| test(run[0]))
    }

    pub(super) fn drop_meshes(&mut self) {
        self.meshes.clear();
    }

    pub(super) fn is_skinned(&self, bone: NodeId) -> bool {
        self.is_skinned[bone]
    }

    /// For each bone, where a pose puts its vertices.
    pub(super) fn points(&self, asset: &Asset, pose: &Pose, world: &World) -> Vec<Vec<Vec3>> {
        let mut points = vec![Vec::new(); asset.nodes.len()];
        for (&node, primitives) in &self.meshes {
            for (primitive, bones) in primitives.iter().enumerate() {
                let positions = skinning::positions(asset, pose, world, node, primitive);
                for (&bone, position) in bones.iter().zip(positions) {
                    if position.is_finite() {
                        points[bone].push(position);
                    }
                }
            }
        }
        points
    }
}
