//! The place on the character's skin that a hand is to touch.

use glam::Vec3;

use crate::base::spatial::Plane;
use crate::body::anatomy::{Bearer, Part, Side, Solid};
use crate::body::contacts::Place;
use crate::body::posture::{Physique, Posture};
use crate::body::solver::Obstacle;

/// In heights: a hand that touches this near to its place is there.
const SAME_PLACE: f32 = 0.015;
/// The ray to a place on the trunk or a leg starts on its axis, at this share of the way to the place's height.
const RAY_START: f32 = 0.8;

/// Where a hand of the character goes in one frame.
#[derive(Clone, Copy)]
pub(super) struct Landing<'a> {
    pub solid: &'a Solid,
    /// The skin there, on the standing body.
    pub skin: Plane,
    /// How far the pose has moved that skin away from its solid.
    pub drift: Vec3,
    pub place: Vec3,
    /// The point of the hand that touches, and the way from there to its place.
    pub point: Vec3,
    pub way: Vec3,
    pub gap: f32,
}

impl<'a> Landing<'a> {
    /// At the place on the character that is like the one which the source touches.
    pub fn like(
        [source, body]: [&'a Physique; 2],
        posture: &Posture,
        side: Side,
        part: Part,
        place: &Place,
        gap: f32,
    ) -> Option<Self> {
        let count = body.solids().of(part).count();
        let solid = body.solids().of(part).nth(place.solid * count / place.solids)?;
        let mut in_halves = (posture.turns[solid.patch.bone] * solid.axes).conjugate() * place.from_middle;
        if count != place.solids {
            let share_of_part = (place.solid as f32 + (in_halves.y + 1.0) / 2.0) / place.solids as f32;
            in_halves.y = 2.0 * (share_of_part * count as f32 - (place.solid * count / place.solids) as f32) - 1.0;
        }
        let hand_length = |body: &Physique| {
            body.solids().patch(Bearer::Hand(side)).map(|hand| hand.centre.distance(body.wrist(side)) + hand.radius)
        };
        let on_hand = body.posed_wrist(posture, side) + place.from_wrist * hand_length(body)? / hand_length(source)?;
        let landing = Self::towards(body, posture, solid, in_halves * solid.half_size, on_hand)?;
        Some(Self { gap: gap * body.solids().stature / source.solids().stature, ..landing })
    }

    /// The same, but at the place of its solid that the hand is nearest to now.
    pub fn where_the_hand_is(self, body: &Physique, posture: &Posture, side: Side) -> Option<Self> {
        let solid = self.solid;
        let standing = |point: Vec3| body.uncarried(posture, solid.patch.bone, point);
        let hand = body.solids().patch(Bearer::Hand(side))?;
        let approach = |point: Vec3| (solid.face_at(standing(point)).distance(standing(point)), point);
        let (_, on_hand) = body.skin(posture, hand).map(approach).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let offset = solid.axes.conjugate() * (standing(on_hand) - solid.centre);
        Some(Self { gap: self.gap, ..Self::towards(body, posture, solid, offset, on_hand)? })
    }

    /// `offset` leads from the solid's middle towards the place, on the solid's axes.
    fn towards(body: &Physique, posture: &Posture, solid: &'a Solid, offset: Vec3, on_hand: Vec3) -> Option<Self> {
        let bone = solid.patch.bone;
        let height = offset.y.clamp(-solid.half_size.y, solid.half_size.y);
        let start = if solid.part == Part::Head { Vec3::ZERO } else { Vec3::Y * RAY_START * height };
        let (point, normal) = solid.skin_towards(solid.centre + solid.axes * start, solid.centre + solid.axes * offset);
        let drift = body.drift(posture, solid, body.carried(posture, bone, point), f32::INFINITY)?;
        Some(Self {
            solid,
            drift,
            skin: Plane::through(point, normal),
            place: point + drift,
            point: on_hand,
            way: body.carried(posture, bone, point + drift) - on_hand,
            gap: 0.0,
        })
    }

    pub fn obstacle(self) -> Obstacle<'a> {
        Obstacle::Solid { solid: self.solid, dent: Some(self.skin), drift: self.drift }
    }

    /// How far a hand is from touching the solid anywhere.
    pub fn off_skin(self, body: &Physique, posture: &Posture, side: Side) -> f32 {
        let hand = body.solids().patch(Bearer::Hand(side));
        hand.map_or(0.0, |hand| self.obstacle().distance(body, posture, hand) - self.gap)
    }

    /// How far it is from touching at this place.
    pub fn miss(self, body: &Physique, posture: &Posture, side: Side) -> f32 {
        let Some(hand) = body.solids().patch(Bearer::Hand(side)) else { return 0.0 };
        let place = body.carried(posture, self.solid.patch.bone, self.place);
        let off_place = body.skin(posture, hand).map(|point| point.distance(place)).fold(f32::INFINITY, f32::min);
        self.off_skin(body, posture, side).max(off_place - SAME_PLACE * body.height() - self.gap)
    }
}
