//! What is known of a prop once it is understood.

use std::fmt;

use glam::{Affine3A, Mat3, Quat, Vec3};
use serde::Serialize;

use super::{Hold, Kind, SecondHand};
use crate::base::math::Stretch;
use crate::body::anatomy::Side;

/// The width of the fist of the person for whom life sizes are given, and a handle that suits it, in metres.
pub(crate) const HAND_WIDTH: f32 = 0.088;
pub(super) const HANDLE_GIRTH: f32 = 0.031;
/// A shield is upside down if its point is within this cosine of the thumb's side.
const UPSIDE_DOWN: f32 = 0.7;

/// Why a reading may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    SeveralThings,
    Unfamiliar,
    WhichWay,
    OrKind(Kind),
    /// Its prop file or its scene says so.
    Unconfirmed,
    /// Its prop file seems to be about another shape.
    Outdated,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SeveralThings => write!(f, "the file holds several things, and the largest was fitted"),
            Self::Unfamiliar => write!(f, "it has no clear handle"),
            Self::Unconfirmed => write!(f, "nobody has confirmed this guess (`sure = false`)"),
            Self::Outdated => write!(f, "its prop file may describe an earlier model"),
            Self::WhichWay => write!(f, "it could be held another way round"),
            Self::OrKind(kind) => write!(f, "it could also be {}", kind.noun()),
        }
    }
}

/// What a line of sight goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SightKind {
    Scope,
    /// A peep sight or a reflex sight.
    Ring,
    /// A notch, and a post ahead of it.
    Notch,
    /// None was found, so the line grazes the gun's top.
    TopEdge,
}

impl SightKind {
    pub fn is_sure(self) -> bool {
        self != Self::TopEdge
    }
}

/// Two points of a gun's line of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sights {
    pub rear: Vec3,
    pub front: Vec3,
    pub kind: SightKind,
}

/// With which of its sides a weapon strikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edges {
    /// It is round, as a club is, or is not for striking.
    None,
    /// With its `front`.
    One,
    /// With its `front` or the opposite side.
    Two,
}

/// Points, directions and sizes are in the prop's model.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PropShape {
    pub kind: Kind,
    /// Where the hand may be, with `high` on the thumb's side.
    pub handle: Stretch,
    /// The middle of the fist.
    pub grip: Vec3,
    /// Along the handle at the grip, towards the thumb.
    pub thumb: Vec3,
    /// Where the edge, the muzzle, the arrow or the shield's face points. On a gun it is not square to `thumb`.
    pub front: Vec3,
    /// Towards the top of a shield. On anything else it is `thumb`.
    pub upright: Vec3,
    /// How thick the handle is; 0 if the fist closes on nothing.
    pub girth: f32,
    pub length: f32,
    /// Its length in metres, were it made for a person of 1.8 m.
    pub life_size: f32,
    /// Whether its ends may swap, as those of a bow may.
    pub is_reversible: bool,
    /// Where the middle of a second hand may be. `low` is nearer to the first.
    pub second_hand: Option<Stretch>,
    pub trigger: Option<Vec3>,
    /// The point, the top of the head, the muzzle, or where an arrow rests.
    pub tip: Option<Vec3>,
    /// Where the blade or the head begins.
    pub base: Option<Vec3>,
    /// The end of a gun that goes against the shoulder.
    pub stock: Option<Vec3>,
    /// Only a launcher has this, in place of a stock: the underside of its tube, where it lies on the shoulder.
    pub shoulder_rest: Option<Vec3>,
    /// A gun's second grip, with `high` at the barrel.
    pub foregrip: Option<Stretch>,
    pub sights: Option<Sights>,
    pub edges: Edges,
    /// A shield's loop for the forearm.
    pub strap: Option<Vec3>,
    pub doubt: Option<Doubt>,
}

