//! The parts of a picture that need drawing.

use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec2, Vec3};

use super::{Floor, Viewpoint};
use crate::base::math::Bounds;

/// Pixels around what is drawn, for lines, points and rounding.
const MARGIN: f32 = 2.0;
/// Of the polygon that stands for the floor's rim.
const FLOOR_SIDES: usize = 16;

/// A rectangle of a picture, in pixels from its top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Region {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Region {
    pub fn whole(size: UVec2) -> Self {
        Self { corner: UVec2::ZERO, size }
    }

    /// The pixels around a box, in a picture of this size. Never empty.
    pub fn around(covered: Bounds, size: UVec2) -> Self {
        let covered = if covered.is_empty() { Bounds::of([Vec3::ZERO]) } else { covered };
        let corner = (covered.min.truncate() - MARGIN).as_uvec2().min(size - 1);
        let end = (covered.max.truncate() + MARGIN).ceil().as_uvec2().clamp(corner + 1, size);
        Self { corner, size: end - corner }
    }

    /// The rows of a picture of this size from the floor's highest point down. Above them is only the background.
    pub fn of_floor(floor: Floor, viewpoint: &Viewpoint, size: UVec2) -> Self {
        // A polygon around the floor, cut where it passes behind the eye.
        let radius = floor.radius / (PI / FLOOR_SIDES as f32).cos();
        let corner = |index: usize| {
            let direction = Vec2::from_angle(TAU * index as f32 / FLOOR_SIDES as f32);
            viewpoint.clip_from_world * (floor.centre + Vec3::new(direction.x, 0.0, direction.y) * radius).extend(1.0)
        };
        let mut highest = -1.0_f32;
        for side in 0..FLOOR_SIDES {
            let from = corner(side);
            let to = corner(side + 1);
            if from.w > 0.0 {
                highest = highest.max(from.y / from.w);
            }
            if (from.w > 0.0) != (to.w > 0.0) && from.lerp(to, from.w / (from.w - to.w)).y >= 0.0 {
                highest = 1.0;
            }
        }
        let top = (((1.0 - highest) / 2.0 * size.y as f32 - MARGIN) as u32).min(size.y - 1);
        Self { corner: UVec2::new(0, top), size: size.with_y(size.y - top) }
    }

    fn between(corner: UVec2, end: UVec2) -> Option<Self> {
        corner.cmplt(end).all().then(|| Self { corner, size: end - corner })
    }

    pub fn end(self) -> UVec2 {
        self.corner + self.size
    }

    /// What is left of it above, below, and on each side of a hole.
    pub fn without(self, hole: Self) -> impl Iterator<Item = Self> {
        let start = hole.corner.clamp(self.corner, self.end());
        let end = hole.end().clamp(self.corner, self.end());
        let sides = [
            Self::between(self.corner, self.end().with_y(start.y)),
            Self::between(self.corner.with_y(end.y), self.end()),
            Self::between(self.corner.with_y(start.y), end.with_x(start.x)),
            Self::between(start.with_x(end.x), self.end().with_y(end.y)),
        ];
        sides.into_iter().flatten()
    }
}
