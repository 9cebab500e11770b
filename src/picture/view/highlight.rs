//! What a picture draws attention to: a ringed place, the words about it, and what else shows the fault.

use std::collections::BTreeMap;

use glam::Vec3;

use super::sketch::Sketch;
use super::vertex::VertexId;
use crate::anim::skinning;
use crate::picture::render::Colour;
use crate::scene::{Frame, Moment, Scene};

const TROUBLE: Colour = [255, 84, 84, 255];
const MARK: Colour = [255, 214, 64, 255];
/// Of more vertices, only some are marked.
const MOST_DOTS: usize = 600;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Highlight {
    pub place: Vec3,
    /// Written at the foot of the picture, unless it is empty.
    pub caption: String,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Evidence {
    #[default]
    None,
    Vertices(Vec<VertexId>),
    /// The path of a foot along the floor.
    Skid(Vec<Vec3>),
    /// The pose on the other side of a jump, which is drawn as a ghost.
    OtherPose(Moment),
}

impl Highlight {
    /// Only a ring.
    pub fn at(place: Vec3) -> Self {
        Self { place, caption: String::new(), evidence: Evidence::None }
    }

    pub fn other_pose(&self) -> Option<Moment> {
        if let Evidence::OtherPose(moment) = self.evidence { Some(moment) } else { None }
    }

    pub(super) fn draw(&self, sketch: &mut Sketch, scene: &Scene, frame: &Frame) {
        match &self.evidence {
            Evidence::Vertices(vertices) => {
                let mut posed = BTreeMap::new();
                for id in
                    vertices.iter().step_by(vertices.len() / MOST_DOTS + 1).filter(|id| id.influences(scene).is_some())
                {
                    let positions = posed.entry((id.node, id.primitive)).or_insert_with(|| {
                        skinning::positions(scene.asset(), &frame.pose, &frame.world, id.node, id.primitive)
                    });
                    sketch.dot(positions[id.vertex], 1.8, MARK);
                }
            }
            Evidence::Skid(path) => {
                for pair in path.windows(2) {
                    sketch.line(pair[0], pair[1], 3.0, MARK);
                }
                if let Some(&start) = path.first() {
                    sketch.dot(start, 3.0, MARK);
                }
            }
            Evidence::None | Evidence::OtherPose(_) => {}
        }
        sketch.ring(self.place, 13.0, TROUBLE);
        sketch.dot(self.place, 3.0, TROUBLE);
        sketch.caption(&self.caption);
    }
}
