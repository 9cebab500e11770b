//! Clicks that set a point of the selected prop.

use super::edits::{Edits, Request};
use super::modes::PropPick;
use crate::base::math::Ray;
use crate::picture::view::picking;
use crate::scene::fit::edits::{self, Correction, Part};
use crate::scene::{Frame, PropId, Scene};

impl PropPick {
    /// Acts on a click along `ray`, and gives what the next one is for.
    pub fn click(self, scene: &Scene, frame: &Frame, id: PropId, ray: Ray, edits: &mut Edits) -> Option<Self> {
        let surface = frame.prop_poses[id].surface();
        let in_prop = picking::ray_in_prop(frame, id, ray);
        let point = in_prop.and_then(|ray| match self {
            Self::NewPoint => surface.cast(ray, 0.0).map(|hit| ray.at(hit.distance)),
            _ => edits::middle_of_handle(surface, ray),
        });
        let Some(point) = point else { return Some(self) };
        match self {
            Self::Ends { is_gun, first: None } => return Some(Self::Ends { is_gun, first: Some(point) }),
            Self::Ends { first: Some(first), .. } => correct(scene, edits, id, Correction::Ends([first, point])),
            Self::Pivot => correct(scene, edits, id, Correction::Handle(point)),
            Self::OffHand => {
                edits::put_off_hand_at(scene, edits.draft, id, scene.props[id].as_seen(&frame.props[id], point))
            }
            Self::NewPoint => {
                let place = edits::add_point(scene, edits.draft, id, point)?;
                edits.ask(Request::Grab(Part::Point(place)));
            }
        }
        None
    }
}

pub(super) fn correct(scene: &Scene, edits: &mut Edits, id: PropId, correction: Correction) {
    if let Err(error) = edits::correct(scene, edits.draft, id, correction) {
        edits.ask(Request::Fail(error));
    }
}
