//! Frames without scale, and those that ride on a bone.

use std::ops::Mul;

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::nearest_rotation;
use crate::body::anatomy::Side;
use crate::body::posture::{Physique, Posture};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rigid {
    pub place: Vec3,
    pub turn: Quat,
}

impl Rigid {
    pub fn of(matrix: Affine3A) -> Self {
        Self { place: matrix.translation.into(), turn: nearest_rotation(matrix.matrix3).unwrap_or_default() }
    }

    pub fn matrix(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.turn, self.place)
    }

    pub fn inverse(self) -> Self {
        Self { place: self.turn.conjugate() * -self.place, turn: self.turn.conjugate() }
    }

    pub fn point(self, point: Vec3) -> Vec3 {
        self.place + self.turn * point
    }

    /// Its +Z.
    pub fn heading(self) -> Vec3 {
        self.turn * Vec3::Z
    }

    pub fn lerp(self, other: Self, amount: f32) -> Self {
        Self { place: self.place.lerp(other.place, amount), turn: self.turn.slerp(other.turn, amount) }
    }
}

impl Mul for Rigid {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self { place: self.point(inner.place), turn: self.turn * inner.turn }
    }
}

/// A frame that a bone carries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rider {
    pub bone: NodeId,
    /// Where it is on the standing body.
    pub standing: Rigid,
}

impl Rider {
    pub(super) fn wrist(body: &Physique, side: Side) -> Self {
        Self { bone: body.arm(side).last(), standing: Rigid { place: body.wrist(side), turn: Quat::IDENTITY } }
    }

    /// The middle of a fist, with +Y along a handle in it and +Z towards the knuckles.
    pub(super) fn fist(body: &Physique, side: Side) -> Option<Self> {
        let fist = body.anatomy().fist(body.asset(), side)?;
        Some(Self { bone: fist.bone, standing: Rigid::of(body.upright_from_model * fist.frame) })
    }

    /// The same with +Z along the barrel of a gun in it.
    pub(super) fn level_fist(body: &Physique, side: Side) -> Option<Self> {
        let lean = body.anatomy().fist(body.asset(), side)?.lean();
        let levelled = Rigid { place: Vec3::ZERO, turn: Quat::from_rotation_x(-lean) };
        Self::fist(body, side).map(|fist| Self { standing: fist.standing * levelled, ..fist })
    }

    /// The same on a hand's own bone, since a clip may move the one for props away from that.
    pub(super) fn on_the_hand(self, body: &Physique, side: Side) -> Option<Self> {
        Some(Self { bone: body.anatomy().hand(side)?.bone, ..self })
    }

    pub fn in_world(&self, body: &Physique, world: &World) -> Rigid {
        self.on(body, Rigid { place: world.position(self.bone), turn: body.turn(world, self.bone) })
    }

    pub fn in_posture(&self, body: &Physique, posture: &Posture) -> Rigid {
        self.on(body, Rigid { place: posture.places[self.bone], turn: posture.turns[self.bone] })
    }

    fn on(&self, body: &Physique, bone: Rigid) -> Rigid {
        bone * Rigid { place: self.standing.place - body.places[self.bone], ..self.standing }
    }
}

/// The level frame whose +Z has a bearing: radians from the front to the left, and upwards.
pub(crate) fn facing(bearing: Vec2) -> Quat {
    Quat::from_rotation_y(bearing.x) * Quat::from_rotation_x(-bearing.y)
}

pub(crate) fn bearing_of(direction: Vec3) -> Vec2 {
    Vec2::new(direction.x.atan2(direction.z), direction.y.atan2(direction.x.hypot(direction.z)))
}

/// The way that a frame faces along the floor, even while it leans far forwards or back.
pub(crate) fn yaw_of(turn: Quat) -> f32 {
    bearing_of((turn * Vec3::X).cross(Vec3::Y)).x
}

/// The same angle, within half a turn of zero.
pub(super) fn wrapped(radians: f32) -> f32 {
    radians.sin().atan2(radians.cos())
}

/// A share of a turn.
pub(super) fn part_of(turn: Quat, share: f32) -> Quat {
    Quat::IDENTITY.slerp(turn, share)
}
