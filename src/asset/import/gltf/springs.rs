//! The spring bones of VRM 0.x and 1.0. An entry that names nothing in the file is left out.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use gltf::json::Root;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::lists::extension;
use super::values::{index, items, node, number, numbers};
use crate::asset::{Collider, ColliderShape, Node, NodeId, SpringJoint, Springs};
use crate::base::diagnostic::Result;
use crate::base::limits;

/// VRM 0.x gives the last bone of a chain a tail this many metres long.
const LAST_TAIL: f32 = 0.07;
const USUAL_DRAG: f32 = 0.5;

pub(super) fn read(root: &Root, nodes: &[Node]) -> Result<Springs> {
    let mut reader =
        Reader { root, nodes, joints: IndexMap::new(), colliders: Vec::new(), groups: Vec::new(), work: 0 };
    if let Some(springs) = extension!(root, "VRMC_springBone") {
        reader.version_1(springs)?;
    } else if let Some(vrm) = extension!(root, "VRM") {
        reader.version_0(&vrm["secondaryAnimation"])?;
    }
    Ok(Springs { joints: reader.joints.into_values().collect(), colliders: reader.colliders })
}

struct Reader<'a> {
    root: &'a Root,
    nodes: &'a [Node],
    joints: IndexMap<NodeId, SpringJoint>,
    colliders: Vec<Collider>,
    /// For each of the file's groups of colliders, their places.
    groups: Vec<Vec<usize>>,
    /// See [`limits::SPRING_PAIRS`].
    work: usize,
}

impl Reader<'_> {
    fn version_1(&mut self, springs: &Value) -> Result<()> {
        let mut places = Vec::new();
        for entry in items(&springs["colliders"]) {
            let extended = &entry["extensions"]["VRMC_springBone_extended_collider"]["shape"];
            let found = node(&entry["node"], self.root).zip(shape(extended).or_else(|| shape(&entry["shape"])));
            places.push(found.map(|(node, shape)| self.add_collider(node, shape)));
        }
        for group in items(&springs["colliderGroups"]) {
            let members = items(&group["colliders"]).iter().filter_map(|member| *places.get(index(member)?)?);
            self.groups.push(members.collect());
        }
        for spring in items(&springs["springs"]) {
            let colliders = self.colliders_of(spring)?;
            let centre = node(&spring["center"], self.root);
            for pair in items(&spring["joints"]).windows(2) {
                let [head, end] = [&pair[0], &pair[1]].map(|joint| node(&joint["node"], self.root));
                let Some((head, end)) = head.zip(end) else { continue };
                let Some(tail) = self.place_below(head, end) else { continue };
                let settings = &pair[0];
                let down =
                    if settings["gravityDir"].is_array() { vector(&settings["gravityDir"]) } else { Vec3::NEG_Y };
                self.add_joint(joint(head, tail, settings, "stiffness", down, centre, &colliders))?;
            }
        }
        Ok(())
    }

    fn version_0(&mut self, springs: &Value) -> Result<()> {
        for group in items(&springs["colliderGroups"]) {
            let mut places = Vec::new();
            if let Some(node) = node(&group["node"], self.root) {
                for ball in items(&group["colliders"]) {
                    let ends = [from_unity(&ball["offset"]); 2];
                    let radius = number(&ball["radius"], 0.0);
                    places.push(self.add_collider(node, ColliderShape::Capsule { ends, radius, keeps_inside: false }));
                }
            }
            self.groups.push(places);
        }
        let mut is_taken = vec![false; self.nodes.len()];
        for group in items(&springs["boneGroups"]) {
            let colliders = self.colliders_of(group)?;
            let centre = node(&group["center"], self.root);
            let down = if group["gravityDir"].is_object() { from_unity(&group["gravityDir"]) } else { Vec3::NEG_Y };
            let mut pending: Vec<NodeId> =
                items(&group["bones"]).iter().filter_map(|top| node(top, self.root)).collect();
            while let Some(bone) = pending.pop() {
                if std::mem::replace(&mut is_taken[bone], true) {
                    continue;
                }
                let children = self.root.nodes[bone].children.as_deref().unwrap_or_default();
                let rest = self.nodes[bone].rest;
                let onwards = rest.rotation.conjugate() * rest.translation.normalize_or_zero() * LAST_TAIL;
                let tail = children.first().map_or(onwards, |child| self.nodes[child.value()].rest.translation);
                pending.extend(children.iter().map(|child| NodeId::new(child.value())));
                // The specification of 0.x spells it so.
                self.add_joint(joint(bone, tail, group, "stiffiness", down, centre, &colliders))?;
            }
        }
        Ok(())
    }

    fn add_collider(&mut self, node: NodeId, shape: ColliderShape) -> usize {
        self.colliders.push(Collider { node, shape });
        self.colliders.len() - 1
    }

    fn add_joint(&mut self, joint: SpringJoint) -> Result<()> {
        self.count(1 + joint.colliders.len())?;
        if joint.tail.try_normalize().is_some() {
            self.joints.entry(joint.node).or_insert(joint);
        }
        Ok(())
    }

    fn count(&mut self, pairs: usize) -> Result<()> {
        self.work += pairs;
        limits::SPRING_PAIRS.check(self.work)
    }

    fn colliders_of(&mut self, spring: &Value) -> Result<Arc<[usize]>> {
        let mut places = IndexSet::<usize>::new();
        for group in items(&spring["colliderGroups"]).iter().filter_map(index) {
            let Some(members) = self.groups.get(group) else { continue };
            places.extend(members);
            self.count(members.len())?;
        }
        Ok(places.into_iter().collect())
    }

    /// Where a node rests in the space of `head`, if it hangs from that.
    fn place_below(&self, head: NodeId, node: NodeId) -> Option<Vec3> {
        let lineage = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
        let mut above_from_node = Affine3A::IDENTITY;
        // The nodes have not been checked for cycles yet.
        for above in lineage.take(limits::DEPTH.most as usize) {
            if above == head {
                return Some(above_from_node.translation.into());
            }
            above_from_node = self.nodes[above].rest.to_affine() * above_from_node;
        }
        None
    }
}

