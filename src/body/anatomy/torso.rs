//! The trunk as an oval tube. It defines the ready-made holsters, and the elbow and the stock of a scene that states a
//! `slide` or `shoulder`, so changing it would move what such scenes show. All else asks the solids.

use glam::{Vec2, Vec3};

use super::{Anatomy, Side, Spot};
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::percentile;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Torso {
    /// The middle of the body at the height of the hips, and at that of the shoulders.
    pub low: Spot,
    pub high: Spot,
    /// A point on the chest's left side, level with `high`.
    pub flank: Spot,
    /// Half its width and half its depth.
    pub radii: Vec2,
}

impl Torso {
    /// `None` for a body without hips or arms.
    pub fn new(anatomy: &Anatomy) -> Option<Self> {
        let world = &anatomy.world;
        let hips = anatomy.trunk.hips?;
        let chest = anatomy.trunk.spine.last().copied().unwrap_or(hips);
        let [left, right] = [anatomy.arm(Side::Left)?, anatomy.arm(Side::Right)?].map(|arm| world.position(arm.upper));
        let between_shoulders = left.midpoint(right);
        let bones: Vec<NodeId> = [hips].into_iter().chain(anatomy.trunk.spine.iter().copied()).collect();
        let points =
            || bones.iter().flat_map(|&bone| anatomy.skin_points(bone)).map(|&point| point - between_shoulders);
        let half_span = left.distance(right).max(1e-6) / 2.0;
        let half_width = percentile(points().map(|point| point.dot(anatomy.left()).abs()), 0.85);
        let [back, front] =
            [0.04, 0.96].map(|share| percentile(points().map(|point| point.dot(anatomy.facing)), share));
        let [back, front] = [back.unwrap_or(-0.55 * half_span), front.unwrap_or(0.65 * half_span)];
        let high = between_shoulders + anatomy.facing * back.midpoint(front);
        let leg_tops = anatomy.legs.iter().map(|leg| world.position(leg.limb.upper).dot(anatomy.up));
        let hip_height = leg_tops.fold(world.position(hips).dot(anatomy.up), f32::max);
        let low = high + anatomy.up * (hip_height - high.dot(anatomy.up)).min(-0.5 * half_span);
        let radii =
            Vec2::new(half_width.unwrap_or(0.8 * half_span), (front - back) / 2.0).max(Vec2::splat(0.2 * half_span));
        Some(Self {
            low: Spot::new(world, hips, low),
            high: Spot::new(world, chest, high),
            flank: Spot::new(world, chest, high + anatomy.left() * radii.x),
            radii,
        })
    }

    pub fn posed(&self, world: &World) -> PosedTorso {
        let [low, high] = [self.low, self.high].map(|spot| spot.position(world));
        let up = (high - low).normalize_or(Vec3::Y);
        let to_flank = self.flank.position(world) - high;
        let left = to_flank.reject_from_normalized(up).normalize_or(Vec3::X);
        PosedTorso { low, high, up, left, facing: left.cross(up), radii: self.radii * to_flank.length() / self.radii.x }
    }
}

/// In the world.
pub(crate) struct PosedTorso {
    low: Vec3,
    pub high: Vec3,
    pub up: Vec3,
    pub left: Vec3,
    pub facing: Vec3,
    pub radii: Vec2,
}

impl PosedTorso {
    pub fn hollow_of_shoulder(&self, joint: Vec3) -> Vec3 {
        /// From the joint: this share of the way to the spine, and of the chest's depth forward.
        const INWARDS: f32 = 0.22;
        const FORWARDS: f32 = 0.55;
        joint.lerp(self.high, INWARDS) + self.facing * FORWARDS * self.radii.y
    }

    /// How deep a ball is in it, from 0 when it only touches to 1 on the spine.
    pub fn depth(&self, centre: Vec3, radius: f32) -> f32 {
        let height = (centre - self.low).dot(self.up).clamp(0.0, self.low.distance(self.high));
        let offset = centre - self.low - self.up * height;
        let local = Vec3::new(offset.dot(self.left), offset.dot(self.facing), offset.dot(self.up));
        (1.0 - (local / (self.radii.extend(0.4 * self.radii.y) + radius)).length()).max(0.0)
    }
}
