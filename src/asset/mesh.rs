//! Geometry, skin weights and morph targets.

use glam::{Vec2, Vec3, Vec4};

use crate::base::diagnostic::{WarningCode, Warnings};

#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub name: String,
    pub primitives: Vec<Primitive>,
    pub channels: Vec<MorphChannel>,
}

/// One animatable morph weight.
#[derive(Clone, Debug)]
pub(crate) struct MorphChannel {
    pub name: String,
    /// The channel's targets, each with the weight at which it shows fully, in rising order.
    /// More than one means in-between shapes.
    pub shapes: Vec<(f32, usize)>,
}

impl MorphChannel {
    /// What a target is called that its file gives no name.
    pub fn name_by_number(target: usize) -> String {
        format!("morph {target}")
    }

    pub fn is_nameless(&self) -> bool {
        self.name.is_empty() || self.shapes.iter().any(|&(_, target)| self.name == Self::name_by_number(target))
    }
}

impl Mesh {
    /// One more than the highest joint number that a vertex uses.
    pub fn joints_needed(&self) -> usize {
        let skinned = self.primitives.iter().filter_map(|primitive| primitive.influences.as_ref());
        skinned.map(|influences| influences.joints_needed).max().unwrap_or(0)
    }

    pub fn target_count(&self) -> usize {
        self.channels.iter().map(|channel| channel.shapes.len()).sum()
    }

    /// Calls `visit` with each morph target that shows at these channel weights, and its own weight.
    pub fn visit_targets(&self, weights: &[f32], mut visit: impl FnMut(usize, f32)) {
        for (channel, &weight) in self.channels.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            // The base mesh is a stop at zero. Past the outermost stop, the last step carries on.
            let zero = channel.shapes.partition_point(|shape| shape.0 < 0.0);
            let stop = |place: usize| match place.cmp(&zero) {
                std::cmp::Ordering::Equal => (0.0, None),
                order => {
                    let (full_weight, target) = channel.shapes[place - usize::from(order.is_gt())];
                    (full_weight, Some(target))
                }
            };
            let last = channel.shapes.len();
            let Some(upper) = (1..=last).find(|&place| place == last || stop(place).0 > weight) else { continue };
            let low = stop(upper - 1);
            let high = stop(upper);
            let amount = if high.0 > low.0 { (weight - low.0) / (high.0 - low.0) } else { 1.0 };
            for (target, share) in [(low.1, 1.0 - amount), (high.1, amount)] {
                if let Some(target) = target {
                    visit(target, share);
                }
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    #[default]
    Triangles,
    Lines,
    Points,
}

/// A part of a mesh with one material. Each attribute is empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Primitive {
    pub positions: Vec<Vec3>,
    /// Empty means flat shading.
    pub normals: Vec<Vec3>,
    pub uvs: [Vec<Vec2>; 2],
    pub colours: Vec<Vec4>,
    pub topology: Topology,
    /// A plain list, never a strip or a fan.
    pub indices: Vec<u32>,
    pub material: Option<usize>,
    pub influences: Option<Influences>,
    /// Empty, or one for each target of the mesh.
    pub targets: Vec<MorphTarget>,
}

impl Primitive {
    pub fn triangles(&self) -> &[[u32; 3]] {
        if self.topology == Topology::Triangles { self.indices.as_chunks().0 } else { &[] }
    }
}

/// The vertices that a morph target moves, in rising order, and by how much.
#[derive(Clone, Debug, Default)]
pub(crate) struct MorphTarget {
    pub vertices: Vec<u32>,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

impl MorphTarget {
    pub fn push(&mut self, vertex: usize, position: Vec3, normal: Vec3) {
        if position != Vec3::ZERO || normal != Vec3::ZERO {
            self.vertices.push(vertex as u32);
            self.positions.push(position);
            self.normals.push(normal);
        }
    }
}

/// Each vertex's joints, strongest first, with weights that sum to one.
#[derive(Clone, Debug)]
pub(crate) struct Influences {
    /// 4 or 8.
    pub per_vertex: usize,
    pub joints: Vec<u16>,
    pub weights: Vec<f32>,
    /// For each vertex, the share of dual-quaternion skinning. Empty for a linear skin.
    pub dual_quaternion: Vec<f32>,
    pub joints_needed: usize,
}

impl Influences {
    /// A vertex's joints with their weights, leaving out those of weight zero.
    pub fn of(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> + '_ {
        let slots = vertex * self.per_vertex..(vertex + 1) * self.per_vertex;
        slots.map(|slot| (usize::from(self.joints[slot]), self.weights[slot])).take_while(|&(_, weight)| weight > 0.0)
    }
}

/// Turns any list of weights into [`Influences`], and counts what had to be mended.
#[derive(Debug, Default)]
pub(crate) struct InfluenceBuilder {
    vertices: Vec<[(u16, f32); Self::MOST]>,
    unweighted: usize,
    unnormalised: usize,
    cut: usize,
    largest_dropped: f32,
}

impl InfluenceBuilder {
    const MOST: usize = 8;
    /// Wide enough for weights stored in bytes.
    const SUM_TOLERANCE: f32 = 0.01;

    /// Adds a vertex. One with no weight follows the joint `fallback`.
    pub fn push(&mut self, influences: &mut Vec<(u16, f32)>, fallback: u16) {
        influences.retain(|&(_, weight)| weight > 0.0 && weight.is_finite());
        influences.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f32 = influences.iter().map(|influence| influence.1).sum();
        if influences.is_empty() {
            self.unweighted += 1;
            influences.push((fallback, 1.0));
        } else if (total - 1.0).abs() > Self::SUM_TOLERANCE {
            self.unnormalised += 1;
        }
        if let Some(&(_, dropped)) = influences.get(Self::MOST) {
            self.cut += 1;
            self.largest_dropped = self.largest_dropped.max(dropped / total);
            influences.truncate(Self::MOST);
        }
        let kept: f64 = influences.iter().map(|influence| f64::from(influence.1)).sum();
        let mut vertex = [(0, 0.0); Self::MOST];
        for (slot, (joint, weight)) in vertex.iter_mut().zip(influences.drain(..)) {
            *slot = (joint, (f64::from(weight) / kept) as f32);
        }
        self.vertices.push(vertex);
    }

    pub fn finish(self, mesh: &str, warnings: &mut Warnings) -> Influences {
        let dropped = format!("have over eight influences; the largest one dropped is {:.3}", self.largest_dropped);
        for (code, count, what) in [
            (WarningCode::UnweightedVertices, self.unweighted, "have no skin weight"),
            (WarningCode::WeightSum, self.unnormalised, "had weights that did not sum to one, and were normalised"),
            (WarningCode::DroppedInfluences, self.cut, &dropped),
        ] {
            if count > 0 {
                warnings.add_about(mesh, code, format!("mesh `{mesh}`: {count} vertices {what}"));
            }
        }
        let per_vertex = if self.vertices.iter().any(|vertex| vertex[4].1 > 0.0) { Self::MOST } else { 4 };
        let (joints, weights): (Vec<u16>, Vec<f32>) =
            self.vertices.iter().flat_map(|vertex| &vertex[..per_vertex]).copied().unzip();
        let joints_needed = joints.iter().max().map_or(0, |&joint| usize::from(joint) + 1);
        Influences { per_vertex, joints, weights, dual_quaternion: Vec::new(), joints_needed }
    }
}