fn joint(
    node: NodeId,
    tail: Vec3,
    settings: &Value,
    stiffness_key: &str,
    down: Vec3,
    centre: Option<NodeId>,
    colliders: &Arc<[usize]>,
) -> SpringJoint {
    SpringJoint {
        node,
        tail,
        stiffness: number(&settings[stiffness_key], 1.0).max(0.0),
        drag: number(&settings["dragForce"], USUAL_DRAG).clamp(0.0, 1.0),
        gravity: down * number(&settings["gravityPower"], 0.0),
        support: Vec3::ZERO,
        radius: number(&settings["hitRadius"], 0.0).max(0.0),
        centre,
        colliders: colliders.clone(),
    }
}

fn shape(shape: &Value) -> Option<ColliderShape> {
    if let Some(plane) = shape.get("plane") {
        let normal = vector(&plane["normal"]).normalize_or(Vec3::Z);
        return Some(ColliderShape::Plane { point: vector(&plane["offset"]), normal });
    }
    let as_ball = shape.get("sphere").map(|ball| (ball, "offset"));
    let (round, far_end) = as_ball.or(shape.get("capsule").map(|capsule| (capsule, "tail")))?;
    Some(ColliderShape::Capsule {
        ends: ["offset", far_end].map(|key| vector(&round[key])),
        radius: number(&round["radius"], 0.0),
        keeps_inside: round["inside"] == true,
    })
}

fn vector(list: &Value) -> Vec3 {
    Vec3::from(numbers(list, 0.0))
}

/// VRM 0.x leaves these vectors on Unity's axes.
fn from_unity(vector: &Value) -> Vec3 {
    Vec3::from(["x", "y", "z"].map(|axis| number(&vector[axis], 0.0))) * Vec3::new(1.0, 1.0, -1.0)
}