impl PropShape {
    /// A prop that is held in the middle of `handle`, and of which nothing else is known.
    pub fn held_by(kind: Kind, handle: Stretch, front: Vec3) -> Self {
        Self {
            kind,
            handle,
            grip: handle.at(0.5),
            thumb: handle.direction(),
            front,
            upright: handle.direction(),
            girth: 0.0,
            length: 1.0,
            life_size: 1.0,
            is_reversible: false,
            second_hand: None,
            trigger: None,
            tip: None,
            base: None,
            stock: None,
            shoulder_rest: None,
            foregrip: None,
            sights: None,
            edges: Edges::None,
            strap: None,
            doubt: None,
        }
    }

    /// A shield with the hand at its other strap. `None` if it has only one.
    pub fn by_other_strap(&self) -> Option<Self> {
        let shift = self.strap? - self.grip;
        let handle = Stretch { low: self.handle.low + shift, high: self.handle.high + shift };
        Some(Self { handle, grip: self.grip + shift, strap: Some(self.grip), ..self.clone() })
    }

    /// A shield with the hand at its other strap, if its top would otherwise be down on this arm.
    pub fn righted(&self, side: Side) -> Option<Self> {
        let thumb = (self.grip - self.strap?).cross(self.front).normalize_or_zero() * side.sign();
        self.by_other_strap().filter(|_| !self.is_reversible && thumb.dot(self.upright) < -UPSIDE_DOWN)
    }

    pub fn is_shield(&self) -> bool {
        self.kind.hold() == Hold::Shield
    }

    /// The normal of its plane of symmetry.
    pub fn side(&self) -> Vec3 {
        self.thumb.cross(self.front).normalize_or(self.thumb.any_orthonormal_vector())
    }

    /// Square to `front`, on the thumb's side: where a gun's sights are.
    pub fn top(&self) -> Vec3 {
        self.front.cross(self.side())
    }

    /// +Y towards a gun's sights, and +Z along its barrel.
    pub fn gun_axes(&self) -> Mat3 {
        Mat3::from_cols(self.side(), self.top(), self.front)
    }

    /// The handle's own axes: +Y towards the thumb, and +Z towards the front.
    pub fn handle_axes(&self) -> Quat {
        Quat::from_mat3(&Mat3::from_cols(self.side(), self.thumb, self.side().cross(self.thumb))).normalize()
    }

    /// Takes it for another kind, with the same handle.
    pub fn set_kind(&mut self, kind: Kind) {
        let sizes = kind.life_sizes();
        if kind != self.kind {
            self.life_size = self.life_size.clamp(1.15 * sizes.start(), 0.85 * sizes.end());
        }
        self.kind = kind;
        self.sights = self.sights.filter(|_| kind.is_gun());
        if kind.traits().second_hand == SecondHand::Nowhere {
            self.second_hand = None;
            self.stock = None;
            self.shoulder_rest = None;
            self.foregrip = None;
        }
    }

    /// The same prop, held elsewhere. What depended on the old hold is dropped, or measured again on its outermost `corners`.
    pub(super) fn reheld(&self, grip: Vec3, thumb: Vec3, front: Vec3, corners: &[Vec3]) -> Self {
        let handle = Stretch::around(grip, thumb * HAND_WIDTH * self.length / self.life_size / 2.0);
        let mut shape = Self {
            girth: self.girth,
            length: self.length,
            life_size: self.life_size,
            ..Self::held_by(self.kind, handle, front)
        };
        let heading = shape.heading();
        shape.tip = corners.iter().copied().max_by(|a, b| a.dot(heading).total_cmp(&b.dot(heading)));
        shape.base = Some(handle.high);
        let ahead = shape.tip.map(|tip| Stretch { low: tip - heading * (tip - grip).dot(heading), high: tip });
        let is_held_apart = matches!(self.kind.traits().second_hand, SecondHand::UnderBarrel | SecondHand::Apart);
        shape.second_hand = ahead.filter(|_| is_held_apart).map(|ahead| ahead.part(0.3, 0.6));
        shape
    }

