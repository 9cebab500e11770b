//! Finds the parts of a mesh that are closed, whose back faces cannot be seen from outside.
//!
//! Exporters mark most materials double-sided, and a software adapter shades hidden faces at full price.

use std::collections::HashMap;

use crate::asset::Primitive;

/// Larger meshes are not searched, which would hold up their first picture.
const MOST_TRIANGLES: usize = 200_000;

/// The triangles of the closed parts that face outwards, and the other triangles.
pub(super) fn partition(primitive: &Primitive) -> (Vec<[u32; 3]>, Vec<[u32; 3]>) {
    let triangles = primitive.triangles();
    // A morph target may open a seam, or turn a part inside out.
    if triangles.len() > MOST_TRIANGLES || primitive.targets.iter().any(|target| !target.vertices.is_empty()) {
        return (Vec::new(), triangles.to_vec());
    }
    let welded = weld(primitive);
    let corners = |triangle: &[u32; 3]| triangle.map(|vertex| welded[vertex as usize]);
    let mut parts = Parts((0..welded.len() as u32).collect());
    let mut edges = Vec::with_capacity(triangles.len() * 3);
    for [a, b, c] in triangles.iter().map(corners) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            parts.join(from, to);
            edges.push((from.min(to), from.max(to), from.cmp(&to) as i32));
        }
    }

    let mut volumes = vec![0.0; welded.len()];
    for triangle in triangles.iter().map(corners) {
        let part = parts.find(triangle[0]);
        let position = |vertex: u32| primitive.positions[vertex as usize].as_dvec3();
        let [a, b, c] = triangle.map(|vertex| position(vertex) - position(part));
        volumes[part as usize] += a.dot(b.cross(c));
    }
    // In a closed part, each edge is run through as often one way as the other.
    edges.sort_unstable();
    for uses in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        if uses.iter().map(|edge| edge.2).sum::<i32>() != 0 {
            volumes[parts.find(uses[0].0) as usize] = 0.0;
        }
    }
    triangles.iter().partition(|triangle| volumes[parts.find(corners(triangle)[0]) as usize] > 0.0)
}

/// For each vertex, the first that is in the same place in every pose.
fn weld(primitive: &Primitive) -> Vec<u32> {
    let mut seen = HashMap::with_capacity(primitive.positions.len());
    let first = |(vertex, position): (usize, &glam::Vec3)| {
        let skin = primitive.influences.as_ref().map(|skin| {
            let slots = vertex * skin.per_vertex..(vertex + 1) * skin.per_vertex;
            let weights: &[u32] = bytemuck::cast_slice(&skin.weights[slots.clone()]);
            (&skin.joints[slots], weights, skin.dual_quaternion.get(vertex).map(|share| share.to_bits()))
        });
        // Adding zero makes -0 and 0 alike.
        *seen.entry(((position + 0.0).to_array().map(f32::to_bits), skin)).or_insert(vertex as u32)
    };
    primitive.positions.iter().enumerate().map(first).collect()
}

/// Disjoint sets of vertices: each points towards the one that stands for its set.
struct Parts(Vec<u32>);

impl Parts {
    fn find(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            self.0[vertex as usize] = self.0[self.0[vertex as usize] as usize];
            vertex = self.0[vertex as usize];
        }
        vertex
    }

    fn join(&mut self, a: u32, b: u32) {
        let a = self.find(a);
        let b = self.find(b);
        self.0[a.max(b) as usize] = a.min(b);
    }
}
