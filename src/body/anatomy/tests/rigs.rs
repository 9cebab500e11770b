//! Bare skeletons, built as common rigging tools build them.

use glam::Vec3;

use crate::asset::{Asset, Mesh, Node, NodeId, Parts, Primitive};
use crate::base::math::{Bounds, Transform};

/// Joints given by their places in the model. A name that has `.L` is built on both sides.
#[derive(Clone, Default)]
pub(crate) struct Rig(Vec<Joint>);

#[derive(Clone)]
struct Joint {
    name: String,
    parent: String,
    place: Vec3,
}

impl Rig {
    /// Adds joints, each below the one before.
    pub fn chain(mut self, parent: &str, joints: &[(&str, [f32; 3])]) -> Self {
        let mut parent = parent;
        for &(name, place) in joints {
            self.0.push(Joint { name: name.to_owned(), parent: parent.to_owned(), place: place.into() });
            parent = name;
        }
        self
    }

    pub fn reparent(mut self, name: &str, parent: &str) -> Self {
        self.0.iter_mut().find(|joint| joint.name == name).unwrap().parent = parent.to_owned();
        self
    }

    /// Puts a new joint half way between a joint and its parent.
    pub fn split_above(self, name: &str, new: &str) -> Self {
        let joint = self.0.iter().find(|joint| joint.name == name).unwrap().clone();
        let above = self.0.iter().find(|other| other.name == joint.parent).unwrap().place;
        self.chain(&joint.parent, &[(new, joint.place.midpoint(above).into())]).reparent(name, new)
    }

    pub fn reshaped(mut self, place: impl Fn(Vec3) -> Vec3) -> Self {
        for joint in &mut self.0 {
            joint.place = place(joint.place);
        }
        self
    }

    pub fn build(&self) -> Asset {
        Asset::new(Parts { nodes: self.nodes(), ..Parts::default() }).unwrap()
    }

    /// Plain nodes in place of the joints. Some get a box, given by two corners, whose node lies at the first.
    pub fn build_of_boxes(&self, boxes: &[(&str, [[f32; 3]; 2])]) -> Asset {
        let joints = self.both_sides();
        let mut nodes: Vec<Node> = self.nodes().into_iter().map(|node| Node { joint: false, ..node }).collect();
        let mut meshes = Vec::new();
        for (group, joint) in joints.iter().enumerate() {
            let side = Vec3::new(if joint.name.ends_with(".R") { -1.0 } else { 1.0 }, 1.0, 1.0);
            for (_, corners) in boxes.iter().filter(|(name, _)| *name == joint.name.replace(".R", ".L")) {
                let [origin, far] = corners.map(|corner| Vec3::from(corner) * side);
                let positions = Bounds::of([Vec3::ZERO, far - origin]).corners().to_vec();
                let primitives = vec![Primitive { positions, indices: vec![0, 1, 2, 5, 6, 7], ..Primitive::default() }];
                let rest = Transform { translation: origin - joint.place, ..Transform::IDENTITY };
                nodes.push(Node { mesh: Some(meshes.len()), ..Node::new("cube", Some(NodeId::new(group)), rest) });
                meshes.push(Mesh { primitives, ..Mesh::default() });
            }
        }
        Asset::new(Parts { nodes, meshes, ..Parts::default() }).unwrap()
    }

    fn both_sides(&self) -> Vec<Joint> {
        let mut joints = self.0.clone();
        for joint in self.0.iter().filter(|joint| joint.name.contains(".L")) {
            let place = joint.place * Vec3::new(-1.0, 1.0, 1.0);
            joints.push(Joint {
                name: joint.name.replace(".L", ".R"),
                parent: joint.parent.replace(".L", ".R"),
                place,
            });
        }
        joints
    }

    fn nodes(&self) -> Vec<Node> {
        let joints = self.both_sides();
        let node = |joint: &Joint| {
            let parent = joints.iter().position(|other| other.name == joint.parent);
            let translation = joint.place - parent.map_or(Vec3::ZERO, |parent| joints[parent].place);
            let rest = Transform { translation, ..Transform::IDENTITY };
            Node { joint: true, ..Node::new(&joint.name, parent.map(NodeId::new), rest) }
        };
        joints.iter().map(node).collect()
    }

    /// An adult in a T, without fingers.
    pub fn adult() -> Self {
        let trunk = [
            ("root", [0.0; 3]),
            ("hips", [0.0, 0.98, 0.0]),
            ("spine", [0.0, 1.1, 0.0]),
            ("chest", [0.0, 1.28, 0.0]),
            ("neck", [0.0, 1.5, -0.01]),
            ("head", [0.0, 1.6, 0.01]),
        ];
        let arm = [
            ("collar.L", [0.03, 1.44, 0.0]),
            ("arm.L", [0.18, 1.44, -0.02]),
            ("forearm.L", [0.47, 1.44, -0.03]),
            ("hand.L", [0.73, 1.44, -0.02]),
        ];
        let leg = [
            ("thigh.L", [0.1, 0.93, 0.0]),
            ("shin.L", [0.1, 0.51, 0.01]),
            ("foot.L", [0.1, 0.09, -0.02]),
            ("toe.L", [0.1, 0.02, 0.11]),
        ];
        Self::default().chain("", &trunk).chain("chest", &arm).chain("hips", &leg)
    }

    pub fn with_fingers(mut self) -> Self {
        for (finger, z) in [("middle", -0.01), ("little", -0.055), ("index", 0.015), ("ring", -0.033)] {
            let [palm, first, second, third] = [0, 1, 2, 3].map(|joint| format!("{finger}{joint}.L"));
            let joints = [(&*palm, 0.755), (&*first, 0.82), (&*second, 0.86), (&*third, 0.885)];
            self = self.chain("hand.L", &joints.map(|(name, x)| (name, [x, 1.44, z])));
        }
        let thumb =
            [("thumb1.L", [0.755, 1.43, 0.005]), ("thumb2.L", [0.78, 1.42, 0.035]), ("thumb3.L", [0.805, 1.41, 0.055])];
        self.chain("hand.L", &thumb)
    }

    pub fn horse() -> Self {
        let trunk = [
            ("hips", [0.0, 1.4, -0.6]),
            ("spine", [0.0, 1.42, -0.1]),
            ("chest", [0.0, 1.45, 0.45]),
            ("neck", [0.0, 1.7, 0.8]),
            ("head", [0.0, 2.05, 1.1]),
        ];
        let hind = [
            ("thigh.L", [0.2, 1.25, -0.65]),
            ("shin.L", [0.2, 0.8, -0.55]),
            ("hock.L", [0.2, 0.42, -0.75]),
            ("hoof.L", [0.2, 0.05, -0.7]),
        ];
        let front = [
            ("arm.L", [0.2, 1.15, 0.55]),
            ("forearm.L", [0.2, 0.75, 0.5]),
            ("cannon.L", [0.2, 0.38, 0.52]),
            ("fore.L", [0.2, 0.05, 0.53]),
        ];
        let tail = [("dock", [0.0, 1.42, -0.85]), ("brush", [0.0, 1.1, -1.2])];
        Self::default().chain("", &trunk).chain("hips", &hind).chain("chest", &front).chain("hips", &tail)
    }
}
