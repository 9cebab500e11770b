//! Which of a prop's bones a place on it goes with.

use glam::Vec3;

use crate::anim::model::Model;
use crate::asset::{NodeId, Property};
use crate::base::math::inverse;

/// The name of the node that moves the vertex nearest to a point of the model, if any of the prop's clips moves that.
pub(crate) fn bone_under(model: &Model, point: Vec3) -> Option<String> {
    let asset = &model.asset;
    if asset.clips.is_empty() {
        return None;
    }
    let mut nearest: Option<(f32, NodeId)> = None;
    for (node, primitive, positions) in model.rest_positions() {
        let influences = asset.meshes[asset.nodes[node].mesh?].primitives[primitive].influences.as_ref();
        let skin = asset.nodes[node].skin.zip(influences);
        for (vertex, position) in positions.iter().enumerate() {
            let distance = position.distance(point);
            if nearest.is_none_or(|(least, _)| distance < least) {
                let joint =
                    skin.and_then(|(skin, weights)| Some(asset.skins[skin].joints[weights.of(vertex).next()?.0]));
                nearest = Some((distance, joint.unwrap_or(node)));
            }
        }
    }
    let bone = asset.lineage(nearest?.1).find(|&node| !asset.nodes[node].helper)?;
    let mut tracks = asset.clips.iter().flat_map(|clip| &clip.tracks);
    let is_keyed =
        tracks.any(|track| !matches!(track.property, Property::Weights { .. }) && asset.is_within(bone, track.node));
    (is_keyed && inverse(model.rest.nodes[bone]).is_some()).then(|| asset.label(bone).to_owned())
}
