//! Which nodes of an export are bones, and what is left of it without its meshes.

use glam::Affine3A;
use indexmap::IndexMap;

use super::assembly::Assembly;
use crate::asset::{NodeId, Property, Skin};
use crate::base::diagnostic::{WarningCode, Warnings};
use crate::base::math::inverse;

impl Assembly<'_> {
    /// Where the character has no joints, the nodes that move and those above them serve as its bones.
    pub fn ensure_joints(&mut self) {
        let own = self.character_nodes;
        if self.nodes[..own].iter().any(|node| node.joint) {
            return;
        }
        let moving = self.moving();
        let is_still = !moving[..own].contains(&true);
        let mut is_bone: Vec<bool> = self.node_ids().map(|id| id.index() < own && (is_still || moving[id])).collect();
        for part in self.parts.iter().filter(|part| part.node.index() < own) {
            is_bone[part.node] |= !self.nodes[part.node].helper;
        }
        self.mark_ancestors(&mut is_bone);
        for (node, is_bone) in self.nodes.iter_mut().zip(is_bone) {
            node.joint |= is_bone;
        }
    }

    /// Leaves the skeleton, the character's empty nodes, and whatever else the animations move.
    pub fn drop_meshes(&mut self, warnings: &mut Warnings) {
        self.ensure_joints();
        let is_morph = |property| matches!(property, Property::Weights { .. });
        if self.tracks().any(|track| is_morph(track.property) && !self.is_idle(track)) {
            warnings.add(WarningCode::LossyExport, "the keys of morph targets go with the meshes");
        }
        for animation in &mut self.animations {
            animation.tracks.retain(|track| !is_morph(track.property));
        }
        let children = self.children();
        let mut has_mesh = vec![false; self.nodes.len()];
        for part in self.parts.drain(..) {
            has_mesh[part.node] = true;
        }
        let mut is_kept = self.moving();
        for (id, node) in NodeId::enumerate(&self.nodes).take(self.character_nodes) {
            let is_marker = !has_mesh[id] && !node.helper && children[id].is_empty();
            is_kept[id] |= node.joint || is_marker;
        }
        self.mark_ancestors(&mut is_kept);
        for node in &mut self.nodes {
            node.skin = None;
            node.morph_weights.clear();
        }
        self.keep_only(&is_kept);
        // Each mesh of an FBX has a skin of its own, and one is enough for each bone.
        let mut is_bound = vec![false; self.nodes.len()];
        self.skins.sort_by_key(|skin| std::cmp::Reverse(skin.joints.len()));
        self.skins.retain(|skin| {
            let is_new = !skin.joints.is_empty() && skin.joints.iter().all(|&joint| !is_bound[joint]);
            for &joint in skin.joints.iter().filter(|_| is_new) {
                is_bound[joint] = true;
            }
            is_new
        });
    }

    /// Importers make bones only of a skin's joints. So a joint that is in none joins the skins of the nearest one that
    /// is, where that has it at rest, and a skeleton with no skin gets one.
    pub fn bind_loose_joints(&mut self) {
        let order = self.order();
        let world = self.rest_world();
        let mut skins_of = vec![Vec::new(); self.nodes.len()];
        for (index, skin) in self.skins.iter().enumerate() {
            for (place, &joint) in skin.joints.iter().enumerate() {
                skins_of[joint].push((index, place));
            }
        }
        // For each node, a bound joint: itself, else one below it, else one above.
        let mut nearest: Vec<Option<NodeId>> =
            self.node_ids().map(|node| Some(node).filter(|&node| !skins_of[node].is_empty())).collect();
        for &node in order.iter().rev() {
            if let Some(parent) = self.nodes[node].parent.filter(|&parent| skins_of[parent].is_empty()) {
                nearest[parent] = nearest[node].or(nearest[parent]);
            }
        }
        let mut tops: Vec<NodeId> = self.node_ids().collect();
        let mut new_skins: IndexMap<NodeId, Skin> = IndexMap::new();
        for &node in &order {
            if let Some(parent) = self.nodes[node].parent {
                nearest[node] = nearest[node].or(nearest[parent]);
                tops[node] = tops[parent];
            }
            if !self.nodes[node].joint || !skins_of[node].is_empty() {
                continue;
            }
            let from_world = inverse(world[node]).unwrap_or(Affine3A::IDENTITY);
            let (skin, bind) = match nearest[node] {
                Some(bound) => {
                    let (index, place) = skins_of[bound][0];
                    let bind = from_world * world[bound] * self.skins[index].joint_from_mesh[place];
                    (&mut self.skins[index], bind)
                }
                None => (new_skins.entry(tops[node]).or_default(), from_world),
            };
            skin.joints.push(node);
            skin.joint_from_mesh.push(bind);
        }
        self.skins.extend(new_skins.into_values());
    }
}
