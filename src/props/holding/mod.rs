//! How a body holds a prop: the size that suits it, the place in the fist, the fingers and the second arm.
//!
//! These are pure functions of an [`Anatomy`] and a [`PropShape`]. Unless an item says otherwise, its points and
//! sizes are in the character's model, in the anatomy's standing pose.

mod carry;
mod fingers;
mod fist;
mod gear;
mod grasp;
mod seat;
mod second_hand;
mod size;

use glam::{Affine3A, Quat, Vec3};

pub(crate) use self::carry::Carry;
pub(crate) use self::fingers::{Finger, Turn};
pub(crate) use self::fist::Fist;
pub(crate) use self::gear::Gear;
pub(crate) use self::grasp::Style;
pub(crate) use self::seat::{Seat, ShieldHold};
pub(crate) use self::second_hand::SecondGrip;
pub(crate) use self::size::Sizing;
use crate::asset::{Asset, NodeId};
use crate::base::spatial::Surface;
use crate::body::anatomy::Anatomy;
use crate::props::shape::PropShape;

/// The character who holds something.
#[derive(Clone, Copy)]
pub(crate) struct Holder<'a> {
    pub asset: &'a Asset,
    pub anatomy: &'a Anatomy,
}

impl Holder<'_> {
    /// A bone's position and rotation, as a socket on it counts them.
    pub fn bone_frame(&self, bone: NodeId) -> Affine3A {
        let world = &self.anatomy.world;
        Affine3A::from_rotation_translation(self.bone_rotation(bone), world.position(bone))
    }

    fn bone_rotation(&self, bone: NodeId) -> Quat {
        self.anatomy.world.rotation(self.asset, &self.anatomy.standing, bone)
    }
}

/// A prop as it is understood, with its triangles. Both are in the prop's model.
#[derive(Clone, Copy)]
pub(crate) struct Held<'a> {
    pub shape: &'a PropShape,
    pub surface: &'a Surface,
}

impl Held<'_> {
    /// How far the skin of the handle is from a point of its centre line, in a direction.
    fn radius(&self, centre: Vec3, direction: Vec3) -> f32 {
        // The ray comes from outside, since a tang or a magazine may lie within the handle.
        let start = self.shape.girth;
        let ray = crate::base::math::Ray { origin: centre + direction * start, direction: -direction };
        let depth = self.surface.cast(ray, 0.0).map(|hit| start - hit.distance);
        depth.filter(|&depth| depth > 0.1 * start).unwrap_or(start / 2.0)
    }

    /// The least and the greatest that the prop reaches along a direction from its grip.
    pub fn extent(&self, direction: Vec3) -> [f32; 2] {
        let places = self.surface.triangles().iter().flatten().map(|&corner| (corner - self.shape.grip).dot(direction));
        places.fold([0.0; 2], |[least, most], place| [least.min(place), most.max(place)])
    }
}
