//! Props, how they were fitted, and the points on them.

use glam::Affine3A;

use crate::base::diagnostic::{Result, unknown_name};
use crate::base::io::text;
use crate::props::shape::Kind;
use crate::scene::document::WhichHand;
use crate::scene::fit::edits::Fit;
use crate::scene::{Frame, Point, PropId, Scene};

/// How a prop was understood when the scene was opened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fitted {
    /// What it was taken for.
    pub kind: Kind,
    /// The hand that holds it, or `None` if it is on the back or elsewhere.
    pub hand: Option<WhichHand>,
    /// Its length on this character, in metres.
    pub length: f32,
    /// Why it may be held wrongly, or `None` if the fit is sure.
    pub doubt: Option<String>,
}

impl Scene {
    /// Each prop's name. A prop's index is its place here.
    pub fn props(&self) -> impl ExactSizeIterator<Item = &str> {
        self.props.iter().map(|prop| prop.name.as_str())
    }

    /// How a prop was fitted. `None` if the scene file places it by numbers.
    pub fn fitted(&self, prop: usize) -> Option<Fitted> {
        let Fit { kind, hand, length, doubt, .. } = Fit::of(self, &self.props.get(prop)?.name)?;
        Some(Fitted { kind, hand, length, doubt: doubt.map(|doubt| doubt.to_string()) })
    }

    /// A prop's points, each with its place in the prop's model. [`Frame::prop`] times that is its world matrix.
    /// Panics unless the index is one from [`Scene::find_prop`].
    pub fn points(&self, prop: usize) -> impl ExactSizeIterator<Item = (&str, Affine3A)> {
        self.props[prop].points.iter().map(|point| (point.name.as_str(), point.prop_from_point))
    }

    /// The world matrix of one of [`Scene::points`] in a frame, wherever the bone that it rides on has taken it.
    pub fn point_in(&self, frame: &Frame, prop: usize, name: &str) -> Result<Affine3A> {
        Ok(self.point_named(prop, name)?.world(frame, PropId::new(prop)))
    }

    /// The place of one of [`Scene::points`], such as `muzzle` or `blade_tip`.
    pub fn find_point(&self, prop: usize, name: &str) -> Result<Affine3A> {
        Ok(self.point_named(prop, name)?.prop_from_point)
    }

    fn point_named(&self, prop: usize, name: &str) -> Result<&Point> {
        let points = &self.props[prop].points;
        let found = points.iter().find(|point| text::same(&point.name, name));
        let names = points.iter().map(|point| point.name.as_str());
        found.ok_or_else(|| unknown_name("point", name, names))
    }
}

impl Frame {
    /// Each node of a prop's own model, in that model, as its clips have moved it. [`Frame::prop`] times that is its
    /// world matrix. Panics unless the index is one from [`Scene::find_prop`].
    pub fn prop_nodes(&self, index: usize) -> &[Affine3A] {
        &self.prop_poses[index].world.nodes
    }

    /// Whether a prop is equipped, and belongs in this clip. Panics unless the index is one from [`Scene::find_prop`].
    pub fn shows_prop(&self, index: usize) -> bool {
        self.props[index].shown
    }
}
