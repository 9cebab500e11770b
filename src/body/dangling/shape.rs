//! Finding the chains that can swing, and measuring them.

use glam::Vec3;

use crate::asset::{NodeId, SpringJoint};
use crate::base::math::inverse;
use crate::body::anatomy::{Anatomy, hangs};
use crate::body::character::Character;

/// The first nodes of what is called hair, a tail, a cape or the like, and can swing.
pub(crate) fn chains(character: &Character) -> Vec<NodeId> {
    let asset = character.asset();
    let anatomy = character.anatomy();
    let is_tail = |node: NodeId| anatomy.trunk.tail.is_some_and(|tail| tail.bone == node);
    let is_soft = |node: NodeId| is_tail(node) || hangs(&asset.nodes[node].name);
    let has_skin = |node: NodeId| asset.subtree(node).iter().any(|&below| !skin(character, below).is_empty());
    asset.topmost(|node| is_soft(node) && !carries_limb(character, node) && has_skin(node))
}

/// Whether the hips, the head, an arm or a leg is at or below a node.
pub(crate) fn carries_limb(character: &Character, node: NodeId) -> bool {
    let anatomy = character.anatomy();
    body_joints(anatomy).any(|joint| character.asset().is_within(joint, node))
}

/// What lengths are measured against: the height, unless the model is far longer than it is high.
pub(crate) fn size(character: &Character) -> f32 {
    character.anatomy().height.max(character.model.bounds().diagonal() / 3.0)
}

/// The hips, the head and the end of each limb.
pub(crate) fn body_joints(anatomy: &Anatomy) -> impl Iterator<Item = NodeId> {
    let limbs = anatomy.arms.iter().chain(anatomy.legs.iter().map(|leg| &leg.limb));
    limbs.map(|limb| limb.last()).chain(anatomy.trunk.hips).chain(anatomy.trunk.head)
}

/// Where a node ends, in its own space: at its children, or else at the far end of its skin.
pub(crate) fn tail(character: &Character, node: NodeId) -> Option<Vec3> {
    let asset = character.asset();
    let children = asset.children[node].iter().map(|&child| &asset.nodes[child]).filter(|child| child.mesh.is_none());
    let ends: Vec<Vec3> = children.map(|child| child.rest.translation).collect();
    let middle = ends.iter().sum::<Vec3>() / ends.len() as f32;
    if middle.try_normalize().is_some() {
        return Some(middle);
    }
    let skin = skin(character, node);
    let axis = skin.iter().sum::<Vec3>().try_normalize()?;
    Some(axis * skin.iter().map(|point| point.dot(axis)).fold(0.0, f32::max))
}

/// From 0 for a chain that stands out or up on the standing body to 1 for one that hangs straight down.
pub(crate) fn hanging_share(anatomy: &Anatomy, chain: &[SpringJoint]) -> f32 {
    let way = |joint: &SpringJoint| anatomy.world.nodes[joint.node].transform_vector3(joint.tail);
    let length: f32 = chain.iter().map(|joint| way(joint).length()).sum();
    (-chain.iter().map(way).sum::<Vec3>().dot(anatomy.up) / length).max(0.0)
}

/// What holds a joint as it is modelled against a pull downwards on the standing body. See [`SpringJoint::support`].
pub(crate) fn support(anatomy: &Anatomy, joint: &SpringJoint, pull: f32) -> Vec3 {
    let up = (anatomy.world.nodes[joint.node].matrix3.transpose() * anatomy.up).normalize_or_zero();
    up.reject_from(joint.tail) * pull
}

/// The vertices that follow a bone, or those of a node's own stiff mesh, in the node's space.
pub(super) fn skin(character: &Character, node: NodeId) -> Vec<Vec3> {
    let asset = character.asset();
    let anatomy = character.anatomy();
    let own = &asset.nodes[node];
    if let Some(mesh) = own.mesh.filter(|_| own.skin.is_none()) {
        return asset.meshes[mesh].primitives.iter().flat_map(|primitive| primitive.positions.clone()).collect();
    }
    let node_from_model = inverse(anatomy.world.nodes[node]).unwrap_or_default();
    anatomy.skin_points(node).iter().map(|&point| node_from_model.transform_point3(point)).collect()
}
