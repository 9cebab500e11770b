//! Named points on props.

use glam::Affine3A;

use crate::anim::model::Model;
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result};
use crate::base::math::{inverse, nearest_rotation};
use crate::scene::document::{self, rotation, vector};
use crate::scene::problem::{Notes, Section};
use crate::scene::{Frame, PropId};

#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub name: String,
    /// As `rifle.muzzle`.
    pub path: String,
    /// Where it is while the prop is at rest.
    pub prop_from_point: Affine3A,
    pub rider: Option<Rider>,
    pub has_trail: bool,
}

/// How a point rides on a node of its prop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rider {
    pub bone: NodeId,
    pub bone_from_point: Affine3A,
}

impl Rider {
    fn new(model: &Model, name: &str, prop_from_point: Affine3A) -> Result<Self> {
        let bone = model.asset.find_node(name)?;
        let bone_from_prop = inverse(model.rest.nodes[bone]).ok_or_else(|| {
            Error::new(format!("bone `{name}` is scaled to nothing at rest")).with_hint("name the bone above it")
        })?;
        Ok(Self { bone, bone_from_point: bone_from_prop * prop_from_point })
    }
}

impl Point {
    pub(in crate::scene) fn all(prop_name: &str, prop: &document::Prop, model: &Model, notes: &mut Notes) -> Vec<Self> {
        let mut points = Vec::new();
        for (name, point) in &prop.points {
            let prop_from_point =
                Affine3A::from_rotation_translation(rotation(point.rotation), vector(point.translation));
            let bone = point.bone.as_deref().filter(|bone| !bone.is_empty());
            let rider = bone.map(|bone| Rider::new(model, bone, prop_from_point));
            let keys = [prop_name, "points", name, "bone"];
            points.push(Self {
                name: name.clone(),
                path: format!("{prop_name}.{name}"),
                rider: rider.and_then(|rider| notes.keep(Section::Props, &keys, rider)),
                has_trail: point.trail,
                prop_from_point,
            });
        }
        points
    }

    /// Its world matrix in a frame, where it is a point of `prop`.
    pub fn world(&self, frame: &Frame, prop: PropId) -> Affine3A {
        let ridden = |rider: Rider| frame.prop_poses[prop].world.nodes[rider.bone] * rider.bone_from_point;
        frame.props[prop].world * self.rider.map_or(self.prop_from_point, ridden)
    }

    /// The same without the prop's scale, so that what hangs from it keeps its own size.
    pub fn as_socket(&self, frame: &Frame, prop: PropId) -> Affine3A {
        unscaled(self.world(frame, prop))
    }

    /// As [`Point::as_socket`], on a prop that is at rest.
    pub fn as_socket_at_rest(&self, world_from_prop: Affine3A) -> Affine3A {
        unscaled(world_from_prop * self.prop_from_point)
    }
}

fn unscaled(world: Affine3A) -> Affine3A {
    Affine3A::from_rotation_translation(nearest_rotation(world.matrix3).unwrap_or_default(), world.translation.into())
}

/// The point that a prop hangs from. Its prop comes earlier in the scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carrier {
    pub prop: PropId,
    pub point: usize,
}
