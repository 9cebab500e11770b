//! Spring bones, one step at a time, by the method of VRM's specification.

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::Pose;
use super::compose::World;
use crate::asset::{Asset, Collider, ColliderShape, NodeId, SpringJoint, Springs};
use crate::base::math::{Stretch, arc, handedness, inverse};

/// What a spring does depends on how often it is stepped. Avatars are tuned at this many steps a second.
pub(crate) const STEP_RATE: f64 = 60.0;

/// Where a joint's tail is in the world, and where it was a step before.
#[derive(Clone, Copy)]
struct Tail {
    now: Vec3,
    before: Vec3,
}

pub(crate) struct Simulation<'a> {
    asset: &'a Asset,
    springs: &'a Springs,
    /// The joints and all that hangs from them, parents first, each with its place among the joints.
    moved: Vec<(NodeId, Option<usize>)>,
    /// For each joint, the topmost joint above it.
    tops: Vec<NodeId>,
    tails: Vec<Tail>,
    /// The nodes as the last step was given them.
    last: Vec<Affine3A>,
    /// How much larger than in its file the model is placed.
    scale: f32,
    /// In seconds.
    step: f32,
}

/// The joints that hang from no other.
pub(crate) fn top_joints(asset: &Asset, springs: &Springs) -> Vec<NodeId> {
    let mut is_joint = vec![false; asset.nodes.len()];
    for joint in &springs.joints {
        is_joint[joint.node] = true;
    }
    asset.topmost(|node| is_joint[node])
}

impl<'a> Simulation<'a> {
    /// Starts with every tail at rest where `world` has it.
    pub fn new(asset: &'a Asset, springs: &'a Springs, world: &World, step: f64) -> Self {
        let mut places = vec![None; asset.nodes.len()];
        for (place, joint) in springs.joints.iter().enumerate() {
            places[joint.node] = Some(place);
        }
        let mut moved = Vec::new();
        let mut tops: Vec<NodeId> = springs.joints.iter().map(|joint| joint.node).collect();
        for top in top_joints(asset, springs) {
            for &node in asset.subtree(top) {
                moved.push((node, places[node]));
                if let Some(place) = places[node] {
                    tops[place] = top;
                }
            }
        }
        let resting = springs.joints.iter().map(|joint| world.nodes[joint.node].transform_point3(joint.tail));
        Self {
            asset,
            springs,
            moved,
            tops,
            tails: resting.map(|now| Tail { now, before: now }).collect(),
            last: world.nodes.clone(),
            scale: world.root.matrix3.x_axis.length(),
            step: step as f32,
        }
    }

    /// Takes the chains along to another pose as they swing, as from the end of a loop to its start.
    pub fn jump_to(&mut self, world: &World) {
        for (tail, &top) in self.tails.iter_mut().zip(&self.tops) {
            tail.carry(self.last[top], world.nodes[top]);
        }
        self.last.clone_from(&world.nodes);
    }

    /// Goes on to a pose, and gives the turn of each joint about its own axes. `world` gets those turns too.
    ///
    /// `clear` is given a joint's place, its matrix before it is turned, and the way from there to its tail. It may
    /// give another such way.
    pub fn step(
        &mut self,
        pose: &Pose,
        world: &mut World,
        mut clear: impl FnMut(usize, Affine3A, Vec3) -> Vec3,
    ) -> Vec<Quat> {
        for (tail, joint) in self.tails.iter_mut().zip(&self.springs.joints) {
            if let Some(centre) = joint.centre {
                tail.carry(self.last[centre], world.nodes[centre]);
            }
        }
        self.last.clone_from(&world.nodes);
        let mut turns = vec![Quat::IDENTITY; self.tails.len()];
        for &(node, place) in &self.moved {
            let posed = world.above(self.asset, node) * pose.get(node).to_affine();
            world.nodes[node] = posed;
            let Some(place) = place else { continue };
            let joint = &self.springs.joints[place];
            let posed_way = posed.transform_vector3(joint.tail);
            let free = Some(self.swing(joint, self.tails[place], posed, world)).filter(|way| way.is_finite());
            let free = free.unwrap_or(posed_way);
            let way = Some(clear(place, posed, free)).filter(|way| way.is_finite()).unwrap_or(free);
            let head = Vec3::from(posed.translation);
            self.tails[place].advance(head + free, head + way);
            turns[place] = on_own_axes(arc(posed_way, way), posed);
            world.nodes[node] = posed * Affine3A::from_quat(turns[place]);
        }
        turns
    }

    /// The way from a joint to where its tail comes next.
    fn swing(&self, joint: &SpringJoint, tail: Tail, posed: Affine3A, world: &World) -> Vec3 {
        let head = Vec3::from(posed.translation);
        let (axis, length) = posed.transform_vector3(joint.tail).normalize_and_length();
        let way_to = |point: Vec3| (point - head).normalize_or(axis) * length;
        let usual_steps = self.step * STEP_RATE as f32;
        let inertia = (tail.now - tail.before) * (1.0 - joint.drag).powf(usual_steps);
        let support = posed.transform_vector3(joint.support).normalize_or_zero() * joint.support.length();
        let pull = (axis * joint.stiffness + joint.gravity + support) * self.scale * self.step * usual_steps;
        let mut way = way_to(tail.now + inertia + pull);
        for &collider in joint.colliders.iter() {
            if let Some(push) = self.push(&self.springs.colliders[collider], world, head + way, joint.radius) {
                way = way_to(head + way + push);
            }
        }
        way
    }

    /// What moves a ball clear of a collider. `None` if it is clear.
    fn push(&self, collider: &Collider, world: &World, centre: Vec3, radius: f32) -> Option<Vec3> {
        let placed = world.nodes[collider.node];
        let (outwards, gap) = match collider.shape {
            ColliderShape::Plane { point, normal } => {
                let normal = placed.transform_vector3(normal).normalize_or_zero();
                (normal, normal.dot(centre - placed.transform_point3(point)))
            }
            ColliderShape::Capsule { ends: [low, high], radius, keeps_inside } => {
                let line = Stretch { low, high }.transformed(placed);
                let nearest = if low == high { line.low } else { line.nearest(centre) };
                let (away, distance) = (centre - nearest).normalize_and_length();
                let side = if keeps_inside { -1.0 } else { 1.0 };
                (away * side, (distance - radius * self.scale) * side)
            }
        };
        let depth = radius * self.scale - gap;
        (depth > 0.0).then(|| outwards * depth)
    }
}

impl Tail {
    /// Goes to `next`, having been bound for `free`. Being pushed aside makes it no faster, or it would bounce.
    fn advance(&mut self, free: Vec3, next: Vec3) {
        let step = (next - self.now).clamp_length_max(free.distance(self.now));
        *self = Self { now: next, before: next - step };
    }

    /// Moves it as a node has moved.
    fn carry(&mut self, from: Affine3A, to: Affine3A) {
        let Some(movement) = inverse(from).map(|back| to * back) else { return };
        *self = Self { now: movement.transform_point3(self.now), before: movement.transform_point3(self.before) };
    }
}

/// A turn in the world, as one about the axes of a node.
fn on_own_axes(turn: Quat, node: Affine3A) -> Quat {
    let axis = (node.matrix3.transpose() * turn.xyz()).normalize_or_zero() * handedness(node.matrix3);
    Quat::from_vec4((axis * turn.xyz().length()).extend(turn.w).normalize_or(Vec4::W))
}
