//! What the solver can be asked for. Staying like the clip is always asked for, by the joints' stiffness.

use glam::{Quat, Vec3};

use crate::asset::NodeId;
use crate::base::spatial::Plane;
use crate::body::anatomy::{Patch, Solid};
use crate::body::posture::{Physique, Posture};

/// What a patch of skin touches, or stays out of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle<'a> {
    Floor {
        height: f32,
    },
    /// `dent` cuts the solid back to the skin, where that is hollow. `drift` moves both to where the skin has gone.
    Solid {
        solid: &'a Solid,
        dent: Option<Plane>,
        drift: Vec3,
    },
}

impl Obstacle<'_> {
    pub(super) fn bone(self) -> Option<NodeId> {
        if let Self::Solid { solid, .. } = self { Some(solid.patch.bone) } else { None }
    }

    /// In the obstacle's own space.
    pub(super) fn face_at(self, point: Vec3) -> Plane {
        match self {
            Self::Floor { height } => Plane { normal: Vec3::Y, offset: height },
            Self::Solid { solid, dent, drift } => {
                let point = point - drift;
                let face = solid.face_at(point);
                let face = dent.filter(|dent| dent.distance(point) > face.distance(point)).unwrap_or(face);
                Plane { offset: face.offset + face.normal.dot(drift), ..face }
            }
        }
    }

    /// How far the nearest point of a patch is from it. Negative inside.
    pub fn distance(self, body: &Physique, posture: &Posture, patch: &Patch) -> f32 {
        let distance = |point: Vec3| {
            let point = self.bone().map_or(point, |bone| body.uncarried(posture, bone, point));
            self.face_at(point).distance(point)
        };
        body.skin(posture, patch).map(distance).fold(f32::INFINITY, f32::min)
    }
}

/// A point where it is before the corrections. It rides on a bone, or without one stays there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub bone: Option<NodeId>,
    pub point: Vec3,
}

impl Anchor {
    pub fn on(bone: NodeId, point: Vec3) -> Self {
        Self { bone: Some(bone), point }
    }

    pub fn fixed(point: Vec3) -> Self {
        Self { bone: None, point }
    }
}

/// A unit direction as it is before the corrections. It turns with a bone, or without one stays as it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub bone: Option<NodeId>,
    pub direction: Vec3,
}

impl Axis {
    pub fn on(bone: NodeId, direction: Vec3) -> Self {
        Self { bone: Some(bone), direction }
    }

    pub fn fixed(direction: Vec3) -> Self {
        Self { bone: None, direction }
    }
}

/// The directions in which a miss counts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Along {
    All,
    /// A unit direction.
    Only(Vec3),
    /// Those at right angles to a unit direction.
    Across(Vec3),
}

impl Along {
    pub(super) fn directions(self) -> impl Iterator<Item = Vec3> {
        let (directions, count) = match self {
            Self::All => (Vec3::AXES, 3),
            Self::Only(direction) => ([direction; 3], 1),
            Self::Across(normal) => {
                let (first, second) = normal.any_orthonormal_pair();
                ([first, second, normal], 2)
            }
        };
        directions.into_iter().take(count)
    }
}

/// A weight is the cost of a miss of one height, or of one radian, where turning a shoulder by a radian costs 1.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal<'a> {
    /// No point of the patch is deeper in the obstacle than `leeway`.
    StayOut { patch: &'a Patch, obstacle: Obstacle<'a>, leeway: f32, weight: f32 },
    /// The nearest point of the patch is `gap` from the obstacle.
    Touch { patch: &'a Patch, obstacle: Obstacle<'a>, gap: f32, weight: f32 },
    /// One point lies `offset` from another.
    Meet { point: Anchor, place: Anchor, offset: Vec3, along: Along, weight: f32 },
    /// A bone points as this turn from standing has it.
    Point { bone: NodeId, turn: Quat, weight: f32 },
    /// One direction is no more than `within` radians from another.
    Align { axis: Axis, with: Axis, within: f32, weight: f32 },
}

impl Goal<'_> {
    /// One point lies on another.
    pub fn meet(point: Anchor, place: Anchor, along: Along, weight: f32) -> Self {
        Self::Meet { point, place, offset: Vec3::ZERO, along, weight }
    }
}
