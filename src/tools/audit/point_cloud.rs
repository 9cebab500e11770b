//! The character's surface as one list of points, each with the bone that carries it.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::asset::NodeId;
use crate::base::math::Bounds;
use crate::picture::view::vertex::VertexId;
use crate::scene::{Frame, Moment, Scene};

/// The triangles of one mesh that one bone carries.
pub(crate) struct Part {
    pub mesh_node: NodeId,
    pub bone: NodeId,
    pub triangles: Vec<[u32; 3]>,
}

pub(crate) struct PointCloud {
    /// For each point, which vertex it is. Empty without a mesh.
    pub vertices: Vec<VertexId>,
    /// For each point, the bone with the most weight on it.
    pub bones: Vec<NodeId>,
    /// For each point, the node of its mesh if that is rigid, and else its bone.
    pub owners: Vec<NodeId>,
    /// In the order of their meshes. Without a mesh there are none, and the points are the bones' origins.
    pub parts: Vec<Part>,
    /// The points at rest.
    pub rest: Vec<Vec3>,
    /// For each node, whether moving it moves any point.
    pub carries: Vec<bool>,
    /// For each node, about how far from it the points lie that it moves, at most.
    pub reach: Vec<f32>,
    /// The longest side of the box around the character at rest, in metres.
    pub size: f32,
    pub floor: f32,
    has_mesh: bool,
}

impl PointCloud {
    pub fn new(scene: &Scene) -> Self {
        let asset = scene.asset();
        let rest = scene.evaluate(Moment::default());
        let is_bone = asset.bones();
        let vertex_bones = &scene.anatomy().vertex_bones;
        let mut bones = Vec::new();
        let mut owners = Vec::new();
        let mut vertices = Vec::new();
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for (node, mesh) in asset.mesh_nodes().filter(|&(node, _)| !scene.hidden[node]) {
            let owner = asset.lineage(node).find(|&above| !asset.nodes[above].helper).unwrap_or(node);
            for (place, primitive) in mesh.primitives.iter().enumerate() {
                let first = bones.len();
                let is_skinned = asset.nodes[node].skin.is_some() && primitive.influences.is_some();
                for (vertex, &bone) in vertex_bones.of(node, place).iter().enumerate() {
                    vertices.push(VertexId { node, primitive: place, vertex });
                    bones.push(bone);
                    owners.push(if is_skinned { bone } else { owner });
                }
                for triangle in
                    primitive.triangles().iter().map(|triangle| triangle.map(|corner| corner + first as u32))
                {
                    // A triangle across a joint counts as the outer bone's, so that a hand includes its wrist.
                    let outer = |a: NodeId, b: NodeId| if asset.is_within(b, a) { b } else { a };
                    let [a, b, c] = triangle.map(|corner| bones[corner as usize]);
                    parts.entry((owner, outer(outer(a, b), c))).or_default().push(triangle);
                }
            }
        }
        let has_mesh = !bones.is_empty();
        if !has_mesh {
            bones.extend(asset.node_ids().filter(|&node| is_bone[node]));
            owners.clone_from(&bones);
        }
        let mut carries = vec![false; asset.nodes.len()];
        for &bone in &bones {
            carries[bone] = true;
        }
        for &node in asset.order.iter().rev() {
            if let Some(parent) = asset.nodes[node].parent {
                carries[parent] |= carries[node];
            }
        }
        let parts =
            parts.into_iter().map(|((mesh_node, bone), triangles)| Part { mesh_node, bone, triangles }).collect();
        let mut body = Self {
            vertices,
            bones,
            owners,
            parts,
            rest: Vec::new(),
            carries,
            reach: Vec::new(),
            size: 0.0,
            floor: scene.floor(),
            has_mesh,
        };
        body.rest = body.points(scene, &rest);
        body.reach = body.reaches(scene, &rest);
        let bounds = Bounds::of(body.rest.iter().copied());
        body.size = Some(bounds.size().max_element()).filter(|&size| size > 1e-6).unwrap_or(1.0);
        body
    }

    fn reaches(&self, scene: &Scene, rest: &Frame) -> Vec<f32> {
        let asset = scene.asset();
        let mut reach = vec![0.0_f32; asset.nodes.len()];
        for (&bone, point) in self.bones.iter().zip(&self.rest) {
            reach[bone] = reach[bone].max(point.distance(rest.world.position(bone)));
        }
        for &node in asset.order.iter().rev().filter(|&&node| self.carries[node]) {
            if let Some(parent) = asset.nodes[node].parent {
                let link = rest.world.position(node).distance(rest.world.position(parent));
                reach[parent] = reach[parent].max(link + reach[node]);
            }
        }
        reach
    }

    /// The parts of each mesh that has a skin.
    pub fn skinned_meshes<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = &'a [Part]> {
        let is_skinned = |parts: &&[Part]| {
            let node = self.vertices[parts[0].triangles[0][0] as usize].node;
            scene.asset().nodes[node].skin.is_some()
        };
        self.parts.chunk_by(|a, b| a.mesh_node == b.mesh_node).filter(is_skinned)
    }

    pub fn points(&self, scene: &Scene, frame: &Frame) -> Vec<Vec3> {
        if !self.has_mesh {
            return self.bones.iter().map(|&bone| frame.world.position(bone)).collect();
        }
        let mut points = Vec::with_capacity(self.bones.len());
        for (.., positions) in frame.positions(scene) {
            points.extend(positions);
        }
        points
    }
}
