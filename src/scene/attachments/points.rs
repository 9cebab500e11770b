//! Named points on props.

use glam::Affine3A;

use crate::base::math::nearest_rotation;
use crate::scene::PropId;
use crate::scene::document::{self, rotation, vector};

#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub name: String,
    /// As `rifle.muzzle`.
    pub path: String,
    pub prop_from_point: Affine3A,
    pub has_trail: bool,
}

impl Point {
    pub(in crate::scene) fn all(prop_name: &str, prop: &document::Prop) -> Vec<Self> {
        let resolve = |(name, point): (&String, &document::Point)| Self {
            name: name.clone(),
            path: format!("{prop_name}.{name}"),
            prop_from_point: Affine3A::from_rotation_translation(rotation(point.rotation), vector(point.translation)),
            has_trail: point.trail,
        };
        prop.points.iter().map(resolve).collect()
    }

    /// Its frame without the prop's scale, so that what hangs from it keeps its own size.
    pub fn as_socket(&self, world_from_prop: Affine3A) -> Affine3A {
        let world = world_from_prop * self.prop_from_point;
        Affine3A::from_rotation_translation(
            nearest_rotation(world.matrix3).unwrap_or_default(),
            world.translation.into(),
        )
    }
}

/// The point that a prop hangs from. Its prop comes earlier in the scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carrier {
    pub prop: PropId,
    pub point: usize,
}
