//! Clicks that set a point of the selected prop.

use glam::Vec3;

use super::pages::correct;
use super::panel::{Edits, Request};
use crate::base::math::Ray;
use crate::picture::view::picking;
use crate::scene::fit::edits::{self, Correction, Part};
use crate::scene::{Frame, PropId, Scene};

/// What the next click on the selected prop sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PropPick {
    Pivot,
    OffHand,
    /// Both ends in turn. `first` is where the first click was, in the prop's model.
    Ends {
        is_gun: bool,
        first: Option<Vec3>,
    },
    NewPoint,
}

impl PropPick {
    /// Tells the user what to click.
    pub fn prompt(self) -> &'static str {
        match self {
            Self::Pivot | Self::OffHand => "Click the place on the prop where the hand should hold it. Esc cancels.",
            Self::Ends { is_gun: false, first: None } => "Click the pommel, or the butt of the handle. Esc cancels.",
            Self::Ends { is_gun: false, .. } => "Now click the tip. Esc cancels.",
            Self::Ends { is_gun: true, first: None } => "Click the gun's grip. Esc cancels.",
            Self::Ends { is_gun: true, .. } => "Now click the muzzle. Esc cancels.",
            Self::NewPoint => "Click the place on the prop where the point belongs. Esc cancels.",
        }
    }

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
