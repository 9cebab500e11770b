//! A rig in one pose, as the finders see it: a tree of bones, and the vertices that each one moves.

use glam::{Quat, Vec3};

use super::names;
use super::skin::VertexBones;
use crate::anim::Pose;
use crate::anim::compose::{World, model_world};
use crate::asset::{Asset, NodeId};
use crate::base::math::{Bounds, nearest_rotation};

pub(super) struct Skeleton<'a> {
    pub asset: &'a Asset,
    pub pose: Pose,
    pub world: World,
    /// The bones, and the empty nodes below them, parents first. An importer's helpers are left out.
    pub bones: Vec<NodeId>,
    pub roots: Vec<NodeId>,
    pub parent: Vec<Option<NodeId>>,
    pub children: Vec<Vec<NodeId>>,
    /// For each bone, its vertices.
    pub points: Vec<Vec<Vec3>>,
    /// Whether any vertex follows the bones.
    pub has_mesh: bool,
    /// For each bone, whether it is the bone of a skinned vertex.
    pub is_skinned: Vec<bool>,
    /// For each bone, whether any vertex follows it or a bone below it.
    pub carries_mesh: Vec<bool>,
    /// For each bone, the length of the longest way down from it.
    pub depth: Vec<f32>,
    /// Whether the pose was made by straightening a frame of some action.
    pub is_straightened: bool,
    has_joints: bool,
}

impl<'a> Skeleton<'a> {
    pub fn new(asset: &'a Asset, vertex_bones: &VertexBones, pose: Pose) -> Self {
        let count = asset.nodes.len();
        let world = model_world(asset, &pose);
        let mut skeleton = Self {
            asset,
            points: vertex_bones.points(asset, &pose, &world),
            pose,
            world,
            bones: Vec::new(),
            roots: Vec::new(),
            parent: vec![None; count],
            children: vec![Vec::new(); count],
            has_mesh: false,
            is_skinned: asset.node_ids().map(|node| vertex_bones.is_skinned(node)).collect(),
            carries_mesh: vec![false; count],
            depth: vec![0.0; count],
            is_straightened: false,
            has_joints: asset.nodes.iter().any(|node| node.joint),
        };
        skeleton.link(&vertex_bones.is_bone);
        for &bone in skeleton.bones.iter().rev() {
            skeleton.carries_mesh[bone] |= !skeleton.points[bone].is_empty();
            if let Some(parent) = skeleton.parent[bone] {
                let depth = skeleton.depth[bone] + skeleton.distance(parent, bone);
                skeleton.depth[parent] = skeleton.depth[parent].max(depth);
                skeleton.carries_mesh[parent] |= skeleton.carries_mesh[bone];
            }
        }
        // Scenery beside a bare skeleton hangs from plain nodes, and is no mesh of the body.
        let is_of_body = |bone: NodeId| asset.nodes[bone].joint || !skeleton.has_joints;
        skeleton.has_mesh = skeleton.bones.iter().any(|&bone| is_of_body(bone) && skeleton.carries_mesh[bone]);
        skeleton
    }

    fn link(&mut self, is_bone: &[bool]) {
        let asset = self.asset;
        let mut is_member = vec![false; asset.nodes.len()];
        for &node in &asset.order {
            let data = &asset.nodes[node];
            let parent =
                data.parent.and_then(|parent| if is_member[parent] { Some(parent) } else { self.parent[parent] });
            self.parent[node] = parent;
            let is_empty = asset.subtree(node).iter().all(|&below| asset.nodes[below].mesh.is_none());
            let is_placed = self.world.position(node).is_finite();
            is_member[node] = !data.helper && is_placed && (is_bone[node] || is_empty && parent.is_some());
            if is_member[node] {
                self.bones.push(node);
                match parent {
                    Some(parent) => self.children[parent].push(node),
                    None => self.roots.push(node),
                }
            }
        }
    }

    pub fn position(&self, node: NodeId) -> Vec3 {
        self.world.position(node)
    }

