//! Some of the triangles of a prop.

use glam::{Mat3, Vec3};

use crate::base::math::Stretch;
use crate::props::shape::faces::{Faces, bounds};
use crate::props::shape::solid::Solid;

/// Some of a prop's triangles.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Portion {
    /// Their places among the faces, in order.
    pub places: Vec<usize>,
    /// Its long axis. A string's runs between its ends, and a scabbard's ends in its mouth.
    pub line: Stretch,
    /// Whether it is far from the prop, or scaled to nothing.
    pub is_parked: bool,
}

impl Portion {
    pub fn new(faces: &Faces, places: Vec<usize>) -> Self {
        let triangles = faces.triangles_at(&places);
        let point = Stretch::around(bounds(&triangles, Mat3::IDENTITY).centre(), Vec3::ZERO);
        Self { line: Solid::new(&triangles).map_or(point, |solid| solid.axis()), places, is_parked: false }
    }
}
