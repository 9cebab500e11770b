//! Turning a swinging bone out of the body and the floor.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::feelers::{Dangling, Feeler};
use super::shape::{body_joints, size};
use crate::anim::compose::World;
use crate::base::math::{arc, inverse, smoothstep};
use crate::body::anatomy::{Part, Solid};
use crate::body::character::Character;

/// A body whose joints sink deeper than this share of its size swims or climbs, and the floor gives way.
const DEEPEST_DIP: f32 = 0.06;
/// Nearer to the floor than this share of its size, the body pushes less and less, since it may be lying on the skin.
const SQUEEZE: f32 = 0.1;
/// In one step a bone is turned at most this many times,
const ROUNDS: usize = 10;
/// by at most this many radians each,
const WIDEST_TURN: f32 = 0.1;
/// until a turn is smaller than this.
const SETTLED: f32 = 1e-4;
/// A bone resists turning as much as this many contacts at its tail would,
const DAMPING: f32 = 1.0;
/// and a contact with the floor counts as this many.
const FLOOR_WEIGHT: f32 = 4.0;
/// The sine of the steepest angle at which a bone climbs out of something that it starts in.
const STEEPEST_CLIMB: f32 = 0.15;
/// In radians. A bone that folded right back would spin about itself.
const SHARPEST_BEND: f32 = 1.8;

/// The body and the floor, in one pose.
pub(crate) struct Obstacles<'a> {
    dangling: &'a Dangling,
    solids: Vec<PlacedSolid<'a>>,
    floor: Option<f32>,
    scale: f32,
    /// [`SQUEEZE`], in metres.
    squeeze: f32,
}

impl<'a> Obstacles<'a> {
    /// `floor` is a height in the world.
    pub fn new(dangling: &'a Dangling, character: &'a Character, world: &World, floor: Option<f32>) -> Self {
        let meets_body = dangling.joints.iter().any(|felt| felt.meets_body);
        let mut solids = Vec::new();
        for (place, solid) in meets_body.then(|| &character.solids().all).into_iter().flatten().enumerate() {
            let placed = character.solids().world_from_upright(world, solid.patch.bone);
            if let Some(back) = inverse(placed).filter(|_| is_in_the_way(solid.part)) {
                solids.push(PlacedSolid { place, solid, world_from_solid: placed, solid_from_world: back });
            }
        }
        let scale = world.root.matrix3.x_axis.length();
        let size = size(character) * scale;
        let lowest = body_joints(character.anatomy()).map(|joint| world.position(joint).y).fold(f32::MAX, f32::min);
        let given_way = |floor: f32| floor - 2.0 * (floor - lowest - DEEPEST_DIP * size).max(0.0);
        Self { dangling, solids, floor: floor.map(given_way), scale, squeeze: SQUEEZE * size }
    }

    /// Turns the way from a joint to its tail until the joint's skin is clear. `posed` is its matrix before it swings.
    pub fn clear(&self, joint: usize, posed: Affine3A, way: Vec3) -> Vec3 {
        let felt = &self.dangling.joints[joint];
        let head = Vec3::from(posed.translation);
        let posed_way = posed.transform_vector3(felt.tail);
        let arms: Vec<Vec3> = felt.feelers.iter().map(|feeler| posed.transform_vector3(feeler.point)).collect();
        let reach = arms.iter().map(|arm| arm.length()).fold(0.0, f32::max);
        let is_in_reach = |placed: &&PlacedSolid| {
            let patch = &placed.solid.patch;
            let distance = placed.world_from_solid.transform_point3(patch.centre).distance(head);
            felt.meets_body && distance < reach + patch.loose_radius() * self.scale
        };
        let solids: Vec<&PlacedSolid> = self.solids.iter().filter(is_in_reach).collect();
        let limited = |way: Vec3| match felt.meets_body && way.angle_between(posed_way) > SHARPEST_BEND {
            true => posed_way.rotate_towards(way, SHARPEST_BEND),
            false => way,
        };
        let mut way = limited(felt.flattened(posed, way));
        for _ in 0..ROUNDS {
            let turn = arc(posed_way, way);
            let mut balance = Balance::new(way, reach);
            for (feeler, arm) in felt.feelers.iter().zip(arms.iter().map(|&arm| turn * arm)) {
                let height = self.floor.map_or(f32::MAX, |floor| head.y + arm.y - floor);
                balance.add(
                    arm,
                    Contact { outwards: Vec3::Y, depth: feeler.floor_gap * self.scale - height },
                    FLOOR_WEIGHT,
                );
                // The floor has the last word on what is caught between it and the body.
                let weight = smoothstep(height / self.squeeze);
                for contact in solids.iter().filter_map(|placed| placed.meet(feeler, head + arm)) {
                    balance.add(arm, contact, weight);
                }
            }
            let swing = balance.swing();
            if swing.length() < SETTLED {
                break;
            }
            way = limited(Quat::from_scaled_axis(swing.clamp_length_max(WIDEST_TURN)) * way);
        }
        way
    }
}

/// Arms are left out, as they pass through a cape too fast to push it aside.
fn is_in_the_way(part: Part) -> bool {
    part.is_obstacle() || matches!(part, Part::Foot(_))
}

/// The way out of something, and how far that is.
#[derive(Clone, Copy)]
struct Contact {
    outwards: Vec3,
    depth: f32,
}

struct PlacedSolid<'a> {
    place: usize,
    solid: &'a Solid,
    world_from_solid: Affine3A,
    solid_from_world: Affine3A,
}

impl PlacedSolid<'_> {
    /// For a feeler at some point of the world. `None` if it is clear.
    fn meet(&self, feeler: &Feeler, point: Vec3) -> Option<Contact> {
        let gap = *feeler.solid_gaps.get(self.place)?;
        let point = self.solid_from_world.transform_point3(point);
        let in_box = self.solid.axes.conjugate() * (point - self.solid.centre);
        if (in_box.abs() - self.solid.half_size).max_element() > gap.max(0.0) {
            return None;
        }
        let face = self.solid.face_at(point);
        let depth = gap - face.distance(point);
        let (outwards, scale) = self.world_from_solid.transform_vector3(face.normal).normalize_and_length();
        (depth > 0.0).then_some(Contact { outwards, depth: depth * scale })
    }
}

/// The swing of one bone that does most for all its contacts at once, by damped least squares. Met one by one, contacts
/// on both sides would throw it to and fro.
struct Balance {
    axis: Vec3,
    reach: f32,
    resistance: Mat3,
    torque: Vec3,
}

impl Balance {
    fn new(way: Vec3, reach: f32) -> Self {
        Self { axis: way.normalize_or_zero(), reach, resistance: Mat3::IDENTITY * DAMPING, torque: Vec3::ZERO }
    }

    /// Adds the contact of a point that lies at `arm` from the joint.
    fn add(&mut self, arm: Vec3, contact: Contact, weight: f32) {
        let depth = contact.depth.min(STEEPEST_CLIMB * arm.length() - arm.dot(contact.outwards));
        if depth > 0.0 {
            let lever = arm.cross(contact.outwards).reject_from_normalized(self.axis) / self.reach;
            self.resistance += Mat3::from_cols(lever * lever.x, lever * lever.y, lever * lever.z) * weight;
            self.torque += lever * weight * depth / self.reach;
        }
    }

    /// As an axis that is scaled by the angle.
    fn swing(&self) -> Vec3 {
        self.resistance.inverse() * self.torque
    }
}