    pub fn rotation(&self, node: NodeId) -> Quat {
        nearest_rotation(self.world.nodes[node].matrix3).unwrap_or_default()
    }

    pub fn distance(&self, a: NodeId, b: NodeId) -> f32 {
        self.position(a).distance(self.position(b))
    }

    pub fn middle(&self, [a, b]: [NodeId; 2]) -> Vec3 {
        self.position(a).midpoint(self.position(b))
    }

    /// A bone, its parent, and so on.
    pub fn lineage(&self, bone: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(bone), |&bone| self.parent[bone])
    }

    /// The lowest bone that is, or is above, both of these.
    pub fn common_ancestor(&self, a: NodeId, b: NodeId) -> Option<NodeId> {
        self.lineage(a).find(|&above| self.asset.is_within(b, above))
    }

    /// The bones strictly between an ancestor and a descendant, from the top down. Empty if they are not such.
    pub fn between(&self, top: NodeId, bottom: NodeId) -> Vec<NodeId> {
        let is_below_top = |bone: &NodeId| *bone != top && self.asset.is_within(*bone, top);
        let mut bones: Vec<NodeId> = self.lineage(bottom).skip(1).take_while(is_below_top).collect();
        bones.reverse();
        bones
    }

    /// The longest way down from a bone, starting with it.
    pub fn longest_chain(&self, top: NodeId) -> Vec<NodeId> {
        let next = |&bone: &NodeId| {
            let length = |child: NodeId| self.depth[child] + self.distance(bone, child);
            self.children[bone].iter().copied().max_by(|&a, &b| length(a).total_cmp(&length(b)))
        };
        std::iter::successors(Some(top), next).collect()
    }

    /// Whether a node is known to be only the tip of the bone above it.
    pub fn is_end_marker(&self, node: NodeId) -> bool {
        let is_no_joint = self.has_joints && !self.asset.nodes[node].joint;
        let is_bare = self.points[node].is_empty();
        self.children[node].is_empty() && (names::is_end(self.asset, node) || is_bare && (self.has_mesh || is_no_joint))
    }

    /// Whether a node of a figure of rigid parts moves none of them, as a place for a prop does.
    pub fn is_anchor(&self, node: NodeId) -> bool {
        !self.has_joints && self.has_mesh && !self.carries_mesh[node]
    }

    /// Whether a bone has only rigid meshes where the body around it is skinned, as a bone that holds a sword has.
    pub fn is_attachment(&self, bone: NodeId) -> bool {
        !self.is_skinned[bone] && self.lineage(bone).take(3).any(|above| self.is_skinned[above])
    }

    /// The vertices of a bone and of all below it, without attachments.
    pub fn body_points(&self, top: NodeId) -> impl Iterator<Item = Vec3> + Clone + '_ {
        let bones = self.asset.subtree(top).iter().filter(|&&bone| !self.is_attachment(bone));
        bones.flat_map(|&bone| &self.points[bone]).copied()
    }

    /// The box around a bone's own vertices.
    pub fn skin_bounds(&self, bone: NodeId) -> Bounds {
        Bounds::of(self.points[bone].iter().copied())
    }

    /// Where a bone with nothing below it ends: at the far side of its vertices, or else at its last descendant.
    pub fn tip(&self, bone: NodeId) -> Vec3 {
        let origin = self.position(bone);
        let points = self.body_points(bone);
        let centre = Bounds::of(points.clone()).centre();
        let Some(direction) = points.clone().next().and_then(|_| (centre - origin).try_normalize()) else {
            return self.longest_chain(bone).last().map_or(origin, |&last| self.position(last));
        };
        origin + direction * points.map(|point| (point - origin).dot(direction)).fold(0.0, f32::max)
    }
}

/// The item with the highest score. Of equals, the first.
pub(super) fn best_by<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item)).filter(|(score, _)| !score.is_nan());
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, item)| item)
}
