//! Which bones are drawn, and where a prop ends.

use glam::Vec3;

use crate::asset::{Asset, NodeId};
use crate::scene::{PropId, Scene};

/// The nodes that the skeleton shows: the joints, or every node of a model that has none.
pub(crate) fn drawn_bones(asset: &Asset) -> impl Iterator<Item = NodeId> + '_ {
    let has_joints = asset.nodes.iter().any(|node| node.joint);
    asset
        .order
        .iter()
        .copied()
        .filter(move |&node| if has_joints { asset.nodes[node].joint } else { !asset.nodes[node].helper })
}

/// Each drawn bone with the drawn bone above it, as (parent, child).
pub(crate) fn links(asset: &Asset) -> impl Iterator<Item = (NodeId, NodeId)> + '_ {
    let above = |node: NodeId| {
        asset
            .lineage(node)
            .skip(1)
            .find(|&above| asset.nodes[above].joint == asset.nodes[node].joint && !asset.nodes[above].helper)
    };
    drawn_bones(asset).filter_map(move |node| Some((above(node)?, node)))
}

/// The end of a prop's longest axis that is farther from its pivot, in its model.
pub(super) fn tip(scene: &Scene, prop: PropId) -> Vec3 {
    let bounds = scene.props[prop].geometry.parts().own.bounds();
    let pivot = scene.props[prop].pivot;
    let axis = bounds.size().max_position();
    let half = Vec3::AXES[axis] * bounds.size()[axis] / 2.0;
    bounds.centre() + half * (bounds.centre() - pivot)[axis].signum()
}

/// The character's largest extent in the world.
pub(crate) fn scene_size(scene: &Scene) -> f32 {
    Some(scene.model().bounds().transformed(scene.placement).size().max_element())
        .filter(|size| size.is_normal())
        .unwrap_or(1.0)
}