    /// Where the shape leaves a choice, keeps the prop the way up that it was modelled.
    pub(super) fn settle_ties(&mut self) {
        if self.is_reversible && self.upright.y < 0.0 {
            self.upright = -self.upright;
        }
        if self.is_reversible && self.thumb.dot(Vec3::new(0.1, 1.0, 0.01)) < 0.0 {
            self.thumb = -self.thumb;
            self.handle = self.handle.reversed();
            self.tip = self.tip.map(|tip| 2.0 * self.grip - tip);
        }
    }

    /// Whether it is a vessel that could be either way up, and lies too askew for its model to say which.
    pub(super) fn lacks_an_up(&self) -> bool {
        const LEVEL: f32 = 0.98;
        self.kind == Kind::Other && self.is_reversible && self.thumb.y.abs().max(self.front.y.abs()) < LEVEL
    }

    /// Directions that are all but on one of the model's axes are put on it, so that the numbers come out round.
    pub(super) fn snap_to_axes(&mut self) {
        const NEARLY: f32 = 0.9994;
        for direction in [&mut self.thumb, &mut self.front] {
            let axis = direction.abs().max_position();
            if direction[axis].abs() > NEARLY {
                *direction = Vec3::AXES[axis] * direction[axis].signum();
            }
        }
    }

    /// The direction from its butt to its tip.
    pub fn heading(&self) -> Vec3 {
        if self.kind.is_gun() { self.front } else { self.thumb }
    }

    /// Whether a hand would be in about the same place on both, and turned the same way.
    pub fn is_held_like(&self, other: &Self) -> bool {
        const SAME_WAY: f32 = 0.75;
        let hand = HAND_WIDTH * self.length / self.life_size;
        let agreement = self.thumb.dot(other.thumb);
        self.handle.distance(other.grip).min(other.handle.distance(self.grip)) < 0.6 * hand
            && (agreement > SAME_WAY || (self.is_reversible && agreement < -SAME_WAY))
            && (self.front.dot(other.front) > SAME_WAY || !(self.kind.has_front() || other.kind.has_front()))
    }

    pub(super) fn is_finite(&self) -> bool {
        let points = [self.grip, self.thumb, self.front, self.handle.low, self.handle.high];
        points.iter().all(|point| point.is_finite()) && self.life_size.is_finite() && self.girth.is_finite()
    }

    /// `matrix` must scale evenly.
    pub fn transformed(&self, matrix: Affine3A) -> Self {
        let scale = matrix.matrix3.x_axis.as_dvec3().length() as f32;
        let point = |point: Vec3| matrix.transform_point3(point);
        let direction = |direction: Vec3| (matrix.transform_vector3(direction) / scale).normalize_or(Vec3::Y);
        Self {
            handle: self.handle.transformed(matrix),
            grip: point(self.grip),
            thumb: direction(self.thumb),
            front: direction(self.front),
            upright: direction(self.upright),
            girth: self.girth * scale,
            length: self.length * scale,
            second_hand: self.second_hand.map(|stretch| stretch.transformed(matrix)),
            trigger: self.trigger.map(point),
            tip: self.tip.map(point),
            base: self.base.map(point),
            stock: self.stock.map(point),
            shoulder_rest: self.shoulder_rest.map(point),
            foregrip: self.foregrip.map(|stretch| stretch.transformed(matrix)),
            sights: self.sights.map(|sights| Sights { rear: point(sights.rear), front: point(sights.front), ..sights }),
            strap: self.strap.map(point),
            ..*self
        }
    }
}

/// Whether a gun has its grip on top, as a minigun may. `muzzle` is from the grip, with +Z along the barrel and +Y up.
pub(crate) fn hangs_from_its_grip(muzzle: Vec3) -> bool {
    const SLOPE: f32 = -0.09;
    muzzle.y < SLOPE * muzzle.z
}
