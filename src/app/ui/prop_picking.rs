//! Clicks that set a point of the selected prop.

use glam::Vec3;

use super::pages::correct;
use super::panel::Edits;
use crate::base::math::Ray;
use crate::picture::view::picking;
use crate::scene::document::{Point, unique_name, vector};
use crate::scene::fit::edits::{self, Correction};
use crate::scene::fit::in_model;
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
        let prop = &scene.props[id];
        let surface = prop.gear.surface();
        let in_prop = picking::ray_in_prop(frame, id, ray);
        let point = in_prop.and_then(|ray| match self {
            Self::NewPoint => surface.cast(ray, 0.0).map(|hit| ray.at(hit.distance)),
            _ => edits::middle_of_handle(surface, ray),
        });
        let Some(point) = point else { return Some(self) };
        let written = scene.written(id);
        let rounded = |point: Vec3| in_model(point, surface.bounds().diagonal());
        match self {
            Self::Ends { is_gun, first: None } => return Some(Self::Ends { is_gun, first: Some(point) }),
            Self::Ends { first: Some(first), .. } => correct(scene, edits, id, Correction::Ends([first, point])),
            Self::Pivot => correct(scene, edits, id, Correction::Handle(point)),
            Self::OffHand => {
                let mut off_hand = written.off_hand.clone()?;
                let point = prop.as_seen(&frame.props[id], point);
                // The stretch that it may slide along stays where it is on the prop.
                let step = vector(off_hand.point) - point;
                off_hand.slide = off_hand.slide.map(|ends| ends.map(|end| rounded(vector(end) + step)));
                off_hand.point = rounded(point);
                edits::set_off_hand(scene, edits.draft, id, off_hand);
            }
            Self::NewPoint => {
                let name = unique_name("point", |name| written.points.contains_key(name));
                let points = &mut edits.draft.props.get_mut(&prop.name)?.points;
                points.insert(name, Point { translation: rounded(point), ..Point::default() });
                edits.ask(super::panel::Request::Grab(super::gizmo::Part::Point(written.points.len())));
            }
        }
        None
    }
}
