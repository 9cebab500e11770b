//! A part of a prop that a hand can move.

use std::sync::Arc;

use glam::Vec3;

use super::PropPose;
use super::parts::Part;
use super::rigging::{Binding, with_joint};
use crate::anim::model::Model;
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result};
use crate::base::math::{Bounds, Stretch};

/// In lengths of a string: how far from its middle the bone that draws it may be.
const CENTRAL: f32 = 0.2;

/// Places are in the prop's model, at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovingPart {
    /// The node that moves it.
    pub node: NodeId,
    pub bounds: Bounds,
    pub string: Option<BowString>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BowString {
    /// Where the arrow is nocked.
    pub nock: Vec3,
    /// The unit direction in which it is drawn.
    pub back: Vec3,
    pub length: f32,
}

impl BowString {
    /// A string between two ends, on a bow that fills a box. It is drawn away from the middle of that box.
    fn new(line: Stretch, bow: Bounds) -> Self {
        let nock = line.at(0.5);
        let back = (nock - bow.centre()).reject_from_normalized(line.direction());
        Self { nock, back: back.normalize_or(line.direction().any_orthonormal_vector()), length: line.length() }
    }
}

impl MovingPart {
    /// The bone or the mesh of this name. On a bow it is taken to be the middle of the string.
    pub fn named(model: &Model, name: &str, is_string: bool) -> Result<Self> {
        let node = model.asset.find_node(name)?;
        let bounds = moved_by(model, node);
        if bounds.is_empty() {
            let hint = "name the bone that the part is skinned to, or the node that has its mesh";
            return Err(Error::new(format!("moving `{name}` would move no vertex")).with_hint(hint));
        }
        let bow = model.bounds();
        let along = Vec3::AXES[bow.size().max_position()] * bow.size().max_element() / 2.0;
        let string = is_string.then(|| BowString::new(Stretch::around(model.rest.position(node), along), bow));
        Ok(Self { node, bounds, string })
    }

    /// A part that was found in a prop at rest, and that prop with a node that moves it. `bow` is the box around a bow
    /// whose string it is.
    pub(super) fn found(rest: &Arc<PropPose>, part: &Part, bow: Option<Bounds>) -> Result<(Arc<PropPose>, Self)> {
        let model = rest.model();
        let string = bow.map(|bow| BowString::new(part.line, bow));
        let is_alone = |&node: &NodeId| {
            let is_rigid = model.asset.nodes[node].skin.is_none() && model.asset.children[node].is_empty();
            is_rigid && string.is_none() && part.pieces.iter().all(|piece| piece.node == node)
        };
        // A string whose bone lies at its end is turned by that bone, and not drawn.
        let is_central = |&bone: &NodeId| {
            string.is_none_or(|string| model.rest.position(bone).distance(string.nock) < CENTRAL * string.length)
        };
        if let Some(node) = part.bone.filter(is_central).or(part.meshes.first().copied().filter(is_alone)) {
            return Ok((rest.clone(), Self { node, bounds: part.bounds, string }));
        }
        let (rigged, node) = match string {
            Some(string) => with_joint(model, "string", string.nock, &part.pieces, Binding::String(part.line))?,
            None => with_joint(model, "magazine", part.bounds.centre(), &part.pieces, Binding::Rigid)?,
        };
        let pose = rigged.rest_pose.clone();
        Ok((Arc::new(PropPose::new(Arc::new(rigged), pose)), Self { node, bounds: part.bounds, string }))
    }
}

/// The box around the vertices that go with a node.
fn moved_by(model: &Model, top: NodeId) -> Bounds {
    let asset = &model.asset;
    let mut bounds = Bounds::EMPTY;
    for (node, primitive, positions) in model.rest_positions() {
        let influences =
            asset.nodes[node].mesh.and_then(|mesh| asset.meshes[mesh].primitives[primitive].influences.as_ref());
        let goes_along = |&vertex: &usize| match asset.nodes[node].skin.zip(influences) {
            Some((skin, weights)) => {
                weights.of(vertex).any(|(joint, _)| asset.is_within(asset.skins[skin].joints[joint], top))
            }
            None => asset.is_within(node, top),
        };
        bounds = bounds.union(Bounds::of((0..positions.len()).filter(goes_along).map(|vertex| positions[vertex])));
    }
    bounds
}
