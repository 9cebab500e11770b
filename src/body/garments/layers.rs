//! The triangles of a dressed model as one surface, each with the layer that it is of: the body, or a garment.

use std::collections::HashMap;

use glam::Vec3;

use super::dressing::Garment;
use crate::anim::compose::World;
use crate::anim::{Pose, skinning};
use crate::asset::{AlphaMode, Asset, NodeId};
use crate::base::math::{handedness, inverse, key_of};
use crate::base::spatial::{self, Surface, Triangle};

/// The body's layer. Garment `n` is layer `n + 1`.
pub(super) const BODY: usize = 0;

/// A triangle of a primitive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub node: NodeId,
    pub primitive: usize,
    /// Its place among the primitive's triangles.
    pub number: usize,
    /// Places among all points, anticlockwise from the front. Vertices that a seam has split count as one.
    pub corners: [usize; 3],
    pub layer: usize,
    /// Cut-out and see-through materials cover nothing.
    pub is_opaque: bool,
}

pub(super) struct Layers<'a> {
    asset: &'a Asset,
    is_hidden: &'a [bool],
    pub faces: Vec<Face>,
}

/// The layers in one pose, in the model's space.
#[derive(Clone)]
pub(super) struct PosedLayers {
    pub points: Vec<Vec3>,
    /// For each point. They do not have unit length.
    pub normals: Vec<Vec3>,
    /// Its triangles are the faces, in their order.
    pub surface: Surface,
}

impl<'a> Layers<'a> {
    /// `is_hidden` is for each node.
    pub fn new(asset: &'a Asset, is_hidden: &'a [bool], garments: &[Garment], rest: &World) -> Self {
        let mut faces = Vec::new();
        let mut first = 0;
        for (node, mesh) in asset.mesh_nodes().filter(|&(node, _)| !is_hidden[node]) {
            let layer = garments.iter().position(|worn| worn.mesh_nodes.contains(&node)).map_or(BODY, |n| n + 1);
            let mut welded = HashMap::new();
            for (place, primitive) in mesh.primitives.iter().enumerate() {
                let weld =
                    |(vertex, position): (usize, &Vec3)| *welded.entry(key_of(*position)).or_insert(first + vertex);
                let points: Vec<usize> = primitive.positions.iter().enumerate().map(weld).collect();
                let is_opaque = primitive.material.is_none_or(|it| asset.materials[it].alpha == AlphaMode::Opaque);
                let skin = asset.nodes[node].skin.filter(|_| primitive.influences.is_some());
                let joint = skin.and_then(|skin| rest.palette[asset.palette_range(skin)].first());
                let is_reflected = handedness(joint.unwrap_or(&rest.nodes[node]).matrix3) < 0.0;
                for (number, triangle) in primitive.triangles().iter().enumerate() {
                    let [a, b, c] = triangle.map(|corner| points[corner as usize]);
                    let corners = if is_reflected { [a, c, b] } else { [a, b, c] };
                    faces.push(Face { node, primitive: place, number, corners, layer, is_opaque });
                }
                first += points.len();
            }
        }
        Self { asset, is_hidden, faces }
    }

    pub fn posed(&self, pose: &Pose, world: &World) -> PosedLayers {
        let points = self.points(pose, world);
        let triangles = self.triangles(&points);
        PosedLayers { normals: self.normals(points.len(), &triangles), surface: Surface::new(triangles), points }
    }

    /// Brings `posed` into another pose, which is quicker than making it anew.
    pub fn repose(&self, posed: &mut PosedLayers, pose: &Pose, world: &World) {
        posed.points = self.points(pose, world);
        let triangles = self.triangles(&posed.points);
        posed.normals = self.normals(posed.points.len(), &triangles);
        posed.surface.deform(triangles);
    }

    /// In the model's space.
    pub fn points(&self, pose: &Pose, world: &World) -> Vec<Vec3> {
        let model_from_world = inverse(world.root).unwrap_or_default();
        let all = skinning::all_positions(self.asset, pose, world, |node| !self.is_hidden[node]);
        all.flat_map(|(.., positions)| positions).map(|point| model_from_world.transform_point3(point)).collect()
    }

    pub fn corners(&self, points: &[Vec3], face: usize) -> Triangle {
        self.faces[face].corners.map(|corner| points[corner])
    }

    fn triangles(&self, points: &[Vec3]) -> Vec<Triangle> {
        (0..self.faces.len()).map(|face| self.corners(points, face)).collect()
    }

    fn normals(&self, count: usize, triangles: &[Triangle]) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; count];
        for (face, &triangle) in self.faces.iter().zip(triangles) {
            let normal = spatial::normal(triangle);
            for corner in face.corners {
                normals[corner] += normal;
            }
        }
        normals
    }
}
