//! Symmetric rigs, drawn as points about the plane x = 0 and then given any axes, order and place.

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};

use crate::anim::Pose;
use crate::anim::mirror::Plane;
use crate::asset::{Asset, Node, NodeId, Parts, Skin};
use crate::base::math::Transform;
use crate::testing::{random_rotation, random_vector};

pub const FLIP: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

#[derive(Clone)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub position: Vec3,
    pub partner: Option<usize>,
}

/// Parents come first.
#[derive(Clone, Default)]
pub struct Sketch(pub Vec<Bone>);

/// A sketch as an asset, with the right answers.
pub struct Rig {
    pub asset: Asset,
    pub plane: Plane,
    pub partners: Vec<Option<NodeId>>,
}

impl Sketch {
    /// A bone on one side only.
    pub fn single(&mut self, name: &str, parent: Option<usize>, position: impl Into<Vec3>) -> usize {
        self.0.push(Bone { name: name.to_owned(), parent, position: position.into(), partner: None });
        self.0.len() - 1
    }

    pub fn centre(&mut self, name: &str, parent: Option<usize>, position: impl Into<Vec3>) -> usize {
        let bone = self.single(name, parent, position);
        self.0[bone].partner = Some(bone);
        bone
    }

    /// A left bone and its mirror image, in that order.
    pub fn pair(&mut self, name: &str, parents: [usize; 2], position: impl Into<Vec3>) -> [usize; 2] {
        let position = position.into();
        let left = self.single(&format!("{name}.L"), Some(parents[0]), position);
        let right = self.single(&format!("{name}.R"), Some(parents[1]), position * FLIP);
        (self.0[left].partner, self.0[right].partner) = (Some(right), Some(left));
        [left, right]
    }

    pub fn find(&self, name: &str) -> usize {
        self.0.iter().position(|bone| bone.name == name).unwrap()
    }

    /// Hips, a spine, and limbs whose collar bones both start on the centre line.
    pub fn biped() -> Self {
        let mut sketch = Self::default();
        let hips = sketch.centre("hips", None, [0.0, 1.0, 0.0]);
        let chest = sketch.centre("chest", Some(hips), [0.0, 1.3, 0.02]);
        sketch.centre("head", Some(chest), [0.0, 1.6, 0.05]);
        let arm = [("collar", [0.0, 1.45, 0.0]), ("arm", [0.2, 1.45, 0.0]), ("forearm", [0.45, 1.4, -0.03])];
        let forearms = arm.into_iter().fold([chest; 2], |parents, (name, place)| sketch.pair(name, parents, place));
        sketch.pair("hand", forearms, [0.7, 1.35, 0.02]);
        let leg = [("thigh", [0.1, 0.95, 0.0]), ("shin", [0.11, 0.5, 0.04]), ("foot", [0.12, 0.08, 0.0])];
        leg.into_iter().fold([hips; 2], |parents, (name, place)| sketch.pair(name, parents, place));
        sketch
    }

    /// A spine with branching limbs, some of which start on the centre line or share their first position.
    pub fn creature(random: &mut Rng) -> Self {
        let mut sketch = Self::default();
        let mut spine = vec![sketch.centre("spine 0", None, [0.0, 1.0, 0.0])];
        for number in 1..random.usize(2..7) {
            let parent = spine[random.usize(number.saturating_sub(2)..number)];
            let step = random_vector(random).with_x(0.0).normalize() * (0.15 + 0.2 * random.f32());
            spine.push(sketch.centre(&format!("spine {number}"), Some(parent), sketch.0[parent].position + step));
        }
        for limb in 0..random.usize(1..5) {
            let base = spine[random.usize(..spine.len())];
            let mut pairs = vec![[base; 2]];
            for part in 0..random.usize(2..9) {
                let parents = pairs[if part < 3 { part } else { random.usize(2..=part) }];
                let outward = (random_vector(random) + Vec3::X * 1.3).normalize() * (0.05 + 0.25 * random.f32());
                let step = if part == 0 && random.bool() { Vec3::ZERO } else { outward };
                let name = format!("limb{}_part{}", (b'A' + limb as u8) as char, (b'A' + part as u8) as char);
                pairs.push(sketch.pair(&name, parents, sketch.0[parents[0]].position + step));
            }
        }
        sketch
    }

    pub fn numbered(mut self) -> Self {
        for (number, bone) in self.0.iter_mut().enumerate() {
            bone.name = format!("{}", number * 7919 % 1009);
        }
        self
    }

    /// The rig with random bone axes and node order, facing any way, anywhere on the floor, in any unit.
    pub fn build(&self, random: &mut Rng) -> Rig {
        let unit = [0.01, 1.0, 100.0][random.usize(..3)];
        let heading = Quat::from_rotation_y(random.f32() * std::f32::consts::TAU);
        let place = random_vector(random).with_y(0.0) * 2.0 * unit;
        let mut world = |bone: &Bone| {
            Affine3A::from_rotation_translation(random_rotation(random), place + heading * bone.position * unit)
        };
        let worlds: Vec<Affine3A> = self.0.iter().map(&mut world).collect();
        let mut order: Vec<usize> = (0..worlds.len()).collect();
        random.shuffle(&mut order);
        let node_of = |bone: usize| NodeId::new(order.iter().position(|&other| other == bone).unwrap());
        let node = |&bone: &usize| {
            let Bone { name, parent, .. } = &self.0[bone];
            let local = parent.map_or(Affine3A::IDENTITY, |parent| worlds[parent].inverse()) * worlds[bone];
            Node::new(name, parent.map(node_of), Transform { scale: Vec3::ONE, ..Transform::from_affine(local) })
        };
        let joint_from_mesh = order.iter().map(|&bone| worlds[bone].inverse()).collect();
        let skins = vec![Skin { joints: NodeId::all(&order).collect(), joint_from_mesh }];
        Rig {
            asset: Asset::new(Parts { nodes: order.iter().map(node).collect(), skins, ..Parts::default() }).unwrap(),
            plane: Plane::through(place, heading * Vec3::X).unwrap(),
            partners: order.iter().map(|&bone| self.0[bone].partner.map(node_of)).collect(),
        }
    }
}

impl Rig {
    /// Every bone that has a partner turned at random.
    pub fn turned_pose(&self, random: &mut Rng) -> Pose {
        let mut pose = Pose::rest(&self.asset);
        for node in self.asset.node_ids().filter(|&node| self.partners[node].is_some()) {
            pose.set_rotation(node, random_rotation(random));
        }
        pose
    }

    /// As `turned_pose`, and also moved and evenly scaled.
    pub fn wild_pose(&self, random: &mut Rng) -> Pose {
        let mut pose = self.turned_pose(random);
        for node in self.asset.node_ids().filter(|&node| self.partners[node].is_some()) {
            let Transform { translation, rotation, .. } = pose.get(node);
            let translation = translation + random_vector(random) * 0.3 * translation.length();
            pose.set(node, Transform { translation, rotation, scale: Vec3::splat(0.8 + 0.4 * random.f32()) });
        }
        pose
    }
}
