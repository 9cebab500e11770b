//! A mesh in a form that can be compared: one list of vertices and one of triangles, in the world.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec4};

use crate::anim::model::Model;
use crate::asset::{Mesh, NodeId, Primitive, Topology};
use crate::base::math::handedness;
use crate::base::spatial::Triangle;

pub(super) struct Vertex {
    pub position: Vec3,
    /// `None` for flat shading.
    pub normal: Option<Vec3>,
    pub uvs: [Option<Vec2>; 2],
    pub colour: Vec4,
    /// The sum of what the morph targets do to it, which tells vertices in one place apart.
    pub morphing: Vec3,
    influences: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Influence {
    /// A node of the new export; `None` for a bone that it lacks.
    pub bone: Option<NodeId>,
    pub weight: f32,
}

/// How a morph target moves one vertex.
pub(super) struct Shift {
    pub vertex: usize,
    pub by: Vec3,
}

pub(super) struct Morph {
    pub name: String,
    pub shifts: Vec<Shift>,
}

#[derive(Default)]
pub(super) struct Geometry {
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from the front, as they are drawn. A line or a point is a triangle whose corners repeat.
    pub triangles: Vec<[usize; 3]>,
    pub morphs: Vec<Morph>,
    influences: Vec<Influence>,
}

/// How a mesh is put into the world.
pub(super) struct Placing {
    /// For a rigid mesh.
    pub node: Affine3A,
    /// For a skinned one, each joint's matrix.
    pub palette: Vec<Affine3A>,
    /// For each joint, what [`Influence::bone`] says of it.
    pub bones: Vec<Option<NodeId>>,
}

impl Placing {
    /// As the model draws a node's mesh at rest, and then moved by a matrix. `bone` translates its joints.
    pub fn at_rest(model: &Model, node: NodeId, matrix: Affine3A, bone: impl Fn(NodeId) -> Option<NodeId>) -> Self {
        let asset = &model.asset;
        let skin = asset.nodes[node].skin;
        let palette = skin.map_or(&[][..], |skin| &model.rest.palette[asset.palette_range(skin)]);
        Self {
            node: matrix * model.rest.nodes[node],
            palette: palette.iter().map(|&joint| matrix * joint).collect(),
            bones: skin.iter().flat_map(|&skin| &asset.skins[skin].joints).map(|&joint| bone(joint)).collect(),
        }
    }

    fn joints<'a>(&self, part: &'a Primitive, vertex: usize) -> impl Iterator<Item = (usize, f32)> + use<'a> {
        let influences = part.influences.as_ref().filter(|_| !self.palette.is_empty());
        influences.into_iter().flat_map(move |influences| influences.of(vertex))
    }

    fn matrix(&self, part: &Primitive, vertex: usize) -> Affine3A {
        let weighted = self.joints(part, vertex).map(|(joint, weight)| Affine3A {
            matrix3: self.palette[joint].matrix3 * weight,
            translation: self.palette[joint].translation * weight,
        });
        let add = |a: Affine3A, b: Affine3A| Affine3A {
            matrix3: a.matrix3 + b.matrix3,
            translation: a.translation + b.translation,
        };
        weighted.reduce(add).unwrap_or(self.node)
    }
}

impl Geometry {
    pub fn of_mesh(mesh: &Mesh, placing: &Placing) -> Self {
        let mut geometry = Self::default();
        geometry.add(mesh, placing);
        geometry
    }

    /// All of a model's meshes, taken as rigid and moved by a matrix.
    pub fn of_model(model: &Model, matrix: Affine3A) -> Self {
        let mut geometry = Self::default();
        for (node, mesh) in model.asset.mesh_nodes() {
            geometry.add(mesh, &Placing::at_rest(model, node, matrix, Some));
        }
        for vertex in &mut geometry.vertices {
            vertex.influences = 0..0;
        }
        geometry
    }

    fn add(&mut self, mesh: &Mesh, placing: &Placing) {
        let first_morph = self.morphs.len();
        let mut targets = Vec::new();
        for channel in &mesh.channels {
            for &(_, target) in &channel.shapes {
                self.morphs.push(Morph { name: channel.name.clone(), shifts: Vec::new() });
                targets.push(target);
            }
        }
        for part in &mesh.primitives {
            let first = self.vertices.len();
            let matrices: Vec<Affine3A> =
                (0..part.positions.len()).map(|vertex| placing.matrix(part, vertex)).collect();
            for (vertex, &matrix) in matrices.iter().enumerate() {
                let start = self.influences.len();
                let influence = |(joint, weight): (usize, f32)| Influence { bone: placing.bones[joint], weight };
                self.influences.extend(placing.joints(part, vertex).map(influence));
                self.vertices.push(Vertex {
                    position: matrix.transform_point3(part.positions[vertex]),
                    normal: part.normals.get(vertex).and_then(|&normal| turned_normal(matrix.matrix3, normal)),
                    uvs: part.uvs.each_ref().map(|uvs| uvs.get(vertex).copied()),
                    colour: part.colours.get(vertex).copied().unwrap_or(Vec4::ONE),
                    morphing: Vec3::ZERO,
                    influences: start..self.influences.len(),
                });
            }
            let is_reflected = matrices.first().is_some_and(|matrix| handedness(matrix.matrix3) < 0.0);
            for [a, b, c] in corners(part) {
                let corners = if is_reflected { [a, c, b] } else { [a, b, c] };
                self.triangles.push(corners.map(|corner| first + corner as usize));
            }
            for (morph, &target) in self.morphs[first_morph..].iter_mut().zip(&targets) {
                let Some(target) = part.targets.get(target) else { continue };
                for (&vertex, &delta) in target.vertices.iter().zip(&target.positions) {
                    let by = matrices[vertex as usize].transform_vector3(delta);
                    let vertex = first + vertex as usize;
                    self.vertices[vertex].morphing += by;
                    morph.shifts.push(Shift { vertex, by });
                }
            }
        }
    }

    pub fn triangle(&self, index: usize) -> Triangle {
        self.triangles[index].map(|corner| self.vertices[corner].position)
    }

    /// Empty for a rigid vertex.
    pub fn influences(&self, vertex: usize) -> &[Influence] {
        &self.influences[self.vertices[vertex].influences.clone()]
    }

    pub fn is_skinned(&self) -> bool {
        self.vertices.iter().any(|vertex| !vertex.influences.is_empty())
    }

    /// How a morph target moves each vertex.
    pub fn shifts(&self, morph: usize) -> Vec<Vec3> {
        let mut shifts = vec![Vec3::ZERO; self.vertices.len()];
        for shift in &self.morphs[morph].shifts {
            shifts[shift.vertex] = shift.by;
        }
        shifts
    }
}

fn corners(part: &Primitive) -> Vec<[u32; 3]> {
    match part.topology {
        Topology::Triangles => part.triangles().to_vec(),
        Topology::Lines => part.indices.as_chunks().0.iter().map(|&[from, to]| [from, to, to]).collect(),
        Topology::Points => part.indices.iter().map(|&point| [point; 3]).collect(),
    }
}

fn turned_normal(linear: Mat3A, normal: Vec3) -> Option<Vec3> {
    let Mat3A { x_axis, y_axis, z_axis } = linear;
    let cofactors = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    (cofactors * normal * handedness(linear)).try_normalize()
}
