//! A part of a prop that a hand can move.

use glam::Vec3;

use super::PropGeometry;
use crate::anim::model::Model;
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result};
use crate::base::math::{Bounds, Stretch};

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
    pub(super) fn new(line: Stretch, bow: Bounds) -> Self {
        let nock = line.at(0.5);
        let back = (nock - bow.centre()).reject_from_normalized(line.direction());
        Self { nock, back: back.normalize_or(line.direction().any_orthonormal_vector()), length: line.length() }
    }
}

impl MovingPart {
    /// The bone or the mesh of this name. On a bow it is taken to be the middle of the string.
    pub fn named(geometry: &PropGeometry, name: &str, is_string: bool) -> Result<Self> {
        let model = &geometry.model;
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

impl PropGeometry {
    pub fn usual_moving_part(
        &self,
        _kind: Option<super::shape::Kind>,
    ) -> Result<(std::sync::Arc<super::PropPose>, MovingPart)> {
        Err(Error::new("it needs a `part`"))
    }
}
