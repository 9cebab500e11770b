//! Places and directions of a standing humanoid by which it holds things.

use glam::Vec3;

use super::anatomy::{Anatomy, Part, Side, Solid};
use super::posture::Physique;

/// A figure is a toy from this share on.
const TOY: f32 = 0.6;
/// The hollow of a shoulder and its top, as shares of the way from its joint to the other's.
const HOLLOW_INWARDS: f32 = 0.125;
const TOP_INWARDS: f32 = 0.05;

impl Anatomy {
    /// In the model, from the shoulder to the wrist.
    pub fn arm_length(&self, side: Side) -> Option<f32> {
        let arm = self.arm(side)?;
        let [shoulder, elbow] = [arm.upper, arm.lower.unwrap_or(arm.upper)].map(|bone| self.world.position(bone));
        Some(shoulder.distance(elbow) + elbow.distance(self.hand(side)?.base))
    }
}

impl Physique {
    pub fn is_toy(&self) -> bool {
        self.solids().toy_share > TOY
    }

    /// Whether it is a toy that has no room for a weapon between its hands and its head.
    pub fn is_cramped(&self) -> bool {
        let is_wider_than_an_arm = |head: &Solid| 2.0 * head.half_size.min_element() > self.arm_length;
        self.is_toy() && self.solids().of(Part::Head).next().is_none_or(is_wider_than_an_arm)
    }

    /// The shoulder of an arm of one piece stands for its elbow.
    pub fn elbow(&self, side: Side) -> Vec3 {
        let arm = self.arm(side);
        self.places[arm.lower.unwrap_or(arm.upper)]
    }

    /// The direction from the shoulder to the elbow.
    pub fn upper_arm(&self, side: Side) -> Vec3 {
        (self.elbow(side) - self.places[self.arm(side).upper]).normalize_or_zero()
    }

    /// The direction from the elbow to the wrist. An arm of one piece runs as its end does, wherever its joint is.
    pub fn forearm(&self, side: Side) -> Vec3 {
        let along = match self.arm(side).lower {
            Some(_) => self.wrist(side) - self.elbow(side),
            None => self.direction(self.anatomy().hands[side as usize].along),
        };
        along.normalize_or(Vec3::X * side.sign())
    }

    /// Where the wrist is, or would be if an arm of one piece had its joint on its centre line.
    pub fn wrist_in_line(&self, side: Side) -> Vec3 {
        let wrist = self.wrist(side);
        let elbow = self.elbow(side);
        if self.arm(side).lower.is_some() { wrist } else { elbow + self.forearm(side) * elbow.distance(wrist) }
    }

    pub fn hollow_of_shoulder(&self, side: Side) -> Vec3 {
        self.way_out(self.inside_shoulder(side, HOLLOW_INWARDS), Vec3::Z)
    }

    pub fn top_of_shoulder(&self, side: Side) -> Vec3 {
        self.way_out(self.inside_shoulder(side, TOP_INWARDS), Vec3::Y)
    }

    /// The skin in the middle of the trunk's front, at a height.
    pub fn belly(&self, height: f32) -> Vec3 {
        let behind = self.inside_shoulder(Side::Left, 0.5).z;
        self.way_out(Vec3::new(self.standing_place.x, height, behind), Vec3::Z)
    }

    fn inside_shoulder(&self, side: Side, inwards: f32) -> Vec3 {
        let [joint, other] = [side, side.other()].map(|side| self.places[self.arm(side).upper]);
        joint.lerp(other, inwards)
    }

    /// Where a line from inside leaves the trunk and the shoulders.
    fn way_out(&self, from: Vec3, direction: Vec3) -> Vec3 {
        const STEPS: usize = 200;
        let step = direction * 0.002 * self.height();
        let counts = |solid: &&Solid| matches!(solid.part, Part::Trunk | Part::UpperArm(_));
        let is_inside = |point: Vec3| {
            self.solids().all.iter().filter(counts).any(|solid| solid.face_at(point).distance(point) < 0.0)
        };
        let last_inside = (0..STEPS).rfind(|&count| is_inside(from + step * count as f32));
        from + step * last_inside.map_or(0.0, |count| count as f32 + 1.0)
    }
}
